"""A policy in words, so that a list can be checked against the rules that made it."""

from collections.abc import Iterator

import numpy as np

from eduamvm_core.awards.columns import amounts, find_column, holds_numbers
from eduamvm_core.awards.scales import SawScale, scale_of
from eduamvm_core.awards.scoring import ScoringRules, weight_shares
from eduamvm_core.base.messages import either, figure, msg, plural, tr
from eduamvm_core.profiling.profile import ColumnProfile, Profile
from eduamvm_core.profiling.typed import column_named
from eduamvm_core.reports.formula_words import formula_in_words
from eduamvm_core.settings.policy import Condition, Criterion, Direction, Fund, Scaling

COMPARISONS = {">=": msg("at least"), ">": msg("above"), "<=": msg("at most"), "<": msg("below")}
DIRECTIONS = {"higher": msg("higher is better"), "lower": msg("lower is better")}
SCALINGS = {"sliding": msg("Sliding scales"), "saw": msg("Simple additive weighting (SAW)")}
DEADLINES = {
    "lowest": msg("A cell still unanswered at the deadline scores lowest, and fails a condition."),
    "estimate": msg(
        "A cell still unanswered at the deadline keeps its estimate, so an award may then rest on an estimate. "
        "It still fails a condition."
    ),
}


def policy_lines(rules: ScoringRules, named_as: Profile | None = None, currency: str = "") -> Iterator[str]:
    """Yield the whole policy, a rule to a line. `named_as` is the rules' profile with other words for its columns."""
    policy, profile = rules.policy, named_as or rules.profile

    def named(name: str) -> ColumnProfile:
        return profile.columns[find_column(rules.profile, name)]

    def headed(name: str) -> ColumnProfile:
        return profile.columns[column_named(rules.profile, name)]

    yield from _fund_lines(rules, profile, currency)
    if any(named(name).formula for name in policy.columns):  # all of them, since one may use another
        for column, own in zip(profile.columns, rules.profile.columns, strict=True):
            if column.formula and not column.is_panel:
                withheld = column.set_aside != own.set_aside  # as one over reviewers' columns is
                meaning = (
                    column.set_aside
                    if withheld
                    else formula_in_words(column.formula.text, lambda name: headed(name).label)
                )
                yield tr("“{column}” means: {formula}", column=column.label, formula=meaning)
    if policy.scaling == "saw":
        yield str(SCALINGS["saw"])
    for criterion, share in zip(policy.criteria, weight_shares(policy), strict=True):
        column = named(criterion.column)
        line = tr(
            "{column}, weight {weight:g} ({share:.0%}): {how}",
            column=column.label,
            weight=criterion.weight,
            share=share,
            how=scoring(column, criterion, policy.scaling),
        )
        if criterion.not_applicable is not None:
            line = tr("{line}; “does not apply” scores {share:.0%}", line=line, share=criterion.not_applicable)
        yield line
    for condition in policy.conditions:
        yield tr("Eligible only if {condition}", condition=requirement(named(condition.column), condition))
    for part in policy.tie_breaks:
        yield tr("Ties go by {column}: {direction}", column=named(part.column).label, direction=DIRECTIONS[part.better])
    if policy.lot is not None:
        yield tr("Any tie that remains goes by lot number {lot}.", lot=str(policy.lot))
    yield str(DEADLINES[policy.deadline])


def _fund_lines(rules: ScoringRules, profile: Profile, currency: str) -> Iterator[str]:
    policy = rules.policy

    def clause(condition: Condition) -> str:
        return requirement(profile.columns[find_column(rules.profile, condition.column)], condition)

    for own in rules.funds:
        name, line = own.fund.name, _awards_line(own, currency)
        yield tr("{fund}: {text}", fund=name, text=line) if name else line
        for condition in own.fund.conditions:
            yield tr("{fund}: only if {condition}", fund=name, condition=clause(condition))
    if len(policy.funds) > 1:
        several = tr("One person may get awards from several funds.")
        yield several if policy.several_awards else tr("The funds are given out in this order, one award a person.")
    for condition in policy.priority:
        yield tr("Comes first if {condition}", condition=clause(condition))


