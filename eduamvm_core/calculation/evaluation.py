"""Work a formula out: exactly for given values, and as far as it is settled where some cells are not known."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from eduamvm_core.base.arrays import Bools, Floats, Ints
from eduamvm_core.base.formula import Formula, Step
from eduamvm_core.base.status import Status
from eduamvm_core.calculation.operations import OPERATIONS, Span, is_settled
from eduamvm_core.profiling.profile import ColumnProfile, Profile

CELLS_AT_ONCE = 50_000  # few enough that the results of all steps stay in the processor's cache
_ANY_VALUE = 1e-9  # for a cell that a result does not need. It is the first of any levels, and no zero to divide by
# Results are rounded, so that 0.1+0.2 meets a limit of 0.3.
_SMALL, _SMALL_DECIMALS, _DECIMALS = 10_000, 10, 6
_BOUNDLESS = 1e100  # a limit beyond this came from dividing by next to nothing


class Input(NamedTuple):
    """The cells of a column that a formula reads. The arrays have an entry for each of the table's rows."""

    status: Ints
    best: Floats  # known or filled; else NaN
    low: Floats  # the least and the most that each can turn out to be
    high: Floats

    def stand_in(self, rows: Ints | slice) -> Floats:
        """Return a line for each row with its best value, or with a possible one where it has none."""
        best = self.best[rows]
        return np.where(np.isnan(best), np.clip(_ANY_VALUE, self.low[rows], self.high[rows]), best)[:, None]


@dataclass(frozen=True, eq=False)
class Results:
    """A formula's cells, as its column holds them: where it has levels, a value is the index of one."""

    status: Ints  # known, deduced, estimated, calculated (from a cell without an estimate) or locked (no value)
    best: Floats
    low: Floats  # whatever the cells that are not known turn out to be
    high: Floats
    needs: dict[int, Bools]  # by input, the rows in which it is not known and can change the result


def input_column(profile: Profile, formula: Formula, j: int) -> ColumnProfile:
    """Return a column as the formula reads it, with values for dates and texts too."""
    column = profile.columns[j]
    if (values := formula.own_values.get(j)) is None:
        return column
    unreadable = np.isnan(values) & (column.states == Status.KNOWN)
    return replace(column, values=values, states=np.where(unreadable, np.uint8(Status.LOCKED), column.states))


def input_of(column: ColumnProfile, status: Ints, best: Floats) -> Input:
    """Return a column's cells, each unknown one as wide as the column allows, or as the range that was typed in it."""
    known, (least, most) = status < Status.ESTIMATED, column.reading.possible
    low, high = np.where(known, best, least), np.where(known, best, most)
    for row, suspect in column.suspects.items():
        if status[row] == Status.SUSPECT:
            low[row], high[row] = np.clip(suspect.bounds, least, most)
    return Input(status, best, low, high)


def evaluate(formula: Formula, values: Mapping[int, Floats], rows: Ints) -> Floats:
    """Return the results for some rows. Each input has a line for each row, with one value or several."""
    with np.errstate(all="ignore"):
        result = _exact_steps(formula, values, rows)[-1]
        result = np.where(np.abs(result) < _BOUNDLESS, result, np.nan)
    return _as_held(formula, np.broadcast_to(result, (len(rows), result.shape[1])))


def work_out(formula: Formula, inputs: Mapping[int, Input], count: int) -> Results:
    """Return what is known of the formula's result in each of the table's `count` rows."""
    best = np.empty(count)
    for rows in pieces(np.arange(count)):
        best[rows] = evaluate(formula, {j: own.stand_in(rows) for j, own in inputs.items()}, rows)[:, 0]
    low, high, needs = best.copy(), best.copy(), {j: np.zeros(count, bool) for j in inputs}
    doubtful = np.any([np.zeros(count, bool), *(own.status >= Status.ESTIMATED for own in inputs.values())], axis=0)
    for rows in pieces(np.flatnonzero(doubtful)):
        spans = _spans(formula, {j: (own.low[rows, None], own.high[rows, None]) for j, own in inputs.items()}, rows)
        low[rows], high[rows] = (_limit(formula, np.broadcast_to(end, (len(rows), 1))[:, 0]) for end in spans[-1])
        for j, needed in _needed(formula, spans).items():
            needs[j][rows] = np.broadcast_to(needed, (len(rows), 1))[:, 0]

    is_open = low < high
    status = np.where(is_open, Status.ESTIMATED, np.where(np.isnan(low), Status.LOCKED, Status.KNOWN)).astype(np.uint8)
    for j, own in inputs.items():
        needs[j] &= is_open
        status[needs[j] & ((own.status > Status.ESTIMATED) | np.isnan(best))] = Status.CALCULATED
    best = np.where(status == Status.ESTIMATED, best, np.where(is_open, np.nan, low))
    return Results(status, best, low, high, needs)


