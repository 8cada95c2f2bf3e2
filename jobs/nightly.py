"""The nightly job: pull, rebuild, refit, snapshot, publish."""

from datetime import date, datetime

from ratings.league import league_date
from ratings.resources import sql
from ratings.warehouse.connection import rows

from .runtime.home import Home
from .runtime.job import Run, job
from .runtime.settings import Settings
from .steps.pull import pull
from .steps.rebuild import rebuild_games
from .steps.site import publish_site
from .steps.snapshot import take_snapshot


def nightly(
    home: Home,
    settings: Settings,
    as_of: date | None = None,
    offline: bool = False,
    now: datetime | None = None,
) -> Run:
    day = as_of or league_date(now)
    given = [f"--as-of {as_of}"] * bool(as_of) + ["--offline"] * offline
    with job(home, "run", now, " ".join(given) or None) as run:
        if not offline:
            pull(run, home, settings, day)
        rebuild_games(run, home)
        if not as_of:
            for short in rows(run.con, sql("health/short_boards"), day=day):
                take_snapshot(run, home, settings, short["last_day"], "published")
        take_snapshot(run, home, settings, day, "replayed" if as_of else "published")
        publish_site(run, home, settings)
    return run
