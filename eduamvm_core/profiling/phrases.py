"""Numbers that are typed with what they are counted in: `1.400.000/bulan`, `3.5/4`, `95/312`."""

import math
import re
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import TypeVar

import numpy as np

from eduamvm_core.base.arrays import Floats, Ints
from eduamvm_core.base.numerals import Numerals
from eduamvm_core.profiling.faults import Fault, Suspect
from eduamvm_core.profiling.tally import YEARS, Tally

T = TypeVar("T")

_MONTH, _YEAR = 12, 1  # a period is how often it comes in a year
_PERIOD_WORDS = {
    _MONTH: ("bulan|bln|month|mth|mo", "sebulan|bulanan|monthly|pcm"),
    _YEAR: ("tahun|thn|th|year|yr|annum", r"setahun|tahunan|yearly|annual(?:ly)?|p\.a"),
    2: ("semester|smt", "semesterly"),
    52: ("minggu|week|wk", "seminggu|mingguan|weekly"),
    math.nan: ("hari|day|jam|hour|hr", "sehari|harian|daily|hourly"),  # nobody says how many of them are worked
}
_PERIODS = {
    times: rf"(?:/|per|tiap|\ban?\b|\beach)\s*(?:{nouns})|{adverbs}"
    for times, (nouns, adverbs) in _PERIOD_WORDS.items()
}
PERIOD = "|".join(_PERIODS.values())
_PER = re.compile(rf"(.*?\d.*?)\s*({PERIOD})\.?\s*", re.IGNORECASE)
_OUT_OF = re.compile(r"\s*(\d+(?:[.,]\d+)?)(\s*(?:/|out of|of|dari)\s*([1-9]\d*(?:[.,]\d+)?))\s*", re.IGNORECASE)
_MARK_SCALES = (4, 4.3, 4.5, 5, 7, 10, 20, 100)
_LONGEST_MONTH = 31  # a class is larger than this somewhere, which tells ranks from dates
_LONGEST = 50  # characters
_SAMPLE = 300  # texts, of a column with hardly a number, that show whether it holds phrases
_MONTHS_LEAD = 1.2  # forms mostly ask for a month, so a year has to fit better by this logarithm


@dataclass(frozen=True, eq=False)
class Phrases:
    """What a column's texts say, where they are a number and more."""

    numerals: Numerals  # with the number of each phrase that is counted like the rest of the column
    otherwise: dict[int, Suspect] = field(default_factory=dict)  # by text: those that are counted in something else
    has_ranks: bool = False


