"""Find the cells that an audit lists, in a table that may have been edited since.

They are found by their applicants. Where the audit names nobody, as in a list without names or a file from version
0.2.0, the highlight and the row numbers are all there is to go by.
"""

from collections.abc import Callable, Sequence
from itertools import repeat
from typing import NamedTuple

import numpy as np

from eduamvm_core.base.arrays import Bools, Ints
from eduamvm_core.base.progress import READING, Progress
from eduamvm_core.base.table import Column
from eduamvm_core.sheets.audit.applicants import find_applicants
from eduamvm_core.sheets.audit.entries import ColumnEntries, Entries

_MOSTLY = 0.7  # the share of cells that must still agree with the audit for their places to be trusted
_RUN = 8  # lines that must agree to show that rows have been inserted or deleted above them
_FURTHEST_SHIFT = 100


class Traced(NamedTuple):
    """The cells of a column that still hold what was put there."""

    rows: Ints  # indices into the table's rows
    places: Ints  # of their lines in the audit
    estimated: Bools


class Recognised(NamedTuple):
    """What was found of an audit's cells."""

    columns: dict[int, Traced]  # by index into the table's columns
    lost: int  # estimates that may still be there, but can no longer be told from facts
    listed: int  # the cells that the audit gives a value for


def recognise(
    entries: Entries,
    columns: Sequence[Column],
    row_numbers: Ints,
    highlighted: Callable[[int], Bools],
    progress: Progress,
) -> Recognised:
    """The cells that still hold what the audit says. `highlighted` takes a column's position in the sheet."""
    by_name = entries.columns
    listed = [j for j, column in enumerate(columns) if column.name in by_name]
    searches = [
        _Search(by_name[column.name], column, row_numbers, highlighted(column.position), progress)
        for column in progress.over([columns[j] for j in listed], READING)
    ]
    found = []
    if searches:

        def holds_their_values(applicant: int, row: int) -> bool:
            return all(search.holds_value_of(applicant, row) for search in searches)

        rows = find_applicants(entries.applicants, columns, row_numbers, holds_their_values, progress)
        found = [search.at(rows[search.entries.applicants]) for search in searches]
        if (rows < 0).any():
            by_guess = _by_highlight if any(search.yellow.any() for search in searches) else _by_place
            guesses = by_guess(searches, progress)
            found = list(map(_Search.with_unnamed, searches, found, guesses, repeat(rows)))
    renamed = sum(int(by_name[name].estimated.sum()) for name in by_name.keys() - {column.name for column in columns})
    lost = renamed + sum(search.lost for search in searches)
    return Recognised(dict(zip(listed, found, strict=True)), lost, sum(len(own.keys) for own in by_name.values()))


class _Search:
    """One column's lines of the audit, and the cells that might be theirs."""

    def __init__(
        self, entries: ColumnEntries, column: Column, row_numbers: Ints, yellow: Bools, progress: Progress
    ) -> None:
        self.entries, self.yellow = entries, yellow
        self.lost = 0
        self._row_numbers = row_numbers
        self._held = entries.values.held_by(column, progress).astype(np.int32)

    def __len__(self) -> int:
        return len(self.entries.keys)

    def places(self, shifts: Ints | int = 0) -> Ints:
        """The table's row for each line, or -1."""
        numbers = self.entries.row_numbers + shifts
        rows = np.minimum(self._row_numbers.searchsorted(numbers), len(self._row_numbers) - 1)
        return np.where(self._row_numbers[rows] == numbers, rows, -1)

    def agrees(self, rows: Ints) -> Bools:
        return np.asarray((rows >= 0) & (self._held[rows] == self.entries.keys))

    def holds_value_of(self, applicant: int, row: int) -> bool:
        """Whether a row holds what an applicant's line says, or they have no line in this column."""
        line = int(self.entries.applicants.searchsorted(applicant))
        has_line = line < len(self) and self.entries.applicants[line] == applicant
        return not has_line or bool(self._held[row] == self.entries.keys[line])

    def with_unnamed(self, named: Traced, guessed: Traced, rows: Ints) -> Traced:
        """Add the guesses that can be meant for applicants who were not found. `rows` has each applicant's, or -1."""
        unfound = rows[self.entries.applicants] < 0
        kept = ~np.isin(guessed.rows, rows) & np.isin(self._held[guessed.rows], self.entries.keys[unfound])
        self.lost = min(self.lost, int(np.count_nonzero(unfound & self.entries.estimated)))
        return Traced._make(np.concatenate([sure, guess[kept]]) for sure, guess in zip(named, guessed, strict=True))

    def holds_all(self, rows: Ints) -> bool:
        return np.array_equal(np.sort(self._held[rows]), np.sort(self.entries.keys))

    def at(self, rows: Ints) -> Traced:
        lines = np.flatnonzero(self.agrees(rows))
        return self._traced(rows[lines], lines)

    def by_value(self, candidates: Bools, *, surely: bool) -> Traced:
        """Find the cells among the candidates by their values.

        Once rows are sorted only the value is left to go by. `surely` refuses values that other cells share.
        """
        keys, estimated = self.entries.keys, self.entries.estimated
        rows = np.flatnonzero(candidates & (self._held >= 0))
        if surely:
            lines_with = np.bincount(keys)
            shared = np.bincount(self._held[rows], minlength=len(lines_with)) > lines_with
            self.lost += int(np.count_nonzero(estimated & shared[keys]))
            rows = rows[~shared[self._held[rows]]]
        # Where an estimate and a fact cannot be told apart, the estimate must not pass as the fact.
        estimates_first = np.argsort(~estimated, kind="stable")
        line_of = estimates_first[np.unique(keys[estimates_first], return_index=True)[1]]
        return self._traced(rows, line_of[self._held[rows]])

    def _traced(self, rows: Ints, lines: Ints) -> Traced:
        return Traced(rows, self.entries.places[lines], self.entries.estimated[lines])


