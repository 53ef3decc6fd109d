"""Which sheet of a workbook holds the table, and which others hold the same."""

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


class SheetSearch:
    """Glances at the top of a workbook's sheets, at each only once and only if it has to."""

    def __init__(self, book: Book, sheets: list[str], progress: Progress) -> None:
        self._book, self._sheets, self._progress = book, sheets, progress
        self._glanced: dict[str, Found | None] = {}

    def likeliest(self, among: list[str]) -> str:
        """Choose the first sheet whose table rivals the largest, which passes over contents and summaries."""
        tables = self._tables(among) if len(among) > 1 else {}
        shown = {name: table for name, table in tables.items() if name not in self._book.hidden and table.columns[1:]}
        tables = shown or tables
        if not tables:
            return among[0]
        largest = max(tables.values(), key=lambda table: _length(table) * len(table.columns))
        return next(sheet for sheet, table in tables.items() if _rivals(table, largest))

    def like(self, sheet: str) -> tuple[str, ...]:
        """Return the other visible sheets that hold a table with the same headings."""
        others = [other for other in self._sheets if other != sheet and other not in self._book.hidden]
        own = self._tables([sheet]).get(sheet) if others else None
        if not own:
            return ()
        tables = self._tables(others).items()
        return tuple(name for name, table in tables if _has_headings_of(table, own) and _has_headings_of(own, table))

    def _tables(self, sheets: list[str]) -> dict[str, Found]:
        for sheet in self._progress.over([sheet for sheet in sheets if sheet not in self._glanced], READING):
            self._glanced[sheet] = None
            with suppress(UserError):
                grid = self._book.grid(sheet, self._progress.cancel_only(0), _GLANCE)
                self._glanced[sheet] = find_table(grid, ReadOptions())
        return {sheet: table for sheet in sheets if (table := self._glanced[sheet])}


def _has_headings_of(table: Found, other: Found) -> bool:
    own, theirs = ({heading.name.casefold() for heading in each.headings} for each in (table, other))
    return bool(table.heading_rows) and len(own & theirs) >= _SAME_HEADINGS * len(other.columns)


def _rivals(table: Found, largest: Found) -> bool:
    if _has_headings_of(table, largest) and len(table.rows) >= _FEWEST_ROWS:
        return True
    return len(table.columns) >= _AS_WIDE * len(largest.columns) and _length(table) >= _AS_LONG * _length(largest)


def _length(table: Found) -> int:
    return min(len(table.rows), _GLANCE)
