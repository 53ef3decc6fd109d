"""Keep rows out of profiling, while every other row keeps its place."""

from collections.abc import Collection
from dataclasses import replace

import numpy as np

from eduamvm_core.base.arrays import Ints
from eduamvm_core.base.table import Column, Mark, Table


def without_rows(table: Table, rows: Collection[int]) -> Table:
    """The table with these rows emptied and marked, so that nothing in them can sway how a column is read."""
    if not rows:
        return table
    places = np.fromiter(rows, int, len(rows))
    columns = tuple(_emptied(column, places) for column in table.columns)
    return replace(table, columns=columns, left_out=table.left_out | frozenset(rows))


def _emptied(column: Column, rows: Ints) -> Column:
    numbers, codes, marks = column.numbers.copy(), column.text_codes.copy(), column.marks.copy()
    numbers[rows], codes[rows], marks[rows] = np.nan, -1, Mark.LEFT_OUT.value
    used = np.bincount(codes + 1, minlength=len(column.texts) + 1)[1:] > 0
    renumbered = np.append(used.cumsum() - 1, -1).astype(np.int32)
    return replace(column, numbers=numbers, text_codes=renumbered[codes], texts=column.texts[used], marks=marks)
