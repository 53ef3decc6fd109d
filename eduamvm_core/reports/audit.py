"""Fills as the changes that a save makes, with one audit line for every blank."""

from collections.abc import Iterator
from functools import lru_cache

import numpy as np

from eduamvm_core.arrays import Floats
from eduamvm_core.imputation.fills import Fills
from eduamvm_core.imputation.reasons import Account, Reasons, Status, describe_chances, describe_donors
from eduamvm_core.messages import msg
from eduamvm_core.profiling.profile import Profile, Reading
from eduamvm_core.sheets.changes import AuditLine, Changes, ColumnChanges
from eduamvm_core.sheets.grid import display
from eduamvm_core.table import Cell, Mark, Table

_CHANCES_NAMED = 4


def changes_of(table: Table, profile: Profile, fills: Fills) -> Changes:
    columns = []
    for j, (cells, column) in enumerate(zip(table.columns, profile.columns, strict=True)):
        filled, values = fills.of_column(j)
        verified = np.flatnonzero(cells.marks & Mark.VERIFIED.value)
        # An earlier save's estimate that is not made again must not stay behind as if it were a fact.
        withdrawn = np.setdiff1d(np.flatnonzero(cells.marks & Mark.ESTIMATE.value), filled)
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
    reasons, row_numbers, as_text = Reasons(profile, fills), table.row_numbers.tolist(), lru_cache(4096)(str)
    verified = np.column_stack([cells.marks & Mark.VERIFIED.value > 0 for cells in table.columns])
    rows, columns = np.nonzero(verified | np.column_stack([column.blank for column in profile.columns]))
    for row, j in zip(map(int, rows), map(int, columns), strict=True):
        column = profile.columns[j]
        if verified[row, j]:
            before = display(table.columns[j].replaced.get(row)).strip()
            why = msg("Entered as the true value, in place of “{before}”.", before=before)
            account = Account(
                Status.VERIFIED, why if before else msg("Entered as the true value."), value=float(column.values[row])
            )
        else:
            account = reasons.account(row, j)
        reason = as_text(account.reason)
        if account.chances:
            named = [(column.reading.show(level), chance) for level, chance in account.chances[:_CHANCES_NAMED]]
            reason += f" {describe_chances(named)}"
        if account.donors:
            reason += f" {describe_donors([row_numbers[donor] for donor in account.donors])}"
        low, high = account.range or (None, None)
        value = _plain(account.value, column.reading)
        if verified[row, j] and value is None:  # a name, say, which has no value but its text
            value = str(table.columns[j].cell(row))
        yield AuditLine(row_numbers[row], column.name, account.status.value, value, low, high, account.method, reason)


def _plain(value: float | None, reading: Reading) -> float | str | None:
    if value is None or np.isnan(value):
        return None
    if not reading.levels:
        return value
    level = reading.levels[int(value)]
    return level.cell if isinstance(level.cell, float) else level.label
