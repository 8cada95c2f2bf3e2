"""Putting a copy of the checkpointed working database in place, all at once or not at all."""

import os
import shutil
from pathlib import Path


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
