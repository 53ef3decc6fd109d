"""What the cells of each column usually look like, before anything is made of their meaning."""

from collections import Counter
from collections.abc import Sequence
from functools import cached_property

import numpy as np

from eduamvm_core.base.arrays import Bools, Floats, Ints
from eduamvm_core.profiling.distinct_values import DistinctValues
from eduamvm_core.profiling.markers import blank_markers
from eduamvm_core.settings import ColumnSettings
from eduamvm_core.sheets.grid import display

_SAMPLE = 2000  # rows
_USUAL = (0.1, 0.9)  # quantiles, which a tenth of odd rows cannot move far
_FAR = 4  # times beyond the usual sizes, from which a number looks like another column's
_MOSTLY = 0.6  # of a column's cells: numbers among so many words are a column of numbers with remarks
_VARIED = 0.5  # different words per cell, from which a column holds names and not levels
_RARE = 0.05  # of a column's cells, below which a way of writing is not its own
_FAMILIAR = 3  # cells with one word, from which it is an answer that the column gets
_LARGEST = 1e100  # keeps sums finite
FITS, MISFITS = 1, -1


class ColumnForm:
    """A column's cells as numbers and words, and the sizes and ways of writing that are usual in it."""

    def __init__(self, distinct: DistinctValues, sample: Ints) -> None:
        self._distinct, self._sample = distinct, sample
        is_word = ~distinct.is_number & ~distinct.among(blank_markers(distinct, ColumnSettings(), among_numbers=True))
        self._numbers = np.append(distinct.numbers.clip(-_LARGEST, _LARGEST), np.nan)
        self._is_word = np.append(is_word, False)
        numbers, words = np.count_nonzero(~np.isnan(self.numbers(sample))), np.count_nonzero(self.is_word(sample))
        self.holds_numbers = bool(numbers > _MOSTLY * (numbers + words))
        self.holds_only_words = bool(numbers < _RARE * words)

    def numbers(self, rows: Ints | slice = slice(None)) -> Floats:
        """Return each row's number, or NaN."""
        return np.asarray(self._numbers[self._distinct.of_row[rows]])

    def is_word(self, rows: Ints | slice = slice(None)) -> Bools:
        """Whether each row holds text that is neither a number nor a blank marker."""
        return np.asarray(self._is_word[self._distinct.of_row[rows]])

    def is_given(self, rows: Ints) -> Bools:
        """Whether each row holds a number or a word."""
        return self.is_word(rows) | ~np.isnan(self.numbers(rows))

    def is_alone(self, row: int) -> bool:
        """Whether no other row holds this row's value."""
        return bool(self._distinct.counts[self._distinct.of_row[row]] == 1)

    def is_empty(self, rows: Ints) -> Bools:
        """Whether each row holds nothing at all, not even a dash."""
        return np.asarray(self._distinct.of_row[rows] < 0)

    def words(self, rows: Ints) -> list[str]:
        """Return the keys of the words that these rows hold."""
        return list(self._distinct.words[self._distinct.of_row[rows]])

    def text(self, row: int) -> str:
        """Return a cell as it was typed, without the spaces around it."""
        return display(self._distinct.column.cell(row)).strip()

    def learn_from(self, sample: Ints) -> None:
        """Take the usual sizes and words from these rows alone. Call it before asking what fits."""
        self._sample = sample

    def number_fit(self, numbers: Floats) -> Ints:
        """Say of each number whether it `FITS` here, `MISFITS`, or tells nothing (0), as a blank or a zero does."""
        sizes, (low, high) = np.abs(numbers), self.usual_sizes
        if not self.holds_numbers:
            return np.where(np.isnan(numbers), 0, MISFITS * self.holds_only_words)
        far = max(_FAR, high / low)  # a column that spreads widely has long tails too
        fits, misfits = (sizes >= low / _FAR) & (sizes <= high * _FAR), (sizes < low / far) | (sizes > high * far)
        return np.select([fits, misfits & (sizes > 0)], [FITS, MISFITS], 0)

    def word_fit(self, words: Sequence[str]) -> Ints:
        """Say the same of each word's key."""
        seen = np.fromiter(map(self._seen.__getitem__, words), int, len(words))
        if self.holds_numbers:
            return np.where(seen >= _FAMILIAR, 0, MISFITS)
        return np.where((seen > 1) | self.is_varied, FITS, MISFITS * self._has_fixed_levels)

    def misfits(self, rows: Ints) -> Bools:
        """Whether each row's own cell misfits."""
        misfits = self.number_fit(self.numbers(rows)) == MISFITS
        if self.holds_numbers or self._has_fixed_levels:
            worded = self.is_word(rows)
            _, first, which = np.unique(self._distinct.of_row[rows[worded]], return_index=True, return_inverse=True)
            misfits[worded] = (self.word_fit(self.words(rows[worded][first])) == MISFITS)[which]
        return np.asarray(misfits)

    def is_odd(self, row: int) -> bool:
        """Whether a row's word is unlike the column's: among numbers, no level of it, or written otherwise."""
        if self.is_alone(row) and not self.is_varied:
            return True
        others = self._styles[_style(self.text(row))] - (row in self._sample)
        return self.holds_numbers or others < _RARE * self._styles.total()

    @cached_property
    def usual_sizes(self) -> tuple[float, float]:
        """Between which most of the numbers lie, signs and zeros apart."""
        sizes = np.abs(self.numbers(self._sample))
        low, high = np.quantile(sizes[sizes > 0], _USUAL, method="nearest") if (sizes > 0).any() else (1, 1)
        return float(low), float(high)

    @cached_property
    def is_varied(self) -> bool:
        """Whether the words are mostly different, as names and identifiers are."""
        return len(self._seen) > _VARIED * self._seen.total()

    @cached_property
    def _has_fixed_levels(self) -> bool:
        return sum(times == 1 for times in self._seen.values()) < _RARE * self._seen.total()

    @cached_property
    def _seen(self) -> Counter[str]:
        return Counter(self.words(self._sample[self.is_word(self._sample)]))

    @cached_property
    def _styles(self) -> Counter[tuple[bool, ...]]:
        return Counter(_style(self.text(row)) for row in self._sample[self.is_word(self._sample)].tolist())


def column_forms(columns: Sequence[DistinctValues], rows: Ints) -> list[ColumnForm]:
    """Describe each column by a sample of these rows, less any that are askew if enough remain."""
    sample = rows[:: 1 + len(rows) // _SAMPLE]
    forms = [ColumnForm(column, sample) for column in columns]
    askew = np.any([np.zeros(len(sample), bool), *(f.is_word(sample) for f in forms if f.holds_numbers)], axis=0)
    if askew.mean() < 1 - _MOSTLY:
        for form in forms:
            form.learn_from(sample[~askew])
    return forms


def _style(text: str) -> tuple[bool, ...]:
    return any(map(str.isdigit, text)), " " in text, text.isupper(), text.endswith(":")
