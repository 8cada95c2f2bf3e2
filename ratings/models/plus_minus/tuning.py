"""Choosing the penalty by cross-validation over whole games."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
import polars as pl

from ...errors import RatingsError
from .design import Design, Floats, offense_defense
from .equations import Equations, Sums
from .ridge import ridge_path

FOLDS = 10
GRID_POINTS = 100
MIN_GAMES = 300

Path = Callable[[Equations, Floats], Floats]


@dataclass(frozen=True)
class Tuning:
    penalty: float
    curve: pl.DataFrame  # penalty, error, standard_error
    folds: int


def tune(stints: pl.DataFrame, seed: int) -> Tuning:
    """The penalty for the published RAPM."""
    design = offense_defense(stints.sort("game_id", "period", "stint"))
    if design.game_count < FOLDS:
        raise RatingsError(f"Cross-validation needs at least {FOLDS} games.")
    penalties = np.geomspace(100, 100_000, GRID_POINTS)
    fold = (np.random.default_rng(seed).permutation(design.game_count) % FOLDS)[design.games]
    total = Sums.of(design)
    errors = []
    for held in (design.take(np.flatnonzero(fold == k)) for k in range(FOLDS)):
        equations = (total - Sums.of(held)).equations()
        errors.append(_error(held, equations, ridge_path(equations, penalties)))
    error = np.mean(errors, axis=0)
    spread = np.std(errors, axis=0, ddof=1) / np.sqrt(FOLDS)
    curve = pl.DataFrame({"penalty": penalties, "error": error, "standard_error": spread})
    return Tuning(float(penalties[error.argmin()]), curve, FOLDS)


def _error(held: Design, equations: Equations, effects: Floats) -> Floats:
    fitted = held.matrix @ effects + held.controls @ equations.terms(effects)
    counted = held.weights > 0
    squares = np.sum(held.totals[counted] ** 2 / held.weights[counted])
    error: Floats = squares - 2 * held.totals @ fitted + held.weights @ fitted**2
    return error / held.weights.sum()
