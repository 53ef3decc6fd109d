"""A table as a few hidden factors. Matrix factorisation and iterative SVD differ only in how they find them."""

import numpy as np

from eduamvm_core.base.arrays import Floats
from eduamvm_core.methods.contract import Estimates
from eduamvm_core.methods.tablewide import TableModel


class LowRank(TableModel):
    """A model that describes each row by a few factors. Subclasses fit the `loadings`."""

    loadings: Floats  # (coordinates, factors)
    ridge: float

    def estimate(self, points: Floats, target: int) -> Estimates:
        """Estimate the target by a ridge regression of the row's known cells on the loadings."""
        wanted = self.loadings[self.training.span(target)].T
        weights = np.linalg.solve(normal_matrices(points, self.loadings, self.ridge), wanted[None])
        filled = np.nan_to_num(points)
        values = np.einsum("rf,rft->rt", filled @ self.loadings, weights)
        pull = np.abs(filled) * np.linalg.norm(self.loadings @ weights, axis=2)
        return Estimates(values, self.training.by_column(pull))


def normal_matrices(points: Floats, factors: Floats, ridge: float) -> Floats:
    """Return, for each row, the left side of a ridge regression of its known cells on `factors`."""
    rank = factors.shape[1]
    products = (factors[:, :, None] * factors[:, None]).reshape(len(factors), rank * rank)
    return np.asarray((~np.isnan(points) @ products).reshape(len(points), rank, rank) + ridge * np.eye(rank))


def principal_axes(filled: Floats, rank: int) -> Floats:
    """The first right singular vectors, as columns."""
    return np.asarray(np.linalg.eigh(filled.T @ filled)[1][:, -rank:])
