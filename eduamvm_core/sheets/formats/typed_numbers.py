"""Numbers between a CSV file, where they are text, and a workbook, so that they come back as they were typed."""

import re
from functools import lru_cache

import numpy as np

from eduamvm_core.base.progress import SAVING, Progress
from eduamvm_core.base.table import Cell
from eduamvm_core.sheets.grid import Grid, display, distinct

_PLAIN = re.compile(r" *-?(?:0|[1-9][0-9]{0,14})(?:([.,])([0-9]{1,30}))?(e[-+][0-9]{2,3})? *")
_CODE = re.compile(r" *(?:0[0-9]+|[0-9]{16,}) *")  # as a number it would lose its first or its last digits
_GROUPED = re.compile(r"[0-9]([.,])[0-9]{3}[.,]")
_PADDING = re.compile(r"(0+)(?:\.(0+))?")  # a number format such as 0.00 or 00000
_GENERAL_DIGITS = 11  # Excel shows a longer number as 1.2E+11, unless it has a format


class TypedNumbers:
    """Decides which texts of a CSV file become numbers in a workbook.

    A text becomes a number only where it can be read one way, and `as_typed` would give it back. So `00123`, the other
    codes of its column, `4E4`, `Rp 1.500` and a `1.500` that nothing settles stay as typed.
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
        typed = text.strip().replace(",", ".")
        number = float(typed) + 0  # without the sign of -0, which Excel does not keep
        if display(number) == typed:
            return number, "0" if len(typed) > _GENERAL_DIGITS and typed.isdigit() else ""
        number_format = "0." + "0" * len(match[2] or "")
        return (number, number_format) if as_typed(number, number_format) == typed else (text, "")


def as_typed(number: float, number_format: str) -> str:
    """A number with the zeros that its format puts before and after it, as in 00123 and 1.10. It is never rounded."""
    if not (padding := _padding_of(number_format)):
        return display(number)
    whole, _, fraction = np.format_float_positional(abs(number)).partition(".")
    return f"{'-' * (number < 0)}{whole.zfill(padding[0])}.{fraction.ljust(padding[1], '0')}".removesuffix(".")


@lru_cache(256)
def _padding_of(number_format: str) -> tuple[int, int] | None:
    """The fewest digits that a format of only zeros shows before and after the point. None for any other format."""
    match = _PADDING.fullmatch(number_format)
    return (len(match[1]), len(match[2] or "")) if match else None


def _shown_decimal(texts: list[str]) -> str:
    """Empty unless the column proves one mark to be decimal, and never uses it between thousands."""
    shown = {
        match[1]
        for match in map(_PLAIN.fullmatch, texts)
        if match and match[1] and (len(match[2]) != 3 or not 0 < abs(int(match[0].partition(match[1])[0])) < 1000)
    }
    shown -= {match[1] for match in map(_GROUPED.search, texts) if match}
    return shown.pop() if len(shown) == 1 else ""
