"""One column's estimates with their errors and causes, taken from its method so that the method can be let go."""

from dataclasses import dataclass

import numpy as np

from eduamvm_core.base.arrays import Floats, Ints
from eduamvm_core.imputation.calibration import Spread, calibrate_levels, calibrate_numbers, sharpened
from eduamvm_core.imputation.engine import Engine
from eduamvm_core.imputation.fills import NumberUncertainty
from eduamvm_core.methods.contract import FEWEST_KNOWN, Estimates, Query
from eduamvm_core.methods.joint import plain_joint
from eduamvm_core.methods.regression import Regression
from eduamvm_core.methods.training import Training

_NAMED = 3  # drivers and donors kept for each cell
_WORTH_NAMING = 0.1  # a driver's least share of the influence
_LEVELS_KEPT = 12


@dataclass(frozen=True, eq=False)
class ColumnEstimates:
    """What a method answered for a column's blanks, before it is made valid."""

    rows: Ints
    best: Floats
    drivers: Ints
    donors: Ints
    detail: Floats  # a number's variance, or the chances of `levels`
    levels: Ints
    spread: Spread | None  # of a number's errors


def best_of(engine: Engine, j: int, estimates: Estimates) -> Floats:
    """Returns each estimate in the column's units, or its likeliest level."""
    if engine.encoding.fields[j].levels:
        return np.asarray(estimates.values.argmax(axis=1).astype(float))
    return engine.encoding.in_units(j, estimates.values[:, 0])


def estimate_column(engine: Engine, j: int, method: str) -> ColumnEstimates:
    """Returns one method's estimates for a column, with their causes and how far they may be off."""
    training, power = engine.training, None
    if training.fields[j].levels:
        power = calibrate_levels(engine.method(j, method).held_out, training.values[engine.trial(j), j].astype(int))

    def reduced(query: Query, estimates: Estimates) -> tuple[Floats, Ints, Ints, Floats, Ints]:
        if power is None:
            detail, levels = _variance(engine, j, query), np.empty((len(query.values), 0), np.int32)
        else:
            levels = np.argsort(-estimates.values, axis=1, kind="stable")[:, :_LEVELS_KEPT].astype(np.int32)
            detail = np.take_along_axis(sharpened(estimates.values, power), levels, axis=1).astype(np.float32)
        return best_of(engine, j, estimates), _drivers(engine, j, estimates), _donors(engine, estimates), detail, levels

    rows, place, chunks = engine.estimates(engine.encoded, j, method)
    parts = zip(*(reduced(*chunk) for chunk in chunks), strict=True)
    best, drivers, donors, detail, levels = (np.concatenate(part)[place] for part in parts)
    return ColumnEstimates(
        rows, best, drivers, donors, detail, levels, _spread(engine, j, method) if power is None else None
    )


def _spread(engine: Engine, j: int, method: str) -> Spread:
    training, encoding, fair = engine.training, engine.encoding, engine.fair_trial(j)
    return calibrate_numbers(
        encoding.in_units(j, engine.method(j, method).held_out[fair, 0]),
        encoding.in_units(j, training.values[engine.trial(j)[fair], j]),
        _variance(engine, j)[fair],
    )


def _variance(engine: Engine, j: int, query: Query | None = None) -> Floats:
    """How little the rest of each row says, in the query or else in the trial."""
    training, j = engine.group[j].training, engine.group[j].place(j)
    count = len(query.values if query else training.trial(j))
    if len(training.known(j)) < FEWEST_KNOWN or len(training.fields) == 1:
        return np.ones(count)
    regression = training.once(Regression, j)
    return (regression.linear(query) if query else regression.unseen).variance[:count]


def _drivers(engine: Engine, j: int, estimates: Estimates) -> Ints:
    drivers = np.full((len(estimates.values), _NAMED), -1, np.int16)
    if (influence := estimates.influence) is not None:
        top = np.argsort(-influence, axis=1, kind="stable")[:, :_NAMED]
        sizes = np.take_along_axis(influence, top, axis=1)
        named = (sizes > 0) & (
            sizes >= np.minimum(_WORTH_NAMING * influence.sum(axis=1, keepdims=True), sizes[:, :1] / 2)
        )
        drivers[:, : top.shape[1]] = np.where(
            named, np.array(engine.encoding.columns)[engine.group[j].columns[top]], -1
        )
    return drivers


def _donors(engine: Engine, estimates: Estimates) -> Ints:
    donors = np.full((len(estimates.values), _NAMED), -1, np.int32)
    if estimates.donors is not None:
        nearest = estimates.donors[:, :_NAMED]
        donors[:, : nearest.shape[1]] = np.where(nearest >= 0, engine.row_order[nearest], -1)
    return donors


def ranges_of(engine: Engine, j: int, own: ColumnEstimates, spread: Spread, final: Floats) -> NumberUncertainty:
    """Returns the 90% range of each estimate, whose ends are valid values that hold the `final` one."""
    scale, different = spread.scale(own.best, own.detail), len(np.unique(engine.training.column(j)))
    least, most = (own.best + scale * spread.miss(own.best, level) for level in (0.05, 0.95))
    low, high = engine.constraints.valid_ranges(j, engine.encoded.values, own.rows, least, most, different)
    return NumberUncertainty(np.minimum(low, final), np.maximum(high, final), own.best, scale, spread)


def dependence(engine: Engine) -> tuple[Floats, dict[int, Ints]]:
    """For coherent draws: the precision of the columns as one number each, and each category's levels in that order."""
    precision = np.zeros((len(engine.group), len(engine.group)))
    ranks: dict[int, Ints] = {}
    for group in engine.groups:
        covariance, own = _as_numbers(group.training)
        places = [group.place(j) for j in group.members]
        precision[np.ix_(group.members, group.members)] = np.linalg.inv(covariance[np.ix_(places, places)])
        ranks |= {int(group.columns[place]): own[place] for place in places if place in own}
    return precision, ranks


def _as_numbers(training: Training) -> tuple[Floats, dict[int, Ints]]:
    covariance = np.linalg.inv(training.once(plain_joint).normal.precision)
    directions = np.eye(len(training.fields))[training.owner]
    ranks: dict[int, Ints] = {}
    for j, levels in training.coordinates.items():
        span = training.span(j)
        if not training.fields[j].ordered:
            shared = np.delete(covariance[span], span, axis=1)
            directions[span, j] = np.linalg.eigh(shared @ shared.T)[1][:, -1]
        ranks[j] = np.argsort(np.argsort(levels.points @ directions[span, j], kind="stable"))
    return directions.T @ covariance @ directions, ranks
