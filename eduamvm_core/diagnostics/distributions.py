"""A column's filled values beside its known ones."""

from dataclasses import dataclass

import numpy as np

from eduamvm_core.base.arrays import Floats, Ints
from eduamvm_core.profiling.profile import ColumnProfile, Reading
from eduamvm_core.settings import Kind

_BINS, _LEVELS = 14, 8


@dataclass(frozen=True, eq=False)
class Distribution:
    """How some of a column's values are spread."""

    counts: Ints  # in each bin
    typical: float  # the median, or the commonest level
    middle: tuple[float, float] | None  # the middle half, of numbers

    @property
    def shares(self) -> Floats:
        return np.asarray(self.counts / self.counts.sum())


@dataclass(frozen=True, eq=False)
class KnownAndFilled:
    """A column's known and filled values, counted in the same bins."""

    name: str
    reading: Reading
    known: Distribution
    filled: Distribution
    edges: Floats  # of the bins of numbers; the outer bins take in whatever lies beyond them
    levels: tuple[int, ...]  # a bin each; if some are left out, one more bin holds them


def compare(column: ColumnProfile, filled: Floats) -> KnownAndFilled:
    """Count a column's known values and its `filled` ones in the same bins."""
    both = column.values[~np.isnan(column.values)], filled
    if column.kind.has_levels:
        counts = [np.bincount(values.astype(int), minlength=len(column.reading.levels)) for values in both]
        shown = np.argsort(-sum(own / own.sum() for own in counts), kind="stable")[:_LEVELS]
        shown = np.sort(shown) if column.kind is Kind.ORDERED else shown
        rest = np.setdiff1d(np.arange(len(counts[0])), shown)
        known, made = (
            Distribution(np.append(own[shown], own[rest].sum()) if len(rest) else own[shown], float(own.argmax()), None)
            for own in counts
        )
        return KnownAndFilled(column.label, column.reading, known, made, np.empty(0), tuple(shown.tolist()))
    edges = _edges(np.concatenate(both), 10.0**-column.reading.decimals)
    known, made = (_of_numbers(values, edges) for values in both)
    return KnownAndFilled(column.label, column.reading, known, made, edges, ())


def _edges(values: Floats, step: float) -> Floats:
    """Each bin holds equally many of the values that the column can take, or whole numbers would make a comb."""
    low, high = np.quantile(values, 0.005, method="lower"), np.quantile(values, 0.995, method="higher")
    steps = np.round((high - low) / step) + 1
    width = np.ceil(steps / _BINS)
    return np.asarray(low + step * (width * np.arange(np.ceil(steps / width) + 1) - 0.5))


def _of_numbers(values: Floats, edges: Floats) -> Distribution:
    low, median, high = np.quantile(values, (0.25, 0.5, 0.75), method="nearest").tolist()
    return Distribution(
        np.bincount(np.searchsorted(edges[1:-1], values), minlength=len(edges) - 1), median, (low, high)
    )
