"""Find the columns and answers that a policy names, and check that they can be used that way."""

import re
from collections.abc import Iterable, Mapping, Sequence

import numpy as np

from eduamvm_core.base.arrays import Floats
from eduamvm_core.base.errors import UserError
from eduamvm_core.base.messages import listing, msg
from eduamvm_core.base.numerals import UNITS, read_numerals
from eduamvm_core.base.status import Status
from eduamvm_core.profiling.levels import level_key
from eduamvm_core.profiling.profile import ColumnProfile, Profile
from eduamvm_core.profiling.typed import column_named
from eduamvm_core.settings import Kind
from eduamvm_core.settings.terms import term

_NAMES_LISTED = 12
_CENTS = 2  # the decimals that money can have
_THREE_DIGITS = re.compile(r"\d([.,])\d{3}(?!\d)")


def find_column(profile: Profile, name: str) -> int:
    """Return the column with this heading or short name, if a policy can go by it."""
    j = column_named(profile, name)
    column = profile.columns[j]
    if column.formula and column.count(Status.CALCULATED) and not column.count(Status.KNOWN):
        inputs = (profile.columns[k] for k in column.formula.inputs)
        raise UserError(
            msg(
                "{column} is not known for anyone yet, because of the blanks in {columns}. Say what those mean.",
                column=column.label,
                columns=listing(own.label for own in inputs if own.count(Status.KNOWN) < own.applicants),
            )
        )
    if not can_be_used(column):
        kind = term(Kind.EMPTY if column.kind.is_numeric or column.kind.has_levels else column.kind)
        raise UserError(
            msg(
                "{column} holds no numbers or categories to go by. Its kind is: {kind}.", column=column.label, kind=kind
            )
        )
    return j


def can_be_used(column: ColumnProfile) -> bool:
    """Say whether a policy can go by the column: it holds numbers or categories, and some are known."""
    return (column.kind.is_numeric or column.kind.has_levels) and column.count(Status.KNOWN) > 0


def holds_numbers(column: ColumnProfile) -> bool:
    """Say whether every answer is a number. Codes such as 1 to 5 count: the officer knows whether more is better."""
    return all(isinstance(level.keys[0], float) for level in column.reading.levels)


def has_order(column: ColumnProfile) -> bool:
    """Say whether one answer can be called higher than another."""
    return holds_numbers(column) or column.kind is Kind.ORDERED


def amounts(column: ColumnProfile, values: Floats) -> Floats:
    """Return the numbers that the values stand for. Ordered words stand for their positions, from 1."""
    if not column.reading.levels:
        return values
    if not holds_numbers(column):
        return values + 1
    return np.take([level.keys[0] for level in column.reading.levels], values.astype(int))


def plain_number(text: str, decimal: str = ".") -> float:
    """Read a typed weight or number of points."""
    number = float(read_numerals([text], usual_decimal=decimal).values[0])
    if not np.isfinite(number):
        raise UserError(msg("“{text}” is not a number.", text=text))
    return number


def typed_money(text: str) -> float:
    """Read an amount or a budget. Money has at most two decimals, so 2.500 and 2,500 are both thousands.

    What may be a thousand times more or less than was meant, such as 1,250 jt or 1500.000, is refused.
    """
    three_digits = _THREE_DIGITS.search(text)
    read = read_numerals([text], decimal="," if three_digits and three_digits[1] == "." else ".")
    money, style = float(read.values[0]), read.style
    if not np.isfinite(money) or re.search(f"(?:{UNITS})$", style.suffix, re.IGNORECASE):
        raise UserError(msg("“{text}” is not an amount of money.", text=text))
    if (three_digits and style.scale != 1) or style.places > _CENTS or round(money, _CENTS) != money:
        raise UserError(msg("“{text}” can be read in two ways. Write the amount in full, such as 1250000.", text=text))
    return money


def by_level(column: ColumnProfile, by_label: Mapping[str, float]) -> dict[int, float]:
    """Key the figures by level. Labels that this file lacks are passed over, since a policy outlives one year.

    A cell with several ticks that is not named itself has the highest figure of its ticks.
    """
    need_levels(column)
    by_key = {level_key(label): value for label, value in by_label.items()}
    found = {}
    for i, level in enumerate(column.reading.levels):
        named = [by_key[key] for key in (level_key(level.label), *level.keys) if key in by_key]
        if named:
            found[i] = by_label.get(level.label, named[0])
        elif ticked := [by_key[key] for key in map(level_key, level.ticks) if key in by_key]:
            found[i] = max(ticked)
    return found


def need_answers(column: ColumnProfile, answers: Sequence[str]) -> None:
    """Refuse answers of which the column holds none."""
    if not by_level(column, dict.fromkeys(answers, 1)):
        raise UserError(msg("Nobody’s {column} is {answers}.", column=column.label, answers=some_names(answers)))


def need_levels(column: ColumnProfile) -> None:
    """Refuse a column that holds no categories."""
    if not column.reading.levels:
        raise UserError(
            msg("{column} holds numbers, not categories. Use bands, or change its kind.", column=column.label)
        )


def need_numbers(column: ColumnProfile) -> None:
    """Refuse a column that holds words."""
    if not holds_numbers(column):
        raise UserError(msg("{column} holds words, not numbers. Name its answers instead.", column=column.label))


def need_order(column: ColumnProfile) -> None:
    """Refuse a column whose answers have no order."""
    if not has_order(column):
        raise UserError(
            msg("The answers in {column} have no order. Give points for each of them instead.", column=column.label)
        )


def some_names(names: Iterable[str]) -> object:
    """Quote the first few names, and count the rest."""
    quoted = [f"“{name}”" for name in names]
    more = [msg("{count:,} more", count=len(quoted) - _NAMES_LISTED)] if len(quoted) > _NAMES_LISTED else []
    return listing([*quoted[:_NAMES_LISTED], *more])
