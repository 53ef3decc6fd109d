"""What methods learn from: standardised numbers and level indices, in an order that the engine has made canonical."""

from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass
from functools import cached_property
from threading import Lock
from typing import Any, TypeVar

import numpy as np

from eduamvm_core.base.arrays import Bools, Floats, Ints
from eduamvm_core.methods.coordinates import LevelCoordinates

T = TypeVar("T")

SAMPLE_ROWS = 20_000  # of a larger table, methods learn from a random sample, which keeps the time linear
TRIAL_ROWS = 2000
_TRIAL_CELLS = 1_000_000  # trial rows times levels
_GOLDEN = 0.6180339887  # its multiples' fractions are spread evenly


@dataclass(frozen=True)
class Field:
    """One column, as a method sees it."""

    levels: int = 0  # 0 for numbers
    ordered: bool = False
    zero: float = 0.0  # the standardised value of 0, for methods that take logarithms


class Memo:
    """Remembers work that several methods share, so that it is done once however many threads ask for it."""

    def __init__(self) -> None:
        self._made: dict[tuple[Hashable, ...], Any] = {}
        self._making: dict[tuple[Hashable, ...], Lock] = {}  # emptied again, because a lock cannot be pickled

    def once(self, make: Callable[..., T], *arguments: Hashable) -> T:
        """Return `make(self, *arguments)`, calling it only the first time."""
        key = (make, *arguments)
        if key not in self._made:
            try:
                with self._making.setdefault(key, Lock()):
                    if key not in self._made:
                        self._made[key] = make(self, *arguments)
            finally:
                self._making.pop(key, None)
        made: T = self._made[key]
        return made

    def forget(self, make: Callable[..., object], *arguments: Hashable) -> None:
        """Drop a remembered result, to free its memory."""
        self._made.pop((make, *arguments), None)


class Training(Memo):
    """The table that methods learn from.

    `values` is (rows, columns) with NaN for the unknown. The first rows of it are a random sample.
    """

    def __init__(self, values: Floats, fields: Sequence[Field], seed: int, to_fill: Bools | None = None) -> None:
        super().__init__()
        self._to_fill = np.isnan(values) if to_fill is None else to_fill
        self.values, self.fields, self.seed = values, tuple(fields), seed
        self.coordinates = {
            j: LevelCoordinates(
                np.bincount(values[~np.isnan(values[:, j]), j].astype(int), minlength=field.levels), field.ordered
            )
            for j, field in enumerate(fields)
            if field.levels
        }
        widths = [self.coordinates[j].points.shape[1] if field.levels else 1 for j, field in enumerate(fields)]
        self.owner = np.repeat(np.arange(len(fields)), widths)  # the column of each coordinate
        self._starts = np.cumsum([0, *widths])

    @property
    def sample(self) -> Floats:
        """The first rows, which are a random sample of the table."""
        return self.values[:SAMPLE_ROWS]

    def of_columns(self, columns: Ints) -> "Training":
        """Return the same rows with only these columns."""
        return Training(
            self.values[:, columns], [self.fields[j] for j in columns], self.seed, self._to_fill[:, columns]
        )

    def column(self, j: int) -> Floats:
        """Return a sample of column `j`'s known values."""
        return np.asarray(self.values[self.known(j), j])

    def known(self, j: int, most: int | None = None) -> Ints:
        """The first rows that know column `j`."""
        return self.once(_known_rows, j, most or SAMPLE_ROWS)

    def trial(self, j: int) -> Ints:
        """The known rows on which a method's errors are measured."""
        return self.known(j, min(TRIAL_ROWS, max(_TRIAL_CELLS // max(self.fields[j].levels, 1), 50)))

    def without(self, j: int, rows: Ints) -> Floats:
        """Return known rows as they would be if column `j` were blank.

        Whoever skips one income often skips the other. Such companions are hidden as often as the real blanks lack
        them, or trials would lean on a column that is not there when it counts.
        """
        values = self.values[rows]
        values[:, j] = np.nan
        lacking = np.isnan(self.values[np.flatnonzero(self._to_fill[:, j])[:SAMPLE_ROWS]])
        if len(lacking):
            there, here = lacking.mean(axis=0), np.isnan(self.values[self.known(j)]).mean(axis=0)
            beyond_chance = 0.1 + 3 * np.sqrt(np.maximum(here * (1 - here), 0.05) / len(lacking))
            extra = np.where(there - here > beyond_chance, (there - here) / np.maximum(there * (1 - here), 1e-9), 0)
            values[lacking[rows % len(lacking)] & (np.modf(rows * _GOLDEN)[0][:, None] < extra)] = np.nan
        return values

    def span(self, j: int) -> slice:
        """Return where column `j`'s coordinates lie in a point."""
        return slice(self._starts[j], self._starts[j + 1])

    def embed(self, values: Floats) -> Floats:
        """Turn rows into points, each column with a variance near 1. A blank is NaN in all its coordinates."""
        points = values[:, self.owner]
        for j in self.coordinates:
            known = ~np.isnan(values[:, j])
            points[known, self.span(j)] = self.points(j, values[known, j])
        return points

    def points(self, j: int, known: Floats) -> Floats:
        """Turn known values of column `j` into its coordinates."""
        return self.coordinates[j].points[known.astype(int)] if j in self.coordinates else known[:, None]

    def answer(self, j: int, points: Floats) -> Floats:
        """Turn column `j`'s coordinates into the contract's numbers within range, or probabilities."""
        if j in self.coordinates:
            return self.coordinates[j].probabilities(points)
        return np.clip(points, *self.ranges[:, j])

    def truth(self, j: int, rows: Ints) -> Floats:
        """The answer that would be exactly right for these rows."""
        known = self.values[rows, j, None]
        return (known == np.arange(self.fields[j].levels)).astype(np.float32) if j in self.coordinates else known

    def by_column(self, by_coordinate: Floats) -> Floats:
        """Add up the last axis over each column's coordinates."""
        return np.add.reduceat(by_coordinate, self._starts[:-1], axis=-1)

    @cached_property
    def ranges(self) -> Floats:
        """Each column's least known value, and its greatest."""
        return np.array([np.nanmin(self.values, axis=0), np.nanmax(self.values, axis=0)])


def _known_rows(training: Training, j: int, most: int) -> Ints:
    return np.flatnonzero(~np.isnan(training.values[:, j]))[:most].copy()
