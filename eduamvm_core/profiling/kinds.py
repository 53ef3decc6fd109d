"""Decide what kind of thing a column holds, from its answers and its heading."""

import re
from collections.abc import Callable

import numpy as np

from eduamvm_core.arrays import Bools, Floats, Ints
from eduamvm_core.profiling.answers import Answers
from eduamvm_core.profiling.headings import Hint
from eduamvm_core.profiling.levels import MOST_BANDS, group_levels, natural_order
from eduamvm_core.profiling.markers import blank_markers
from eduamvm_core.profiling.profile import Level
from eduamvm_core.settings import Kind
from eduamvm_core.table import Mark

_QUANTITY = {Hint.COUNT, Hint.MONEY, Hint.SCORE, Hint.GPA, Hint.PERCENT}
_MONTH = r"(?:jan|feb|mar|apr|ma[yi]|mei|jun|jul|a[ug][gu]|sep|o[ck]t|nov|de[cs])[a-z]*"
_DATE = re.compile(  # of a level key, which has no spaces
    rf"(?:\d{{4}}[-/.]\d\d?[-/.]\d\d?|\d\d?[-/.]\d\d?[-/.]\d{{2,4}}|\d\d?[-/.]?{_MONTH}[-/.,]?\d{{2,4}}"
    rf"|{_MONTH}[-/.]?\d\d?,?\d{{2,4}}|\d\d?:\d\d)(?:[t,]?[\d:.+-]*(?:[ap]m|z)?)"
)


def levels_of(answers: Answers, given: Bools, merge_spellings: bool = True) -> tuple[Level, ...]:
    return group_levels(
        (answers.key(i, merge_spellings), answers.cell(i), int(answers.counts[i]))
        for i in np.flatnonzero(given).tolist()
    )


def guess_kind(answers: Answers, heading: frozenset[Hint]) -> Kind:
    seen = answers.counts > 0
    given = seen & ~answers.among(blank_markers(answers, among_numbers=False))
    if not given.any():
        return Kind.EMPTY
    if _holds_dates(answers, given, heading):
        return Kind.DATE

    numbers = seen & answers.is_number
    words = seen & ~answers.is_number & ~answers.among(blank_markers(answers, among_numbers=True))
    few = len(set(answers.words[words])) + numbers.sum() <= MOST_BANDS
    if words.any() and few:
        graded = bool(heading & {Hint.SCORE, Hint.GPA})
        if natural_order(levels_of(answers, given), graded) or natural_order(levels_of(answers, words | numbers)):
            return Kind.ORDERED
    share = answers.counts[numbers].sum() / max(answers.counts[numbers | words].sum(), 1)
    if share >= 0.8 or (share >= 0.4 and numbers.sum() >= 3 * words.sum()):
        return _kind_of_numbers(answers, numbers, heading)
    return _kind_of_words(answers, given, heading)


def is_whole(numbers: Floats) -> bool:
    return bool((numbers == np.round(numbers)).all())


def _holds_dates(answers: Answers, given: Bools, heading: frozenset[Hint]) -> bool:
    total = answers.counts[given].sum()
    dates = int(np.count_nonzero(answers.column.marks & Mark.DATE.value))
    dates = max(dates, _count_matching(answers, given & ~answers.is_number, _DATE.fullmatch))
    if Hint.DATE in heading:  # then large numbers are Excel's day counts, or 20260131
        dates += answers.counts[given & (answers.numbers > 10_000)].sum()
    return bool(dates > total / 2)


def _count_matching(answers: Answers, words: Bools, matches: Callable[[str], object]) -> int:
    return int(answers.counts[words][[bool(matches(word)) for word in answers.words[words]]].sum())


def _kind_of_numbers(answers: Answers, given: Bools, heading: frozenset[Hint]) -> Kind:
    numbers, which = np.unique(answers.numbers[given], return_inverse=True)
    counts = np.bincount(which, answers.counts[given]).astype(int)
    quantity = bool(heading & _QUANTITY or answers.numerals.style.prefix or answers.numerals.style.suffix)
    if not is_whole(numbers):
        return Kind.NUMBER
    if quantity:
        return Kind.CATEGORY if numbers.tolist() == [0, 1] and Hint.COUNT not in heading else Kind.INTEGER
    texts = answers.column.texts[given[: answers.text_count]]
    padded = any(text[:1] == "0" and text[1:].isdigit() for text in texts)
    if len(numbers) >= 0.9 * counts.sum() and len(numbers) > 2:
        labelled = padded or bool(heading & {Hint.IDENTIFIER, Hint.CODE})
        return Kind.IDENTIFIER if labelled or _looks_issued(numbers) else Kind.INTEGER
    if Hint.IDENTIFIER in heading and len(numbers) > counts.sum() / 2:
        return Kind.IDENTIFIER
    return Kind.CATEGORY if padded or Hint.CODE in heading or _looks_coded(numbers, counts) else Kind.INTEGER


def _looks_issued(numbers: Floats) -> bool:
    """A running number, or long numbers of one length such as national identity numbers."""
    running = len(numbers) >= 10 and numbers[-1] - numbers[0] < 1.1 * len(numbers)
    return bool(running or (numbers[0] >= 1e9 and numbers[-1] < 2 * numbers[0] and (numbers % 1000).any()))


def _looks_coded(numbers: Floats, counts: Ints) -> bool:
    """A yes or no, or a few common values with wide gaps between them, such as 10, 30 and 70."""
    if len(numbers) == 2:
        return bool(counts.sum() >= 8 or set(numbers) == {0, 1})
    return bool(2 < len(numbers) <= 8 and counts.min() >= 5 and np.median(np.diff(numbers)) >= 5)


def _kind_of_words(answers: Answers, given: Bools, heading: frozenset[Hint]) -> Kind:
    total = answers.counts[given].sum()
    words = given & ~answers.is_number
    different = len(set(answers.words[words])) + np.count_nonzero(given & answers.is_number)
    personal = Hint.CODE not in heading and bool(heading & {Hint.NAME, Hint.IDENTIFIER}) and different > total / 5
    if personal or different > max(total / 2, 12) or (different >= 0.9 * total and total >= 5):
        coded = _count_matching(answers, words, lambda word: len(word) < 25 and re.search(r"[\d@]", word)) > total / 2
        issued = Hint.IDENTIFIER in heading or (coded and different >= 0.9 * total)
        return Kind.IDENTIFIER if issued and Hint.NAME not in heading else Kind.TEXT
    wordy = _count_matching(answers, words, lambda word: len(word) > 70) > total / 2
    return Kind.TEXT if wordy or Hint.REMARK in heading else Kind.CATEGORY
