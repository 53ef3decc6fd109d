"""Run a plan through the engine: for the values alone, or with a range and a reason for each."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from functools import partial
from typing import TypeVar

import numpy as np

from eduamvm_core.base.arrays import Bools, Floats, Ints
from eduamvm_core.base.messages import msg
from eduamvm_core.base.progress import SILENT, Progress
from eduamvm_core.imputation.column_estimates import best_of, dependence, estimate_column, ranges_of
from eduamvm_core.imputation.columnwise import columnwise
from eduamvm_core.imputation.engine import EncodedTable, Engine
from eduamvm_core.imputation.fills import Deduced, Estimated, Fills, LevelUncertainty, NumberUncertainty
from eduamvm_core.imputation.plan import MethodChoice, Plan

T = TypeVar("T")
# Has the last word on the method for one of the table's columns.
Choose = Callable[[Engine, int, MethodChoice], MethodChoice]
Guesses = tuple[Ints, Floats]  # rows, and their estimates in the column's units before they are made valid


def guess(engine: Engine, encoded: EncodedTable, j: int, method: str) -> Guesses:
    """Returns one method's estimates for a column, with no range or reason."""
    rows, place, chunks = engine.estimates(encoded, j, method)
    return rows, np.concatenate([np.empty(0), *(best_of(engine, j, estimates) for _, estimates in chunks)])[place]


def settled(engine: Engine, encoded: EncodedTable, guesses: Mapping[int, Guesses]) -> tuple[Floats, dict[int, Ints]]:
    """The table's values with the guesses made valid, and the relations that moved any."""
    values = encoded.values.copy()
    numbers = {j: pair for j, pair in guesses.items() if j in engine.constraints.limits}
    for j in guesses.keys() - numbers.keys():
        values[guesses[j][0], j] = guesses[j][1]
    return values, engine.constraints.settle(values, numbers)


def final_plan(engine: Engine, plan: Plan, choose: Choose) -> Plan:
    """Returns the plan that filling would follow, without filling."""
    return _each_column(engine, plan, engine.encoded, choose, lambda j, method: None, SILENT)[0]


def fill_values(
    engine: Engine, plan: Plan, encoded: EncodedTable, choose: Choose, progress: Progress = SILENT
) -> tuple[Plan, dict[int, Guesses]]:
    """The plan as it was followed; and for each of the table's columns, the rows filled and their final values."""
    plan, guesses = _each_column(engine, plan, encoded, choose, partial(guess, engine, encoded), progress)
    values, _ = settled(engine, encoded, guesses)
    rows = {j: np.flatnonzero(_filled_cells(engine, encoded, j)) for j in _filled(engine, plan)}
    return plan, {engine.encoding.columns[j]: (own, values[own, j]) for j, own in rows.items()}


def fill(engine: Engine, plan: Plan, choose: Choose, progress: Progress = SILENT) -> Fills:
    """Returns the fills of the table that the engine learned from, each with its range and causes."""
    encoded, columns = engine.encoded, engine.encoding.columns
    plan, by_column = _each_column(engine, plan, encoded, choose, partial(estimate_column, engine), progress)
    values, moved_by = settled(engine, encoded, {j: (own.rows, own.best) for j, own in by_column.items()})
    precision, ranks = dependence(engine) if by_column else (np.empty((0, 0)), {})

    estimated, deduced = {}, {}
    for j, own in by_column.items():
        final = values[own.rows, j]
        uncertainty: NumberUncertainty | LevelUncertainty
        if own.spread:
            uncertainty = ranges_of(engine, j, own, own.spread, final)
        else:
            uncertainty = LevelUncertainty(own.levels, own.detail, ranks[j])
        moved = moved_by.get(j, np.full(len(final), -1, np.int16))
        estimated[columns[j]] = Estimated(own.rows, final, uncertainty, own.drivers, own.donors, moved)
    for j in _filled(engine, plan):
        if len(rows := np.flatnonzero(encoded.deduced_by[:, j] >= 0)):
            deduced[columns[j]] = Deduced(rows, values[rows, j], encoded.deduced_by[rows, j])
    for column, cells in encoded.repeated.items():
        if plan[column].fills or engine.profile.columns[column].waits:
            deduced[column] = deduced[column].joined(cells) if column in deduced else cells
    exact = msg("Every blank that was filled follows exactly from other cells, so none had to be estimated.")
    plan = tuple(
        replace(c, why=exact) if c.fills and k in deduced.keys() - estimated.keys() else c for k, c in enumerate(plan)
    )
    return Fills(plan, estimated, deduced, tuple(columns), engine.constraints, precision, engine.all_rows)


def _each_column(
    engine: Engine, plan: Plan, encoded: EncodedTable, choose: Choose, work: Callable[[int, str], T], progress: Progress
) -> tuple[Plan, dict[int, T]]:
    """A column's method is chosen, used and let go in one pass, so that few fitted methods are held at a time."""
    columns = engine.encoding.columns
    wanted = [j for j in _filled(engine, plan) if encoded.to_estimate[:, j].any()]

    def one(j: int) -> tuple[MethodChoice, T]:
        choice = choose(engine, columns[j], plan[columns[j]])
        result = work(j, choice.method)
        engine.release(j)
        return choice, result

    rows = max(len(engine.profile), len(encoded.values))
    done = dict(zip(wanted, columnwise(one, wanted, rows, progress, msg("Filling")), strict=True))
    chosen = {columns[j]: choice for j, (choice, _) in done.items()}
    return tuple(chosen.get(*pair) for pair in enumerate(plan)), {j: result for j, (_, result) in done.items()}


def _filled_cells(engine: Engine, encoded: EncodedTable, j: int) -> Bools:
    """The cells of a column that are estimated or deduced."""
    filled = encoded.to_estimate[:, j] | (encoded.deduced_by[:, j] >= 0)
    if cells := encoded.repeated.get(engine.encoding.columns[j]):
        filled[cells.rows] = True
    return np.asarray(filled)


def _filled(engine: Engine, plan: Plan) -> list[int]:
    return [j for j, column in enumerate(engine.encoding.columns) if plan[column].fills]
