"""Rotating backups of the working database. Games can be fetched again; snapshots cannot."""

from datetime import date
from pathlib import Path

from ratings.publish.database import copy_database

from .home import Home


def back_up(home: Home, day: date, keep: int) -> None:
    """Keep the closed warehouse as this day's backup, and only the newest `keep` days."""
    home.backups.mkdir(exist_ok=True)
    copy_database(home.warehouse, home.backups / f"ratings-{day}.duckdb")
    for old in stored_backups(home)[:-keep]:
        old.unlink()


def stored_backups(home: Home) -> list[Path]:
    """Oldest first."""
    return sorted(home.backups.glob("ratings-*.duckdb"))
