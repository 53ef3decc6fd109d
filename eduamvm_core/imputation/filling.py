"""Run a plan through the engine: for the values alone, or with a range and a reason for each."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from functools import partial
from typing import TypeVar

import numpy as np

from eduamvm_core.arrays import Floats, Ints
from eduamvm_core.imputation.columnwise import columnwise
from eduamvm_core.imputation.drafts import best_of, dependence, draft_of, ranges_of
from eduamvm_core.imputation.engine import Engine, Sheet
from eduamvm_core.imputation.fills import Deduced, Estimated, Fills, LevelDoubt, NumberDoubt
from eduamvm_core.messages import msg
from eduamvm_core.plan import Choice, Plan
from eduamvm_core.progress import SILENT, Progress

T = TypeVar("T")
Choose = Callable[[Engine, int, Choice], Choice]  # has the last word on the method for one of the table's columns
Guesses = tuple[Ints, Floats]  # rows, and their estimates in the column's units before they are made valid


def guess(engine: Engine, sheet: Sheet, j: int, method: str) -> Guesses:
    rows, place, chunks = engine.estimates(sheet, j, method)
    return rows, np.concatenate([np.empty(0), *(best_of(engine, j, estimates) for _, estimates in chunks)])[place]


def settled(engine: Engine, sheet: Sheet, guesses: Mapping[int, Guesses]) -> tuple[Floats, dict[int, Ints]]:
    """The sheet's values with the guesses made valid, and the relations that moved any."""
    values = sheet.values.copy()
    numbers = {j: pair for j, pair in guesses.items() if j in engine.constraints.limits}
    for j in guesses.keys() - numbers.keys():
        values[guesses[j][0], j] = guesses[j][1]
    return values, engine.constraints.settle(values, numbers)


def fill_values(
    engine: Engine, plan: Plan, sheet: Sheet, choose: Choose, progress: Progress = SILENT
) -> tuple[Plan, dict[int, Guesses]]:
    """The plan as it was followed; and for each of the table's columns, the rows filled and their final values."""
    plan, guesses = _each_column(engine, plan, sheet, choose, partial(guess, engine, sheet), progress)
    values, _ = settled(engine, sheet, guesses)
    rows = {j: np.flatnonzero(sheet.to_estimate[:, j] | (sheet.deduced_by[:, j] >= 0)) for j in _filled(engine, plan)}
    return plan, {engine.encoding.columns[j]: (own, values[own, j]) for j, own in rows.items()}


def fill(engine: Engine, plan: Plan, choose: Choose, progress: Progress = SILENT) -> Fills:
    sheet, columns = engine.sheet, engine.encoding.columns
    plan, drafts = _each_column(engine, plan, sheet, choose, partial(draft_of, engine), progress)
    values, moved_by = settled(engine, sheet, {j: (draft.rows, draft.best) for j, draft in drafts.items()})
    precision, ranks = dependence(engine) if drafts else (np.empty((0, 0)), {})

    estimated, deduced = {}, {}
    for j, draft in drafts.items():
        final = values[draft.rows, j]
        doubt: NumberDoubt | LevelDoubt
        if draft.spread:
            doubt = ranges_of(engine, j, draft, draft.spread, final)
        else:
            doubt = LevelDoubt(draft.levels, draft.detail, ranks[j])
        moved = moved_by.get(j, np.full(len(final), -1, np.int16))
        estimated[columns[j]] = Estimated(draft.rows, final, doubt, draft.drivers, draft.donors, moved)
    for j in _filled(engine, plan):
        if len(rows := np.flatnonzero(sheet.deduced_by[:, j] >= 0)):
            deduced[columns[j]] = Deduced(rows, values[rows, j], sheet.deduced_by[rows, j])
    exact = msg("Every blank that was filled follows exactly from other cells, so none had to be estimated.")
    plan = tuple(replace(c, why=exact) if k in deduced.keys() - estimated.keys() else c for k, c in enumerate(plan))
    return Fills(plan, estimated, deduced, tuple(columns), engine.constraints, precision, engine.all_rows)


def _each_column(
    engine: Engine, plan: Plan, sheet: Sheet, choose: Choose, work: Callable[[int, str], T], progress: Progress
) -> tuple[Plan, dict[int, T]]:
    """A column's method is chosen, used and let go in one pass, so that few fitted methods are held at a time."""
    columns = engine.encoding.columns
    wanted = [j for j in _filled(engine, plan) if sheet.to_estimate[:, j].any()]

    def one(j: int) -> tuple[Choice, T]:
        choice = choose(engine, columns[j], plan[columns[j]])
        result = work(j, choice.method)
        engine.release(j)
        return choice, result

    rows = max(len(engine.profile), len(sheet.values))
    done = dict(zip(wanted, columnwise(one, wanted, rows, progress, msg("Filling")), strict=True))
    chosen = {columns[j]: choice for j, (choice, _) in done.items()}
    return tuple(chosen.get(*pair) for pair in enumerate(plan)), {j: result for j, (_, result) in done.items()}


def _filled(engine: Engine, plan: Plan) -> list[int]:
    return [j for j, column in enumerate(engine.encoding.columns) if plan[column].fills]
