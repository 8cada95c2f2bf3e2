"""Linear models whose terms are named, so that their weights can be stored and read."""

from collections.abc import Callable, Mapping

import numpy as np
import polars as pl

from .normal import Floats

Weights = dict[str, float]
Bounds = tuple[Floats | float, Floats | float]
# From a linear predictor to the targets and row weights of the next least-squares step.
Working = Callable[[Floats], tuple[Floats, Floats]]

_POISSON_STEPS = 10
_QUANTILE_STEPS = 50


def combine(terms: pl.DataFrame, weights: Mapping[str, float]) -> Floats:
    """The weighted sum of the terms."""
    design: Floats = terms.to_numpy()
    return design @ in_order(terms.columns, weights)


def in_order(terms: list[str], weights: Mapping[str, float]) -> Floats:
    """Each term's weight, which is zero if it has none."""
    return np.array([weights.get(term, 0.0) for term in terms])


def ridge(design: Floats, target: Floats, weight: Floats, penalty: float) -> Floats:
    weighted = design.T * weight
    gram = weighted @ design + penalty * np.eye(design.shape[1])
    return np.asarray(np.linalg.solve(gram, weighted @ target), dtype=np.float64)


def poisson(terms: pl.DataFrame, counts: Floats, exposure: Floats, start: Weights) -> Weights:
    """Weights for the log of the counts' rate per unit of exposure."""

    def working(predictor: Floats) -> tuple[Floats, Floats]:
        expected = exposure * np.exp(predictor)
        return predictor + (counts / expected - 1).clip(max=10), expected

    return _reweighted(terms, working, start, _POISSON_STEPS)


def quantile(
    terms: pl.DataFrame, target: Floats, level: Floats, bounds: Bounds, start: Weights
) -> Weights:
    """Weights for a quantile of a target that cannot leave `bounds`."""
    smallest = float(target.std()) / 200 + 1e-9

    def working(predictor: Floats) -> tuple[Floats, Floats]:
        # A majorant of the check loss. A quantile that lies past a bound is right wherever it is.
        size = np.abs(target - predictor) + smallest
        inside = (bounds[0] < predictor) & (predictor < bounds[1])
        return target + (2 * level - 1) * size, inside / size

    return _reweighted(terms, working, start, _QUANTILE_STEPS)


def _reweighted(terms: pl.DataFrame, working: Working, start: Weights, steps: int) -> Weights:
    """Iterated least squares, drawn a little toward `start` so that any data give an answer."""
    design = terms.to_numpy()
    first = in_order(terms.columns, start)
    weights, baseline = first, design @ first
    for _ in range(steps):
        target, weight = working(design @ weights)
        weights = first + ridge(design, target - baseline, weight, penalty=1.0)
    return dict(zip(terms.columns, weights.tolist(), strict=True))
