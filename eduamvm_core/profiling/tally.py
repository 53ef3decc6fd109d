"""A column's different numbers with how often each is given, and what sort of quantity they are."""

from dataclasses import dataclass
from enum import Enum, auto
from functools import cached_property

import numpy as np

from eduamvm_core.base.arrays import Bools, Floats, Ints
from eduamvm_core.profiling.headings import Hint

YEARS = (1900.0, 2100.0)
_MOSTLY = 0.7  # of the cells are years in a column of years
_YEARS_APART = 60  # at most, in the middle half of a column of years
_LOPSIDED = 1.7  # chance seldom makes one side of 30 marks this much longer than the other
_ALWAYS_AN_AMOUNT = 2500  # no mark or count of an applicant's is usually this large
_OFTEN_AN_AMOUNT = 300  # from here, test scores differ from money by lying close together
_CLOSE_TOGETHER = 1.35  # the upper quartile over the lower


@dataclass(frozen=True, eq=False)
class Tally:
    """Different numbers in rising order, and how many cells hold each."""

    numbers: Floats
    counts: Ints

    @classmethod
    def of(cls, numbers: Floats, counts: Ints) -> "Tally":
        """Returns the tally of numbers that may repeat, without those that no cell holds."""
        different, which = np.unique(numbers[counts > 0], return_inverse=True)
        return cls(different, np.bincount(which, counts[counts > 0], len(different)).astype(int))

    def __len__(self) -> int:
        return len(self.numbers)

    def __getitem__(self, chosen: Bools | slice) -> "Tally":
        return Tally(self.numbers[chosen], self.counts[chosen])

    @cached_property
    def total(self) -> int:
        """How many cells there are."""
        return int(self.counts.sum())

    @cached_property
    def _up_to(self) -> Ints:
        return np.cumsum(self.counts)

    def quantile(self, share: float) -> float:
        """Returns the lowest number that this share of the cells do not exceed."""
        return float(self.numbers[np.searchsorted(self._up_to, share * self.total)])

    @property
    def median(self) -> float:
        """The middle cell's number."""
        return self.quantile(0.5)

    @property
    def has_long_tail(self) -> bool:
        """Whether the numbers reach much further above their median than below it, as incomes do."""
        return self.quantile(0.98) - self.median > _LOPSIDED * (self.median - self.quantile(0.02))

    @property
    def is_whole(self) -> bool:
        """Whether no number has decimals."""
        return bool((self.numbers == np.round(self.numbers)).all())


class Quantity(Enum):
    """What a column measures, as far as that decides which values are believable."""

    AMOUNT = auto()  # money: 0 is real, and the rich are far from the rest
    MARK = auto()
    COUNT = auto()
    YEAR = auto()
    OTHER = auto()


def quantity_of(tally: Tally, heading: frozenset[Hint]) -> Quantity:
    """Returns what the numbers measure: by the heading if it says, and else by their size."""
    given = tally[tally.numbers > 0]
    if heading & {Hint.GPA, Hint.SCORE, Hint.PERCENT}:
        return Quantity.MARK
    if Hint.MONEY in heading:
        return Quantity.AMOUNT
    if not len(given):
        return Quantity.OTHER
    low, high = given.quantile(0.25), given.quantile(0.75)
    years = given[(given.numbers >= YEARS[0]) & (given.numbers <= YEARS[1])]
    are_years = years.total >= _MOSTLY * given.total and years.is_whole and (years.numbers % 10).any()
    if are_years and years.quantile(0.75) - years.quantile(0.25) <= _YEARS_APART:
        return Quantity.YEAR
    if given.median >= _ALWAYS_AN_AMOUNT or (given.median >= _OFTEN_AN_AMOUNT and high >= _CLOSE_TOGETHER * low):
        return Quantity.AMOUNT
    return Quantity.COUNT if Hint.COUNT in heading else Quantity.OTHER
