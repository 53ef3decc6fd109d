"""Fills as the changes that a save makes, with one audit line for every blank."""

from collections.abc import Iterator
from functools import cache
from math import isnan

import numpy as np

from eduamvm_core.base.arrays import Bools, Floats, Ints
from eduamvm_core.base.messages import msg, tr
from eduamvm_core.base.progress import SAVING, SILENT, Progress, chunks
from eduamvm_core.base.status import Status
from eduamvm_core.base.table import Cell, Mark, Table
from eduamvm_core.imputation.fills import Fills
from eduamvm_core.imputation.reasons import Account, Reasons, describe_chances, describe_donors
from eduamvm_core.profiling.profile import Profile, Reading
from eduamvm_core.profiling.rows.as_above import COPIED
from eduamvm_core.sheets.addresses import describe_origin
from eduamvm_core.sheets.changes import AuditLine, Changes, ColumnChanges
from eduamvm_core.sheets.grid import display

_CHANCES_NAMED = 4
_WIDEST = 200  # columns: a wider table still takes enough rows at a time to be worth the call
NO_PLACE = msg("The applicant’s sheet has no such column, so nothing is estimated here.")
_NO_PLACE = Account(Status.BLANK, NO_PLACE)
_LEFT_OUT = Account(Status.BLANK, msg("This row was left out of the round."))


def changes_of(table: Table, profile: Profile, fills: Fills, progress: Progress = SILENT) -> Changes:
    """What a save writes: the fills and the user's corrections, in every row that is neither left out nor held back.

    The profile may have further columns, which are not saved.
    """
    columns, in_round = [], profile.columns[0].states != Status.LEFT_OUT
    for j, (cells, column) in enumerate(zip(progress.over(table.columns, SAVING), profile.columns, strict=False)):
        filled, values = fills.of_column(j)
        # An earlier save's estimate that is not made again is emptied, so that it does not stay behind as a fact.
        changed = cells.marks & (Mark.VERIFIED | Mark.ESTIMATE).value > 0
        changed[filled] = True
        # A project from version 0.2.0 may hold a true value for a formula, which only the audit can take.
        rows = np.flatnonzero(changed & in_round & ~_is_corrected_formula(cells.marks))
        new = np.where(cells.marks[rows] & Mark.VERIFIED.value, cells.cells(rows), np.array(None))
        kept = in_round[filled]
        new[rows.searchsorted(filled[kept])] = np.array(spelled(column.reading, values[kept]), object)
        if len(rows):
            estimated = np.isin(rows, fills.estimated[j].rows) if j in fills.estimated else None
            columns.append(ColumnChanges(j, rows, new.tolist(), estimated))
    naming = profile.naming
    identifier = () if naming.identifier is None else (naming.identifier,)
    blanks = {
        j: (column.states == Status.BLANK) | (cells.marks & Mark.ESTIMATE.value > 0)
        for j, (cells, column) in enumerate(zip(table.columns, profile.columns, strict=False))
    }
    return Changes(tuple(columns), lambda: audit_lines(table, profile, fills), identifier, naming.names, blanks)


def spelled(reading: Reading, values: Floats) -> list[Cell]:
    """Values as the cells of their column are written."""
    different, which = np.unique(values, return_inverse=True)
    cells = [reading.cell(value) for value in different.tolist()]
    return [cells[i] for i in which.tolist()]


def audit_lines(table: Table, profile: Profile, fills: Fills) -> Iterator[AuditLine]:
    """A line for each blank and each correction, in the order of the sheet.

    They are made by column, which is many times faster, for some rows at a time.
    """
    auditor = _Auditor(table, profile, fills)
    listed = list(map(auditor.listed, range(len(table.columns))))
    for some in chunks(len(table), min(len(listed), _WIDEST), SILENT, SAVING):
        block = np.column_stack([own[some] for own in listed])
        lines = [auditor.lines(some.start + np.flatnonzero(own), j) for j, own in enumerate(block.T)]
        yield from map(next, map(lines.__getitem__, np.nonzero(block)[1].tolist()))


