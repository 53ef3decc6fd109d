"""What makes a value valid: its column's precision and range, and the relations that every known row obeys."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np

from eduamvm_core.base.arrays import Bools, Floats, Ints
from eduamvm_core.imputation.relation import Relation
from eduamvm_core.profiling.profile import ColumnProfile

_FEW = 40  # known cells, below which others may well lie beyond them
_MOST_STEPS = 12
_ROWS_PER_STEP = 3
_UNSEEN = 0.05  # the share of rows with a value of their own, which is about the chance of a new one (Good and Turing)
_COARSE = 100  # steps from a column's least value to its greatest
_FINE = 20  # different values from which a range's ends are rounded inward


@dataclass(frozen=True)
class Limits:
    """A number column's valid values."""

    decimals: int
    seen: tuple[float, float]  # estimates stay inside what was seen
    reach: tuple[float, float]  # ranges and draws may go a little further where little was seen
    possible: tuple[float, float]  # nothing goes outside this
    steps: tuple[float, ...] = ()  # ascending: the only values, where it has a few such as 450, 900 and 1300

    @classmethod
    def of(cls, column: ColumnProfile) -> "Limits":
        """Returns the limits that a column's known cells and its reading show."""
        known = column.values[~np.isnan(column.values)]
        floor, cap = column.reading.possible
        least, most = np.clip([known.min(), known.max()], floor, cap).tolist()
        floor = max(floor, 0) if least >= 0 else floor
        margin = 3 * (most - least) / len(known) if len(known) < _FEW else 0
        reach = max(least - margin, floor), min(most + margin, cap)
        decimals = column.reading.decimals
        return cls(decimals, (least, most), reach, (floor, cap), _fixed_steps(known, decimals))

    @property
    def step(self) -> float:
        """The smallest difference at the column's precision."""
        return float(10.0**-self.decimals)

    def round(self, values: Floats) -> Floats:
        """Returns the values at the column's precision."""
        rounded: Floats = np.round(values, self.decimals) + 0.0
        return rounded

    def ends(self, low: Floats | float, high: Floats | float) -> tuple[Floats, Floats]:
        """Returns the first and the last value of the column's precision between these."""
        step = self.step
        return self.round(np.ceil(low / step - 1e-6) * step), self.round(np.floor(high / step + 1e-6) * step)

    def within(self, values: Floats, low: Floats | float, high: Floats | float) -> Floats:
        """Returns the nearest values between the ends: a fixed step, or at the column's precision, where one fits."""
        first, last = self.ends(low, high)
        valid = np.where(first <= last, np.clip(self.round(values), first, last), _tidy(np.clip(values, low, high)))
        if not self.steps:
            return valid
        steps = np.array(self.steps)
        lowest, highest = steps.searchsorted(first), steps.searchsorted(last, "right") - 1
        nearest = np.searchsorted((steps[1:] + steps[:-1]) / 2, values)
        return np.where(lowest <= highest, steps[np.clip(nearest, lowest, highest)], valid)


def _fixed_steps(known: Floats, decimals: int) -> tuple[float, ...]:
    """A few values, with room between them, that so many rows share that no other is to be expected."""
    if len(np.unique(known[:1000])) > _MOST_STEPS:  # a quick no
        return ()
    values, counts = np.unique(known, return_counts=True)
    few = 2 <= len(values) <= _MOST_STEPS and len(known) >= _ROWS_PER_STEP * len(values)
    apart = np.ptp(values) * 10.0**decimals > len(values) - 0.5
    settled = np.count_nonzero(counts == 1) <= max(_UNSEEN * len(known), 1)
    return tuple(values.tolist()) if few and apart and settled else ()


