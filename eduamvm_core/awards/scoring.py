"""A policy read against a table: checked, completed, and turned into what each column's values are worth."""

import operator
from dataclasses import dataclass
from functools import cached_property
from weakref import WeakKeyDictionary

import numpy as np
from msgspec.structs import replace

from eduamvm_core.awards.columns import (
    amounts,
    by_level,
    find_column,
    holds_numbers,
    need_answers,
    need_levels,
    need_numbers,
    need_order,
    some_names,
)
from eduamvm_core.base.arrays import Bools, Floats, Ints
from eduamvm_core.base.errors import UserError
from eduamvm_core.base.messages import msg
from eduamvm_core.profiling.profile import ColumnProfile, Profile
from eduamvm_core.settings.policy import Condition, Criterion, Policy

_TESTS = {">=": operator.ge, ">": operator.gt, "<=": operator.le, "<": operator.lt}
_FLOOR_AND_CAP = (2, 98)  # percentiles
# Remembered, since the window asks at every change of the policy.
_USUAL_LIMITS: WeakKeyDictionary[ColumnProfile, list[tuple[float, float]]] = WeakKeyDictionary()


@dataclass(frozen=True, eq=False)
class ColumnRules:
    """All that the policy makes of one column. Values are the profile's, so an answer is the index of its level."""

    column: ColumnProfile
    criteria: tuple[Criterion, ...]
    conditions: tuple[Condition, ...]
    groups: bool  # whether the places are shared out by it

    def points(self, values: Floats) -> Floats:
        return self._of_levels[0][values.astype(int)] if self.column.reading.levels else self._points(values)

    def passes(self, values: Floats) -> Bools:
        return self._of_levels[1][values.astype(int)] if self.column.reading.levels else self._passes(values)

    @cached_property
    def _of_levels(self) -> tuple[Floats, Bools]:
        levels = np.arange(len(self.column.reading.levels), dtype=float)
        return self._points(levels), self._passes(levels)

    def _points(self, values: Floats) -> Floats:
        return sum((c.weight * self._unweighted(c, values) for c in self.criteria), np.zeros(values.shape))

    def _passes(self, values: Floats) -> Bools:
        passes = np.ones(values.shape, bool)
        for condition in self.conditions:
            if condition.among:
                passes &= np.isin(values, list(by_level(self.column, dict.fromkeys(condition.among, 1))))
            elif condition.value is not None:
                passes &= _TESTS[condition.test](amounts(self.column, values), condition.value)
        return passes

    @property
    def not_applicable(self) -> tuple[float, bool] | None:
        """What "does not apply" scores and whether it passes, if the policy says."""
        parts: list[Criterion | Condition] = [*self.criteria, *self.conditions]
        if self.groups or any(part.not_applicable is None for part in parts):
            return None
        points = 0.0
        for criterion in self.criteria:
            offered = [*criterion.points.values(), *(band.points for band in criterion.bands)] or [0, 1]
            points += criterion.weight * (min(offered) + (criterion.not_applicable or 0) * float(np.ptp(offered)))
        return points, all(condition.not_applicable for condition in self.conditions)

    @property
    def turning_points(self) -> list[float]:
        """Between these numbers, a value's worth only rises or only falls."""
        ends = [end for c in self.criteria for end in (c.floor, c.cap, *(band.up_to for band in c.bands))]
        return [end for end in (*ends, *(condition.value for condition in self.conditions)) if end is not None]

    def _unweighted(self, criterion: Criterion, values: Floats) -> Floats:
        if criterion.points:
            points = by_level(self.column, criterion.points)
            return np.take([points[level] for level in sorted(points)], values.astype(int))
        numbers = amounts(self.column, values)
        if criterion.bands:
            edges = [band.up_to for band in criterion.bands if band.up_to is not None]
            return np.array([band.points for band in criterion.bands])[np.searchsorted(edges, numbers)]
        floor, cap = floor_and_cap(self.column, criterion)
        scaled: Floats = np.clip((numbers - floor) / (cap - floor), 0, 1)
        return scaled if criterion.better == "higher" else 1 - scaled


