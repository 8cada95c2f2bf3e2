"""Whether a home is healthy, judged from its published database."""

from contextlib import closing
from dataclasses import dataclass
from datetime import UTC, date, datetime, timedelta
from typing import Any, Literal

from ratings.league import league_date
from ratings.publish.formats import counted, moment, percent
from ratings.publish.missing_games import MissingGame, read_missing_games
from ratings.resources import sql
from ratings.warehouse.connection import open_published, rows, value

from ..runtime.home import Home
from ..runtime.settings import Settings

RECENT_GAMES = 100  # about two weeks of the season
# A game left out is the operator's business for a few days. After that it is only listed.
ATTENTION_DAYS = 3
# A sound feed has about one game in a thousand quarantined, and 99% of plus-minus figures equal.
MAX_QUARANTINED = 4
MIN_MATCH_RATE = 0.95
MIN_COMPARED = 200
# One postponed game before a break is not a frozen feed, and an old schedule promises nothing.
MIN_OVERDUE = 3
OVERDUE_DAYS = (30, 2)


@dataclass(frozen=True)
class Problem:
    kind: Literal["job", "games", "stale", "quality"]
    text: str


@dataclass(frozen=True)
class LastRun:
    job: str
    started_at: datetime
    outcome: str
    message: str | None
    waiting_since: datetime


@dataclass(frozen=True)
class Agreement:
    """How the latest games agree with the official record."""

    games: int
    quarantined: int
    compared: int
    matched: int

    @property
    def match_rate(self) -> float | None:
        return self.matched / self.compared if self.compared else None


@dataclass(frozen=True)
class Health:
    snapshot: dict[str, Any] | None
    last_runs: dict[str, LastRun]
    missing_games: list[MissingGame]
    agreement: Agreement
    problems: list[Problem]


def read_health(home: Home, settings: Settings, now: datetime) -> Health:
    today = league_date(now)
    first, last = (today - timedelta(days) for days in OVERDUE_DAYS)
    with closing(open_published(home.database)) as con:
        snapshots = rows(con, "FROM current_snapshot")
        runs = {row["job"]: LastRun(**row) for row in rows(con, sql("health/last_runs"))}
        missing_games = read_missing_games(con)
        [recent] = rows(con, sql("health/recent_games"), games=RECENT_GAMES)
        overdue = value(con, sql("health/overdue_games"), first=first, last=last)
    agreement = Agreement(**recent)
    problems = [
        *_staleness(runs.get("run") or runs.get("demo"), overdue, now, settings.alerts.stale_hours),
        *_failures(runs),
        *_newly_missing(missing_games, today),
        *_disagreement(agreement),
    ]
    return Health(snapshots[0] if snapshots else None, runs, missing_games, agreement, problems)


def _staleness(run: LastRun | None, overdue: int, now: datetime, hours: float) -> list[Problem]:
    """A complete run holds every finished game, so days without games are not stale."""
    if run is None:
        return [Problem("job", "The nightly job has not run yet.")]
    if now - run.waiting_since.replace(tzinfo=UTC) > timedelta(hours=hours):
        text = f"there has been no complete nightly run since {moment(run.waiting_since)}"
    elif overdue >= MIN_OVERDUE:
        text = f"{overdue:,} games should have been played by now, and the feed shows none finished"
    else:
        return []
    return [Problem("stale", f"The data is stale: {text}.")]


def _failures(runs: dict[str, LastRun]) -> list[Problem]:
    # An email run is incomplete when an address is refused, which is no fault of the service.
    bad = {"run": ("failed", "incomplete"), "tune": ("failed",), "email": ("failed",)}
    return [
        Problem("job", f"The last `ratings {run.job}` ended as {run.outcome}.")
        for run in runs.values()
        if run.outcome in bad.get(run.job, ())
    ]


def _newly_missing(missing_games: list[MissingGame], today: date) -> list[Problem]:
    since = today - timedelta(ATTENTION_DAYS)
    count = sum(game.game_date is not None and game.game_date >= since for game in missing_games)
    text = f"The ratings lack {counted(count, 'game')} of the last {ATTENTION_DAYS} days."
    return [Problem("games", text)] if count else []


def _disagreement(recent: Agreement) -> list[Problem]:
    signs = []
    if recent.quarantined > MAX_QUARANTINED:
        signs.append(f"{recent.quarantined} of the last {recent.games} games are quarantined")
    if recent.compared >= MIN_COMPARED and recent.matched < MIN_MATCH_RATE * recent.compared:
        signs.append(f"only {percent(recent.match_rate)} of recent plus-minus figures match")
    return [Problem("quality", f"The feed may have changed: {sign}.") for sign in signs]
