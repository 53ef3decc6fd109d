"""The forms that codes and measurements take. An average of two postcodes is nobody's postcode."""

import numpy as np

from eduamvm_core.profiling.tally import Tally

_LONG = 2200  # from here on, a number is neither a mark nor a year
_SIX_DIGITS = 1e5  # the shortest student numbers that their form gives away
_NARROW = 0.05  # long numbers that differ by a smaller share have their first digits in common, as codes do
_ONE_SERIES = 0.5  # the same from six digits: amounts that are exact to the unit differ by more
_CLUMPED = 0.5  # of the different values that amounts of such a spread would have by chance
_ROUND = 0.5  # the share of different numbers that end in 0, from which they are amounts; a tenth of codes do
_FEW_VALUES = 12  # up to which each value is common enough for the counts to show a shape
_SHORT_LIST = 5  # entries from 1, among which one peak arises by chance
_ENOUGH = 20  # numbers, to show that they are spread evenly or that some never occur
_EVEN_NOISE = 0.45  # the standard error of evenly spread numbers' deviation, as a share, times the root of their count
_CLEARLY = 2.5  # such errors
_PASS_MARK = 40  # marks out of 100 start above this, while a few codes are often 10, 20 and 30
_STEPS_UP = 4  # of their own usual steps above 0, where marks and ages start and lists of codes do not
_THIN_START = 0.1  # of the cells lie in the first third of the way to a peak; a sixth or more do without one
_FAVOURITE = 0.25  # of the cells with one of many values: the home province, and no peak
_AGREEING, _SCATTERED = 1 / 3, 4  # a share with one value, and times beyond it that others lie: no measurement does so
_MOST_SUBDIVISIONS = 6  # with more, they are the tenths of a measurement
_COORDINATE_DECIMALS = 4  # about ten metres
_DEGREES = (1.5, 180)  # nearer to 1, fine decimals that keep together are ratios or densities


def look_measured(tally: Tally) -> bool:
    """Returns whether whole numbers are signed, round, marks, a count with one peak, or thin out toward their ends."""
    numbers, counts = tally.numbers, tally.counts
    if len(tally) < 3 or are_mostly_none(tally):
        return False
    if numbers[0] < 0 or (len(tally) >= 5 and _are_round(tally) and not fill_a_short_run(tally)):
        return True
    if (numbers[0] >= _PASS_MARK and numbers[-1] <= 100) or _start_higher_than_lists(tally):
        return True
    if numbers[0] == 1 and not _rise_to_a_peak(tally):
        return False
    if len(tally) <= _FEW_VALUES:
        one_peak = np.abs(np.diff(counts, prepend=0, append=0)).sum() <= 2.5 * counts.max()
        unbroken = np.ptp(numbers) < 1.5 * len(tally)
        return bool(one_peak and unbroken and (len(tally) > 3 if numbers[0] == 0 else _thin_out(tally)))
    return _thin_out(tally)


def are_labels(tally: Tally) -> bool:
    """Returns whether long whole numbers start alike, or a few recur exactly. Other columns may well predict those."""
    numbers = tally.numbers
    if np.median(numbers) < _LONG or numbers[0] <= 0 or not tally.is_whole:
        return False
    if np.ptp(numbers) < _NARROW * numbers[0]:
        return True
    one_series = numbers[0] >= _SIX_DIGITS and len(tally) >= _ENOUGH and np.ptp(numbers) < _ONE_SERIES * numbers[0]
    room = np.ptp(np.quantile(numbers, [0.25, 0.75])) + 1
    by_chance = room * -np.expm1(-tally.total / room)
    return bool(not _are_round(tally) and (one_series or len(tally) < _CLUMPED * by_chance))


def are_issued(tally: Tally) -> bool:
    """Returns whether each row has a long number of its own, spread evenly over a short run as student numbers are."""
    own = len(tally) >= 0.9 * tally.total and tally.numbers[0] >= _SIX_DIGITS
    return bool(own and fill_a_short_run(tally) and not _are_round(tally))


