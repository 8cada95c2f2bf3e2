"""Choosing the penalty by cross-validation over whole games."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
import polars as pl

from ...errors import RatingsError
from .design import Design, Floats, Indices
from .equations import Equations, Sums
from .ridge import ridge_path
from .threads import one_thread

DEFAULT_PENALTY = 3000.0  # about what cross-validation picks on a season's first games
FOLDS = 10
GRID_POINTS = 100
RIDGE_GRID = (100.0, 100_000.0)
# A grid whose best value is at its edge reaches this many times further, at most this often.
WIDENING = 30
MOST_WIDENINGS = 2

Path = Callable[[Equations, Floats], Floats]


@dataclass(frozen=True)
class Tuning:
    """The best penalty, and the `curve` of every `penalty` tried.

    Its `error` is the weighted mean squared error on held-out games, with a `standard_error`
    from the folds.
    """

    penalty: float
    curve: pl.DataFrame
    folds: int

    @property
    def at_edge(self) -> bool:
        """Whether the error was still falling where the widened grid ends."""
        return self.penalty in (self.curve["penalty"][0], self.curve["penalty"][-1])


@one_thread()
def cross_validate(
    design: Design,
    seed: int,
    folds: int = FOLDS,
    path: Path = ridge_path,
    grid: tuple[float, float] = RIDGE_GRID,
) -> Tuning:
    """Tune ridge, or the model whose effects at each penalty `path` gives."""
    held_out = [design.take(rows) for rows in fold_rows(design, folds, seed)]
    total = Sums.of(design)
    penalties = np.geomspace(*grid, GRID_POINTS)
    errors = _fold_errors(total, held_out, path, penalties)
    weights = np.array([fold.weights.sum() for fold in held_out])
    steps = np.geomspace(1, WIDENING, GRID_POINTS // 2 + 1)[1:]
    for _ in range(MOST_WIDENINGS):
        best = _best(weights @ errors)
        if 0 < best < len(penalties) - 1:
            break
        more = penalties[-1] * steps if best else penalties[0] / steps[::-1]
        at = len(penalties) if best else 0
        penalties = np.insert(penalties, at, more)
        errors = np.insert(errors, [at], _fold_errors(total, held_out, path, more), axis=1)
    error = np.average(errors, axis=0, weights=weights)
    variance = np.average((errors - error) ** 2, axis=0, weights=weights) / (len(weights) - 1)
    curve = pl.DataFrame({"penalty": penalties, "error": error, "standard_error": variance**0.5})
    return Tuning(float(penalties[_best(error)]), curve, len(weights))


def fold_rows(design: Design, folds: int, seed: int) -> list[Indices]:
    """The rows of each fold. A game is never split, and there are no more folds than games."""
    played = np.flatnonzero(np.bincount(design.games, design.weights))
    if len(played) < 2:
        raise RatingsError("Cross-validation needs at least two games. Give a penalty instead.")
    folds = min(folds, len(played))
    fold = np.zeros(design.game_count, dtype=int)
    fold[played] = np.random.default_rng(seed).permutation(len(played)) % folds
    return [np.flatnonzero(fold[design.games] == number) for number in range(folds)]


def _best(error: Floats) -> int:
    """Among equal errors, the largest penalty."""
    return len(error) - 1 - int(error[::-1].argmin())


def _fold_errors(total: Sums, held_out: list[Design], path: Path, penalties: Floats) -> Floats:
    """Folds × penalties. Each fit's sums are the total less its own fold's."""
    errors = []
    for fold in held_out:
        equations = (total - Sums.of(fold)).equations()
        effects = path(equations, penalties)
        fitted = fold.matrix @ effects + fold.controls @ equations.terms(effects)
        counted = fold.weights > 0
        squares = np.sum(fold.totals[counted] ** 2 / fold.weights[counted])
        loss = squares - 2 * fold.totals @ fitted + fold.weights @ fitted**2
        errors.append(loss / fold.weights.sum())
    return np.array(errors)
