"""The textbook bootstrap: resample the stints and refit at the same penalty.

It shows sampling variation, how much the shrunken estimate wobbles. That is not how far the
estimate is from the truth: a player who has hardly played hardly wobbles.
"""

import os
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor

import numpy as np
from scipy import linalg, sparse

from ...errors import RatingsError
from .bootstrap import resample_counts
from .design import Design, Floats
from .ridge import Draws, Ridge
from .threads import one_thread

BLOCK = 32  # resamples solved together: their effects stay in the processor's cache
TOLERANCE = 1e-3  # what is left of each refit's distance from the full fit
MOST_STEPS = 500
MOST_THREADS = 4


def resampled_fits(
    design: Design, solve: Callable[[Design], Floats], count: int, seed: int
) -> Draws:
    """Columns × resamples for any model, one refit after another."""
    rng = np.random.default_rng(seed)
    fits = [
        solve(design.scaled(_row_counts(design, 1, rng)[:, 0].astype(float))) for _ in range(count)
    ]
    return np.array(fits, dtype=np.float32).T


@one_thread()
def resampled_ridges(fit: Ridge, count: int, seed: int) -> Draws:
    """The same for a ridge, by conjugate gradients with the full fit as the preconditioner."""
    sizes = np.diff([*range(0, count, BLOCK), count])
    refitter = _Refitter(fit)
    generators = np.random.default_rng(seed).spawn(len(sizes))
    threads = min(os.cpu_count() or 1, MOST_THREADS)
    with ThreadPoolExecutor(threads) as pool:
        blocks = pool.map(
            lambda size, rng: refitter.refit(_row_counts(fit.design, size, rng)), sizes, generators
        )
        return np.hstack(list(blocks))


def _row_counts(design: Design, count: int, rng: np.random.Generator) -> Draws:
    return resample_counts(int(design.stints.max()) + 1, count, rng)[design.stints]


class _Refitter:
    """Solves for the change in effects and unpenalised terms that a resample makes."""

    def __init__(self, fit: Ridge) -> None:
        design, loadings = fit.design, fit.equations.loadings
        terms = np.zeros(len(loadings))
        self.effects = fit.effects.astype(np.float32)[:, None]
        self.rows = sparse.hstack(
            [design.matrix, sparse.csr_array(design.controls)], format="csr", dtype=np.float32
        )
        self.weights = design.weights.astype(np.float32)[:, None]
        self.residuals = fit.residuals.astype(np.float32)[:, None]
        self.penalty = np.r_[fit.penalty, terms].astype(np.float32)[:, None]
        self.penalty_gradient = np.r_[fit.penalty * (fit.effects - fit.prior), terms].astype(
            np.float32
        )[:, None]
        # The inverse of the full fit's whole system, from its part with the terms solved for.
        lift = np.vstack([np.eye(len(fit.effects)), -loadings])
        half = linalg.solve_triangular(fit.factor, lift.T, lower=True, check_finite=False)
        inverse = half.T @ half
        controls = design.controls.T @ (design.weights[:, None] * design.controls)
        inverse[-len(terms) :, -len(terms) :] += np.linalg.pinv(controls, hermitian=True)
        self.inverse = inverse.astype(np.float32)

    def refit(self, counts: Draws) -> Draws:
        weights = counts * self.weights
        residual = self.rows.T @ (counts * self.residuals) - self.penalty_gradient
        change, direction = np.zeros_like(residual), self.inverse @ residual
        size = first = _dots(residual, direction)
        for _ in range(MOST_STEPS):
            if (size > first / TOLERANCE**2).any():  # growing without bound
                break
            unsolved = size > TOLERANCE**2 * first
            if not unsolved.any():
                refits: Draws = self.effects + change[: len(self.effects)]
                return refits
            fitted = self.rows @ direction
            fitted *= weights
            product = self.rows.T @ fitted + self.penalty * direction
            step = _ratio(size, _dots(direction, product), unsolved)
            change += step * direction
            residual -= step * product
            ahead = self.inverse @ residual
            size, last = _dots(residual, ahead), size
            direction = ahead + _ratio(size, last, unsolved) * direction
        raise RatingsError(
            "Some resamples of these stints have no single answer. "
            "Use more stints, or ridge with a larger penalty."
        )


def _dots(left: Draws, right: Draws) -> Draws:
    dots: Draws = np.einsum("ij,ij->j", left, right)
    return dots


def _ratio(top: Draws, bottom: Draws, wanted: np.typing.NDArray[np.bool_]) -> Draws:
    ratio: Draws = np.divide(top, bottom, out=np.zeros_like(top), where=wanted & (bottom > 0))
    return ratio
