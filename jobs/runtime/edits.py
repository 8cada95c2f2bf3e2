"""Keeping what a user writes to the published database, which each job replaces."""

import logging
import shutil
from contextlib import suppress
from pathlib import Path

import duckdb

from ratings.atomic import replacing, write_file
from ratings.errors import RatingsError
from ratings.publish.database import replaced_versions, write_ahead_log
from ratings.warehouse.blocks import fingerprint
from ratings.warehouse.connection import open_published, value

from .home import Home

log = logging.getLogger("ratings")

# Every public table, view and macro of ours has a comment.
FOREIGN_OBJECTS = """
    SELECT count(*) FROM (
        SELECT comment, internal FROM duckdb_tables() WHERE schema_name <> 'source'
        UNION ALL SELECT comment, internal FROM duckdb_views()
        UNION ALL SELECT comment, internal FROM duckdb_functions()
    ) WHERE comment IS NULL AND NOT internal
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
    with suppress(RatingsError, duckdb.Error), open_published(database) as con:
        return not value(con, FOREIGN_OBJECTS)
    return False
