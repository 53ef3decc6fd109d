"""Turn a column's numbers into shares of a criterion's weight, on a sliding scale or by simple additive weighting."""

from dataclasses import dataclass
from math import ceil, floor, inf, log10
from weakref import WeakKeyDictionary

import numpy as np

from eduamvm_core.awards.columns import amounts, holds_numbers
from eduamvm_core.base.arrays import Floats
from eduamvm_core.base.errors import UserError
from eduamvm_core.base.messages import msg
from eduamvm_core.profiling.profile import ColumnProfile
from eduamvm_core.settings.policy import Criterion, Direction, Scaling

# The most that a value beyond a default end gains or loses, as a share of the weight: enough to keep the order, and
# too little for one extreme value to outweigh another criterion.
BEYOND = 0.01
# The share of values at each end that has no say in a default scale. With more, blanks would move its ends more often.
_EXTREME = 0.005
_FEWEST_TO_TRIM = 5  # among fewer values, none can be called extreme
_ROUND = (1, 2, 5, 10)  # so coarse that neither blanks nor late answers often move an end
# Fewer answers to a column's blanks leave its scale alone, so that one moves nobody else's score. More have their
# say, or the scale would hang on who left blanks.
_ANSWERS_THAT_COUNT = 5
# Remembered, since the window asks at every change of the policy.
_USUAL_ENDS: WeakKeyDictionary[ColumnProfile, tuple[float, float]] = WeakKeyDictionary()


@dataclass(frozen=True)
class SlidingScale:
    """From 0 at one end to 1 at the other, in a straight line."""

    floor: float
    cap: float
    better: Direction
    clips: tuple[float, float]  # the ends that the policy states. Past a default end, a better value still gains

    @property
    def marks(self) -> tuple[float, ...]:
        """The numbers at which the scale bends."""
        return self.floor, self.cap

    def shares(self, numbers: Floats) -> Floats:
        """Return the share of the weight that each number earns."""
        along = _flattened((np.clip(numbers, *self.clips) - self.floor) / (self.cap - self.floor))
        return along if self.better == "higher" else 1 - along


@dataclass(frozen=True)
class SawScale:
    """Simple additive weighting: the value over the best for a benefit, and the best over the value for a cost."""

    best: float  # above 0
    better: Direction
    clips: tuple[float, float]
    has_zeros: bool  # which cannot divide. As a cost, 0 scores just above the best that can

    @property
    def marks(self) -> tuple[float, ...]:
        """The numbers at which the scale bends."""
        return self.best, *(end for end in self.clips if end < inf)

    def shares(self, numbers: Floats) -> Floats:
        """Return the share of the weight that each number earns."""
        ratio = self._ratio(numbers)
        return np.asarray(np.minimum(ratio, 1) + BEYOND * self._past_best(ratio))

    def lead_of_a_new_best(self, numbers: Floats) -> Floats:
        """Return the share that everyone else could lose, if one of these numbers became the best."""
        return self._past_best(self._ratio(numbers))

    def _ratio(self, numbers: Floats) -> Floats:
        numbers = np.clip(numbers, *self.clips) + 0.0  # -0.0 would divide to minus infinity
        with np.errstate(divide="ignore"):
            return np.asarray(numbers / self.best if self.better == "higher" else self.best / numbers)

    @staticmethod
    def _past_best(ratio: Floats) -> Floats:
        return np.asarray(1 - 1 / np.maximum(ratio, 1))


Scale = SlidingScale | SawScale


def scale_of(column: ColumnProfile, criterion: Criterion, scaling: Scaling) -> Scale:
    """Return the scale of a criterion that has neither points nor bands. It is worked out anew from the column."""
    clips = -inf if criterion.floor is None else criterion.floor, inf if criterion.cap is None else criterion.cap
    if not holds_numbers(column):
        clips = -inf, inf
    if scaling == "saw":
        return _saw_scale(column, criterion, clips)
    if not holds_numbers(column):
        return SlidingScale(1, max(len(column.reading.levels), 2), criterion.better, clips)
    low, high = usual_ends(column)
    span = high - low
    if criterion.floor is not None:
        low, high = criterion.floor, high if high > criterion.floor else criterion.floor + span
    if criterion.cap is not None:
        low, high = low if low < criterion.cap else criterion.cap - span, criterion.cap
    return SlidingScale(low, high, criterion.better, clips)


def usual_ends(column: ColumnProfile) -> tuple[float, float]:
    """Return the default floor and cap: the column's own scale, such as 0 to 4, or round numbers around its values."""
    if column not in _USUAL_ENDS:
        values = (
            column.values
            if len(column.answered) >= _ANSWERS_THAT_COUNT
            else np.delete(column.values, list(column.answered))
        )
        (low, high), (least, most) = _without_extremes(_known(column, values)), column.reading.possible
        # A limit that the values come nowhere near is a guard against slips, and not their scale.
        own_scale = least < most and least <= low and most - least <= 2 * (high - least) < inf
        _USUAL_ENDS[column] = (least, most) if own_scale else _round_ends(low, high)
    return _USUAL_ENDS[column]


def _saw_scale(column: ColumnProfile, criterion: Criterion, clips: tuple[float, float]) -> SawScale:
    known = np.clip(_known(column, column.values), *clips)
    if known.min() < 0:
        raise UserError(
            msg(
                "SAW divides by the values, and {column} has some below 0. "
                "Give it a floor of 0 or more, or use sliding scales.",
                column=column.label,
            )
        )
    above_zero = known[known > 0] if known.any() else np.ones(1)
    best = above_zero.max() if criterion.better == "higher" else above_zero.min()
    return SawScale(float(best), criterion.better, (max(clips[0], 0), clips[1]), not known.all())


def _known(column: ColumnProfile, values: Floats) -> Floats:
    return amounts(column, values[~np.isnan(values)])


def _without_extremes(known: Floats) -> tuple[float, float]:
    """Where nearly all are one value, it is the different values that are trimmed."""
    known = np.sort(known)
    for values in (known, np.unique(known)):
        trimmed = max(int(_EXTREME * len(values)), int(len(values) >= _FEWEST_TO_TRIM))
        low, high = float(values[trimmed]), float(values[-1 - trimmed])
        if low < high:
            break
    return low, high


def _round_ends(low: float, high: float) -> tuple[float, float]:
    """Amounts and counts, which spread over a doubling or more, start from 0 whoever left them blank."""
    if low == high == 0:
        return 0, 1
    if high <= 0:
        low, high = _round_ends(-high, -low)
        return -high, -low + 0.0
    if low <= high / 2 or low == high:
        return -_round_up(-low) if low < 0 else 0, _round_up(high)
    step = _round_up((high - low) / 2)
    return _tidy(floor(_tidy(low / step)) * step), _tidy(ceil(_tidy(high / step)) * step)


def _round_up(size: float) -> float:
    power = 10.0 ** floor(log10(size))
    return next(top for digit in _ROUND if (top := _tidy(digit * power)) >= _tidy(size))


def _tidy(number: float) -> float:
    return float(f"{number:.12g}")


def _flattened(along: Floats) -> Floats:
    """Change shares beyond 0 and 1, in place, so that they still rise, but by less than `BEYOND`."""
    beyond = (along < 0) | (along > 1)
    ends = along[beyond] > 1
    excess = along[beyond] - ends
    along[beyond] = ends + np.copysign(BEYOND - BEYOND / (1 + np.abs(excess)), excess)
    return along
