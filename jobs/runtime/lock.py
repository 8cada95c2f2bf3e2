"""One writer at a time in each home."""

import os
import socket
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import UTC, datetime

from filelock import FileLock, Timeout

from ratings.errors import HomeBusy, RatingsError

from .home import Home


@contextmanager
def hold(home: Home, name: str) -> Iterator[None]:
    """Hold the home for a job. The system frees the lock if the process dies."""
    if "?" in str(home.root.resolve()):
        raise RatingsError("DuckDB cannot write under a path that holds '?'. Choose another home.")
    home.private.mkdir(mode=0o700, parents=True, exist_ok=True)
    player_in = home.private / "lock-holder"
    player_in.touch()
    lock = FileLock(home.private / "lock")
    try:
        lock.acquire(blocking=False)
    except Timeout:
        who = player_in.read_text() or "another job"
        raise HomeBusy(f"{home.root} is in use by {who}. Try again when it ends.") from None
    try:
        player_in.write_text(
            f"`ratings {name}` (process {os.getpid()} on {socket.gethostname()}, "
            f"since {datetime.now(UTC):%Y-%m-%d %H:%M} UTC)"
        )
        yield
    finally:
        lock.release()