def _by_highlight(searches: list[_Search], progress: Progress) -> list[Traced]:
    """The highlight travels with a cell when rows are inserted or sorted."""

    def has_moved(search: _Search) -> bool:
        listed, yellow = search.places(), np.flatnonzero(search.yellow)
        return not np.isin(listed, yellow).all() and not np.isin(yellow, listed).all()

    moved = any(map(has_moved, progress.over(searches, READING)))
    found = []
    for search in progress.over(searches, READING):
        in_order = np.flatnonzero(search.yellow)
        if not moved:
            found.append(search.at(search.places()))
        elif len(in_order) == len(search) and _same_order(search, in_order):
            found.append(search.at(in_order))
        else:
            found.append(search.by_value(search.yellow, surely=False))
    return found


def _same_order(search: _Search, rows: Ints) -> bool:
    """Cells out of order hold the same values as before; cells that were typed over do not."""
    agreeing = search.agrees(rows)
    return bool(agreeing.all() or (agreeing.mean() >= _MOSTLY and not search.holds_all(rows)))


def _by_place(searches: list[_Search], progress: Progress) -> list[Traced]:
    """Without highlights, as in a CSV file, the audit's row numbers are all there is."""
    numbers = np.concatenate([search.entries.row_numbers for search in searches])
    order = np.argsort(numbers, kind="stable")

    def agreement(shift: int) -> Bools:
        progress.report(1, READING)
        return np.concatenate([search.agrees(search.places(shift)) for search in searches])[order]

    shifts, agreeing = _follow_shifts(agreement)
    if len(numbers) >= _RUN and agreeing.mean() < _MOSTLY:
        return [search.by_value(~search.yellow, surely=True) for search in progress.over(searches, READING)]
    ends = np.cumsum(list(map(len, searches)))
    own_shifts = np.split(shifts[np.argsort(order)], ends[:-1])
    return [
        search.at(search.places(shift))
        for search, shift in zip(progress.over(searches, READING), own_shifts, strict=True)
    ]


def _follow_shifts(agreement: Callable[[int], Bools]) -> tuple[Ints, Bools]:
    """How far each line's row has moved, and whether it agrees there. Lines are in the order of their rows."""
    agreeing = agreement(0)
    shifts = np.zeros(len(agreeing), int)
    settled = _in_runs(agreeing)
    for shift in sorted(range(-_FURTHEST_SHIFT, _FURTHEST_SHIFT + 1), key=abs)[1:]:
        if len(agreeing) < _RUN or not _in_runs(~settled).any():
            break
        moved = _in_runs(agreement(shift) & ~settled)
        shifts[moved], agreeing[moved], settled[moved] = shift, True, True
    return shifts, agreeing


def _in_runs(flags: Bools) -> Bools:
    stretch = np.cumsum(~flags)
    return flags & (np.bincount(stretch, flags)[stretch] >= _RUN)
