"""Which sheet of a workbook holds the table, and which others hold the same."""

import unicodedata
from collections.abc import Iterable
from contextlib import suppress

from eduamvm_core.base.errors import UserError
from eduamvm_core.base.progress import READING, Progress
from eduamvm_core.settings import ReadOptions
from eduamvm_core.sheets.detect.table import Found, find_table
from eduamvm_core.sheets.grid import Book
from eduamvm_core.sheets.marks.spelling import is_heading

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
        return tuple(name for name, table in tables if own.heading_rows and _is_headed(table, _names(own)))

    def options_for(self, sheet: str, headings: list[str], tried: Iterable[ReadOptions]) -> ReadOptions | None:
        """Return the first of the options under which a visible sheet has most of these headings, or all and more."""
        for options in () if sheet in self._book.hidden else tried:
            table = self._glance(sheet, options)
            if table and (_is_headed(table, headings) or _covers(_names(table), headings, share=1)):
                return options
        return None

    def _tables(self, sheets: list[str]) -> dict[str, Found]:
        for sheet in self._progress.over([sheet for sheet in sheets if sheet not in self._glanced], READING):
            self._glanced[sheet] = self._glance(sheet, ReadOptions())
        return {sheet: table for sheet in sheets if (table := self._glanced[sheet])}

    def _glance(self, sheet: str, options: ReadOptions) -> Found | None:
        with suppress(UserError):
            return find_table(self._book.grid(sheet, self._progress.cancel_only(0), _GLANCE), options)
        return None


def heading_key(heading: str) -> str:
    """Return what is left of a heading without case, spaces and a closing full stop."""
    return "".join(unicodedata.normalize("NFKC", heading).casefold().split()).rstrip(".")


def _names(table: Found) -> list[str]:
    return [heading.name for heading in table.headings]


def _covers(headings: list[str], others: list[str], share: float = _SAME_HEADINGS) -> bool:
    """Only sheets with estimates have a column of marks, so that does not count."""
    own, theirs = ({heading_key(name) for name in each if not is_heading(name)} for each in (headings, others))
    return len(own & theirs) >= share * max(len(theirs), 1)


def _is_headed(table: Found, headings: list[str]) -> bool:
    return bool(table.heading_rows) and _covers(_names(table), headings) and _covers(headings, _names(table))


def _rivals(table: Found, largest: Found) -> bool:
    if table.heading_rows and _covers(_names(table), _names(largest)) and len(table.rows) >= _FEWEST_ROWS:
        return True
    return len(table.columns) >= _AS_WIDE * len(largest.columns) and _length(table) >= _AS_LONG * _length(largest)


def _length(table: Found) -> int:
    return min(len(table.rows), _GLANCE)