def fill_a_short_run(tally: Tally) -> bool:
    """Returns whether long numbers of one length are spread evenly, with none twice another, as postcodes are."""
    least, most = tally.numbers[[0, -1]]
    short = least >= _LONG and most < 2 * least and len(f"{least:.0f}") == len(f"{most:.0f}")
    return bool(short and len(tally) >= _ENOUGH and tally.is_whole and not (_are_round(tally, 100) or _thin_out(tally)))


def fill_blocks_of_hundreds(tally: Tally) -> bool:
    """Returns whether numbers of three digits start just past a hundred and do not thin out, as those of rooms do."""
    least, most = tally.numbers[[0, -1]]
    from_the_first = least > 100 and most < 1000 and 0 < least % 100 < 10
    return bool(from_the_first and tally.total >= _ENOUGH and tally.is_whole and not _thin_out(tally))


def are_a_short_list(tally: Tally) -> bool:
    """Returns whether the numbers could count off the choices of a form. Bands of income thin out instead."""
    return bool(tally.is_whole and tally.numbers[0] >= 0 and tally.numbers[-1] <= _FEW_VALUES and not _thin_out(tally))


def are_mostly_none(tally: Tally) -> bool:
    """Returns whether 0 is the commonest of a few values, as it is for convictions or a degree of disability."""
    return bool(len(tally) <= _FEW_VALUES and tally.numbers[0] == 0 and tally.counts.argmax() == 0)


def are_subdivisions(tally: Tally) -> bool:
    """Returns whether the one decimal only counts from 1 to a few, as in classes 10.1, 10.2, 11.1 and 11.2."""
    tenths = np.unique(np.round(tally.numbers % 1 * 10, 6))
    counted = len(tenths) <= _MOST_SUBDIVISIONS and np.array_equal(tenths, np.arange(len(tenths)) + 1)
    return bool(counted and np.ptp(tally.numbers) > 1 and tally.total >= _ENOUGH)


def are_coordinates(tally: Tally, decimals: int) -> bool:
    """Returns whether degrees with many decimals keep to a few narrow places."""
    size = abs(tally.median)
    if decimals < _COORDINATE_DECIMALS or len(tally) < _ENOUGH or not _DEGREES[0] < size <= _DEGREES[1]:
        return False
    return bool(np.median(np.diff(tally.numbers)) * len(tally) < _NARROW * size)


def have_one_right_answer(tally: Tally) -> bool:
    """Returns whether many give one value and the rest lie far out on both sides of it, as in a quiz."""
    numbers, commonest = tally.numbers, tally.numbers[tally.counts.argmax()]
    scattered = commonest > 0 and numbers[0] * _SCATTERED < commonest < numbers[-1] / _SCATTERED
    return bool(scattered and tally.counts.max() >= _AGREEING * tally.total)


def _are_round(tally: Tally, to: int = 10) -> bool:
    return bool(np.mean(tally.numbers % to == 0) >= _ROUND)


def _start_higher_than_lists(tally: Tally) -> bool:
    """Lists of codes start at 1, 11 or 101, or leave wide gaps. Marks out of 20, ages and credits do neither."""
    least, most = tally.numbers[[0, -1]]
    step = (most - least) / (len(tally) - 1)
    return bool(len(tally) >= _SHORT_LIST and _STEPS_UP * step <= least < 100 and least != 11 and most < 1000)


def _rise_to_a_peak(tally: Tally) -> bool:
    """Of numbers from 1. Lists of codes and house numbers are common from their start, or have a favourite."""
    if len(tally) <= _FEW_VALUES:
        return bool(len(tally) > _SHORT_LIST and tally.counts[0] <= 0.7 * tally.counts.max())
    thin_start = tally[tally.numbers <= max(tally.median / 3, 1)].total < _THIN_START * tally.total
    return bool(thin_start and tally.counts.max() < _FAVOURITE * tally.total)


def _thin_out(tally: Tally) -> bool:
    """Whether the numbers are clearly closer together than if they were spread evenly between their ends."""
    numbers, counts = tally.numbers, tally.counts
    deviation = np.sqrt(np.average((numbers - np.average(numbers, weights=counts)) ** 2, weights=counts))
    even = np.sqrt(((np.ptp(numbers) + 1) ** 2 - 1) / 12)
    return bool(deviation < even * min(1 - _CLEARLY * _EVEN_NOISE / np.sqrt(tally.total), 0.9))
