"""What a league's true effects look like, which intervals about a plain ridge need to know.

RAPM shrinks everyone toward zero, yet coaches play their better players more. So the prior that
each draw takes is `slopes × playing time + spread × noise`. Its slopes and spread are drawn too,
from what NBA seasons usually show, updated by the ratings at hand. The estimates never change.
Zero stays the plain average of everyone who played, as it is for the estimates.
"""

from dataclasses import dataclass

import numpy as np
from scipy import linalg

from .bootstrap import FEWEST_GAMES, refit, resampled_gradients
from .design import Design, Floats
from .ridge import Draws, Ridge, solve_ridge

# Points per 100 possessions, from `python -m benchmarks.coverage population`. Each is keyed by the
# design's sides: offense and defense, or the net rating that they add up to.
USUAL_SLOPES = {2: [1.3, 0.1], 1: [1.4]}  # for a standard deviation of playing time
USUAL_SPREADS = {2: [2.0, 1.7], 1: [2.6]}  # among players with the same playing time
# How far a league may be from the usual: about twice as far as NBA seasons are from each other.
SLOPE_SD = 0.6
CURVATURE_SD = 0.3
SPREAD_SD = 0.2  # in its logarithm
SPREAD_FACTORS = np.geomspace(0.25, 8, 101)
# Student's degrees of freedom. Long tails let a very different league, or a star, be believed.
LEAGUE_TAILS = 4
TALENT_TAILS = 5
PROBES = 128  # simulated leagues, which show how the ratings look under each slope and spread
PENALTY_RANGE = 4  # the draws' penalty stays within this factor of the estimates'


@dataclass(frozen=True)
class _Probes:
    """Columns × probes: the two parts of the estimates in leagues with the usual spread."""

    noise: Floats
    signal: Floats


def draw_truth(fit: Ridge, count: int, seed: int) -> Draws:
    """Columns × draws of the true effects, for a ridge that shrinks toward zero."""
    rng = np.random.default_rng(seed)
    design, players, made = fit.design, len(fit.design.players), max(count, PROBES)
    usual = np.repeat(USUAL_SPREADS[design.sides], players)
    gradients = resampled_gradients(fit, made, rng)
    talent = rng.standard_normal((design.sides, players, made), np.float32)
    talent -= talent.mean(axis=1, keepdims=True)
    probes = _Probes(
        noise=fit.solve(gradients[:, :PROBES]).astype(float),
        signal=_shrunk(fit, usual[:, None] * talent[..., :PROBES].reshape(-1, PROBES)),
    )

    trends = linalg.block_diag(*[playing_time_trends(design)] * design.sides)
    slopes, covariance = _slopes(fit, trends, probes)
    unexplained = fit.effects - _shrunk(fit, trends @ slopes)
    factors = _spread_factors(design, unexplained, probes, made, rng)
    widening = np.repeat(np.mean(factors**2, axis=1), players)
    # A player who stands out for his playing time gets a wider prior, as under Student's t.
    expected = np.mean(probes.noise**2, axis=1) + widening * np.mean(probes.signal**2, axis=1)
    excess = (unexplained**2 - expected) / np.maximum(widening * usual**2, expected)
    spreads = usual * np.sqrt(1 + excess / TALENT_TAILS)

    talent *= factors.astype(np.float32)[:, None]
    deviations = talent.reshape(gradients.shape) * spreads.astype(np.float32)[:, None]
    slope_errors = rng.multivariate_normal(0 * slopes, covariance, made, method="cholesky")
    deviations += trends.astype(np.float32) @ slope_errors.T.astype(np.float32)
    penalty = _best_penalty(fit, widening * spreads**2)
    centre = solve_ridge(design, fit.equations, penalty, trends @ slopes)
    return refit(centre, gradients[:, :count], deviations[:, :count])


def playing_time_trends(design: Design) -> Floats:
    """Players × 2: the square root of playing time, and its curvature, both standardised."""
    line = _standardised(np.sqrt(design.exposure.reshape(design.sides, -1).sum(axis=0)))
    return np.column_stack([line, _standardised(line**2 - np.mean(line**3) * line)])


def _standardised(values: Floats) -> Floats:
    """Mean zero and deviation one; all zero when the values are alike."""
    spread = values.std()
    return (values - values.mean()) / spread if spread > 1e-6 else np.zeros_like(values)


def _shrunk(fit: Ridge, truth: Floats) -> Floats:
    """The estimates that noiseless games would give, for each column of true effects."""
    return fit.solve((fit.equations.gram @ truth).astype(np.float32)).astype(float)


def _slopes(fit: Ridge, trends: Floats, probes: _Probes) -> tuple[Floats, Floats]:
    """The mean and covariance of the slopes, given how the estimates follow the trends."""
    usual = np.ravel([(slope, 0) for slope in USUAL_SLOPES[fit.design.sides]])
    prior_covariance = np.diag([SLOPE_SD**2, CURVATURE_SD**2] * fit.design.sides)
    response = trends.T @ _shrunk(fit, trends)
    variation = response @ prior_covariance @ response.T + np.cov(
        trends.T @ (probes.noise + probes.signal)
    )
    gain = prior_covariance @ response.T @ np.linalg.pinv(variation, rtol=1e-8, hermitian=True)
    surprise = trends.T @ fit.effects - response @ usual
    return usual + gain @ surprise, prior_covariance - gain @ response @ prior_covariance


def _spread_factors(
    design: Design, unexplained: Floats, probes: _Probes, count: int, rng: np.random.Generator
) -> Floats:
    """Sides × draws of the league's spread over the usual, given how far the estimates scatter."""
    distances = np.log(SPREAD_FACTORS) / SPREAD_SD
    drawn = []
    for rows in np.split(np.arange(len(unexplained)), design.sides):
        belief = -(LEAGUE_TAILS + 1) / 2 * np.log1p(distances**2 / LEAGUE_TAILS)
        seen, noise, signal = unexplained[rows], probes.noise[rows], probes.signal[rows]
        # A few games cannot measure their own noise, and so cannot tell it from talent.
        if design.game_count >= FEWEST_GAMES and seen.any() and signal.any():
            squares = (noise**2).sum(0), 2 * (noise * signal).sum(0), (signal**2).sum(0)
            simulated = np.log(np.vander(SPREAD_FACTORS, 3, increasing=True) @ np.array(squares))
            deviation = simulated.std(axis=1)
            misses = (np.log(seen @ seen) - simulated.mean(axis=1)) / deviation
            belief -= misses**2 / 2 + np.log(deviation)
        chances = np.exp(belief - belief.max())
        drawn.append(rng.choice(SPREAD_FACTORS, count, p=chances / chances.sum()))
    return np.array(drawn)


def _best_penalty(fit: Ridge, variances: Floats) -> Floats:
    """Noise over talent. Draws at any penalty cover on average; these cover the leaders too."""
    weights = fit.design.weights
    best = np.mean(fit.errors[weights > 0] ** 2 / weights[weights > 0]) / variances
    penalty: Floats = np.clip(best, fit.penalty / PENALTY_RANGE, fit.penalty * PENALTY_RANGE)
    return penalty
