"""The normal model of talent and luck: talent ~ N(μ, τ²), and what we see ~ N(talent, σ²)."""

import numpy as np
from numpy.typing import NDArray

from ..confidence import Z_95

Floats = NDArray[np.float64]

_MAX_STEPS = 200
_TOLERANCE = 1e-10


def posterior(
    observed: Floats, precision: Floats, mean: float | Floats, variance: float
) -> tuple[Floats, Floats]:
    """Mean and variance of talent. `precision` is 1/σ², so zero stands for no evidence."""
    shrinkage = 1 / (1 + variance * precision)
    return observed + shrinkage * (mean - observed), shrinkage * variance


def shrunk_percentage(
    made: Floats, attempts: Floats, mean: float | Floats, variance: float
) -> tuple[Floats, Floats]:
    """The posterior for shots, whose luck is σ² = μ(1 − μ)/attempts."""
    precision = attempts / (mean * (1 - mean))
    return posterior(made / np.maximum(attempts, 1), precision, mean, variance)


def interval(
    estimate: Floats, variance: Floats, bounds: tuple[float, float] = (0, 1)
) -> tuple[Floats, Floats]:
    """The ends of the 95% interval."""
    margin = Z_95 * np.sqrt(variance)
    return (estimate - margin).clip(*bounds), (estimate + margin).clip(*bounds)


def talent_variance(deviations: Floats, noise: Floats) -> float:
    """τ²: the mean of (z − μ)² − σ², weighted by 1/(τ² + σ²)², at its fixed point or zero."""
    excess = deviations**2 - noise
    low, high = 0.0, max(0.0, float(excess.max()))
    # Starting high avoids a false zero, which one player with most of the attempts can cause.
    variance = high
    for _ in range(_MAX_STEPS):
        step = max(0.0, float(np.average(excess, weights=1 / (variance + noise) ** 2)))
        if abs(step - variance) <= _TOLERANCE * variance:
            return step
        low, high = (variance, high) if step > variance else (low, variance)
        # On a small table the plain iteration can swing for ever, so it is kept in a bracket.
        closing = low < step < high or (step == low == 0 and (excess / noise**2).sum() <= 0)
        variance = step if closing else (low + high) / 2
    return variance
