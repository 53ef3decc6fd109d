"""The options that state an award policy. They replace the matching parts of the policy in `--settings`."""

import argparse
import re
from typing import Any, cast, get_args

from msgspec.structs import replace

from eduamvm_core.awards.columns import by_level, find_column, need_answers, plain_number, typed_money
from eduamvm_core.base.errors import UserError
from eduamvm_core.base.messages import msg, tr
from eduamvm_core.cli import common
from eduamvm_core.profiling.profile import ColumnProfile, Profile
from eduamvm_core.profiling.typed import typed_number
from eduamvm_core.settings.policy import (
    Band,
    Comparison,
    Condition,
    Criterion,
    Deadline,
    Direction,
    Fund,
    Policy,
    TieBreak,
)

_THE_REST = "*"
_SHARES = {"lowest": 0.0, "middle": 0.5, "highest": 1.0}


class _OfFund(argparse.Action):
    """Gives an option to the fund that was named last, or before the first to the whole policy."""

    def __call__(self, parser: object, namespace: argparse.Namespace, value: Any, option: str | None = None) -> None:
        owner = namespace.fund[-1] if namespace.fund else namespace
        setattr(owner, self.dest, [*owner.require, value] if self.dest == "require" else value)


def _new_fund(name: str) -> argparse.Namespace:
    return argparse.Namespace(name=name.strip(), places=None, amount=None, budget=None, require=[])


def add_policy_options(parser: argparse.ArgumentParser) -> None:
    """Add the options that state a policy."""
    group = parser.add_argument_group(tr("the policy (most of these can be repeated)"))

    def add(name: str, metavar: str, about: str) -> None:
        group.add_argument(name, action="append", default=[], metavar=metavar, help=about)

    def add_own(name: str, metavar: str, about: str, **more: Any) -> None:
        group.add_argument(name, action=_OfFund, metavar=metavar, help=about, **more)

    add_own("--places", "N", tr("the number of awards; with --per, in each group"), type=common.whole_number(0))
    add_own("--amount", "X", tr("the amount of one award"))
    add_own("--budget", "X", tr("the money in all, in place of --places"))
    starts = tr("starts a fund: the --places, --amount, --budget and --require after it are its own")
    group.add_argument("--fund", action="append", type=_new_fund, default=[], metavar="NAME", help=starts)
    several = tr("let one person get awards from several funds")
    group.add_argument("--several-awards", action=argparse.BooleanOptionalAction, help=several)
    add("--priority", "COL=ANSWER", tr("whoever meets this condition comes first, whatever the scores"))
    add("--higher", "COL=WEIGHT", tr("a criterion in which higher is better"))
    add("--lower", "COL=WEIGHT", tr("a criterion in which lower is better"))
    add(
        "--scale",
        "COL=FLOOR:CAP",
        tr("values beyond these score as they do (default: round numbers, and no such limit)"),
    )
    group.add_argument(
        "--saw", dest="scaling", action="store_const", const="saw", help=tr("score by simple additive weighting")
    )
    group.add_argument(
        "--sliding",
        dest="scaling",
        action="store_const",
        const="sliding",
        help=tr("score on sliding scales (the default)"),
    )
    add("--points", "COL=ANSWER:POINTS;...", tr("points for answers, or for numbers up to a limit; * is the rest"))
    add_own(
        "--require", "COL>=NUMBER", tr("a condition of eligibility; also >, <=, <, and COL=ANSWER;ANSWER"), default=[]
    )
    add("--not-applicable", "COL=SCORE", tr("lowest, middle or highest for a criterion; pass or fail for a condition"))
    add("--tie-break", "COL=higher|lower", tr("parts applicants of equal score"))
    group.add_argument(
        "--lot", type=common.whole_number(0), metavar="N", help=tr("settle ties by the lot with this number")
    )
    unanswered = tr("what a cell still unanswered at the deadline scores (default: lowest)")
    group.add_argument("--deadline", choices=get_args(Deadline), help=unanswered)
    group.add_argument("--per", metavar="COL", help=tr("give awards within each group, such as each faculty"))
    shared = tr("with --per: share the awards among the groups in proportion to their applicants")
    group.add_argument("--share", action=argparse.BooleanOptionalAction, help=shared)
    add("--group-places", "GROUP=N", tr("one group’s own number of awards"))


