"""The cells of a table as the file holds them, before anything is made of their meaning."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from enum import IntFlag
from typing import NamedTuple

import numpy as np

from eduamvm_core.base.arrays import Bools, Floats, Ints, Texts
from eduamvm_core.base.messages import Message

Cell = float | str | bool | None

ADDED = -1  # the position of a column that is not in the source, such as a joined or a calculated one
SHEET_SPAN = 10**9  # more rows than any sheet has: see `Table.row_numbers`
SPILL_COLUMNS = 3  # past the last heading, into which stray commas may have pushed a row: 1,500,000 makes two


class Mark(IntFlag):
    """What the file says of a cell besides its value."""

    FORMULA = 1
    ERROR = 2  # its text is the error, such as #N/A
    DATE = 4  # a date, time or duration; its text is in ISO form
    BOOLEAN = 8  # its text is TRUE or FALSE
    COVERED = 16  # hidden under a merged cell, whose value it repeats; or empty, since its sheet lacks the column
    ESTIMATE = 32  # estimated by an earlier save of ours, and not changed since
    VERIFIED = 64  # not in the file yet: the user has entered it as the true value
    LEFT_OUT = 128  # only while profiling: emptied, because its row is left out


class Origin(NamedTuple):
    """The cell of a file that a value was read from."""

    file: str
    sheet: str  # empty in a CSV file
    row: int  # as a spreadsheet shows it
    column: int  # 0 is column A


@dataclass(frozen=True, eq=False)
class Column:
    """One column's cells, each a stored number, a text, or empty. In a CSV file none is a stored number.

    Texts are kept once each, so reading them costs by the number of different texts, not of rows.
    """

    name: str  # unique in its table
    position: int  # in the sheet; 0 is column A. Or `ADDED`. With several sheets, `Table.parts` has the positions
    numbers: Floats  # NaN where the cell holds no stored number
    text_codes: Ints  # index into `texts`; -1 where the cell holds no text
    texts: Texts  # exactly as typed, spaces and all
    marks: Ints  # `Mark` bits
    number_format: str = ""  # the Excel format of most of its numbers, such as #,##0
    group: str = ""  # merged headings above its own, where they are not part of `name`
    replaced: Mapping[int, Cell] = field(default_factory=dict)  # by row: what the file has under a verified cell
    copied: frozenset[int] = frozenset()  # rows whose verified cell repeats the one above
    origins: Mapping[int, Origin] = field(default_factory=dict)  # by row: of verified values that came from a file
    formula: str = ""  # the one that the workbook has in its rows, with headings in brackets for their cells
    date_format: str = ""  # the Excel format of most of its dates

    @property
    def holds_something(self) -> Bools:
        """For each row, whether its cell is not empty."""
        return np.asarray((self.text_codes >= 0) | ~np.isnan(self.numbers))

    def cell(self, row: int) -> Cell:
        """Return a row's cell, or None if it is empty."""
        code = self.text_codes[row]
        if code < 0:
            return None if np.isnan(self.numbers[row]) else float(self.numbers[row])
        text: str = self.texts[code]
        return text == "TRUE" if self.marks[row] & Mark.BOOLEAN.value else text

    def cells(self, rows: Ints | slice = slice(None)) -> Texts:
        """Return the cells of many rows at once."""
        cells = cells_of(self.numbers[rows], self.text_codes[rows], self.texts)
        boolean = (self.marks[rows] & Mark.BOOLEAN.value > 0) & (self.text_codes[rows] >= 0)
        cells[boolean] = cells[boolean] == "TRUE"
        return cells

    def of_rows(self, rows: Ints) -> "Column":
        """A column of just these rows, which keeps only their texts."""
        used, codes = np.unique(np.append(-1, self.text_codes[rows]), return_inverse=True)
        own = self.numbers[rows], codes[1:] - 1, self.texts[used[1:]], self.marks[rows]
        return Column(self.name, self.position, *own, self.number_format, self.group, date_format=self.date_format)


def cells_of(numbers: Floats, text_codes: Ints, texts: Texts) -> Texts:
    """Put stored numbers and coded texts together as one array of cells."""
    cells = np.full(numbers.shape, None, object)
    stored, typed = ~np.isnan(numbers), text_codes >= 0
    cells[stored], cells[typed] = numbers[stored], texts[text_codes[typed]]
    return cells


@dataclass(frozen=True, eq=False)
class Surroundings:
    """What the file holds besides the table's cells. Rows are numbered as a spreadsheet shows them."""

    hidden: Ints = field(default_factory=lambda: np.empty(0, int))  # rows, by hand or by a filter
    spilled: Mapping[int, tuple[Cell, ...]] = field(default_factory=dict)  # by row: its cells past the last heading
    passed_over: Mapping[int, str] = field(default_factory=dict)  # the first text of unread rows that may be applicants
    like_sheets: tuple[str, ...] = ()  # others with the same headings; looked for only where no sheet was named


