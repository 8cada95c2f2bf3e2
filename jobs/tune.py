"""The weekly job: cross-validate and store λ."""

from datetime import datetime

from ratings.league import league_date
from ratings.models.plus_minus import rapm
from ratings.models.plus_minus.tuning import DEFAULT_PENALTY

from .runtime.home import Home
from .runtime.job import Run, job
from .runtime.settings import Settings
from .steps.rebuild import rebuild_games
from .steps.tuning import cross_validate


def tune_penalty(home: Home, settings: Settings, now: datetime | None = None) -> Run:
    with job(home, "tune", now) as run:
        rebuild_games(run, home)
        if not cross_validate(run, settings, league_date(now)):
            run.note(
                f"Cross-validation needs {rapm.MIN_GAMES} regular-season games. "
                f"Until then λ is the default, {DEFAULT_PENALTY:,.0f}."
            )
    return run
