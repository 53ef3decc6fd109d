"""Carry the fills through the calculated columns: a result over an estimate is an estimate, with a range of its own."""

from collections.abc import Mapping
from dataclasses import replace
from itertools import islice

import numpy as np

from eduamvm_core.base.arrays import Floats, Ints
from eduamvm_core.base.formula import Formula
from eduamvm_core.base.status import Status
from eduamvm_core.calculation.evaluation import Input, Results, evaluate, input_column, input_of, pieces, work_out
from eduamvm_core.imputation.draws import plausible_values
from eduamvm_core.imputation.fills import Calculated, Fills
from eduamvm_core.profiling.profile import ColumnProfile, Profile

_MOST_DRAWS, _FEWEST_DRAWS = 400, 40
_CELLS = 4_000_000  # estimates times draws
_RANGE = (0.05, 0.95)


def with_calculated(profile: Profile, fills: Fills, seed: int) -> Fills:
    """Return the fills with what they make of the calculated columns. Without any, it is the very same object."""
    formulas = _open_formulas(profile)
    if not formulas:
        return fills
    inputs = _filled_inputs(profile, fills)
    drawn = _draws(profile, fills, seed, [k for k in inputs if k in fills.estimated])
    calculated = {}
    for j, formula in formulas.items():
        own = {k: inputs[k] for k in formula.inputs}
        results = filled_results(profile.columns[j], own)
        rows = np.flatnonzero(profile.columns[j].states == Status.CALCULATED)
        doubt = np.repeat(results.best[rows, None], 3, axis=1)
        for some in pieces(np.flatnonzero(results.status[rows] == Status.ESTIMATED), _MOST_DRAWS):
            values = {k: _over(cells, rows[some], fills, drawn, k) for k, cells in own.items()}
            doubt[some] = _doubt(formula, evaluate(formula, values, rows[some]), results.best[rows[some], None])
        needs = {k: needed[rows] for k, needed in results.needs.items()}
        low, high, chances = doubt.T.copy()
        calculated[j] = Calculated(rows, results.status[rows], results.best[rows], low, high, chances, needs)
    return replace(fills, calculated=calculated)


def filled_results(column: ColumnProfile, inputs: dict[int, Input]) -> Results:
    """Return a calculated column's cells, given those of its inputs with their fills."""
    assert column.formula
    results = work_out(column.formula, inputs, len(column.states))
    results.status[(results.status == Status.KNOWN) & (column.states == Status.CALCULATED)] = Status.DEDUCED
    empty = np.isin(column.states, (Status.LEFT_OUT, Status.BLANK))
    results.status[empty], results.best[empty] = column.states[empty], np.nan
    return results


def results_in_draw(profile: Profile, fills: Fills, draw: Mapping[int, Floats]) -> dict[int, Floats]:
    """Return the calculated columns' values, with a draw in place of the estimates. An empty one leaves those blank."""
    inputs, results = _filled_inputs(profile, fills), {}
    for k, cells in inputs.items():
        if estimated := fills.estimated.get(k):
            cells.status[estimated.rows] = Status.KNOWN if k in draw else Status.BLANK
            cells.best[estimated.rows] = draw.get(k, np.nan)
            inputs[k] = input_of(profile.columns[k], cells.status, cells.best)
    for j, formula in _open_formulas(profile).items():
        results[j] = filled_results(profile.columns[j], {k: inputs[k] for k in formula.inputs}).best
    return results


def _open_formulas(profile: Profile) -> dict[int, Formula]:
    return {j: own.formula for j, own in enumerate(profile.columns) if own.formula and own.count(Status.CALCULATED)}


def _filled_inputs(profile: Profile, fills: Fills) -> dict[int, Input]:
    formulas = _open_formulas(profile).values()
    return {k: _filled(input_column(profile, own, k), fills, k) for own in formulas for k in own.inputs}


def _filled(column: ColumnProfile, fills: Fills, k: int) -> Input:
    status, best = column.states.copy(), column.values.copy()
    for state, part in ((Status.DEDUCED, fills.deduced.get(k)), (Status.ESTIMATED, fills.estimated.get(k))):
        if part:
            status[part.rows], best[part.rows] = state, part.values
    return input_of(column, status, best)


def _draws(profile: Profile, fills: Fills, seed: int, columns: list[int]) -> dict[int, Floats]:
    """By column, a line for each of its estimates."""
    if not columns:
        return {}
    count = np.clip(_CELLS // max(sum(len(fills.estimated[k].rows) for k in columns), 1), _FEWEST_DRAWS, _MOST_DRAWS)
    draws = list(islice(plausible_values(profile, fills, seed, columns), count))
    return {k: np.column_stack([draw[k] for draw in draws]) for k in draws[0]}


def _over(cells: Input, rows: Ints, fills: Fills, drawn: dict[int, Floats], k: int) -> Floats:
    values = cells.stand_in(rows)
    if k in drawn:
        values, estimated = values.repeat(drawn[k].shape[1], axis=1), cells.status[rows] == Status.ESTIMATED
        values[estimated] = drawn[k][fills.estimated[k].rows.searchsorted(rows[estimated])]
    return values


def _doubt(formula: Formula, drawn: Floats, best: Floats) -> Floats:
    """The ends of each range, and among choices the share of draws that give the estimate."""
    drawn = np.sort(np.where(np.isnan(drawn), best, drawn), axis=1)
    low, high = (drawn[:, [int(level * drawn.shape[1])]] for level in _RANGE)
    chance = (drawn == best).mean(axis=1, keepdims=True) * (np.nan if formula.choices is None else 1)
    return np.hstack([np.minimum(low, best), np.maximum(high, best), chance])
