"""Iterative SVD (Troyanskaya and others, 2001).

Blanks start at the column means. Then: take the table's first singular vectors, refill the blanks from the
projection on them, and repeat until stable. There is one vector for every three columns, and at most ten.
"""

import numpy as np

from eduamvm_core.base.arrays import Floats
from eduamvm_core.base.messages import msg
from eduamvm_core.methods.low_rank import LowRank, principal_axes
from eduamvm_core.methods.tablewide import TableWide

MOST_VECTORS = 10
ROUNDS = 30
_TOLERANCE = 1e-2
_DAMPING = 0.1  # undamped, a row with fewer known cells than vectors has no single answer and drifts without end


class _Projection(LowRank):
    ridge = _DAMPING

    def fit(self, points: Floats, random: np.random.Generator) -> None:
        rank = int(np.clip(len(self.training.fields) // 3, 1, MOST_VECTORS))
        blank, filled = np.isnan(points), np.nan_to_num(points)
        for _ in range(ROUNDS):
            self.loadings = principal_axes(filled, rank)
            before, filled = filled, np.where(blank, filled @ self.loadings @ self.loadings.T / (1 + _DAMPING), filled)
            if np.linalg.norm(filled - before) <= _TOLERANCE * np.linalg.norm(filled[blank]):
                break


class IterativeSvd(TableWide):
    """Estimates from the table's first singular vectors."""

    id = "svd"
    label = msg("Iterative SVD")
    about = msg("Finds the table's few main patterns, and continues them into the blanks.")
    model = _Projection
