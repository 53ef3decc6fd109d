"""The functions that a formula can call, each as steps, and as the picker describes it."""

from collections.abc import Callable
from functools import partial, reduce
from typing import NamedTuple

import numpy as np

from eduamvm_core.base.errors import UserError
from eduamvm_core.base.messages import Message, listing, msg
from eduamvm_core.calculation.comparisons import MIRRORED, compare, includes
from eduamvm_core.calculation.terms import Sort, Steps, Term, numbers_of, truth_term

_MANY = 255  # arguments, as in Excel
_MOST_DIGITS = 15


class Function(NamedTuple):
    """`build` takes the steps so far and a term for each argument."""

    build: Callable[..., Term]
    fewest: int
    most: int
    example: str
    about: Message


def call(steps: Steps, name: str, arguments: list[Term]) -> Term:
    """Return the term of a function or an operator."""
    if name in MIRRORED:
        return compare(steps, name, *arguments)
    if name in ("TRUE", "FALSE") and not arguments:
        return truth_term(steps.fixed(name == "TRUE"))
    if name == "/" and arguments[1].literal == 0:
        raise UserError(msg("The formula divides by zero."))
    if name in ("+", "-", "*", "/", "^"):
        return _plain(name, steps, *arguments)
    if name in ("TODAY", "NOW"):
        raise UserError(msg("{name} would change the result from day to day. Write the date with DATE.", name=name))
    if not (function := FUNCTIONS.get(name)):
        raise UserError(msg("There is no function {name}. There are {names}.", name=name, names=listing(FUNCTIONS)))
    if not function.fewest <= len(arguments) <= function.most:
        raise UserError(
            msg("{name} has too few or too many parts. Write it like {example}.", name=name, example=function.example)
        )
    return function.build(steps, *arguments)


def _plain(operation: str, steps: Steps, *terms: Term) -> Term:
    return Term(Sort.NUMBER, steps.do(operation, *map(steps.number, terms)))


def _logical(operation: str, steps: Steps, *terms: Term) -> Term:
    return truth_term(reduce(partial(steps.do, operation), map(steps.truth, terms)))


def _not(steps: Steps, term: Term) -> Term:
    return truth_term(steps.negated(steps.truth(term)))


def _if(steps: Steps, test: Term, then: Term, otherwise: Term | None = None) -> Term:
    return _one_of(steps, partial(steps.do, "if", steps.truth(test)), then, otherwise or truth_term(steps.fixed(0)))


def _if_error(steps: Steps, value: Term, otherwise: Term) -> Term:
    return _one_of(steps, partial(steps.do, "iferror"), value, otherwise)


def _one_of(steps: Steps, choose: Callable[[int, int], int], *both: Term) -> Term:
    """Beside a number, "" is no value."""
    given = [term for term in both if term.literal != ""]
    if all(term.sort is Sort.TEXT or (term.sort is Sort.ANSWER and not numbers_of(term.levels)) for term in given):
        sort, (a, b) = Sort.TEXT, map(steps.text, both)
    else:
        sort = Sort.TRUTH if all(term.sort is Sort.TRUTH for term in given) else Sort.NUMBER
        nothing = Term(sort, steps.fixed(np.nan), frozenset())
        a, b = (nothing if term.literal == "" else Term(sort, steps.number(term), term.choices) for term in both)
    return Term(sort, choose(a.step, b.step), None if a.choices is None or b.choices is None else a.choices | b.choices)


def _sum(steps: Steps, *terms: Term) -> Term:
    return Term(Sort.NUMBER, reduce(partial(steps.do, "+"), map(steps.number, terms)))


def _count(steps: Steps, *terms: Term) -> Term:
    return Term(Sort.NUMBER, steps.fixed(sum(1.0 if term.none is None else ~term.none for term in terms)))


def _average(steps: Steps, *terms: Term) -> Term:
    return _plain("/", steps, _sum(steps, *terms), _count(steps, *terms))


def _extreme(operation: str, passed_over: float, steps: Steps, *terms: Term) -> Term:
    """As in Excel, it is 0 where all the cells are none."""
    extreme = reduce(partial(steps.do, operation), (steps.number(term, passed_over) for term in terms))
    any_given = steps.do(">", _count(steps, *terms).step, steps.fixed(0))
    return Term(Sort.NUMBER, steps.do("if", any_given, extreme, steps.fixed(0)))


