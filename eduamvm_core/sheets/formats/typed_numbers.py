"""Which texts of a CSV file become real numbers in a workbook."""

import re

from eduamvm_core.base.progress import SAVING, Progress
from eduamvm_core.base.table import Cell
from eduamvm_core.sheets.grid import Grid, distinct

_PLAIN = re.compile(r" *-?(?:0|[1-9][0-9]{0,14})(?:([.,])([0-9]+))?([eE][-+]?[0-9]{1,2})? *")
_CODE = re.compile(r" *(?:0[0-9]+|[0-9]{16,}) *")  # as a number it would lose its first or its last digits
_GROUPED = re.compile(r"[0-9]([.,])[0-9]{3}[.,]")


class TypedNumbers:
    """A text becomes a number only where that loses nothing and can be read one way.

    So `00123`, the other codes of its column, `Rp 1.500` and a `1.500` that nothing settles stay as typed.
    """

    def __init__(self, grid: Grid, progress: Progress) -> None:
        self._decimals: dict[int, str] = {}  # by column, the decimal mark if shown; a column of codes has no entry
        for i in progress.over(range(len(grid.columns)), SAVING):
            codes = distinct(grid.codes[:, i])
            texts = grid.texts[codes[codes >= 0]].tolist()
            if not any(map(_CODE.fullmatch, texts)):
                self._decimals[int(grid.columns[i])] = _shown_decimal(texts)

    def cell(self, column: int, text: str) -> tuple[Cell, str]:
        """The cell, and a number format that keeps trailing zeros and long numbers as they were typed."""
        match = _PLAIN.fullmatch(text) if column in self._decimals else None
        if not match or (match[1] and match[1] != self._decimals[column]):
            return text, ""
        fraction = match[2] or ""
        if match[3] or not fraction.endswith("0"):
            return float(text.replace(",", ".")), "0" if len(text) > 11 and text.isdigit() else ""
        return float(text.replace(",", ".")), "0." + "0" * min(len(fraction), 15)


def _shown_decimal(texts: list[str]) -> str:
    """Empty unless the column proves one mark to be decimal, and never uses it between thousands."""
    shown = {
        match[1]
        for match in map(_PLAIN.fullmatch, texts)
        if match and match[1] and (len(match[2]) != 3 or not 0 < abs(int(match[0].partition(match[1])[0])) < 1000)
    }
    shown -= {match[1] for match in map(_GROUPED.search, texts) if match}
    return shown.pop() if len(shown) == 1 else ""
