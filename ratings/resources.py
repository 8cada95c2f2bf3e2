"""The files that ship inside the package: SQL, templates and the code itself."""

import hashlib
from collections.abc import Iterator
from functools import cache
from importlib.resources import files
from importlib.resources.abc import Traversable

SQL = files("ratings.sql")
TEMPLATES = files("ratings.templates")


def sql(name: str) -> str:
    """The text of a SQL file named without its ending, such as `derived/games`."""
    return SQL.joinpath(f"{name}.sql").read_text(encoding="utf-8")


@cache
def fingerprint(*packages: str) -> str:
    """A digest of the code in these packages, so that stored work is redone when it changes."""
    digest = hashlib.sha256()
    for package in packages:
        for content in _contents(files(package)):
            digest.update(content)
    return digest.hexdigest()[:12]


@cache
def code_version() -> str:
    """The release, and a digest of the models' code."""
    from importlib.metadata import version

    return f"{version('ratings')}+{fingerprint('ratings.models')}"


def site_design() -> str:
    """A digest of all the code that shapes a page."""
    return fingerprint("ratings.templates", "ratings.publish", "ratings.sql")


def _contents(folder: Traversable) -> Iterator[bytes]:
    for entry in sorted(folder.iterdir(), key=lambda entry: entry.name):
        if entry.is_file():
            yield entry.read_bytes()
        elif entry.name != "__pycache__":
            yield from _contents(entry)
