"""The operations that all formulas come down to: each on exact numbers, and on spans of possible ones.

NaN is "no value", as after a division by zero. It spreads, except that one true side settles OR and one false side AND.
"""

from collections.abc import Callable
from functools import reduce
from itertools import product
from typing import NamedTuple

import numpy as np

from eduamvm_core.base.arrays import Bools, Floats
from eduamvm_core.sheets.dates import day_count

Span = tuple[Floats, Floats]  # the lowest and the highest, both included

_NOISE = 4e-15  # numbers this close, for their size, are equal in a spreadsheet: 0.1+0.2=0.3
_TINY = 1e-300  # stands for a divisor just above 0
_EPOCH = np.datetime64("1899-12-30")
_MONTHS = 12
LAST_DAY = 2_958_465  # 31 December 9999, Excel's last date


class Operation(NamedTuple):
    """`span` holds every result that `exact` can give for arguments within their spans."""

    exact: Callable[..., Floats]
    span: Callable[..., Span]


def is_settled(span: Span) -> Bools:
    """Return where only one result is possible, or none."""
    return ~(span[0] < span[1])


def _rising(exact: Callable[..., Floats]) -> Operation:
    """For one that never falls when an argument rises."""
    return Operation(exact, lambda *spans: (exact(*(s[0] for s in spans)), exact(*(s[1] for s in spans))))


def _opposed(exact: Callable[[Floats, Floats], Floats]) -> Operation:
    """For one that rises with its first argument and falls with its second."""
    return Operation(exact, lambda a, b: (exact(a[0], b[1]), exact(a[1], b[0])))


def _within(exact: Callable[..., Floats], low: float = -np.inf, high: float = np.inf) -> Operation:
    """For one of which only the limits are known, until all its arguments are."""

    def span(*spans: Span) -> Span:
        settled, result = reduce(np.logical_and, map(is_settled, spans)), exact(*(s[0] for s in spans))
        return np.where(settled, result, low), np.where(settled, result, high)

    return Operation(exact, span)


def _lacking(a: Floats, b: Floats) -> Bools:
    return np.asarray(np.isnan(a) | np.isnan(b))


def _truth(holds: Bools, a: Floats, b: Floats) -> Floats:
    return np.where(_lacking(a, b), np.nan, holds)


def _above(a: Floats, b: Floats) -> Floats:
    return _truth(a > b * (1 + _NOISE * np.sign(b)), a, b)


def _at_least(a: Floats, b: Floats) -> Floats:
    return _truth(a >= b * (1 - _NOISE * np.sign(b)), a, b)


def _or(a: Floats, b: Floats) -> Floats:
    return np.where((a == 1) | (b == 1), 1.0, a + b)


def _and(a: Floats, b: Floats) -> Floats:
    return np.where((a == 0) | (b == 0), 0.0, a * b)


def _logical(exact: Callable[[Floats, Floats], Floats]) -> Operation:
    def span(a: Span, b: Span) -> Span:
        low, high = exact(a[0], b[0]), exact(a[1], b[1])
        half = np.isnan(low) != np.isnan(high)  # a side that is not known may yet settle it
        return np.where(half, 0.0, low), np.where(half, 1.0, high)

    return Operation(exact, span)


def _corners(exact: Callable[[Floats, Floats], Floats], a: Span, b: Span) -> Span:
    """Zero times an open end is no number, but then another corner holds the limit, or it is 0."""
    corners = [np.where(np.isnan(own := exact(x, y)), 0.0, own) for x, y in product(a, b)]
    lacking = _lacking(a[0], b[0])
    return np.where(lacking, np.nan, reduce(np.minimum, corners)), np.where(
        lacking, np.nan, reduce(np.maximum, corners)
    )


def _divide(a: Floats, b: Floats) -> Floats:
    return np.asarray(a / np.where(b == 0, np.nan, b))


def _divide_span(a: Span, b: Span) -> Span:
    zero = (b[0] == 0) & (b[1] == 0)
    ends = np.where(zero, np.nan, np.where(b[0] == 0, _TINY, b[0])), np.where(b[1] == 0, -_TINY, b[1])
    low, high = _corners(np.divide, a, ends)
    across = (b[0] < 0) & (b[1] > 0) & ~np.isnan(low)
    return np.where(across, -np.inf, low), np.where(across, np.inf, high)


def _power(a: Floats, b: Floats) -> Floats:
    result = np.power(a, b)
    return np.where(np.isfinite(result) & ~_lacking(a, b), result, np.nan)


