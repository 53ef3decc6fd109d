"""Which numbers of a column look wrong, judged by that column alone, and what each probably means."""

import math
import re
from dataclasses import dataclass

import numpy as np

from eduamvm_core.base.arrays import Bools, Floats
from eduamvm_core.profiling.far_values import (
    MONTHS,
    REPEATED,
    far_from_the_rest,
    yearly_among_monthly,
    zero_is_no_mark,
)
from eduamvm_core.profiling.faults import Fault, Suspect
from eduamvm_core.profiling.headings import Hint
from eduamvm_core.profiling.tally import YEARS, Quantity, Tally

_CODES = np.sort(
    [-1, -9, -8, -7, 99.9, 99.99, 999.9, 9.99]
    + [sign * (10**digits - less) for digits in range(2, 13) for less in (1, 2) for sign in (1, -1)]
    + [sign * int(digit * digits) for digit in "78" for digits in range(2, 7) for sign in (1, -1)]
)
_SCALES = {Hint.GPA: (4, 5, 10, 20, 100), Hint.PERCENT: (100,), Hint.SCORE: (100,), Hint.AGE: (120,)}
_OFF_THE_SCALE = 0.05  # of the cells at most, or the heading is wrong about the scale
_TWO_DIGITS = 99
_ANY = (-math.inf, math.inf)
_NEARER_TWELVE, _NEARER_A_THOUSAND = 60, 150  # times off the median; in between, no reading is proposed
# How far beyond the values seen a proposed reading may lie, as a ratio.
_REACH = {Quantity.AMOUNT: 3.0}
_USUAL_REACH = 1.25


@dataclass(frozen=True)
class OddNumbers:
    """What a column's own numbers say about each other."""

    odd: dict[float, Suspect]
    usual: tuple[float, float]  # halfway to the nearest odd numbers, for judging rows that come later
    possible: tuple[float, float]


def judge_numbers(tally: Tally, quantity: Quantity, heading: frozenset[Hint]) -> OddNumbers:
    """Returns the numbers that look wrong, each with its fault and likely reading, and the column's scale."""
    numbers = tally.numbers
    is_code = _are_codes(tally)
    odd = is_code.copy()
    odd[~odd] = far_from_the_rest(tally[~odd], quantity)
    if (odd & ~is_code).any():
        judged = ~odd | np.isin(numbers, _CODES)
        is_code[judged] |= _are_codes(tally[judged])  # which the slips may have hidden
        odd |= is_code
        is_code &= (tally.counts >= REPEATED) | (numbers < 0) | (numbers > _TWO_DIGITS)  # beside 93, 88 is a slip too
    if quantity is Quantity.YEAR:
        possible = float(numbers[~odd].min(initial=YEARS[0])), YEARS[1]
    else:
        possible = _named_scale(tally[~odd], heading)
    odd |= (numbers < possible[0]) | (numbers > possible[1])
    if zero_is_no_mark(tally[~odd], quantity):
        odd |= numbers <= 0
    yearly = np.zeros(len(tally), bool)
    if quantity is Quantity.AMOUNT:
        yearly[~odd] = yearly_among_monthly(tally[~odd])
    body = tally[~odd & ~yearly]
    if len(body) in (0, len(tally)):
        return OddNumbers({}, _ANY, possible if len(body) else _ANY)

    found = _diagnoses(tally[odd & ~is_code], body, quantity, possible)
    found |= dict.fromkeys(numbers[is_code].tolist(), Suspect(Fault.CODE))
    found |= {number: Suspect(Fault.PERIOD, number / MONTHS) for number in numbers[yearly].tolist()}
    least, most, far = body.numbers[0], body.numbers[-1], numbers[odd & ~is_code]
    below, above = far[far < least].max(initial=-math.inf), far[far > most].min(initial=math.inf)
    lowest = -math.inf if quantity is Quantity.AMOUNT else float(below + least) / 2  # an amount can always be 0
    return OddNumbers(found, (lowest, float(most + above) / 2), possible)


def likely_codes(tally: Tally) -> tuple[float, ...]:
    """Returns the values such as 999 and -99 that stand far from the rest."""
    return tuple(tally.numbers[_are_codes(tally)].tolist())


def _are_codes(tally: Tally) -> Bools:
    shaped = _CODES.take(_CODES.searchsorted(tally.numbers), mode="clip") == tally.numbers
    rest = tally.numbers[~shaped]
    if len(rest) < 2:
        return np.zeros(len(tally), bool)
    low, high = rest.min(), rest.max()

    def stands_out(code: float, count: int) -> bool:
        if code < 0:
            return bool((low >= 0 and len(rest) > 2) or code < 3 * low < 0)
        nines = len(f"{code:.0f}") if count > 1 and re.fullmatch("9+", f"{code:.12g}") else 0
        beyond = high if nines >= 4 else high + (high - low) / 3 if nines and count > 2 else 2 * high
        return bool(code > min(beyond, 2 * high) or code < low / 50)

    shaped[shaped] = list(map(stands_out, tally.numbers[shaped], tally.counts[shaped]))
    return np.asarray(shaped)


