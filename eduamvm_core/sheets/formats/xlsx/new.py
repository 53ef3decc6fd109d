"""New workbooks: plain tables, and copies of files in other formats."""

import io
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import replace
from datetime import datetime
from functools import lru_cache
from itertools import count
from typing import BinaryIO

import numpy as np
import xlsxwriter

from eduamvm_core.base.progress import SAVING, SILENT, Progress, chunks
from eduamvm_core.base.table import Cell, Mark, cells_of
from eduamvm_core.sheets import limits
from eduamvm_core.sheets.addresses import Area, letters
from eduamvm_core.sheets.dates import from_iso, is_date_format
from eduamvm_core.sheets.edits import WIDTH_SAMPLE, AuditSheets, CellEdits, Sheet, column_widths
from eduamvm_core.sheets.formats.package import Package, PackageWriter
from eduamvm_core.sheets.formats.typed_numbers import TypedNumbers
from eduamvm_core.sheets.formats.xlsx.book import XlsxBook
from eduamvm_core.sheets.formats.xlsx.editor import Editor
from eduamvm_core.sheets.formats.xlsx.markup import cell_xml, row_xml
from eduamvm_core.sheets.formats.xlsx.styles import XlsxStyles
from eduamvm_core.sheets.grid import Book, Grid, Look

_NOTABLE = (Mark.COVERED | Mark.BOOLEAN | Mark.DATE).value


def write_tables(file: BinaryIO, sheets: Iterable[Sheet]) -> None:
    """Write a new workbook of plain sheets."""
    with _new_workbook(file) as (editor, _):
        taken: list[str] = []
        for name, rows in sheets:
            taken.append(sheet_name(name, taken))
            editor.add_table(taken[-1], rows)


def copy_as_xlsx(
    book: Book,
    names: dict[str, str],
    file: BinaryIO,
    edits: Mapping[str, CellEdits],
    stale: Mapping[str, Sequence[Area]],
    audit: AuditSheets,
    progress: Progress,
) -> None:
    """Copy the sheets that `names` renames into a new workbook, each row where it was, with the edits.

    The results of formulas that are `stale` are left out.
    """
    with _new_workbook(file) as (editor, styles):
        for i, (sheet, name) in enumerate(names.items()):
            share = progress.part(i / len(names), (i + 1) / len(names))
            grid = book.grid(sheet, share.part(0, 0.2)).without(stale.get(sheet, ()))
            limits.check_excel_rows(int(grid.rows.max(initial=0)) + 1)
            marks = edits[sheet].marks if sheet in edits else None
            if marks and marks.crowded:
                grid = _with_gap(grid, marks.right)
            copy = _SheetCopy(grid, styles, edits.get(sheet))
            if book.format == "csv":
                copy.typed = TypedNumbers(grid, share.part(0.2, 0.3))
            rows = copy.rows(share.part(0.3, 1))
            widths = _widths(grid) | (dict.fromkeys(marks.added, marks.width) if marks else {})
            editor.add_sheet(name, rows, widths, grid.merges, hidden=sheet in book.hidden)
        for name, lines in audit.new:
            editor.add_table(name, lines)


def sheet_name(wanted: str, taken: Iterable[str]) -> str:
    """The nearest name that Excel allows."""
    name = re.sub(r"[\[\]:*?/\\\x00-\x1f]", " ", wanted)[:31].strip(" '") or "Sheet"
    used = {other.lower() for other in taken} | {"history"}
    choices = (f"{name[:26]} ({i})" if i > 1 else name for i in count(1))
    return next(choice for choice in choices if choice.lower() not in used)


@contextmanager
def _new_workbook(file: BinaryIO) -> Iterator[tuple[Editor, XlsxStyles]]:
    """xlsxwriter supplies the empty workbook. Cells go in through the editor, which is five times as fast."""
    empty = io.BytesIO()
    with xlsxwriter.Workbook(empty, {"in_memory": True}) as workbook:
        workbook.set_properties({"created": datetime(2000, 1, 1)})  # so that the same save gives the same bytes
    book = XlsxBook(Package(empty.getvalue()))
    with PackageWriter(book.package, file) as writer:
        editor = Editor(book, writer)
        editor.remove_sheet(book.sheets[0])
        yield editor, book.styles
        editor.finish(SILENT)


