"""Running the jobs on their timetable, one at a time."""

import logging
from collections import deque
from collections.abc import Callable
from contextlib import closing
from datetime import UTC, datetime, timedelta
from threading import Event

import duckdb
from apscheduler.schedulers.background import BackgroundScheduler

from ratings.errors import RatingsError
from ratings.warehouse.connection import open_published

from ..runtime.home import Home
from ..runtime.settings import Settings
from .timetable import Attempt, timetable

log = logging.getLogger("ratings")
# APScheduler would warn each minute that a long job is still running.
logging.getLogger("apscheduler").setLevel(logging.ERROR)

REMEMBERED = 200  # attempts per job: more than a week of retries

# Runs a command and gives its outcome: ok, incomplete, failed, or busy if the home was in use.
Launch = Callable[[str], str]


class Scheduler:
    def __init__(self, home: Home, settings: Settings, launch: Launch) -> None:
        self.slots = timetable(settings.schedule)
        if not settings.email.recipients:
            del self.slots["email"]
        self._attempts = {job: _recorded_attempts(home, job) for job in self.slots}
        self._launch = launch
        self._stopping = Event()
        self.clock = BackgroundScheduler(timezone=UTC)
        # A look each minute, in UTC, also survives a suspended machine and a clock set forward.
        self._look = self.clock.add_job(
            self._run_due_jobs,
            "cron",
            minute="*",
            next_run_time=datetime.now(UTC),
            coalesce=True,
            max_instances=1,
            misfire_grace_time=None,
        )

    def start(self) -> None:
        self.clock.start()

    def follow_clock(self) -> None:
        """APScheduler waits for a time of day, which a clock set back puts far off. Call often."""
        now = datetime.now(UTC)
        if self.clock.get_job(self._look.id).next_run_time > now + timedelta(minutes=1):
            self._look.modify(next_run_time=now)

    def stop(self) -> None:
        """Start nothing more, and wait for the job in hand."""
        self._stopping.set()
        self.clock.shutdown()

    def _run_due_jobs(self) -> None:
        for job in self.slots:
            now = datetime.now(UTC)
            if self._stopping.is_set() or not self._is_due(job, now):
                continue
            log.info(f"Starting `ratings {job}`.")
            try:
                outcome = self._launch(job)
            except Exception:
                log.exception(f"`ratings {job}` could not be started.")
                outcome = "failed"
            log.info(f"`ratings {job}` ended: {outcome}.")
            if outcome == "busy":
                return
            # To the minute, so that a retry is not a second too early for the next look.
            self._attempts[job].append(Attempt(now.replace(second=0, microsecond=0), outcome))

    def _is_due(self, job: str, now: datetime) -> bool:
        # The report waits out the nightly job's retries, so that readers get one, and the fullest.
        if job == "email" and self._due("run", now):
            return False
        due = self._due(job, now)
        return due is not None and due <= now

    def _due(self, job: str, now: datetime) -> datetime | None:
        return self.slots[job].due(self._attempts[job], now)


def _recorded_attempts(home: Home, job: str) -> deque[Attempt]:
    # A run made offline, or for a past date, does not stand in for the night's.
    query = "SELECT started_at, outcome FROM runs WHERE job = ? AND options IS NULL ORDER BY run_id"
    try:
        with closing(open_published(home.database)) as con:
            runs = con.execute(query, [job]).fetchall()
    except (RatingsError, duckdb.Error):
        runs = []  # Then everything is due, and no job does harm by running again.
    return deque((Attempt(at.replace(tzinfo=UTC), outcome) for at, outcome in runs), REMEMBERED)
