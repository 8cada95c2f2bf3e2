"""Putting a whole copy in place of the working database, and publishing it."""

from contextlib import suppress
from datetime import UTC, datetime
from pathlib import Path

from ratings.errors import RatingsError
from ratings.publish.database import copy_database, write_ahead_log
from ratings.publish.formats import moment
from ratings.warehouse.blocks import is_damaged
from ratings.warehouse.connection import open_working

from .runtime.backups import contents_of, newest_whole_copy
from .runtime.failures import forget_failure
from .runtime.home import Home
from .runtime.job import UNATTENDED, Run, log, recorded
from .runtime.lock import hold
from .runtime.settings import Settings
from .steps.site import publish_site


def restore(home: Home, settings: Settings, backup: Path | None = None) -> Run:
    with hold(home, "restore"):
        if backup and not backup.is_file():
            raise RatingsError(f"There is no file {backup}. Backups are kept in {home.backups}.")
        source = backup or newest_whole_copy(home)
        contents = contents_of(source)
        restored = home.private / "restored.duckdb"
        copy_database(source, restored)
        open_working(restored).close()
        kept = _keep_present(home, source)
        restored.replace(home.warehouse)
        with recorded(home, "restore") as run:
            log.info(f"Restoring {source}.")
            run.note(f"Restored {contents}, as they were on {moment(contents.last_run[0])}.")
            for path in kept:
                log.info(f"What this replaced is kept as {path}.")
            publish_site(run, home, settings, back_up=False)
        for job in UNATTENDED:
            forget_failure(home, job)
    return run


def _keep_present(home: Home, source: Path) -> list[Path]:
    """Move the working database aside. If it is damaged or lost, keep the published one too."""
    aside = home.private / f"before-restore-{datetime.now(UTC):%Y%m%dT%H%M%S%f}.duckdb"
    published = aside.with_stem(f"{aside.stem}-published")
    if source != home.database and (not home.warehouse.exists() or is_damaged(home.warehouse)):
        with suppress(RatingsError, FileNotFoundError):
            copy_database(home.database, published)
    for old, new in ((home.warehouse, aside), map(write_ahead_log, (home.warehouse, aside))):
        if old.exists():
            old.rename(new)
    return [path for path in (aside, published) if path.exists()]
