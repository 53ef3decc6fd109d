"""Which rows below the headings are applicants. A row is left out only on evidence that it is something else."""

from enum import IntEnum

import numpy as np

from eduamvm_core.base.arrays import Ints
from eduamvm_core.base.progress import READING, Progress
from eduamvm_core.base.table import Mark
from eduamvm_core.sheets.detect import words
from eduamvm_core.sheets.detect.survey import FEW_ROWS, Shape, Survey, SurveyedCell
from eduamvm_core.sheets.detect.totals import TotalSearch, is_ordinary

_FAR = 10  # empty rows after which a lone cell is a stray
_NOTES = 200  # the most rows that notes below a table are expected to take
_FAR_BEYOND_GAPS = 4  # times the table's own longest run of empty rows, which is added to that
_PAGE_TOP = 12  # rows of titles and headings that a printed page may repeat
_MOST_GAPS = 2000  # that are tried as the start of another table, each in plain Python
_MOST_UNSURE = 5000  # rows that are examined for an applicant left out, each in plain Python
_TITLE_AND_HEADINGS = 3  # rows after a gap, within which another table's headings come
_SAME_HEADINGS = 0.7  # of the columns: headings that are typed again differ in a few
_LABEL_COLUMNS = 3  # from the left: a label stands where the number, the identifier or the name would
_BARE_LABEL_COLUMNS = 2  # and one without a telling word stands further left still
_NEARLY_ALL_OPEN = 0.8  # of the lone texts: if so many open a block, none is an applicant with only a name
_FEW_SPACED = 0.2  # of a column's values: identifiers have no spaces, bar slips
_SHORT_WORD = 3  # letters: words such as "of" and "the" show no kinship, and numbers so short are no identifiers
_FEWEST_REGULAR = 5  # identifiers, from which their being alike is no accident
_STRAY_NUMBERS = 5  # different ones in a column of words, as the counts of a small summary would add
_LONGEST_NAME = 3  # words, up to which a text is never taken for a sentence


class RowRole(IntEnum):
    """What a row below the headings is."""

    DATA = 0
    HEADING = 1  # repeated, as on each printed page
    TOTAL = 2
    LABEL = 3
    NOTE = 4
    OTHER_TABLE = 5


