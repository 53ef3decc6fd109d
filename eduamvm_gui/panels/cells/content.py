"""What the table shows, by the table's own rows, served straight from the document's arrays."""

from functools import cached_property
from itertools import product

import numpy as np

from eduamvm_core.base.arrays import Bools, Ints
from eduamvm_core.base.status import Status
from eduamvm_core.base.table import Mark
from eduamvm_core.imputation.fills import Deduced, Estimated, Fills, place_of
from eduamvm_core.imputation.statuses import column_statuses
from eduamvm_core.settings import Kind
from eduamvm_core.round.actions import Opened
from eduamvm_gui.panels.cells.lookup import ShownColumn


class Content:
    def __init__(self, opened: Opened, fills: Fills | None) -> None:
        self.opened, self.fills = opened, fills
        self.shape = len(opened.table), len(opened.table.columns)

    @cached_property
    def statuses(self) -> Ints:
        """Made only when asked for, since on a large table that is a pause."""
        return np.array([self._statuses_between(0, self.shape[0], j) for j in range(self.shape[1])]).T

    def status(self, row: int, column: int) -> Status:
        return Status(int(self._statuses_between(row, row + 1, column)[0]))

    def is_locked(self, row: int, column: int) -> bool:
        """Identifiers are locked because answers and newer exports are matched by them."""
        fixed = self.opened.profile.columns[column].kind in (Kind.IDENTIFIER, Kind.DATE)
        return fixed or bool(self.opened.table.columns[column].marks[row] & (Mark.FORMULA | Mark.COVERED).value)

    def value(self, row: int, column: int) -> float:
        """Known or filled, as the profile counts it; else NaN."""
        for part in self._parts(column).values():
            if (place := place_of(part, row)) is not None:
                return float(part.values[place])
        return float(self.opened.profile.columns[column].values[row])

    def shown(self, row: int, column: int) -> str:
        cells, reading = self.opened.table.columns[column], self.opened.profile.columns[column].reading
        if self.status(row, column) in (Status.ESTIMATED, Status.DEDUCED):
            return reading.show(self.value(row, column))
        cell = None if cells.marks[row] & Mark.ESTIMATE.value else cells.cell(row)
        if isinstance(cell, float):
            return reading.show(cell) if reading.kind.is_numeric and np.isfinite(cell) else f"{cell:.15g}"
        return "" if cell is None else str(cell).upper() if isinstance(cell, bool) else " ".join(cell.split())

    def rows_with(self, *statuses: Status) -> Bools:
        rows = np.zeros(self.shape[0], bool)
        for column, status in product(self.statuses.T, statuses):
            rows |= column == status.value
        return rows

    def column(self, j: int) -> ShownColumn:
        fills = [(part.rows, part.values) for part in self._parts(j).values()]
        return ShownColumn(self.opened.table.columns[j], self.opened.profile.columns[j], fills)

    def _statuses_between(self, start: int, stop: int, j: int) -> Ints:
        return column_statuses(self.opened.table, self.opened.profile, self.fills, j, slice(start, stop))

    def _parts(self, j: int) -> dict[Status, Estimated | Deduced]:
        fills = self.fills
        parts = {Status.ESTIMATED: fills.estimated.get(j), Status.DEDUCED: fills.deduced.get(j)} if fills else {}
        return {status: part for status, part in parts.items() if part}
