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
    need_numbers,
    need_order,
    some_names,
)
from eduamvm_core.awards.scales import SawScale, Scale, SlidingScale, scale_of
from eduamvm_core.awards.sharing import awards_by_group, number_of_awards
from eduamvm_core.base.arrays import Bools, Floats, Ints
from eduamvm_core.base.errors import UserError
from eduamvm_core.base.messages import msg
from eduamvm_core.profiling.profile import ColumnProfile, Profile
from eduamvm_core.settings.policy import Condition, Criterion, Fund, Policy

_TESTS = {">=": operator.ge, ">": operator.gt, "<=": operator.le, "<": operator.lt}
# A priority group's lead, in spans of all the points. Values beyond a scale's ends cannot even double that span.
_LEAD = 4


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
    leads: tuple[tuple[Condition, float], ...] = ()  # the priority groups, with points that no score can make up for

    def points(self, values: Floats) -> Floats:
        """Return what each value adds to a score."""
        return self._of_levels[0][values.astype(int)] if self.column.reading.levels else self._points(values)

    def passes(self, values: Floats) -> Bools:
        """Return whether each value meets the conditions."""
        return self._of_levels[1][values.astype(int)] if self.column.reading.levels else self._passes(values)

    @property
    def gives_points(self) -> bool:
        return bool(self.criteria or self.leads)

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
        points += sum(lead for condition, lead in self.leads if condition.not_applicable)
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
        tests = [*self.conditions, *(condition for condition, _ in self.leads)]
        marks += [condition.value for condition in tests if condition.value is not None]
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
        points = sum((c.weight * self._unweighted(c, scale, values) for c, scale in parts), np.zeros(values.shape))
        return sum((lead * self._meets(condition, values) for condition, lead in self.leads), points)

    def _passes(self, values: Floats) -> Bools:
        passes = np.ones(values.shape, bool)
        for condition in self.conditions:
            passes &= self._meets(condition, values)
        return passes

    def _meets(self, condition: Condition, values: Floats) -> Bools:
        if condition.among:
            return np.isin(values, list(by_level(self.column, dict.fromkeys(condition.among, 1))))
        return np.asarray(_TESTS[condition.test](amounts(self.column, values), condition.value or 0))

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
    """A policy that has been checked against a table. Columns are numbered as in the table.

    Given a `fund`, they are the rules by which that one is won: with its conditions, and the priority groups' leads.
    """

    def __init__(self, profile: Profile, policy: Policy, fund: Fund | None = None) -> None:
        if not any(criterion.weight for criterion in policy.criteria):
            raise UserError(msg("Choose at least one criterion to rank by, with a weight above 0."))
        if policy.group_places and len(policy.funds) > 1:
            raise UserError(msg("With several funds, a group cannot have its own number of awards."))
        self.profile, self.policy, self.fund = profile, policy, fund or policy.funds_in_full[0]
        self._conditions = policy.conditions + (fund.conditions if fund else ())
        self._leads = _leads(policy) if fund else []
        self._scales = [self._checked_scale(criterion) for criterion in policy.criteria]
        self.group_by = find_column(profile, policy.group_by) if policy.group_by else None
        names = (replace(policy, funds=(), conditions=self._conditions) if fund else policy).deciding_columns
        self.columns = {find_column(profile, name): self._column_rules(name) for name in names}
        self.tie_breaks = [(find_column(profile, part.column), part.better) for part in policy.tie_breaks]
        for j, _ in self.tie_breaks:
            need_order(profile.columns[j])
        by = None if self.group_by is None else profile.columns[self.group_by]
        self.groups = tuple(level.label for level in by.reading.levels) if by else ("",)
        in_parts = not fund and (policy.funds or policy.priority)
        self._funds = tuple(ScoringRules(profile, policy, own) for own in policy.funds_in_full) if in_parts else ()
        self.places: Ints = np.sum([own.places for own in self._funds], axis=0) if in_parts else self._own_places(by)

    @property
    def funds(self) -> tuple["ScoringRules", ...]:
        """The rules by which each fund is won, in order."""
        return self._funds or (self,)

    def fund_named(self, name: str) -> int | None:
        """Return which fund has a name, if any."""
        names = [own.fund.name.strip().casefold() for own in self.funds]
        return names.index(key) if (key := name.strip().casefold()) in names else None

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
        conditions = tuple(c for c in self._conditions if self._column(c.column) is column)
        leads = tuple((c, lead) for c, lead in self._leads if self._column(c.column) is column)
        for condition in (*conditions, *(c for c, _ in leads)):
            if not condition.among:
                need_numbers(column)
            else:
                need_answers(column, condition.among)
        criteria, scales = tuple(policy.criteria[k] for k in own), tuple(self._scales[k] for k in own)
        return ColumnRules(
            column, criteria, scales, conditions, find_column(self.profile, name) == self.group_by, leads
        )

    def _own_places(self, by: ColumnProfile | None) -> Ints:
        try:
            number = number_of_awards(self.fund)
            places = awards_by_group(self.profile, by, self.policy, self.fund) if by else np.array([number])
            if not places.any():
                raise UserError(msg("Say how many awards there are."))
        except UserError as error:
            if self.fund.name:
                raise UserError(msg("{fund}: {text}", fund=self.fund.name, text=error.message)) from error
            raise
        return places


def _leads(policy: Policy) -> list[tuple[Condition, float]]:
    """Each priority group's lead is more than all later ones together."""
    span = sum(most - least for least, most in map(points_on_offer, policy.criteria)) or 1
    return [(condition, _LEAD * span * 2**k) for k, condition in enumerate(reversed(policy.priority))]


def points_on_offer(criterion: Criterion) -> tuple[float, float]:
    """Return the least and the most that a criterion adds to a score, its scale's ends taken as the limits."""
    offered = [*criterion.points.values(), *(band.points for band in criterion.bands)] or [0, 1]
    return criterion.weight * min(offered), criterion.weight * max(offered)


def weight_shares(policy: Policy) -> list[float]:
    """Return each criterion's share of all the points that can be won or lost."""
    spans = [most - least for least, most in map(points_on_offer, policy.criteria)]
    return [span / (sum(spans) or 1) for span in spans]
