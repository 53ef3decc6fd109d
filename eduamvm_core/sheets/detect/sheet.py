"""Which sheet of a workbook holds the table."""

from contextlib import suppress

from eduamvm_core.base.errors import UserError
from eduamvm_core.base.progress import READING, Progress
from eduamvm_core.settings import ReadOptions
from eduamvm_core.sheets.detect.table import Found, find_table
from eduamvm_core.sheets.grid import Book

_GLANCE = 300  # rows: beyond this, all tables are equally long
_SAME_HEADINGS = 0.7  # of the largest table's: a faculty may add or reword a few
_FEWEST_ROWS = 5  # under the same headings, fewer are an example of how to fill them in
_AS_WIDE, _AS_LONG = 0.75, 0.25  # of the largest table: contents and summaries are narrower, or far shorter


def likeliest_sheet(book: Book, sheets: list[str], progress: Progress) -> str:
    """Choose the first sheet whose table rivals the largest, which passes over contents and summaries."""
    if len(sheets) == 1:
        return sheets[0]
    tables: dict[str, Found] = {}
    for sheet in progress.over(sheets, READING):
        with suppress(UserError):
            tables[sheet] = find_table(book.grid(sheet, progress.cancel_only(0), _GLANCE), ReadOptions())
    shown = {sheet: table for sheet, table in tables.items() if sheet not in book.hidden and len(table.columns) > 1}
    tables = shown or tables
    if not tables:
        return sheets[0]
    largest = max(tables.values(), key=lambda table: _length(table) * len(table.columns))
    return next(sheet for sheet, table in tables.items() if _rivals(table, largest))


def _rivals(table: Found, largest: Found) -> bool:
    shared = {heading.name for heading in table.headings} & {heading.name for heading in largest.headings}
    if table.heading_rows and len(shared) >= _SAME_HEADINGS * len(largest.columns) and len(table.rows) >= _FEWEST_ROWS:
        return True
    return len(table.columns) >= _AS_WIDE * len(largest.columns) and _length(table) >= _AS_LONG * _length(largest)


def _length(table: Found) -> int:
    return min(len(table.rows), _GLANCE)