def currency_prefix(currency: str) -> str:
    """Return what goes before an amount. A space follows letters, as in Rp 500, but not a sign, as in $500."""
    return currency + " " * currency[-1:].isalpha()


def show_money(money: float, currency: str = "") -> str:
    """Write an amount, with cents only if it has any."""
    return currency_prefix(currency) + figure(money, ",.0f" if round(money, 2) % 1 == 0 else ",.2f")


def awards_total(fund: Fund, number: int, currency: str = "") -> str:
    """Say what a number of a fund's awards comes to."""
    line = str(plural("{count:,} award", "{count:,} awards", number))
    if fund.amount:
        money = {"amount": show_money(fund.amount, currency), "total": show_money(fund.amount * number, currency)}
        line = tr("{awards} of {amount} each, {total} in all", awards=line, **money)
    if fund.budget:
        line = tr("{awards}, from a budget of {budget}", awards=line, budget=show_money(fund.budget, currency))
    return line


def _awards_line(rules: ScoringRules, currency: str) -> str:
    fund, line = rules.fund, awards_total(rules.fund, int(rules.places.sum()), currency)
    if rules.group_by is None:
        return line
    column = rules.profile.columns[rules.group_by].label
    each = "; ".join(f"{group}: {places}" for group, places in zip(rules.groups, rules.places, strict=True))
    if rules.policy.shared or fund.budget:
        return tr("{awards}, shared by {column} in proportion. {each}", awards=line, column=column, each=each)
    return tr("{awards}, by {column}. {each}", awards=line, column=column, each=each)


def scoring(column: ColumnProfile, criterion: Criterion, scaling: Scaling) -> str:
    """Say how a criterion turns values into points."""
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
    return f"{DIRECTIONS[criterion.better]}, {scale(column, criterion, scaling)}"


def scale(column: ColumnProfile, criterion: Criterion, scaling: Scaling) -> str:
    """Say what a criterion's values are measured against."""
    own = scale_of(column, criterion, scaling)

    def shown(number: float) -> str:
        return show_number(column, number) if holds_numbers(column) else f"{number:g}"

    if not isinstance(own, SawScale):
        low, high = shown(own.floor), shown(own.cap)
        if not holds_numbers(column):
            low, high = column.reading.levels[0].label, column.reading.levels[-1].label
        return tr("scaled from {low} to {high}", low=low, high=high)
    if criterion.better == "higher":
        parts = [tr("the value ÷ {best}", best=shown(own.best))]
    else:
        parts = [tr("{best} ÷ the value", best=shown(own.best))]
        if own.has_zeros:
            parts.append(tr("0 scores just above {best}", best=shown(own.best)))
    if not holds_numbers(column):
        return tr("{scale}, counting “{first}” as 1", scale=parts[0], first=column.reading.levels[0].label)
    if criterion.floor is not None:
        parts.append(tr("floor {value}", value=shown(criterion.floor)))
    if criterion.cap is not None:
        parts.append(tr("cap {value}", value=shown(criterion.cap)))
    return "; ".join(parts)


def direction_by_example(column: ColumnProfile, better: Direction) -> str:
    """Word a direction with the value that it puts first, so that nobody has to guess what "higher" means."""
    known = column.values[~np.isnan(column.values)]
    numbers = amounts(column, known)
    first = column.reading.show(float(known[numbers.argmax() if better == "higher" else numbers.argmin()]))
    if better == "higher":
        return tr("Higher is better: {value} comes first", value=first)
    return tr("Lower is better: {value} comes first", value=first)


def show_number(column: ColumnProfile, number: float) -> str:
    """Write a limit as the column's cells are written."""
    return f"{number:.12g}" if column.reading.levels else column.reading.show(number)


def requirement(column: ColumnProfile, condition: Condition) -> str:
    """Write a condition as a clause, such as "GPA is at least 3"."""
    if column.formula and tuple(map(str.upper, condition.among)) == ("TRUE",) and not condition.not_applicable:
        return tr("“{column}” holds", column=column.label)
    if condition.value is None:
        test = str(either(condition.among))
    else:
        test = f"{COMPARISONS[condition.test]} {show_number(column, condition.value)}"
    if condition.not_applicable:
        return tr("{column} is {test}, or does not apply", column=column.label, test=test)
    return tr("{column} is {test}", column=column.label, test=test)