class RowSearch:
    """Tells the applicants from the totals, labels and notes among them."""

    def __init__(self, survey: Survey, body: Ints, columns: list[int]) -> None:
        self._survey, self._body, self._columns = survey, body, columns
        self._counts = survey.own[:, columns].sum(axis=1)[body]
        self._gaps = np.diff(survey.grid.rows[body], prepend=survey.grid.rows[body[0]] - 1) - 1
        self._roles = np.zeros(len(body), np.int8)
        # The top of the body, since a second table may follow, and from there a spread of rows.
        several = body[self._counts > 1] if (self._counts > 1).sum() > FEW_ROWS * len(body) else body
        size = survey.sample_size()
        self._sampled_rows = np.union1d(several[: size // 2], several[:: max(1, 2 * len(several) // size)])
        samples = survey.column_samples(self._sampled_rows)
        self._samples = {column: samples[column] for column in columns}
        self._sorted_codes: dict[int, Ints] = {}
        self._unproven_totals: Ints = np.empty(0, int)

    def roles(self, above: list[int], headings: list[int], progress: Progress) -> Ints:
        """Return the `RowRole` of each row. `above` are the rows before the body, titles and `headings` both."""
        roles = self._roles
        self._mark_repeats(above, headings)
        self._mark_other_table(headings, progress)
        rest = np.flatnonzero(roles == RowRole.DATA)
        totals = TotalSearch(self._survey, self._body[rest], self._samples)
        roles[rest[totals.find(progress)]] = RowRole.TOTAL
        self._unproven_totals = rest[totals.unproven]
        if len(self._columns) > 1:
            self._mark_labels(progress)
            self._mark_enumerated_labels()
            self._mark_rules()
        self._mark_notes()
        return roles

    def unsure(self) -> Ints:
        """Return the places in the body that `roles` left out, though they are filled in as an applicant's row is."""
        data = np.intersect1d(self._sampled_rows, self._body[self._roles == RowRole.DATA])
        others = np.flatnonzero(np.isin(self._roles, (RowRole.NOTE, RowRole.OTHER_TABLE)) & (self._counts > 1))
        if not len(others) or not len(data):
            return self._unproven_totals
        samples, others = self._survey.column_samples(data), others[:_MOST_UNSURE]
        usual = sum(samples[column].share for column in self._columns)
        alike = (self._counts[others] >= usual / 2) & self._survey.own[self._body[others], self._columns[0]]
        numeric = [column for column in self._columns if samples[column].shape is Shape.NUMBER]
        numbers = np.zeros(len(others), int)
        for column in numeric:
            own, known = self._survey.values(self._body[others], column), self._survey.values(data, column)
            numbers += ~np.isnan(own)
            if not samples[column].is_varied or column != self._columns[0]:  # later applicants have higher numbers
                alike &= np.isnan(own) | is_ordinary(own, known)
        for place in np.flatnonzero(alike).tolist():
            shapes = ((entry.shape, samples[entry.column].shape) for entry in self._entries(others[place]))
            typed = not self._is_unfilled_template(others[place])
            alike[place] = typed and all(own in (usual, Shape.NO_ANSWER) for own, usual in shapes)
        return np.union1d(self._unproven_totals, others[alike & (numbers > 0)])

    def _mark_repeats(self, above: list[int], headings: list[int]) -> None:
        grid = self._survey.grid
        for row in above[-_PAGE_TOP:]:
            entries = self._survey.entries(row, self._samples)
            if not any(entry.shape.is_text for entry in entries) and not (row in headings and len(entries) > 2):
                continue
            same = np.flatnonzero(self._counts == len(entries))
            for column, _, _ in entries:
                matrix = grid.codes if grid.codes[row, column] >= 0 else grid.numbers
                same = same[matrix[self._body[same], column] == matrix[row, column]]
            if not any(entry.shape.is_text for entry in entries):  # 1, 2, 3 is a repeat only under repeated headings
                same = same[(same > 0) & (self._roles[same - 1] == RowRole.HEADING)]
            self._roles[same] = RowRole.HEADING

    def _mark_other_table(self, headings: list[int], progress: Progress) -> None:
        """Other headings after an empty row start another table. The same ones, respelled, do not."""
        known = {(e.column, e.text.casefold()) for row in headings for e in self._survey.entries(row)}
        starts = np.flatnonzero(self._gaps > 0)[:_MOST_GAPS]
        for start in progress.over(starts.tolist(), READING):
            nearby = range(start, min(start + _TITLE_AND_HEADINGS, len(self._body)))
            i = next((i for i in nearby if self._counts[i] > 1), start)
            entries = self._entries(i)
            if self._roles[i] != RowRole.DATA or len(entries) < 2 or not all(e.shape.is_text for e in entries):
                continue
            if sum((e.column, e.text.casefold()) in known for e in entries) > _SAME_HEADINGS * len(self._columns):
                self._roles[i] = RowRole.HEADING
            elif self._heads_a_table(i):
                self._roles[start:] = RowRole.OTHER_TABLE
                return

    def _heads_a_table(self, i: int) -> bool:
        entries = self._entries(i)
        if i + 1 == len(self._body) or any(self._is_familiar(i, entry) for entry in entries):
            return False
        below = {entry.column: entry.shape for entry in self._entries(i + 1)}
        over_numbers = {entry.text for entry in entries if below.get(entry.column) is Shape.NUMBER}
        if len(over_numbers) >= 2:
            return True
        # One word above a number could be an applicant's remark, unless all that follows is as narrow.
        beyond = [column for column in self._columns if column not in {entry.column for entry in entries}]
        return bool(over_numbers and beyond) and not self._survey.own[self._body[i:]][:, beyond].any()

    def _mark_labels(self, progress: Progress) -> None:
        lone = np.flatnonzero((self._counts == 1) & (self._roles == RowRole.DATA))
        columns = np.array(self._columns)[self._survey.own[self._body[lone]][:, self._columns].argmax(axis=1)]
        texts = self._survey.grid.codes[self._body[lone], columns] >= 0
        unexplained = []
        for i, column in progress.over(list(zip(lone[texts].tolist(), columns[texts].tolist(), strict=True)), READING):
            entry = self._survey.entry(self._body[i], column)
            if entry.shape.is_text and not self._is_familiar(i, entry):
                if self._is_label(i, entry):
                    self._roles[i] = RowRole.LABEL
                elif column in self._columns[:_LABEL_COLUMNS] and i + 1 < len(self._body) and self._counts[i + 1] > 1:
                    unexplained.append(i)
        # Names alone that each open a block of rows, the first block too, are the names of the blocks.
        opening = [i for i in unexplained if i == 0 or self._gaps[i] or self._roles[i - 1] != RowRole.DATA]
        if (
            len(opening) > 1
            and opening[0] == 0
            and len(opening) > _NEARLY_ALL_OPEN * (self._roles[lone] == RowRole.DATA).sum()
        ):
            self._roles[opening] = RowRole.LABEL

    def _mark_enumerated_labels(self) -> None:
        """As in "II | Law", where the first column otherwise counts the applicants."""
        first = self._columns[0]
        if not self._samples[first].is_numeric or len(self._columns) <= 2:
            return
        codes = self._survey.grid.codes[self._body, first]
        pairs = np.flatnonzero((self._counts == 2) & (codes >= 0) & (self._roles == RowRole.DATA))
        for i in pairs.tolist():
            if words.ENUMERATOR.fullmatch(self._survey.grid.texts[codes[i]]) and self._entries(i)[1].shape.is_text:
                self._roles[i] = RowRole.LABEL

    def _is_label(self, i: int, entry: SurveyedCell) -> bool:
        sample = self._samples[entry.column]
        if (
            self._survey.span(self._body[i], entry.column)[1]
            > self._survey.span(self._sampled_rows[-1], entry.column)[1]
        ):
            return True
        if words.NOTE.fullmatch(entry.text) and not self._is_like_neighbours(entry):
            return True
        if entry.column not in self._columns[:_LABEL_COLUMNS]:
            return False
        if words.SECTION.fullmatch(entry.text) and not self._is_like_neighbours(entry):
            return True
        if entry.column not in self._columns[:_BARE_LABEL_COLUMNS]:
            return False
        if sample.is_numeric:  # but A1234 among 1234 is a student number, and one word may be a remark
            phrase = " " in entry.text and any(len(word) > 2 and word.isalpha() for word in entry.text.split())
            return phrase or (entry.shape is Shape.WORDS and entry.column == self._columns[0])
        spaced = sum(" " in text for text in sample.seen)
        identifiers = sample.shape is Shape.CODE and sample.is_varied and spaced < _FEW_SPACED * len(sample.seen)
        return identifiers and (entry.shape is Shape.WORDS or " " in entry.text)

    def _is_like_neighbours(self, entry: SurveyedCell) -> bool:
        """As Class 7B is in a column of classes."""
        own = {word for word in entry.text.casefold().split() if len(word) > _SHORT_WORD}
        others = (text for text in self._samples[entry.column].seen if text != entry.text)
        return any(own & set(text.casefold().split()) for text in others if words.SECTION.fullmatch(text))

    def _mark_rules(self) -> None:
        """A first or last row of nothing but dashes is decoration, if every other row has an identifier."""
        for i in (0, len(self._body) - 1):
            if self._roles[i] == RowRole.DATA and not any(map(str.isalnum, "".join(e.text for e in self._entries(i)))):
                others = self._sampled_rows[self._sampled_rows != self._body[i]].tolist()
                firsts = [self._survey.entry(row, self._columns[0]).text for row in others]
                regular = len(set(map(len, firsts))) == 1 or firsts == sorted(firsts, key=lambda t: (len(t), t))
                if (
                    regular
                    and len(set(firsts)) == len(firsts) >= _FEWEST_REGULAR
                    and all(text[:1].isalnum() for text in firsts)
                ):
                    self._roles[i] = RowRole.NOTE

    def _mark_notes(self) -> None:
        """After the last full record, the first sign of a note ends the table."""
        rows = np.flatnonzero(self._roles != RowRole.OTHER_TABLE)[-_NOTES:].tolist()
        last = next((i for i in reversed(rows) if self._roles[i] == RowRole.DATA and self._is_record(i)), None)
        if last is None:
            return
        ended = False
        for i in rows[rows.index(last) + 1 :]:
            if self._roles[i] == RowRole.DATA:
                ended = self._is_note(i) or (ended and not self._is_bare_applicant(i))
                self._roles[i] = RowRole.NOTE if ended else RowRole.DATA
            elif self._roles[i] != RowRole.HEADING:
                ended = True
                if self._roles[i] == RowRole.LABEL:
                    self._roles[i] = RowRole.NOTE

    def _is_record(self, i: int) -> bool:
        entries = self._entries(i)
        fitting = [entry for entry in entries if self._fits(i, entry)]
        usual = sum(sample.share for sample in self._samples.values())
        if len(fitting) < min(len(self._columns), max(2, usual / 2)) or self._is_unfilled_template(i):
            return False
        if self._starts_like_note(i):
            return False
        # Two names side by side are signatures, if the table has numbers.
        return not any(sample.is_numeric for sample in self._samples.values()) or any(
            not entry.shape.is_text or self._is_familiar(i, entry) for entry in fitting
        )

    def _is_note(self, i: int) -> bool:
        entries, apart = self._entries(i), bool(self._gaps[i])
        if self._starts_like_note(i) or self._is_unfilled_template(i) or self._is_far(i):
            return True
        if apart and any(e.shape is Shape.NUMBER and self._is_among_words(e) for e in entries[1:]):
            return True  # a count beside its label
        if any(not entry.shape.is_text or self._is_familiar(i, entry) for entry in entries):
            return False
        first = entries[0]
        misplaced = not all(self._fits(i, entry) for entry in entries)
        if not apart:
            return self._is_sentence(first) or (misplaced and len(entries) == 1 and " " in first.text)
        return misplaced or self._is_sentence(first) or bool(words.SIGNATORY.fullmatch(first.text))

    def _is_far(self, i: int) -> bool:
        """A table with many blanks has runs of empty rows of its own."""
        return bool(self._gaps[i] > _FAR + _FAR_BEYOND_GAPS * self._gaps[:i].max(initial=0))

    def _is_among_words(self, entry: SurveyedCell) -> bool:
        sample = self._samples[entry.column]
        return (
            sample.shape is Shape.WORDS
            and sum(text[0].isdigit() for text in sample.seen) <= _STRAY_NUMBERS
            and sample.seen[entry.text] < 2
        )

    def _is_sentence(self, entry: SurveyedCell) -> bool:
        """Longer than anything else in its column, and not a long name."""
        own = entry.text.split()
        others = [len(text.split()) for text in self._samples[entry.column].seen if text != entry.text]
        return len(own) > max([_LONGEST_NAME, *others]) and sum(map(str.islower, own)) > 1

    def _is_bare_applicant(self, i: int) -> bool:
        """A late entry typed under the total: an identifier like the others, in their column."""
        first = self._entries(i)[0]
        sample = self._samples[first.column]
        lengths = {len(text) for text in sample.seen}
        identifiers = first.shape is sample.shape is not Shape.WORDS and sample.is_varied and len(lengths) <= 2
        return identifiers and len(first.text) > _SHORT_WORD and len(first.text) in lengths and not self._gaps[i]

    def _starts_like_note(self, i: int) -> bool:
        first, *others = self._entries(i)
        if not first.shape.is_text or self._is_familiar(i, first):
            return False
        has_data = any(not entry.shape.is_text or self._is_familiar(i, entry) for entry in others)
        return first.text.endswith(":") or (not has_data and bool(words.NOTE.fullmatch(first.text)))

    def _is_unfilled_template(self, i: int) -> bool:
        """Formulas copied down past the last applicant, in a table that is otherwise typed."""
        marks, own = self._survey.grid.marks, self._survey.own
        typed = [(own[row] & (marks[row] & Mark.FORMULA.value == 0))[self._columns].any() for row in self._body[[0, i]]]
        return bool(typed[0] and not typed[1])

    def _fits(self, i: int, entry: SurveyedCell) -> bool:
        return not (entry.shape.is_text and self._samples[entry.column].is_numeric) or self._is_familiar(i, entry)

    def _is_familiar(self, i: int, entry: SurveyedCell) -> bool:
        """Whether the text is also in the same column of another row that has more in it."""
        codes = self._survey.grid.codes
        if entry.column not in self._sorted_codes:
            fuller = self._body[self._counts >= min(2, len(self._columns))]
            self._sorted_codes[entry.column] = np.sort(codes[fuller, entry.column])
        code, others = codes[self._body[i], entry.column], self._sorted_codes[entry.column]
        times = others.searchsorted(code, "right") - others.searchsorted(code)
        return bool(code >= 0 and times > (self._counts[i] >= min(2, len(self._columns))))

    def _entries(self, i: int) -> list[SurveyedCell]:
        return self._survey.entries(int(self._body[i]), self._samples)