class _SheetCopy:
    def __init__(self, grid: Grid, styles: XlsxStyles, edits: CellEdits | None) -> None:
        self._grid, self._styles, self._edits = grid, styles, edits
        self._own_styles = [styles.variant(0, look) for look in grid.looks]
        self.typed: TypedNumbers | None = None

    def rows(self, progress: Progress) -> Iterator[tuple[int, str]]:
        grid, edits = self._grid, self._edits
        columns = grid.columns.tolist()
        written = sorted({*columns, *(edits.marks.added if edits and edits.marks else ())})
        names = list(map(letters, written))
        places = {column: i for i, column in enumerate(written)}
        added = [places[column] for column in written if column not in columns]
        known_xml = lru_cache(4096)(lambda *cell: cell_xml(*self._cell(*cell)))
        for some in chunks(len(grid.rows), len(columns), progress, SAVING):
            values = cells_of(grid.numbers[some], grid.codes[some], grid.texts)
            parts = (matrix.tolist() for matrix in (grid.rows[some], values, grid.marks[some], grid.styles[some]))
            for row, *own in zip(*parts, strict=True):
                cells = list(map(known_xml, columns, *own))
                for place in added:
                    cells.insert(place, "")
                if edits:
                    for column, cell in edits.cells.get(row, {}).items():
                        cells[places[column]] = cell_xml(*self._fill(edits, column, cell))
                yield row + 1, row_xml(row + 1, zip(names, cells, strict=True))

    def _cell(self, column: int, value: Cell, marks: int, style: int) -> tuple[Cell, int]:
        if value is None:
            return None, 0
        if isinstance(value, str):
            limits.check_excel_text(value)
        if self.typed and isinstance(value, str):
            cell, number_format = self.typed.cell(column, value)
            return cell, self._styles.variant(0, Look(number_format)) if number_format else 0
        if marks & _NOTABLE:
            if marks & Mark.COVERED:
                return None, 0
            if marks & Mark.BOOLEAN:
                return value == "TRUE", self._own_styles[style]
            if date := from_iso(str(value)):
                own = self._grid.looks[style].number_format
                return date[0], self._styles.variant(0, Look(own if is_date_format(own) else date[1]))
        return value, self._own_styles[style]

    def _fill(self, edits: CellEdits, column: int, cell: Cell) -> tuple[Cell, int]:
        own = ""
        if self.typed and isinstance(cell, str):
            cell, own = self.typed.cell(column, cell)
        return cell, self._styles.variant(0, edits.look(column, cell, Look(own)))


def _with_gap(grid: Grid, last: int) -> Grid:
    """Move all that is right of a column one further, so that a side table keeps its distance."""
    merges = [m._replace(left=m.left + (m.left > last), right=m.right + (m.right > last)) for m in grid.merges]
    return replace(grid, columns=grid.columns + (grid.columns > last), merges=merges)


def _widths(grid: Grid) -> dict[int, int]:
    """Titles and notes, alone in their rows, may run over their neighbours."""
    held = (grid.codes[:WIDTH_SAMPLE] >= 0) | ~np.isnan(grid.numbers[:WIDTH_SAMPLE])
    rows = np.flatnonzero((held & (grid.marks[:WIDTH_SAMPLE] & Mark.COVERED.value == 0)).sum(axis=1) > 1).tolist()
    # Padding leaves room for the separators and currency of a number format.
    texts: list[list[Cell]] = [
        [grid.text(row, i) + " " * 5 * int(grid.codes[row, i] < 0) for i in range(len(grid.columns))] for row in rows
    ]
    return {int(grid.columns[i]): width for i, width in column_widths(texts).items()}
