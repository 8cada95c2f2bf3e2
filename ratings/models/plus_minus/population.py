"""What a league's true effects look like, which is what intervals about a plain ridge need.

RAPM shrinks everyone toward zero, yet coaches play their better players more. So the prior that
each draw takes is `slopes × playing time + spread × noise`. Its slopes and spread are drawn too,
from what NBA seasons usually show, updated by the ratings at hand. The estimates never change.
Zero stays the plain average of everyone who played, as it is for the estimates.
"""

from dataclasses import dataclass

import numpy as np
from scipy import linalg

from .bootstrap import refit, sampling_pulls
from .design import Design, Floats
from .ridge import Draws, Ridge


@dataclass(frozen=True)
class Usual:
    """Points per 100 possessions, as `python -m benchmarks.coverage --population` measures them."""

    slope: float  # per standard deviation of playing time
    spread: float  # among players with the same playing time


USUAL = {2: [Usual(1.0, 1.6), Usual(0.3, 1.5)], 1: [Usual(1.3, 2.2)]}  # by the design's sides
# How far a league may be from the usual: in slope, in curvature, and in the logarithm of spread.
SLOPE_DOUBT = np.array([0.6, 0.3])
SPREAD_DOUBT = 0.2
SPREAD_TAILS = 4  # Student's degrees of freedom: a very different league can overrule the usual
SPREAD_FACTORS = np.geomspace(0.25, 8, 101)
# Simulated leagues, which show how the ratings would look under each slope and spread.
PROBES = 128


def draw_truth(fit: Ridge, count: int, seed: int) -> Draws:
    """Columns × draws of the true effects, for a ridge that shrinks toward zero."""
    rng = np.random.default_rng(seed)
    sides, usual = fit.design.sides, USUAL[fit.design.sides]
    pulls = sampling_pulls(fit, max(count, PROBES), rng)
    talent = rng.standard_normal((sides, len(fit.design.players), pulls.shape[1]), np.float32)
    talent -= talent.mean(axis=1, keepdims=True)
    talent *= np.array([side.spread for side in usual], dtype=np.float32)[:, None, None]

    trends = linalg.block_diag(*[playing_time_trends(fit.design)] * sides)
    noise = fit.solve(pulls[:, :PROBES]).astype(float)
    signal = _shrunk(fit, talent[..., :PROBES].reshape(-1, PROBES))
    seen_trends = _shrunk(fit, trends)
    slopes, slope_covariance = _slopes(fit, trends, seen_trends, noise + signal)
    unexplained = fit.effects - seen_trends @ slopes
    for side, rows in enumerate(np.split(np.arange(len(unexplained)), sides)):
        chances = _spread_chances(unexplained[rows], noise[rows], signal[rows])
        talent[side] *= rng.choice(SPREAD_FACTORS, pulls.shape[1], p=chances).astype(np.float32)

    departures = talent.reshape(pulls.shape)
    drawn = rng.multivariate_normal(slopes, slope_covariance, pulls.shape[1], method="cholesky")
    departures += trends.astype(np.float32) @ drawn.T.astype(np.float32)
    return refit(fit, pulls[:, :count], departures[:, :count])


def playing_time_trends(design: Design) -> Floats:
    """Players × 2: the square root of playing time, and its curvature, both standardised."""
    line = _standardised(np.sqrt(design.exposure.reshape(design.sides, -1).sum(axis=0)))
    return np.column_stack([line, _standardised(line**2 - np.mean(line**3) * line)])


def _standardised(values: Floats) -> Floats:
    """Mean zero and deviation one; all zero when the values are alike."""
    spread = values.std()
    return (values - values.mean()) / spread if spread > 1e-6 else np.zeros_like(values)


def _shrunk(fit: Ridge, truth: Floats | Draws) -> Floats:
    """The estimates that noiseless games would give, for each column of true effects."""
    return fit.solve((fit.equations.gram @ truth).astype(np.float32)).astype(float)


def _slopes(fit: Ridge, trends: Floats, seen: Floats, scatter: Floats) -> tuple[Floats, Floats]:
    """The mean and covariance of the slopes, given how the estimates follow the trends."""
    usual = np.ravel([(side.slope, 0) for side in USUAL[fit.design.sides]])
    doubt = np.diag(np.resize(SLOPE_DOUBT, len(usual)) ** 2)
    response = trends.T @ seen
    variation = response @ doubt @ response.T + np.cov(trends.T @ scatter)
    gain = doubt @ response.T @ np.linalg.pinv(variation, rtol=1e-8, hermitian=True)
    surprise = trends.T @ fit.effects - response @ usual
    return usual + gain @ surprise, doubt - gain @ response @ doubt


def _spread_chances(unexplained: Floats, noise: Floats, signal: Floats) -> Floats:
    """The chance of each of `SPREAD_FACTORS`, given how far the estimates scatter."""
    doubts = np.log(SPREAD_FACTORS) / SPREAD_DOUBT
    log_chances = -(SPREAD_TAILS + 1) / 2 * np.log1p(doubts**2 / SPREAD_TAILS)
    if unexplained.any() and signal.any():
        factors = SPREAD_FACTORS[:, None]
        squares = (noise**2).sum(0) + 2 * factors * (noise * signal).sum(0)
        simulated = np.log(squares + factors**2 * (signal**2).sum(0))
        centre, deviation = simulated.mean(axis=1), simulated.std(axis=1)
        misses = (np.log(unexplained @ unexplained) - centre) / deviation
        log_chances -= misses**2 / 2 + np.log(deviation)
    chances: Floats = np.exp(log_chances - log_chances.max())
    chances /= chances.sum()
    return chances
