"""Lasso and elastic net.

They minimise Σ w (y − fitted)² + λ Σ [mix × |effect| + (1 − mix) × effect²].
"""

import warnings
from functools import partial

import numpy as np
from sklearn.exceptions import ConvergenceWarning
from sklearn.linear_model import enet_path

from ...errors import RatingsError
from .design import Design, Floats
from .equations import Equations, Sums
from .tuning import RIDGE_GRID, Tuning, cross_validate

# scikit-learn's duality gap, as a share of the sum of squares that the players could explain.
EXACT = 1e-12
ROUGH = 1e-5  # enough to compare penalties, and for resamples
MOST_SWEEPS = 100_000
GRID_RATIO = 50  # of the largest penalty tried to the smallest


def elastic_path(
    equations: Equations, penalties: Floats, mix: float, exact: bool = False
) -> Floats:
    """Effects × penalties, which must be in rising order."""
    rows, responses = equations.square_root()
    if not responses.any():
        return np.zeros((rows.shape[1], len(penalties)))
    # scikit-learn halves the squared error and the squared penalty, and averages over rows.
    absolute, squared = mix / 2, 1 - mix
    try:
        with warnings.catch_warnings(
            action="error" if exact else "ignore", category=ConvergenceWarning
        ):
            _, path, _ = enet_path(
                rows,
                responses,
                l1_ratio=absolute / (absolute + squared),
                alphas=penalties[::-1] * (absolute + squared) / len(rows),
                precompute=True,
                tol=EXACT if exact else ROUGH,
                max_iter=MOST_SWEEPS,
            )
    except ConvergenceWarning:
        raise RatingsError(
            f"The fit does not settle at a penalty of {penalties[0]:g}. Use a larger one, or apm."
        ) from None
    rising: Floats = path[:, ::-1] + 0.0  # no negative zeros
    return rising


def tune_elastic_net(design: Design, seed: int, folds: int, mix: float) -> Tuning:
    """The grid ends where every effect is zero, or sooner for a net that is nearly ridge."""
    emptying = 2 * np.abs(Sums.of(design).equations().moments).max() / mix
    high = min(max(emptying, 1), RIDGE_GRID[1] / (1 - mix + 1e-9))
    return cross_validate(
        design, seed, folds, partial(elastic_path, mix=mix), (high / GRID_RATIO, high)
    )
