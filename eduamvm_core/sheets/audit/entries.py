"""What an earlier audit says was put where, in arrays, and which cells of a column hold those values."""

from collections import defaultdict
from collections.abc import Sequence
from math import isfinite, nan
from typing import NamedTuple

import numpy as np

from eduamvm_core.base.arrays import Bools, Floats, Ints
from eduamvm_core.base.numerals import read_numerals
from eduamvm_core.base.progress import READING, Progress, chunks
from eduamvm_core.base.table import Cell, Column, Mark
from eduamvm_core.sheets.audit.applicants import Applicants
from eduamvm_core.sheets.grid import display

_ESTIMATED = "estimated"
_FILLED = (_ESTIMATED, "deduced", "verified")


class Values:
    """Numbers the different values, setting aside their spelling and the last digits of arithmetic."""

    def __init__(self, cells: Sequence[Cell]) -> None:
        numbers = _rounded(np.fromiter(map(number_in, cells), float, len(cells)))
        self._numbers = np.unique(numbers[~np.isnan(numbers)])
        self._words: dict[str, int] = {}
        self.keys = self._of_numbers(numbers)
        for i in np.flatnonzero(np.isnan(numbers)).tolist():
            self.keys[i] = self._words.setdefault(_word(cells[i]), len(self._numbers) + len(self._words))

    def held_by(self, column: Column, progress: Progress) -> Ints:
        """For each cell, which of the values it holds, or -1."""
        texts = column.texts.tolist()
        of_text = np.full(len(texts) + 1, -1)
        for some in chunks(len(texts), 1, progress, READING):
            of_text[:-1][some] = self._of_texts(texts[some])
        if len(self._numbers):
            for decimal in ".,":  # 1.500 has two readings, and the user may have chosen either
                typed = read_numerals(texts, decimal=decimal, progress=progress).values
                for scale in (1, 0.01) if "%" in column.number_format else (1,):  # "85%" typed among cells of 0.85
                    of_text[:-1] = np.where(of_text[:-1] < 0, self._of_numbers(typed * scale), of_text[:-1])
        held = of_text[column.text_codes]
        stored = ~np.isnan(column.numbers)
        held[stored] = self._of_numbers(column.numbers[stored])
        return np.where(column.marks & Mark.FORMULA.value, -1, held)

    def _of_texts(self, texts: list[str]) -> Ints:
        keys = self._of_numbers(np.fromiter(map(number_in, texts), float, len(texts)))
        return np.maximum(keys, [self._words.get(_word(text), -1) for text in texts]) if self._words else keys

    def _of_numbers(self, numbers: Floats) -> Ints:
        numbers = _rounded(numbers)
        places = self._numbers.searchsorted(numbers)
        return np.where(np.append(self._numbers, nan)[places] == numbers, places, -1)


class ColumnEntries(NamedTuple):
    """An entry for each filled cell, in the order of the rows."""

    places: Ints  # among the audit's lines
    row_numbers: Ints
    estimated: Bools
    keys: Ints  # of the values
    values: Values
    applicants: Ints  # indices into the audit's


class Entries(NamedTuple):
    """All the lines of an audit that put a value into a cell."""

    columns: dict[str, ColumnEntries]
    applicants: Applicants


def entries_of(coded: Ints, cells: Sequence[Cell], progress: Progress) -> Entries:
    """Sort an audit's lines by column. `coded` has their row, column, status, value, identifier and name in `cells`."""
    rows, columns, statuses, values, identifiers, names = coded.T
    different, which = np.unique(rows, return_inverse=True)
    numbers = np.empty(len(different))
    for some in chunks(len(different), 1, progress, READING):
        numbers[some] = [number_in(cells[code]) for code in different[some].tolist()]
    numbers = numbers[which]
    codes = {cells[code]: code for code in np.unique(statuses).tolist()}
    # A line that someone has typed over accounts for nothing.
    filled = np.flatnonzero(
        np.isin(statuses, [codes.get(status, -1) for status in _FILLED]) & (np.abs(numbers) < 2**31)
    )
    row_numbers, first = np.unique(numbers[filled].astype(int), return_index=True)
    who = ([display(cells[code]).strip() for code in own[filled[first]].tolist()] for own in (identifiers, names))
    applicants = Applicants(row_numbers, *who)
    filled = filled[np.argsort(columns[filled], kind="stable")]
    parts = defaultdict(list)
    for part in np.split(filled, np.flatnonzero(np.diff(columns[filled])) + 1) if len(filled) else ():
        parts[display(cells[columns[part[0]]])].append(part)
    entries = {}
    for name in progress.over(list(parts), READING):
        places = np.concatenate(parts[name])
        places = places[np.argsort(numbers[places], kind="stable")]
        different, which = np.unique(values[places], return_inverse=True)
        own = Values([cells[code] for code in different.tolist()])
        estimated = statuses[places] == codes.get(_ESTIMATED, -1)
        at = numbers[places].astype(int)
        entries[name] = ColumnEntries(places, at, estimated, own.keys[which], own, row_numbers.searchsorted(at))
    return Entries(entries, applicants)


def number_in(cell: Cell) -> float:
    """The plain number in a cell, with either decimal mark, or else NaN."""
    try:
        number = float(cell.replace(",", ".") if isinstance(cell, str) else display(cell))
    except ValueError:
        return nan
    return number if isfinite(number) else nan


def _word(cell: Cell) -> str:
    return " ".join(display(cell).casefold().split())


def _rounded(numbers: Floats) -> Floats:
    """To 12 significant digits."""
    numbers = numbers.clip(-1e300, 1e300)
    scale = 10 ** (11 - np.floor(np.log10(np.maximum(np.abs(numbers), 1e-280))))
    return np.asarray(np.round(numbers * scale) / scale)