def limits(formula: Formula, profile: Profile) -> tuple[float, float]:
    """Return the least and the most that the formula can give for anyone."""
    cells = {j: tuple(np.full((1, 1), end) for end in profile.columns[j].reading.possible) for j in formula.inputs}
    low, high = np.inf, -np.inf
    for rows in pieces(np.arange(len(profile))):
        least, most = (_limit(formula, end) for end in _spans(formula, cells, rows)[-1])  # type: ignore[arg-type]
        low, high = np.fmin.reduce(least, None, initial=low), np.fmax.reduce(most, None, initial=high)
    return (float(low), float(high)) if low <= high else (-np.inf, np.inf)


def divides_by_zero(formula: Formula, inputs: Mapping[int, Input], rows: Ints) -> Bools:
    """Return in which of the rows a divisor is 0."""
    zero = np.zeros((len(rows), 1), bool)
    with np.errstate(all="ignore"):
        results = _exact_steps(formula, {j: own.best[rows, None] for j, own in inputs.items()}, rows)
    for step in formula.steps:
        if step.operation == "/":
            zero |= results[step.arguments[1]] == 0
    return zero[:, 0]


def pieces(rows: Ints, width: int = 1) -> list[Ints]:
    """Split rows that each have `width` values into the pieces that are worked out together."""
    size = max(CELLS_AT_ONCE // width, 1)
    return [rows[start : start + size] for start in range(0, len(rows), size)]


def _exact_steps(formula: Formula, values: Mapping[int, Floats], rows: Ints) -> list[Floats]:
    results: list[Floats] = []
    for step in formula.steps:
        if step.operation == "fixed":
            results.append(_fixed(step, rows))
        elif step.operation == "cell":
            results.append(_stood_for(step, values[step.column]))
        else:
            results.append(OPERATIONS[step.operation].exact(*(results[i] for i in step.arguments)))
    return results


def _spans(formula: Formula, cells: Mapping[int, Span], rows: Ints) -> list[Span]:
    spans: list[Span] = []
    for step in formula.steps:
        if step.operation == "fixed":
            spans.append((_fixed(step, rows),) * 2)
        elif step.operation != "cell":
            with np.errstate(all="ignore"):
                spans.append(OPERATIONS[step.operation].span(*(spans[i] for i in step.arguments)))
        elif step.span:
            settled = is_settled(cells[step.column])
            known = _stood_for(step, np.where(settled, cells[step.column][0], np.nan))
            spans.append((np.where(settled, known, step.span[0]), np.where(settled, known, step.span[1])))
        else:
            spans.append(cells[step.column])
    return spans


def _needed(formula: Formula, spans: list[Span]) -> dict[int, Bools]:
    """From the result back: an open step needs its open arguments, but IF not the branch that is surely not taken."""
    wanted = [np.zeros((1, 1), bool)] * (len(spans) - 1) + [np.ones((1, 1), bool)]
    needs = dict.fromkeys(formula.inputs, np.zeros((1, 1), bool))
    for i, step in reversed(list(enumerate(formula.steps))):
        is_open = wanted[i] & ~is_settled(spans[i])
        if step.operation == "cell":
            needs[step.column] = needs[step.column] | is_open
        for place, argument in enumerate(step.arguments):
            taken = is_open
            if step.operation == "if" and place:
                low, high = spans[step.arguments[0]]
                taken = is_open & (high == 1 if place == 1 else low == 0)
            wanted[argument] = wanted[argument] | taken
    return needs


def _fixed(step: Step, rows: Ints) -> Floats:
    assert step.fixed is not None
    return np.asarray(step.fixed[rows, None] if step.fixed.ndim else step.fixed.reshape(1, 1), float)


def _stood_for(step: Step, values: Floats) -> Floats:
    if step.fixed is None:
        return values
    return np.asarray(np.append(step.fixed, np.nan)[np.where(np.isnan(values), -1, values).astype(int)])


def _as_held(formula: Formula, results: Floats) -> Floats:
    if formula.choices is None:
        return np.where(np.abs(results) < _SMALL, results.round(_SMALL_DECIMALS), results.round(_DECIMALS)) + 0.0
    return np.where(np.isnan(results), np.nan, np.searchsorted(formula.choices, results))


def _limit(formula: Formula, end: Floats) -> Floats:
    """Among choices, a limit that lies outside them stays outside, so that a lone choice does not pass for settled."""
    end = np.where(np.abs(end) < _BOUNDLESS, end, np.copysign(np.inf, end) + end)
    return np.where(np.isinf(end), end, _as_held(formula, end))
