"""Decide what kind of thing a column holds, from its answers and its heading."""

import re
from collections import Counter
from collections.abc import Callable

import numpy as np

from eduamvm_core.base.arrays import Bools, Floats, Ints
from eduamvm_core.base.table import Mark
from eduamvm_core.profiling.distinct_values import DistinctValues
from eduamvm_core.profiling.headings import Hint
from eduamvm_core.profiling.levels import MOST_BANDS, group_levels, natural_order, order_of_most
from eduamvm_core.profiling.markers import blank_markers
from eduamvm_core.profiling.profile import Level
from eduamvm_core.settings import ColumnSettings, Kind

_QUANTITY = {Hint.COUNT, Hint.MONEY, Hint.SCORE, Hint.GPA, Hint.PERCENT}
_MOST_COUNTED = 10  # different plain numbers among bands, as in 0, 1, 2 and "3+"
_CODED = re.compile(r"(?!.{25}).*?[\d@]")
_MONTH = r"(?:jan|feb|mar|apr|ma[yi]|mei|jun|jul|a[ug][gu]|sep|o[ck]t|nov|de[cs])[a-z]*"
_DATE = re.compile(  # of a level key, which has no spaces
    rf"(?:\d{{4}}[-/.]\d\d?[-/.]\d\d?|\d\d?[-/.]\d\d?[-/.]\d{{2,4}}|\d\d?[-/.]?{_MONTH}[-/.,]?\d{{2,4}}"
    rf"|{_MONTH}[-/.]?\d\d?,?\d{{2,4}}|\d\d?:\d\d)(?:[t,]?[\d:.+-]*(?:[ap]m|z)?)"
)


def levels_of(answers: DistinctValues, given: Bools, merge_spellings: bool = True) -> tuple[Level, ...]:
    return group_levels(
        (answers.key(i, merge_spellings), answers.cell(i), int(answers.counts[i]))
        for i in np.flatnonzero(given).tolist()
    )


def guess_kind(answers: DistinctValues, heading: frozenset[Hint], own: ColumnSettings) -> Kind:
    seen = answers.counts > 0
    given = seen & ~answers.among(blank_markers(answers, own, among_numbers=False))
    if not given.any():
        return Kind.EMPTY
    if _holds_dates(answers, given, heading):
        return Kind.DATE

    numbers = given & answers.is_number
    words = seen & ~answers.is_number & ~answers.among(blank_markers(answers, own, among_numbers=True))
    share = answers.counts[numbers].sum() / max(answers.counts[numbers | words].sum(), 1)
    strays = (share >= 0.5 and numbers.sum() > _MOST_COUNTED) or (share >= 0.8 and answers.counts[words].sum() < 3)
    few = numbers.sum() <= MOST_BANDS and len(set(answers.words[words][:1000])) <= MOST_BANDS  # a quick no
    few = few and len(set(answers.words[words])) + numbers.sum() <= MOST_BANDS
    if words.any() and few and not strays and ordered_levels(answers, own, bool(heading & {Hint.SCORE, Hint.GPA})):
        return Kind.ORDERED
    strays = strays and numbers.sum() > words.sum()
    if strays or share >= 0.8 or (numbers.sum() >= 3 * words.sum() and (share >= 0.4 or numbers.sum() > _MOST_COUNTED)):
        return _kind_of_numbers(answers, numbers, heading)
    return _kind_of_words(answers, given, heading)


def ordered_levels(
    answers: DistinctValues, own: ColumnSettings, graded: bool
) -> tuple[tuple[Level, ...], frozenset[str]] | None:
    """The levels from lowest to highest, and the blank markers under which they have that order."""
    for among_numbers in (False, True):  # "unknown" is an answer among words, and a blank among bands
        markers = blank_markers(answers, own, among_numbers)
        given = (answers.counts > 0) & ~answers.among(markers)
        levels = levels_of(answers, given, own.merge_spellings)
        if ordered := natural_order(levels, graded):
            return ordered, markers
    counts: Counter[str | float] = Counter()
    for i in np.flatnonzero(given).tolist():
        counts[answers.key(i, own.merge_spellings)] += answers.counts[i]
    ordered = None if own.suspects == "accept" else order_of_most(levels, counts, graded)
    return (ordered, markers) if ordered else None


def is_whole(numbers: Floats) -> bool:
    return bool((numbers == np.round(numbers)).all())


def _holds_dates(answers: DistinctValues, given: Bools, heading: frozenset[Hint]) -> bool:
    total = answers.counts[given].sum()
    dates = int(np.count_nonzero(answers.column.marks & Mark.DATE.value))
    dates = max(dates, _count_matching(answers, given & ~answers.is_number, _DATE.fullmatch))
    if Hint.DATE in heading and Hint.MONEY not in heading:  # then large numbers are Excel's day counts, or 20260131
        dates += answers.counts[given & (answers.numbers > 10_000)].sum()
    return bool(dates > total / 2)


