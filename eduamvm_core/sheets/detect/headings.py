"""Which rows are the headings, as opposed to the titles above them and the applicants below."""

from itertools import pairwise

import numpy as np

from eduamvm_core.base.arrays import Ints
from eduamvm_core.sheets.detect import words
from eduamvm_core.sheets.detect.survey import FEW_ROWS, Shape, Survey, SurveyedCell

_SEARCHED = 60  # rows from the top
DEEPEST = 5  # rows of headings: official forms stack groups, names, units and column numbers
_WIDE = 0.6  # the share of the table's width that makes a row more than a title
_NEARLY_FULL = 0.9  # the share that headings cover even where a column or two have none
_PATCHY = _WIDE + 0.1  # headings that cover less leave columns for the next row to name
_FILLED = 0.5  # of the rows: a column that holds something in more is part of the table, and no margin
_SPARSE = 0.1  # and one that does in fewer says nothing of the headings
_YEARS = range(1900, 2101)
_YEAR_STEPS = ({1}, {-1}, {5}, {10})  # as reports set years side by side
_LONG_COUNT = 4  # cells: an applicant's values may run 1, 2, 3, 4 by chance, but hardly further
_CELLS_A_LABEL = 3  # in a form: the label, a colon of its own, and the value
_MANY_REPEATS = 0.25  # of the rows: no page is so short, so these are equal applicants and not headings

# A row's score, from 0 to 1, and what it takes to displace the best row above it.
_CLEARLY_BETTER = 0.12  # about one column in eight
_PLAUSIBLE = 0.25  # the least for a row that does not stand out against numbers
_CONVINCING = 0.5  # the least for a row that is only as good as the best
_FORM_DISCOUNT = 0.3  # "Faculty: | Law" is words too, but describes the table
_MOST_PASSED = 8  # wide rows above, which may be applicants and would be lost
_MOST_PASSED_IF_EQUAL = 4  # fewer, for a row that is no better
_FAR_LONGER = 4  # times the rows before a gap, which makes the block after it the table


class _Points:
    """How far one cell speaks for its row being the headings."""

    WORDS_OVER_NUMBERS = 1.0
    STANDS_OUT = 0.9  # as a year over amounts does; from here on a cell contrasts with its column
    OTHER_SHAPE = 0.8  # words over codes
    SAME_SHAPE = 0.7  # new words over words, or one of a series of numbers
    NO_ANSWER = 0.4  # a dash may stand in either kind of row
    MERGED = 0.3  # covered by a neighbour, as is commoner in headings
    SEEN_BELOW = -0.5  # a value of the column, or a date over dates
    NUMBER_OVER_NUMBERS = -1.0


