"""Answers that name a range of numbers: `< 1 jt`, `Rp 500.000 - Rp 999.999`, `5 ou mais`."""

import math
import re
from collections.abc import Sequence
from functools import lru_cache
from itertools import pairwise

from eduamvm_core.base.numerals import CURRENCY, MULTIPLIERS, UNITS, read_numerals
from eduamvm_core.profiling.phrases import PERIOD

Band = tuple[float, float]

_AMOUNT = re.compile(rf"(\d[\d.,]*\d|\d)({'|'.join(sorted(MULTIPLIERS, key=len, reverse=True))})?")
_BELOW = r"^<=?|^≤|lessthan|under|below|upto|orless|kurangdari|dibawah|kebawah|maks"
_ABOVE = r"^>=?|^≥|\+$|<=?$|morethan|over|above|ormore|andup|lebihdari|diatas|keatas"
_FILLER = re.compile(rf"{_BELOW}|{_ABOVE}|{PERIOD}|{CURRENCY}|sampai|hingga|s[./]?d\.?|to|and|{UNITS}|[-<>=,.]")
_ASIDE = re.compile(r"(?<=\d)\(.*\)$|(?<=\d)m2")
_NOTHING = {"none", "noincome", "tidakada", "tidakberpenghasilan", "tidakadapenghasilan"}
_LONGEST = 40  # characters of a band in an unknown language
_NEXT_TO = 0.05  # of its size, or else 1, is how far an open end may be from the band beside it


@lru_cache(4096)
def band_of(key: str) -> Band | None:
    """Returns the two ends of a level key such as "<1jt", "rp.500,000-rp.999,999", "3+" or "2(semester3-4)"."""
    if key in _NOTHING:
        return -math.inf, 0.0
    key = _ASIDE.sub("", key)
    if _FILLER.sub("", _AMOUNT.sub("#", key)).strip("#") or not (ends := _ends(key)):
        return None
    if len(_AMOUNT.findall(key)) == 2:
        return ends
    if re.search(_BELOW, key):
        return -math.inf, ends[0]
    return ends[0], math.inf if re.search(_ABOVE, key) else ends[0]


def range_of(key: str) -> Band | None:
    """Returns the band of a level key that leaves its value open: "1-2jt", but neither "2(a)" nor "none"."""
    band = band_of(key)
    return band if band and band[0] < band[1] > 0 else None


def bands_of(keys: Sequence[str]) -> list[Band | None]:
    """Returns the band of each of a column's level keys. In an unknown language, their numbers have to show it.

    Pairs of numbers that follow on from each other are bands, and one number with words just past the rest is an end.
    """
    bands = list(map(band_of, keys))
    worded = {i: ends for i, key in enumerate(keys) if not bands[i] and len(key) <= _LONGEST and (ends := _ends(key))}
    pairs = {i: ends for i, ends in worded.items() if ends[0] < ends[1]}
    chain = sorted({*pairs.values(), *filter(None, bands)})
    if len(chain) < 2:
        return bands
    if all(_adjoin(lower[1], upper[0]) for lower, upper in pairwise(chain)):
        bands = [pairs.get(i, band) for i, band in enumerate(bands)]
    lowest, highest = chain[0][0], max(high for _, high in chain)
    singles = {i: ends[0] for i, ends in worded.items() if i not in pairs}
    open_ends = {i: (number, math.inf) for i, number in singles.items() if _adjoin(highest, number)}
    open_ends |= {i: (-math.inf, number) for i, number in singles.items() if _adjoin(number, lowest)}
    # Words beside a number from the middle, as in "2 kakak", show that the words are no "or more".
    return [open_ends.get(i, band) for i, band in enumerate(bands)] if len(open_ends) == len(singles) else bands


def _adjoin(lower: float, upper: float) -> bool:
    return math.isfinite(upper - lower) and 0 <= upper - lower <= max(1, _NEXT_TO * upper)


def _ends(key: str) -> Band | None:
    """The one or two amounts in a text, whatever its words."""
    found = _AMOUNT.findall(key)
    if not 1 <= len(found) <= 2:
        return None
    low, high = _amount(*found[0]), _amount(*found[-1])
    shared_unit = low * MULTIPLIERS.get(found[-1][1], 1)  # as in "1-2 jt"
    low = shared_unit if not found[0][1] and shared_unit <= high else low
    return (low, high) if low <= high else None


def _amount(digits: str, unit: str) -> float:
    # Read as money, so that 500,000 and 500.000 are both half a million.
    return float(read_numerals([f"${digits}{unit}"]).values[0])
