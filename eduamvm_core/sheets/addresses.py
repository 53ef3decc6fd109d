"""Cell addresses such as B7 and A6:G245. Inside this layer, rows and columns count from 0."""

import re
from functools import cache
from typing import NamedTuple

from eduamvm_core.base.messages import Message, msg
from eduamvm_core.base.table import Origin

_RANGE = re.compile(r"\$?([A-Z]{1,3})\$?([1-9][0-9]{0,6})(?::\$?([A-Z]{1,3})\$?([1-9][0-9]{0,6}))?")


class Area(NamedTuple):
    """A rectangle of cells, its last row and column included."""

    top: int
    left: int
    bottom: int
    right: int

    def __str__(self) -> str:
        return f"{letters(self.left)}{self.top + 1}:{letters(self.right)}{self.bottom + 1}"

    def overlaps(self, other: "Area") -> bool:
        """Whether the two have a cell in common."""
        in_rows = self.top <= other.bottom and other.top <= self.bottom
        return in_rows and self.left <= other.right and other.left <= self.right


def parse_area(text: str) -> Area:
    """The area that a text such as A6:G245 or B7 stands for. Raises ValueError for any other."""
    match = _RANGE.fullmatch(text.replace(" ", "").upper())
    if not match:
        raise ValueError(f"not a range: {text}")
    top, bottom = sorted((int(match[2]) - 1, int(match[4] or match[2]) - 1))
    left, right = sorted((position(match[1]), position(match[3] or match[1])))
    return Area(top, left, bottom, right)


@cache
def letters(column: int) -> str:
    """The letters of a column: A for 0."""
    before, last = divmod(column, 26)
    return (letters(before - 1) if before else "") + chr(ord("A") + last)


@cache
def position(column: str) -> int:
    """The column that some letters stand for: 0 for A."""
    before = position(column[:-1]) + 1 if len(column) > 1 else 0
    return before * 26 + ord(column[-1]) - ord("A")


def describe_origin(origin: Origin) -> Message:
    """Where a value came from, as in "cell C12 of list.xlsx"."""
    return msg("cell {cell} of {file}", cell=f"{letters(origin.column)}{origin.row}", file=origin.file)
