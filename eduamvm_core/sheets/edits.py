"""The changes of a save, placed where they go in the sheet."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from eduamvm_core.base.arrays import Ints
from eduamvm_core.base.progress import SAVING, Progress
from eduamvm_core.base.table import Cell, Table
from eduamvm_core.sheets.addresses import Area
from eduamvm_core.sheets.changes import Changes
from eduamvm_core.sheets.grid import Look, display

WIDTH_SAMPLE = 200  # rows that set the width of a new sheet's columns

Sheet = tuple[str, Iterable[Iterable[Cell]]]  # a name, and rows of which the first is the headings


@dataclass(frozen=True, eq=False)
class CellEdits:
    sheet: str
    cells: dict[int, dict[int, Cell]]  # by row, then column
    changed: dict[tuple[str, int], Ints]  # the rows, by sheet and column
    number_formats: dict[int, str]  # by column: what its known numbers have

    def look(self, column: int, cell: Cell, own: Look) -> Look:
        """A number keeps its cell's format, unless that is none, or is for text."""
        borrows = not isinstance(cell, str | bool | None) and own.number_format in ("", "@")
        return Look(self.number_formats[column] if borrows else own.number_format, cell is not None)


@dataclass(frozen=True, eq=False)
class AuditSheets:
    old: tuple[str, ...]  # those that an earlier save added, and this one replaces
    new: Iterator[Sheet]


def place_edits(sheet: str, table: Table, changes: Changes, progress: Progress) -> CellEdits:
    cells: dict[int, dict[int, Cell]] = defaultdict(dict)
    changed = {}
    for change in progress.over(changes.columns, SAVING):
        column = table.columns[change.column].position
        changed[sheet, column] = rows = table.row_numbers[change.rows] - 1
        for row, cell in zip(rows.tolist(), change.cells, strict=True):
            cells[row][column] = cell
    return CellEdits(sheet, dict(cells), changed, {column.position: column.number_format for column in table.columns})


def rows_of_areas(areas: list[Area]) -> dict[int, list[int]]:
    """The columns that the areas take up in each row."""
    rows: dict[int, list[int]] = defaultdict(list)
    for area in areas:
        for row in range(area.top, area.bottom + 1):
            rows[row].extend(range(area.left, area.right + 1))
    return dict(rows)


def column_widths(rows: list[list[Cell]]) -> dict[int, int]:
    """In characters."""
    return {
        column: min(max(7, *(len(display(row[column])) for row in rows if column < len(row))) + 2, 70)
        for column in range(max(map(len, rows), default=0))
    }
