"""Choose the columns that say who an applicant is: one identifier, and the name."""

import re
from collections import Counter
from collections.abc import Sequence

import numpy as np

from eduamvm_core.base.arrays import Ints
from eduamvm_core.base.matching import is_running_number
from eduamvm_core.base.table import Column, Mark, Table
from eduamvm_core.profiling.headings import Hint, hints
from eduamvm_core.profiling.profile import ColumnProfile, Naming
from eduamvm_core.settings import Kind
from eduamvm_core.sheets.grid import display

_SAMPLE = 2000  # rows
_NEARLY_ALL = 0.9
_CODE_WORDS = 3  # codes share a few prefixes, such as APP; more words than that may be names
_TELEPHONE = re.compile(r"\+[\d ()-]{8,}|(0\d{1,4}|\(\d{2,4}\))([ -]\d{3,4}){2,}")
_PERSONAL_NAME = re.compile(r"[^\W\d_][^\d@:/]{0,30}(?: [^\d@:/ ]{1,30}){1,5}")


def choose_naming(table: Table, columns: Sequence[ColumnProfile], chosen: Sequence[str] = ()) -> Naming:
    """The best identifier, and the column of names with its other half where first and last names stand apart.

    Those of the user's `chosen` columns that the table has win. The first that holds codes is then the identifier.
    """
    places = {column.name: j for j, column in enumerate(columns)}
    if own := [places[name] for name in dict.fromkeys(chosen) if name in places]:
        coded = next((j for j in own if columns[j].kind is Kind.IDENTIFIER or _holds_digits(table.columns[j])), None)
        return Naming(coded, tuple(j for j in own if j != coded))
    identifiers = [j for j, column in enumerate(columns) if column.kind is Kind.IDENTIFIER]
    identifier = max(identifiers, key=lambda j: _merit(table.columns[j]), default=None)
    worded = [
        j for j, c in enumerate(columns) if j != identifier and not c.kind.is_numeric and c.kind is not Kind.EMPTY
    ]
    worded = [j for j in worded if not holds_addresses(table.columns[j])]  # even under a heading such as “Username”
    parts = [j for j in worded if Hint.NAME_PART in hints(columns[j].name)]
    named = [j for j in worded if Hint.PERSON in hints(columns[j].name) and (columns[j].set_aside or j in parts)]
    named = named or [j for j in worded if columns[j].kind is Kind.TEXT and holds_names(table.columns[j])]
    if not named:
        return Naming(identifier)
    first = named[0]
    return Naming(identifier, (first, first + 1) if {first, first + 1} <= set(parts) else (first,))


def cell_texts(column: Column, rows: Ints | slice = slice(None)) -> list[str]:
    """A column's cells as plain texts, without the spaces around them."""
    return [display(cell).strip() for cell in column.cells(rows).tolist()]


def names_of(table: Table, columns: Sequence[int], rows: Ints | slice = slice(None)) -> list[str]:
    """Each applicant's name, from the columns that hold its parts."""
    parts = [cell_texts(table.columns[j], rows) for j in columns] or [[""] * len(table.row_numbers[rows])]
    return parts[0] if len(parts) == 1 else [" ".join(own).strip() for own in zip(*parts, strict=True)]


def _merit(column: Column) -> tuple[bool, bool, bool]:
    """One that nearly everyone has to themselves comes first, a number before an e-mail, and a running number last."""
    texts = _sample(column)
    different = len(set(texts) - {""})
    real = not counts_rows(column) and different > len(texts) / 2
    return real, different > _NEARLY_ALL * len(texts), not holds_addresses(column)


def counts_rows(column: Column) -> bool:
    """Whether a column is a running number."""
    return is_running_number(_sample(column), len(column.marks))


def holds_addresses(column: Column) -> bool:
    """Whether a column holds e-mail addresses, under any heading."""
    texts = [text for text in _sample(column) if text]
    return sum("@" in text for text in texts) > len(texts) / 2


def is_anonymous(column: Column) -> bool:
    """Whether identifiers give no name away: they are codes, and neither addresses nor such as “ani.lestari21”."""
    cells = cell_texts(column)
    words = Counter(word.casefold() for text in cells for word in re.findall(r"[^\W\d_]{3,}", text))
    only_prefixes = len(words) <= _CODE_WORDS and 1 not in words.values()
    return _holds_digits(column) and only_prefixes and not is_personal(column)


def is_personal(column: Column) -> bool:
    """Whether identifiers are addresses, or telephone or national numbers, which are not the office's to publish."""
    cells = cell_texts(column)
    dialled = sum(bool(_TELEPHONE.fullmatch(text)) for text in cells) > len(cells) / 2
    return dialled or Hint.PERSONAL_NUMBER in hints(column.name) or any("@" in text for text in cells)


def _holds_digits(column: Column) -> bool:
    texts = [text for text in _sample(column) if text]
    return sum(any(map(str.isdigit, text)) for text in texts) > len(texts) / 2


def _sample(column: Column) -> list[str]:
    rows = np.flatnonzero(column.marks & Mark.LEFT_OUT.value == 0)
    return cell_texts(column, rows[:: 1 + len(rows) // _SAMPLE])


def holds_names(column: Column) -> bool:
    """Whether a column holds names, under any heading: a few capitalised words in nearly every row."""
    texts = _sample(column)
    personal = sum(bool(_PERSONAL_NAME.fullmatch(text)) and not text.split()[-1].islower() for text in texts)
    return personal > _NEARLY_ALL * len(texts)
