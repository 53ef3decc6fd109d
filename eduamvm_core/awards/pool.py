"""The applicants as a policy's columns see them, with plausible values for whatever is not known.

Drawing is the slow part, so a pool is made once and serves every policy on the same columns.
"""

from collections.abc import Iterable
from dataclasses import dataclass
from enum import IntEnum
from functools import cached_property

import numpy as np

from eduamvm_core.arrays import Bools, Floats, Ints
from eduamvm_core.awards.calculated import calculated_from_gaps
from eduamvm_core.awards.rubric import Measure, find_column
from eduamvm_core.imputation.copies import fingerprints
from eduamvm_core.imputation.draws import draws
from eduamvm_core.imputation.fills import Fills
from eduamvm_core.messages import msg
from eduamvm_core.profiling.profile import Profile, State
from eduamvm_core.progress import SILENT, Progress
from eduamvm_core.sheets.source import Source
from eduamvm_core.table import Mark, Table

_MOST_DRAWS, _FEWEST_DRAWS = 1000, 200
_CELLS = 10_000_000  # applicants times draws


class Basis(IntEnum):
    """What a cell's value rests on. From NOT_APPLICABLE on, nothing was filled in."""

    KNOWN = 0
    VERIFIED = 1
    DEDUCED = 2
    ESTIMATED = 3
    NOT_APPLICABLE = 4
    LEFT_BLANK = 5
    SUSPECT = 6
    NIL = 7
    LOCKED = 8
    CALCULATED = 9  # a formula that read a gap


@dataclass(frozen=True, eq=False)
class Plausible:
    """One column. A cell that was not filled is drawn from the known cells at large, so that it is never a zero."""

    basis: Ints
    best: Floats  # the known or filled value; NaN where there is none
    rows: Ints  # whose values are drawn
    drawn: Floats  # (rows, draws)

    @cached_property
    def _place(self) -> Ints:
        place = np.full(len(self.best), -1)
        place[self.rows] = np.arange(len(self.rows))
        return place

    def open_cells(self, measure: Measure) -> Bools:
        """Those whose worth has to be drawn: all that are not known, unless the policy says what they score."""
        stated = (self.basis == Basis.NOT_APPLICABLE) & (measure.not_applicable is not None)
        return np.asarray((self.basis >= Basis.ESTIMATED) & ~stated)

    def at(self, rows: Ints, which: Ints) -> Floats:
        """The rows' values in some draws. The two are broadcast together."""
        place, which = np.broadcast_arrays(self._place[rows], which)
        return np.where(place < 0, self.best[rows], self.drawn[place, which] if len(self.rows) else 0)


@dataclass(frozen=True, eq=False)
class Pool:
    columns: dict[int, Plausible]  # by the table's column
    draws: int
    twin: Ints  # for each row, the first one that nothing tells it from


def draw_pool(
    source: Source,
    table: Table,
    profile: Profile,
    fills: Fills,
    names: Iterable[str],
    seed: int,
    progress: Progress = SILENT,
) -> Pool:
    columns = sorted({find_column(profile, name) for name in names}, key=lambda j: profile.columns[j].name)
    count = int(np.clip(_CELLS // len(table), _FEWEST_DRAWS, _MOST_DRAWS))
    doubtful = calculated_from_gaps(source, table, profile, columns)
    cells = {j: _cells(table, profile, fills, j, doubtful.get(j)) for j in columns}
    keys = [key for basis, best in cells.values() for key in (basis.astype(float), np.nan_to_num(best))]
    order, twin = _arrange(profile, fills, keys)

    estimated = {j: np.empty((count, len(fills.estimated[j].rows))) for j in columns if j in fills.estimated}
    if estimated:
        each = draws(profile, fills, seed, list(estimated))
        for d, draw in zip(progress.over(range(count), msg("Drawing plausible values")), each, strict=False):
            for j, values in draw.items():
                estimated[j][d] = values

    random, position, plausible = np.random.default_rng([seed, 1]), np.argsort(fills.row_order), {}
    for j, (basis, best) in cells.items():
        filled, unfilled = order[basis[order] == Basis.ESTIMATED], order[basis[order] > Basis.ESTIMATED]
        known = np.sort(best[basis < Basis.ESTIMATED])
        if not len(known):  # every formula read a gap
            known = np.sort(profile.columns[j].values[~np.isnan(profile.columns[j].values)])
        parts = [estimated[j].T[np.argsort(position[fills.estimated[j].rows])]] if j in estimated else []
        parts.append(random.choice(known, (len(unfilled), count)))
        plausible[j] = Plausible(basis, best, np.concatenate([filled, unfilled]), np.concatenate(parts))
    return Pool(plausible, count, twin)


def _cells(table: Table, profile: Profile, fills: Fills, j: int, doubtful: Bools | None) -> tuple[Ints, Floats]:
    column = profile.columns[j]
    basis, best = np.full(len(table), Basis.KNOWN, np.uint8), column.values.copy()
    basis[table.columns[j].marks & Mark.VERIFIED.value > 0] = Basis.VERIFIED
    basis[column.blank] = Basis.LEFT_BLANK
    for state in (State.SUSPECT, State.NIL, State.LOCKED):
        basis[column.states == state] = Basis[state.name]
    if column.gate:  # where the deciding cell is unknown, nobody knows that the column does not apply
        decided = ~np.isnan(profile.columns[column.gate.by].values)
        basis[(column.states == State.NOT_APPLICABLE) & decided] = Basis.NOT_APPLICABLE
    if doubtful is not None:
        doubtful = doubtful & (basis == Basis.KNOWN)
        basis[doubtful], best[doubtful] = Basis.CALCULATED, np.nan
    for kind, part in ((Basis.DEDUCED, fills.deduced.get(j)), (Basis.ESTIMATED, fills.estimated.get(j))):
        if part:
            basis[part.rows], best[part.rows] = kind, part.values
    return basis, best


def _arrange(profile: Profile, fills: Fills, own: list[Floats | Ints]) -> tuple[Ints, Ints]:
    """An order of the rows that does not depend on the sheet's, and each row's twin.

    The engine leaves rows that it cannot tell apart in the sheet's order, but the policy's `own` cells may part them.
    """
    seen = np.column_stack([np.zeros(len(profile)), *(profile.columns[j].values for j in fills.columns)])
    prints = fingerprints(seen)[fills.row_order]
    alike = np.empty(len(profile))
    alike[fills.row_order] = np.cumsum(np.append(True, prints[1:] != prints[:-1]))
    keys = np.array([*own, alike])
    order = np.lexsort(keys)
    starts = np.append(True, np.diff(keys[:, order]).any(axis=0))
    twin = np.empty(len(order), int)
    twin[order] = order[starts][np.cumsum(starts) - 1]
    return order, twin
