"""Chained equations (van Buuren and Groothuis-Oudshoorn, 2011) with a nearest-neighbour regressor.

Blanks start at the column means. Each round takes the columns in turn, fewest blanks first, and refills each blank
with the mean of the five rows that know it and are nearest in all the other columns, as filled so far.
A row to estimate goes through the same rounds, against the finished table.
"""

from functools import cached_property

import numpy as np

from eduamvm_core.base.arrays import Floats, Ints
from eduamvm_core.base.messages import msg
from eduamvm_core.methods.contract import Estimates
from eduamvm_core.methods.knn import NEIGHBOURS
from eduamvm_core.methods.nearest import cache_sized, smallest
from eduamvm_core.methods.tablewide import Completions, TableModel, TableWide

ROUNDS = 5


class _Chain(TableModel):
    most_rows = 3000  # every blank is compared with each of them, in every round

    def fit(self, points: Floats, random: np.random.Generator) -> None:
        known = ~np.isnan(self.training.values[self.rows])
        self._donors = [np.flatnonzero(column) for column in known.T]
        self._order = [j for j in np.argsort(-known.sum(axis=0), kind="stable").tolist() if known[:, j].any()]
        self._points, self._table = points, np.nan_to_num(points)
        self._refill(self._table, points)

    def estimate(self, points: Floats, target: int) -> Estimates:
        training, span = self.training, self.training.span(target)
        if target not in self._order:
            return Estimates(np.zeros_like(points[:, span]))
        nearest = self._nearest(self._completions.of(points), target)
        # A cell counts as far as the neighbours are closer to it than strangers would be.
        gaps = sum((self._table[neighbour] - points) ** 2 for neighbour in nearest.T) / nearest.shape[1]
        closeness = np.nan_to_num((1 + training.by_column(points**2)) / (1 + training.by_column(np.asarray(gaps))))
        return Estimates(self._table[nearest, span].mean(axis=1), closeness, self.rows[nearest])

    @cached_property
    def _completions(self) -> Completions:
        return Completions(self._points, lambda points: self._refill(np.nan_to_num(points), points))

    def _refill(self, filled: Floats, points: Floats) -> Floats:
        """Changes `filled` wherever `points` is blank."""
        for j in self._order * ROUNDS:
            span = self.training.span(j)
            if len(rows := np.flatnonzero(np.isnan(points[:, span.start]))):
                filled[rows, span] = self._table[self._nearest(filled[rows], j), span].mean(axis=1)
        return filled

    def _nearest(self, filled: Floats, j: int) -> Ints:
        donors = self._table[self._donors[j]]
        donors[:, self.training.span(j)] = 0
        sizes, count = (donors**2).sum(axis=1), min(NEIGHBOURS, len(donors))
        donors *= -2
        nearest = np.empty((len(filled), count), int)
        for block in cache_sized(len(filled), len(donors)):
            distances = filled[block] @ donors.T
            distances += sizes
            distances += 1 + (filled[block] ** 2).sum(axis=1, keepdims=True)  # clear of 0, where rounding parts ties
            nearest[block] = smallest(distances, count)
        return self._donors[j][nearest]


class MiceKnn(TableWide):
    """Estimates by chained nearest-neighbour regressions."""

    id = "mice-knn"
    label = msg("MICE with KNN")
    about = msg("Fills each column from the five applicants who are most alike, in five rounds.")
    model = _Chain
    most_rows = _Chain.most_rows