class HeadingSearch:
    """Finds the headings by how they differ from the cells below: words above numbers, and never repeated."""

    def __init__(self, survey: Survey, rows: Ints) -> None:
        self._survey = survey
        self._rows: list[int] = rows[: survey.sample_size() + _SEARCHED].tolist()
        several = [row for row in self._rows if len(survey.entries(row)) > 1]
        self._one_column = len(several) < max(1, FEW_ROWS * len(self._rows))
        self._sampled_rows = self._rows if self._one_column else several
        self._samples = survey.column_samples(np.array(self._sampled_rows, int))
        self._width = sum(sample.share for sample in self._samples)

    def find(self) -> tuple[list[int], int]:
        """The rows of headings, of which there may be none, and the first row that can be data."""
        best = self._best()
        if best is None:
            first = next((row for row in self._rows if not self._is_title(row)), self._rows[0])
            return [], first
        rows = [best]
        while len(rows) < DEEPEST and (above := self._neighbour(rows[0], -1)) is not None:
            if not self._groups(above, rows[0]):
                break
            rows.insert(0, above)
        rows = self.extended(rows)
        return rows, rows[-1] + 1

    def extended(self, rows: list[int]) -> list[int]:
        """Return the rows of headings, with those below that carry them on."""
        while len(rows) < DEEPEST and (below := self._neighbour(rows[-1], 1)) is not None:
            if not (self.numbers_columns(below, rows[-1]) or self._continues(below, rows[-1])):
                break
            rows = [*rows, below]
        return rows

    def numbers_columns(self, row: int, above: int) -> bool:
        """Whether a row is just (1) (2) (3)."""
        entries = self._survey.entries(row)
        matches = [match for entry in entries if (match := words.COLUMN_NUMBER.fullmatch(entry.text))]
        if len(matches) < max(2, len(entries)) or [int(m[2]) for m in matches] != list(range(1, len(entries) + 1)):
            return False
        if all(match[1] for match in matches):
            return True
        unlike_data = len(entries) > _LONG_COUNT or any(not self._is_usual_number(entry) for entry in entries[1:])
        return unlike_data and len(entries) > 2 and len(entries) >= self._survey.held[above].sum()

    def _best(self) -> int | None:
        best, best_score = None, 0.0
        wide_rows = 0  # seen so far, each of which may be an applicant
        for row in self._sampled_rows[:_SEARCHED]:
            score, contrast = self._score(row)
            # With nothing but words to go by, a row cannot displace the wide rows above it.
            eligible = not wide_rows or (wide_rows <= _MOST_PASSED and (contrast or self._outgrows(row)))
            better = eligible and score > best_score + _CLEARLY_BETTER and (score > _PLAUSIBLE or contrast)
            near_top = best is not None and wide_rows <= _MOST_PASSED_IF_EQUAL
            as_good = near_top and score > max(_CONVINCING, best_score - _CLEARLY_BETTER)
            if better or (as_good and self._starts_afresh(row, contrast)):
                best, best_score = row, score
            wide_rows += self._coverage(row) >= _WIDE and not self._is_title(row)
        return best

    def _starts_afresh(self, row: int, contrast: bool) -> bool:
        """Whether a row follows a gap, with new words above a far longer block than any before it."""
        before = [other for other in self._sampled_rows if other < row]
        if self._neighbour(row, -1) is not None or len(self._sampled_rows) < _FAR_LONGER * len(before):
            return False
        entries = self._survey.entries(row)
        if any(entry.shape is not Shape.WORDS or self._samples[entry.column].seen[entry.text] > 1 for entry in entries):
            return False
        levels = [sample for sample in self._samples if not sample.is_varied and not sample.is_numeric]
        return contrast or (bool(levels) and len(entries) > 1 and self._coverage(row) > _NEARLY_FULL)

    def _score(self, row: int) -> tuple[float, bool]:
        """From 0 to 1, and whether most columns of numbers have something else in this row."""
        entries = self._survey.entries(row)
        if len({entry.text for entry in entries}) < 2 and not self._one_column:
            return 0, False
        series = self._is_series(entries)
        points = {entry.column: self._points(entry, row, series) for entry in entries}
        for column in np.flatnonzero(self._survey.held[row] & ~self._survey.own[row]).tolist():
            points[column] = _Points.MERGED
        score = sum(self._samples[column].share * own for column, own in points.items()) / self._width
        numeric = [
            column for column, sample in enumerate(self._samples) if sample.is_numeric and sample.share > _SPARSE
        ]
        unlike = sum(points.get(column, 0) >= _Points.STANDS_OUT for column in numeric)
        return score * (_FORM_DISCOUNT if self._is_form(entries) else 1), unlike > len(numeric) / 2

    def _points(self, entry: SurveyedCell, row: int, series: bool) -> float:
        sample = self._samples[entry.column]
        if entry.shape is Shape.NUMBER:
            if _is_year(entry.text) and (series or sum(map(_is_year, sample.seen)) < len(sample.seen) / 2 - 1):
                return _Points.STANDS_OUT
            return _Points.SAME_SHAPE if series else _Points.NUMBER_OVER_NUMBERS if sample.is_numeric else 0
        if self._is_familiar(entry, row) or entry.shape is sample.shape is Shape.DATE:
            return _Points.SEEN_BELOW
        if entry.shape is Shape.NO_ANSWER:
            return _Points.NO_ANSWER
        if entry.shape is sample.shape:
            return _Points.SAME_SHAPE
        return _Points.WORDS_OVER_NUMBERS if sample.is_numeric else _Points.OTHER_SHAPE

    def _is_familiar(self, entry: SurveyedCell, row: int) -> bool:
        """Whether a text is also a value further down. Headings repeated on every page do not count."""
        if self._samples[entry.column].seen[entry.text] < 2:
            return False
        codes = self._survey.grid.codes
        below = codes[[other for other in self._sampled_rows if other > row]]
        same = below[below[:, entry.column] == codes[row, entry.column]]
        repeats = int((same == codes[row])[:, self._survey.own[row]].all(axis=1).sum())
        return len(same) > repeats or repeats > _MANY_REPEATS * len(self._sampled_rows)

    def _is_series(self, entries: list[SurveyedCell]) -> bool:
        """Whether the numbers of a row are years, or count up from the start, as headings do."""
        texts = [entry.text for entry in entries if entry.shape is Shape.NUMBER]
        if len(texts) < 2 or not all(text.isdecimal() for text in texts):
            return False
        steps = {int(second) - int(first) for first, second in pairwise(texts)}
        if all(map(_is_year, texts)):
            familiar = any(self._samples[e.column].seen[e.text] > 2 for e in entries if e.shape is Shape.NUMBER)
            return steps in _YEAR_STEPS and not familiar
        return len(texts) > 2 and steps == {1} and int(texts[0]) < 2

    def _is_form(self, entries: list[SurveyedCell]) -> bool:
        """Whether a row is like "Faculty: | Law", which describes the table."""
        labels = sum(entry.text.endswith(":") or entry.text.startswith(":") for entry in entries)
        first_two = any(":" in (entry.text[-1], entry.text[0]) for entry in entries[:2])
        return first_two and len(entries) <= _CELLS_A_LABEL * labels and (labels < len(entries) or labels == 1)

    def _is_title(self, row: int) -> bool:
        entries = self._survey.entries(row)
        first, sample = entries[0], self._samples[entries[0].column]
        if self._is_form(entries):
            return True
        if len(entries) > 1 or not first.shape.is_text or sample.seen[first.text] > self._one_column:
            return False
        following = self._neighbour(row, 1)
        if self._one_column:
            return following is None
        return following is None or first.shape is not sample.shape or self._survey.span(row, first.column)[1] > 1

    def _coverage(self, row: int) -> float:
        return sum(self._samples[entry.column].share for entry in self._survey.entries(row)) / self._width

    def _outgrows(self, row: int) -> bool:
        """Whether a row reaches further right than all above it."""
        ends = [self._survey.entries(other)[-1].column for other in self._rows if other < row]
        last = self._survey.entries(row)[-1].column
        return last > max(ends) and self._samples[last].share > _FILLED

    def _neighbour(self, row: int, step: int) -> int | None:
        return row + step if row + step in self._rows and not self._survey.gap(*sorted((row, row + step))) else None

    def _groups(self, row: int, below: int) -> bool:
        """Whether a row's cells mostly head several of the headings below them, or stand in for one."""
        survey = self._survey
        entries, headed = survey.entries(row), np.flatnonzero(survey.held[below])
        if self._is_form(entries) or any(e.shape is Shape.NUMBER and not _is_year(e.text) for e in entries):
            return False
        if len({entry.text for entry in entries}) == 1 and entries[0].column <= headed[0]:
            width = survey.span(row, entries[0].column)[1]
            return not survey.own[below, entries[0].column] and width == 1 and entries[0].column == headed[0]
        ends = [entry.column for entry in entries[1:]] + [int(headed[-1]) + 1]
        texts = [entry.text for entry in entries]
        heads = [
            end - entry.column > 1 or not survey.own[below, entry.column] or texts.count(entry.text) > 1
            for entry, end in zip(entries, ends, strict=True)
        ]
        return heads[0] and 2 * sum(heads) >= len(heads)

    def _continues(self, row: int, above: int) -> bool:
        """Whether a row holds lower headings or units."""
        survey = self._survey
        entries = survey.entries(row)
        if any(survey.span(above, entry.column)[0] > 1 for entry in survey.entries(above)):
            return True
        series = self._is_series(entries)
        units = [entry for entry in entries if words.UNIT.fullmatch(entry.text) and not self._is_familiar(entry, row)]
        points = {entry.column: self._points(entry, row, series) for entry in entries if entry not in units}
        if any(
            entry.shape is not Shape.NO_ANSWER and points[entry.column] <= 0 for entry in entries if entry not in units
        ):
            return False
        if len(entries) > 1 and any(survey.held[above, c] and not survey.own[above, c] for c in points):
            return True
        numeric = [column for column, sample in enumerate(self._samples) if sample.is_numeric]
        unlike = [column for column in numeric if points.get(column, 0) >= _Points.STANDS_OUT]
        numeric_units = [entry for entry in units if entry.column in numeric]
        if numeric_units and 2 * len(units) >= len(entries) - len(unlike):
            return True
        if len({entry.text for entry in entries if entry.column in unlike}) < 2:
            return self._coverage(above) < _PATCHY and not survey.held[above, unlike].all()
        return len(unlike) >= _WIDE * len(numeric) or not survey.held[above, unlike].all()

    def _is_usual_number(self, entry: SurveyedCell) -> bool:
        sample = self._samples[entry.column]
        return sample.shape is Shape.NUMBER and sample.seen[entry.text] > 1


def _is_year(text: str) -> bool:
    return len(text) == 4 and text.isdecimal() and int(text) in _YEARS
