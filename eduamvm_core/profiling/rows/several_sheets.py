"""What only the single sheets show of a table that was read from several."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from eduamvm_core.base.by_sheet import SheetTable, by_sheet
from eduamvm_core.base.progress import Progress
from eduamvm_core.base.status import Status
from eduamvm_core.base.table import Table
from eduamvm_core.profiling.distinct_values import DistinctValues, distinct_values
from eduamvm_core.profiling.headings import hints
from eduamvm_core.profiling.kinds import guess_kind
from eduamvm_core.profiling.naming import counts_rows
from eduamvm_core.profiling.profile import ColumnProfile
from eduamvm_core.settings import Kind, Settings


class SheetValues(NamedTuple):
    """One sheet's table, and the different values of each of its columns."""

    sheet: SheetTable
    columns: Sequence[DistinctValues]


def values_by_sheet(table: Table, answers: Sequence[DistinctValues], progress: Progress) -> list[SheetValues]:
    """Return each sheet's own values, with numbers read as the whole table's `answers` have them."""
    if not table.parts:
        return [SheetValues(by_sheet(table)[0], answers)]
    found = []
    for sheet in by_sheet(table):
        marks = (answers[j].numerals.style.decimal for j in sheet.columns)
        pairs = zip(sheet.table.columns, marks, strict=True)
        found.append(SheetValues(sheet, [distinct_values(cells, mark, progress=progress) for cells, mark in pairs]))
    return found


def with_places_counted(table: Table, columns: Sequence[ColumnProfile]) -> list[ColumnProfile]:
    """Return the columns with how many of their cells have no place, which must not hide how much is blank."""
    counted = list(columns)
    for j, column in enumerate(columns):
        if lacking := [table.rows_from(part) for part in table.parts if j not in part.columns]:
            count = sum(int(np.count_nonzero(column.states[rows] == Status.LOCKED)) for rows in lacking)
            counted[j] = replace(column, without_place=count)
    return counted


def with_sheet_defaults(table: Table, sheets: Sequence[SheetValues], settings: Settings) -> Settings:
    """Return the settings with what the sheets show, wherever the user has not said otherwise.

    The sheet's name is a group that is learned from. A running number that starts again on each sheet is no amount.
    """
    if not table.layout or not (name := table.layout.sheet_column):
        return settings
    own = settings.column(name)
    settings = settings.with_column(
        name, kind=own.kind or Kind.CATEGORY, learn=own.learn is not False, blank_markers=(), suspects="accept"
    )
    numbered: Counter[str] = Counter()
    for sheet, columns in sheets:
        for j, values in zip(sheet.columns, columns, strict=True):
            name = table.columns[j].name
            own = settings.column(name)
            if not own.kind and counts_rows(values.column) and guess_kind(values, hints(name), own) is Kind.IDENTIFIER:
                numbered[name] += len(sheet.table)
    for j, column in enumerate(table.columns):
        if numbered[column.name] > sum(len(sheet.table) for sheet, _ in sheets if j in sheet.columns) / 2:
            settings = settings.with_column(column.name, kind=Kind.IDENTIFIER)
    return settings
