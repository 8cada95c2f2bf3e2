"""Ridge regression: minimise Σ w (y − fitted)² + Σ penalty × (effect − prior)²."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray
from scipy import linalg

from .design import Design, Floats
from .equations import Equations, Sums

# Draws are single precision: its rounding is thousands of times smaller than their own noise.
Draws = NDArray[np.float32]

PATH_TOLERANCE = 1e-7


@dataclass(frozen=True)
class Ridge:
    design: Design
    equations: Equations
    penalty: Floats  # one per column, as are `prior` and `effects`
    prior: Floats
    effects: Floats
    factor: Floats  # lower Cholesky factor of gram + penalty

    @cached_property
    def residuals(self) -> Floats:
        """Each row's weight × (response − fitted)."""
        design = self.design
        fitted = design.matrix @ self.effects + design.controls @ self.equations.terms(self.effects)
        residuals: Floats = design.totals - design.weights * fitted
        return residuals

    @cached_property
    def errors(self) -> Floats:
        """The residuals, enlarged for the degrees of freedom that the fit has used."""
        information = self.equations.gram.diagonal().clip(0)
        used = np.sum(information / (information + self.penalty)) + self.design.controls.shape[1]
        rows = np.count_nonzero(self.design.weights)
        errors: Floats = self.residuals * np.sqrt(rows / max(rows - used, 1))
        return errors

    @cached_property
    def _single_factor(self) -> Draws:
        return self.factor.astype(np.float32)

    def solve(self, gradients: Draws) -> Draws:
        """How far the effects move when each column of `pulls` is added to the moments."""
        return linalg.cho_solve((self._single_factor, True), gradients, check_finite=False)


def fit_ridge(design: Design, penalty: float | Floats, prior: float | Floats = 0.0) -> Ridge:
    """`penalty` and `prior` are one number, or one for each column of the design."""
    return solve_ridge(design, Sums.of(design).equations(), penalty, prior)


def solve_ridge(
    design: Design, equations: Equations, penalty: float | Floats, prior: float | Floats
) -> Ridge:
    """The same, when the design's equations are at hand."""
    penalties = np.full(len(equations.moments), penalty, dtype=np.float64)
    priors = np.full(len(penalties), prior, dtype=np.float64)
    system = equations.gram.copy()
    system[np.diag_indices_from(system)] += penalties
    factor, _ = linalg.cho_factor(system.T, lower=True, overwrite_a=True, check_finite=False)
    effects = linalg.cho_solve(
        (factor, True), equations.moments + penalties * priors, check_finite=False
    )
    return Ridge(design, equations, penalties, priors, effects, factor)


def ridge_path(equations: Equations, penalties: Floats) -> Floats:
    """Effects × penalties. Every penalty's solution lies in one Krylov space, built by Lanczos."""
    gram, moments = equations.gram, equations.moments
    length = np.linalg.norm(moments)
    if length == 0:
        return np.zeros((len(moments), len(penalties)))
    basis = np.empty_like(gram)  # only the rows that get used take memory
    basis[0] = moments / length
    diagonal, links = [], []
    # The relative residual at the smallest penalty, which is the last to converge.
    residual, pivot, link = 1.0, 1.0, 0.0
    for size in range(1, len(moments) + 1):
        step = linalg.blas.dsymv(1.0, gram.T, basis[size - 1])  # reads only half the matrix
        diagonal.append(basis[size - 1] @ step)
        for _ in range(2):  # a second pass removes what rounding left of the first
            step -= (basis[:size] @ step) @ basis[:size]
        pivot = diagonal[-1] + penalties.min() - link**2 / pivot
        link = float(np.linalg.norm(step))
        residual *= link / pivot
        if residual < PATH_TOLERANCE or size == len(moments):
            break
        links.append(link)
        basis[size] = step / link
    values, vectors = linalg.eigh_tridiagonal(diagonal, links)
    rotated = length * vectors[0][:, None] / (values.clip(0)[:, None] + penalties)
    path: Floats = basis[:size].T @ (vectors @ rotated)
    return path
