"""What the methods that fit one model to the whole table have in common.

Such a model has too many parameters to be trusted on cells that it has seen. So the errors behind its ranges
come from further fits, each made without the rows on which it is then tried.
"""

from abc import ABC, abstractmethod
from collections.abc import Callable
from functools import cached_property
from typing import ClassVar

import numpy as np

from eduamvm_core.base.arrays import Floats, Ints
from eduamvm_core.methods.contract import Estimates, Method, Query
from eduamvm_core.methods.training import SAMPLE_ROWS, Training

_RARE = 100  # known cells of each column that the sample takes in, however far down the table they are


class TableModel(ABC):
    """One model of all the columns. It works on `Training.embed`'s points, with NaN for a blank."""

    folds: ClassVar[int] = 5
    most_rows: ClassVar[int] = SAMPLE_ROWS

    def __init__(self, training: Training, rows: Ints) -> None:
        self.training, self.rows = training, rows
        self.fit(training.embed(training.values[rows]), np.random.default_rng(training.seed))

    @abstractmethod
    def fit(self, points: Floats, random: np.random.Generator) -> None:
        """Learn from the points of `rows`."""

    @abstractmethod
    def estimate(self, points: Floats, target: int) -> Estimates:
        """Estimate the target's coordinates for each point, with the influence of each column."""


class TableWide(Method):
    """A method that takes every column's estimates from one shared `model`."""

    model: ClassVar[type[TableModel]]

    def estimate(self, query: Query) -> Estimates:
        return self._ask(self.training.once(_fitted, self.model, None), query.values)

    @cached_property
    def held_out(self) -> Floats:
        training, rows = self.training, self.training.trial(self.target)
        values, folds = training.without(self.target, rows), rows % self.model.folds
        answers = np.empty(training.truth(self.target, rows).shape)
        for fold in np.unique(folds).tolist():
            answers[folds == fold] = self._ask(training.once(_fitted, self.model, fold), values[folds == fold]).values
        return answers

    def _ask(self, model: TableModel, values: Floats) -> Estimates:
        found = model.estimate(self.training.embed(values), self.target)
        return Estimates(self.training.answer(self.target, found.values), found.influence, found.donors)


class Completions:
    """Completes the table's own rows once, since a row is asked about again for each of its blanks."""

    def __init__(self, points: Floats, complete: Callable[[Floats], Floats]) -> None:
        gappy = points[np.isnan(points).any(axis=1)]
        self._complete, self._done = complete, dict(zip(_keys(gappy), complete(gappy), strict=True))

    def of(self, points: Floats) -> Floats:
        """Return the points with their blanks filled, working out only those not seen before."""
        completed, new = points.copy(), []
        for row, key in enumerate(_keys(points)):
            if key in self._done:
                completed[row] = self._done[key]
            else:
                new.append(row)
        completed[new] = self._complete(points[new])
        return completed


def _keys(points: Floats) -> list[bytes]:
    return [row.tobytes() for row in np.nan_to_num(points, nan=np.inf)]  # NaNs differ in their bits


def _fitted(training: Training, model: type[TableModel], left_out: int | None) -> TableModel:
    first = np.arange(min(len(training.values), model.most_rows))
    rows = np.unique(np.concatenate([first, *(training.known(j, _RARE) for j in range(len(training.fields)))]))
    return model(training, rows if left_out is None else rows[rows % model.folds != left_out])