def _named_scale(tally: Tally, heading: frozenset[Hint]) -> tuple[float, float]:
    """The scale that the heading names, where nearly all values agree with it."""
    numbers = tally.numbers

    def holds(beyond: Floats) -> bool:
        """A few may be past a limit, unless they trail away from it as a real scale's values do."""
        trailing = (
            np.count_nonzero((beyond > 0) & (beyond < np.ptp(numbers[beyond <= 0]) / 4)) if beyond.min() < 0 else 0
        )
        return tally[beyond > 0].total <= max(_OFF_THE_SCALE * tally.total, tally.total >= 8) and bool(trailing < 4)

    tops = next((tops for hint, tops in _SCALES.items() if hint in heading), ())
    if not len(numbers) or not (tops or heading & {Hint.COUNT, Hint.MONEY}):
        return _ANY
    return 0.0 if holds(-numbers) else -np.inf, next((float(top) for top in tops if holds(numbers - top)), np.inf)


def _diagnoses(odd: Tally, body: Tally, quantity: Quantity, possible: tuple[float, float]) -> dict[float, Suspect]:
    """The first explanation that fits each number, from the most telling to the least."""
    numbers = odd.numbers
    faults, proposed = np.full(len(odd), None, object), np.full(len(odd), np.nan)

    ratios = np.where(numbers > 0, numbers, np.nan) / _centre(body)
    times_off = np.maximum(ratios, 1 / ratios)

    def explain(fault: Fault, fits: Bools | bool, readings: Floats | float = np.nan) -> None:
        fresh = fits & ~faults.astype(bool)
        faults[fresh], proposed[fresh] = fault, np.broadcast_to(readings, len(odd))[fresh]

    def rescale(fault: Fault, factors: tuple[float, ...], among: Bools | bool = True) -> None:
        readings = _rescaled(numbers, factors, body, quantity)
        explain(fault, among & (readings >= possible[0]) & (readings <= possible[1]), readings)

    if quantity is Quantity.YEAR:
        explain(Fault.YEAR, True, _likely_years(numbers, body))
    explain(Fault.NO_MARK, numbers == 0)
    if quantity is Quantity.AMOUNT:
        rescale(Fault.UNITS, (1e-6, 1e-3, 1e3, 1e6), times_off > _NEARER_A_THOUSAND)
    elif not body.is_whole:
        rescale(Fault.LOST_DECIMAL, (0.1, 0.01, 0.001), numbers == np.round(numbers))
    explain(Fault.CODE, odd.counts >= max(REPEATED, odd[numbers != 0].total / 2))
    if quantity is Quantity.AMOUNT:
        rescale(Fault.PERIOD, (1 / MONTHS, MONTHS), times_off < _NEARER_TWELVE)
    elif quantity is not Quantity.COUNT:
        rescale(Fault.UNITS, (1e-6, 0.001, 0.01, 0.1, 10, 100, 1000))
    explain(Fault.IMPOSSIBLE, (numbers < possible[0]) | (numbers > possible[1]))
    explain(Fault.FAR, True)
    return dict(zip(numbers.tolist(), map(Suspect, faults, proposed.tolist()), strict=True))


def _centre(body: Tally) -> float:
    positive = body[body.numbers > 0]
    return positive.median if len(positive) else math.nan


def _rescaled(numbers: Floats, factors: tuple[float, ...], body: Tally, quantity: Quantity) -> Floats:
    """Each number times the factor that brings it nearest to the others; NaN if it is not then one of them."""
    positive = body.numbers[body.numbers > 0]
    if not len(positive):
        return np.full(len(numbers), np.nan)
    candidates = np.where(numbers > 0, numbers, np.nan)[:, None] * np.array(factors)
    nearest = np.abs(np.log(candidates / _centre(body))).argmin(axis=1)
    readings = np.round(candidates[np.arange(len(numbers)), nearest], 6)
    reach = _REACH.get(quantity, _USUAL_REACH)
    fits = (readings >= positive[0] / reach) & (readings <= positive[-1] * reach)
    if quantity is Quantity.AMOUNT:
        readings = np.round(readings, 0 if body.is_whole else 2)
    return np.where(fits & (not body.is_whole or readings == np.round(readings)), readings, np.nan)


def _likely_years(numbers: Floats, body: Tally) -> Floats:
    """The year of the column that ends in the same two digits: 2019 for 19, and 2021 for 3021."""
    first, last = body.numbers[0] - 1, body.numbers[-1] + 1
    years = last - (last - numbers) % 100
    two_or_four_digits = ((numbers > 0) & (numbers < 100)) | ((numbers >= 1000) & (numbers < 10_000))
    only_one = (years >= first) & (years - 100 < first)
    return np.where(two_or_four_digits & only_one & (numbers == np.round(numbers)), years, np.nan)
