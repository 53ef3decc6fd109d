"""Find the numbers that stand apart from the rest of their column, at either end.

Distance alone proves nothing, since honest incomes trail far out. What counts is empty space between a value and the
rest, or a second heap of values just where another unit would put it.
"""

import math

import numpy as np

from eduamvm_core.base.arrays import Bools, Floats
from eduamvm_core.profiling.tally import YEARS, Quantity, Tally

MONTHS = 12
REPEATED = 3  # cells with one far value, which chance does not give

_FEWEST = 7  # ordinary cells, below which nothing can be called far from them
_MINORITY = 0.2  # of the cells may lie beyond a gap; more are a group of their own

# A gap is the ratio of two neighbouring values.
_WIDE_GAP = 20  # in any column: the richest is seldom this many times the next
_TAIL_LENGTHS = 8  # a tail that thins out steadily leaves a gap of this many of its own lengths once in 3,000
_FAR_BELOW = 150  # times under the median: the poorest honest amount is above it, and one in thousands below
# An amount in thousands would win, so less proof will do where honest amounts do not trail down towards it.
_POOREST = 30  # times under the median, for the next amount up
_GAP_TO_THOUSANDS = 10
_GAP_ABOVE = 2.5  # for values that keep together: 255 among marks, but not a student of 50
_GAP_TO_A_CODE = 1.5  # the same where one value repeats
_GAP_BELOW = 3.5  # 8.5 among marks from 50
_STEPS = 10  # usual steps between values that a gap has to span, so that 2200 after 450, 900 and 1300 is none
_CLOSE = 1.8  # the median over the lowest tenth, which is more among incomes than among marks
_SMALL_COUNT = 20

_LOWEST_MARK = 0.25  # of the top: hardly anyone has less
_MARK_DECIMALS = 3  # at most; more are a measurement's
_TOP_AVERAGE = 6  # the worst mark on scales where 1 is best
_FAILING = 0.02  # the share who do
_STEPS_TO_ZERO = 3  # with fewer, 0 is just the next step down, as from 25, 50, 75 and 100
_MOST_UNMARKED = {Quantity.MARK: 0.6, Quantity.OTHER: 0.3}  # under an unknown heading, more zeros are a real "none"

_YEARS_AHEAD, _YEARS_BEHIND = 25, 60  # empty years, after and before the rest
_FEWEST_YEARS_AHEAD = 10  # the same after years that keep together, as this year typed for a year of birth is
_NEAR_NOTHING = 0.1  # of the median: amounts that come lower may well go on below 0

# Places between the median (0) and where another unit would put it (1), on a scale of ratios.
_HEAP, _VALLEY, _CUT = (0.8, 1.2), (0.35, 0.65), 0.6
_HEAP_OVER_VALLEY = 3
_TWELVES_BY_CHANCE = 0.2  # one in 12 of any amounts, and one in 3 of very round ones
_TWELVES_NEEDED = 0.6
_BEYOND_CHANCE = math.log(1000)


def far_from_the_rest(tally: Tally, quantity: Quantity) -> Bools:
    """Returns for each number whether it stands apart. A 0 does so only among years."""
    sizes = np.abs(tally.numbers)
    given = Tally.of(sizes[sizes > 0], tally.counts[sizes > 0]) if (tally.numbers < 0).any() else tally[sizes > 0]
    if given.total <= _FEWEST:
        return np.zeros(len(tally), bool)
    if quantity is Quantity.YEAR:
        return _no_such_year(tally)
    low, high = _between_heaps(given, quantity)
    given = given[(given.numbers >= low) & (given.numbers <= high)]
    low, high = _lowest(given, quantity), _highest(given, quantity)
    if np.count_nonzero(tally.numbers < 0) > REPEATED:  # values pass through 0, so small ones are ordinary
        low = 0
    far = (sizes > high) | ((tally.numbers > 0) & (sizes < low))
    if quantity is Quantity.AMOUNT:
        far[~far] = _stray_minus(tally[~far])
    return np.asarray(far)


def _stray_minus(tally: Tally) -> Bools:
    """A few negative amounts, where none of the others comes near 0."""
    negative = tally.numbers < 0
    rest = tally[~negative]
    few = len(rest) > _FEWEST and tally[negative].total <= max(REPEATED, _FAILING * tally.total)
    return negative & bool(few and rest.numbers[0] > _NEAR_NOTHING * rest.median)


