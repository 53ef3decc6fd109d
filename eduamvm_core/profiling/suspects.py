"""Numbers that are probably not what they seem: codes for "unknown", and values that cannot be."""

import re

import numpy as np

from eduamvm_core.base.arrays import Floats, Ints
from eduamvm_core.profiling.headings import Hint

_CODES = np.array(
    [-1, -9, -8, -7, 99.9, 99.99, 999.9, 9.99]
    + [sign * (10**digits - less) for digits in range(2, 13) for less in (1, 2) for sign in (1, -1)]
    + [sign * int(digit * digits) for digit in "78" for digits in range(2, 7) for sign in (1, -1)]
)
_SCALES = {Hint.GPA: (4, 5, 10, 20, 100), Hint.PERCENT: (100,), Hint.SCORE: (100,), Hint.AGE: (120,)}
_FEW = 0.05
_FAR = 20  # times the next largest value


def likely_codes(numbers: Floats, counts: Ints) -> tuple[float, ...]:
    """Values such as 999 and -99, where they stand far from the rest. `numbers` are all different."""
    shaped = np.isin(numbers, _CODES)
    rest = numbers[~shaped]
    if len(rest) < 2:
        return ()
    low, high = rest.min(), rest.max()

    def stands_out(code: float, count: int) -> bool:
        if code < 0:
            return bool((low >= 0 and len(rest) > 2) or code < 3 * low < 0)
        nines = len(f"{code:.0f}") if count > 1 and re.fullmatch("9+", f"{code:.12g}") else 0
        beyond = high if nines >= 4 else high + (high - low) / 3 if nines and count > 2 else 2 * high
        return bool(code > min(beyond, 2 * high) or code < low / 50)

    return tuple(float(code) for code, n in zip(numbers[shaped], counts[shaped], strict=True) if stands_out(code, n))


def possible_range(numbers: Floats, counts: Ints, heading: frozenset[Hint]) -> tuple[float, float]:
    low, high = _named_scale(numbers, counts, heading)
    most = _far_limit(numbers, counts)
    return max(low, -most), min(high, most)


def _far_limit(numbers: Floats, counts: Ints) -> float:
    """The size past which a few values stand alone, as after extra zeros. One would swamp every average."""
    order = np.argsort(np.abs(numbers), kind="stable")[np.count_nonzero(numbers == 0) :]
    sizes, up_to = np.abs(numbers[order]), np.cumsum(counts[order])
    above = up_to[-1:] - up_to[:-1]
    gaps = (sizes[1:] > _FAR * sizes[:-1]) & (above <= np.maximum(0.02 * up_to[-1:], 1)) & (up_to[:-1] >= 7)
    return float(_FAR * sizes[gaps.argmax()]) if gaps.any() else np.inf


def _named_scale(numbers: Floats, counts: Ints, heading: frozenset[Hint]) -> tuple[float, float]:
    """The scale that the heading names, where nearly all values agree with it."""

    def holds(beyond: Floats) -> bool:
        """A few may be past a limit, unless they trail away from it as a real scale's values do."""
        trailing = (
            np.count_nonzero((beyond > 0) & (beyond < np.ptp(numbers[beyond <= 0]) / 4)) if beyond.min() < 0 else 0
        )
        return bool(counts[beyond > 0].sum() <= max(_FEW * counts.sum(), counts.sum() >= 8) and trailing < 4)

    tops = next((tops for hint, tops in _SCALES.items() if hint in heading), ())
    if not len(numbers) or not (tops or heading & {Hint.COUNT, Hint.MONEY}):
        return -np.inf, np.inf
    return 0.0 if holds(-numbers) else -np.inf, next((float(top) for top in tops if holds(numbers - top)), np.inf)
