"""Fitting the models and storing snapshots: the part of a night that needs numpy."""

from collections.abc import Iterable

from ratings.models.estimates import estimate
from ratings.warehouse.connection import transaction
from ratings.warehouse.history import read_history
from ratings.warehouse.recipes import SnapshotSpec
from ratings.warehouse.snapshots import add_snapshot, is_current, keep_draws

from ..runtime.home import Home
from ..runtime.job import Run
from ..runtime.settings import Settings
from .priors import priors_for
from .scorecard import keep_score


def refit(run: Run, home: Home, settings: Settings, recipes: Iterable[SnapshotSpec]) -> list[int]:
    """Store a snapshot for each recipe, all from one season; return their ids."""
    con, added, current, known = run.con, [], None, None
    with transaction(con):
        for recipe in recipes:
            season, as_of = recipe.inputs.season, recipe.inputs.as_of
            history, priors = known = known or (
                read_history(con, [season]).regular_season(season),
                priors_for(con, home, recipe),
            )
            made = estimate(
                history.until(as_of),
                priors,
                as_of,
                recipe.penalty,
                settings.model.draws,
                recipe.seed,
            )
            added.append(add_snapshot(con, recipe, made, run.started_at))
            if is_current(con, added[-1]):
                current = added[-1], made
        if current:
            keep_draws(con, *current)
        if added:
            keep_score(con, season)
    return added
