"""The nightly job: pull, rebuild, refit, snapshot, publish."""

from datetime import date, datetime

from ratings.league import league_date
from ratings.publish.formats import counted
from ratings.warehouse.recipes import existing_snapshot, inputs_for

from .runtime.home import Home
from .runtime.job import Run, job
from .runtime.settings import Settings
from .steps.rebuild import rebuild_games
from .steps.recipe import recipe_for
from .steps.site import publish_site


def nightly(
    home: Home,
    settings: Settings,
    as_of: date | None = None,
    offline: bool = False,
    now: datetime | None = None,
) -> Run:
    day = as_of or league_date(now)
    with job(home, "run", now) as run:
        given = [f"--as-of {as_of}"] * bool(as_of) + ["--offline"] * offline
        run.options = " ".join(given) or None
        if not offline:
            from .steps.pull import pull

            pull(run, home, settings, day)
        rebuild_games(run, home)
        take_snapshot(run, home, settings, day, "replayed" if as_of else "published")
        publish_site(run, home, settings)
    return run


def take_snapshot(run: Run, home: Home, settings: Settings, day: date, kind: str) -> None:
    inputs = inputs_for(run.con, day)
    if inputs is None:
        run.note(f"There is no finished regular-season game on or before {day} to rate.")
        return
    recipe = recipe_for(run, settings, inputs, kind)
    if existing := existing_snapshot(run.con, recipe):
        run.note(f"Nothing new: snapshot {existing} has {inputs.season} through {inputs.as_of}.")
        return
    from .steps.refit import refit  # a night with nothing new never loads the models

    [snapshot_id] = refit(run, home, settings, [recipe])
    left_out = f" ({inputs.games_left_out:,} left out)" if inputs.games_left_out else ""
    run.note(
        f"Snapshot {snapshot_id}: {counted(inputs.games, 'game')} of {inputs.season} through "
        f"{inputs.as_of}{left_out}, λ = {recipe.penalty:,.0f}."
    )
