"""One relation between number columns, and what it leaves open for a cell."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from eduamvm_core.base.arrays import Bools, Floats

_DUST = 1e-9  # relative: what floating-point sums leave
_MEAN_DECIMALS = (1, 2)  # to which offices round an average

Ends = tuple[Floats, Floats]  # the least and the most that each row's cell can be


@dataclass(frozen=True)
class Relation:
    """weights . values = constant, or <= constant. The first column is the total, or the smaller one.

    With `shifts` it is a product instead: total = constant * each (part + shift) to the power of its weight.
    """

    columns: tuple[int, ...]
    weights: tuple[float, ...]
    constant: float
    exact: bool  # an equation, though perhaps a rounded one
    slack: tuple[float, float] = (0.0, 0.0)  # how far rounding may put the total below and above the result
    shifts: tuple[float, ...] = ()  # one for each column
    skips_blanks: bool = False  # some totals were worked out without a blank part, and so say nothing about it
    scope: tuple[tuple[float, float], ...] = ()  # for each column, the ends past which it is not known to hold

    @property
    def is_rounded(self) -> bool:
        """Whether the total is only the nearest value at its column's precision."""
        return self.slack != (0.0, 0.0)

    @property
    def decimals(self) -> int:
        """Those to which a rounded total is rounded."""
        return round(-float(np.log10(self.slack[1] - self.slack[0])))

    @property
    def is_average(self) -> bool:
        """Whether the total is a plain or weighted mean of its parts."""
        shares = -np.array(self.weights[1:])
        plain = self.exact and not self.shifts and not self.constant
        return bool(plain and len(shares) > 1 and (shares > 0).all() and np.isclose(shares.sum(), 1))

    def result(self, parts: Floats) -> Floats:
        """Returns the total, before rounding, for each row of the other columns."""
        if not self.shifts:
            return self.constant - parts @ self.weights[1:]
        with np.errstate(all="ignore"):
            return np.asarray(self.constant * np.prod((parts + self.shifts[1:]) ** self.weights[1:], axis=1))

    def passes_over(self, cells: Floats) -> Bools:
        """Returns the rows of its columns whose total is just what their known parts give, though some are blank."""
        parts, known = np.nan_to_num(cells[:, 1:]), ~np.isnan(cells[:, 1:])
        results, dust = [self.result(parts)], _DUST * np.abs(cells[:, 0])
        if self.is_average:
            with np.errstate(invalid="ignore"):
                mean = results[0] / -(known @ self.weights[1:])
            # A mean of five needs no rounding where one of four does, so complete rows may not show that there is any.
            results += [mean, *(np.round(mean + tip, places) for places in _MEAN_DECIMALS for tip in (-dust, dust))]
        misses = cells[:, 0] - np.array(results)
        agree = (misses >= self.slack[0] - dust) & (misses <= self.slack[1] + dust)
        return np.asarray(agree.any(axis=0) & ~known.all(axis=1))

    def interval(self, place: int, cells: Floats, seen: Sequence[tuple[float, float]]) -> Ends:
        """Returns what is left open for one of its columns, by the others' cells. A blank may be anything `seen`."""
        ends = [
            (np.nan_to_num(own, nan=low), np.nan_to_num(own, nan=high))
            for own, (low, high) in zip(cells.T, seen, strict=True)
        ]
        low, high = self._of_product(place, ends) if self.shifts else self._of_sum(place, ends)
        if self.skips_blanks and place:
            hidden = cells.copy()
            hidden[:, place] = np.nan
            silent = self.passes_over(hidden)
            low[silent], high[silent] = -np.inf, np.inf
        for other, (least, most) in enumerate(self.scope):
            if other != place:
                beyond = (cells[:, other] < least) | (cells[:, other] > most)
                low[beyond], high[beyond] = -np.inf, np.inf
        return low, high

    def _of_sum(self, place: int, ends: list[Ends]) -> Ends:
        least, most = (np.full(len(ends[0][0]), self.constant + slack) for slack in self.slack)
        for other, ((low, high), weight) in enumerate(zip(ends, self.weights, strict=True)):
            if other != place:
                least -= weight * (high if weight > 0 else low)
                most -= weight * (low if weight > 0 else high)
        one, other_end = (least if self.exact else least - np.inf) / self.weights[place], most / self.weights[place]
        return np.minimum(one, other_end), np.maximum(one, other_end)

    def _of_product(self, place: int, ends: list[Ends]) -> Ends:
        """No column is negative, so the ends of the factors give the ends of the product."""
        least = most = np.full(len(ends[0][0]), self.constant)
        with np.errstate(all="ignore"):
            for other in {1, 2} - {place}:
                low, high = ((end + self.shifts[other]) ** self.weights[other] for end in ends[other])
                least, most = least * np.minimum(low, high), most * np.maximum(low, high)
            if place:
                least, most = np.maximum(ends[0][0] - self.slack[1], 0) / most, (ends[0][1] - self.slack[0]) / least
                least, most = (least, most) if self.weights[place] > 0 else (1 / most, 1 / least)
                least, most = least - self.shifts[place], most - self.shifts[place]
            else:
                least, most = least + self.slack[0], most + self.slack[1]
        return np.where(np.isfinite(least), least, -np.inf), np.where(np.isfinite(most), most, np.inf)