class ScoringRules:
    """Columns are numbered as in the table. `policy` has its floors and caps filled in, for storing."""

    def __init__(self, profile: Profile, policy: Policy) -> None:
        if not any(criterion.weight for criterion in policy.criteria):
            raise UserError(msg("Choose at least one criterion to rank by, with a weight above 0."))
        self.profile = profile
        self.policy = policy = replace(policy, criteria=tuple(map(self._completed, policy.criteria)))
        self.group_by = find_column(profile, policy.group_by) if policy.group_by else None
        self.columns = {find_column(profile, name): self._column_rules(name) for name in policy.deciding_columns}
        self.tie_breaks = [(find_column(profile, part.column), part.better) for part in policy.tie_breaks]
        for j, _ in self.tie_breaks:
            need_order(profile.columns[j])
        self.groups: tuple[str, ...] = ("",)
        self.places: Ints = np.array([policy.places])
        if self.group_by is not None:
            self._set_groups(profile.columns[self.group_by])
        if not self.places.any():
            raise UserError(msg("Say how many places there are."))

    def _completed(self, criterion: Criterion) -> Criterion:
        column = self.profile.columns[find_column(self.profile, criterion.column)]
        if criterion.points:
            scored = by_level(column, criterion.points)
            if lacking := [level.label for i, level in enumerate(column.reading.levels) if i not in scored]:
                raise UserError(
                    msg("{column} has no points yet for {answers}.", column=column.name, answers=some_names(lacking))
                )
            return criterion
        (need_numbers if criterion.bands else need_order)(column)
        if criterion.bands or not holds_numbers(column):
            return criterion
        floor, cap = floor_and_cap(column, criterion)
        return replace(criterion, floor=floor, cap=cap)

    def _column_rules(self, name: str) -> ColumnRules:
        j = find_column(self.profile, name)
        column = self.profile.columns[j]
        criteria = tuple(c for c in self.policy.criteria if c.weight and find_column(self.profile, c.column) == j)
        conditions = tuple(c for c in self.policy.conditions if find_column(self.profile, c.column) == j)
        for condition in conditions:
            if not condition.among:
                need_numbers(column)
            else:
                need_answers(column, condition.among)
        return ColumnRules(column, criteria, conditions, j == self.group_by)

    def _set_groups(self, column: ColumnProfile) -> None:
        need_levels(column)
        self.groups = tuple(level.label for level in column.reading.levels)
        for name, places in self.policy.group_places.items():
            if not by_level(column, {name: places}):
                raise UserError(msg("{column} has no group called “{name}”.", column=column.name, name=name))
        own = by_level(column, self.policy.group_places)
        self.places = np.array([own.get(g, self.policy.places) for g in range(len(self.groups))], int)


def floor_and_cap(column: ColumnProfile, criterion: Criterion) -> tuple[float, float]:
    """The criterion's own, or else percentiles, so that one extreme value does not flatten everyone else's score."""
    if not holds_numbers(column):
        return 0, max(len(column.reading.levels) - 1, 1)
    floor, cap = criterion.floor, criterion.cap
    if floor is not None and cap is not None:
        return floor, cap
    for usual in _usual_limits(column):
        decimals = 5 - int(np.log10(np.ptp(usual) or 1))  # enough to tell them apart, and few enough to read
        low, high = (round(float(end), decimals) for end in usual)
        low, high = low if floor is None else floor, high if cap is None else cap
        if low < high:
            return low, high
    raise UserError(msg("The floor of {column} has to be below its cap.", column=column.name))


def _usual_limits(column: ColumnProfile) -> list[tuple[float, float]]:
    """A column that is nearly all one value needs its whole range, and one that is all one value any range."""
    if column not in _USUAL_LIMITS:
        known = amounts(column, column.values[~np.isnan(column.values)])
        least, (low, high) = known.min(), np.percentile(known, _FLOOR_AND_CAP)
        _USUAL_LIMITS[column] = [(low, high), (least, known.max()), (least, least + 1)]
    return _USUAL_LIMITS[column]
