"""Rows that sum up other rows, with or without a label that says so."""

from collections.abc import Callable
from itertools import compress

import numpy as np

from eduamvm_core.base.arrays import Bools, Floats, Ints
from eduamvm_core.base.progress import READING, Progress, chunks
from eduamvm_core.base.table import Mark
from eduamvm_core.sheets.detect import words
from eduamvm_core.sheets.detect.survey import ColumnSample, Shape, Survey, SurveyedCell

_TAIL = 12  # rows from the end in which a total needs less proof
_LAST_ROWS = 3  # with numbers, that are tried as a total without a label: a sum, a mean and one more
_TRIES = 4  # rows that fail as subtotals, beyond those that pass, before the search gives up
_RARE_LABEL = 3  # a total's label stands in at most this many rows, or in one row in this many
_USUALLY_FILLED = 0.6  # of the rows: a column whose blank may then mark a subtotal
_ROWS_ABOVE = 20  # that show whether a column is typed or calculated
_FEWEST_PARTS = 3  # of a sum without a label, since one value is often the sum of two others
_FEWEST_PARTS_ALONE = 5  # of a sum or a mean that nothing else speaks for
_COLUMNS_SUMMED = 0.4  # of a row's numbers; the rest may be shares and averages
_QUICK_LOOK = 100  # rows: a sum exceeds each of them, which hardly any applicant's value does
_SUM_ROUNDING, _MEAN_ROUNDING = 0.006, 0.0051  # a little over half of the second decimal
_SUM_NOISE, _MEAN_NOISE = 1e-9, 1e-6  # relative: what floats lose, and what a mean loses as it is written
_SOME_SPREAD = 0.2  # a standard deviation below which any value is near the mean
_STATISTIC_ROUNDING = 0.02  # relative, since a labelled average may be rounded to whole numbers
_COLUMNS_AGREEING = 0.7  # of a row's numbers, that have to be the same statistic of their columns
_ORDINARY = 1.5  # times beyond the others' range that an applicant's value may be, and a sum of several is not
_LARGEST = 1e100  # keeps sums finite
_LONGEST_RUN = 20_000  # rows that a subtotal or an average is checked against
_STATISTICS: tuple[Callable[[Floats], object], ...] = (np.mean, np.median, np.min, np.max, len)


