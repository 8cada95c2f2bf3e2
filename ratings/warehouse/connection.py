"""Opening a database, and transactions on it."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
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
        con = duckdb.connect(path, read_only=True)
    except duckdb.Error as error:
        raise RatingsError(f"Cannot read {path}: {error}") from error
    con.execute("SET enable_progress_bar = false")
    return con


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
    rows = con.execute(query, parameters).fetchall()
    return rows[0][0] if rows else None
