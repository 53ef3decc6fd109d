"""Say what the verified answers showed about the estimates, in words that are true of any column."""

from collections.abc import Iterator
from dataclasses import replace

from eduamvm_core.awards.decision import Decision
from eduamvm_core.base.messages import Message, msg, plural, sentences
from eduamvm_core.imputation.answer_checks import FEWEST_TO_TELL, AnswerCheck, Difference
from eduamvm_core.imputation.plan import Plan
from eduamvm_core.profiling.profile import ColumnProfile
from eduamvm_core.results.round import Round

_LEAST_SHARE = 0.01  # below this, a share would read as 0%


def what_answers_showed(decision: Decision) -> Iterator[Message]:
    """Yield a few sentences for each of the policy's columns whose fills have been tested by answers."""
    for j, check in decision.draws.checks.items():
        yield describe_check(decision.rules.profile.columns[j], check)


def explained_plan(now: Round) -> Plan:
    """Return the round's plan, with what the answers showed added to each column's reason."""
    plan = list(now.plan)
    for j, check in now.fills.checks.items() if now.fills else ():
        plan[j] = replace(plan[j], why=sentences([plan[j].why, describe_check(now.profile.columns[j], check)]))
    return tuple(plan)


def describe_check(column: ColumnProfile, check: AnswerCheck) -> Message:
    """Return how one column's fills fared against its answers."""
    parts = [_right(column, check), _difference(column, check), *_past_the_ends(check)] if check.answers else []
    if check.deduced:
        parts.append(
            plural(
                "{right:,} of {count:,} answer for {column} agreed with what was deduced from other cells.",
                "{right:,} of {count:,} answers for {column} agreed with what was deduced from other cells.",
                check.deduced,
                right=check.deduced - check.deduced_wrongly,
                column=column.label,
            )
        )
    return sentences(parts)


def _right(column: ColumnProfile, check: AnswerCheck) -> Message:
    if column.kind.has_levels:
        return plural(
            "{right:,} of {count:,} answer for {column} matched its estimate.",
            "{right:,} of {count:,} answers for {column} matched their estimate.",
            check.answers,
            right=check.right,
            column=column.label,
        )
    return plural(
        "{right:,} of {count:,} answer for {column} fell in its estimated range.",
        "{right:,} of {count:,} answers for {column} fell in their estimated range.",
        check.answers,
        right=check.right,
        column=column.label,
    )


def _difference(column: ColumnProfile, check: AnswerCheck) -> Message:
    if check.answers < FEWEST_TO_TELL:
        return msg("That is too few to tell whether those who left it blank differ from the estimates.")
    if not (difference := check.difference):
        return msg("So far they show no clear lean away from the estimates.")
    if difference.level is not None:
        return msg(
            "“{level}” came up {found:,.0f} times, where the estimates expected about {expected:,.0f}.",
            level=column.reading.show(difference.level),
            found=difference.found,
            expected=difference.expected,
        )
    if difference.found > difference.expected:
        return msg("On average they were about {amount} higher than estimated.", amount=_amount(column, difference))
    return msg("On average they were about {amount} lower than estimated.", amount=_amount(column, difference))


def _amount(column: ColumnProfile, difference: Difference) -> Message | str:
    """With its share of the estimates, unless the column has negative values or is itself in per cent."""
    gap = abs(difference.found - difference.expected)
    amount = column.reading.show_amount(gap)
    if (column.values < 0).any() or "%" in amount or not 0 < _LEAST_SHARE * difference.expected <= gap:
        return amount
    return msg("{amount} ({share:.0%})", amount=amount, share=gap / difference.expected)


def _past_the_ends(check: AnswerCheck) -> list[Message]:
    below = plural(
        "{count:,} was below every value that was known before.",
        "{count:,} were below every value that was known before.",
        check.below_all,
    )
    above = plural(
        "{count:,} was above every value that was known before.",
        "{count:,} were above every value that was known before.",
        check.above_all,
    )
    return [sentence for sentence, count in ((below, check.below_all), (above, check.above_all)) if count]
