"""One multivariate normal for the whole table, which can estimate any column from whichever cells a row has.

Money and counts often relate by ratios rather than by sums, so where columns are skewed,
a second normal is fitted to their logarithms.
"""

from dataclasses import dataclass

import numpy as np

from eduamvm_core.base.arrays import Floats, Ints
from eduamvm_core.methods.normal import Normal
from eduamvm_core.methods.training import Training

_LEVEL_RIDGE = 5.0  # keeps a rare level from being read as a strong signal
_SKEWED = 0.5
_EXTREME = 3.0


@dataclass(frozen=True, eq=False)
class Linear:
    """What a joint normal makes of some rows. The methods built on the regression start from here."""

    points: Floats  # its estimate, in the target's coordinates
    features: Floats  # the other columns' coordinates, their blanks filled without sight of the target
    variance: Floats  # of the estimate: larger where telling cells are blank
    influence: Floats


class Joint:
    """A multivariate normal fitted to the table, with the `logged` columns taken as logarithms."""

    def __init__(self, training: Training, logged: list[int]) -> None:
        self._training = training
        self._at = np.array([training.span(j).start for j in logged], int)
        self._origin = np.array([_origin(training, j) for j in logged])
        self._floor = training.ranges[0, logged] - self._origin
        logs = [np.log(training.column(j) - origin) for j, origin in zip(logged, self._origin, strict=True)]
        self._mean, self._spread = np.array([log.mean() for log in logs]), np.array([log.std() for log in logs])
        ridge = np.where([training.fields[j].levels for j in training.owner], _LEVEL_RIDGE, 0.0)
        self.normal = Normal(self._points(training.sample), ridge)

    def predict(self, target: int, values: Floats, rows: Ints | None = None) -> Linear:
        """Estimate the target from each row's other cells.

        Give the training `rows` that `values` came from, to have each estimated by a fit that lacks it.
        """
        training, span = self._training, self._training.span(target)
        done = self.normal.complete(self._points(values), span, rows)
        points = done.points[:, span].copy()
        for k in np.flatnonzero(self._at == span.start):  # the mean of a log-normal
            logs = self._mean[k] + self._spread[k] * points + self._spread[k] ** 2 * done.variance / 2
            points = self._origin[k] + np.exp(np.minimum(logs, 50))
        if target not in training.coordinates:
            points = training.answer(target, points)
        features = np.clip(np.delete(done.points, span, axis=1), -_EXTREME, _EXTREME).astype(np.float32)
        influence = np.abs(training.by_column(done.slope * (done.points - self.normal.mean)))
        return Linear(points, features, done.variance.sum(axis=1), influence)

    def _points(self, values: Floats) -> Floats:
        points = self._training.embed(values)
        above = np.maximum(points[:, self._at] - self._origin, self._floor / 2)  # new rows may go lower
        points[:, self._at] = (np.log(above) - self._mean) / self._spread
        return points


def plain_joint(training: Training) -> Joint:
    """Fit the normal in which no column is logged."""
    return Joint(training, [])


def joints(training: Training) -> list[Joint]:
    """Fit the plain normal and, if some columns are skewed, one on their logarithms."""
    skewed = [j for j, field in enumerate(training.fields) if not field.levels and _is_skewed(training.column(j))]
    return [training.once(plain_joint), *([Joint(training, skewed)] if skewed else [])]


def _origin(training: Training, j: int) -> float:
    """Where a column's logarithm is measured from: its 0, or a little below its least value."""
    values, zero, least = training.column(j), training.fields[j].zero, float(training.ranges[0, j])
    return zero if least > zero + 1e-5 else least - float(np.quantile(values[values > least] - least, 0.25))


def _is_skewed(values: Floats) -> bool:
    return len(np.unique(values)) > 5 and float(np.mean(values**3)) > _SKEWED
