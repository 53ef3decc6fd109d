"""The changes of a save, placed where they go in the sheet."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import chain, islice

import numpy as np

from eduamvm_core.base.arrays import Ints
from eduamvm_core.base.progress import SAVING, Progress
from eduamvm_core.base.table import Cell, Table
from eduamvm_core.sheets.addresses import Area
from eduamvm_core.sheets.changes import Changes
from eduamvm_core.sheets.grid import Look, display

WIDTH_SAMPLE = 200  # rows that set the width of a new sheet's columns
_MARKS_WIDTH = 45  # characters at most, so that the column stays on the screen; longer marks run over

Sheet = tuple[str, Iterable[Iterable[Cell]]]  # a name, and rows of which the first is the headings


@dataclass(frozen=True, eq=False)
class MarksEdits:
    """What a save writes into the columns of marks, and where they stand."""

    cells: dict[int, dict[int, Cell]]  # by column, then row; every column of marks has an entry
    added: dict[int, str]  # the headings of those that are new, by column
    table: Area  # from its lowest heading to its last row, without the marks
    heading_row: int | None
    crowded: bool  # whether the new columns fill the gap between the table and something beside it

    @property
    def right(self) -> int:
        """The last column of marks."""
        return max(self.cells)

    @property
    def table_with_marks(self) -> Area:
        return self.table._replace(right=self.right)

    @property
    def width(self) -> int:
        """The width of a new column, in characters."""
        texts = islice(chain.from_iterable(self.cells[position].values() for position in self.added), WIDTH_SAMPLE)
        return min(column_widths([[text] for text in chain(self.added.values(), texts)]).get(0, 0), _MARKS_WIDTH)


@dataclass(frozen=True, eq=False)
class CellEdits:
    """Every cell that a save writes into a sheet, marks included."""

    sheet: str
    cells: dict[int, dict[int, Cell]]  # by row, then column
    changed: dict[tuple[str, int], Ints]  # the rows, by sheet and column
    number_formats: dict[int, str]  # by the table's columns: what their known numbers have
    marks: MarksEdits | None = None

    def look(self, column: int, cell: Cell, own: Look) -> Look:
        """How a written cell looks. A number keeps its cell's format, unless that is none, or is for text."""
        if column not in self.number_formats:
            return own._replace(highlighted=False)
        borrows = not isinstance(cell, str | bool | None) and own.number_format in ("", "@")
        return Look(self.number_formats[column] if borrows else own.number_format, cell is not None)

    def styled_like(self, row: int, column: int) -> int:
        """The column whose style a written cell takes: its own, but a new heading takes the last heading's."""
        marks = self.marks
        return marks.table.right if marks and row == marks.heading_row and column in marks.added else column


@dataclass(frozen=True, eq=False)
class AuditSheets:
    """The sheets of the audit that a save removes and adds."""

    old: tuple[str, ...]  # those that an earlier save added, and this one replaces
    new: Iterator[Sheet]


def place_edits(
    sheet: str, table: Table, changes: Changes, marks: MarksEdits | None, emptied: Sequence[Area], progress: Progress
) -> CellEdits:
    """The changes, the marks and the cells beside the table that are emptied, by their places in the sheet."""
    cells: dict[int, dict[int, Cell]] = defaultdict(dict)
    changed = {}
    beside: dict[int, dict[int, Cell]] = defaultdict(dict)
    for row, columns in rows_of_areas(emptied).items():
        for column in columns:
            beside[column][row] = None
    for column, own in marks.cells.items() if marks else ():
        beside[column] |= own
    for change in progress.over(changes.columns, SAVING):
        column = table.columns[change.column].position
        changed[sheet, column] = rows = table.row_numbers[change.rows] - 1
        for row, cell in zip(rows.tolist(), change.cells, strict=True):
            cells[row][column] = cell
    for column, own in beside.items():
        changed[sheet, column] = np.sort(np.fromiter(own, int, len(own)))
        for row, cell in own.items():
            cells[row][column] = cell
    number_formats = {column.position: column.number_format for column in table.columns}
    return CellEdits(sheet, dict(cells), changed, number_formats, marks)


def changed_by(edits: Mapping[str, CellEdits]) -> dict[tuple[str, int], Ints]:
    """The rows that the edits of all sheets write into, by sheet and column."""
    return {place: rows for own in edits.values() for place, rows in own.changed.items()}


def rows_of_areas(areas: Sequence[Area]) -> dict[int, list[int]]:
    """The columns that the areas take up in each row."""
    rows: dict[int, list[int]] = defaultdict(list)
    for area in areas:
        for row in range(area.top, area.bottom + 1):
            rows[row].extend(range(area.left, area.right + 1))
    return dict(rows)


def column_widths(rows: list[list[Cell]]) -> dict[int, int]:
    """The widths, in characters, that show these rows."""
    return {
        column: min(max(7, *(len(display(row[column])) for row in rows if column < len(row))) + 2, 70)
        for column in range(max(map(len, rows), default=0))
    }
