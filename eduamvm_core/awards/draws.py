"""The applicants as a policy's columns see them, with plausible values for whatever is not known.

Drawing is the slow part, so a pool is made once and serves every policy on the same columns.
"""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import islice

import numpy as np

from eduamvm_core.awards.calculated import calculated_from_gaps
from eduamvm_core.awards.columns import find_column
from eduamvm_core.awards.ordering import sorted_by
from eduamvm_core.awards.scoring import ColumnRules
from eduamvm_core.base.arrays import Bools, Floats, Ints
from eduamvm_core.base.messages import msg
from eduamvm_core.base.progress import SILENT, Progress, chunks
from eduamvm_core.base.status import Status
from eduamvm_core.base.table import Table
from eduamvm_core.imputation.draws import plausible_values
from eduamvm_core.imputation.duplicate_rows import fingerprints
from eduamvm_core.imputation.fills import Fills
from eduamvm_core.imputation.statuses import column_statuses
from eduamvm_core.profiling.profile import Profile
from eduamvm_core.sheets.source import Source

ALL = slice(None)  # of the draws
CELLS_AT_ONCE = 1_000_000  # applicants times draws that are worked on together
_DRAWING = msg("Drawing plausible values")
_MOST_DRAWS, _FEWEST_DRAWS = 1000, 200
_CELLS = 10_000_000  # applicants times draws


@dataclass(frozen=True, eq=False)
class ColumnDraws:
    """One column. A cell that was not filled is drawn from the known cells at large, so that it is never a zero."""

    status: Ints
    best: Floats  # the known or filled value; NaN where there is none
    rows: Ints  # whose values are drawn
    # (rows, draws). Counted in steps of the column's precision, seven digits stay exact in half the memory.
    steps: Floats
    decimals: int

    @cached_property
    def place(self) -> Ints:
        """Of each of the table's rows in `rows`, or -1."""
        place = np.full(len(self.best), -1, np.int32)
        place[self.rows] = np.arange(len(self.rows))
        return place

    def open_cells(self, rule: ColumnRules) -> Bools:
        """Those whose worth has to be drawn: all that are not known, unless the policy says what they score."""
        stated = (self.status == Status.NOT_APPLICABLE) & (rule.not_applicable is not None)
        return np.asarray((self.status >= Status.ESTIMATED) & ~stated)

    def drawn(self, rows: Ints, which: slice = ALL) -> Floats:
        """(row, draw), for rows whose values are drawn."""
        return _shifted(self.steps[self.place[rows], which], -self.decimals)

    def over(self, rows: Ints, which: slice = ALL) -> Floats:
        """(row, draw), for any rows."""
        own = np.flatnonzero(self.place[rows] >= 0)
        drawn = self.drawn(rows[own], which)
        values = np.repeat(self.best[rows, None], drawn.shape[1], axis=1)
        values[own] = drawn
        return values

    def at(self, rows: Ints, which: Ints) -> Floats:
        """Each row's value in one draw. The two are broadcast together."""
        place, which = np.broadcast_arrays(self.place[rows], which)
        drawn = _shifted(self.steps[place, which], -self.decimals) if len(self.rows) else 0
        return np.where(place < 0, self.best[rows], drawn)

    def moved(self, change: float, low: float, high: float) -> "ColumnDraws":
        """Every draw by a share of its size, but not past the limits."""
        steps = np.abs(self.steps)
        steps *= change
        steps += self.steps
        return replace(self, steps=steps.clip(*_shifted(np.array([low, high]), self.decimals), out=steps))


@dataclass(frozen=True, eq=False)
class Draws:
    columns: dict[int, ColumnDraws]  # by the table's column
    count: int
    twin: Ints  # for each row, the first one that nothing tells it from

    def without_draws(self) -> "Draws":
        """All that a list or a table of figures needs, and a small part of the whole."""
        return replace(
            self, columns={j: replace(own, steps=own.steps[:, :0].copy()) for j, own in self.columns.items()}
        )


