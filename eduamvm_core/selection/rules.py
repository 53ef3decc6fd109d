"""The plan that the rule table and the user's own choices give. It needs no fitting, so the window shows it at once."""

import numpy as np

from eduamvm_core.base.messages import Message, msg
from eduamvm_core.base.status import Status
from eduamvm_core.imputation.plan import MethodChoice, Plan
from eduamvm_core.methods.averages import AVERAGES
from eduamvm_core.methods.contract import FEWEST_KNOWN
from eduamvm_core.methods.registry import label
from eduamvm_core.profiling.headings import Hint, hints
from eduamvm_core.profiling.levels import level_key
from eduamvm_core.profiling.profile import ColumnProfile, Profile
from eduamvm_core.settings import LEAVE_BLANK, Settings, Strategy
from eduamvm_core.settings.terms import term

_TICKS = {"1", "x", "v", "y", "ya", "yes", "true", "ada", "✓", "✔", "√"}


def plan_by_rules(profile: Profile, settings: Settings) -> Plan:
    """Returns each column's method by the rule table, unless the user chose one or its blanks stay."""
    teachers = sum(column.learned_from for column in profile.columns)
    return tuple(_choose(column, settings, teachers == column.learned_from) for column in profile.columns)


def _choose(column: ColumnProfile, settings: Settings, alone: bool) -> MethodChoice:
    if column.set_aside:
        return MethodChoice(LEAVE_BLANK, None, column.set_aside)
    rule, own = settings.rules.method(column.category, column.severity), settings.column(column.name).method
    chosen = own or settings.method
    name = label(chosen or rule)
    if (chosen or rule) == LEAVE_BLANK:
        return MethodChoice(LEAVE_BLANK, rule, msg("You chose to leave this column's blanks as they are."))
    if column.waits:
        return MethodChoice(LEAVE_BLANK, rule, column.waits.why if column.missing else _complete(column))
    if not own and not settings.column(column.name).blanks and _is_tick_box(column):
        why = msg("Only “{tick}” is ever typed here, so a blank probably means no.", tick=_only_answer(column))
        return MethodChoice(LEAVE_BLANK, rule, why)
    if alone and not settings.fill_empty_rows:
        return MethodChoice(
            LEAVE_BLANK, rule, msg("No other column can be learned from, so there is nothing to go on.")
        )
    if (alone or column.count(Status.KNOWN) < FEWEST_KNOWN) and chosen not in AVERAGES:
        return MethodChoice("median", rule, msg("There is too little to learn from, so only the median can be given."))
    if chosen:
        return MethodChoice(chosen, rule, msg("You chose {method}.", method=name))
    tested = settings.strategy is Strategy.TESTED
    if not column.count(Status.BLANK):
        return MethodChoice(
            rule, rule, msg("It does not apply where it is blank.") if column.missing else _complete(column), tested
        )
    why = msg(
        "{share:.1%} is missing, which is {severity} severity. For {category} columns the rule then says {method}.",
        share=column.share_missing,
        severity=term(column.severity),
        category=term(column.category),
        method=name,
    )
    return MethodChoice(rule, rule, why, tested)


def _complete(column: ColumnProfile) -> Message:
    if column.learned_from:
        return msg("Nothing to fill. The column helps to fill the others.")
    return msg("Nothing to fill. The column is not learned from unless you allow it.")


def _is_tick_box(column: ColumnProfile) -> bool:
    counted = column.kind.is_numeric and Hint.COUNT in hints(column.name)  # everyone may be in semester 1
    if counted or column.share_missing <= 0.2:
        return False
    return level_key(_only_answer(column)) in _TICKS and bool(np.nanmin(column.values) == np.nanmax(column.values))


def _only_answer(column: ColumnProfile) -> str:
    return column.reading.show(float(np.nanmax(column.values)))
