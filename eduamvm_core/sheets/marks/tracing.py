"""Read a column of marks, and find the cells that they speak of."""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from functools import cached_property
from typing import NamedTuple

import numpy as np

from eduamvm_core.base.arrays import Bools, Ints
from eduamvm_core.base.numerals import is_numeral
from eduamvm_core.base.progress import READING, Progress, chunks
from eduamvm_core.base.table import Column
from eduamvm_core.sheets.grid import display
from eduamvm_core.sheets.marks.comparing import holds
from eduamvm_core.sheets.marks.spelling import label, pieces

_MOSTLY = 0.8  # of a heading's marks must hold in a column of another name, for it to be theirs
_COINCIDENCE = 0.01  # and the chance that they would do so by luck must be below this
_TRIED = 200  # marks of a heading that are tried on every column
# To overrule a heading that is still there takes several marks: one typed-over cell may well equal its neighbour.
_TO_OVERRULE = 5
_BY_POSITION = re.compile(r"Column [A-Z]+")  # the name of a column without a heading, which changes as it moves


class _Marks(NamedTuple):
    """Those that give one heading."""

    rows: list[int]
    values: list[str]
    texts: list[str]  # each mark whole


class TracedMarks(NamedTuple):
    """The marks of one of the table's columns."""

    column: int
    rows: Ints
    held: Bools  # false where another value has been typed over the estimate


class MarksColumn:
    """What a column says of a table's cells, if it is taken for marks."""

    def __init__(self, cells: Column, columns: Sequence[Column], progress: Progress) -> None:
        self.cells, self._columns, self._progress = cells, columns, progress
        self._notes: dict[int, list[str]] = defaultdict(list)
        self._by_name: dict[str, _Marks] = defaultdict(lambda: _Marks([], [], []))
        used = np.flatnonzero(cells.holds_something)
        for some in chunks(len(used), 10, progress, READING):
            for row, cell in zip(used[some].tolist(), cells.cells(used[some]).tolist(), strict=True):
                self._take(row, display(cell))
        self._traced = self._by_heading()
        self._traced |= self._by_value()

    @property
    def traced(self) -> list[TracedMarks]:
        """The marks whose column was found."""
        return list(self._traced.values())

    @property
    def is_empty(self) -> bool:
        return not self._by_name and not self._notes

    @property
    def unheld(self) -> int:
        """How many marks are of cells that now hold something else."""
        return sum(int(np.count_nonzero(~traced.held)) for traced in self._traced.values())

    @property
    def lost(self) -> int:
        """How many marks name a column that cannot be found."""
        return sum(len(marks.rows) for name, marks in self._by_name.items() if name not in self._traced)

    def leftovers(self) -> dict[int, list[str]]:
        """By row, what a save has to keep as it is: lost marks, and whatever was typed among the marks."""
        kept = defaultdict(list)
        for marks in (marks for name, marks in self._by_name.items() if name not in self._traced):
            for row, text in zip(marks.rows, marks.texts, strict=True):
                kept[row].append(text)
        for row, notes in self._notes.items():
            kept[row] += notes
        return kept

    def is_ours(self, *, has_our_heading: bool) -> bool:
        """Whether the table bears the marks out. A user's `1 ~ 2 juta` is written like one, but speaks of no cell."""
        count = sum(len(marks.rows) for marks in self._by_name.values())
        held = sum(int(traced.held.sum()) for traced in self._traced.values())
        if not has_our_heading:
            return held > (count + len(self._notes)) / 2
        return held > 0 or (count > len(self._notes) and (bool(self._traced) or self._any_in_their_rows))

    def _take(self, row: int, text: str) -> None:
        for whole, name, value in pieces(text):
            if name:
                marks = self._by_name[name]
                marks.rows.append(row)
                marks.values.append(value)
                marks.texts.append(whole)
            else:
                self._notes[row].append(whole)

    def _trace(self, name: str, j: int, most: int | None = None) -> TracedMarks:
        marks = self._by_name[name]
        rows = np.array(marks.rows[:most])
        return TracedMarks(j, rows, holds(self._columns[j], rows, marks.values[:most], self._progress))

    def _by_heading(self) -> dict[str, TracedMarks]:
        exact = {label(column.name): j for j, column in enumerate(self._columns)}
        loose = {name.casefold(): j for name, j in exact.items()}
        places = {name: exact.get(name, loose.get(name.casefold())) for name in self._by_name}
        return {name: self._trace(name, j) for name, j in places.items() if j is not None}

    def _by_value(self) -> dict[str, TracedMarks]:
        """The columns that have been renamed, where their values leave no doubt."""
        found = {
            name: fitting[0]
            for name, fitting in self._fitting.items()
            if len(fitting) == 1 and self._chance(name, fitting[0]) < _COINCIDENCE
        }
        wanted = Counter(found.values())
        return {name: self._trace(name, j) for name, j in found.items() if wanted[j] == 1}

    @cached_property
    def _fitting(self) -> dict[str, list[int]]:
        """For each heading that does not lead to its values, the columns that hold them."""
        settled = {name: traced.column for name, traced in self._traced.items() if traced.held.mean() >= _MOSTLY}
        free = sorted(set(range(len(self._columns))) - set(settled.values()))
        sought = [
            name
            for name, marks in self._by_name.items()
            if name not in settled
            and not is_numeral(name)
            and (name not in self._traced or len(marks.rows) >= _TO_OVERRULE or _BY_POSITION.fullmatch(name))
        ]
        if len(sought) > len(self._columns):  # free text, in which every row seems to name another column
            return {}
        return {name: [j for j in free if self._trace(name, j, _TRIED).held.mean() >= _MOSTLY] for name in sought}

    @property
    def _any_in_their_rows(self) -> bool:
        return any(self._fitting.values())

    def _chance(self, name: str, j: int) -> float:
        """That rows taken at random from a column would hold the values that these marks find in it."""
        column, (_, rows, held) = self._columns[j], self._trace(name, j, _TRIED)
        cells = column.cells().tolist()
        times = Counter(cells)
        return float(np.prod([(times[cells[row]] - 1) / max(len(cells) - 1, 1) for row in rows[held].tolist()]))
