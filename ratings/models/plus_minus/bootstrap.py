"""Draws of the true effects: resample the games, and redraw what the ridge shrinks toward.

A ridge estimate misses the truth by A⁻¹(X'We − Λ(truth − prior)), with A = X'WX + Λ. Resampling
games draws the first part, by one Newton step from the full fit. Redrawing the prior draws the
second, which is nearly all of the error for a player who has hardly played.
"""

import numpy as np
from scipy import sparse

from .design import Floats, Indices
from .ridge import Draws, Ridge

# With fewer games than this, resampling them says too little, and stints are resampled instead.
FEWEST_GAMES = 20


def draw_effects(fit: Ridge, spread: float | Floats, count: int, seed: int) -> Draws:
    """Columns × draws, when each true effect lies about its prior with deviation `spread`."""
    rng = np.random.default_rng(seed)
    departures = rng.standard_normal((len(fit.effects), count), dtype=np.float32)
    departures *= np.asarray(spread, dtype=np.float32).reshape(-1, 1)
    return perturb(fit, departures, rng)


def perturb(fit: Ridge, departures: Draws, rng: np.random.Generator) -> Draws:
    """The refits with the prior moved by each column of `departures`, and games resampled."""
    pulls = sampling_pulls(fit, departures.shape[1], rng)
    pulls += fit.penalty.astype(np.float32)[:, None] * departures
    draws = fit.solve(pulls)
    draws += fit.effects.astype(np.float32)[:, None]
    return draws


def sampling_pulls(fit: Ridge, count: int, rng: np.random.Generator) -> Draws:
    """Columns × draws: how each resample of the games changes X'W(y − fitted)."""
    design = fit.design
    units = design.games if design.game_count >= FEWEST_GAMES else design.stints
    by_unit = sparse.csr_array((fit.residuals, (units, np.arange(len(units)))))
    extra = resample_counts(by_unit.shape[0], count, rng).astype(np.float32) - 1
    players = (by_unit @ design.matrix).T.tocsr().astype(np.float32)
    controls = (by_unit @ design.controls).T.astype(np.float32)
    pulls: Draws = players @ extra
    pulls -= fit.equations.loadings.T.astype(np.float32) @ (controls @ extra)
    return pulls


def resample_counts(units: int, count: int, rng: np.random.Generator) -> Indices:
    """Units × resamples: how often each unit is picked in `units` picks with replacement."""
    picks = rng.integers(units, size=(count, units))
    picks += np.arange(count)[:, None] * units
    return np.bincount(picks.ravel(), minlength=units * count).reshape(count, units).T
