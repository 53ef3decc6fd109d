"""Tell the files that a save wrote from other files, and find out whether someone has worked in them since."""

from collections.abc import Sequence
from pathlib import Path

from eduamvm_core.base.errors import UserError
from eduamvm_core.base.progress import READING, SILENT, Progress
from eduamvm_core.settings import ReadOptions
from eduamvm_core.sheets.audit.csv_sidecar import find_audit
from eduamvm_core.sheets.audit.storage import EarlierAudit, audit_sheets, has_audit_headings
from eduamvm_core.sheets.detect.table import NoTable
from eduamvm_core.sheets.earlier import Earlier
from eduamvm_core.sheets.formats.opening import explaining_damage, open_book
from eduamvm_core.sheets.grid import Book, Grid
from eduamvm_core.sheets.marks.finding import find_marked_table, may_have_marks
from eduamvm_core.sheets.source import Source, open_source, open_start

_GLANCE = 2000  # rows


def is_filled_spreadsheet(path: Path) -> bool:
    """Whether a file has our audit sheet, our marks, or its own audit beside it. False if it cannot be read."""
    try:
        source = open_start(path)
        with explaining_damage(source):
            book = open_book(source, ReadOptions(), lenient=True)
            if audit_sheets(book) or marked_sheets(book, book.sheets):
                return True
            beside = find_audit(path) if book.format == "csv" else None
            return bool(beside and is_audit_csv(beside) and _bears_out_audit(open_source(path)))
    except UserError:
        return False


def estimates_typed_over(path: Path) -> int:
    """How many cells of a file no longer hold the estimates that its marks record."""
    source = open_source(path)
    with explaining_damage(source):
        book = open_book(source, ReadOptions(), lenient=True)
        grids = (book.grid(sheet) for sheet in book.sheets if may_have_marks(book.grid(sheet, first_rows=_GLANCE)))
        return sum(_typed_over(grid) for grid in grids)


def is_audit_csv(path: Path) -> bool:
    """Whether a file is an audit in CSV, of this version or an earlier one. False if it cannot be read."""
    try:
        source = open_start(path)
        if not source.is_text:
            return False
        return has_audit_headings(open_book(source, ReadOptions(), lenient=True).grid("", first_rows=1))
    except UserError:
        return False


def marked_sheets(book: Book, sheets: Sequence[str], progress: Progress = SILENT) -> list[str]:
    """Those of the sheets that have marks in their first rows."""
    return [sheet for sheet in progress.over(sheets, READING) if _is_marked(book, sheet)]


def _typed_over(grid: Grid) -> int:
    try:
        return sum(column.unheld for column in find_marked_table(grid, ReadOptions(), SILENT, audited=False).marks)
    except NoTable:
        return 0


def _bears_out_audit(source: Source) -> bool:
    """An audit stays behind when its file is deleted, and another file may then be given that name."""
    book = open_book(source, ReadOptions(), lenient=True)
    grid, found, columns, _ = find_marked_table(book.grid(""), ReadOptions(), SILENT, audited=True)
    return Earlier(grid, found.rows, columns, (), EarlierAudit(source, book, ()), SILENT).bears_out_audit


def _is_marked(book: Book, sheet: str) -> bool:
    try:
        grid = book.grid(sheet, first_rows=_GLANCE)
        return may_have_marks(grid) and bool(find_marked_table(grid, ReadOptions(), SILENT, audited=False).marks)
    except UserError:
        return False
