"""Find the cells that an earlier save filled, in a table that may have been edited since."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Sequence
from math import isfinite
from typing import NamedTuple

import numpy as np

from eduamvm_core.arrays import Bools, Ints
from eduamvm_core.numerals import read_numerals
from eduamvm_core.progress import Progress
from eduamvm_core.sheets.changes import AuditLine
from eduamvm_core.sheets.grid import display
from eduamvm_core.sheets.pacing import READING
from eduamvm_core.table import Column, Mark

ESTIMATED = "estimated"
_FILLED = (ESTIMATED, "deduced", "verified")
_MOSTLY = 0.7  # the share of cells that must still agree with the audit for their places to be trusted
_RUN = 8  # lines that must agree to show that rows have been inserted or deleted above them
_FURTHEST_SHIFT = 100


class Recognised(NamedTuple):
    lines: list[dict[int, AuditLine]]  # for each column, by index into the table's rows
    lost: int  # estimates that may still be there, but can no longer be told from facts


def recognise(
    audit: Iterable[AuditLine],
    columns: Sequence[Column],
    row_numbers: Ints,
    highlighted: Sequence[Bools],
    progress: Progress,
) -> Recognised:
    by_name: dict[str, list[AuditLine]] = defaultdict(list)
    for line in audit:
        if line.status in _FILLED:
            by_name[line.column].append(line)
    searches = [
        _Search(by_name.pop(column.name, []), column, row_numbers, yellow)
        for column, yellow in zip(progress.over(columns, READING), highlighted, strict=True)
    ]
    if any(search.yellow.any() for search in searches):
        found = _by_highlight(searches, progress)
    else:
        found = _by_place(searches, progress)
    renamed = sum(line.status == ESTIMATED for lines in by_name.values() for line in lines)
    return Recognised(found, renamed + sum(search.lost for search in searches))


class _Search:
    """One column's lines of the audit, and the cells that might be theirs."""

    def __init__(self, lines: list[AuditLine], column: Column, row_numbers: Ints, yellow: Bools) -> None:
        self.lines = sorted(lines, key=lambda line: line.row)
        self.yellow = yellow & bool(lines)
        self.lost = 0
        self._row_numbers = row_numbers
        self._numbers = np.array([line.row for line in self.lines], int)
        keys: dict[float | str, int] = {}
        self._wanted = np.array([keys.setdefault(_key(line.value), len(keys)) for line in self.lines], int)
        self._held = _held_keys(column, keys)

    def places(self, shifts: Ints | int = 0) -> Ints:
        """The table's row for each line, or -1."""
        numbers = self._numbers + shifts
        rows = np.minimum(self._row_numbers.searchsorted(numbers), len(self._row_numbers) - 1)
        return np.where(self._row_numbers[rows] == numbers, rows, -1)

    def agrees(self, rows: Ints) -> Bools:
        return np.asarray((rows >= 0) & (self._held[rows] == self._wanted))

    def holds_all(self, rows: Ints) -> bool:
        return Counter(self._held[rows].tolist()) == Counter(self._wanted.tolist())

    def at(self, rows: Ints) -> dict[int, AuditLine]:
        return {int(rows[i]): self.lines[i] for i in np.flatnonzero(self.agrees(rows))}

    def by_value(self, candidates: Bools, *, surely: bool) -> dict[int, AuditLine]:
        """Once rows are sorted only the value is left to go by. `surely` refuses values that other cells share."""
        rows: dict[int, list[int]] = defaultdict(list)
        for row in np.flatnonzero(candidates & (self._held >= 0)).tolist():
            rows[self._held[row]].append(row)
        lines: dict[int, list[AuditLine]] = defaultdict(list)
        for key, line in zip(self._wanted.tolist(), self.lines, strict=True):
            lines[key].append(line)
        found: dict[int, AuditLine] = {}
        for key, same in lines.items():
            estimates = [line for line in same if line.status == ESTIMATED]
            if surely and len(rows[key]) > len(same):
                self.lost += len(estimates)
            else:  # where an estimate and a fact cannot be told apart, the estimate must not pass as the fact
                found |= dict.fromkeys(rows[key], (estimates or same)[0])
        return found


def _by_highlight(searches: list[_Search], progress: Progress) -> list[dict[int, AuditLine]]:
    """The highlight travels with a cell when rows are inserted or sorted."""

    def has_moved(search: _Search) -> bool:
        listed, yellow = set(search.places().tolist()), set(np.flatnonzero(search.yellow).tolist())
        return bool(listed - yellow and yellow - listed)

    moved = any(map(has_moved, searches))
    found = []
    for search in progress.over(searches, READING):
        in_order = np.flatnonzero(search.yellow)
        if not moved or not search.lines:
            found.append(search.at(search.places()))
        elif len(in_order) == len(search.lines) and _same_order(search, in_order):
            found.append(search.at(in_order))
        else:
            found.append(search.by_value(search.yellow, surely=False))
    return found


def _same_order(search: _Search, rows: Ints) -> bool:
    """Cells out of order hold the same values as before; cells that were typed over do not."""
    agreeing = search.agrees(rows)
    return bool(agreeing.all() or (agreeing.mean() >= _MOSTLY and not search.holds_all(rows)))


def _by_place(searches: list[_Search], progress: Progress) -> list[dict[int, AuditLine]]:
    """Without highlights, as in a CSV file, the audit's row numbers are all there is."""
    numbers = np.array([line.row for search in searches for line in search.lines], int)
    order = np.argsort(numbers, kind="stable")

    def agreement(shift: int) -> Bools:
        progress.report(1, READING)
        return np.concatenate([search.agrees(search.places(shift)) for search in searches])[order]

    shifts, agreeing = _follow_shifts(agreement)
    if len(numbers) >= _RUN and agreeing.mean() < _MOSTLY:
        return [search.by_value(~search.yellow, surely=True) for search in searches]
    ends = np.cumsum([len(search.lines) for search in searches])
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


def _held_keys(column: Column, keys: dict[float | str, int]) -> Ints:
    """For each cell, which of the audit's values it holds, or -1."""
    if not keys:
        return np.full(len(column.numbers), -1)
    numbers, where = np.unique(column.numbers, return_inverse=True)
    held = np.array([keys.get(_key(number), -1) for number in numbers.tolist()])[where]
    texts = column.texts.tolist()
    of_text = np.array([keys.get(_key(text), -1) for text in texts] + [-1])
    # 1.500 has two readings, and the user may have chosen either.
    for decimal in ".,":
        spelled = np.array(
            [keys.get(_key(n), -1) for n in read_numerals(texts, decimal=decimal).values.tolist()] + [-1]
        )
        of_text = np.where(of_text < 0, spelled, of_text)
    held = np.where(column.text_codes >= 0, of_text[column.text_codes], held)
    return np.where(column.marks & Mark.FORMULA.value, -1, held)


def _key(value: float | str | None) -> float | str:
    """What is left of a value when spelling and the last digits of arithmetic are set aside."""
    try:
        number = float(value.replace(",", ".") if isinstance(value, str) else display(value))
    except ValueError:
        return " ".join(display(value).casefold().split())
    return float(f"{number:.12g}") if isfinite(number) else repr(value)
