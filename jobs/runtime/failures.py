"""Each unattended job's last failure, kept outside the database, which may be unwritable."""

import os
from contextlib import suppress
from datetime import UTC, datetime
from pathlib import Path
from typing import NamedTuple

from .home import Home


class Failure(NamedTuple):
    at: datetime
    cause: str


def note_failure(home: Home, job: str, failure: Failure) -> None:
    """A full disk takes no text, but still takes an empty file and its time."""
    with suppress(OSError):
        _path(home, job).write_text(failure.cause, "utf-8", "replace")
    with suppress(OSError):
        os.utime(_path(home, job), (failure.at.timestamp(),) * 2)


def forget_failure(home: Home, job: str) -> None:
    _path(home, job).unlink(missing_ok=True)


def last_failure(home: Home, job: str) -> Failure | None:
    path = _path(home, job)
    if not path.exists():
        return None
    cause = path.read_text("utf-8", "replace") or "The disk was too full to record the cause."
    return Failure(datetime.fromtimestamp(path.stat().st_mtime, UTC), cause)


def _path(home: Home, job: str) -> Path:
    return home.root / f".{job}.failed"  # not private, as anyone may ask for the status
