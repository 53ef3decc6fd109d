"""What is known of each cell of a policy's column, before anything is drawn."""

from dataclasses import dataclass, field, replace

import numpy as np

from eduamvm_core.awards.calculated import StaleResults
from eduamvm_core.awards.open_questions import may_mean_none
from eduamvm_core.awards.people import disputes
from eduamvm_core.base.arrays import Bools, Floats, Ints
from eduamvm_core.base.status import Status
from eduamvm_core.base.table import Mark, Table
from eduamvm_core.calculation.evaluation import Input, input_of
from eduamvm_core.imputation.calculated import filled_results
from eduamvm_core.imputation.fills import Fills
from eduamvm_core.imputation.statuses import column_statuses
from eduamvm_core.profiling.profile import ColumnProfile, Profile

_MOST_NARROWED = 20  # results of a formula. With more, an open cell is taken to be any of them


@dataclass(frozen=True, eq=False)
class Narrowed:
    """Cells that cannot be just anything: typed as a range, given two ways by one person, or held in by a formula."""

    rows: Ints
    candidates: Floats  # (rows, a few): the possible answers, or numbers that span the possible ones


@dataclass(frozen=True, eq=False)
class ColumnCells:
    """One column's cells. The arrays have an entry for each of the table's rows."""

    status: Ints
    best: Floats  # the known or filled value; NaN where there is none
    is_calculated: Bools  # a formula, or a stale result: not something that an applicant can be asked for
    maybe_none: Bools  # without a value, and an open question asks whether that means none
    narrowed: tuple[Narrowed, ...] = ()
    missing_inputs: dict[int, Bools] = field(default_factory=dict)  # of its formula, by the table's column

    def candidates(self, row: int) -> list[float]:
        """Return what a narrowed cell can be, in order, and nothing for any other."""
        found = [own.candidates[own.rows == row].ravel() for own in self.narrowed]
        return list(np.unique(np.concatenate([[], *found])).tolist())


def column_cells(table: Table, profile: Profile, fills: Fills, j: int, stale: StaleResults) -> ColumnCells:
    """Return the cells of column `j`, with stale results recalculated or set aside."""
    status, best = column_statuses(table, profile, fills, j), profile.columns[j].values.copy()
    rows, values = fills.of_column(j)
    best[rows] = values
    best[stale.rows] = stale.recalculated
    status[stale.rows] = np.where(np.isnan(stale.recalculated), Status.CALCULATED, Status.DEDUCED)
    is_calculated = (table.columns[j].marks & Mark.FORMULA.value > 0) | (status == Status.CALCULATED)
    maybe_none, ranges = (
        may_mean_none(profile, j) & (status > Status.ESTIMATED),
        _typed_ranges(profile.columns[j], status),
    )
    return ColumnCells(status, best, is_calculated, maybe_none, ranges, stale.missing_inputs)


def calculated_cells(profile: Profile, j: int, cells: dict[int, ColumnCells]) -> ColumnCells:
    """Return the cells of a column that has a formula, given the `cells` of those that it reads."""
    column = profile.columns[j]
    assert column.formula
    inputs = {k: _as_input(profile.columns[k], cells[k]) for k in column.formula.inputs}
    results = filled_results(column, inputs)
    # Numbers that may mean none are drawn as 0 too, which answers cannot be.
    waiting = [cells[k].maybe_none & results.needs[k] for k in inputs if profile.columns[k].reading.levels]
    maybe_none = np.any([np.zeros(len(profile), bool), *waiting], axis=0)
    rows = np.flatnonzero(np.isin(results.status, (Status.ESTIMATED, Status.CALCULATED)))
    ends, levels = np.column_stack([results.low[rows], results.high[rows]]), len(column.reading.levels)
    candidates = (
        np.clip(np.arange(levels, dtype=float), ends[:, :1], ends[:, 1:]) if 0 < levels <= _MOST_NARROWED else ends
    )
    narrowed = (Narrowed(rows, candidates),) if len(rows) and levels <= _MOST_NARROWED else ()
    return ColumnCells(
        results.status, results.best, results.status != Status.BLANK, maybe_none, narrowed, results.needs
    )


def with_disputes(cells: ColumnCells, counted: Ints) -> ColumnCells:
    """Return the cells with those that a person gave two ways no longer known."""
    rows, given = disputes(counted, cells.status, cells.best)
    if not len(rows):
        return cells
    status, best = cells.status.copy(), cells.best.copy()
    status[rows], best[rows] = Status.DISPUTED, np.nan
    return replace(cells, status=status, best=best, narrowed=(*cells.narrowed, Narrowed(rows, given)))


def _as_input(column: ColumnProfile, cells: ColumnCells) -> Input:
    own = input_of(column, cells.status, cells.best)
    for narrowed in cells.narrowed:
        own.low[narrowed.rows], own.high[narrowed.rows] = narrowed.candidates[:, 0], narrowed.candidates[:, -1]
    return own


def _typed_ranges(column: ColumnProfile, status: Ints) -> tuple[Narrowed, ...]:
    bounds = {row: own.bounds for row, own in column.suspects.items() if np.isfinite(own.bounds).any()}
    bounds = {row: ends for row, ends in bounds.items() if status[row] == Status.SUSPECT}
    if not bounds or column.reading.levels:
        return ()
    return (Narrowed(np.array(list(bounds)), np.clip(list(bounds.values()), *column.reading.possible)),)
