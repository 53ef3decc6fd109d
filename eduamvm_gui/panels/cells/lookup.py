"""Sorting and finding. A worker does them for a large table, so nothing here imports Qt."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from eduamvm_core.base.arrays import Bools, Floats, Ints
from eduamvm_core.base.messages import msg
from eduamvm_core.base.numerals import read_numerals
from eduamvm_core.base.progress import SILENT, Progress
from eduamvm_core.base.table import Column, Mark
from eduamvm_core.profiling.profile import ColumnProfile
from eduamvm_core.profiling.typed import number_typed_in
from eduamvm_core.settings import Kind

SORTING, FINDING = msg("Sorting"), msg("Finding")


class ShownColumn(NamedTuple):
    """A column's cells and fills, in a form that can be sent to a worker."""

    cells: Column
    profile: ColumnProfile
    fills: Sequence[tuple[Ints, Floats]]  # rows and their values

    def values(self) -> Floats:
        """Return the known values, with the fills in their places."""
        values = self.profile.values.copy()
        for rows, filled in self.fills:
            values[rows] = filled
        return values


def sorted_rows(column: ShownColumn, descending: bool, progress: Progress = SILENT) -> Ints:
    """Return the table's rows in the order of a column.

    Numbers and bands by their order, and the rest as Excel would: numbers, then words. Empty cells come last.
    """
    kind = column.profile.kind
    key = column.values() if kind.is_numeric or kind.has_levels else _text_key(column.cells, kind)
    return np.argsort(-key if descending else key, kind="stable")


def matches(columns: Sequence[ShownColumn], sought: str, progress: Progress = SILENT) -> Bools:
    """Return which cells hold `sought` in their text, in any case, or as their number."""
    return np.array([_matches(column, sought.strip().casefold()) for column in progress.over(columns, FINDING)]).T


def _text_key(cells: Column, kind: Kind) -> Floats:
    texts = cells.texts.tolist()
    numbers = np.append(read_numerals(texts).values if kind is Kind.IDENTIFIER else [np.nan] * len(texts), np.nan)
    key = np.where(cells.text_codes < 0, cells.numbers, numbers[cells.text_codes])
    words = (cells.text_codes >= 0) & np.isnan(key)
    alphabetical = np.argsort(np.argsort([text.casefold() for text in texts]))
    key = np.where(np.isnan(key), np.nan, np.unique(key, return_inverse=True)[1])
    key[words] = len(key) + alphabetical[cells.text_codes[words]]
    return key


def _matches(column: ShownColumn, sought: str) -> Bools:
    cells, reading = column.cells, column.profile.reading
    in_text = np.array([*(sought in text.casefold() for text in cells.texts.tolist()), False])
    number = number_typed_in(reading, sought)
    in_file = (in_text[cells.text_codes] | (cells.numbers == number)) & (cells.marks & Mark.ESTIMATE.value == 0)
    levels = [i for i, level in enumerate(reading.levels) if sought in level.label.casefold()]
    found: Bools = in_file | np.isin(column.values(), levels if reading.kind.has_levels else [number])
    return found
