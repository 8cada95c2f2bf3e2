"""Rotating backups of the working database. Games can be fetched again; snapshots cannot."""

from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from datetime import date
from pathlib import Path

from ratings.publish.database import copy_database

from .home import Home
from .job import Run


@contextmanager
def backing_up(run: Run, home: Home, keep: int) -> Iterator[None]:
    """Make today's backup while the caller goes on reading. The caller must not write."""
    run.con.execute("CHECKPOINT")
    with ThreadPoolExecutor(1) as pool:
        copying = pool.submit(_back_up, home, run.started_at.date(), keep)
        yield
        copying.result()


def _back_up(home: Home, day: date, keep: int) -> None:
    home.backups.mkdir(exist_ok=True)
    copy_database(home.warehouse, home.backups / f"ratings-{day}.duckdb")
    for old in stored_backups(home)[:-keep]:
        old.unlink()


def stored_backups(home: Home) -> list[Path]:
    """Oldest first."""
    return sorted(home.backups.glob("ratings-*.duckdb"))
