"""What the table shows, by the table's own rows, served straight from the document's arrays."""

from itertools import product

import numpy as np

from eduamvm_core.arrays import Bools, Ints
from eduamvm_core.imputation.fills import Deduced, Estimated, Fills, place_of
from eduamvm_core.profiling.profile import State
from eduamvm_core.settings import Kind
from eduamvm_core.table import Mark
from eduamvm_core.use_cases import Opened
from eduamvm_gui.panels.cells.lookup import ShownColumn
from eduamvm_gui.widgets.looks import Look

_LOOK_OF_STATE = {State.BLANK: Look.BLANK, State.NOT_APPLICABLE: Look.NOT_APPLICABLE, State.SUSPECT: Look.SUSPECT}


class Content:
    def __init__(self, opened: Opened, fills: Fills | None) -> None:
        self.opened, self.fills = opened, fills
        looks = np.empty((len(opened.table.columns), len(opened.table)), np.uint8)
        for j, own in enumerate(looks):
            states = opened.profile.columns[j].states
            own[:] = sum((states == state.value) * np.uint8(look) for state, look in _LOOK_OF_STATE.items())
            own[opened.table.columns[j].marks & Mark.VERIFIED.value > 0] = Look.VERIFIED
            for look, part in self._parts(j).items():
                own[part.rows] = look
        self.looks: Ints = looks.T

    def look(self, row: int, column: int) -> Look:
        return Look(int(self.looks[row, column]))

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
        if self.look(row, column) in (Look.ESTIMATED, Look.DEDUCED):
            return reading.show(self.value(row, column))
        cell = None if cells.marks[row] & Mark.ESTIMATE.value else cells.cell(row)
        if isinstance(cell, float):
            return reading.show(cell) if reading.kind.is_numeric and np.isfinite(cell) else f"{cell:.15g}"
        return "" if cell is None else str(cell).upper() if isinstance(cell, bool) else " ".join(cell.split())

    def rows_with(self, *looks: Look) -> Bools:
        rows = np.zeros(len(self.looks), bool)
        for column, look in product(self.looks.T, looks):
            rows |= column == look.value
        return rows

    def column(self, j: int) -> ShownColumn:
        fills = [(part.rows, part.values) for part in self._parts(j).values()]
        return ShownColumn(self.opened.table.columns[j], self.opened.profile.columns[j], fills)

    def _parts(self, j: int) -> dict[Look, Estimated | Deduced]:
        fills = self.fills
        parts = {Look.ESTIMATED: fills.estimated.get(j), Look.DEDUCED: fills.deduced.get(j)} if fills else {}
        return {look: part for look, part in parts.items() if part}