class _Auditor:
    def __init__(self, table: Table, profile: Profile, fills: Fills) -> None:
        self._table, self._profile, self._reasons = table, profile, Reasons(profile, fills)
        self._texts: dict[int, str] = {}  # by the identity of a sentence, which `Reasons` makes once and keeps
        self._row_name = cache(table.row_name)
        self._around_donors = cache(lambda count: str(describe_donors(count, "\0")).split("\0"))

    def listed(self, j: int) -> Bools:
        """The rows that get a line. Nothing changes in a left-out row, so only its first and empty cells do."""
        cells, column = self._table.columns[j], self._profile.columns[j]
        corrected = cells.marks & Mark.VERIFIED.value > 0
        empty = ~cells.holds_something & (cells.marks == 0)
        empty[list(cells.copied)] = True
        listed = corrected | column.blank
        listed[column.meant] = True
        for part in self._table.parts:
            listed[self._table.rows_from(part)] |= j not in part.columns
        return np.where(column.states == Status.LEFT_OUT, empty | (j == 0), listed)

    def lines(self, rows: Ints, j: int) -> Iterator[AuditLine]:
        column, cells, number_of = self._profile.columns[j], self._table.columns[j], self._table.row_numbers.item
        reading, left_out = column.reading, self._table.left_out
        corrected = ((cells.marks[rows] & Mark.VERIFIED.value > 0) & (column.states[rows] != Status.LEFT_OUT)).tolist()
        for row, is_corrected, account in zip(rows.tolist(), corrected, self._reasons.accounts(rows, j), strict=True):
            if row in left_out:
                account = _LEFT_OUT
            elif is_corrected and cells.cell(row) is not None:
                yield self._verified_line(row, j)
                continue
            elif self._table.parts and self._table.lacks(row, j):
                account = _NO_PLACE
            elif not is_corrected and column.states[row] == Status.KNOWN:
                yield self._meant_line(row, j)
                continue
            status, why, method, value, span, chances, donors = account
            reason = self._texts.get(id(why)) or self._texts.setdefault(id(why), str(why))
            if chances:
                reason += f" {describe_chances([(reading.show(level), p) for level, p in chances[:_CHANCES_NAMED]])}"
            if donors:
                before, after = self._around_donors(len(donors))
                reason = f"{reason} {before}{', '.join(map(self._row_name, donors))}{after}"
            if is_corrected and (before := display(cells.replaced.get(row)).strip()):
                reason = tr("“{before}” was taken out as not true.", before=before) + f" {reason}"
            low, high = span or (None, None)
            yield AuditLine(
                number_of(row), column.name, status.in_audit, _plain(value, reading), low, high, method, reason
            )

    def _meant_line(self, row: int, j: int) -> AuditLine:
        column, typed = self._profile.columns[j], display(self._table.columns[j].cell(row)).strip()
        value, shown = _plain(float(column.values[row]), column.reading), column.reading.show(column.values[row])
        if typed:
            status, why = (
                Status.VERIFIED,
                tr("You said that “{typed}” means {value}. It stays as typed.", typed=typed, value=shown),
            )
        else:
            status, why, value = Status.BLANK, tr("You said that a blank here means {value}.", value=shown), None
        return AuditLine(int(self._table.row_numbers[row]), column.name, status.in_audit, value, None, None, "", why)

    def _verified_line(self, row: int, j: int) -> AuditLine:
        cells, column = self._table.columns[j], self._profile.columns[j]
        before = display(cells.replaced.get(row)).strip()
        if cells.marks[row] & Mark.FORMULA.value:
            why = tr("Entered as the true value. The cell holds a formula, which was kept.")
        elif self._table.lacks(row, j):
            why = tr("Entered as the true value. The applicant’s sheet has no column for it.")
        elif row in cells.copied:
            why = str(COPIED)
        elif origin := cells.origins.get(row):
            why = tr("The true value, from {place}.", place=describe_origin(origin))
            why += " " + tr("It replaces “{before}”.", before=before) if before else ""
        elif before:
            why = tr("Entered as the true value, in place of “{before}”.", before=before)
        else:
            why = tr("Entered as the true value.")
        value = _plain(float(column.values[row]), column.reading)
        return AuditLine(
            int(self._table.row_numbers[row]),
            column.name,
            Status.VERIFIED.in_audit,
            str(cells.cell(row)) if value is None else value,  # a name, say, has no value but its text
            None,
            None,
            "",
            why,
        )


def _is_corrected_formula(marks: Ints) -> Bools:
    both = (Mark.VERIFIED | Mark.FORMULA).value
    return np.asarray(marks & both == both)


def _plain(value: float | None, reading: Reading) -> float | str | None:
    if value is None or isnan(value):
        return None
    if not reading.levels:
        return value
    level = reading.levels[int(value)]
    return level.cell if isinstance(level.cell, float) else level.label
