"""Snapshots for past dates, each from the games played by then."""

from datetime import date, timedelta
from itertools import groupby

from ratings.errors import RatingsError
from ratings.publish.formats import counted
from ratings.warehouse.recipes import SnapshotSpec, existing_snapshot, inputs_for
from ratings.warehouse.tunings import tuning_for

from .runtime.home import Home
from .runtime.job import Run, job
from .runtime.progress import track
from .runtime.settings import Settings
from .steps.rebuild import rebuild_games
from .steps.recipe import recipe_for
from .steps.refit import refit
from .steps.site import publish_site
from .steps.tuning import cross_validate

# The error curve is flat, so a replay saves most of its time by tuning monthly, not weekly.
RETUNE_AFTER = timedelta(days=28)


def replay(home: Home, settings: Settings, first: date, last: date) -> Run:
    if first > last:
        raise RatingsError(f"The first date, {first}, is after the last, {last}.")
    with job(home, "replay") as run:
        rebuild_games(run, home)
        replay_days(run, home, settings, first, last)
        publish_site(run, home, settings)
    return run


def replay_days(run: Run, home: Home, settings: Settings, first: date, last: date) -> None:
    days = run.con.execute(
        "SELECT DISTINCT game_date FROM games WHERE status = 'ok' AND season_type = 'regular' "
        "AND game_date BETWEEN ? AND ? ORDER BY game_date",
        [first, last],
    ).fetchall()
    if not days:
        raise RatingsError(f"No regular-season games from {first} to {last} are stored.")
    recipes = [recipe for (day,) in days if (recipe := _wanted(run, settings, day))]
    for season, of_season in groupby(recipes, key=lambda recipe: recipe.inputs.season):
        refit(run, home, settings, track(list(of_season), f"Replaying {season}"))
    run.note(
        f"Replayed {counted(len(days), 'game day')} from {days[0][0]} to {days[-1][0]}: "
        f"{counted(len(recipes), 'new snapshot')}."
    )


def _wanted(run: Run, settings: Settings, day: date) -> SnapshotSpec | None:
    inputs = inputs_for(run.con, day)
    assert inputs, "a day with a trusted game has inputs"
    tuning = tuning_for(run.con, day)
    if tuning and day - tuning.as_of >= RETUNE_AFTER:
        cross_validate(run, settings, day)
    recipe = recipe_for(run, settings, inputs, "replayed")
    return None if existing_snapshot(run.con, recipe) else recipe
