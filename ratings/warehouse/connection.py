"""Opening a database, and transactions on it."""

import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import duckdb

from ..errors import RatingsError
from .schema import in_order, update_schema

Connection = duckdb.DuckDBPyConnection
# DuckDB 2's own format cannot be read by DuckDB 1, which many analysts still run.
STORAGE_VERSION = "v1.0.0"


def connect(path: Path) -> Connection:
    """Open a database for writing, creating or migrating it in place as needed."""
    con = duckdb.connect(path, config={"storage_compatibility_version": STORAGE_VERSION})
    try:
        con.execute("SET enable_progress_bar = false")
        with transaction(con):
            update_schema(con)
    except BaseException:
        con.close()
        raise
    return con


def open_working(path: Path) -> Connection:
    """Open a stored working database, migrating it first if it is of an earlier release."""
    _migrate_file(path)
    return connect(path)


def _migrate_file(path: Path) -> None:
    """Migrate a copy and write it out afresh, so that what a migration removes leaves no bytes."""
    with duckdb.connect(path) as con:
        if _is_current(con):
            return
        con.execute("CHECKPOINT")
    folder = path.with_name("migrating")
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir()
    with connect(shutil.copyfile(path, folder / "old.duckdb")) as con:
        target = duckdb.ConstantExpression(str(folder / path.name))
        con.execute(f"ATTACH {target} AS fresh (STORAGE_VERSION '{STORAGE_VERSION}')")
        con.execute("COPY FROM DATABASE old TO fresh; CHECKPOINT fresh")
    (folder / path.name).replace(path)
    shutil.rmtree(folder)


def open_published(path: Path) -> Connection:
    """Open a published database for reading."""
    if not path.is_file():
        raise RatingsError(f"There is no database at {path}. Make one with `ratings run`.")
    try:
        con = _read_only(path)
    except duckdb.CatalogException:
        raise RatingsError(f"{path} is not a database that `ratings` published.") from None
    except duckdb.Error as error:
        raise RatingsError(f"Cannot read {path}: {error}") from error
    con.execute("SET enable_progress_bar = false")
    return con


def _read_only(path: Path) -> Connection:
    """Opens a copy if someone holds the file read-write, or if it needs migrating."""
    with suppress(duckdb.IOException):
        if _is_current(con := duckdb.connect(path, read_only=True)):
            return con
    with TemporaryDirectory() as folder:  # An open copy outlives its name.
        copy = shutil.copyfile(path, Path(folder, "ratings.duckdb"))
        if not _is_current(con := duckdb.connect(copy, read_only=True)):
            con.close()
            connect(copy).close()
        return duckdb.connect(copy, read_only=True)


def _is_current(con: Connection) -> bool:
    return bool(value(con, "SELECT migration FROM schema_version") >= len(in_order("migrations")))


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
