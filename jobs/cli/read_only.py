"""Keeping `ratings sql` from changing the home. A read-only connection can still write files."""

import glob
import os
import re
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

import duckdb

from ratings.errors import RatingsError
from ratings.warehouse.connection import Connection, open_published, value

from ..runtime.home import Home

REFUSAL = "`ratings sql` is read-only. It can write only to a file that you name, outside the home."
# What can make a SELECT write: COPY within it, or SQL held in a string.
MAY_WRITE = re.compile(r"\b(copy|query|json_execute\w*)\b", re.IGNORECASE)
LOGGING = re.compile(r"\benable_(logging|profiling)\b", re.IGNORECASE)
QUOTED = re.compile(r"""(?=(['"])([^'"]+)\1)""")
HARMLESS_SETTINGS = (
    "SELECT list(name) FROM duckdb_settings() "
    "WHERE NOT regexp_matches(name, 'path|dir|output|log|allow|lock|external')"
)


@contextmanager
def confined(con: Connection, query: str, home: Home) -> Iterator[Connection]:
    """`con` for a plain query. For any other, one on which DuckDB itself refuses the home."""
    if LOGGING.search(query):
        raise RatingsError(REFUSAL)
    kinds = {statement.type.name for statement in con.extract_statements(query)}
    if kinds <= {"SELECT"} and not MAY_WRITE.search(query):
        yield con
        return
    # On a copy, as DuckDB always allows the file that it has open.
    with (
        TemporaryDirectory() as folder,
        open_published(shutil.copyfile(home.database, Path(folder, "ratings.duckdb"))) as copy,
    ):
        allowed = _named_outside(query, home)
        copy.execute("SET allowed_paths = ?", [allowed])
        copy.execute("SET allowed_directories = ?", [allowed])
        copy.execute("SET allowed_configs = ?", [value(copy, HARMLESS_SETTINGS)])
        copy.execute("SET enable_external_access = false; SET lock_configuration = true")
        try:
            yield copy
        except duckdb.PermissionException as error:
            raise RatingsError(f"{REFUSAL}\n{error}") from None


def _named_outside(query: str, home: Home) -> list[str]:
    """The paths that a query quotes, with the files that DuckDB uses beside them."""
    # Unlike pathlib's, these two take any text.
    named = [os.path.expanduser(text) for _, text in QUOTED.findall(query)]  # noqa: PTH111
    named += [path for name in named for path in glob.glob(name, recursive=True)]  # noqa: PTH207
    paths = {
        Path(os.path.realpath(each))
        for path in map(Path, named)
        for each in (path, path.parent / f"tmp_{path.name}", f"{path}.wal")
    }
    # A folder of the home may be a link to another disk.
    ours = [p.resolve() for p in (home.root, *home.root.iterdir(), home.backups)]
    return [
        str(path)
        for path in paths
        if not any(path.is_relative_to(own) or own.is_relative_to(path) for own in ours)
    ]
