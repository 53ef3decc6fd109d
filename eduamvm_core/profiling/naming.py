"""Choose the columns that say who an applicant is: one identifier, and the name."""

import re
from collections.abc import Sequence

from eduamvm_core.base.matching import is_running_number
from eduamvm_core.base.table import Column, Table
from eduamvm_core.profiling.headings import Hint, hints
from eduamvm_core.profiling.profile import ColumnProfile, Naming
from eduamvm_core.settings import Kind
from eduamvm_core.sheets.grid import display

_SAMPLE = 2000  # rows
_NEARLY_ALL = 0.9
_PERSONAL_NAME = re.compile(r"[^\W\d_][^\d@:/]{0,30}(?: [^\d@:/ ]{1,30}){1,5}")


def choose_naming(table: Table, columns: Sequence[ColumnProfile]) -> Naming:
    """The best identifier, and the column of names with its other half where first and last names stand apart."""
    identifiers = [j for j, column in enumerate(columns) if column.kind is Kind.IDENTIFIER]
    identifier = max(identifiers, key=lambda j: _merit(table.columns[j]), default=None)
    worded = [
        j for j, c in enumerate(columns) if j != identifier and not c.kind.is_numeric and c.kind is not Kind.EMPTY
    ]
    parts = [j for j in worded if Hint.NAME_PART in hints(columns[j].name)]
    named = [j for j in worded if Hint.PERSON in hints(columns[j].name) and (columns[j].set_aside or j in parts)]
    named = named or [j for j in worded if columns[j].kind is Kind.TEXT and _holds_names(table.columns[j])]
    if not named:
        return Naming(identifier)
    first = named[0]
    return Naming(identifier, (first, first + 1) if {first, first + 1} <= set(parts) else (first,))


def cell_texts(column: Column, rows: slice = slice(None)) -> list[str]:
    """A column's cells as plain texts, without the spaces around them."""
    return [display(cell).strip() for cell in column.cells(rows).tolist()]


def names_of(table: Table, columns: Sequence[int]) -> list[str]:
    """Each applicant's name, from the columns that hold its parts."""
    parts = [cell_texts(table.columns[j]) for j in columns] or [[""] * len(table)]
    return parts[0] if len(parts) == 1 else [" ".join(own).strip() for own in zip(*parts, strict=True)]


def _merit(column: Column) -> tuple[bool, bool]:
    """One that nearly everyone has to themselves comes first, and a running number last."""
    texts = _sample(column)
    different = len(set(texts) - {""})
    return not counts_rows(column) and different > len(texts) / 2, different > _NEARLY_ALL * len(texts)


def counts_rows(column: Column) -> bool:
    """Whether a column is a running number."""
    return is_running_number(_sample(column), len(column.marks))


def _sample(column: Column) -> list[str]:
    return cell_texts(column, slice(None, None, 1 + len(column.marks) // _SAMPLE))


def _holds_names(column: Column) -> bool:
    """Under a heading in any language: a few capitalised words in nearly every row."""
    texts = _sample(column)
    personal = sum(bool(_PERSONAL_NAME.fullmatch(text)) and not text.split()[-1].islower() for text in texts)
    return personal > _NEARLY_ALL * len(texts)
