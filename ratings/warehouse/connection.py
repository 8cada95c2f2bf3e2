"""Opening a database, and transactions on it."""

import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import duckdb

from ..errors import RatingsError
from .schema import update_schema

Connection = duckdb.DuckDBPyConnection


def connect(path: Path) -> Connection:
    """Open the working database, creating or migrating it as needed."""
    # DuckDB 2's own format cannot be read by DuckDB 1, which many analysts still run.
    con = duckdb.connect(path, config={"storage_compatibility_version": "v1.0.0"})
    try:
        con.execute("SET enable_progress_bar = false")
        with transaction(con):
            update_schema(con)
    except BaseException:
        con.close()
        raise
    return con


def open_published(path: Path) -> Connection:
    """Open a published database for reading."""
    if not path.is_file():
        raise RatingsError(f"There is no database at {path}. Make one with `ratings run`.")
    try:
        con = _read_only(path)
    except duckdb.Error as error:
        raise RatingsError(f"Cannot read {path}: {error}") from error
    con.execute("SET enable_progress_bar = false")
    return con


def _read_only(path: Path) -> Connection:
    try:
        return duckdb.connect(path, read_only=True)
    except duckdb.IOException:
        # Someone holds it read-write, or left a log beside it. An open copy outlives its name.
        with TemporaryDirectory() as folder:
            return duckdb.connect(shutil.copy(path, folder), read_only=True)


@contextmanager
def transaction(con: Connection) -> Iterator[None]:
    con.begin()
    try:
        yield
    except BaseException:
        con.rollback()
        raise
    con.commit()


def value(con: Connection, query: str, **parameters: object) -> Any:
    """The first value of a query's first row, or None if it has no rows."""
    found = con.execute(query, parameters).fetchall()
    return found[0][0] if found else None


def rows(con: Connection, query: str, **parameters: object) -> list[dict[str, Any]]:
    """A query's rows, each by column name."""
    answer = con.execute(query, parameters)
    columns = [column[0] for column in answer.description]
    return [dict(zip(columns, row, strict=True)) for row in answer.fetchall()]
