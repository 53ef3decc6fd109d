"""Take a table that was read from several sheets apart again, for whatever depends on where its cells stand."""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from typing import NamedTuple, TypeVar

import numpy as np

from eduamvm_core.base.table import Column, SheetPart, Table

T = TypeVar("T")


class SheetTable(NamedTuple):
    """One sheet's table as if it had been read alone, and where that lies in the whole."""

    table: Table
    rows: slice
    columns: tuple[int, ...]  # for each of its columns, the whole table's
    base: int  # what the whole table adds to its row numbers


def by_sheet(table: Table) -> list[SheetTable]:
    """Return each sheet's table, with its own headings, order of columns and row numbers, and its corrections."""
    if not table.parts:
        return [SheetTable(table, slice(0, len(table)), tuple(range(len(table.columns))), 0)]
    return [_sheet_table(table, part) for part in table.parts]


def _sheet_table(table: Table, part: SheetPart) -> SheetTable:
    rows = table.rows_from(part)
    columns = tuple(
        replace(_cut(table.columns[j], rows), name=own.name, position=own.position, number_format=own.number_format)
        for j, own in part.columns.items()
    )
    left_out, kept = _among(table.left_out, rows), _among(table.kept, rows)
    own = Table(columns, table.row_numbers[rows] - part.base, part.layout, left_out, kept)
    return SheetTable(own, rows, tuple(part.columns), part.base)


def _cut(column: Column, rows: slice) -> Column:
    return replace(
        column.of_rows(np.arange(rows.start, rows.stop)),
        replaced=_entries_among(column.replaced, rows),
        copied=_among(column.copied, rows),
        origins=_entries_among(column.origins, rows),
    )


def _among(some: Iterable[int], rows: slice) -> frozenset[int]:
    return frozenset(row - rows.start for row in some if rows.start <= row < rows.stop)


def _entries_among(by_row: Mapping[int, T], rows: slice) -> dict[int, T]:
    return {row: by_row[rows.start + row] for row in _among(by_row, rows)}
