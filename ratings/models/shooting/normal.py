"""The normal model of talent and luck: talent ~ N(μ, τ²), and what we see ~ N(talent, σ²)."""

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]

Z_95 = 1.959963984540054
_MAX_STEPS = 200
_TOLERANCE = 1e-12


def posterior(
    observed: Floats, precision: Floats, mean: float | Floats, variance: float | Floats
) -> tuple[Floats, Floats]:
    """Mean and variance of talent. `precision` is 1/σ², so zero stands for no evidence."""
    shrinkage = 1 / (1 + variance * precision)
    return observed + shrinkage * (mean - observed), shrinkage * variance


def talent_variance(deviations: Floats, noise: Floats) -> float:
    """τ²: the mean of (z − μ)² − σ², weighted by 1/(τ² + σ²)², at its fixed point or zero."""
    excess = deviations**2 - noise
    variance = 0.0
    for _ in range(_MAX_STEPS):
        previous = variance
        variance = max(0.0, float(np.average(excess, weights=(variance + noise) ** -2.0)))
        if abs(variance - previous) <= _TOLERANCE * variance:
            break
    return variance
