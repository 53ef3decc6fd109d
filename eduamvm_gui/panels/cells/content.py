"""What the table shows, by the table's own rows, served straight from the document's arrays."""

import numpy as np

from eduamvm_core.arrays import Bools, Floats, Ints
from eduamvm_core.imputation.fills import Fills, place_of
from eduamvm_core.numerals import read_numerals
from eduamvm_core.profiling.profile import State
from eduamvm_core.settings import Kind
from eduamvm_core.table import Mark
from eduamvm_core.use_cases import Opened
from eduamvm_gui.widgets.looks import Look

_LOOK_OF_STATE = {State.BLANK: Look.BLANK, State.NOT_APPLICABLE: Look.NOT_APPLICABLE, State.SUSPECT: Look.SUSPECT}


class Content:
    def __init__(self, opened: Opened, fills: Fills | None) -> None:
        self.opened, self.fills = opened, fills
        of_state = np.array([_LOOK_OF_STATE.get(state, Look.KNOWN) for state in State], np.uint8)
        looks = np.array([of_state[column.states] for column in opened.profile.columns])
        for j, cells in enumerate(opened.table.columns):
            looks[j, cells.marks & Mark.VERIFIED.value > 0] = Look.VERIFIED
            for look, parts in ((Look.ESTIMATED, fills.estimated), (Look.DEDUCED, fills.deduced)) if fills else ():
                if j in parts:
                    looks[j, parts[j].rows] = look
        self.looks: Ints = looks.T

    def look(self, row: int, column: int) -> Look:
        return Look(int(self.looks[row, column]))

    def is_locked(self, row: int, column: int) -> bool:
        """Identifiers are locked because answers and newer exports are matched by them."""
        fixed = self.opened.profile.columns[column].kind in (Kind.IDENTIFIER, Kind.DATE)
        return fixed or bool(self.opened.table.columns[column].marks[row] & (Mark.FORMULA | Mark.COVERED).value)

    def value(self, row: int, column: int) -> float:
        """Known or filled, as the profile counts it; else NaN."""
        for part in (self.fills.estimated.get(column), self.fills.deduced.get(column)) if self.fills else ():
            if part and (place := place_of(part, row)) is not None:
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
        return np.asarray(np.logical_or.reduce([self.looks == look.value for look in looks]).any(axis=1))

    def sort_key(self, column: int) -> Floats:
        """Numbers and bands by their order, and the rest as Excel would: numbers, then words. NaN where empty."""
        cells, kind = self.opened.table.columns[column], self.opened.profile.columns[column].kind
        if kind.is_numeric or kind.has_levels:
            return self._values(column)
        texts = cells.texts.tolist()
        numbers = np.append(read_numerals(texts).values if kind is Kind.IDENTIFIER else [np.nan] * len(texts), np.nan)
        key = np.where(cells.text_codes < 0, cells.numbers, numbers[cells.text_codes])
        words = (cells.text_codes >= 0) & np.isnan(key)
        alphabetical = np.argsort(np.argsort([text.casefold() for text in texts]))
        key = np.where(np.isnan(key), np.nan, np.unique(key, return_inverse=True)[1])
        key[words] = len(key) + alphabetical[cells.text_codes[words]]
        return key

    def matches(self, sought: str) -> Bools:
        """The cells whose text holds `sought`, in any case, or whose number is it."""
        sought, found = sought.strip().casefold(), np.zeros(self.looks.shape, bool, order="F")
        for j, (cells, column) in enumerate(zip(self.opened.table.columns, self.opened.profile.columns, strict=True)):
            in_text = np.array([*(sought in text.casefold() for text in cells.texts.tolist()), False])
            reading = column.reading
            number = read_numerals([sought], usual_decimal=reading.typed_decimal).values[0] * reading.text_scale
            found[:, j] = (in_text[cells.text_codes] | (cells.numbers == number)) & (
                cells.marks & Mark.ESTIMATE.value == 0
            )
            levels = [i for i, level in enumerate(column.reading.levels) if sought in level.label.casefold()]
            found[:, j] |= np.isin(self._values(j), levels if column.kind.has_levels else [number])
        return found

    def _values(self, column: int) -> Floats:
        values = self.opened.profile.columns[column].values.copy()
        if self.fills:
            rows, filled = self.fills.of_column(column)
            values[rows] = filled
        return values
