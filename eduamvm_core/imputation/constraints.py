"""What makes a value valid: its column's precision and range, and the relations that every known row obeys."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from eduamvm_core.base.arrays import Bools, Floats, Ints
from eduamvm_core.profiling.profile import ColumnProfile

_FEW = 40
_FINE = 20  # different values from which a range's ends are rounded inward


@dataclass(frozen=True)
class Limits:
    """A number column's valid values."""

    decimals: int
    seen: tuple[float, float]  # estimates stay inside what was seen
    reach: tuple[float, float]  # ranges and draws may go a little further where little was seen
    possible: tuple[float, float]  # nothing goes outside this

    @classmethod
    def of(cls, column: ColumnProfile) -> "Limits":
        known = column.values[~np.isnan(column.values)]
        floor, cap = column.reading.possible
        least, most = np.clip([known.min(), known.max()], floor, cap).tolist()
        floor = max(floor, 0) if least >= 0 else floor
        margin = 3 * (most - least) / len(known) if len(known) < _FEW else 0
        reach = max(least - margin, floor), min(most + margin, cap)
        return cls(column.reading.decimals, (least, most), reach, (floor, cap))

    def round(self, values: Floats) -> Floats:
        rounded: Floats = np.round(values, self.decimals) + 0.0
        return rounded

    def within(self, values: Floats, low: Floats | float, high: Floats | float) -> Floats:
        """At the column's precision where a value of that precision fits between the ends."""
        step = 10.0**-self.decimals
        first, last = self.round(np.ceil(low / step - 1e-6) * step), self.round(np.floor(high / step + 1e-6) * step)
        return np.where(first <= last, np.clip(self.round(values), first, last), _tidy(np.clip(values, low, high)))


@dataclass(frozen=True)
class Relation:
    """weights . values = constant, or <= constant. The first column is the total, or the smaller one."""

    columns: tuple[int, ...]
    weights: tuple[float, ...]
    constant: float
    exact: bool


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
                    answer = _tidy(self._interval(relation, j, values, rows)[0])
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
        for j in self._totals_last(list(raw)):
            (rows, estimates), limits = raw[j], self.limits[j]
            valid = limits.within(estimates, *(limits.reach if drawn else limits.seen))
            moved_by[j] = np.full(len(rows), -1, np.int16)
            pinned = np.zeros(len(rows), bool)  # by an equation, which no looser limit may then undo
            for r, low, high in self.intervals(j, values, rows):
                moved = np.where(pinned, valid, limits.within(valid, low, high))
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

    def _interval(self, relation: Relation, j: int, values: Floats, rows: Ints) -> tuple[Floats, Floats]:
        least, most = np.full(len(rows), relation.constant), np.full(len(rows), relation.constant)
        for other, weight in zip(relation.columns, relation.weights, strict=True):
            if other != j:
                term, ends = weight * values[rows, other], [weight * end for end in self.limits[other].seen]
                least -= np.nan_to_num(term, nan=max(ends))
                most -= np.nan_to_num(term, nan=min(ends))
        weight = relation.weights[relation.columns.index(j)]
        one, other_end = (least if relation.exact else least - np.inf) / weight, most / weight
        return np.minimum(one, other_end), np.maximum(one, other_end)

    def _totals_last(self, columns: Sequence[int]) -> list[int]:
        totals = {relation.columns[0] for relation in self.relations if relation.exact}
        return sorted(columns, key=lambda j: (j in totals, j))


def _tidy(values: Floats) -> Floats:
    """Without the dust that floating-point sums leave: 0.1 + 0.2 is 0.3."""
    scale = 10.0 ** np.clip(10 - np.floor(np.log10(np.maximum(np.abs(values), 1))), 0, 9)
    tidy: Floats = np.round(values * scale) / scale + 0.0
    return tidy