class TotalSearch:
    """Finds the totals and averages among a table's rows."""

    def __init__(self, survey: Survey, body: Ints, samples: dict[int, ColumnSample]) -> None:
        self._survey, self._body, self._samples = survey, body, samples
        self._columns = list(samples)
        self._totals = np.zeros(len(body), bool)
        self.unproven: list[int] = []  # the totals that `find` took for such by a word that may be part of a name

    def find(self, progress: Progress) -> Bools:
        """Return, for each row of the body, whether it sums up others."""
        for i in progress.over(self._labelled(progress), READING):
            self._totals[i] = self._is_labelled_total(i)
        self._find_unlabelled_subtotals()
        left = [i for i in range(max(0, len(self._body) - _TAIL), len(self._body)) if not self._totals[i]]
        for i in progress.over([i for i in left if self._numbers(i)][-_LAST_ROWS:], READING):
            self._totals[i] = (
                self._is_calculated(i) or self._adds_up(i, self._above(i), labelled=False) or self._is_bare_mean(i)
            )
        return self._totals

    def _labelled(self, progress: Progress) -> list[int]:
        """The rows that have a word such as Total, unless it is so common in its column as to be a level."""
        grid = self._survey.grid
        labelled = np.zeros(len(self._body), bool)
        for column in progress.over(self._columns, READING):
            codes = grid.codes[self._body, column]
            used, counts = np.unique(codes[codes >= 0], return_counts=True)
            labels: list[int] = []
            for some in chunks(len(used), 1, progress, READING):
                labels += compress(range(len(used))[some], map(_is_label, grid.texts[used[some]].tolist()))
            rare = [
                used[i]
                for i in labels
                if counts[i] <= max(_RARE_LABEL, len(codes) // _RARE_LABEL)
                and (counts[i] < _TAIL or self._names_a_sum(grid.texts[used[i]], column))
            ]
            labelled |= np.isin(codes, rare)
        return np.flatnonzero(labelled).tolist()

    def _names_a_sum(self, text: str, column: int) -> bool:
        return self._samples[column].is_numeric or bool(
            words.SUM_ALONE.fullmatch(text) or words.SUM_OF_SOMETHING.fullmatch(text)
        )

    def _is_labelled_total(self, i: int) -> bool:
        entries = self._entries(i)
        texts = [entry for entry in entries if entry.shape.is_text]
        label = next((e for e in texts if _is_label(e.text)), None)
        if label is None:
            return False
        sample = self._samples[label.column]
        leads = label is entries[0]
        if leads and sample.is_numeric and len(texts) <= 2:
            return True
        if not leads or len(texts) > 1:
            # Part of an applicant's record, unless the figures say otherwise.
            sparse = words.SUM_ALONE.fullmatch(label.text) and sample.is_varied and len(texts) <= 2
            return bool(sparse) or self._sums_something(i)
        if words.SUM_ALONE.fullmatch(label.text):
            return sample.is_varied or not self._is_level(i, label) or self._sums_something(i)
        if words.SUM_OF_SOMETHING.fullmatch(label.text):
            return self._sums_something(i) or self._is_total_by_word(i, sample)
        # Average can be a grade, and Max a name.
        at_end = i >= len(self._body) - _TAIL and not self._is_level(i, label)
        return (at_end and (self._stands_apart(i) or self._is_statistic(i, self._above(i)))) or self._follows_total(
            i, label
        )

    def _is_total_by_word(self, i: int, sample: ColumnSample) -> bool:
        """Sum Wai is a name, if it stands among names with figures like anyone's."""
        cells = len(self._entries(i))
        if cells == len(self._columns) and not self._stands_apart(i):
            return False
        if sample.shape is not Shape.WORDS or not self._has_own_figures(i):
            return True
        if cells > len(self._columns) / 2 and not self._stands_apart(i):
            return False
        self.unproven.append(i)
        return True

    def _has_own_figures(self, i: int) -> bool:
        """Whether a row's numbers are of the usual size, and no average or count of those above."""
        nearby = np.arange(max(0, i - _QUICK_LOOK), min(i + _QUICK_LOOK, len(self._body)))
        nearby = nearby[(nearby != i) & ~self._totals[nearby]]
        figures = [self._own_and_known(i, nearby, entry.column) for entry in self._numbers(i)]
        if not figures or not all(is_ordinary(np.array(own), known) for own, known in figures):
            return False
        return not any(self._is_statistic(i, rows) for rows in (self._run_above(i), self._above(i)[-_LONGEST_RUN:]))

    def _is_level(self, i: int, label: SurveyedCell) -> bool:
        """Whether the label also stands in a row that has other words or an identifier, as an applicant's has."""
        codes = self._survey.grid.codes[self._body, label.column]
        others = np.flatnonzero(codes == codes[i])[:_TAIL].tolist()
        if any(sum(entry.shape.is_text for entry in self._entries(other)) > 1 for other in others):
            return True
        return len(others) > 2 and not words.SUM_ALONE.fullmatch(label.text)

    def _follows_total(self, i: int, label: SurveyedCell) -> bool:
        return bool(i and self._totals[i - 1]) and not self._is_level(i, label)

    def _stands_apart(self, i: int) -> bool:
        return bool(i and (self._totals[i - 1] or self._survey.gap(self._body[i - 1], self._body[i])))

    def _sums_something(self, i: int) -> bool:
        return (
            self._is_calculated(i)
            or self._adds_up(i, self._run_above(i), labelled=True)
            or (i >= len(self._body) - _TAIL and self._adds_up(i, self._above(i), labelled=True))
        )

    def _find_unlabelled_subtotals(self) -> None:
        """Such rows lack what all others have. One could be chance, so it takes two."""
        held = self._survey.held[self._body][:, self._columns]
        keys = [
            i
            for i, sample in enumerate(self._samples.values())
            if sample.share > _USUALLY_FILLED and (i == 0 or not sample.is_numeric)
        ]
        if not keys:
            return
        found: list[int] = []
        misses = 0
        for i in np.flatnonzero(~held[:, keys[0]] & ~self._totals).tolist():
            if self._adds_up(i, self._run_above(i), labelled=False):
                self._totals[i] = True
                found.append(i)
            elif (misses := misses + 1) > _TRIES + len(found):
                break
        if len(found) < 2:
            self._totals[found] = False

    def _is_calculated(self, i: int) -> bool:
        """Whether a row's numbers are all formulas, in columns that are otherwise typed."""
        columns = [entry.column for entry in self._numbers(i)]
        marks = self._survey.grid.marks
        if not columns or not (marks[self._body[i], columns] & Mark.FORMULA.value).all():
            return False
        above = self._body[max(0, i - _ROWS_ABOVE) : i]
        typed = (marks[above][:, columns] & Mark.FORMULA.value == 0).sum(axis=0) > len(above) / 2
        return bool(typed.sum() >= 2 or (typed.any() and len(columns) == len(self._entries(i))))

    def _adds_up(self, i: int, rows: Ints, *, labelled: bool) -> bool:
        """Shares and averages stand beside the sums, so not every column need agree."""
        numbers = self._numbers(i)
        parts = [
            count
            for entry in numbers
            if (count := self._parts_of_sum(i, rows, entry.column)) >= _FEWEST_PARTS - labelled
        ]
        if len(parts) >= 2:
            return len(parts) >= _COLUMNS_SUMMED * len(numbers)
        alone = len(numbers) == len(self._entries(i)) == 1 or sum(h.is_numeric for h in self._samples.values()) == 1
        return bool(parts) and ((labelled and len(numbers) <= 2) or (alone and parts[0] >= _FEWEST_PARTS_ALONE))

    def _parts_of_sum(self, i: int, rows: Ints, column: int) -> int:
        """How many numbers make up the row's cell, or 0 where it is not their sum."""
        # The last few rows mostly settle it, which saves reading a million numbers.
        for some in (rows[-_QUICK_LOOK:], rows) if len(rows) > _QUICK_LOOK else (rows,):
            total, parts = self._own_and_known(i, some, column)
            if not parts.size or not total > parts.max():
                return 0
        rounding = 0 if (parts == parts.round()).all() else _SUM_ROUNDING
        return int(np.count_nonzero(parts)) if abs(parts.sum() - total) <= rounding + _SUM_NOISE * abs(total) else 0

    def _is_bare_mean(self, i: int) -> bool:
        """An applicant can be average, but not to the second decimal with values that nobody else has."""
        numbers = self._numbers(i)
        if len(numbers) < max(2, len(self._entries(i))) or i > _LONGEST_RUN:
            return False
        new = 0
        for entry in numbers:
            own, known = self._own_and_known(i, self._above(i), entry.column)
            if len(known) < _FEWEST_PARTS_ALONE or abs(known.mean() - own) > max(
                _MEAN_ROUNDING, _MEAN_NOISE * abs(own)
            ):
                return False
            new += own not in known and known.std() > _SOME_SPREAD
        return new >= (2 if len(numbers) == 2 else 1)

    def _own_and_known(self, i: int, rows: Ints, column: int) -> tuple[float, Floats]:
        values = self._survey.values(self._body[np.append(rows, i)], column).clip(-_LARGEST, _LARGEST)
        return float(values[-1]), values[:-1][~np.isnan(values[:-1])]

    def _is_statistic(self, i: int, rows: Ints) -> bool:
        agreeing = np.zeros(len(_STATISTICS))
        for entry in self._numbers(i):
            own, known = self._own_and_known(i, rows, entry.column)
            if known.size > 2:
                statistics = np.array([statistic(known) for statistic in _STATISTICS], float)
                agreeing += np.isclose(statistics, own, _STATISTIC_ROUNDING)
        return bool(agreeing.max() > _COLUMNS_AGREEING * len(self._numbers(i)))

    def _above(self, i: int) -> Ints:
        return np.flatnonzero(~self._totals[:i])

    def _run_above(self, i: int) -> Ints:
        """The rows since the last total."""
        start = max(0, i - _LONGEST_RUN)
        earlier = np.flatnonzero(self._totals[start:i])
        return np.arange(start + earlier[-1] + 1 if earlier.size else start, i)

    def _entries(self, i: int) -> list[SurveyedCell]:
        return self._survey.entries(int(self._body[i]), self._samples)

    def _numbers(self, i: int) -> list[SurveyedCell]:
        return [entry for entry in self._entries(i) if entry.shape is Shape.NUMBER]


def is_ordinary(values: Floats, known: Floats) -> Bools:
    """Whether each value is of a size with the known ones."""
    sizes = np.abs(known[~np.isnan(known)])
    if not len(sizes):
        return np.zeros(values.shape, bool)
    return np.asarray((np.abs(values) >= sizes.min() / _ORDINARY) & (np.abs(values) <= sizes.max() * _ORDINARY))


def _is_label(text: str) -> bool:
    if " " not in text and (text[0].isdigit() or text[-2:].isdigit()):
        return False  # the quick way out for numbers and identifiers
    return bool(words.SUMMARY.match(text) or words.SUM_ALONE.fullmatch(text))
