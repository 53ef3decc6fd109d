"""Name rows in a question, as the user finds them in the sheet."""

from collections.abc import Callable, Sequence
from typing import TypeVar

from eduamvm_core.base.messages import Message, listing, msg
from eduamvm_core.base.shortening import short
from eduamvm_core.base.table import Table
from eduamvm_core.sheets.grid import display

T = TypeVar("T")

_EXAMPLES = 3
_LONGEST = 40  # letters of a cell that are quoted


def examples(items: Sequence[T], name: Callable[[T], object], most: int = _EXAMPLES) -> Message:
    """List the first few items by name, and say how many more there are."""
    more = [msg("{count:,} more", count=len(items) - most)] if len(items) > most else []
    return listing([*map(name, items[:most]), *more])


def quoted(text: str) -> str:
    """Put a user's text in quotation marks, cut to a length that a sentence can carry."""
    return f"“{short(text, _LONGEST)}”"


def row_named(name: str, text: str) -> Message:
    """Name a row by its name in the file and a text in it."""
    return msg("{text} in row {row}", text=quoted(text), row=name)


def example_rows(table: Table, rows: Sequence[int], columns: Sequence[int] = ()) -> Message:
    """List a few rows, each by its cells in `columns`, or else by its first cell."""
    return examples(rows, lambda row: row_named(table.row_name(row), text_of(table, row, columns)))


def text_of(table: Table, row: int, columns: Sequence[int] = ()) -> str:
    """Return a row's cells in `columns` as one text, or else its first cell."""
    chosen = " ".join(display(table.columns[j].cell(row)) for j in columns).strip()
    return chosen or next(filter(None, (display(column.cell(row)).strip() for column in table.columns)), "")
