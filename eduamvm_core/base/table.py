"""The cells of a table as the file holds them, before anything is made of their meaning."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from enum import IntFlag
from typing import NamedTuple

import numpy as np

from eduamvm_core.base.arrays import Floats, Ints, Texts
from eduamvm_core.base.messages import Message

Cell = float | str | bool | None

ADDED = -1  # the position of a column that is not in the source, such as a joined or a calculated one
SPILL_COLUMNS = 3  # past the last heading, into which stray commas may have pushed a row: 1,500,000 makes two


class Mark(IntFlag):
    """What the file says of a cell besides its value."""

    FORMULA = 1
    ERROR = 2  # its text is the error, such as #N/A
    DATE = 4  # a date, time or duration; its text is in ISO form
    BOOLEAN = 8  # its text is TRUE or FALSE
    COVERED = 16  # hidden under a merged cell, whose value it repeats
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
    position: int  # in the sheet; 0 is column A. Or `ADDED`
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
        return Column(self.name, self.position, *own, self.number_format, self.group)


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


@dataclass(frozen=True, eq=False)
class Table:
    """The applicants' rows of one sheet, by column."""

    columns: tuple[Column, ...]
    row_numbers: Ints  # as a spreadsheet shows them; skipped rows leave gaps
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
    def sheet(self) -> str:
        """The name of its sheet; empty where its file has none."""
        return (self.layout and self.layout.sheet) or ""