def _count_matching(answers: DistinctValues, words: Bools, matches: Callable[[str], object]) -> int:
    return int(answers.counts[words] @ np.fromiter(map(bool, map(matches, answers.words[words].tolist())), bool))


def _kind_of_numbers(answers: DistinctValues, given: Bools, heading: frozenset[Hint]) -> Kind:
    numbers, which = np.unique(answers.numbers[given], return_inverse=True)
    counts = np.bincount(which, answers.counts[given]).astype(int)
    quantity = bool(heading & _QUANTITY or answers.numerals.style.prefix or answers.numerals.style.suffix)
    if not is_whole(numbers):
        return Kind.NUMBER
    texts = answers.column.texts[given[: answers.text_count]]
    padded = any(text[:1] == "0" and text[1:].isdigit() for text in texts)
    distinct = len(numbers) / counts.sum() if len(numbers) > 2 else 0
    if _is_identifier(numbers, distinct, heading, quantity):
        return Kind.IDENTIFIER
    if quantity:
        return Kind.CATEGORY if numbers.tolist() == [0, 1] and Hint.COUNT not in heading else Kind.INTEGER
    if distinct >= 0.9:
        return Kind.IDENTIFIER if padded or Hint.CODE in heading or _looks_issued(numbers) else Kind.INTEGER
    return Kind.CATEGORY if padded or Hint.CODE in heading or _looks_coded(numbers, counts) else Kind.INTEGER


def _is_identifier(numbers: Floats, distinct: float, heading: frozenset[Hint], quantity: bool) -> bool:
    """By the heading, as far as the numbers bear it out: "Loan ID" is one, but not "Phone cost" or "Wealth index"."""
    each_its_own = distinct == 1 and len(numbers) >= 10 and bool((numbers % 10).any())
    if Hint.IDENTIFIER in heading:
        return each_its_own and _looks_numbered(numbers) if quantity else distinct > 0.5
    if Hint.NUMBERED not in heading:
        return False
    if quantity:
        return each_its_own and _looks_issued(numbers)
    return each_its_own or (distinct > 0.9 and _looks_numbered(numbers))


def _looks_numbered(numbers: Floats) -> bool:
    """Most of a run of numbers from 1, or numbers of one length that are not round as amounts are."""
    from_one = 0 <= numbers[0] <= 3 and numbers[-1] < 2 * len(numbers)
    one_length = numbers[0] >= 100 and len(f"{numbers[0]:.0f}") == len(f"{numbers[-1]:.0f}")
    return bool(from_one or (one_length and (numbers % 10).any()))


def _looks_issued(numbers: Floats) -> bool:
    """A running number, or long numbers of one length such as national identity numbers."""
    running = len(numbers) >= 10 and numbers[-1] - numbers[0] < 1.1 * len(numbers)
    return bool(running or (numbers[0] >= 1e9 and numbers[-1] < 2 * numbers[0] and (numbers % 1000).any()))


def _looks_coded(numbers: Floats, counts: Ints) -> bool:
    """A yes or no, or a few common values with wide gaps between them: 10, 30 and 70, or 101, 102 and 201."""
    if len(numbers) == 2:
        return bool(counts.sum() >= 8 or set(numbers) == {0, 1})
    common = numbers[counts >= 5]
    marks = numbers[-1] <= 100 and (numbers[0] >= 50 or numbers[-1] == 100)  # such as 75, 80, 90 and 100
    if marks or len(common) < 3 or counts[counts < 5].sum() > 0.03 * counts.sum():
        return False
    gaps = np.diff(common)
    in_blocks = common[0] >= 100 and gaps.min() == 1 and gaps.mean() >= 5
    return bool(len(numbers) <= 30 if in_blocks else len(numbers) <= 8 and np.median(gaps) >= 5)


def _kind_of_words(answers: DistinctValues, given: Bools, heading: frozenset[Hint]) -> Kind:
    total = answers.counts[given].sum()
    words = given & ~answers.is_number
    different = len(set(answers.words[words])) + np.count_nonzero(given & answers.is_number)
    grouping, numbered = heading & {Hint.CODE, Hint.GROUP}, heading & {Hint.IDENTIFIER, Hint.NUMBERED}
    personal = not grouping and (numbered or Hint.NAME in heading) and different > total / 5
    if personal or (not grouping and different > max(total / 2, 12)) or (different >= 0.9 * total and total >= 5):
        coded = _count_matching(answers, words, _CODED.match) > total / 2
        issued = numbered or (coded and different >= 0.9 * total)
        return Kind.IDENTIFIER if issued and Hint.NAME not in heading else Kind.TEXT
    wordy = _count_matching(answers, words, lambda word: len(word) > 70) > total / 2
    return Kind.TEXT if wordy or Hint.REMARK in heading else Kind.CATEGORY
