"""Which rows are the headings, as opposed to the titles above them and the applicants below."""

from itertools import pairwise

import numpy as np

from eduamvm_core.base.arrays import Ints
from eduamvm_core.sheets.detect import words
from eduamvm_core.sheets.detect.survey import Shape, Survey, SurveyedCell

_SEARCHED = 60  # rows from the top
_DEEPEST = 5
_WIDE = 0.6  # the share of the table's width that makes a row more than a title
_CLEARLY_BETTER = 0.12


class HeadingSearch:
    """Headings are told by how they differ from the cells below: words above numbers, and never repeated."""

    def __init__(self, survey: Survey, rows: Ints) -> None:
        self._survey = survey
        self._rows: list[int] = rows[: survey.sample_size() + _SEARCHED].tolist()
        several = [row for row in self._rows if len(survey.entries(row)) > 1]
        self._one_column = len(several) < max(1, 0.1 * len(self._rows))
        self._sample = self._rows if self._one_column else several
        self._habits = survey.habits(np.array(self._sample, int))
        self._width = sum(habit.share for habit in self._habits)

    def find(self) -> tuple[list[int], int]:
        """The rows of headings, of which there may be none, and the first row that can be data."""
        best = self._best()
        if best is None:
            first = next((row for row in self._rows if not self._is_title(row)), self._rows[0])
            return [], first
        rows = [best]
        while len(rows) < _DEEPEST and (above := self._neighbour(rows[0], -1)) is not None:
            if not self._groups(above, rows[0]):
                break
            rows.insert(0, above)
        rows = self.extended(rows)
        return rows, rows[-1] + 1

    def extended(self, rows: list[int]) -> list[int]:
        """With the rows below that carry on the headings."""
        while len(rows) < _DEEPEST and (below := self._neighbour(rows[-1], 1)) is not None:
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
        unlike_data = len(entries) > 4 or any(not self._is_usual_number(entry) for entry in entries[1:])
        return unlike_data and len(entries) > 2 and len(entries) >= self._survey.held[above].sum()

    def _best(self) -> int | None:
        best, best_score = None, 0.0
        wide_rows = 0  # seen so far, each of which may be an applicant
        for row in self._sample[:_SEARCHED]:
            score, contrast = self._score(row)
            # With nothing but words to go by, a row cannot displace the wide rows above it.
            eligible = not wide_rows or (wide_rows <= 8 and (contrast or self._outgrows(row)))
            better = eligible and score > best_score + _CLEARLY_BETTER and (score > 0.25 or contrast)
            as_good = best is not None and wide_rows <= 4 and score > max(0.5, best_score - _CLEARLY_BETTER)
            if better or (as_good and self._starts_afresh(row, contrast)):
                best, best_score = row, score
            wide_rows += self._coverage(row) >= _WIDE and not self._is_title(row)
        return best

    def _starts_afresh(self, row: int, contrast: bool) -> bool:
        """Whether a row follows a gap, with new words above a far longer block than any before it."""
        before = [other for other in self._sample if other < row]
        if self._neighbour(row, -1) is not None or len(self._sample) < 4 * len(before):
            return False
        entries = self._survey.entries(row)
        if any(entry.shape is not Shape.WORDS or self._habits[entry.column].seen[entry.text] > 1 for entry in entries):
            return False
        levels = [habit for habit in self._habits if not habit.is_varied and not habit.is_numeric]
        return contrast or (bool(levels) and len(entries) > 1 and self._coverage(row) > 0.9)

    def _score(self, row: int) -> tuple[float, bool]:
        """From 0 to 1, and whether most columns of numbers have something else in this row."""
        entries = self._survey.entries(row)
        if len({entry.text for entry in entries}) < 2 and not self._one_column:
            return 0, False
        series = self._is_series(entries)
        points = {entry.column: self._points(entry, row, series) for entry in entries}
        for column in np.flatnonzero(self._survey.held[row] & ~self._survey.own[row]).tolist():
            points[column] = 0.3
        score = sum(self._habits[column].share * own for column, own in points.items()) / self._width
        numeric = [column for column, habit in enumerate(self._habits) if habit.is_numeric and habit.share > 0.1]
        unlike = sum(points.get(column, 0) >= 0.9 for column in numeric)
        return score * (0.3 if self._is_form(entries) else 1), unlike > 0.5 * len(numeric)

    def _points(self, entry: SurveyedCell, row: int, series: bool) -> float:
        habit = self._habits[entry.column]
        if entry.shape is Shape.NUMBER:
            if _is_year(entry.text) and (series or sum(map(_is_year, habit.seen)) < 0.5 * len(habit.seen) - 1):
                return 0.9
            return 0.7 if series else -1 if habit.is_numeric else 0
        if self._is_familiar(entry, row) or entry.shape is habit.shape is Shape.DATE:
            return -0.5
        if entry.shape is Shape.NO_ANSWER:
            return 0.4
        return 0.7 if entry.shape is habit.shape else 1 if habit.is_numeric else 0.8

    def _is_familiar(self, entry: SurveyedCell, row: int) -> bool:
        """Whether a text is also a value further down. Headings repeated on every page do not count."""
        if self._habits[entry.column].seen[entry.text] < 2:
            return False
        codes = self._survey.grid.codes
        below = codes[[other for other in self._sample if other > row]]
        same = below[below[:, entry.column] == codes[row, entry.column]]
        repeats = int((same == codes[row])[:, self._survey.own[row]].all(axis=1).sum())
        return len(same) > repeats or repeats > 0.25 * len(self._sample)

    def _is_series(self, entries: list[SurveyedCell]) -> bool:
        """Whether the numbers of a row are years, or count up from the start, as headings do."""
        texts = [entry.text for entry in entries if entry.shape is Shape.NUMBER]
        if len(texts) < 2 or not all(text.isdecimal() for text in texts):
            return False
        steps = {int(second) - int(first) for first, second in pairwise(texts)}
        if all(map(_is_year, texts)):
            familiar = any(self._habits[e.column].seen[e.text] > 2 for e in entries if e.shape is Shape.NUMBER)
            return steps in ({1}, {-1}, {5}, {10}) and not familiar
        return len(texts) > 2 and steps == {1} and int(texts[0]) < 2

    def _is_form(self, entries: list[SurveyedCell]) -> bool:
        """Whether a row is like "Faculty: | Law", which describes the table."""
        labels = sum(entry.text.endswith(":") or entry.text.startswith(":") for entry in entries)
        first_two = any(":" in (entry.text[-1], entry.text[0]) for entry in entries[:2])
        return first_two and len(entries) <= 3 * labels and (labels < len(entries) or labels == 1)

    def _is_title(self, row: int) -> bool:
        entries = self._survey.entries(row)
        first, habit = entries[0], self._habits[entries[0].column]
        if self._is_form(entries):
            return True
        if len(entries) > 1 or not first.shape.is_text or habit.seen[first.text] > self._one_column:
            return False
        following = self._neighbour(row, 1)
        if self._one_column:
            return following is None
        return following is None or first.shape is not habit.shape or self._survey.span(row, first.column)[1] > 1

    def _coverage(self, row: int) -> float:
        return sum(self._habits[entry.column].share for entry in self._survey.entries(row)) / self._width

    def _outgrows(self, row: int) -> bool:
        """Whether a row reaches further right than all above it."""
        ends = [self._survey.entries(other)[-1].column for other in self._rows if other < row]
        last = self._survey.entries(row)[-1].column
        return last > max(ends) and self._habits[last].share > 0.5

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
        numeric = [column for column, habit in enumerate(self._habits) if habit.is_numeric]
        unlike = [column for column in numeric if points.get(column, 0) >= 0.9]
        numeric_units = [entry for entry in units if entry.column in numeric]
        if numeric_units and 2 * len(units) >= len(entries) - len(unlike):
            return True
        if len({entry.text for entry in entries if entry.column in unlike}) < 2:
            return self._coverage(above) < _WIDE + 0.1 and not survey.held[above, unlike].all()
        return len(unlike) >= _WIDE * len(numeric) or not survey.held[above, unlike].all()

    def _is_usual_number(self, entry: SurveyedCell) -> bool:
        habit = self._habits[entry.column]
        return habit.shape is Shape.NUMBER and habit.seen[entry.text] > 1


def _is_year(text: str) -> bool:
    return len(text) == 4 and text.isdecimal() and 1900 <= int(text) <= 2100
