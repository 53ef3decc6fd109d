"""Find an applicant by what the user types: exactly, to act on them, or loosely, to look through a list."""

import re
import unicodedata
from functools import cached_property
from weakref import WeakKeyDictionary

import numpy as np

from eduamvm_core.base.arrays import Bools, Ints
from eduamvm_core.base.errors import UserError
from eduamvm_core.base.matching import identifier_key, name_key
from eduamvm_core.base.messages import msg, tr
from eduamvm_core.base.shortening import some_of
from eduamvm_core.dataset.dataset import Dataset
from eduamvm_core.profiling.naming import cell_texts, counts_rows, names_of
from eduamvm_core.profiling.profile import Profile
from eduamvm_core.settings import Kind

_MOST_NAMED = 5
_DIGITS = re.compile("[0-9]+")
_LONGEST_NUMBER = 20


def applicant_named(dataset: Dataset, typed: str) -> int:
    """Return a row of the one person who has this identifier, or else this name. Raise a `UserError` otherwise."""
    table, rows = dataset.table, _rows_named(dataset, typed) if typed.strip() else []
    rows = [row for row in rows if row not in table.left_out] or rows
    if not rows:
        raise UserError(msg("No applicant has the identifier or the name “{typed}”.", typed=typed))
    if len(set(dataset.profile.person[rows].tolist())) > 1:
        each = [tr("{who} in row {row}", who=dataset.identity.label(row), row=table.row_name(row)) for row in rows]
        raise UserError(
            msg(
                "“{typed}” fits several applicants: {names}. Give an identifier that only one of them has.",
                typed=typed,
                names=some_of(each, _MOST_NAMED),
            )
        )
    return rows[-1]


class NameIndex:
    """The applicants' names and identifiers, prepared once so that each search is quick."""

    def __init__(self, dataset: Dataset) -> None:
        table, naming = dataset.table, dataset.profile.naming
        columns = dict.fromkeys([*naming.columns, *_identifiers(dataset)])
        parts = [cell_texts(table.columns[j]) for j in columns]
        if not naming.columns:
            parts.insert(0, list(map(dataset.identity.label, range(len(table)))))
        self.texts = [_plain(" ".join(own)) for own in zip(*parts, strict=True)]  # each starts as its label does

    @cached_property
    def turns(self) -> Ints:
        """Each row's turn in alphabetical order, in which A2 comes before A10."""
        padded = [_DIGITS.sub(lambda number: number[0].zfill(_LONGEST_NUMBER), text) for text in self.texts]
        return np.argsort(sorted(range(len(padded)), key=padded.__getitem__))

    def holding(self, typed: str) -> Bools:
        """Return which rows have every typed word somewhere, whatever its case and accents."""
        found = np.ones(len(self.texts), bool)
        for word in _plain(typed).split():
            found &= np.fromiter((word in text for text in self.texts), bool, len(self.texts))
        return found


_indexes: WeakKeyDictionary[Profile, NameIndex] = WeakKeyDictionary()


def name_index(dataset: Dataset) -> NameIndex:
    """Return the dataset's index, which is kept for as long as its profile is."""
    if dataset.profile not in _indexes:
        _indexes[dataset.profile] = NameIndex(dataset)
    return _indexes[dataset.profile]


def _identifiers(dataset: Dataset) -> list[int]:
    """The one that names applicants comes first. Of the others, a running number identifies nobody."""
    first, columns = dataset.profile.naming.identifier, dataset.table.columns
    kinds = zip(dataset.profile.columns, columns, strict=False)
    others = [j for j, (own, cells) in enumerate(kinds) if own.kind is Kind.IDENTIFIER and not counts_rows(cells)]
    return list(dict.fromkeys(others if first is None else [first, *others]))


def _rows_named(dataset: Dataset, typed: str) -> list[int]:
    table, naming, key = dataset.table, dataset.profile.naming, identifier_key(typed)
    for j in _identifiers(dataset):
        texts = cell_texts(table.columns[j])
        if rows := [row for row, text in enumerate(texts) if identifier_key(text) == key]:
            return [row for row in rows if texts[row] == typed.strip()] or rows
    if not naming.columns:
        return [row for name, row in table.rows_by_name().items() if name == typed.strip()]
    words = name_key(typed)
    return [row for row, name in enumerate(names_of(table, naming.names)) if words and name_key(name) == words]


def _plain(text: str) -> str:
    if text.isascii():
        return text.lower()
    return "".join(
        letter for letter in unicodedata.normalize("NFKD", text.casefold()) if not unicodedata.combining(letter)
    )