def _power_span(a: Span, b: Span) -> Span:
    rises = (a[0] >= 0) & is_settled(b) & (b[0] > 0)
    low, high = _within(_power).span(a, b)
    return np.where(rises, np.power(a[0], b[0]), low), np.where(rises, np.power(a[1], b[0]), high)


def _if(test: Floats, then: Floats, otherwise: Floats) -> Floats:
    return np.where(test == 1, then, np.where(test == 0, otherwise, np.nan))


def _either(a: Span, b: Span) -> Span:
    """A side without a value leaves the result open, or the other side's would pass for certain."""
    lacking = _lacking(a[0], b[0])
    return np.where(lacking, -np.inf, np.minimum(a[0], b[0])), np.where(lacking, np.inf, np.maximum(a[1], b[1]))


def _if_span(test: Span, then: Span, otherwise: Span) -> Span:
    low, high = _either(then, otherwise)
    settled = is_settled(test)
    return (
        np.where(settled, _if(test[0], then[0], otherwise[0]), low),
        np.where(settled, _if(test[0], then[1], otherwise[1]), high),
    )


def _if_error(value: Floats, otherwise: Floats) -> Floats:
    return np.where(np.isnan(value), otherwise, value)


def _if_error_span(value: Span, otherwise: Span) -> Span:
    failed = np.isnan(value[0])
    low, high = np.fmin(value[0], otherwise[0]), np.fmax(value[1], otherwise[1])
    stands = is_settled(value) & ~failed
    return np.where(stands, value[0], low), np.where(stands, value[1], high)


def _rounding(whole: Callable[[Floats], Floats]) -> Operation:
    """`whole` rounds a size. The number of digits is always a fixed one."""

    def exact(value: Floats, digits: Floats) -> Floats:
        up, down = 10.0 ** np.maximum(np.trunc(digits), 0), 10.0 ** np.maximum(-np.trunc(digits), 0)
        return np.asarray(np.sign(value) * whole(np.abs(value) * up / down) * down / up)

    return _rising(exact)


def _abs_span(a: Span) -> Span:
    return np.maximum(np.maximum(a[0], -a[1]), 0), np.maximum(-a[0], a[1])


def _calendar(days: Floats) -> tuple[Floats, Floats]:
    """The months since the year 0, and the day of the month."""
    real = (days >= 0) & (days <= LAST_DAY)
    dates = _EPOCH + np.where(real, days, 0).astype(int)
    months = dates.astype("datetime64[M]")
    count, day = months.astype(int) + 1970 * _MONTHS, (dates - months).astype(int) + 1
    return np.where(real, count, np.nan), np.where(real, day, np.nan)


def _date(year: Floats, month: Floats, day: Floats) -> Floats:
    """DATE(27,1,1) has no value: spreadsheets differ on its century."""
    days = day_count(year, month, day)
    return np.where((days >= 0) & (days <= LAST_DAY), days, np.nan)


def _whole_days(start: Floats, end: Floats) -> Floats:
    return np.where(start <= end, end - start, np.nan)


def _whole_months(start: Floats, end: Floats) -> Floats:
    (first, first_day), (last, last_day) = _calendar(start), _calendar(end)
    return np.where(np.floor(start) <= np.floor(end), last - first - (last_day < first_day), np.nan)


OPERATIONS = {
    "+": _rising(np.add),
    "-": _opposed(np.subtract),
    "*": Operation(np.multiply, lambda a, b: _corners(np.multiply, a, b)),
    "/": Operation(_divide, _divide_span),
    "^": Operation(_power, _power_span),
    ">": _opposed(_above),
    ">=": _opposed(_at_least),
    "or": _logical(_or),
    "and": _logical(_and),
    "if": Operation(_if, _if_span),
    "iferror": Operation(_if_error, _if_error_span),
    "min": _rising(np.minimum),
    "max": _rising(np.maximum),
    "abs": Operation(np.abs, _abs_span),
    "round": _rounding(lambda size: np.floor(size * (1 + _NOISE) + 0.5)),
    "rounddown": _rounding(lambda size: np.floor(size * (1 + _NOISE))),
    "roundup": _rounding(lambda size: np.ceil(size * (1 - _NOISE))),
    "int": _rising(lambda value: np.floor(value * (1 + _NOISE * np.sign(value)))),
    "date": _within(_date),
    "year": _within(lambda days: _calendar(days)[0] // _MONTHS),
    "month": _within(lambda days: _calendar(days)[0] % _MONTHS + 1, 1, _MONTHS),
    "day": _within(lambda days: _calendar(days)[1], 1, 31),
    "days": _within(_whole_days, 0),
    "months": _within(_whole_months, 0),
}
