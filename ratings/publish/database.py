"""Putting a copy of the checkpointed working database in place, all at once or not at all."""

import os
import shutil
from contextlib import suppress
from pathlib import Path

import duckdb


def publish_database(source: Path, target: Path) -> None:
    """Copy, and keep anyone who holds an old version read-write from spoiling the new one.

    DuckDB finds its log by name, so that user's next write would be replayed onto the new file.
    While there is such a user, the log's name is a link to nowhere, and his write fails instead.
    """
    replaced = f".{target.name}.replaced-"
    with suppress(OSError):  # there is none yet
        target.with_name(f"{replaced}{target.stat().st_ino}").hardlink_to(target)
    copy_database(source, target)
    for old in target.parent.glob(f"{replaced}*"):
        if _has_writer(old):
            write_ahead_log(target).unlink(missing_ok=True)
            write_ahead_log(target).symlink_to("an-older-version-is-open/for-writing")
        else:
            old.unlink()


def _has_writer(database: Path) -> bool:
    try:
        duckdb.connect(database, read_only=True).close()
    except duckdb.Error as error:
        return "Conflicting lock" in str(error)
    return False


def copy_database(source: Path, target: Path) -> None:
    """Readers of `target` keep the old file until they reopen it, and never see a partial one."""
    partial = target.with_name(f".{target.name}.partial")
    try:
        shutil.copyfile(source, partial)
        with partial.open("rb+") as copy:
            os.fsync(copy.fileno())
        # A log left by someone who wrote to the old file would make DuckDB refuse the new one.
        write_ahead_log(target).unlink(missing_ok=True)
        partial.replace(target)
    finally:
        partial.unlink(missing_ok=True)


def write_ahead_log(database: Path) -> Path:
    return database.with_name(f"{database.name}.wal")
