"""K nearest neighbours (Troyanskaya and others, 2001), with the paper's k = 5.

The distance is the mean squared difference over the cells that both applicants have, as in
scikit-learn's `KNNImputer`. A number is the neighbours' mean, and a category their vote.
"""

from functools import cached_property

import numpy as np

from eduamvm_core.base.arrays import Floats, Ints
from eduamvm_core.base.messages import msg
from eduamvm_core.methods.contract import Estimates, Method, Query
from eduamvm_core.methods.nearest import cache_sized, smallest
from eduamvm_core.methods.training import Training

NEIGHBOURS = 5
_FAR = 1e30


class Knn(Method):
    """Estimates a blank from the five nearest rows that know it."""

    id = "knn"
    label = msg("KNN")
    about = msg("Averages the five applicants who are most alike.")

    def __init__(self, training: Training, target: int) -> None:
        super().__init__(training, target)
        self._donors = training.known(target)
        points, present, known = self._parts(training.values[self._donors])
        self._terms = np.hstack([present, -2 * points, points**2]).T.copy()
        self._known = known.T.copy()

    def estimate(self, query: Query) -> Estimates:
        nearest = self._nearest(query.values)
        # A cell counts as far as the neighbours agree on it, against what two strangers would.
        mine = self.training.embed(query.values)
        gaps = np.zeros_like(mine)
        for neighbour in nearest.T:
            gaps += np.nan_to_num((self.training.embed(self.training.values[neighbour]) - mine) ** 2, nan=1.0)
        closeness = (1 + self.training.by_column(mine**2)) / (1 + self.training.by_column(gaps) / nearest.shape[1])
        return Estimates(self._vote(nearest), np.nan_to_num(closeness), nearest)

    @cached_property
    def held_out(self) -> Floats:
        rows = self.training.without(self.target, self.training.trial(self.target))
        return self._vote(self._nearest(rows, leave_out=True))

    def _parts(self, values: Floats) -> tuple[Floats, Floats, Floats]:
        points = self.training.embed(values)
        return np.nan_to_num(points), (~np.isnan(points)).astype(float), (~np.isnan(values)).astype(float)

    def _nearest(self, values: Floats, leave_out: bool = False) -> Ints:
        """Training rows, or -1 where too few share a known cell with the applicant."""
        points, present, known = self._parts(values)
        terms = np.hstack([points**2, points, present])
        count = min(NEIGHBOURS, max(len(self._donors) - leave_out, 1))
        nearest = np.empty((len(values), count), int)
        for block in cache_sized(len(values), len(self._donors)):
            shared = known[block] @ self._known
            distances = terms[block] @ self._terms
            distances += 1e-9  # so that sharing nothing divides to infinity
            with np.errstate(divide="ignore"):
                distances /= shared
            rows = np.arange(len(distances))
            if leave_out:
                shared[rows, rows + block.start], distances[rows, rows + block.start] = 0, _FAR
            found = smallest(distances, count)
            nearest[block] = np.where(shared[rows[:, None], found] > 0, self._donors[found], -1)
        return nearest

    def _vote(self, nearest: Ints) -> Floats:
        levels = self.training.coordinates.get(self.target)
        # One more vote, spread as the column is, breaks ties and leaves no answer impossible.
        # For numbers it only stands in, as the mean, where there is no neighbour at all.
        weight = np.full((len(nearest), 1), 0.9 if levels else 1e-12)
        total = weight * (levels.shares if levels else 0.0)
        for neighbour in nearest.T:
            found = neighbour[:, None] >= 0
            total = total + np.where(found, self.training.truth(self.target, neighbour), 0)
            weight = weight + found
        return np.asarray(total / weight)
