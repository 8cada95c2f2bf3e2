"""Putting a backup in place of the working database, and publishing it."""

from datetime import UTC, datetime
from pathlib import Path

import duckdb

from ratings.errors import RatingsError
from ratings.publish.database import copy_database, write_ahead_log
from ratings.warehouse.connection import connect, open_published, value

from .runtime.backups import stored_backups
from .runtime.home import Home
from .runtime.job import Run, recorded
from .runtime.lock import hold
from .runtime.settings import Settings
from .steps.site import publish_site


def restore(home: Home, settings: Settings, backup: Path | None = None) -> Run:
    with hold(home, "restore"):
        backup = backup or next(reversed(stored_backups(home)), None)
        if backup is None:
            raise RatingsError(f"There is no backup in {home.backups}.")
        if not backup.is_file():
            raise RatingsError(f"There is no file {backup}. Backups are kept in {home.backups}.")
        checked = _checked_copy(backup, home.private / "restored.duckdb")
        aside = home.private / f"before-restore-{datetime.now(UTC):%Y%m%dT%H%M%S%f}.duckdb"
        if home.warehouse.exists():
            copy_database(home.warehouse, aside)
        if write_ahead_log(home.warehouse).exists():
            write_ahead_log(home.warehouse).rename(write_ahead_log(aside))
        checked.replace(home.warehouse)
        with recorded(home, "restore") as run:
            kept = f" The database it replaced is kept as {aside.name}." if aside.exists() else ""
            run.note(f"Restored {backup.name}.{kept}")
            publish_site(run, home, settings, back_up=False)
    return run


def _checked_copy(backup: Path, copy: Path) -> Path:
    try:
        with open_published(backup) as con:
            value(con, "SELECT count(*), sum(net) FROM rating_history, schema_version")
        copy_database(backup, copy)
        connect(copy).close()
    except duckdb.Error as error:
        raise RatingsError(f"{backup} is not a whole ratings database: {error}") from error
    return copy
