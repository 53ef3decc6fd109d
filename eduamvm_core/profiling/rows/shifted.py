"""Find rows whose cells stand in the wrong columns, as after a comma without quotation marks, and put them back."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from eduamvm_core.base.arrays import Bools, Floats, Ints
from eduamvm_core.base.numerals import read_numerals
from eduamvm_core.base.progress import chunks
from eduamvm_core.base.table import SPILL_COLUMNS, Cell, Mark, Table
from eduamvm_core.profiling.levels import level_key
from eduamvm_core.profiling.rows.forms import FITS, MISFITS, ColumnForm
from eduamvm_core.sheets.grid import display

_SHIFTS = (-1, *range(1, SPILL_COLUMNS + 1))  # how far right the cells stand: one was skipped, or one fell apart
_FEWEST_CURED = 2  # cells that fit only when moved; one alone is a slip in that cell
_STILL_ODD = 0.25  # of those, how many cells may misfit even when moved, as some do in any untidy row
_MOST_REALIGNED = 500  # rows, each in plain Python: a file with more has to be exported again
_JOIN_CAN_GAIN = FITS * (SPILL_COLUMNS + 1) - MISFITS  # so a place that scores this much less may still win
_MOST_TIED = 4  # ways that are compared more closely; with more, the row has no clear reading
_WELL_OUTSIDE = 1.5  # times; enough to part two readings, though not to doubt a cell
_CHUNK_CELLS = 1_000_000


@dataclass(frozen=True, eq=False)
class Shifted:
    """Rows that seem to be misread."""

    rows: list[int]
    realigned: dict[int, list[Cell]]  # all the cells of each row that can be put back in only one way


def shifted_rows(table: Table, forms: Sequence[ColumnForm], rows: Ints) -> Shifted:
    """Find which of these rows have more fields than headings, or cells that fit only the columns beside them."""
    assert table.layout
    misfits = np.zeros(len(rows), np.int16)
    for form in forms:
        misfits += form.misfits(rows)
    spilled = np.isin(table.row_numbers[rows], list(table.layout.surroundings.spilled))
    doubted = rows[(misfits >= _FEWEST_CURED) | spilled]
    found = Shifted([], {})
    for some in chunks(len(doubted), len(forms), cells=_CHUNK_CELLS):
        block = _Block(table, forms, doubted[some])
        for i in np.flatnonzero(block.is_shifted()).tolist():
            found.rows.append(row := int(doubted[some][i]))
            if len(found.rows) <= _MOST_REALIGNED and (cells := block.realigned(i)):
                found.realigned[row] = cells
    return found


class _Block:
    """Some rows, with how well each column would be served by the cell that stands each shift away from it."""

    def __init__(self, table: Table, forms: Sequence[ColumnForm], rows: Ints) -> None:
        assert table.layout
        self._table, self._forms, self._rows, self._separator = table, forms, rows, table.layout.separator
        spilled = table.layout.surroundings.spilled
        self._spills = [spilled.get(number, ()) for number in table.row_numbers[rows].tolist()]
        self._spill_widths = np.array([len(spill) for spill in self._spills])
        self._fits = {shift: np.array([self._moved(j, shift) for j in range(len(forms))]).T for shift in (0, *_SHIFTS)}

    def is_shifted(self) -> Bools:
        odd = self._fits[0] == MISFITS
        # In text, a field too many is a fault in itself, unless it is only a remark on a row that is in order.
        next_door = np.array([bool(spill) and spill[0] is not None for spill in self._spills])
        is_number = ~np.isnan(_numbers_of([spill[0] if spill else None for spill in self._spills]))
        remark = ~is_number & ~odd.any(axis=1) & self._forms[-1].holds_numbers
        shifted = next_door & bool(self._separator) & ~remark
        for shift in _SHIFTS:
            cured = _from_each_on(odd & self._fits_where_it_goes(shift))
            still_odd = _from_each_on(self._fits[shift] == MISFITS)
            shifted |= self._allows(shift) & ((cured >= _FEWEST_CURED) & (still_odd <= _STILL_ODD * cured)).any(axis=1)
        return np.asarray(shifted)

    def realigned(self, i: int) -> list[Cell] | None:
        """The row's cells in their right columns, if one way to put them there fits better than any other."""
        row = int(self._rows[i])  # an earlier estimate must not move along, since what is moved counts as true
        cells = [None if c.marks[row] & Mark.ESTIMATE.value else c.cell(row) for c in self._table.columns]
        ways = list(self._ways(i, [*cells, *self._spills[i], *[None] * SPILL_COLUMNS]))
        most = max((score for score, _ in ways), default=-np.inf)
        best = {tuple(way) for score, way in ways if score == most >= self._fits[0][i].sum()}
        if 1 < len(best) <= _MOST_TIED:
            unusual = {way: self._unusual(way) for way in best}
            best = {way for way in best if unusual[way] == min(unusual.values())}
        return list(*best) if len(best) == 1 and best != {tuple(cells)} else None

    def _ways(self, i: int, cells: list[Cell]) -> Iterator[tuple[float, list[Cell]]]:
        """Each column in which the row may have gone wrong gives a score, and the row as it would then be."""
        width = len(self._forms)
        before = np.append(0, self._fits[0][i].cumsum())
        for shift in (shift for shift in _SHIFTS if self._allows(shift)[i]):
            after = np.append(_from_each_on(self._fits[shift][i : i + 1])[0], 0)
            around = before[:-1] + after[1:]
            for j in np.flatnonzero(around >= around.max() - _JOIN_CAN_GAIN).tolist():
                if joined := self._joined(cells[j : j + shift + 1], self._forms[j]):
                    yield around[j] + joined[0], [*cells[:j], joined[1], *cells[j + shift + 1 : width + shift]]

    def _joined(self, parts: list[Cell], form: ColumnForm) -> tuple[float, Cell] | None:
        """The cell that fell into these parts and how well they fit as one, or None if they were never one."""
        given = [part for part in parts if part is not None]
        if len(given) <= 1:
            return (float(_cell_fit(form, given)[0]), given[0]) if given else (0, None)
        cell = (self._separator or " ").join(map(display, given))
        if form.holds_numbers:
            readings = np.concatenate([read_numerals([cell], decimal=mark).values for mark in ".,"])
            return (FITS * len(given), cell) if self._separator and (form.number_fit(readings) == FITS).any() else None
        # People type a space after a comma, and programs put none after a separator.
        if all(display(part).startswith(" ") for part in given[1:]):
            return FITS * len(given), cell
        return None if cell.startswith(" ") or not np.isnan(_numbers_of(given[1:])[0]) else (FITS / 2, cell)

    def _unusual(self, cells: Sequence[Cell]) -> int:
        """How many of a row's numbers lie well outside the usual sizes of their columns."""
        low, high = np.array([form.usual_sizes for form in self._forms]).T
        sizes = np.abs([_numbers_of([cell])[0] for cell in cells])
        return int(np.count_nonzero((sizes > 0) & ((sizes < low / _WELL_OUTSIDE) | (sizes > high * _WELL_OUTSIDE))))

    def _allows(self, shift: int) -> Bools:
        """Whether each row could be moved so without losing a cell. Its last field may have been empty."""
        if shift > 0:
            return np.isin(self._spill_widths, (shift - 1, shift))
        return np.asarray((self._spill_widths == 0) & self._forms[-1].is_empty(self._rows))

    def _fits_where_it_goes(self, shift: int) -> Bools:
        places = np.arange(len(self._forms)) - shift
        inside = (places >= 0) & (places < len(self._forms))
        return np.asarray((self._fits[shift][:, np.where(inside, places, 0)] == FITS) & inside)

    def _moved(self, j: int, shift: int) -> Ints:
        beyond = j + shift - len(self._forms)
        if beyond >= 0:
            fit, reaching = np.zeros(len(self._rows), int), np.flatnonzero(self._spill_widths > beyond)
            fit[reaching] = _cell_fit(self._forms[j], [self._spills[i][beyond] for i in reaching.tolist()])
            return fit
        return _fit(self._forms[j], self._forms[j + shift], self._rows) if j + shift >= 0 else 0 * self._rows


def _fit(column: ColumnForm, source: ColumnForm, rows: Ints) -> Ints:
    """How well the cells that `source` has in these rows fit a column."""
    fit, worded = column.number_fit(source.numbers(rows)), source.is_word(rows)
    fit[worded] = column.word_fit(source.words(rows[worded]))
    return fit


def _cell_fit(column: ColumnForm, cells: Sequence[Cell]) -> Ints:
    numbers = _numbers_of(cells)
    fit, worded = column.number_fit(numbers), np.isnan(numbers) & np.array([cell is not None for cell in cells], bool)
    fit[worded] = column.word_fit([level_key(display(cells[i])) for i in np.flatnonzero(worded).tolist()])
    return fit


def _numbers_of(cells: Sequence[Cell]) -> Floats:
    return read_numerals([display(cell) for cell in cells]).values


def _from_each_on(cells: Bools | Ints) -> Ints:
    """For each cell, the sum of it and those to its right."""
    return np.asarray(cells[:, ::-1].cumsum(axis=1)[:, ::-1])
