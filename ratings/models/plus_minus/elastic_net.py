"""Lasso and elastic net.

They minimise Σ w (y − fitted)² + λ Σ [mix × |effect| + (1 − mix) × effect²].
"""

import warnings

import numpy as np

from ...errors import RatingsError
from .design import Floats
from .equations import Equations

# scikit-learn's duality gap, as a share of the sum of squares that the players could explain.
EXACT = 1e-12
ROUGH = 1e-5  # enough to compare penalties, and for resamples
MOST_SWEEPS = 100_000


def elastic_path(
    equations: Equations, penalties: Floats, mix: float, exact: bool = False
) -> Floats:
    """Effects × penalties, which must be in rising order."""
    from sklearn.exceptions import ConvergenceWarning
    from sklearn.linear_model import enet_path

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


def emptying_penalty(equations: Equations, mix: float) -> float:
    """The least penalty at which every effect is zero."""
    return float(2 * np.abs(equations.moments).max() / mix)
