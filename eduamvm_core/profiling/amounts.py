"""Tell amounts from codes among whole numbers. An average of two postcodes is nobody's postcode."""

from collections.abc import Mapping

import numpy as np

from eduamvm_core.base.arrays import Floats, Ints
from eduamvm_core.profiling.headings import Hint, hints
from eduamvm_core.profiling.profile import ColumnProfile
from eduamvm_core.settings import Kind

_NAMES_AN_AMOUNT = {Hint.COUNT, Hint.MONEY, Hint.SCORE, Hint.GPA, Hint.PERCENT, Hint.AGE, Hint.MEASURE}
_LONG = 2200  # from here on, a number is neither a mark nor a year
_NARROW = 0.05  # long numbers that differ by a smaller share have their first digits in common, as codes do
_CLUMPED = 0.5  # of the different values that amounts of such a spread would have by chance
_ROUND = 0.5  # the share of different numbers that end in 0, from which they are amounts; a tenth of codes do
_FEW_VALUES = 12  # up to which each value is common enough for the counts to show a shape
_EVEN_NOISE = 0.45  # the standard error of evenly spread numbers' deviation, as a share, times the root of their count
_CLEARLY = 2.5  # such errors
_LOW_MARK = 10  # marks out of 100 start above this, and codes at 1
_PASS_MARK = 40  # the same for a few different numbers, since a few codes are often 10, 20 and 30
_RELATED = 0.3  # the rank correlation from which a column counts as predictable
_SURE = 3.5  # standard errors, which chance rarely reaches even over dozens of columns
_AGREEING, _SCATTERED = 1 / 3, 4  # a share with one value, and times beyond it that others lie: no measurement does so
_FEWEST_ISSUED = 20  # numbers, to show that they are spread evenly


def possible_codes(columns: Mapping[int, ColumnProfile]) -> set[int]:
    """Returns the columns of numbers that neither heading, form nor other columns show to be amounts."""
    codes, unproven = set(), []
    for j, column in columns.items():
        if column.kind is Kind.INTEGER and not _says_amount(column):
            numbers, counts = _different(column)
            if _are_labels(numbers, counts):
                codes.add(j)
            elif not _look_measured(numbers, counts):
                unproven.append(j)
        elif column.kind is Kind.NUMBER and not _says_amount(column) and _have_one_right_answer(*_different(column)):
            unproven.append(j)
    ranked = [j for j, column in columns.items() if j not in codes and column.kind is not Kind.CATEGORY]
    return codes | (set(unproven) - predictable(unproven, {j: columns[j].values for j in ranked}))


def holds_issued_numbers(column: ColumnProfile) -> bool:
    """Returns whether each row has a long number of its own, spread evenly over a short run as student numbers are."""
    if column.kind is not Kind.INTEGER or _says_amount(column) or np.isnan(column.values).all():
        return False
    numbers, counts = _different(column)
    own = len(numbers) >= max(0.9 * counts.sum(), _FEWEST_ISSUED)
    one_length = numbers[0] >= 1e5 and len(f"{numbers[0]:.0f}") == len(f"{numbers[-1]:.0f}")
    short_run = numbers[-1] < 2 * numbers[0] and not _thin_out(numbers, counts)
    return bool(own and one_length and short_run and not _are_round(numbers))


def _says_amount(column: ColumnProfile) -> bool:
    style = column.reading.style
    return bool(hints(column.name) & _NAMES_AN_AMOUNT or style.prefix or style.suffix or style.grouping)


def _different(column: ColumnProfile) -> tuple[Floats, Ints]:
    return np.unique(column.values[~np.isnan(column.values)], return_counts=True)


def _are_round(numbers: Floats) -> bool:
    return bool(np.mean(numbers % 10 == 0) >= _ROUND)


def _are_labels(numbers: Floats, counts: Ints) -> bool:
    """Long numbers that start alike, or of which a few recur exactly. Other columns may well predict those."""
    if np.median(numbers) < _LONG or numbers[0] <= 0:
        return False
    if np.ptp(numbers) < _NARROW * numbers[0]:
        return True
    room = np.ptp(np.quantile(numbers, [0.25, 0.75])) + 1
    by_chance = room * -np.expm1(-counts.sum() / room)
    return bool(not _are_round(numbers) and len(numbers) < _CLUMPED * by_chance)


def _have_one_right_answer(numbers: Floats, counts: Ints) -> bool:
    """Many give one value and the rest lie far out on both sides of it, as in a quiz."""
    commonest = numbers[counts.argmax()] if len(numbers) else 0
    scattered = commonest > 0 and numbers[0] * _SCATTERED < commonest < numbers[-1] / _SCATTERED
    return bool(scattered and counts.max() >= _AGREEING * counts.sum())


def _look_measured(numbers: Floats, counts: Ints) -> bool:
    """Signed or round numbers, counts from 0, marks, or any that thin out toward their ends."""
    if len(numbers) < 3:
        return False
    if numbers[0] < 0 or (len(numbers) >= 5 and _are_round(numbers)):
        return True
    if numbers[0] >= (_LOW_MARK if len(numbers) > _FEW_VALUES else _PASS_MARK) and numbers[-1] <= 100:
        return True
    if numbers[0] == 1 and numbers[-1] < 100 and counts[0] > 0.7 * counts.max():
        return False  # lists of codes start at 1 with their commonest entry
    if len(numbers) <= _FEW_VALUES:
        one_peak = np.abs(np.diff(counts, prepend=0, append=0)).sum() <= 2.5 * counts.max()
        unbroken = np.ptp(numbers) < 1.5 * len(numbers)
        return bool(one_peak and unbroken and (numbers[0] == 0 or _thin_out(numbers, counts)))
    return _thin_out(numbers, counts, _SURE if numbers[0] == 1 else _CLEARLY)


def _thin_out(numbers: Floats, counts: Ints, errors: float = _CLEARLY) -> bool:
    """Whether the numbers are clearly closer together than if they were spread evenly between their ends."""
    deviation = np.sqrt(np.average((numbers - np.average(numbers, weights=counts)) ** 2, weights=counts))
    even = np.sqrt(((np.ptp(numbers) + 1) ** 2 - 1) / 12)
    return bool(deviation < even * min(1 - errors * _EVEN_NOISE / np.sqrt(counts.sum()), 0.9))


def predictable(asked: list[int], columns: Mapping[int, Floats]) -> set[int]:
    """Those of the `asked` columns that rise or fall with another."""
    if not asked:
        return set()
    places = {j: place for place, j in enumerate(columns)}
    own = [places[j] for j in asked]
    ranks = np.array([_ranks(values) for values in columns.values()])
    known = (~np.isnan(ranks)).astype(np.float32)
    ranks = np.nan_to_num(ranks, copy=False)
    rows = np.maximum(known[own] @ known.T, 1)
    related = np.abs(ranks[own] @ ranks.T) / rows
    related[np.arange(len(own)), own] = 0
    found = ((related >= _RELATED) & (related * np.sqrt(rows) >= _SURE)).any(axis=1)
    return {j for j, predicted in zip(asked, found, strict=True) if predicted}


def _ranks(values: Floats) -> Floats:
    """With a mean of 0 and a deviation of 1."""
    known = ~np.isnan(values)
    _, which, counts = np.unique(values[known], return_inverse=True, return_counts=True)
    middles = (counts.cumsum() - counts / 2)[which]
    ranks = np.full(len(values), np.nan, np.float32)
    ranks[known] = (middles - middles.mean()) / (middles.std() or 1)
    return ranks