def read_phrases(
    texts: Sequence[str], counts: Ints, stored: Tally, heading: str, read: Callable[[Sequence[str]], Numerals]
) -> Phrases:
    """Reads a column's different texts with `read`, and then the phrases among those that are no numbers."""
    numerals = read(texts)
    words = np.flatnonzero(np.isnan(numerals.values) & (counts > 0))
    if len(words) > 0.9 * len(texts) and not any(_matches(texts, words[:: 1 + len(words) // _SAMPLE])):
        return Phrases(numerals)
    periods, fractions = _matches(texts, words)
    tops = {i: _plain(match[3]) for i, match in fractions.items()}
    are_marks = set(tops.values()) <= set(_MARK_SCALES)
    fractions = _scores_or_ranks(fractions, are_marks, heading)
    if not periods and not fractions:
        return Phrases(numerals)

    bare = list(texts)
    for i, match in (periods | fractions).items():
        bare[i] = match[1]
    is_plain = ~np.isnan(numerals.values)
    numerals = read(bare)
    values = numerals.values
    plain = Tally.of(np.append(values[is_plain], stored.numbers), np.append(counts[is_plain], stored.counts))
    plain = plain[plain.numbers > 0]
    otherwise: dict[int, Suspect] = {}
    if times := {i: _times_a_year(match[2]) for i, match in periods.items() if not np.isnan(values[i])}:
        usual = _usual_period(times, values, counts, plain, heading)
        otherwise |= {
            i: Suspect(Fault.PERIOD, round(values[i] * own / usual, 2)) for i, own in times.items() if own is not usual
        }
    if fractions and are_marks:
        top = _usual_top({i: tops[i] for i in fractions}, counts, plain)
        otherwise |= {i: Suspect(Fault.UNITS, round(values[i] / tops[i] * top, 2)) for i in fractions if tops[i] != top}
        alike = [i for i in fractions if tops[i] == top]
        if counts[alike].sum() > plain.total:
            suffix = _commonest({i: fractions[i][2] for i in alike}, counts)
            numerals = replace(numerals, style=replace(numerals.style, suffix=suffix))
    values[list(otherwise)] = np.nan
    return Phrases(numerals, otherwise, bool(fractions) and not are_marks)


def _matches(texts: Sequence[str], places: Ints) -> tuple[dict[int, re.Match[str]], dict[int, re.Match[str]]]:
    """The texts that end in a period, and those that are one number out of another."""
    short = [i for i in places.tolist() if len(texts[i]) <= _LONGEST]
    periods = {i: match for i in short if (match := _PER.fullmatch(texts[i]))}
    return periods, {i: match for i in short if (match := _OUT_OF.fullmatch(texts[i]))}


def _plain(digits: str) -> float:
    return float(digits.replace(",", "."))


def _scores_or_ranks(fractions: dict[int, re.Match[str]], are_marks: bool, heading: str) -> dict[int, re.Match[str]]:
    """Those that are marks or ranks; none if they are rather dates, school years or house numbers."""
    pairs = {i: (_plain(match[1]), _plain(match[3])) for i, match in fractions.items()}
    within = {
        i: fractions[i]
        for i, (part, whole) in pairs.items()
        if part <= whole and not YEARS[0] <= whole <= YEARS[1] and not re.match(r"0\d", fractions[i][1])
    }
    if len(within) < 0.9 * len(fractions) or not within:
        return {}
    named = re.search("rank|peringkat", heading, re.IGNORECASE)
    in_a_row = all(whole == part + 1 for part, whole in pairs.values())
    are_ranks = named or (max(whole for _, whole in pairs.values()) > _LONGEST_MONTH and not in_a_row)
    return within if are_marks or are_ranks else {}


def _times_a_year(text: str) -> float:
    """One of the keys of `_PERIODS` itself, so that `is` can compare the one that is NaN; 0 if none is named."""
    return next((times for times, pattern in _PERIODS.items() if re.search(f"(?:{pattern})\\b", text.lower())), 0)


def _usual_period(times: dict[int, float], values: Floats, counts: Ints, plain: Tally, heading: str) -> float:
    """The period of the cells that name none: the heading's, or the one that makes the others like them."""
    commonest = _commonest(times, counts)
    if named := _times_a_year(heading):
        return named
    if plain.total <= counts[list(times)].sum():
        return commonest
    yearly = Tally.of(np.array([values[i] * own for i, own in times.items()]), counts[list(times)])
    yearly = yearly[yearly.numbers > 0]
    if not len(yearly):
        return _MONTH
    misfit = {own: abs(math.log(yearly.median / own / plain.median)) for own in (_MONTH, _YEAR, commonest) if own > 0}
    misfit[_MONTH] -= _MONTHS_LEAD * (commonest == _MONTH)
    return min(misfit, key=misfit.__getitem__)


def _usual_top(tops: dict[int, float], counts: Ints, plain: Tally) -> float:
    """The scale of the column's marks."""
    if plain.total <= counts[list(tops)].sum():
        return _commonest(tops, counts)
    fitting = [top for top in (*sorted(set(tops.values())), *_MARK_SCALES) if 1 <= top / plain.quantile(0.75) < 2]
    return fitting[0] if fitting else math.nan


def _commonest(choices: Mapping[int, T], counts: Ints) -> T:
    tally: Counter[T] = Counter()
    for i, choice in choices.items():
        tally[choice] += counts[i]
    return max(sorted(tally, key=str), key=tally.__getitem__)
