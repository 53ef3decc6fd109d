"""Save the table of a workbook as a CSV file, under one row of headings."""

from collections.abc import Iterable, Iterator
from itertools import chain
from typing import BinaryIO, NamedTuple

import numpy as np

from eduamvm_core.base.by_sheet import SheetTable
from eduamvm_core.base.messages import Message, msg, plural
from eduamvm_core.base.numerals import is_numeral
from eduamvm_core.base.progress import SAVING, Progress, chunks
from eduamvm_core.base.table import Cell, Table
from eduamvm_core.sheets.edits import CellEdits
from eduamvm_core.sheets.exports import guarded, quoted, unguarded, write_lines_to
from eduamvm_core.sheets.formats.typed_numbers import as_typed
from eduamvm_core.sheets.grid import Grid, display
from eduamvm_core.sheets.marks.writing import RowMarks, new_headings


class SheetCells(NamedTuple):
    """One sheet's share of a table, with what the file has there and what is written over it."""

    sheet: SheetTable
    grid: Grid
    edits: CellEdits


def write_table_alone(
    file: BinaryIO, table: Table, sheets: Iterable[SheetCells], marks: RowMarks, progress: Progress
) -> list[Message]:
    """Write the table's cells as the sheets have them, with the edits and the marks. Gives the notes for the user."""
    fields = _Fields()
    headings = new_headings(table, marks)
    sheet_heading = [table.layout.sheet_column] if table.layout and table.layout.sheet_column else []

    def lines() -> Iterator[str]:
        names = (*(column.name for column in table.columns), *sheet_heading)
        yield ",".join([*(fields.of(name, "") for name in names), *headings])
        for own in sheets:
            rows, name = own.sheet.rows, [own.edits.sheet] * len(sheet_heading)
            share = progress.part(rows.start / len(table), rows.stop / len(table))
            for row, (cells, formats) in enumerate(_rows(table, own, share), rows.start):
                texts = marks.get(row, [])
                padding = [""] * (len(headings) - len(texts))
                values = map(fields.of, cells + name, [*formats, ""])
                yield ",".join(chain(values, (quoted(guarded(unguarded(text))) for text in texts), padding))

    write_lines_to([file], lines(), progress)
    notes = [msg("A CSV file holds only the table's values: no titles, totals, formulas, colours or other sheets.")]
    if fields.guarded:
        notes.append(
            plural(
                "{count:,} text was given an apostrophe in front, because Excel would take it for a formula.",
                "{count:,} texts were given an apostrophe in front, because Excel would take them for formulas.",
                fields.guarded,
            )
        )
    return notes


def _rows(table: Table, own: SheetCells, progress: Progress) -> Iterator[tuple[list[Cell], list[str]]]:
    """The cells and number formats of a sheet's rows. Where it lacks a column, the user may have given a value."""
    sheet, grid, edits = own
    places = {column.position: j for j, column in zip(sheet.columns, sheet.table.columns, strict=True)}
    rows, columns = grid.rows.searchsorted(sheet.table.row_numbers - 1), grid.columns.searchsorted(list(places))
    in_grid = dict(zip(sheet.columns, columns.tolist(), strict=True))
    number_formats = np.array([look.number_format for look in grid.looks], object)
    for some in chunks(len(rows), len(table.columns), progress, SAVING):
        in_table = sheet.rows.start + np.arange(len(rows))[some]
        block = np.column_stack(
            [
                grid.cells(rows[some], in_grid[j]) if j in in_grid else c.cells(in_table)
                for j, c in enumerate(table.columns)
            ]
        )
        formats = np.full(block.shape, "", object)
        formats[:, sheet.columns] = number_formats[grid.styles[np.ix_(rows[some], columns)]]
        numbers = sheet.table.row_numbers[some].tolist()
        for number, cells, looks in zip(numbers, block.tolist(), formats.tolist(), strict=True):
            for position, cell in edits.cells.get(number - 1, {}).items():
                cells[places[position]], looks[places[position]] = cell, edits.number_formats[position]
            yield cells, looks


class _Fields:
    def __init__(self) -> None:
        self.guarded = 0

    def of(self, cell: Cell, number_format: str) -> str:
        """A known text changes only if it has to: not an amount such as -Rp 200, nor one that has its apostrophe."""
        if not isinstance(cell, str):
            return as_typed(cell, number_format) if isinstance(cell, float) else display(cell)
        if not cell[:1].isalnum() and cell[:1] != "'" and guarded(cell) != cell and not is_numeral(cell):
            self.guarded += 1
            cell = guarded(cell)
        return quoted(cell) if "," in cell or '"' in cell or "\n" in cell or "\r" in cell else cell
