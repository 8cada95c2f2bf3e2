"""The 95% interval. The SQL macro `interval_end` gives the same ends of a list of draws."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

TAIL = 0.025  # on each side
Z_95 = 1.959963984540054  # the normal distribution's quantile at 1 − TAIL


def draws_outside(count: int) -> int:
    """How many lie beyond each end. The truth falls in any of their count + 1 gaps alike."""
    return max(int(TAIL * (count + 1)) - 1, 0)


def interval(draws: NDArray[Any]) -> tuple[Any, Any]:
    """The ends of the central 95% along the last axis."""
    ordered, outside = np.sort(np.ascontiguousarray(draws)).T, draws_outside(draws.shape[-1])
    return ordered[outside], ordered[-1 - outside]
