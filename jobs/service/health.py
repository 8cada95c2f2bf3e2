"""Whether a home is healthy: whether readers have all that they should have by now."""

import shutil
from collections.abc import Iterator
from contextlib import closing
from dataclasses import dataclass
from datetime import UTC, date, datetime, timedelta
from typing import Any, Literal

from ratings.errors import RatingsError
from ratings.league import league_date, season_name, season_of
from ratings.publish.formats import counted, moment, one_line, percent
from ratings.publish.missing_games import MissingGame, read_missing_games
from ratings.resources import sql
from ratings.warehouse.connection import Connection, open_published, rows, value

from ..runtime.failures import last_failure
from ..runtime.home import Home
from ..runtime.job import UNATTENDED
from ..runtime.settings import Settings
from .mail_log import open_mail_log, reader_key
from .owed import owed_readers

RECENT_GAMES = 100  # about two weeks of the season
# A game left out is the operator's business for a few days. After that it only counts with others.
ATTENTION_DAYS = 3
# A sound feed has about one game in a thousand quarantined, and 99% of plus-minus figures equal.
MAX_QUARANTINED, MAX_QUARANTINED_IN_YEAR = 4, 12
MIN_MATCH_RATE = 0.95
MIN_COMPARED = 200
# One or two games can be postponed or lost for good, and must not hide new trouble.
MIN_OVERDUE = 3
OVERDUE_DAYS = (365, 2)
MAX_POSTPONED = 12  # waiting for a new date at one time
# Seasons open about 21 October, and their schedules appear in August.
SCHEDULE_DUE = (10, 25)
COPIES_A_NIGHT = 2  # the backup and the published database


@dataclass(frozen=True)
class Problem:
    kind: Literal["job", "games", "stale", "quality", "mail", "disk"]
    text: str


@dataclass(frozen=True)
class LastRun:
    job: str
    options: str | None
    started_at: datetime
    outcome: str
    message: str | None

    @property
    def command(self) -> str:
        return f"{self.job} {self.options}" if self.options else self.job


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
class Backlog:
    """The readers who are owed the current report."""

    owed: int = 0
    readers: int = 0
    since: datetime | None = None  # when a job first left most of them so

    @property
    def is_most(self) -> bool:
        # One bad address among others is no fault of the service.
        return 2 * self.owed > self.readers


@dataclass(frozen=True)
class Health:
    snapshot: dict[str, Any] | None
    follows_feed: bool
    last_runs: list[LastRun]
    missing_games: list[MissingGame]
    agreement: Agreement
    refusals: list[dict[str, Any]]
    backlog: Backlog
    problems: list[Problem]

    def last_run(self, job: str) -> LastRun | None:
        return next((run for run in self.last_runs if run.job == job), None)


def read_health(home: Home, settings: Settings, now: datetime) -> Health:
    today, patience = league_date(now), timedelta(hours=settings.alerts.stale_hours)
    with closing(open_published(home.database)) as con:
        snapshots = rows(con, "FROM current_snapshot")
        runs = [LastRun(**row) for row in rows(con, sql("health/last_runs"))]
        missing_games = read_missing_games(con)
        agreement = Agreement(**rows(con, sql("health/recent_games"), games=RECENT_GAMES)[0])
        refusals = rows(con, "FROM source.refusals ORDER BY host")
        utc = now.astimezone(UTC).replace(tzinfo=None)
        night = value(con, sql("health/last_complete_night"), now=utc)
        problems = [*_failures(home, runs), *_full_disk(home), *_no_board(con, home)]
        # A home that is only used offline has what its user gave it, however old.
        if night and utc - night > patience:
            problems.append(_stale(f"there has been no complete nightly run since {moment(night)}"))
        if night:
            problems += _overdue_games(con, today)
        try:
            backlog = _backlog(con, home, settings)
        except RatingsError as error:
            backlog = Backlog()
            problems.append(Problem("mail", str(error)))
    mailing = next((run.outcome for run in runs if run.job == "email"), "ok")
    if backlog.is_most and (night or mailing != "ok"):
        problems += _unsent_reports(backlog, settings, now, mailing)
    problems += [*_newly_missing(missing_games, today), *_disagreement(agreement)]
    snapshot = snapshots[0] if snapshots else None
    return Health(
        snapshot, bool(night), runs, missing_games, agreement, refusals, backlog, problems
    )


