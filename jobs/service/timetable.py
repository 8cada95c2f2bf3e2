"""When each job is due.

Asking what is due, rather than firing at a moment, makes one rule of catching up and retrying.
It also gives each date exactly one start, where a cron trigger fires twice at a repeated 01:30.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import UTC, datetime, time, timedelta
from typing import NamedTuple
from zoneinfo import ZoneInfo

from ..runtime.settings import WEEKDAYS, ScheduleSettings


class Attempt(NamedTuple):
    started_at: datetime
    outcome: str


@dataclass(frozen=True)
class Slot:
    """A job's place in the timetable."""

    on: str  # a weekday, or "daily"
    at: time
    settings: ScheduleSettings

    def __str__(self) -> str:
        return f"{'daily' if self.on == 'daily' else f'each {self.on.title()}'} at {self.at:%H:%M}"

    def due(self, attempts: Sequence[Attempt], now: datetime) -> datetime | None:
        """When to try next, which may be past. None once the job is done or out of retries."""
        start, today = self._latest(now, self.on), self._latest(now, "daily")
        # An attempt in the future was recorded by a wrong clock, and excuses nothing.
        since = [attempt for attempt in attempts if start <= attempt.started_at <= now]
        if any(outcome == "ok" for _, outcome in since):
            return None
        tries = [started_at for started_at, _ in since if started_at >= today]
        if not tries:
            # A weekly job that failed outright is tried again each day. One that was partly done
            # is not, or one bad address would bring every other reader a daily report.
            return None if any(outcome == "incomplete" for _, outcome in since) else today
        if len(tries) > self.settings.retries:
            return None
        return max(tries) + timedelta(minutes=self.settings.retry_minutes)

    def _latest(self, now: datetime, on: str) -> datetime:
        """The last start up to now. A repeated time counts once; a skipped one is an hour late."""
        zone = ZoneInfo(self.settings.timezone)
        days = (now.astimezone(zone).date() - timedelta(back) for back in range(9))
        starts = (
            datetime.combine(day, self.at, zone).astimezone(UTC)
            for day in days
            if on in ("daily", WEEKDAYS[day.weekday()])
        )
        return next(start for start in starts if start <= now)


def timetable(settings: ScheduleSettings) -> dict[str, Slot]:
    """The jobs by command, in the order in which they run when due together."""
    return {
        "tune": Slot(settings.tune_on, settings.tune_at, settings),
        "run": Slot("daily", settings.run_at, settings),
        "email": Slot(settings.email_on, settings.email_at, settings),
    }
