"""The scheduler as a process, with a child for each job so that no leak or crash outlasts it."""

import logging
import signal
import subprocess
import sys
from contextlib import suppress
from datetime import UTC, datetime
from functools import partial
from threading import Event
from time import monotonic

from filelock import FileLock, Timeout

from ratings.errors import HomeBusy

from ..runtime.exit_codes import BUSY, INCOMPLETE
from ..runtime.failures import last_failure
from ..runtime.home import Home
from ..runtime.log_file import LogFile
from ..runtime.settings import Settings
from .alerts import follow_up
from .scheduler import Scheduler

log = logging.getLogger("ratings")

OUTCOMES = {0: "ok", INCOMPLETE: "incomplete", BUSY: "busy"}
# -P keeps the working directory off the import path.
RATINGS = [sys.executable, "-P", "-m", "ratings.jobs"]
# Enough to finish a message, and within the ten seconds that Docker allows. Jobs survive a kill.
GRACE_SECONDS = 3
POLL_SECONDS = 0.2
CLOCK_CHECK_SECONDS = 1


def serve(home: Home, settings: Settings) -> None:
    """Run until SIGTERM or SIGINT. Between jobs the home is free for other commands."""
    stopping = Event()
    for stop in (signal.SIGTERM, signal.SIGINT):
        signal.signal(stop, lambda *_: stopping.set())
    home.private.mkdir(mode=0o700, parents=True, exist_ok=True)
    try:
        only_scheduler = FileLock(home.private / "scheduler.lock").acquire(blocking=False)
    except Timeout:
        raise HomeBusy(f"Another `ratings schedule` is already running on {home.root}.") from None
    with only_scheduler:
        # A file of its own, as two processes cannot rotate one.
        log.addHandler(LogFile(home.private / "scheduler.log", "schedule"))
        scheduler = Scheduler(home, settings, partial(run_child, home, settings, stopping))
        times = ", ".join(f"{job} {slot}" for job, slot in scheduler.slots.items())
        log.info(f"Timetable ({settings.schedule.timezone}): {times}.")
        scheduler.start()
        while not stopping.wait(CLOCK_CHECK_SECONDS):
            scheduler.follow_clock()
        scheduler.stop()
        log.info("Stopped.")


def run_child(home: Home, settings: Settings, stopping: Event, job: str) -> str:
    """Run `ratings JOB` and give its outcome."""
    minutes = settings.schedule.timeout_minutes
    started_at, deadline = datetime.now(UTC), monotonic() + 60 * minutes
    with subprocess.Popen([*RATINGS, f"--home={home.root}", job]) as child:
        while child.poll() is None and monotonic() < deadline:
            if stopping.is_set():
                deadline = min(deadline, monotonic() + GRACE_SECONDS)
            with suppress(subprocess.TimeoutExpired):
                child.wait(POLL_SECONDS)
        code = child.poll()
        child.kill()
    if code in OUTCOMES:
        return OUTCOMES[code]
    if stopping.is_set():
        return "interrupted"
    # A job that was killed, or never started, could not raise the alarm itself.
    if code is None:
        cause = f"was stopped after {minutes:g} minutes"
    else:
        cause = f"was killed by signal {-code}" if code < 0 else f"ended with exit code {code}"
    own = last_failure(home, job)
    failure = own.cause if own and own.at >= started_at else f"`ratings {job}` {cause}."
    follow_up(home, settings, job, failure)
    return "failed"