def _stale(text: str) -> Problem:
    return Problem("stale", f"The data is stale: {text}.")


def _failures(home: Home, runs: list[LastRun]) -> Iterator[Problem]:
    if not any(run.job in ("run", "demo") for run in runs):
        yield Problem("job", "The nightly job has not run yet.")
    for job in UNATTENDED:
        # An email run is incomplete when a single address is refused.
        bad = ("failed", "incomplete") if job == "run" else ("failed",)
        if failure := last_failure(home, job):
            cause = one_line(failure.cause)
            yield Problem(
                "job", f"The last `ratings {job}` failed on {moment(failure.at)}: {cause}"
            )
        else:
            yield from (
                Problem("job", f"The last `ratings {run.command}` ended as {run.outcome}.")
                for run in runs
                if run.job == job and run.outcome in bad
            )


def _no_board(con: Connection, home: Home) -> Iterator[Problem]:
    if value(con, "SELECT count(*) FROM snapshots"):
        if not value(con, "SELECT count(*) FROM current_snapshot"):
            yield Problem("job", "A correction has withdrawn the ratings. Run `ratings run`.")
        if not (home.site / "index.html").is_file():
            yield Problem("job", "The site is missing. Run `ratings run`.")


def _full_disk(home: Home) -> Iterator[Problem]:
    free, needed = shutil.disk_usage(home.root).free, COPIES_A_NIGHT * home.database.stat().st_size
    if free < needed:
        sizes = f"{free / 1e6:,.0f} MB are free, and a night needs {needed / 1e6:,.0f} MB"
        yield Problem("disk", f"The disk is nearly full: {sizes}.")


def _overdue_games(con: Connection, today: date) -> Iterator[Problem]:
    """What the calendar and the schedule promised. A break or a summer promises nothing."""
    first, last = (today - timedelta(days) for days in OVERDUE_DAYS)
    [games] = rows(con, sql("health/overdue_games"), first=first, last=last)
    season = season_name(today.year - ((today.month, today.day) < SCHEDULE_DUE))
    if not games["last_scheduled"] or season_of(games["last_scheduled"]) < season:
        yield _stale(f"{season} should have begun, and the feed has given no schedule of it")
    if (count := games["unreported"]) >= MIN_OVERDUE:
        yield _stale(f"{count:,} games should have been played, and the feed shows none finished")
    if (count := games["passed_over"]) > MAX_POSTPONED:
        yield _stale(f"the feed has passed over {count:,} games, too many to be postponements")
    if (count := games["unrated"]) >= MIN_OVERDUE:
        yield _stale(f"{count:,} finished games have not reached the ratings")
    if (count := games["quarantined"]) > MAX_QUARANTINED_IN_YEAR:
        yield Problem("quality", f"{count:,} games of the past year are quarantined.")


def _backlog(con: Connection, home: Home, settings: Settings) -> Backlog:
    if not (readers := settings.email.recipients):
        return Backlog()
    with open_mail_log(home, settings.email.host) as mail_log:
        addresses = {reader_key(reader.address) for reader in readers}
        lacking = [*owed_readers(con, mail_log, readers).values()]
        lacking += [reader for reader in readers if mail_log.is_in_doubt(reader.address)]
        owed = {reader_key(reader.address) for reader in lacking}
        return Backlog(len(owed), len(addresses), mail_log.backlog_since())


def _unsent_reports(
    backlog: Backlog, settings: Settings, now: datetime, last_mailing: str
) -> Iterator[Problem]:
    who = f"{backlog.owed:,} of {counted(backlog.readers, 'reader')}"
    weekly = settings.schedule.email_on != "daily"
    patience = timedelta(weeks=weekly, hours=settings.alerts.stale_hours)
    if backlog.since and now - backlog.since > patience:
        yield Problem("mail", f"A report has been owed to {who} since {moment(backlog.since)}.")
    elif last_mailing == "incomplete":
        yield Problem("job", f"The last `ratings email` was incomplete, and {who} lack the report.")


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
