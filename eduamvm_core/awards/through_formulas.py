"""Reach through calculated columns to a cell that is really missing: what its answer is worth, and where it tips."""

import numpy as np

from eduamvm_core.awards.allocation import OUT
from eduamvm_core.awards.simulation import AwardSimulation
from eduamvm_core.awards.tipping import Tippings, bar_within_reach, find_tippings, probes_among
from eduamvm_core.base.arrays import Bools, Floats, Ints
from eduamvm_core.base.status import Status
from eduamvm_core.calculation.evaluation import evaluate, input_column, pieces

_SPREAD_PROBES = 25  # known values that are tried, evenly by rank. A formula could turn anywhere among them


def reaching_inputs(simulation: AwardSimulation) -> dict[int, "FormulaInput"]:
    """Return the columns that points or eligibility depend on through a formula."""
    rules, readers = simulation.rules, dict[int, list[int]]()
    for j, rule in rules.columns.items():
        if rule.column.formula and j != rules.group_by:
            for k in rule.column.formula.inputs:
                readers.setdefault(k, []).append(j)
    return {k: FormulaInput(simulation, k, own) for k, own in readers.items()}


class FormulaInput:
    """One column, with all of the policy's columns that move with it: the `readers`, and perhaps itself."""

    def __init__(self, simulation: AwardSimulation, k: int, readers: list[int]) -> None:
        self._simulation, self._k, self._draws, self._rules = simulation, k, simulation.draws, simulation.rules
        self._open = simulation.scores.open_cells
        self._formulas = {j: own for j in readers if (own := self._rules.columns[j].column.formula)}
        self.moving = [*readers, *[k] * (k in self._rules.columns and k != self._rules.group_by)]
        self._inputs = {i for formula in self._formulas.values() for i in formula.inputs}

    @property
    def wanted(self) -> Bools:
        """The rows in which its cell can change points or eligibility."""
        needs = [self._open[j] & self._draws.columns[j].cells.missing_inputs[self._k] for j in self._formulas]
        return np.asarray(np.any([*needs, *[self._open[self._k] for j in self.moving if j == self._k]], axis=0))

    def offered_otherwise(self, rows: Ints) -> Floats:
        """Return what the moving columns would offer in each draw, if this cell alone were that of the draw before."""
        offered = np.empty((len(rows), self._draws.count))
        for some in pieces(np.arange(len(rows)), self._draws.count):
            values = {i: self._draws.columns[i].lines(rows[some]) for i in self._inputs}
            offered[some] = self._offered(rows[some], values | {self._k: np.roll(values[self._k], 1, axis=1)})
        return offered

    def tippings(self, rows: Ints, bar: Floats, certain: Bools) -> Tippings:
        """Find the values of the cell that clear each row's bar, with the row's other open cells at a middling draw."""
        values = {i: self._middling(i, rows) for i in self._inputs - {self._k}}
        for j in self._formulas:
            for i, missing in self._draws.columns[j].cells.missing_inputs.items():
                certain = certain & (~missing[rows] | (i == self._k))

        def offered(cases: Ints, tried: Floats) -> Floats:
            return self._offered(rows[cases], {i: own[cases] for i, own in values.items()} | {self._k: tried})

        column = input_column(self._rules.profile, next(iter(self._formulas.values())), self._k)
        probes = probes_among(column, self._telling(column.values, len(column.reading.levels)))
        worth = np.empty((len(rows), len(probes)))
        for some in pieces(np.arange(len(rows)), len(probes)):
            worth[some] = offered(some, np.tile(probes, (len(some), 1)))
        bar, ties = bar_within_reach(bar, worth.max(axis=1))

        def wins(cases: Ints, tried: Floats) -> Bools:
            return np.asarray(offered(cases, tried[:, None])[:, 0] > bar[cases])

        return Tippings(np.arange(len(rows)), certain, ties, *find_tippings(column, probes, worth > bar[:, None], wins))

    @property
    def has_tippings(self) -> bool:
        """Whether its values can be named, as those of dates and free text cannot."""
        return not any(self._k in formula.own_values for formula in self._formulas.values())

    def _telling(self, values: Floats, levels: int) -> Floats:
        if levels:
            return np.arange(levels, dtype=float)
        known = np.unique(values[~np.isnan(values)])
        spread = np.quantile(known, np.linspace(0, 1, _SPREAD_PROBES), method="lower")
        possible = self._rules.profile.columns[self._k].reading.possible
        named = [number for formula in self._formulas.values() for number in formula.numbers]
        own = self._rules.columns[self._k].telling_values if self._k in self.moving else spread
        marks = np.concatenate([spread, named, own, [-np.inf, np.inf]])
        return np.asarray(np.clip(marks[~np.isnan(marks)], min(possible[0], known[0]), max(possible[1], known[-1])))

    def _middling(self, i: int, rows: Ints) -> Floats:
        column = self._draws.columns[i]
        values, unfilled = column.best[rows], np.flatnonzero(column.status[rows] > Status.ESTIMATED)
        for some in pieces(unfilled, self._draws.count):
            values[some] = np.quantile(column.drawn(rows[some]), 0.5, axis=1, method="lower")
        return values[:, None]

    def _offered(self, rows: Ints, values: dict[int, Floats]) -> Floats:
        """A result without a value, as after a division by zero, gets no place."""
        offered = np.zeros(values[self._k].shape)
        for j in self.moving:
            rule = self._rules.columns[j]
            own = evaluate(self._formulas[j], values, rows) if j in self._formulas else values[j]
            usable = np.nan_to_num(own)
            worth = np.where(rule.passes(usable) & ~np.isnan(own), rule.points(usable), OUT)
            offered = offered + np.where(self._open[j][rows, None], worth, 0)
        return offered
