"""Draws of the true effects: resample the games, and redraw what the ridge shrinks toward.

A ridge estimate misses the truth by A⁻¹(X'We − Λ(truth − prior)), with A = X'WX + Λ. Resampling
games draws the first part, by one Newton step from the full fit. Redrawing the prior draws the
second, which is nearly all of the error for a player who has hardly played.
"""

import numpy as np
from scipy import sparse

from .design import Floats
from .ridge import Draws, Ridge

# With fewer games than this, resampling them says too little, and stints are resampled instead.
FEWEST_GAMES = 20
# With more, they are resampled in this many bundles, which gives the same spread in less memory.
MOST_BUNDLES = 5_000


def draw_effects(fit: Ridge, spread: float | Floats, count: int, seed: int) -> Draws:
    """Columns × draws, when each true effect lies about its prior with deviation `spread`."""
    rng, half = np.random.default_rng(seed), (count + 1) // 2
    deviations = rng.standard_normal((len(fit.effects), half), dtype=np.float32)
    deviations *= np.asarray(spread, dtype=np.float32).reshape(-1, 1)
    errors = ridge_errors(fit, resampled_gradients(fit, half, rng), deviations)
    return fit.effects.astype(np.float32)[:, None] + mirrored(errors, count)


def ridge_errors(fit: Ridge, gradients: Draws, deviations: Draws) -> Draws:
    """A⁻¹(gradient − Λ × deviation), for each column of both."""
    return fit.solve(gradients - fit.penalty.astype(np.float32)[:, None] * deviations)


def mirrored(errors: Draws, count: int) -> Draws:
    """Each error with both signs, so that no pair's odds go against their order by chance."""
    return np.hstack([errors, -errors])[:, :count]


def resampled_gradients(fit: Ridge, count: int, rng: np.random.Generator) -> Draws:
    """Columns × draws: how each resample of the games changes the gradient X'W(y − fitted)."""
    design = fit.design
    units = design.games if design.game_count >= FEWEST_GAMES else design.stints
    by_unit = sparse.csr_array((fit.errors, (units % MOST_BUNDLES, np.arange(len(units)))))
    extra = resample_counts(by_unit.shape[0], count, rng) - np.float32(1)
    players = (by_unit @ design.matrix).T.tocsr().astype(np.float32)
    controls = np.asarray(by_unit @ design.controls, dtype=np.float32).T
    gradients: Draws = players @ extra
    gradients -= fit.equations.loadings.T.astype(np.float32) @ (controls @ extra)
    return gradients


def resample_counts(units: int, count: int, rng: np.random.Generator) -> Draws:
    """Units × resamples: how often each unit is picked in `units` picks with replacement."""
    counts = np.empty((count, units), dtype=np.float32)
    for resample in counts:
        resample[:] = np.bincount(rng.integers(units, size=units), minlength=units)
    return np.ascontiguousarray(counts.T)
