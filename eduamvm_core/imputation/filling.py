"""Run a plan through the engine: for the values alone, or with a range and a reason for each."""

from collections.abc import Mapping
from dataclasses import dataclass, replace

import numpy as np

from eduamvm_core.arrays import Floats, Ints
from eduamvm_core.imputation.calibration import calibrate_levels, calibrate_numbers, sharpened
from eduamvm_core.imputation.columnwise import columnwise
from eduamvm_core.imputation.engine import Engine, Sheet
from eduamvm_core.imputation.fills import Deduced, Estimated, Fills, LevelDoubt, NumberDoubt
from eduamvm_core.messages import msg
from eduamvm_core.methods.contract import FEWEST_KNOWN, Estimates, Query
from eduamvm_core.methods.joint import plain_joint
from eduamvm_core.methods.regression import Regression
from eduamvm_core.methods.training import Training
from eduamvm_core.plan import Plan
from eduamvm_core.progress import SILENT, Progress

_NAMED = 3  # drivers and donors kept for each cell
_WORTH_NAMING = 0.1  # a driver's least share of the influence
_LEVELS_KEPT = 12
_FINE = 20  # different values from which a range's ends are rounded inward

Guesses = tuple[Ints, Floats]  # rows, and their estimates in the column's units before they are made valid


def guess(engine: Engine, sheet: Sheet, j: int, method: str) -> Guesses:
    rows, place, chunks = engine.estimates(sheet, j, method)
    return rows, np.concatenate([np.empty(0), *(_best(engine, j, estimates) for _, estimates in chunks)])[place]


def settled(engine: Engine, sheet: Sheet, guesses: Mapping[int, Guesses]) -> tuple[Floats, dict[int, Ints]]:
    """The sheet's values with the guesses made valid, and the relations that moved any."""
    values = sheet.values.copy()
    numbers = {j: pair for j, pair in guesses.items() if j in engine.constraints.limits}
    for j in guesses.keys() - numbers.keys():
        values[guesses[j][0], j] = guesses[j][1]
    return values, engine.constraints.settle(values, numbers)


def fill_values(engine: Engine, plan: Plan, sheet: Sheet) -> dict[int, Guesses]:
    """For each of the table's columns, the rows filled and their final values."""
    methods = _methods(engine, plan)
    guesses = columnwise(
        lambda j: guess(engine, sheet, j, methods[j]), list(methods), len(sheet.values), SILENT, msg("Filling")
    )
    values, _ = settled(engine, sheet, dict(zip(methods, guesses, strict=True)))
    rows = {j: np.flatnonzero(sheet.to_estimate[:, j] | (sheet.deduced_by[:, j] >= 0)) for j in methods}
    return {engine.encoding.columns[j]: (rows[j], values[rows[j], j]) for j in methods}


def fill(engine: Engine, plan: Plan, progress: Progress = SILENT) -> Fills:
    sheet, columns, methods = engine.sheet, engine.encoding.columns, _methods(engine, plan)
    wanted = [j for j in methods if sheet.to_estimate[:, j].any()]
    drafts = columnwise(lambda j: _draft(engine, j, methods[j]), wanted, len(sheet.values), progress, msg("Filling"))
    values, moved_by = settled(engine, sheet, {j: (d.rows, d.best) for j, d in zip(wanted, drafts, strict=True)})
    precision, ranks = _dependence(engine.training) if wanted else (np.empty((0, 0)), {})

    estimated, deduced = {}, {}
    for j, draft in zip(wanted, drafts, strict=True):
        final = values[draft.rows, j]
        doubt = LevelDoubt(draft.levels, draft.detail, ranks[j]) if j in ranks else _ranges(engine, j, draft, final)
        moved = moved_by.get(j, np.full(len(final), -1, np.int16))
        estimated[columns[j]] = Estimated(draft.rows, final, doubt, draft.drivers, draft.donors, moved)
    for j in methods:
        if len(rows := np.flatnonzero(sheet.deduced_by[:, j] >= 0)):
            deduced[columns[j]] = Deduced(rows, values[rows, j], sheet.deduced_by[rows, j])
    exact = msg("Every blank that was filled follows exactly from other cells, so none had to be estimated.")
    plan = tuple(replace(c, why=exact) if k in deduced.keys() - estimated.keys() else c for k, c in enumerate(plan))
    return Fills(plan, estimated, deduced, tuple(columns), engine.constraints, precision, engine.all_rows)


@dataclass(frozen=True, eq=False)
class _Draft:
    method: str
    rows: Ints
    best: Floats
    drivers: Ints
    donors: Ints
    detail: Floats  # a number's variance, or the chances of `levels`
    levels: Ints


def _methods(engine: Engine, plan: Plan) -> dict[int, str]:
    return {j: plan[column].method for j, column in enumerate(engine.encoding.columns) if plan[column].fills}


