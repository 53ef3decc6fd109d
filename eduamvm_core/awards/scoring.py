"""A policy read against a table: checked, and turned into what each column's values are worth."""

import operator
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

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
from eduamvm_core.awards.scales import SawScale, Scale, SlidingScale, scale_of
from eduamvm_core.base.arrays import Bools, Floats, Ints
from eduamvm_core.base.errors import UserError
from eduamvm_core.base.messages import msg
from eduamvm_core.profiling.profile import ColumnProfile, Profile
from eduamvm_core.settings.policy import Condition, Criterion, Policy

_TESTS = {">=": operator.ge, ">": operator.gt, "<=": operator.le, "<": operator.lt}


class Worth(NamedTuple):
    """The worst and the best that some cells can turn out to be worth. All four are exact for a known cell."""

    lowest: Floats
    highest: Floats
    surely_passes: Bools
    may_pass: Bools


@dataclass(frozen=True, eq=False)
class ColumnRules:
    """All that the policy makes of one column. Values are the profile's, so an answer is the index of its level."""

    column: ColumnProfile
    criteria: tuple[Criterion, ...]
    scales: tuple[Scale | None, ...]  # of each criterion; None for points and bands
    conditions: tuple[Condition, ...]
    groups: bool  # whether the places are shared out by it

    def points(self, values: Floats) -> Floats:
        """Return what each value adds to a score."""
        return self._of_levels[0][values.astype(int)] if self.column.reading.levels else self._points(values)

    def passes(self, values: Floats) -> Bools:
        """Return whether each value meets the conditions."""
        return self._of_levels[1][values.astype(int)] if self.column.reading.levels else self._passes(values)

    @property
    def bars(self) -> bool:
        """Whether an applicant can have no place until this cell is known."""
        return bool(self.conditions) or self.groups

    @property
    def not_applicable(self) -> tuple[float, bool] | None:
        """What "does not apply" scores and whether it passes, if the policy says."""
        parts: list[Criterion | Condition] = [*self.criteria, *self.conditions]
        if self.groups or any(part.not_applicable is None for part in parts):
            return None
        offers = [(*points_on_offer(criterion), criterion.not_applicable or 0) for criterion in self.criteria]
        points = sum(least + share * (most - least) for least, most, share in offers)
        return points, all(condition.not_applicable for condition in self.conditions)

    @cached_property
    def telling_values(self) -> Floats:
        """Possible values, the extremes among them, between which a value's worth only rises or only falls."""
        column = self.column
        if column.reading.levels:
            return np.arange(len(column.reading.levels), dtype=float)
        least, most = float(np.nanmin(column.values)), float(np.nanmax(column.values))
        marks = [least, most, *(mark for scale in self.scales if scale for mark in scale.marks)]
        marks += [band.up_to for c in self.criteria for band in c.bands if band.up_to is not None]
        marks += [condition.value for condition in self.conditions if condition.value is not None]
        around = np.add.outer(marks, np.array([-1, 0, 1]) * 10.0**-column.reading.decimals)
        low, high = column.reading.possible
        return np.unique(np.clip([-np.inf, *around.ravel(), np.inf], min(low, least), max(high, most)))

    def worth_of_any(self) -> Worth:
        """Return the worth of one cell that could be anything: whatever is possible, and not just what was seen."""
        worth = self._worth(self.telling_values[None, :])
        if self.column.reading.levels:  # the policy may have points for an answer that nobody has given
            least, most = np.sum([(0, 0), *map(points_on_offer, self.criteria)], axis=0)
            worth = worth._replace(lowest=np.minimum(worth.lowest, least), highest=np.maximum(worth.highest, most))
        return worth._replace(surely_passes=np.array([not self.bars]))

    def worth_among(self, candidates: Floats) -> Worth:
        """Return the worth of cells that each hold one of a row of answers, or a number in the span of a row."""
        if not self.column.reading.levels:
            low, high = candidates.min(axis=1, keepdims=True), candidates.max(axis=1, keepdims=True)
            candidates = np.hstack([candidates, np.clip(self.telling_values, low, high)])
        return self._worth(candidates)

    def _worth(self, values: Floats) -> Worth:
        points, passes = self.points(values), self.passes(values)
        best = points.copy()
        for criterion, scale in zip(self.criteria, self.scales, strict=True):
            if isinstance(scale, SawScale):
                best += criterion.weight * scale.lead_of_a_new_best(amounts(self.column, values))
        surely, maybe = np.asarray(passes.all(axis=1) & (not self.groups)), np.asarray(passes.any(axis=1))
        return Worth(points.min(axis=1), np.where(passes | ~maybe[:, None], best, -np.inf).max(axis=1), surely, maybe)

    @cached_property
    def _of_levels(self) -> tuple[Floats, Bools]:
        return self._points(self.telling_values), self._passes(self.telling_values)

    def _points(self, values: Floats) -> Floats:
        parts = zip(self.criteria, self.scales, strict=True)
        return sum((c.weight * self._unweighted(c, scale, values) for c, scale in parts), np.zeros(values.shape))

    def _passes(self, values: Floats) -> Bools:
        passes = np.ones(values.shape, bool)
        for condition in self.conditions:
            if condition.among:
                passes &= np.isin(values, list(by_level(self.column, dict.fromkeys(condition.among, 1))))
            elif condition.value is not None:
                passes &= _TESTS[condition.test](amounts(self.column, values), condition.value)
        return passes

    def _unweighted(self, criterion: Criterion, scale: Scale | None, values: Floats) -> Floats:
        if criterion.points:
            points = by_level(self.column, criterion.points)
            return np.take([points[level] for level in sorted(points)], values.astype(int))
        numbers = amounts(self.column, values)
        if scale:
            return scale.shares(numbers)
        edges = [band.up_to for band in criterion.bands if band.up_to is not None]
        return np.array([band.points for band in criterion.bands])[np.searchsorted(edges, numbers)]


