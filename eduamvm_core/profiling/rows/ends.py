"""Find rows at the top and the foot of a list that name nobody: weights, full marks, cut-offs, counts."""

from collections import Counter
from collections.abc import Sequence

import numpy as np

from eduamvm_core.base.arrays import Ints
from eduamvm_core.profiling.rows.forms import ColumnForm
from eduamvm_core.profiling.rows.not_applicants import LABEL_COLUMNS, SPARSE

_END_ROWS = 3  # at each end: a minimum, a mean and a maximum
_SAMPLE = 500  # of the rows between, which show how an applicant is named
_FEWEST_BETWEEN = 4  # rows; fewer show nothing
_NEARLY_ALL = 0.9
_MANY_NAMES = 20  # different ones: a column with so many names people, and a way of writing that none has is odd
_REPEATS = 3  # columns of one row with a word that no other row has, such as "1 point"


def odd_ends(forms: Sequence[ColumnForm], rows: Ints) -> list[int]:
    """Return the first and last of these rows that are unlike an applicant's, up to the first that is like one."""
    between = rows[_END_ROWS:-_END_ROWS]
    if len(between) < _FEWEST_BETWEEN:
        return []
    between = between[:: 1 + len(between) // _SAMPLE]
    keys = [key for form in forms[:LABEL_COLUMNS] if (key := _Key(form, between)).names_rows]
    odd = []
    for end in (rows[:_END_ROWS], rows[::-1][:_END_ROWS]):
        for row in end.tolist():
            if _is_named(keys, row) or not _is_odd(forms, keys, row, between):
                break
            odd.append(row)
    return sorted(odd)


class _Key:
    """How a column that may hold identifiers or names is written in the rows between the ends."""

    def __init__(self, form: ColumnForm, between: Ints) -> None:
        self.form = form
        texts = [form.text(row) for row in between[form.is_given(between)].tolist()]
        different = set(texts)
        self._shapes = set(map(_shape, different))
        self.is_coded = sum(map(_has_digit, texts)) > _NEARLY_ALL * len(texts)
        self._is_telling = self.is_coded or len(different) >= _MANY_NAMES
        if form.holds_numbers:
            varied = len(different) > _NEARLY_ALL * len(texts) and not (form.numbers(between) % 1 > 0).any()
        else:
            varied = form.is_varied or len(different) >= _MANY_NAMES
        self.names_rows = varied and len(texts) > _NEARLY_ALL * len(between)

    def fits(self, row: int) -> bool:
        """Whether the row has a cell here, written as some applicant's is."""
        given = self.form.is_given(np.array([row]))[0]
        return bool(given and (not self._is_telling or _shape(self.form.text(row)) in self._shapes))


def _is_named(keys: Sequence[_Key], row: int) -> bool:
    """An identifier is enough. A number after a label that is none may be an amount."""
    fitting = [key for key in keys if key.fits(row)]
    labelled = any(key.is_coded and key.form.is_word(np.array([row]))[0] for key in keys if key not in fitting)
    return len(fitting) == len(keys) or any(k.is_coded and not (labelled and k.form.holds_numbers) for k in fitting)


def _is_odd(forms: Sequence[ColumnForm], keys: Sequence[_Key], row: int, between: Ints) -> bool:
    """Whether a row holds figures under a label that is no name, or mostly cells that no applicant would have."""
    own = np.array([row])
    given = [form for form in forms if form.is_given(own)[0]]
    worded = [form for form in given if form.is_word(own)[0]]
    label = next((key for key in keys if worded == [key.form] and not key.fits(row)), None)
    if label and len(given) > 1:
        usual = np.median(np.sum([form.is_given(between) for form in forms], axis=0))
        if len(given) <= SPARSE * usual or (label.is_coded and not _has_digit(label.form.text(row))):
            return True
    alone = {form: form.text(row) for form in worded if form.is_alone(row)}
    times = Counter(alone.values())
    figures = [form for form in given if all(form is not key.form for key in keys)]
    strange = sum(bool(form.misfits(own)[0]) or times[alone.get(form, "")] >= _REPEATS for form in figures)
    return strange > max(1, len(figures) / 2)


def _has_digit(text: str) -> bool:
    return any(map(str.isdigit, text))


def _shape(text: str) -> tuple[bool, ...]:
    """A phrase such as "Full marks" has a capital in its first word only. Case says nothing else: people type any."""
    phrase = text[:1].isupper() and text.rpartition(" ")[2].islower()
    return _has_digit(text), " " in text, phrase, text.endswith(":")
