"""Compare the rows that share a key: which columns stay the same among them, and which never do."""

from collections.abc import Sequence
from functools import cached_property
from typing import NamedTuple

import numpy as np

from eduamvm_core.base.arrays import Bools, Floats, Ints
from eduamvm_core.base.status import Status
from eduamvm_core.profiling.distinct_values import DistinctValues
from eduamvm_core.profiling.profile import ColumnProfile
from eduamvm_core.settings import Kind

SAMPLE = 2000  # values or pairs of rows, which show what a whole column is like
NEIGHBOURS = 4  # earlier rows with the same key that each is compared with, which keeps the work linear
MOSTLY_EQUAL = 0.75  # of the cells that both rows have: whoever sends a form again changes a few
MOST_OCCASIONS = 60  # rows per person in a long table: five years of months
MOST_OCCASIONS_UNNAMED = 12  # a year of months; more rows without a name are likelier a class
FEWEST_PEOPLE = 10  # a category with fewer codes is a programme or an intake
_CLASHES_EXPECTED = 4  # by chance, before their absence shows that a column tells a person's rows apart
_CLASHES_ALLOWED = 0.1  # of those expected, since a long table has resubmissions too
_SURE = 4  # standard errors, which chance rarely reaches even over many columns


class Pairs(NamedTuple):
    """Rows, two by two."""

    earlier: Ints
    later: Ints

    def where(self, chosen: Bools | slice) -> "Pairs":
        """Return the chosen pairs."""
        return Pairs(self.earlier[chosen], self.later[chosen])

    def sample(self) -> "Pairs":
        """Return enough of the pairs to show what all are like."""
        return self.where(slice(None, None, 1 + len(self.later) // SAMPLE))


def neighbours(keys: Ints, then_by: Floats | None = None) -> Pairs:
    """Pair each row with the few before it that have its key. A row without a key has -1."""
    rows = np.flatnonzero((keys >= 0) & (np.bincount(keys + 1)[keys + 1] > 1))
    rows = rows[np.lexsort((keys[rows],) if then_by is None else (then_by[rows], keys[rows]))]
    lags = range(1, (NEIGHBOURS if then_by is None else 1) + 1)
    pairs = Pairs(np.concatenate([rows[:-lag] for lag in lags]), np.concatenate([rows[lag:] for lag in lags]))
    return pairs.where(keys[pairs.earlier] == keys[pairs.later])


def mostly_recur(keys: Ints, most_rows_each: int) -> bool:
    """Whether most rows share their key with others, in groups that are small on average."""
    sizes = np.bincount(keys[keys >= 0])
    return bool(sizes[sizes > 1].sum() > sizes.sum() / 2 and sizes.sum() <= most_rows_each * np.count_nonzero(sizes))


class Comparison:
    """Holds pairs of a table's rows against what strangers would have in common."""

    def __init__(self, answers: Sequence[DistinctValues], columns: Sequence[ColumnProfile]) -> None:
        self._answers, self._columns = answers, columns

    def cells(self, j: int, rows: Ints | slice = slice(None)) -> Floats:
        """Return a number for each known cell, equal where the cells are. NaN for the others."""
        column = self._columns[j]
        if column.kind.is_numeric or column.kind.has_levels:
            return column.values[rows]
        return np.where(column.states[rows] == Status.KNOWN, self._answers[j].of_row[rows], np.nan)

    def gaps(self, j: int, pairs: Pairs) -> Floats:
        """Return how far apart each pair's cells are: 0 where they are equal, NaN where one is not known."""
        return np.abs(self.cells(j, pairs.earlier) - self.cells(j, pairs.later))

    @cached_property
    def chance_of_equal(self) -> list[float]:
        """For each column, that two rows drawn at random have the same cell."""
        counts = (answers.counts.astype(float) for answers in self._answers)
        return [float(own @ own / own.sum() ** 2) if own.any() else 1.0 for own in counts]

    def occasion(self, pairs: Pairs) -> int | None:
        """Find the column, such as the term, in which the pairs are hardly ever equal, though strangers often are."""
        for j in sorted(range(len(self._columns)), key=self.chance_of_equal.__getitem__, reverse=True):
            clashes, compared = self._tally(j, pairs)
            expected = self.chance_of_equal[j] * compared
            if expected >= _CLASHES_EXPECTED and clashes <= _CLASHES_ALLOWED * expected:
                return j
        return None

    def share_a_figure(self, pairs: Pairs, key: int) -> bool:
        """Whether the pairs are mostly equal in some amount or band besides the key, far beyond chance."""
        for j, (column, chance) in enumerate(zip(self._columns, self.chance_of_equal, strict=True)):
            if j != key and (column.kind.is_numeric or column.kind is Kind.ORDERED) and chance < 1 / 2:
                equal, compared = self._tally(j, pairs)
                by_chance = compared * chance + _SURE * (compared * chance * (1 - chance)) ** 0.5
                if equal > max(MOSTLY_EQUAL * compared, by_chance):
                    return True
        return False

    def are_occasions(self, keys: Ints, key: int) -> bool:
        """Whether the cells alone show that the rows of each key are one person's, for different terms or the like."""
        if not mostly_recur(keys, MOST_OCCASIONS_UNNAMED):
            return False
        pairs = neighbours(keys).sample()
        return self.share_a_figure(pairs, key) and self.occasion(pairs) is not None

    def _tally(self, j: int, pairs: Pairs) -> tuple[int, int]:
        """How many pairs are equal in a column, and how many have both cells."""
        gaps = self.gaps(j, pairs)
        return int(np.count_nonzero(gaps == 0)), int(np.count_nonzero(gaps >= 0))
