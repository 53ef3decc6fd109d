"""A policy in words, so that a list can be checked against the rules that made it."""

from collections.abc import Iterator

from eduamvm_core.awards.columns import find_column, holds_numbers
from eduamvm_core.awards.scoring import ScoringRules, floor_and_cap
from eduamvm_core.base.messages import either, figure, msg, tr
from eduamvm_core.profiling.profile import ColumnProfile
from eduamvm_core.settings.policy import Condition, Criterion

COMPARISONS = {">=": msg("at least"), ">": msg("above"), "<=": msg("at most"), "<": msg("below")}
DIRECTIONS = {"higher": msg("higher is better"), "lower": msg("lower is better")}


def policy_lines(rules: ScoringRules) -> Iterator[str]:
    policy, profile = rules.policy, rules.profile
    if policy.group_by:
        each = "; ".join(f"{group}: {places}" for group, places in zip(rules.groups, rules.places, strict=True))
        yield tr("Places by {column}. {each}", column=policy.group_by, each=each)
    else:
        yield tr("Places: {places:,}", places=policy.places)
    for criterion in policy.criteria:
        column = profile.columns[find_column(profile, criterion.column)]
        line = tr(
            "{column}, weight {weight:g}: {how}",
            column=column.name,
            weight=criterion.weight,
            how=scoring(column, criterion),
        )
        if criterion.not_applicable is not None:
            line = tr("{line}; “does not apply” scores {share:.0%}", line=line, share=criterion.not_applicable)
        yield line
    for condition in policy.conditions:
        yield tr(
            "Eligible only if {condition}",
            condition=requirement(profile.columns[find_column(profile, condition.column)], condition),
        )
    for part in policy.tie_breaks:
        yield tr("Ties go by {column}: {direction}", column=part.column, direction=DIRECTIONS[part.better])
    yield tr("Any tie that remains goes to the earlier row of the sheet.")


def scoring(column: ColumnProfile, criterion: Criterion) -> str:
    if criterion.points:
        return "; ".join(f"{answer} = {figure(points, 'g')}" for answer, points in criterion.points.items())
    if criterion.bands:
        names = [
            tr("the rest") if band.up_to is None else tr("up to {value}", value=show_number(column, band.up_to))
            for band in criterion.bands
        ]
        return "; ".join(
            f"{name} = {figure(band.points, 'g')}" for name, band in zip(names, criterion.bands, strict=True)
        )
    return f"{DIRECTIONS[criterion.better]}, {scale(column, criterion)}"


def scale(column: ColumnProfile, criterion: Criterion) -> str:
    if holds_numbers(column):
        low, high = (show_number(column, end) for end in floor_and_cap(column, criterion))
    else:
        low, high = column.reading.levels[0].label, column.reading.levels[-1].label
    return tr("scaled from {low} to {high}", low=low, high=high)


def show_number(column: ColumnProfile, number: float) -> str:
    return f"{number:.12g}" if column.reading.levels else column.reading.show(number)


def requirement(column: ColumnProfile, condition: Condition) -> str:
    if condition.value is None:
        test = str(either(condition.among))
    else:
        test = f"{COMPARISONS[condition.test]} {show_number(column, condition.value)}"
    if condition.not_applicable:
        return tr("{column} is {test}, or does not apply", column=column.name, test=test)
    return tr("{column} is {test}", column=column.name, test=test)