def _round(operation: str, steps: Steps, value: Term, digits: Term | None = None) -> Term:
    count = digits.literal if digits else 0.0
    if not isinstance(count, float) or abs(count) > _MOST_DIGITS:
        raise UserError(msg("The digits to round to have to be a plain number, such as 2 or -3."))
    return Term(Sort.NUMBER, steps.do(operation, steps.number(value), steps.fixed(count)))


def _is_answered(steps: Steps, cell: Term) -> Term:
    if cell.answered is None:
        raise UserError(msg("ISANSWERED and ISBLANK take one column of the table, and not a calculated one."))
    return truth_term(steps.fixed(cell.answered))


def _on_dates(operation: str, steps: Steps, *dates: Term) -> Term:
    return Term(Sort.NUMBER, steps.do(operation, *(steps.do("int", steps.number(date)) for date in dates)))


def _date_difference(steps: Steps, start: Term, end: Term, unit: Term) -> Term:
    months = _on_dates("months", steps, start, end)
    match str(unit.literal).upper():
        case "Y":
            return Term(Sort.NUMBER, steps.do("int", steps.do("/", months.step, steps.fixed(12))))
        case "M":
            return months
        case "D":
            return _on_dates("days", steps, start, end)
    raise UserError(msg("DATEDIF ends with “Y” for years, “M” for months or “D” for days."))


FUNCTIONS = {
    "IF": Function(_if, 2, 3, "IF([A]>=3,1,0)", msg("One value if a test holds, and another if not")),
    "AND": Function(partial(_logical, "and"), 1, _MANY, "AND([A]>=3,[B]<9)", msg("Whether all the tests hold")),
    "OR": Function(partial(_logical, "or"), 1, _MANY, "OR([A]>=3,[B]<9)", msg("Whether any of the tests holds")),
    "NOT": Function(_not, 1, 1, "NOT([A]>=3)", msg("The opposite of a test")),
    "ISANSWERED": Function(_is_answered, 1, 1, "ISANSWERED([A])", msg("Whether something was entered in the cell")),
    "ISBLANK": Function(
        lambda steps, cell: _not(steps, _is_answered(steps, cell)),
        1,
        1,
        "ISBLANK([A])",
        msg("Whether nothing was entered in the cell"),
    ),
    "INCLUDES": Function(includes, 2, _MANY, 'INCLUDES([A],"KIP")', msg("Whether an answer is among those ticked")),
    "SUM": Function(_sum, 1, _MANY, "SUM([A],[B])", msg("The total")),
    "AVERAGE": Function(_average, 1, _MANY, "AVERAGE([A],[B])", msg("The average of those that apply")),
    "MIN": Function(partial(_extreme, "min", np.inf), 1, _MANY, "MIN([A],[B])", msg("The lowest of those that apply")),
    "MAX": Function(
        partial(_extreme, "max", -np.inf), 1, _MANY, "MAX([A],[B])", msg("The highest of those that apply")
    ),
    "ROUND": Function(partial(_round, "round"), 1, 2, "ROUND([A],2)", msg("Rounded to so many decimals")),
    "ROUNDUP": Function(partial(_round, "roundup"), 1, 2, "ROUNDUP([A],0)", msg("Rounded away from zero")),
    "ROUNDDOWN": Function(partial(_round, "rounddown"), 1, 2, "ROUNDDOWN([A],0)", msg("Rounded toward zero")),
    "INT": Function(partial(_plain, "int"), 1, 1, "INT([A])", msg("The whole number at or below it")),
    "ABS": Function(partial(_plain, "abs"), 1, 1, "ABS([A]-[B])", msg("The number without its sign")),
    "IFERROR": Function(_if_error, 2, 2, "IFERROR([A]/[B],0)", msg("Another value where the first divides by zero")),
    "DATE": Function(partial(_plain, "date"), 3, 3, "DATE(2027,1,31)", msg("A date, from its year, month and day")),
    "DATEDIF": Function(
        _date_difference, 3, 3, 'DATEDIF([A],DATE(2027,1,31),"Y")', msg("Whole years, months or days between two dates")
    ),
    "DAYS": Function(partial(_on_dates, "-"), 2, 2, "DAYS([A],[B])", msg("The days from the second date to the first")),
    "YEAR": Function(partial(_plain, "year"), 1, 1, "YEAR([A])", msg("The year of a date")),
    "MONTH": Function(partial(_plain, "month"), 1, 1, "MONTH([A])", msg("The month of a date")),
    "DAY": Function(partial(_plain, "day"), 1, 1, "DAY([A])", msg("The day of the month")),
}