def yearly_among_monthly(tally: Tally) -> Bools:
    """Returns for each amount whether it is one of many large ones that are twelve times a round amount.

    Where incomes differ widely, those for a year mingle with the rich, and only their digits give them away.
    """
    positive = tally[tally.numbers > 0]
    if positive.total > _FEWEST and positive.numbers[-1] < 2**53 / 100:
        cents = np.round(np.maximum(tally.numbers, 0) * 100).astype(np.int64)
        ordinary = (tally.numbers >= positive.quantile(0.25)) & (tally.numbers <= positive.quantile(0.75))
        twelves = cents % (MONTHS * max(np.gcd.reduce(cents[ordinary]), 1)) == 0
        for place in (0.5, 0.75):
            large = tally.numbers > positive.median * MONTHS**place
            if _too_many(int((twelves & large).sum()), int(large.sum())):
                return np.asarray(twelves & large)
    return np.zeros(len(tally), bool)


def _too_many(twelves: int, among: int) -> bool:
    """By Chernoff's bound on a binomial tail."""
    if not twelves or twelves < _TWELVES_NEEDED * among:
        return False
    outcomes = (twelves, _TWELVES_BY_CHANCE), (among - twelves, 1 - _TWELVES_BY_CHANCE)
    return sum(count * math.log(count / among / chance) for count, chance in outcomes if count) > _BEYOND_CHANCE


def _no_such_year(tally: Tally) -> Bools:
    years = tally[tally.numbers <= YEARS[1]]
    gaps, later = np.diff(years.numbers), years.numbers[1:] > years.median
    first = years.numbers[1:][~later & (gaps > _YEARS_BEHIND)].max(initial=years.numbers[0])
    few_after = years.total - np.cumsum(years.counts)[:-1] <= _MINORITY * years.total
    usual = max(2 * (years.quantile(0.75) - years.quantile(0.25)), _FEWEST_YEARS_AHEAD)
    last = years.numbers[:-1][later & ((gaps > _YEARS_AHEAD) | (few_after & (gaps > usual)))].min(initial=YEARS[1])
    return np.asarray((tally.numbers < first) | (tally.numbers > last))


def _between_heaps(sizes: Tally, quantity: Quantity) -> tuple[float, float]:
    """The ends past which values belong to a heap in another unit."""
    nearer = (MONTHS,) if quantity is Quantity.AMOUNT else (100,) if sizes.is_whole else (10, 100)
    factors = (*nearer, 1e3, 1e6)
    above = next((factor for factor in factors if _has_heap(sizes, factor)), math.inf)
    below = next((factor for factor in factors if _has_heap(sizes, 1 / factor)), math.inf)
    return sizes.median / below**_CUT, sizes.median * above**_CUT


def _has_heap(sizes: Tally, factor: float) -> bool:
    def between(places: tuple[float, float]) -> Tally:
        start, stop = np.searchsorted(sizes.numbers, sorted(sizes.median * factor**place for place in places))
        return sizes[start:stop]

    if not sizes.numbers[0] <= sizes.median * factor ** _HEAP[0] <= sizes.numbers[-1]:
        return False
    heap = between(_HEAP)
    if 1 / MONTHS <= factor <= MONTHS and heap.total > _MINORITY * sizes.total:  # so near, it may be a real group
        return False
    return len(heap) >= REPEATED and heap.total >= REPEATED + _HEAP_OVER_VALLEY * between(_VALLEY).total


def _highest(sizes: Tally, quantity: Quantity) -> float:
    """The last value before a gap that cuts off the top."""
    for last in _gaps(sizes.numbers[1:] / sizes.numbers[:-1], sizes):
        inside, beyond = sizes[: last + 1], sizes[last + 1 :]
        edge, first = inside.numbers[-1], beyond.numbers[0]
        needed = _wide_gap(Tally(np.log(inside.numbers), inside.counts))
        if quantity is not Quantity.AMOUNT and first - edge >= _STEPS * _step(inside):
            is_code = beyond.counts[0] >= max(REPEATED, beyond.total / 2)
            if _keeps_together(inside, quantity):
                needed = _GAP_TO_A_CODE if is_code else _GAP_ABOVE
            elif is_code:
                needed = _GAP_ABOVE
        if first >= needed * edge:
            return float(edge)
    return float(sizes.numbers[-1])


