"""Matrix factorisation (Koren, Bell and Volinsky, 2009), by alternating least squares.

The known cells are taken as the product of a few factors for each row and loadings for each column, with a ridge
penalty on both. Each round solves for the factors, then for the loadings. A blank is read off the product.
"""

import numpy as np

from eduamvm_core.base.arrays import Floats
from eduamvm_core.base.messages import msg
from eduamvm_core.methods.low_rank import LowRank, normal_matrices, principal_axes
from eduamvm_core.methods.tablewide import TableWide

FACTORS = 10
ROUNDS = 20
_PENALTY = 0.35  # as a share of the singular value that a column of pure noise would have


class _Factorisation(LowRank):
    def fit(self, points: Floats, random: np.random.Generator) -> None:
        self.ridge = _PENALTY * float(np.sqrt(max(np.count_nonzero(~np.isnan(points)) / points.shape[1], 1)))
        self.loadings = principal_axes(np.nan_to_num(points), FACTORS) * np.sqrt(self.ridge)
        for _ in range(ROUNDS):
            self.loadings = self._regress(points.T, self._regress(points, self.loadings))

    def _regress(self, points: Floats, on: Floats) -> Floats:
        return np.linalg.solve(normal_matrices(points, on, self.ridge), (np.nan_to_num(points) @ on)[..., None])[..., 0]


class MatrixFactorisation(TableWide):
    """Estimates from factors that are found by alternating least squares."""

    id = "mf"
    label = msg("Matrix factorisation")
    about = msg("Describes each applicant by a few hidden traits, and works the blank out from those.")
    model = _Factorisation
