"""Keeping what a user writes to the published database, which each job replaces."""

import logging
import shutil
from contextlib import suppress
from pathlib import Path

import duckdb

from ratings.atomic import replacing, write_file
from ratings.errors import RatingsError
from ratings.publish.database import replaced_versions, write_ahead_log
from ratings.warehouse.blocks import fingerprint, is_damaged
from ratings.warehouse.connection import connect, open_published, value

from .home import Home

log = logging.getLogger("ratings")

OBJECTS = """
    SELECT list(name) FROM (
        SELECT schema_name || '.' || table_name AS name, internal FROM duckdb_tables()
        UNION ALL SELECT view_name, internal FROM duckdb_views()
        UNION ALL SELECT function_name, internal FROM duckdb_functions()
    ) WHERE NOT internal
"""


def note_publication(home: Home, database: Path) -> None:
    """Remember a file as one that need not be kept when it is replaced."""
    write_file(home.publications, "\n".join([*_publications(home), fingerprint(database)]).encode())


def is_edited(home: Home, database: Path) -> bool:
    return fingerprint(database) not in _publications(home)


def keep_edits(home: Home, database: Path) -> None:
    """Give a version that someone wrote to a name in `edited/`, and say so."""
    wal = write_ahead_log(database)
    logged = wal.is_file() and wal.stat().st_size > 0
    if not (logged or is_edited(home, database)) or any(map(database.samefile, kept_edits(home))):
        return
    kept = home.edited / f"ratings-{fingerprint(database)}.duckdb"
    home.edited.mkdir(exist_ok=True)
    if logged:
        _link(wal, write_ahead_log(kept))
    _link(database, kept)
    note_publication(home, database)
    if is_damaged(database):
        log.warning(f"{home.database.name} was damaged, and is kept as {kept}. Check the disk.")
        return
    log.warning(
        f"Something wrote to {home.database.name}, which every job replaces. That version is kept "
        f"as {kept}. Keep your own tables in a database of your own, and ATTACH this one."
    )


def kept_edits(home: Home) -> list[Path]:
    return sorted(home.edited.glob("*.duckdb"))


def _link(source: Path, target: Path) -> None:
    """A hard link also gets the later writes of a connection that is still open."""
    with replacing(target) as partial:
        try:
            partial.hardlink_to(source.resolve())
        except OSError:
            shutil.copyfile(source, partial)


def _publications(home: Home) -> list[str]:
    if home.publications.exists():
        return home.publications.read_text("ascii", "replace").split()
    # With no record yet, a file is judged by what it holds.
    versions = [home.database, *replaced_versions(home.database)]
    return [fingerprint(version) for version in versions if _holds_only_ours(version)]


def _holds_only_ours(database: Path) -> bool:
    with (
        suppress(RatingsError, duckdb.Error),
        open_published(database) as con,
        connect(Path(":memory:")) as new,
    ):
        return set(value(con, OBJECTS)) <= set(value(new, OBJECTS))
    return False