def draw_applicants(
    source: Source,
    table: Table,
    profile: Profile,
    fills: Fills,
    names: Iterable[str],
    seed: int,
    progress: Progress = SILENT,
) -> Draws:
    columns = sorted({find_column(profile, name) for name in names}, key=lambda j: profile.columns[j].name)
    count = int(np.clip(_CELLS // len(table), _FEWEST_DRAWS, _MOST_DRAWS))
    doubtful = calculated_from_gaps(source, table, profile, columns, progress.part(0, 0.02))
    cells = {j: _cells(table, profile, fills, j, doubtful.get(j)) for j in columns}
    keys = [key for status, best in cells.values() for key in (status, np.nan_to_num(best))]
    order, twin = _arrange(profile, fills, keys[::-1], progress.part(0.02, 0.08))

    random, plausible = np.random.default_rng([seed, 1]), {}
    for done, (j, (status, best)) in enumerate(cells.items()):
        share = progress.part(0.08, 0.1).part(done / len(cells), (done + 1) / len(cells))
        share.report(0, _DRAWING)
        filled, unfilled = order[status[order] == Status.ESTIMATED], order[status[order] > Status.ESTIMATED]
        rows, column = np.concatenate([filled, unfilled]), profile.columns[j]
        decimals = 0 if column.reading.levels else column.reading.decimals
        plausible[j] = ColumnDraws(status, best, rows, np.empty((len(rows), count), np.float32), decimals)
        known = best[status < Status.ESTIMATED]
        if not len(known):  # every formula read a gap
            known = column.values[~np.isnan(column.values)]
        known, rest = _shifted(np.sort(known), decimals), plausible[j].steps[len(filled) :]
        for some in chunks(len(rest), count, share, _DRAWING, cells=CELLS_AT_ONCE):
            rest[some] = random.choice(known, rest[some].shape)

    if estimated := [j for j in columns if j in fills.estimated]:
        position = np.argsort(fills.row_order)
        turns = {j: np.argsort(position[fills.estimated[j].rows]) for j in estimated}
        each = plausible_values(profile, fills, seed, estimated, progress.part(0.1, 0.2))
        for d, draw in enumerate(islice(each, count)):
            progress.report(0.2 + 0.8 * d / count, _DRAWING)
            for j, values in draw.items():
                plausible[j].steps[: len(values), d] = _shifted(values[turns[j]], plausible[j].decimals)
    return Draws(plausible, count, twin)


def _shifted(values: Floats, digits: int) -> Floats:
    """Times a power of ten. Dividing by 100 gives exactly the number that was typed; multiplying by 0.01 does not."""
    scale = np.multiply if digits > 0 else np.divide
    return np.asarray(scale(values, 10.0 ** abs(digits), dtype=float))


def _cells(table: Table, profile: Profile, fills: Fills, j: int, doubtful: Bools | None) -> tuple[Ints, Floats]:
    status, best = column_statuses(table, profile, fills, j), profile.columns[j].values.copy()
    if doubtful is not None:
        doubtful = doubtful & (status == Status.KNOWN)
        status[doubtful], best[doubtful] = Status.CALCULATED, np.nan
    rows, values = fills.of_column(j)
    best[rows] = values
    return status, best


def _arrange(profile: Profile, fills: Fills, own: list[Floats | Ints], progress: Progress) -> tuple[Ints, Ints]:
    """An order of the rows that does not depend on the sheet's, and each row's twin.

    The engine leaves rows that it cannot tell apart in the sheet's order, but the policy's `own` cells may part them.
    """
    progress.report(0, _DRAWING)
    seen = np.array([np.zeros(len(profile)), *(profile.columns[j].values for j in fills.columns)], np.float32)
    prints = fingerprints(seen.T)[fills.row_order]
    alike = np.empty(len(profile), int)
    alike[fills.row_order] = np.cumsum(np.append(True, prints[1:] != prints[:-1]))
    keys = [alike, *own]
    order = sorted_by(keys, progress, _DRAWING)
    starts = np.append(True, np.any([np.diff(key[order]) != 0 for key in keys], axis=0))
    twin = np.empty(len(order), int)
    twin[order] = order[starts][np.cumsum(starts) - 1]
    return order, twin