@dataclass(frozen=True, eq=False)
class Constraints:
    """Columns are positions in the engine's matrix."""

    limits: dict[int, Limits]
    relations: tuple[Relation, ...]

    def deduce(self, values: Floats, blank: Bools) -> Ints:
        """Fill in `values` each blank that follows exactly. Returns the relation used for each cell, or -1."""
        used = np.full(values.shape, -1, np.int16)
        progressing = True
        while progressing:
            progressing = False
            for r, relation in enumerate(self.relations):
                if not relation.exact:
                    continue
                unknown = np.isnan(values[:, relation.columns])
                alone = unknown.sum(axis=1) == 1
                for k, j in enumerate(relation.columns):
                    rows = np.flatnonzero(alone & unknown[:, k] & blank[:, j])
                    answer = self._only_value(relation, j, values, rows)
                    floor, cap = self.limits[j].possible
                    valid = (answer >= floor) & (answer <= cap)  # or a mistyped row would spread its mistake
                    values[rows[valid], j], used[rows[valid], j] = answer[valid], r
                    progressing |= bool(valid.any())
        return used

    def settle(self, values: Floats, raw: dict[int, tuple[Ints, Floats]], drawn: bool = False) -> dict[int, Ints]:
        """Write each column's raw (rows, estimates) into `values` as valid ones.

        Returns, for each estimate, the relation that moved it, or -1.
        """
        moved_by: dict[int, Ints] = {}
        for j in self._settling_order(list(raw)):
            (rows, estimates), limits = raw[j], self.limits[j]
            valid = limits.within(estimates, *(limits.reach if drawn else limits.seen))
            moved_by[j] = np.full(len(rows), -1, np.int16)
            pinned = np.zeros(len(rows), bool)  # by an equation, which no looser limit may then undo
            for r, low, high in self.intervals(j, values, rows):
                moved = np.where(pinned, valid, limits.within(valid, low, high))
                if self.relations[r].is_rounded:  # no reason for 2.7 dependants
                    moved = limits.within(moved, *limits.possible)
                pinned |= low == high
                moved_by[j][moved != valid], valid = r, moved
            values[rows, j] = np.clip(valid, *limits.possible)
        return moved_by

    def valid_ranges(
        self, j: int, values: Floats, rows: Ints, low: Floats, high: Floats, different: int
    ) -> tuple[Floats, Floats]:
        """Return the ranges of cells with valid ends, in a column that has so many `different` known values."""
        limits = self.limits[j]
        low, high = np.clip(low, *limits.reach), np.clip(high, *limits.reach)
        for _, least, most in self.intervals(j, values, rows):
            low, high = np.clip(low, least, most), np.clip(high, least, most)
        if different > _FINE:  # the same valid values lie between these ends
            return limits.within(low, low, high), limits.within(high, low, high)
        # On a coarse scale, each end takes in the value that it would round to.
        return limits.within(low, *limits.reach), limits.within(high, *limits.reach)

    def intervals(self, j: int, values: Floats, rows: Ints) -> Iterator[tuple[int, Floats, Floats]]:
        """What each relation of column `j` leaves open for it. Equations come last, so that they prevail."""
        for r, relation in sorted(enumerate(self.relations), key=lambda pair: pair[1].exact):
            if j in relation.columns:
                yield r, *self._interval(relation, j, values, rows)

    def passed_over(self, values: Floats) -> Bools:
        """Returns the blanks that a total in their row was worked out without."""
        passed = np.zeros(values.shape, bool)
        for relation in self.relations:
            if relation.skips_blanks:
                cells = values[:, relation.columns]
                passed[:, relation.columns] |= np.isnan(cells) & relation.passes_over(cells)[:, None]
        return passed

    def _interval(self, relation: Relation, j: int, values: Floats, rows: Ints) -> tuple[Floats, Floats]:
        seen = [self.limits[other].seen for other in relation.columns]
        return relation.interval(relation.columns.index(j), values[rows[:, None], relation.columns], seen)

    def _only_value(self, relation: Relation, j: int, values: Floats, rows: Ints) -> Floats:
        """NaN where the relation leaves several values open, or none."""
        low, high = self._interval(relation, j, values, rows)
        if relation.is_rounded:
            limits = replace(self.limits[j], decimals=relation.decimals) if j == relation.columns[0] else self.limits[j]
            low, high = limits.ends(low, high)
        return _tidy(np.where(low == high, low, np.nan))

    def _settling_order(self, columns: Sequence[int]) -> list[int]:
        """Totals come last, and a coarse column, such as a count, before the fine one that can make up for it."""
        totals = {relation.columns[0] for relation in self.relations if relation.exact}
        sizes = {j: round(np.ptp(self.limits[j].seen) / self.limits[j].step) for j in columns}
        return sorted(columns, key=lambda j: (j in totals, min(sizes[j], _COARSE), j))


def _tidy(values: Floats) -> Floats:
    """Without the dust that floating-point sums leave: 0.1 + 0.2 is 0.3."""
    scale = 10.0 ** np.clip(10 - np.floor(np.log10(np.maximum(np.abs(values), 1))), 0, 9)
    tidy: Floats = np.round(values * scale) / scale + 0.0
    return tidy
