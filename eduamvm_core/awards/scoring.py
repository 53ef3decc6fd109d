"""A policy read against a table: checked, completed, and turned into what each column's values are worth."""

import operator
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from weakref import WeakKeyDictionary

import numpy as np
from msgspec.structs import replace

from eduamvm_core.base.arrays import Bools, Floats, Ints
from eduamvm_core.base.errors import UserError
from eduamvm_core.base.messages import listing, msg
from eduamvm_core.base.numerals import read_numerals
from eduamvm_core.base.status import Status
from eduamvm_core.profiling.levels import level_key
from eduamvm_core.profiling.profile import ColumnProfile, Profile
from eduamvm_core.settings import Kind
from eduamvm_core.settings.policy import Condition, Criterion, Policy
from eduamvm_core.settings.terms import term

_TESTS = {">=": operator.ge, ">": operator.gt, "<=": operator.le, "<": operator.lt}
_FLOOR_AND_CAP = (2, 98)  # percentiles
_NAMES_LISTED = 12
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
        self.measures = {find_column(profile, name): self._measure(name) for name in policy.deciding_columns}
        self.tie_breaks = [(find_column(profile, part.column), part.better) for part in policy.tie_breaks]
        for j, _ in self.tie_breaks:
            _need_order(profile.columns[j])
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
                    msg("{column} has no points yet for {answers}.", column=column.name, answers=_some(lacking))
                )
            return criterion
        (_need_numbers if criterion.bands else _need_order)(column)
        if criterion.bands or not holds_numbers(column):
            return criterion
        floor, cap = floor_and_cap(column, criterion)
        return replace(criterion, floor=floor, cap=cap)

    def _measure(self, name: str) -> ColumnRules:
        j = find_column(self.profile, name)
        column = self.profile.columns[j]
        criteria = tuple(c for c in self.policy.criteria if c.weight and find_column(self.profile, c.column) == j)
        conditions = tuple(c for c in self.policy.conditions if find_column(self.profile, c.column) == j)
        for condition in conditions:
            if not condition.among:
                _need_numbers(column)
            else:
                need_answers(column, condition.among)
        return ColumnRules(column, criteria, conditions, j == self.group_by)

    def _set_groups(self, column: ColumnProfile) -> None:
        _need_levels(column)
        self.groups = tuple(level.label for level in column.reading.levels)
        for name, places in self.policy.group_places.items():
            if not by_level(column, {name: places}):
                raise UserError(msg("{column} has no group called “{name}”.", column=column.name, name=name))
        own = by_level(column, self.policy.group_places)
        self.places = np.array([own.get(g, self.policy.places) for g in range(len(self.groups))], int)


def find_column(profile: Profile, name: str) -> int:
    """By its exact name, or else whatever the capitals and spaces."""
    names = [column.name for column in profile.columns]
    found = [j for j, own in enumerate(names) if own == name]
    found = found or [j for j, own in enumerate(names) if level_key(own) == level_key(name)]
    if not found:
        raise UserError(msg("There is no column called “{name}”. There are {names}.", name=name, names=_some(names)))
    column = profile.columns[found[0]]
    if not can_be_used(column):
        kind = term(Kind.EMPTY if column.kind.is_numeric or column.kind.has_levels else column.kind)
        raise UserError(
            msg("{column} holds no numbers or categories to go by. Its kind is: {kind}.", column=column.name, kind=kind)
        )
    return found[0]


def can_be_used(column: ColumnProfile) -> bool:
    return (column.kind.is_numeric or column.kind.has_levels) and column.count(Status.KNOWN) > 0


def holds_numbers(column: ColumnProfile) -> bool:
    """Codes such as 1 to 5 count: the administrator knows whether more is better."""
    return all(isinstance(level.keys[0], float) for level in column.reading.levels)


def has_order(column: ColumnProfile) -> bool:
    return holds_numbers(column) or column.kind is Kind.ORDERED


def amounts(column: ColumnProfile, values: Floats) -> Floats:
    """The numbers that the values stand for. Ordered words stand for their positions."""
    if not column.reading.levels or not holds_numbers(column):
        return values
    return np.take([level.keys[0] for level in column.reading.levels], values.astype(int))


def plain_number(text: str, decimal: str = ".") -> float:
    """A weight, or points."""
    number = float(read_numerals([text], usual_decimal=decimal).values[0])
    if not np.isfinite(number):
        raise UserError(msg("“{text}” is not a number.", text=text))
    return number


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


def by_level(column: ColumnProfile, by_label: Mapping[str, float]) -> dict[int, float]:
    """Labels that this file lacks are passed over, since a policy outlives one year's answers."""
    _need_levels(column)
    by_key = {level_key(label): value for label, value in by_label.items()}
    found = {}
    for i, level in enumerate(column.reading.levels):
        named = [by_key[key] for key in (level_key(level.label), *level.keys) if key in by_key]
        if named:
            found[i] = by_label.get(level.label, named[0])
    return found


def need_answers(column: ColumnProfile, answers: Sequence[str]) -> None:
    """At least one of them."""
    if not by_level(column, dict.fromkeys(answers, 1)):
        raise UserError(msg("Nobody’s {column} is {answers}.", column=column.name, answers=_some(answers)))


def _need_levels(column: ColumnProfile) -> None:
    if not column.reading.levels:
        raise UserError(
            msg("{column} holds numbers, not categories. Use bands, or change its kind.", column=column.name)
        )


def _need_numbers(column: ColumnProfile) -> None:
    if not holds_numbers(column):
        raise UserError(msg("{column} holds words, not numbers. Name its answers instead.", column=column.name))


def _need_order(column: ColumnProfile) -> None:
    if not has_order(column):
        raise UserError(
            msg("The answers in {column} have no order. Give points for each of them instead.", column=column.name)
        )


def _some(names: Iterable[str]) -> object:
    quoted = [f"“{name}”" for name in names]
    more = [msg("{count:,} more", count=len(quoted) - _NAMES_LISTED)] if len(quoted) > _NAMES_LISTED else []
    return listing([*quoted[:_NAMES_LISTED], *more])