@dataclass(frozen=True)
class Layout:
    """Where in its file the table was found. Rows are numbered as a spreadsheet shows them."""

    format: str  # xlsx, xlsm, xls, ods or csv: what the bytes are, whatever the name says
    sheet: str | None  # None in a CSV file
    sheets: tuple[str, ...]
    header_row: int
    header_depth: int  # 0 where the table has no headings
    cell_range: str  # the data below the headings, such as A6:G245
    encoding: str | None
    separator: str | None
    summary: Message  # one line on what was understood and what was left out
    surroundings: Surroundings = field(default_factory=Surroundings, compare=False)
    marks_columns: tuple[int, ...] = ()  # positions of the columns `Estimated` that an earlier save added
    columns_beside: tuple[int, ...] = ()  # and of those right of the table that hold anything else in its rows
    # Where several sheets were read as one table. What the fields above say of places is then about `sheet` alone.
    parts: tuple["SheetPart", ...] = ()
    sheet_column: str | None = None  # the heading of the added column that holds each row's sheet


class OwnColumn(NamedTuple):
    """A column as one of several sheets has it."""

    name: str
    position: int
    number_format: str


@dataclass(frozen=True)
class SheetPart:
    """One of several sheets that were read as one table."""

    layout: Layout
    base: int  # what is added to its row numbers
    columns: Mapping[int, OwnColumn]  # by the table's column, in the sheet's order

    @property
    def sheet(self) -> str:
        return self.layout.sheet or ""


@dataclass(frozen=True, eq=False)
class Table:
    """The applicants' rows of one sheet, or of several below one another, by column."""

    columns: tuple[Column, ...]
    # Ascending, as a spreadsheet shows them; skipped rows leave gaps. With several sheets, the nth of the workbook
    # adds n times `SHEET_SPAN`, which keeps them apart. So the user is shown `row_name`, and never one of these.
    row_numbers: Ints
    layout: Layout | None = None  # None for a table that came from no file
    left_out: frozenset[int] = frozenset()  # rows that the user has taken out of the round
    kept: frozenset[int] = frozenset()  # rows that the user has confirmed as applicants, just as they are

    def __len__(self) -> int:
        return len(self.row_numbers)

    @property
    def in_source(self) -> "Table":
        """The table without its added columns, which always come last."""
        return replace(self, columns=tuple(column for column in self.columns if column.position != ADDED))

    @property
    def unjoined(self) -> "Table":
        """The table as its own file gives it: `in_source`, with any column of sheets."""
        sheets = self.layout and self.layout.sheet_column
        return replace(self, columns=tuple(c for c in self.columns if c.position != ADDED or c.name == sheets))

    @property
    def sheet(self) -> str:
        """The name of its sheet, or of the one whose headings several go by; empty where its file has none."""
        return (self.layout and self.layout.sheet) or ""

    @property
    def parts(self) -> tuple[SheetPart, ...]:
        """Its sheets, in the order of their rows, if it was read from several."""
        return self.layout.parts if self.layout else ()

    def rows_from(self, part: SheetPart) -> slice:
        """Return the rows that one of its sheets gave."""
        return slice(*self.row_numbers.searchsorted([part.base, part.base + SHEET_SPAN]).tolist())

    def place(self, row: int) -> tuple[str, int]:
        """Return a row's sheet, and its number there."""
        return place_numbered(self.row_numbers.item(row), self.layout)

    def row_name(self, row: int) -> str:
        """Name a row for the user: 12, or Law!12 in a table of several sheets."""
        return name_numbered(self.row_numbers.item(row), self.layout)

    def row_cell(self, row: int) -> Cell:
        """Return `row_name` for a cell of a spreadsheet, where a bare number is a number."""
        return self.row_name(row) if self.parts else float(self.row_numbers[row])

    def rows_by_name(self) -> dict[str, int]:
        """Return the rows by `row_name`. That of a single sheet is also found as Law!12."""
        names = {self.row_name(row): row for row in range(len(self))}
        return names if self.parts else names | {f"{self.sheet}!{name}": row for name, row in names.items()}

    def part_of(self, row: int) -> SheetPart | None:
        """Return the sheet that gave a row, if there are several."""
        return next((part for part in self.parts if 0 < self.row_numbers.item(row) - part.base < SHEET_SPAN), None)

    def lacks(self, row: int, j: int) -> bool:
        """Whether a cell has no place in the file, since its column is only in other sheets than its row."""
        part = self.part_of(row)
        return part is not None and j not in part.columns and self.columns[j].position != ADDED


def place_numbered(number: int, layout: Layout | None) -> tuple[str, int]:
    """Return the sheet and the row that one of `Table.row_numbers` stands for."""
    if layout and layout.parts:
        return layout.sheets[number // SHEET_SPAN - 1], number % SHEET_SPAN
    return (layout and layout.sheet) or "", number


def name_numbered(number: int, layout: Layout | None) -> str:
    """Name the row that one of `Table.row_numbers` stands for, much as a formula would."""
    sheet, own = place_numbered(number, layout)
    return f"{sheet}!{own}" if layout and layout.parts else str(own)
