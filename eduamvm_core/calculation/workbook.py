"""Take over the workbook's own row formulas, where they give the results that it has stored."""

from collections.abc import Collection
from dataclasses import replace

import numpy as np

from eduamvm_core.base.brackets import headings_in
from eduamvm_core.base.errors import UserError
from eduamvm_core.base.status import Status
from eduamvm_core.base.table import ADDED, Column, Mark, Table
from eduamvm_core.calculation.binding import Written
from eduamvm_core.calculation.syntax import parse
from eduamvm_core.profiling.levels import level_key
from eduamvm_core.profiling.profile import ColumnProfile, Profile
from eduamvm_core.profiling.typed import column_named
from eduamvm_core.settings import Settings

_CLOSE = 1e-9  # of a stored result


def readable_formulas(table: Table, settings: Settings) -> frozenset[int]:
    """Return the columns with a row formula in our syntax. One whose kind the user has set is read as it is stored."""
    found = set()
    for j, cells in enumerate(table.columns):
        typed = cells.marks & Mark.FORMULA.value == 0
        corrected = cells.marks[~typed] & Mark.VERIFIED.value > 0  # only in a project of version 0.2.0
        if cells.formula and cells.position != ADDED and not (settings.column(cells.name).kind or corrected.any()):
            try:
                parse(cells.formula)
            except UserError:
                continue
            if not np.isnan(cells.numbers[typed]).any():
                found.add(j)
    return frozenset(found)


def written_in(cells: Column) -> Written:
    """Return a column's row formula, with the numbers that were typed over it."""
    typed = cells.marks & Mark.FORMULA.value == 0
    return Written(cells.formula, True, np.where(typed, cells.numbers, np.nan) if typed.any() else None)


def without_results(table: Table, columns: Collection[int]) -> Table:
    """Return the table without the stored results of these columns, which may have taken a blank for 0."""

    def emptied(cells: Column) -> Column:
        nothing = np.full(len(table), np.nan), np.full(len(table), -1, np.int32), np.empty(0, object)
        return Column(cells.name, cells.position, *nothing, np.full_like(cells.marks, Mark.FORMULA.value))

    return replace(table, columns=tuple(emptied(c) if j in columns else c for j, c in enumerate(table.columns)))


def reads_all_it_names(column: ColumnProfile, profile: Profile, calculated: Collection[int]) -> bool:
    """Say whether the formula uses the value of each cell that it names. A bare test for a blank does not."""
    assert column.formula
    named = {column_named(profile, heading) for heading in headings_in(column.formula.text)}
    return bool(named) and named <= {*column.formula.inputs, *calculated}


def agrees(column: ColumnProfile, stored: Column, profile: Profile, table: Table) -> bool:
    """Say whether our results are the stored ones, in the rows where the file itself holds all that the formula reads.

    A number that is typed as text does not count as held: a spreadsheet leaves it out of a sum.
    """
    assert column.formula
    same_cells = (column.states == Status.KNOWN) & (stored.marks & Mark.ERROR.value == 0)
    for k in column.formula.inputs:
        cells, own = table.columns[k], profile.columns[k]
        held = cells.numbers == own.values if own.kind.is_numeric else cells.holds_something
        same_cells &= held & (own.states == Status.KNOWN) & (cells.marks & Mark.VERIFIED.value == 0)
    rows = np.flatnonzero(same_cells & stored.holds_something)
    if not column.reading.levels:
        return bool(np.allclose(column.values[rows], stored.numbers[rows], rtol=_CLOSE, atol=_CLOSE))
    pairs = set(zip(column.values[rows].astype(int).tolist(), stored.cells(rows).tolist(), strict=True))
    return all((level_key(c) if isinstance(c, str) else c) in column.reading.levels[i].keys for i, c in pairs)
