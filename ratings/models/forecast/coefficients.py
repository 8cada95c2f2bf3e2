"""The fitted numbers that turn evidence into ratings, and the sets of them that ship.

There is a set for each `cutoff`, the last season that its fit saw, so every season is forecast by
a set that has not seen it.
"""

from importlib.resources import files

import numpy as np
import polars as pl

from ..plus_minus.design import Floats
from .evidence import SIDES
from .features import FEATURES

# With nothing fitted there is no prior, and plus-minus is taken at about its usual worth.
UNFITTED_SCALE = 0.8


def shipped() -> pl.DataFrame:
    """`cutoff, earlier_seasons, side, scale` and a weight for each feature."""
    return pl.read_csv(files(__package__).joinpath("coefficients.csv").read_bytes())


def choose(sets: pl.DataFrame, season: str, earlier_seasons: bool) -> pl.DataFrame:
    """The latest set that may forecast `season`: a row for each side."""
    allowed = sets.filter(pl.col("cutoff") < season, earlier_seasons=earlier_seasons)
    if allowed.is_empty():
        return as_set(
            None, earlier_seasons, np.full(2, UNFITTED_SCALE), np.zeros(2 * len(FEATURES))
        )
    return allowed.filter(pl.col("cutoff") == pl.max("cutoff"))


def as_set(
    cutoff: str | None, earlier_seasons: bool, scales: Floats, weights: Floats
) -> pl.DataFrame:
    labels = pl.select(
        cutoff=pl.lit(cutoff, pl.String),
        earlier_seasons=earlier_seasons,
        side=pl.Series(SIDES),
        scale=pl.Series(scales),
    )
    return labels.hstack(pl.DataFrame(weights.reshape(2, -1), schema=FEATURES, orient="row"))


def weigh(terms: Floats, chosen: pl.DataFrame) -> Floats:
    """Sides × players, on the scale of the ridge fit."""
    effects: Floats = terms @ np.append(1, chosen.select(FEATURES).to_numpy())
    return effects


def scaled(terms: Floats, chosen: pl.DataFrame) -> Floats:
    """Sides × players, as a forecast: scale × the fitted effect."""
    effects: Floats = weigh(terms, chosen) * chosen.select("scale").to_numpy()
    return effects
