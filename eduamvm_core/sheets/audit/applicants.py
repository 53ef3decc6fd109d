"""Find the applicants that an audit names among the rows of a table."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

from eduamvm_core.base.arrays import Ints
from eduamvm_core.base.matching import Listing, identifier_key, is_running_number, match, one_to_one
from eduamvm_core.base.progress import READING, Progress
from eduamvm_core.base.table import Column
from eduamvm_core.sheets.grid import display

_SAMPLE = 200  # of the audit's applicants, to find the columns that name them
_MOSTLY = 0.7  # of the running numbers must lead to their values, or the list has been numbered afresh


class Applicants(NamedTuple):
    """Those who have lines in an audit."""

    row_numbers: Ints  # at the time of the save
    identifiers: list[str]
    names: list[str]


def who_is_in(columns: Sequence[Column], rows: Ints | slice = slice(None)) -> list[str]:
    """For each row, the texts of some columns as one: an identifier, or the parts of a name."""
    parts = [[display(cell).strip() for cell in column.cells(rows).tolist()] for column in columns]
    return parts[0] if len(parts) == 1 else [" ".join(own).strip() for own in zip(*parts, strict=True)]


def find_applicants(
    sought: Applicants,
    columns: Sequence[Column],
    row_numbers: Ints,
    holds_their_values: Callable[[int, int], bool],
    progress: Progress,
) -> Ints:
    """The table's row for each applicant, or -1. `holds_their_values` takes an applicant and a row."""
    found = np.full(len(sought.names), -1)
    identifiers = _identifiers(_sample(sought.identifiers), columns, progress)
    names = _names(_sample(sought.names), columns, progress)
    only_counts = not names and is_running_number(identifiers)
    if not identifiers and not names:
        return found

    def listing(numbers: Ints, own_identifiers: list[str], own_names: list[str]) -> Listing:
        nothing = [""] * len(numbers)
        own_identifiers, own_names = own_identifiers if identifiers else nothing, own_names if names else nothing
        # Namesakes who are still in their rows are themselves. A running number is in its row whoever has it.
        who = zip(numbers.tolist(), own_identifiers, own_names, strict=True)
        return Listing(own_identifiers, own_names, [own if any(own[1:]) and not only_counts else None for own in who])

    before, now = listing(*sought), listing(row_numbers, identifiers, names)
    unmoved = np.minimum(row_numbers.searchsorted(sought.row_numbers), len(row_numbers) - 1)
    if all(who and who == now.contents[row] for who, row in zip(before.contents, unmoved.tolist(), strict=True)):
        return unmoved  # as the matcher would find, but sooner
    pairs = one_to_one(match(before, now, lambda a, b: holds_their_values(a, b) or None, progress), before, now)
    if not only_counts or len(pairs) >= _MOSTLY * len(found):
        found[list(pairs)] = list(pairs.values())
    return found


def _sample(texts: list[str]) -> list[str]:
    given = list(filter(None, texts))
    return given[:: 1 + len(given) // _SAMPLE]


def _identifiers(sample: list[str], columns: Sequence[Column], progress: Progress) -> list[str]:
    """The column that has most of these identifiers, whatever it is called now. Empty if there is none."""
    keys = set(map(identifier_key, sample))
    numbers = [float(key) for key in keys if key.isdecimal()]
    counts = [
        len(keys.intersection(map(identifier_key, column.texts.tolist()))) + int(np.isin(numbers, column.numbers).sum())
        for column in progress.over(columns if keys else (), READING)
    ]
    return who_is_in([columns[int(np.argmax(counts))]]) if 2 * max(counts, default=0) > len(keys) else []


def _names(sample: list[str], columns: Sequence[Column], progress: Progress) -> list[str]:
    """The column that has most of these names, or the two in a row that have their halves. Empty if there is none."""
    cuts = [[(name[:i], name[i + 1 :]) for i, letter in enumerate(name) if letter == " "] for name in sample]
    best, most, before = [], len(sample) / 2, set[str]()
    for j, column in enumerate(progress.over(columns if sample else (), READING)):
        texts = set(map(str.strip, column.texts.tolist()))
        whole = sum(name in texts for name in sample)
        halved = sum(any(first in before and last in texts for first, last in own) for own in cuts)
        if max(whole, halved) > most:
            best, most = [column] if whole >= halved else [columns[j - 1], column], max(whole, halved)
        before = texts
    return who_is_in(best)
