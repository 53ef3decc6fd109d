"""Find section labels and totals by their form and their arithmetic, and so in any language."""

from collections.abc import Iterator, Sequence

import numpy as np

from eduamvm_core.base.arrays import Bools, Floats, Ints
from eduamvm_core.profiling.rows.forms import ColumnForm

_MOST_EXAMINED = 2000  # rows, each in plain Python; the emptiest come first
_FEWEST_CELLS = 3  # in a usual row, or a row of one cell is nothing special
SPARSE = 0.75  # of a usual row's cells: a total has none for names, levels and marks
_LAST_ROWS = 3  # where a sum and a mean stand, however full they are
LABEL_COLUMNS = 3  # from the left: a label stands where the number, the identifier or the name would
_MOST_WORDS = 2  # cells in a total: its label, and the name of its group
_LARGE = 2  # times the usual or the largest value, as nearly any sum of three or more is
_FEWEST_PARTS = 3  # since one value is often the sum of two others
_MANY_PARTS = 10  # no applicant's value comes near the sum of so many
_STALE = 2  # times off, either way, that a typed total may be since rows were added or blanked
_DECIMALS = np.arange(7)  # to which a mean may have been rounded
_NOISE = 1e-9  # relative: what adding floats loses


def labels_and_totals(forms: Sequence[ColumnForm], rows: Ints) -> tuple[list[int], list[int]]:
    """Return which of these rows look like section labels, and which like totals or averages of others."""
    numeric = [form for form in forms if form.holds_numbers]
    words, numbers, large = np.zeros((3, len(rows)), np.int16)
    for form in forms:
        own = form.numbers(rows)
        words += form.is_word(rows)
        numbers += ~np.isnan(own)
        large += form.holds_numbers & (own > _LARGE * form.usual_sizes[1])
    cells = words + numbers
    usual = np.median(cells)
    if usual < _FEWEST_CELLS:
        return [], []
    labels = _labels(forms, rows, np.flatnonzero((words == 1) & (numbers == 0))[:_MOST_EXAMINED])
    unusual = (cells <= SPARSE * usual) | (2 * large >= np.maximum(numbers, 1))
    places = np.flatnonzero(unusual & (numbers > 0) & (words <= _MOST_WORDS))
    places = places[np.lexsort((cells[places], large[places] == 0))[:_MOST_EXAMINED]]
    last = np.flatnonzero(numbers > 0)[-_LAST_ROWS:]
    places = np.union1d(places, last[words[last] <= _MOST_WORDS])
    totals = list(_Totals(forms, numeric, rows, places).find(labels)) if numeric else []
    return rows[labels].tolist(), rows[totals].tolist()


def _labels(forms: Sequence[ColumnForm], rows: Ints, lone: Ints) -> list[int]:
    """Of the places in `rows` that hold one word and nothing else, those that are no bare name or identifier."""
    labels: list[int] = []
    for form in forms[:LABEL_COLUMNS]:
        own = lone[form.is_word(rows[lone])]
        odd = [place for place in own.tolist() if form.is_odd(int(rows[place]))]
        # Among names a label looks like one more. But then the first block has one too, and no block is empty.
        heads_blocks = len(own) > 1 and own[0] == 0 and (np.diff(own, append=len(rows)) > 1).all()
        labels += own.tolist() if heads_blocks and not any(map(str.isdigit, form.text(int(rows[0])))) else odd
    return sorted(labels)


class _Totals:
    """Goes down the `places` in `rows`, and holds each against its section and against all the rows above."""

    def __init__(self, forms: Sequence[ColumnForm], numeric: Sequence[ColumnForm], rows: Ints, places: Ints) -> None:
        self._forms, self._numeric, self._rows, self._places = forms, numeric, rows, places
        self._values = np.array([form.numbers(rows[places]) for form in numeric]).T
        self._has_word = np.array([form.is_word(rows[places]) for form in forms]).T

    def find(self, labels: Sequence[int]) -> Iterator[int]:
        stops = np.union1d(self._places, np.array(labels, int))
        above, largest = self._running(stops)
        in_totals, before_section, after_total = np.zeros(above.shape[1:]), np.zeros(above.shape[1:]), -1
        examined = dict(zip(self._places.tolist(), range(len(self._places)), strict=True))
        for place, running in zip(stops.tolist(), above, strict=True):
            whole = running - in_totals
            if (i := examined.get(place)) is None:
                before_section = whole
            elif self._sums_up(i, (whole - before_section, whole), largest, place == after_total):
                yield place
                in_totals += _tallies(self._values[i])
                before_section, after_total = whole, place + 1

    def _running(self, stops: Ints) -> tuple[Floats, Floats]:
        """The `_tallies` above each stop, as (stop, tally, column); and each column's largest value in other rows."""
        above, largest = [], []
        for form in self._numeric:
            values = form.numbers(self._rows)
            above.append([tally.cumsum()[stops] - tally[stops] for tally in _tallies(values)])
            largest.append(np.fmax.reduce(np.delete(values, self._places), initial=form.usual_sizes[1]))
        return np.array(above).transpose(2, 1, 0), np.array(largest)

    def _sums_up(self, i: int, runs: tuple[Floats, Floats], largest: Floats, follows_total: bool) -> bool:
        own, row = self._values[i], int(self._rows[self._places[i]])
        given, worded = np.count_nonzero(~np.isnan(own)), np.flatnonzero(self._has_word[i])
        labelled = bool(len(worded)) and self._forms[worded[0]].is_odd(row)
        if labelled and follows_total and len(worded) == 1:
            return True
        sums, counts, parts = np.stack(runs, axis=1)  # each is (run, column)
        exact = (parts >= _FEWEST_PARTS) & (np.abs(own - sums) <= _NOISE * np.abs(own))
        near = (parts >= _MANY_PARTS) & (own > _LARGE * largest) & (own > sums / _STALE) & (own < sums * _STALE)
        if exact.sum(axis=1).max() >= max(2, given / 2) or (exact & near).any():
            return True
        if not labelled:  # among names, a total's label may look like one
            return bool(len(worded) == 1 and given < len(own) and near.any())
        if len(worded) == 1 and (exact.any() or near.any()):
            return True
        means = (counts >= _FEWEST_PARTS) & _rounds_to(sums / np.maximum(counts, 1), own)
        # An applicant can be average in a count or two, but not to the decimal.
        return bool(((means.sum(axis=1) > given / 2) & (means & (own != own.round())).any(axis=1)).any())


def _tallies(values: Floats) -> Floats:
    """What each value adds to a sum, to a count of values, and to a count of those that are not 0."""
    plain = np.nan_to_num(values)
    return np.array([plain, ~np.isnan(values), plain != 0])


def _rounds_to(exact: Floats, written: Floats) -> Bools:
    scales = 10.0 ** _DECIMALS[:, None, None]
    return np.asarray(np.isclose(np.round(exact * scales) / scales, written, rtol=_NOISE, atol=0).any(axis=0))