class ScoringRules:
    """A policy that has been checked against a table. Columns are numbered as in the table."""

    def __init__(self, profile: Profile, policy: Policy) -> None:
        if not any(criterion.weight for criterion in policy.criteria):
            raise UserError(msg("Choose at least one criterion to rank by, with a weight above 0."))
        self.profile, self.policy = profile, policy
        self._scales = [self._checked_scale(criterion) for criterion in policy.criteria]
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

    @property
    def policy_in_use(self) -> Policy:
        """The policy with today's default floors and caps written in. It is for showing: stored, they would freeze."""
        criteria = [
            replace(criterion, floor=scale.floor, cap=scale.cap)
            if isinstance(scale, SlidingScale) and holds_numbers(self._column(criterion.column))
            else criterion
            for criterion, scale in zip(self.policy.criteria, self._scales, strict=True)
        ]
        return replace(self.policy, criteria=tuple(criteria))

    def _column(self, name: str) -> ColumnProfile:
        return self.profile.columns[find_column(self.profile, name)]

    def _checked_scale(self, criterion: Criterion) -> Scale | None:
        column = self._column(criterion.column)
        if criterion.points:
            scored = by_level(column, criterion.points)
            if lacking := [level.label for i, level in enumerate(column.reading.levels) if i not in scored]:
                raise UserError(
                    msg("{column} has no points yet for {answers}.", column=column.label, answers=some_names(lacking))
                )
            return None
        if criterion.bands:
            need_numbers(column)
            return None
        need_order(column)
        return scale_of(column, criterion, self.policy.scaling)

    def _column_rules(self, name: str) -> ColumnRules:
        column, policy = self._column(name), self.policy
        own = [k for k, c in enumerate(policy.criteria) if c.weight and self._column(c.column) is column]
        conditions = tuple(c for c in policy.conditions if self._column(c.column) is column)
        for condition in conditions:
            if not condition.among:
                need_numbers(column)
            else:
                need_answers(column, condition.among)
        criteria, scales = tuple(policy.criteria[k] for k in own), tuple(self._scales[k] for k in own)
        return ColumnRules(column, criteria, scales, conditions, find_column(self.profile, name) == self.group_by)

    def _set_groups(self, column: ColumnProfile) -> None:
        need_levels(column)
        self.groups = tuple(level.label for level in column.reading.levels)
        for name, places in self.policy.group_places.items():
            if not by_level(column, {name: places}):
                raise UserError(msg("{column} has no group called “{name}”.", column=column.label, name=name))
        own = by_level(column, self.policy.group_places)
        self.places = np.array([own.get(g, self.policy.places) for g in range(len(self.groups))], int)


def points_on_offer(criterion: Criterion) -> tuple[float, float]:
    """Return the least and the most that a criterion adds to a score, its scale's ends taken as the limits."""
    offered = [*criterion.points.values(), *(band.points for band in criterion.bands)] or [0, 1]
    return criterion.weight * min(offered), criterion.weight * max(offered)


def weight_shares(policy: Policy) -> list[float]:
    """Return each criterion's share of all the points that can be won or lost."""
    spans = [most - least for least, most in map(points_on_offer, policy.criteria)]
    return [span / (sum(spans) or 1) for span in spans]