def policy_from(arguments: argparse.Namespace, stored: Policy, profile: Profile) -> Policy:
    """Return the stored policy with the parts that the options give in place of its own."""
    a = arguments

    def named(options: list[str], usual: str = "") -> list[tuple[ColumnProfile, str]]:
        pairs = [_split(text, "=", usual) for text in options]
        return [(profile.columns[find_column(profile, name)], value) for name, value in pairs]

    criteria = [Criterion(column.name, plain_number(weight), "higher") for column, weight in named(a.higher, "1")]
    criteria += [Criterion(column.name, plain_number(weight), "lower") for column, weight in named(a.lower, "1")]
    criteria = [_with_stored_scale(criterion, stored) for criterion in criteria]
    criteria += [_points(column, text) for column, text in named(a.points)]
    changes = {
        "criteria": tuple(criteria),
        "conditions": tuple(_condition(text, profile) for text in a.require),
        "priority": tuple(_condition(text, profile) for text in a.priority),
        "funds": tuple(_fund(own, profile) for own in a.fund),
        "tie_breaks": tuple(TieBreak(column.name, _direction(column, way)) for column, way in named(a.tie_break, "?")),
        "group_places": {name: _places(n) for name, n in (_split(text, "=") for text in a.group_places)},
    }
    single = common.given(group_by=a.per, lot=a.lot, scaling=a.scaling, deadline=a.deadline)
    single |= common.given(amount=_money(a.amount), several_awards=a.several_awards, shared=a.share)
    if a.places is not None or a.budget is not None:
        single |= {"places": a.places or 0, "budget": _money(a.budget)}
    policy = replace(stored, **{k: v for k, v in changes.items() if v}, **single)
    if a.group_places and not policy.group_by:
        raise UserError(msg("--group-places needs --per, to say which column holds the groups."))
    if a.share and not policy.group_by:
        raise UserError(msg("--share needs --per, to say which column holds the groups."))
    sized = a.places is not None or a.budget is not None
    if sized and not a.fund and policy.funds and all(own.places or own.budget for own in policy.funds):
        raise UserError(msg("Each fund in the settings has its own number or budget. State them anew with --fund."))
    for column, text in named(a.scale):
        floor, cap = (typed_number(column, end) for end in _split(text, ":"))
        policy = _changed(policy, "criteria", column.name, floor=floor, cap=cap)
    for column, word in named(a.not_applicable):
        if word in _SHARES:
            policy = _changed(policy, "criteria", column.name, not_applicable=_SHARES[word])
        elif word in ("pass", "fail"):
            policy = _passing(policy, column.name, word == "pass")
        else:
            raise UserError(
                msg("--not-applicable takes lowest, middle, highest, pass or fail, not “{word}”.", word=word)
            )
    return policy


def _fund(own: argparse.Namespace, profile: Profile) -> Fund:
    conditions = tuple(_condition(text, profile) for text in own.require)
    return Fund(own.name, own.places, _money(own.amount), _money(own.budget), conditions)


def _money(text: str | None) -> float | None:
    return None if text is None else typed_money(text)


def _passing(policy: Policy, name: str, passes: bool) -> Policy:
    """Say of every condition on a column, common or a fund's, whether "does not apply" meets it."""

    def each(conditions: tuple[Condition, ...]) -> tuple[Condition, ...]:
        return tuple(replace(own, not_applicable=passes) if own.column == name else own for own in conditions)

    if not any(own.column == name for own in policy.all_conditions):
        raise UserError(msg("{column} is not used in that way by the policy.", column=name))
    funds = tuple(replace(fund, conditions=each(fund.conditions)) for fund in policy.funds)
    return replace(policy, conditions=each(policy.conditions), priority=each(policy.priority), funds=funds)


def _split(text: str, mark: str, usual: str = "") -> tuple[str, str]:
    """At the last mark that is not part of an answer such as <=5, since a heading may hold one too."""
    if parts := re.fullmatch(rf"(.+)(?<![<>]){mark}(.+)" if mark == "=" else rf"(.+){mark}(.+)", text, re.DOTALL):
        return parts[1].strip(), parts[2].strip()
    if usual:
        return text, usual
    raise UserError(msg("“{text}” needs two parts, with {mark} between them.", text=text, mark=mark))


def _places(text: str) -> int:
    if not text.isdecimal() or len(text) > 9:
        raise UserError(msg("“{text}” is not a number of awards.", text=text))
    return int(text)


def _direction(column: ColumnProfile, word: str) -> Direction:
    if word not in ("higher", "lower"):
        raise UserError(msg("Say which wins a tie: “{column}=higher” or “{column}=lower”.", column=column.label))
    return cast(Direction, word)


def _with_stored_scale(criterion: Criterion, stored: Policy) -> Criterion:
    """Trying another weight must not move the floor and the cap."""
    same = (c for c in stored.criteria if c.column == criterion.column and not c.points and not c.bands)
    return replace(next(same, criterion), weight=criterion.weight, better=criterion.better)


def _points(column: ColumnProfile, text: str) -> Criterion:
    points = {answer: plain_number(n) for answer, n in (_split(item, ":") for item in text.split(";") if item.strip())}
    rest = points.pop(_THE_REST, None)
    if column.reading.levels:
        # A stored policy may name answers that this year's file lacks, but here that is a slip of the keys.
        for answer in points:
            need_answers(column, [answer])
        named = by_level(column, points)
        others = {
            level.label: rest for i, level in enumerate(column.reading.levels) if i not in named and rest is not None
        }
        return Criterion(column.name, points=points | others)
    bands = [Band(typed_number(column, limit), n) for limit, n in points.items()]
    return Criterion(column.name, bands=(*bands, *([] if rest is None else [Band(None, rest)])))


def _condition(text: str, profile: Profile) -> Condition:
    # The longest heading that fits, since headings and answers may hold these signs too.
    names = sorted((name for column in profile.columns for name in (column.name, column.label)), key=len, reverse=True)
    heading = "|".join([*map(re.escape, names), ".+?"])
    parts = re.fullmatch(rf"\s*({heading})\s*(>=|<=|>|<|=)(.+)", text, re.DOTALL)
    if not parts:
        raise UserError(msg("“{text}” is not a condition such as GPA>=3 or Status=active.", text=text))
    column = profile.columns[find_column(profile, parts[1])]
    if parts[2] == "=":
        return Condition(column.name, among=tuple(answer.strip() for answer in parts[3].split(";")))
    return Condition(column.name, cast(Comparison, parts[2]), typed_number(column, parts[3]))


def _changed(policy: Policy, field: str, name: str, **changes: object) -> Policy:
    parts = getattr(policy, field)
    if not any(part.column == name for part in parts):
        raise UserError(msg("{column} is not used in that way by the policy.", column=name))
    return replace(policy, **{field: tuple(replace(p, **changes) if p.column == name else p for p in parts)})
