"""Real errors against claimed ones, with an interval that resamples team-seasons."""

import numpy as np
import polars as pl

from ratings.models.plus_minus.design import Floats

RESAMPLES = 2000


def resampled_ratio(rows: pl.DataFrame, top: pl.Expr, bottom: pl.Expr) -> Floats:
    """Σ top / Σ bottom, then the ends of its 95% interval. Teammates' errors go together."""
    teams = rows.group_by("season", "team_id").agg(top=top.sum(), bottom=bottom.sum())
    sums = teams.sort("season", "team_id").select("top", "bottom").to_numpy()
    picks = np.random.default_rng(0).integers(len(sums), size=(RESAMPLES, len(sums)))
    tops, bottoms = sums[picks].sum(axis=1).T
    ends = np.quantile(tops / bottoms, [0.025, 0.975])
    return np.array([np.divide(*sums.sum(axis=0)), *ends])


def error_ratio(rows: pl.DataFrame) -> str:
    """From the squared errors `real` and `claimed`; 1 is calibrated."""
    ratio, low, high = np.sqrt(resampled_ratio(rows, pl.col("real"), pl.col("claimed")).clip(0))
    return f"{ratio:.2f} ({low:.2f} to {high:.2f})"
