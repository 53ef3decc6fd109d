"""What kind of thing each cell of a sheet is, and what kind each column mostly holds."""

import re
from collections import Counter
from collections.abc import Container
from dataclasses import dataclass
from enum import Enum, auto
from typing import NamedTuple

import numpy as np

from eduamvm_core.base.arrays import Bools, Floats, Ints
from eduamvm_core.base.numerals import is_numeral, read_numerals
from eduamvm_core.base.table import Mark
from eduamvm_core.sheets.detect import words
from eduamvm_core.sheets.grid import Grid

_DATE = re.compile(r"[0-9]{1,4}([-/.])[0-9]{1,2}\1[0-9]{2,4}(?:[ T][0-9]|$)")
_VARIED = 0.6  # different values per cell: names repeat a little, and levels far more
_SAMPLE_CELLS = 20_000  # each is examined in plain Python
_SAMPLE_ROWS = (30, 300)  # enough for a majority to show, however wide; and more would show nothing new
FEW_ROWS = 0.1  # of a sheet's rows: titles and notes make up no more than this


class Shape(Enum):
    """What kind of thing a cell looks like."""

    NO_ANSWER = auto()  # such as - or #N/A
    NUMBER = auto()
    DATE = auto()
    CODE = auto()  # text with digits in it
    WORDS = auto()

    @property
    def is_text(self) -> bool:
        return self in (Shape.CODE, Shape.WORDS)


class SurveyedCell(NamedTuple):
    """A cell that holds something, with its shape."""

    column: int
    text: str  # with its spaces tidied
    shape: Shape


@dataclass(frozen=True)
class ColumnSample:
    """What a sample of rows shows of a column."""

    shape: Shape
    share: float  # of the rows in which it holds something
    seen: Counter[str]

    @property
    def is_numeric(self) -> bool:
        return self.shape in (Shape.NUMBER, Shape.DATE)

    @property
    def is_varied(self) -> bool:
        """Whether most values differ, as names and student numbers do and levels do not."""
        return len(self.seen) > _VARIED * self.seen.total()


class Survey:
    """The shapes of a sheet's cells.

    Rows and columns are places in the grid. Cells are examined on demand: most rows never need it.
    """

    def __init__(self, grid: Grid) -> None:
        self.grid = grid
        spaces = np.append(np.fromiter(map(str.isspace, grid.texts), bool, len(grid.texts)), True)
        self.held: Bools = ~spaces[grid.codes] | ~np.isnan(grid.numbers)
        self.own: Bools = self.held & (grid.marks & Mark.COVERED.value == 0)
        self._entries: dict[int, list[SurveyedCell]] = {}
        self._shapes: dict[str, Shape] = {}
        self._merge_at = {(area.top, area.left): area for area in grid.merges}

    def entries(self, row: int, columns: Container[int] | None = None) -> list[SurveyedCell]:
        """A row's cells, without those that only repeat a merged cell."""
        if row not in self._entries:
            self._entries[row] = [self.entry(row, column) for column in np.flatnonzero(self.own[row]).tolist()]
        return [entry for entry in self._entries[row] if columns is None or entry.column in columns]

    def entry(self, row: int, column: int) -> SurveyedCell:
        """Examine one cell."""
        text = " ".join(self.grid.text(row, column).split())
        if self.grid.codes[row, column] < 0:
            return SurveyedCell(column, text, Shape.NUMBER)
        marks = int(self.grid.marks[row, column])
        if marks & (Mark.DATE.value | Mark.ERROR.value):
            return SurveyedCell(column, text, Shape.DATE if marks & Mark.DATE.value else Shape.NO_ANSWER)
        if text not in self._shapes:
            self._shapes[text] = _shape(text)
        return SurveyedCell(column, text, self._shapes[text])

    def column_samples(self, rows: Ints) -> list[ColumnSample]:
        """Describe each column by what these rows hold."""
        shapes: list[Counter[Shape]] = [Counter() for _ in self.grid.columns]
        seen: list[Counter[str]] = [Counter() for _ in self.grid.columns]
        for row in rows.tolist():
            for column, text, shape in self.entries(row):
                shapes[column][shape] += 1
                seen[column][text] += 1
        shares = self.held[rows].sum(axis=0) / max(len(rows), 1)
        return [ColumnSample(_usual(own), share, texts) for own, share, texts in zip(shapes, shares, seen, strict=True)]

    def sample_size(self) -> int:
        """Return how many rows are enough to describe the columns by."""
        return int(np.clip(_SAMPLE_CELLS // max(len(self.grid.columns), 1), *_SAMPLE_ROWS))

    def span(self, row: int, column: int) -> tuple[int, int]:
        """The height and width of a cell, which are 1 unless it is merged."""
        area = self._merge_at.get((int(self.grid.rows[row]), int(self.grid.columns[column])))
        return (area.bottom - area.top + 1, area.right - area.left + 1) if area else (1, 1)

    def gap(self, above: int, below: int) -> int:
        """How many rows of the sheet lie between two rows."""
        return int(self.grid.rows[below] - self.grid.rows[above]) - 1

    def values(self, rows: Ints, column: int) -> Floats:
        """Read a column's cells as numbers, with NaN where one is none."""
        used, where, counts = np.unique(self.grid.codes[rows, column], return_inverse=True, return_counts=True)
        texts = [self.grid.texts[code] if code >= 0 else "" for code in used.tolist()]
        stored = self.grid.numbers[rows, column]
        return np.where(np.isnan(stored), read_numerals(texts, counts).values[where], stored)


def _shape(text: str) -> Shape:
    if is_numeral(text.removeprefix("'").removeprefix('="').removesuffix('"')):
        return Shape.NUMBER
    if words.NO_ANSWER.fullmatch(text):
        return Shape.NO_ANSWER
    if _DATE.match(text):
        return Shape.DATE
    return Shape.CODE if any(map(str.isdigit, text)) else Shape.WORDS


def _usual(shapes: Counter[Shape]) -> Shape:
    """A tie goes to numbers and dates, since headings and titles are among the texts."""
    numeric = max(Shape.NUMBER, Shape.DATE, key=shapes.__getitem__)
    if shapes[Shape.NUMBER] + shapes[Shape.DATE] >= max(1, shapes[Shape.CODE] + shapes[Shape.WORDS]):
        return numeric
    return Shape.CODE if shapes[Shape.CODE] > shapes[Shape.WORDS] else Shape.WORDS
