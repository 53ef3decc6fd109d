"""Hold a joined file's column against one of the table's, by what their cells mean."""

from dataclasses import dataclass
from zlib import crc32

import numpy as np

from eduamvm_core.base.arrays import Bools, Floats
from eduamvm_core.base.matching import identifier_key
from eduamvm_core.base.status import Status
from eduamvm_core.base.table import Column
from eduamvm_core.profiling.levels import level_key
from eduamvm_core.profiling.naming import cell_texts
from eduamvm_core.profiling.profile import ColumnProfile, Reading
from eduamvm_core.profiling.profiler import read_as
from eduamvm_core.settings import Kind

_SCALES = (0.01, 100.0, 0.001, 1000.0, 1e-6, 1e6)  # per cent, thousands and millions
_FEWEST_FOR_A_SCALE = 5  # cells that agree under it, and only under it
_DUST = 1e-9


@dataclass(frozen=True, eq=False)
class Comparison:
    """Two columns as numbers that are equal where their cells mean the same. NaN where a cell has no value."""

    ours: Floats
    theirs: Floats
    scale: float = 1.0  # by which their numbers were brought into our units
    tolerance: float = 0.0  # what rounding can explain

    @property
    def both(self) -> Bools:
        """The rows in which both have a value."""
        return ~np.isnan(self.ours) & ~np.isnan(self.theirs)

    def agrees_with(self, values: Floats) -> Bools:
        """For each row, whether their value is this one."""
        return np.asarray(np.abs(values - self.theirs) <= self.tolerance + _DUST)


def compare(cells: Column, column: ColumnProfile, offered: Column, their_reading: Reading) -> Comparison:
    """Compare a column of the table with the cells that a file offers for the same rows."""
    ours = meanings(cells, column)
    if not column.kind.is_numeric and not column.kind.has_levels:
        return Comparison(ours, _digests(offered, offered.holds_something, column.kind))
    if column.kind.has_levels:
        theirs = read_as(offered, column.reading)[0]
        new = np.isnan(theirs) & offered.holds_something
        return Comparison(ours, np.where(new, _digests(offered, new, column.kind), theirs))
    theirs = offered.numbers
    if len(offered.texts):
        theirs = np.where(np.isnan(theirs), read_as(offered, column.reading)[0], theirs)
    if (scale := _scale(ours, theirs)) != 1:
        return Comparison(ours, np.round(theirs * scale, 9), scale)
    coarser, finer = sorted((column.reading.decimals, their_reading.decimals))
    return Comparison(ours, theirs, 1, 10.0**-coarser / 2 if 0 < coarser < finer else 0)


def meanings(cells: Column, column: ColumnProfile) -> Floats:
    """A column's known cells as `Comparison` has them."""
    if column.kind.is_numeric or column.kind.has_levels:
        return column.values
    return _digests(cells, column.states == Status.KNOWN, column.kind)


def _scale(ours: Floats, theirs: Floats) -> float:
    both = ~np.isnan(ours) & ~np.isnan(theirs) & (ours != 0) & (theirs != 0)
    ratios = ours[both] / theirs[both]
    needed = max(_FEWEST_FOR_A_SCALE, len(ratios) // 2 + 1)
    return next((scale for scale in _SCALES if np.count_nonzero(np.abs(ratios / scale - 1) < _DUST) >= needed), 1.0)


def _digests(cells: Column, chosen: Bools, kind: Kind) -> Floats:
    """Below 0, where no level's index lies."""
    key, rows = identifier_key if kind is Kind.IDENTIFIER else level_key, np.flatnonzero(chosen)
    digests = np.full(len(chosen), np.nan)
    digests[rows] = [-1 - crc32(key(text).encode(errors="replace")) for text in cell_texts(cells, rows)]
    return digests
