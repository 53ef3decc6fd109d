"""Decide what becomes of each true value that a joined file offers for a cell of the table."""

from dataclasses import dataclass
from enum import IntEnum
from functools import cache

import numpy as np

from eduamvm_core.base.arrays import Bools, Floats, Ints, Texts
from eduamvm_core.base.errors import UserError
from eduamvm_core.base.status import Status
from eduamvm_core.base.table import Cell, Column, Mark
from eduamvm_core.dataset.joining.comparing import Comparison
from eduamvm_core.dataset.joining.linking import Offer
from eduamvm_core.dataset.joining.other_table import Places
from eduamvm_core.dataset.other_files import Pair, Winner
from eduamvm_core.profiling.levels import level_key
from eduamvm_core.profiling.profile import ColumnProfile
from eduamvm_core.profiling.typed import number_typed_in, typed_cell
from eduamvm_core.settings import Kind
from eduamvm_core.sheets.grid import display

_DOUBTED = (Status.SUSPECT, Status.NIL, Status.LOCKED)


class Fate(IntEnum):
    """What became of the value that a file has for a cell."""

    NONE = 0  # it has none, or the row is left out
    AGREES = 1
    FILLS = 2
    REPLACES = 3
    DIFFERS = 4
    DIFFERS_FROM_SUSPECT = 5
    LOCKED = 6  # the cell is a formula, an identifier, a date, or merged
    UNFIT = 7  # the column cannot hold the value
    CONFLICTING = 8  # the applicant's rows in the file disagree
    CORRECTED = 9  # the user gave another value


@dataclass(frozen=True, eq=False)
class Paired:
    """A column of the table, and what a joined file does to it."""

    pair: Pair
    column: int
    places: Places  # of their column
    offer: Offer
    comparison: Comparison
    fates: Ints
    written: Texts  # for each row that it fills or replaces, in order, the cell as its neighbours are written

    def rows(self, *fates: Fate) -> Ints:
        """The rows with any of these fates."""
        return np.flatnonzero(np.isin(self.fates, fates))


def decide(
    cells: Column, column: ColumnProfile, offer: Offer, comparison: Comparison, standing: Floats, wins: Winner
) -> tuple[Ints, Texts]:
    """Return each row's `Fate`, and the cells to write. `standing` has our values, with those of earlier joins."""
    offered = offer.cells.holds_something
    blank = column.blank & np.isnan(standing)
    # An empty cell that the settings read as 0 or "none" still hides whatever the file knows.
    blank |= ~cells.holds_something & (standing == comparison.ours) & ~comparison.agrees_with(standing)
    doubted = np.isin(column.states, _DOUBTED) & np.isnan(standing)
    locked = (cells.marks & (Mark.FORMULA | Mark.COVERED).value > 0) | (column.kind in (Kind.IDENTIFIER, Kind.DATE))
    cases = (
        (column.states == Status.LEFT_OUT, Fate.NONE),
        (offer.conflicting, Fate.CONFLICTING),
        (~offered, Fate.NONE),
        (comparison.agrees_with(standing), Fate.AGREES),
        ((cells.marks & Mark.VERIFIED.value > 0) & ~_taken_out(cells, column, comparison.theirs), Fate.CORRECTED),
        (locked, Fate.LOCKED),
        (blank, Fate.FILLS),
        (doubted, Fate.REPLACES if wins in (Winner.THEIRS, Winner.SUSPECTS) else Fate.DIFFERS_FROM_SUSPECT),
    )
    otherwise = Fate.REPLACES if wins is Winner.THEIRS else Fate.DIFFERS
    fates = np.select([rows for rows, _ in cases], [fate for _, fate in cases], otherwise).astype(np.uint8)
    rows = np.flatnonzero(np.isin(fates, (Fate.FILLS, Fate.REPLACES, Fate.DIFFERS, Fate.DIFFERS_FROM_SUSPECT)))
    spell = cache(lambda value, cell: _spelled(column, value, cell))
    written = np.array(list(map(spell, comparison.theirs[rows].tolist(), offer.cells.cells(rows).tolist())), object)
    fates[rows[np.equal(written, np.array(None))]] = Fate.UNFIT
    return fates, written[np.isin(fates[rows], (Fate.FILLS, Fate.REPLACES))]


def _taken_out(cells: Column, column: ColumnProfile, theirs: Floats) -> Bools:
    """The cells whose value the user called untrue, where the file has another. One from a file was refused itself."""
    taken = np.zeros(len(cells.marks), bool)
    for row, before in cells.replaced.items():
        if (typed := display(before).strip()) and cells.cell(row) is None and row not in cells.origins:
            if column.kind.is_numeric:
                taken[row] = (
                    before if isinstance(before, float) else number_typed_in(column.reading, typed)
                ) != theirs[row]
            else:
                taken[row] = theirs[row] >= 0 and level_key(typed) != level_key(column.reading.show(theirs[row]))
    return taken


def _spelled(column: ColumnProfile, value: float, cell: Cell) -> Cell:
    """None if the column cannot hold it. A category takes a new answer, but a scale has no place for one."""
    if column.kind.is_numeric:
        try:
            return None if value != value else typed_cell(column, value)
        except UserError:
            return None
    if column.kind.has_levels and value >= 0:
        return column.reading.cell(value)
    return None if column.kind is Kind.ORDERED else cell
