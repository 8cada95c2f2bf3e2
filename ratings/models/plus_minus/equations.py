"""The sums that every fit works from, and the normal equations that follow from them."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy import linalg, sparse

from .design import Design, Floats

RANK_TOLERANCE = 1e-10  # far above rounding, and far below one possession in a career's


@dataclass(frozen=True)
class Equations:
    """`gram @ effects = moments`, with the unpenalised terms already solved for."""

    gram: Floats
    moments: Floats
    loadings: Floats  # terms × effects: how much of each effect the terms would absorb
    baseline: Floats  # the terms when every effect is zero

    def terms(self, effects: Floats) -> Floats:
        """The unpenalised terms for `effects`, or for each of its columns."""
        terms: Floats = (self.baseline - (self.loadings @ effects).T).T
        return terms

    def square_root(self) -> tuple[Floats, Floats]:
        """Rows and responses with these same equations: as many rows as the Gram matrix's rank."""
        tolerance = RANK_TOLERANCE * max(self.gram.diagonal().max(), 1)
        factor, pivots, rank, _ = linalg.lapack.dpstrf(self.gram, tol=tolerance)
        rows = np.triu(factor[:rank])
        responses = linalg.solve_triangular(rows[:, :rank], self.moments[pivots[:rank] - 1], "T")
        return rows[:, np.argsort(pivots)], responses


@dataclass(frozen=True)
class Sums:
    """X'WX and X'Wy for players (X) and controls (C). Sums over disjoint rows add up."""

    xx: Floats
    cx: Floats
    cc: Floats
    xy: Floats
    cy: Floats

    @classmethod
    def of(cls, design: Design) -> Self:
        x, weights = design.matrix, design.weights
        weighted = sparse.csr_array(
            (x.data * np.repeat(weights, np.diff(x.indptr)), x.indices, x.indptr), shape=x.shape
        )
        return cls(
            xx=(x.T.tocsr() @ weighted).toarray(),
            cx=(weighted.T @ design.controls).T,
            cc=design.controls.T @ (weights[:, None] * design.controls),
            xy=x.T @ design.totals,
            cy=design.controls.T @ design.totals,
        )

    def __sub__(self, other: Self) -> Self:
        return type(self)(**{name: vars(self)[name] - part for name, part in vars(other).items()})

    def equations(self) -> Equations:
        inverse = np.linalg.pinv(self.cc, hermitian=True)
        loadings, baseline = inverse @ self.cx, inverse @ self.cy
        gram = self.cx.T @ -loadings
        gram += self.xx
        return Equations(gram, self.xy - self.cx.T @ baseline, loadings, baseline)
