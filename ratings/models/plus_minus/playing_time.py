"""Ridge toward a line in playing time, since coaches play their better players more.

    effect = slope × t + deviation,  t = √possessions, standardised;  slope ~ N(usual, SLOPE_SD²)

With β₀ the ridge toward zero, H = (X'WX + λ)⁻¹X'WX and k = (spread / SLOPE_SD)², the best fit is

    slopes = (T'HT + k)⁻¹ (T'β₀ + k × usual),  effects = β₀ + (T − HT) × slopes
"""

from dataclasses import dataclass, replace

import numpy as np
from scipy import linalg

from .design import Design, Floats
from .ridge import Ridge

# Points per 100 possessions, within 0.1 of `benchmarks.coverage population`. Each is keyed by the
# design's sides: offense and defense, or the net rating that they add up to.
USUAL_SLOPES = {2: [1.3, 0.1], 1: [1.4]}
USUAL_SPREADS = {2: [2.0, 1.7], 1: [2.6]}  # of the deviations
SLOPE_SD = 0.6  # about twice as far as NBA seasons are from each other


@dataclass(frozen=True)
class Line:
    """Both are columns × sides."""

    times: Floats  # T
    gain: Floats  # (T − HT)(T'HT + k)⁻¹


def toward_line(plain: Ridge) -> tuple[Ridge, Line]:
    """From the fit toward zero at the same penalty."""
    sides, times = plain.design.sides, playing_times(plain.design)
    shrunk = linalg.cho_solve((plain.factor, True), plain.equations.gram @ times)
    padding = (np.array(USUAL_SPREADS[sides]) / SLOPE_SD) ** 2
    inverse = np.linalg.inv(times.T @ shrunk + np.diag(padding))
    slopes = inverse @ (times.T @ plain.effects + padding * USUAL_SLOPES[sides])
    fit = replace(plain, prior=times @ slopes, effects=plain.effects + (times - shrunk) @ slopes)
    return fit, Line(times, (times - shrunk) @ inverse)


def with_slopes(design: Design) -> Design:
    """For cross-validation: the slopes as unpenalised terms, so that each fold fits its own."""
    slopes = design.matrix @ playing_times(design)
    return replace(design, controls=np.column_stack([slopes, design.controls]))


def playing_times(design: Design) -> Floats:
    """Columns × sides: t in each side's own column. It is zero if all have played alike."""
    root = np.sqrt(design.possessions)
    t = (root - root.mean()) / root.std() if root.std() > 1e-6 else 0 * root
    return np.kron(np.eye(design.sides), t[:, None])
