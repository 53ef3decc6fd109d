"""New workbooks that need more than plain cells: looks, formulas with their results, and drop-downs."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from datetime import datetime
from typing import Any, BinaryIO, NamedTuple

import xlsxwriter

from eduamvm_core.base.table import Cell
from eduamvm_core.sheets import limits
from eduamvm_core.sheets.addresses import letters

_PAPER_CODES = {"letter": 1, "a4": 9}


class Formula(NamedTuple):
    """One of the program's own formulas, with the result that shows until it is calculated again."""

    text: str
    result: float


class StyledSheet:
    """A sheet whose rows and columns count from 0. Looks are xlsxwriter's format properties."""

    def __init__(self, book: Any, name: str) -> None:
        self.name, self._book, self._sheet = name, book, book.add_worksheet(name)
        self._formats: dict[str, Any] = {}

    def put(self, row: int, column: int, cell: Cell | Formula, **look: object) -> None:
        """Write a cell. A text stays a text, whatever it looks like."""
        limits.check_excel_rows(row + 1)
        style = self._format(look)
        if isinstance(cell, Formula):
            self._sheet.write_formula(row, column, f"={cell.text}", style, cell.result)
        elif cell is None or cell == "":
            self._sheet.write_blank(row, column, None, style)
        elif not isinstance(cell, str):
            self._sheet.write_number(row, column, cell, style)
        elif cell.startswith("<r>"):  # which xlsxwriter would take for its own markup
            self._sheet.write_rich_string(row, column, cell[0], cell[1], cell[2:], *filter(None, [style]))
        else:
            self._sheet.write_string(row, column, cell, style)

    def put_row(self, row: int, cells: Iterable[Cell | Formula], **look: object) -> None:
        """Write a row's cells from its first column."""
        for column, cell in enumerate(cells):
            self.put(row, column, cell, **look)

    def put_across(self, row: int, first: int, last: int, cell: Cell | Formula, **look: object) -> None:
        """Write one cell over several columns."""
        if last > first:
            self._sheet.merge_range(row, first, row, last, "", self._format(look))
        self.put(row, first, cell, **look)

    def offer(self, row: int, column: int, choices: str) -> None:
        """Give a cell a drop-down of the texts in a range. Another answer can still be typed."""
        self.put(row, column, None, num_format="@")  # or Excel would make a date of the answer 1-2
        self._sheet.data_validation(row, column, row, column, {"validate": "list", "source": choices, "show_error": 0})

    def down(self, column: int, first: int, last: int) -> str:
        """Return the address of some rows of a column, as another sheet's formula needs it."""
        end = f":${letters(column)}${last + 1}" if last > first else ""
        return f"'{self.name}'!${letters(column)}${first + 1}{end}"

    def set_widths(self, widths: Mapping[int, float]) -> None:
        """Set columns' widths, in characters."""
        for column, width in widths.items():
            self._sheet.set_column(column, column, width)

    def set_height(self, row: int, points: float) -> None:
        """Set a row's height, which Excel does not work out for merged cells."""
        self._sheet.set_row(row, points)

    def set_page(self, size: str | None, *, headed: bool) -> None:
        """Print one page wide. A `headed` sheet is a table, whose first row stays in view; any other is a letter."""
        self._sheet.set_paper(_PAPER_CODES[size] if size else 0)
        self._sheet.fit_to_pages(1, 0)
        if headed:
            self._sheet.freeze_panes(1, 0)
            self._sheet.repeat_rows(0)
            self._sheet.set_landscape()
        else:
            self._sheet.hide_gridlines(2)

    def hide(self) -> None:
        """Keep the sheet out of view."""
        self._sheet.hide()

    def _format(self, look: Mapping[str, object]) -> Any:
        if look and (key := repr(look)) not in self._formats:
            self._formats[key] = self._book.add_format(dict(look))
        return self._formats.get(repr(look))


@contextmanager
def styled_workbook(file: BinaryIO, names: Sequence[str]) -> Iterator[list[StyledSheet]]:
    """Give the sheets of a new workbook, which is written when the block ends without an error."""
    book = xlsxwriter.Workbook(file, {"in_memory": True})
    book.set_properties({"created": datetime(2000, 1, 1)})  # so that the same save gives the same bytes
    yield [StyledSheet(book, name) for name in names]
    book.close()
