"""Fills as the changes that a save makes, with one audit line for every blank."""

from collections.abc import Iterator
from functools import cache
from math import isnan

import numpy as np

from eduamvm_core.base.arrays import Bools, Floats, Ints
from eduamvm_core.base.messages import msg
from eduamvm_core.base.progress import SAVING, SILENT, Progress, chunks
from eduamvm_core.base.status import Status
from eduamvm_core.base.table import Cell, Mark, Table
from eduamvm_core.imputation.fills import Fills
from eduamvm_core.imputation.reasons import Reasons, describe_chances, describe_donors
from eduamvm_core.profiling.profile import Profile, Reading
from eduamvm_core.profiling.rows.as_above import COPIED
from eduamvm_core.sheets.changes import AuditLine, Changes, ColumnChanges
from eduamvm_core.sheets.grid import display

_CHANCES_NAMED = 4
_WIDEST = 200  # columns: a wider table still takes enough rows at a time to be worth the call


def changes_of(table: Table, profile: Profile, fills: Fills, progress: Progress = SILENT) -> Changes:
    columns = []
    for j, (cells, column) in enumerate(zip(progress.over(table.columns, SAVING), profile.columns, strict=True)):
        filled, values = fills.of_column(j)
        verified = np.flatnonzero(cells.marks & Mark.VERIFIED.value)
        # An earlier save's estimate that is not made again must not stay behind as if it were a fact.
        withdrawn = np.setdiff1d(np.flatnonzero(cells.marks & Mark.ESTIMATE.value), filled, assume_unique=True)
        rows = np.concatenate([filled, verified, withdrawn])
        new = [*spelled(column.reading, values), *map(cells.cell, verified.tolist()), *[None] * len(withdrawn)]
        if len(rows):
            columns.append(ColumnChanges(j, np.sort(rows), [new[i] for i in np.argsort(rows).tolist()]))
    return Changes(tuple(columns), lambda: audit_lines(table, profile, fills))


def spelled(reading: Reading, values: Floats) -> list[Cell]:
    different, which = np.unique(values, return_inverse=True)
    cells = [reading.cell(value) for value in different.tolist()]
    return [cells[i] for i in which.tolist()]


def audit_lines(table: Table, profile: Profile, fills: Fills) -> Iterator[AuditLine]:
    """In the order of the sheet. They are made by column, which is many times faster, for some rows at a time."""
    auditor = _Auditor(table, profile, fills)
    listed = [auditor.verified(j) | auditor.left_out(j) | column.blank for j, column in enumerate(profile.columns)]
    for some in chunks(len(table), min(len(listed), _WIDEST), SILENT, SAVING):
        block = np.column_stack([own[some] for own in listed])
        lines = [auditor.lines(some.start + np.flatnonzero(own), j) for j, own in enumerate(block.T)]
        yield from map(next, map(lines.__getitem__, np.nonzero(block)[1].tolist()))


class _Auditor:
    def __init__(self, table: Table, profile: Profile, fills: Fills) -> None:
        self._table, self._profile, self._reasons = table, profile, Reasons(profile, fills)
        self._texts: dict[int, str] = {}  # by the identity of a sentence, which `Reasons` makes once and keeps
        self._around_donors = cache(lambda count: str(describe_donors(count, "\0")).split("\0"))

    def verified(self, j: int, rows: Ints | slice = slice(None)) -> Bools:
        return self._table.columns[j].marks[rows] & Mark.VERIFIED.value > 0

    def left_out(self, j: int) -> Bools:
        """The empty cells of rows that are left out."""
        cells, states = self._table.columns[j], self._profile.columns[j].states
        return np.asarray((states == Status.LEFT_OUT) & (cells.text_codes < 0) & np.isnan(cells.numbers))

    def lines(self, rows: Ints, j: int) -> Iterator[AuditLine]:
        column, number_of = self._profile.columns[j], self._table.row_numbers.item
        reading = column.reading
        accounts = self._reasons.accounts(rows, j)
        for row, verified, account in zip(rows.tolist(), self.verified(j, rows).tolist(), accounts, strict=True):
            if verified:
                yield self._verified_line(row, j)
                continue
            status, why, method, value, span, chances, donors = account
            reason = self._texts.get(id(why)) or self._texts.setdefault(id(why), str(why))
            if chances:
                reason += f" {describe_chances([(reading.show(level), p) for level, p in chances[:_CHANCES_NAMED]])}"
            if donors:
                before, after = self._around_donors(len(donors))
                reason = f"{reason} {before}{', '.join([str(number_of(donor)) for donor in donors])}{after}"
            low, high = span or (None, None)
            yield AuditLine(
                number_of(row), column.name, status.in_audit, _plain(value, reading), low, high, method, reason
            )

    def _verified_line(self, row: int, j: int) -> AuditLine:
        cells, column = self._table.columns[j], self._profile.columns[j]
        before = display(cells.replaced.get(row)).strip()
        why = msg("Entered as the true value, in place of “{before}”.", before=before)
        plain = COPIED if row in cells.copied else msg("Entered as the true value.")
        value = _plain(float(column.values[row]), column.reading)
        return AuditLine(
            int(self._table.row_numbers[row]),
            column.name,
            Status.VERIFIED.in_audit,
            str(cells.cell(row)) if value is None else value,  # a name, say, has no value but its text
            None,
            None,
            "",
            str(why if before else plain),
        )


def _plain(value: float | None, reading: Reading) -> float | str | None:
    if value is None or isnan(value):
        return None
    if not reading.levels:
        return value
    level = reading.levels[int(value)]
    return level.cell if isinstance(level.cell, float) else level.label
