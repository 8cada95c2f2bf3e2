"""One writer at a time in each home."""

import os
import socket
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import UTC, datetime

from filelock import FileLock, Timeout

from ratings.errors import HomeBusy, RatingsError, is_disk_full

from .home import Home


@contextmanager
def hold(home: Home, name: str) -> Iterator[None]:
    """Hold the home for a job. The system frees the lock if the process dies."""
    if "?" in str(home.root.resolve()):
        raise RatingsError("DuckDB cannot write under a path that holds '?'. Choose another home.")
    home.private.mkdir(mode=0o700, parents=True, exist_ok=True)
    holder = home.private / "lock-holder"
    holder.touch()
    lock = FileLock(home.private / "lock")
    try:
        lock.acquire(blocking=False)
    except Timeout:
        who = holder.read_text() or "another job"
        raise HomeBusy(f"{home.root} is in use by {who}. Try again when it ends.") from None
    try:
        _require_links(home)
        holder.write_text(
            f"`ratings {name}` (process {os.getpid()} on {socket.gethostname()}, "
            f"since {datetime.now(UTC):%Y-%m-%d %H:%M} UTC)"
        )
        yield
    finally:
        lock.release()


def _require_links(home: Home) -> None:
    link = home.private / "link-test"
    link.unlink(missing_ok=True)
    try:
        link.symlink_to("lock")
    except OSError as error:
        if is_disk_full(error):
            raise
        raise RatingsError(
            f"Publishing needs symbolic links, which cannot be made in {home.root} "
            f"({error.strerror}). On Windows, run ratings under WSL or Docker. Elsewhere, choose "
            "a home on another file system with --home."
        ) from None
    link.unlink()
