"""The different things typed in a column, each read once however many rows hold it."""

from dataclasses import dataclass, field
from functools import cached_property, lru_cache, partial

import numpy as np

from eduamvm_core.base.arrays import Bools, Floats, Ints, Texts
from eduamvm_core.base.numerals import READING_CELLS, Numerals, read_numerals
from eduamvm_core.base.progress import SILENT, Progress, chunks
from eduamvm_core.base.table import Cell, Column, Mark
from eduamvm_core.profiling.levels import level_key
from eduamvm_core.profiling.phrases import Phrases, read_phrases
from eduamvm_core.profiling.tally import Tally

DASHES = frozenset({"-", "--", "---"})
_ERRORS = frozenset({"#n/a", "#ref!", "#value!", "#div/0!", "#name?", "#num!", "#null!", "#spill!", "#calc!"})


@dataclass(frozen=True, eq=False)
class DistinctValues:
    """The column's texts, then its different stored numbers, then what the user says that some of them mean."""

    column: Column
    of_row: Ints  # -1 where the cell is empty, an error, or an estimate of an earlier save
    counts: Ints
    numbers: Floats  # NaN for a word
    words: Texts  # the key of each word; None for a number
    phrases: Phrases
    locked: Bools  # by row: never to be written to
    meant: tuple[float | str, ...] = ()
    _among: dict[frozenset[str], Bools] = field(default_factory=dict, init=False)

    @property
    def numerals(self) -> Numerals:
        """The texts as numbers, and how they are spelled."""
        return self.phrases.numerals

    @property
    def text_count(self) -> int:
        """How many of the values are the file's texts."""
        return len(self.column.texts)

    @property
    def own_count(self) -> int:
        """How many of the values are the file's own. The rest are `meant`."""
        return len(self.counts) - len(self.meant)

    @property
    def mostly_numbers(self) -> bool:
        """Whether more cells hold a number than a word."""
        return bool(self.counts[self.is_number].sum() > self.counts[~self.is_number].sum())

    @cached_property
    def is_number(self) -> Bools:
        """For each value, whether it is a number and no word."""
        return ~np.isnan(self.numbers)

    @cached_property
    def _a_row_of(self) -> Ints:
        rows = np.zeros(len(self.counts) + 1, int)
        rows[self.of_row] = np.arange(len(self.of_row))
        return rows

    def cell(self, place: int) -> Cell:
        """Returns one of the values as the file, or else the user, spells it."""
        if place >= self.own_count:
            return self.meant[place - self.own_count]
        return self.column.cell(int(self._a_row_of[place]))

    def rows_of(self, chosen: Bools) -> Bools:
        """Returns for each row whether it holds one of the chosen values."""
        return np.asarray(np.append(chosen, False)[self.of_row])

    def held_in(self, rows: Bools) -> Bools:
        """Returns for each value whether one of these rows holds it."""
        return np.bincount(self.of_row[rows] + 1, minlength=len(self.counts) + 1)[1:] > 0

    @property
    def vouched_for(self) -> Bools:
        """For each row, whether the user has verified its cell or said what it means. Such a cell is never suspect."""
        return self.marked(Mark.VERIFIED) | (self.of_row >= self.own_count)

    def marked(self, mark: Mark) -> Bools:
        """Returns for each row whether its cell has any of these marks."""
        return np.asarray(self.column.marks & mark.value > 0)

    def key(self, place: int, merge_spellings: bool = True) -> str | float:
        """Returns what tells one of the values from others: its number, or its word without case and spaces."""
        if self.is_number[place]:
            return float(self.numbers[place])
        if merge_spellings:
            return str(self.words[place])
        return str(self.column.texts[place] if place < self.text_count else self.cell(place))

    def among(self, keys: frozenset[str]) -> Bools:
        """Returns for each value whether it is one of these keys, which may be numbers, such as a marker "0"."""
        if keys not in self._among:
            found = np.isin(self.numbers, _numbers_among(keys))
            found[~self.is_number] = np.fromiter(map(keys.__contains__, self.words[~self.is_number].tolist()), bool)
            found[self.own_count :] = False  # what the user means is an answer, whatever it looks like
            self._among[keys] = found
        return self._among[keys]


@lru_cache(64)
def _numbers_among(keys: frozenset[str]) -> Floats:
    numbers = read_numerals(sorted(keys)).values
    return numbers[~np.isnan(numbers)]


def distinct_values(
    column: Column, decimal: str | None = None, usual_decimal: str | None = None, progress: Progress = SILENT
) -> DistinctValues:
    """Returns the column's different values. The two decimal marks are those of `read_numerals`."""
    texts = column.texts
    stored = ~np.isnan(column.numbers)
    stored_numbers, which = np.unique(column.numbers[stored], return_inverse=True)
    of_row = column.text_codes.astype(np.int32)
    of_row[stored] = len(texts) + which
    of_row[column.marks & (Mark.ERROR | Mark.ESTIMATE).value > 0] = -1
    counts = np.bincount(of_row + 1, minlength=len(texts) + len(stored_numbers) + 1)[1:]

    text_counts = counts[: len(texts)]
    read = partial(
        read_numerals, counts=text_counts, decimal=decimal, usual_decimal=usual_decimal, progress=progress.part(0, 0.5)
    )
    phrases = read_phrases(texts.tolist(), text_counts, Tally(stored_numbers, counts[len(texts) :]), column.name, read)
    numerals = phrases.numerals
    numbers = np.concatenate([numerals.values, stored_numbers])
    words = np.full(len(numbers), None, object)
    is_word = np.flatnonzero(np.isnan(numerals.values))
    for some in chunks(len(is_word), 1, progress.part(0.5, 1), READING_CELLS):
        words[is_word[some]] = list(map(level_key, texts[is_word[some]].tolist()))

    # A CSV file holds a spreadsheet's errors as text.
    errors = is_word[np.fromiter(map(_ERRORS.__contains__, words[is_word].tolist()), bool)]
    is_error = np.isin(of_row, errors)
    of_row[is_error], counts[errors] = -1, 0
    locked = is_error | (column.marks & (Mark.ERROR | Mark.FORMULA | Mark.COVERED).value > 0)
    return DistinctValues(column, of_row, counts, numbers, words, phrases, locked)
