"""Adjusted plus-minus: least squares, with little-used players pooled as a baseline at zero."""

import numpy as np
import polars as pl
from scipy import linalg

from ...errors import RatingsError
from .design import Design
from .equations import Sums
from .ridge import Ridge, fit_ridge

NAMED = 6  # players, in a message


def fit_least_squares(design: Design, names: pl.Series) -> Ridge:
    """The fit of a design without its baseline's columns. `names` are its players', for errors."""
    if np.count_nonzero(design.weights) <= design.matrix.shape[1] + design.controls.shape[1]:
        raise RatingsError(
            f"There are too few stints for least squares to rate {len(design.players):,} players. "
            "Use ridge, or put more players in the baseline."
        )
    rows, _ = Sums.of(design).equations().square_root()
    if len(rows) < rows.shape[1]:
        free = np.abs(linalg.null_space(rows)).max(axis=1) > 1e-6
        tangled = names.filter(free.reshape(design.sides, -1).any(axis=0)).cast(pl.String)
        more = f" and {len(tangled) - NAMED} more" if len(tangled) > NAMED else ""
        raise RatingsError(
            f"Least squares has no single answer for {', '.join(tangled[:NAMED])}{more}: their "
            "lineups never vary enough to tell them apart, as when players always sit together. "
            "Use ridge, or put more players in the baseline."
        )
    return fit_ridge(design, 0.0)
