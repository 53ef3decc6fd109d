"""Save the table of a workbook as a CSV file, under one row of headings."""

from collections.abc import Iterator
from itertools import chain
from typing import BinaryIO

import numpy as np

from eduamvm_core.base.messages import Message, msg, plural
from eduamvm_core.base.numerals import is_numeral
from eduamvm_core.base.progress import SAVING, Progress, chunks
from eduamvm_core.base.table import Cell, Table
from eduamvm_core.sheets.edits import CellEdits
from eduamvm_core.sheets.exports import guarded, quoted, unguarded, write_lines_to
from eduamvm_core.sheets.formats.typed_numbers import as_typed
from eduamvm_core.sheets.grid import Grid, display
from eduamvm_core.sheets.marks.writing import RowMarks, new_headings


def write_table_alone(
    file: BinaryIO, table: Table, grid: Grid, edits: CellEdits, marks: RowMarks, progress: Progress
) -> list[Message]:
    """Write the table's cells as the sheet has them, with the edits and the marks. Gives the notes for the user."""
    fields = _Fields()
    positions = [column.position for column in table.columns]
    places = {position: j for j, position in enumerate(positions)}
    rows, columns = grid.rows.searchsorted(table.row_numbers - 1), grid.columns.searchsorted(positions)
    number_formats = np.array([look.number_format for look in grid.looks], object)
    headings = new_headings(table, marks)

    def lines() -> Iterator[str]:
        yield ",".join([*(fields.of(column.name, "") for column in table.columns), *headings])
        for some in chunks(len(table), len(places), progress, SAVING):
            block = np.column_stack([grid.cells(rows[some], column) for column in columns.tolist()]).tolist()
            formats = number_formats[grid.styles[np.ix_(rows[some], columns)]].tolist()
            for row, (number, cells, own) in enumerate(
                zip(table.row_numbers[some].tolist(), block, formats, strict=True), some.start
            ):
                for position, cell in edits.cells.get(number - 1, {}).items():
                    cells[places[position]], own[places[position]] = cell, edits.number_formats[position]
                texts = marks.get(row, [])
                padding = [""] * (len(headings) - len(texts))
                yield ",".join(
                    chain(map(fields.of, cells, own), (quoted(guarded(unguarded(text))) for text in texts), padding)
                )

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