def _best(engine: Engine, j: int, estimates: Estimates) -> Floats:
    if engine.encoding.fields[j].levels:
        return np.asarray(estimates.values.argmax(axis=1).astype(float))
    return engine.encoding.in_units(j, estimates.values[:, 0])


def _draft(engine: Engine, j: int, method: str) -> _Draft:
    training, power = engine.training, None
    if training.fields[j].levels:
        power = calibrate_levels(engine.method(j, method).held_out, training.values[training.trial(j), j].astype(int))

    def reduced(query: Query, estimates: Estimates) -> tuple[Floats, Ints, Ints, Floats, Ints]:
        if power is None:
            detail, levels = _variance(training, j, query), np.empty((len(query.values), 0), np.int32)
        else:
            levels = np.argsort(-estimates.values, axis=1, kind="stable")[:, :_LEVELS_KEPT].astype(np.int32)
            detail = np.take_along_axis(sharpened(estimates.values, power), levels, axis=1).astype(np.float32)
        return _best(engine, j, estimates), _drivers(engine, estimates), _donors(engine, estimates), detail, levels

    rows, place, chunks = engine.estimates(engine.sheet, j, method)
    parts = zip(*(reduced(*chunk) for chunk in chunks), strict=True)
    return _Draft(method, rows, *(np.concatenate(part)[place] for part in parts))


def _variance(training: Training, j: int, query: Query | None = None) -> Floats:
    """How little the rest of each row says, in the query or else in the trial."""
    count = len(query.values if query else training.trial(j))
    if len(training.known(j)) < FEWEST_KNOWN or len(training.fields) == 1:
        return np.ones(count)
    regression = training.once(Regression, j)
    return (regression.linear(query) if query else regression.unseen).variance[:count]


def _drivers(engine: Engine, estimates: Estimates) -> Ints:
    drivers = np.full((len(estimates.values), _NAMED), -1, np.int16)
    if (influence := estimates.influence) is not None:
        top = np.argsort(-influence, axis=1, kind="stable")[:, :_NAMED]
        sizes = np.take_along_axis(influence, top, axis=1)
        named = (sizes > 0) & (
            sizes >= np.minimum(_WORTH_NAMING * influence.sum(axis=1, keepdims=True), sizes[:, :1] / 2)
        )
        drivers[:, : top.shape[1]] = np.where(named, np.array(engine.encoding.columns)[top], -1)
    return drivers


def _donors(engine: Engine, estimates: Estimates) -> Ints:
    donors = np.full((len(estimates.values), _NAMED), -1, np.int32)
    if estimates.donors is not None:
        nearest = estimates.donors[:, :_NAMED]
        donors[:, : nearest.shape[1]] = np.where(nearest >= 0, engine.row_order[nearest], -1)
    return donors


def _ranges(engine: Engine, j: int, draft: _Draft, final: Floats) -> NumberDoubt:
    training, encoding = engine.training, engine.encoding
    limits, fair = engine.constraints.limits[j], engine.fair_trial(j)
    spread = calibrate_numbers(
        encoding.in_units(j, engine.method(j, draft.method).held_out[fair, 0]),
        encoding.in_units(j, training.values[training.trial(j)[fair], j]),
        _variance(training, j)[fair],
    )
    scale = spread.scale(draft.best, draft.detail)
    low: Floats
    high: Floats
    low, high = (np.clip(draft.best + scale * spread.miss(draft.best, level), *limits.reach) for level in (0.05, 0.95))
    for _, least, most in engine.constraints.intervals(j, engine.sheet.values, draft.rows):
        low, high = np.clip(low, least, most), np.clip(high, least, most)
    if len(np.unique(training.column(j))) > _FINE:  # the same valid values lie between these ends
        low, high = limits.within(low, low, high), limits.within(high, low, high)
    else:  # on a coarse scale, each end takes in the value that it would round to
        low, high = limits.within(low, *limits.reach), limits.within(high, *limits.reach)
    return NumberDoubt(np.minimum(low, final), np.maximum(high, final), draft.best, scale, spread)


def _dependence(training: Training) -> tuple[Floats, dict[int, Ints]]:
    """For coherent draws: the precision of the columns as one number each, and each category's levels in that order."""
    covariance = np.linalg.inv(training.once(plain_joint).normal.precision)
    directions = np.eye(len(training.fields))[training.owner]
    ranks: dict[int, Ints] = {}
    for j, levels in training.coordinates.items():
        span = training.span(j)
        if not training.fields[j].ordered:
            shared = np.delete(covariance[span], span, axis=1)
            directions[span, j] = np.linalg.eigh(shared @ shared.T)[1][:, -1]
        ranks[j] = np.argsort(np.argsort(levels.points @ directions[span, j], kind="stable"))
    return np.linalg.inv(directions.T @ covariance @ directions), ranks
