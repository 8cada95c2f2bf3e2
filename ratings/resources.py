"""The files that ship inside the package: SQL, templates and the code itself."""

import hashlib
from collections.abc import Iterator
from functools import cache
from importlib.metadata import version
from importlib.resources import files
from importlib.resources.abc import Traversable

SQL = files("ratings.sql")
TEMPLATES = files("ratings.templates")


def sql(name: str) -> str:
    """The text of a SQL file named without its ending, such as `derived/games`."""
    return SQL.joinpath(f"{name}.sql").read_text(encoding="utf-8")


@cache
def package_digest() -> str:
    """A digest of all the code. Every cache is keyed on it, so none outlives a change."""
    packages = ("ratings", "ratings.jobs", "ratings.sql", "ratings.templates")
    # By name, as an installed `ratings` folder holds the other three and a checkout's does not.
    contents = dict(file for name in packages for file in _files(files(name), name))
    return hashlib.sha256(repr(sorted(contents.items())).encode()).hexdigest()[:12]


def code_version() -> str:
    return f"{version('nba-ratings')}+{package_digest()}"


def _files(folder: Traversable, name: str) -> Iterator[tuple[str, bytes]]:
    for entry in folder.iterdir():
        if entry.is_file():
            yield f"{name}.{entry.name}", entry.read_bytes()
        elif entry.name != "__pycache__":
            yield from _files(entry, f"{name}.{entry.name}")