def _lowest(sizes: Tally, quantity: Quantity) -> float:
    """The first value after a gap that cuts off the bottom."""
    falling = sizes[::-1]
    for last in _gaps(falling.numbers[:-1] / falling.numbers[1:], falling):
        inside, edge, first = falling[: last + 1], falling.numbers[last], falling.numbers[last + 1]
        in_thousands = quantity is Quantity.AMOUNT and 1000 * first <= sizes.quantile(0.9)
        in_thousands &= sizes.median <= _POOREST * edge
        needed = _GAP_TO_THOUSANDS if in_thousands else _wide_gap(Tally(-np.log(inside.numbers), inside.counts))
        is_wide = edge >= needed * first
        # One or two have honestly failed, unless their marks have decimals that no other has.
        beyond = falling[last + 1 :]
        is_mark = _look_like_marks(inside[::-1], quantity) and (
            beyond.total >= REPEATED or (inside.is_whole and not beyond.is_whole)
        )
        if (is_wide and sizes.median >= _FAR_BELOW * first) or (is_mark and edge >= _GAP_BELOW * first):
            return float(edge)
    return float(sizes.numbers[0])


def _look_like_marks(positive: Tally, quantity: Quantity) -> bool:
    """Whether the numbers keep to the upper part of a scale, as marks do."""
    top = positive.numbers[-1]
    unnamed = quantity is Quantity.OTHER and len(positive) > _FEWEST
    unnamed = unnamed and np.allclose(positive.numbers, positive.numbers.round(_MARK_DECIMALS), rtol=0)
    is_average = top <= _TOP_AVERAGE and not positive.is_whole  # where 1 is best, these trail upwards as amounts do
    is_mark = quantity is Quantity.MARK or (unnamed and (is_average or not positive.has_long_tail))
    return bool(is_mark and positive.quantile(_FAILING) >= _LOWEST_MARK * top)


def zero_is_no_mark(tally: Tally, quantity: Quantity) -> bool:
    """Returns whether these are marks, with more zeros than those who nearly got one can explain."""
    marks = tally[tally.numbers > 0]
    if not REPEATED <= len(marks) < len(tally) or marks.total < _FEWEST or not _look_like_marks(marks, quantity):
        return False
    if marks.quantile(_FAILING) < _STEPS_TO_ZERO * _step(marks):
        return False
    failing = marks[marks.numbers < _LOWEST_MARK * marks.numbers[-1]].total
    return _HEAP_OVER_VALLEY * failing < tally.total - marks.total <= _MOST_UNMARKED[quantity] * tally.total


def _gaps(ratios: Floats, outwards: Tally) -> list[int]:
    """The places, from the middle outwards, after which a gap leaves only a few cells."""
    inside = np.cumsum(outwards.counts)[:-1]
    few_beyond = outwards.total - inside <= _MINORITY * outwards.total
    return np.flatnonzero((ratios >= _GAP_TO_A_CODE) & few_beyond & (inside >= _FEWEST)).tolist()


def _wide_gap(logs: Tally) -> float:
    """The ratio that is too wide for the tail that these logarithms end in, which is their last tenth."""
    start = logs.quantile(min(0.9, 1 - 5 / logs.total))
    tail = logs[logs.numbers > start]
    length = np.average(tail.numbers - start, weights=tail.counts) if len(tail) else 0
    return max(_WIDE_GAP, math.exp(min(_TAIL_LENGTHS * length, math.log(1000))))


def _step(tally: Tally) -> float:
    return float(np.median(np.diff(tally.numbers))) if len(tally) > 1 else float(tally.numbers[0])


def _keeps_together(tally: Tally, quantity: Quantity) -> bool:
    small_counts = tally.numbers[-1] <= _SMALL_COUNT and tally.is_whole
    close = not tally.has_long_tail and tally.median <= _CLOSE * tally.quantile(0.1)
    return bool(quantity is Quantity.MARK or small_counts or close)
