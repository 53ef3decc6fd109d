"""Learn how to read a column, and read its cells that way."""

import re
from dataclasses import replace

import numpy as np

from eduamvm_core.base.arrays import Bools, Floats, Ints
from eduamvm_core.base.numerals import CURRENCY, NumberStyle
from eduamvm_core.base.status import Status
from eduamvm_core.base.table import Mark
from eduamvm_core.profiling.distinct_values import DASHES, DistinctValues
from eduamvm_core.profiling.headings import Hint
from eduamvm_core.profiling.kinds import guess_kind, is_whole, levels_of, ordered_levels
from eduamvm_core.profiling.levels import added_levels, in_order, natural_order
from eduamvm_core.profiling.markers import blank_markers
from eduamvm_core.profiling.profile import Reading
from eduamvm_core.profiling.suspects import likely_codes, possible_range
from eduamvm_core.settings import ColumnSettings, Kind

_LARGEST = 1e100  # squares of more would overflow


def learn_reading(
    answers: DistinctValues, heading: frozenset[Hint], own: ColumnSettings, dashes_in_blocks: bool
) -> Reading:
    kind = own.kind or (Kind.ORDERED if own.order else guess_kind(answers, heading, own))
    reading = Reading(
        kind,
        blank_markers(answers, own, kind.is_numeric or (kind is Kind.CATEGORY and answers.mostly_numbers)),
        own.meanings,
        merge_spellings=own.merge_spellings,
        suspects_are_blank=own.suspects == "blank",
        suspects_are_known=own.suspects == "accept",
    )
    if kind.is_numeric:
        dashes = own.dashes or ("ask" if dashes_in_blocks else "blank")
        return _number_reading(replace(reading, dashes=dashes), answers, heading, own)
    return _with_added_levels(_level_reading(reading, answers, own), own) if kind.has_levels else reading


def read_cells(answers: DistinctValues, reading: Reading) -> tuple[Floats, Ints]:
    """The value and the state of each row."""
    values = np.full(len(answers.counts), np.nan)
    states = np.full(len(values), Status.KNOWN, np.uint8)
    if reading.kind.is_numeric:
        values = _numbers(answers, reading)
        values[: answers.own_count][~_trusted(values[: answers.own_count], reading)] = np.nan
    elif reading.kind.has_levels:
        index = {key: i for i, level in enumerate(reading.levels) for key in level.keys}
        values[:] = [index.get(answers.key(i, reading.merge_spellings), np.nan) for i in range(len(values))]
    if reading.kind.is_numeric or reading.kind.has_levels:
        states[np.isnan(values)] = Status.BLANK if reading.suspects_are_blank else Status.SUSPECT
    states[answers.among(reading.markers)] = Status.BLANK
    if reading.dashes != "blank":
        dashes = answers.among(DASHES)
        values[dashes], states[dashes] = (0, Status.KNOWN) if reading.dashes == "nil" else (np.nan, Status.NIL)
    values[states != Status.KNOWN] = np.nan

    row_states = np.append(states, np.uint8(Status.BLANK))[answers.of_row]
    row_states[answers.locked & (row_states == Status.BLANK)] = Status.LOCKED
    row_states[answers.column.marks & Mark.LEFT_OUT.value > 0] = Status.LEFT_OUT
    return np.append(values, np.nan)[answers.of_row], row_states


def _trusted(numbers: Floats, reading: Reading) -> Bools:
    low, high = (-np.inf, np.inf) if reading.suspects_are_known else reading.possible
    return (np.abs(numbers) < _LARGEST) & (numbers >= low) & (numbers <= high) & ~np.isin(numbers, reading.codes)


def _numbers(answers: DistinctValues, reading: Reading) -> Floats:
    numbers = answers.numbers.copy()
    if reading.text_scale != 1:
        numbers[: answers.text_count] = np.round(numbers[: answers.text_count] * reading.text_scale, 12)
    return numbers


def _number_reading(
    reading: Reading, answers: DistinctValues, heading: frozenset[Hint], own: ColumnSettings
) -> Reading:
    given = (np.abs(answers.numbers) < _LARGEST) & (answers.counts > 0) & ~answers.among(reading.markers)
    typed = answers.counts[: answers.text_count][given[: answers.text_count]].sum()
    stored = bool(answers.counts[: answers.own_count][given[: answers.own_count]].sum() > 2 * typed)
    number_format = answers.column.number_format
    style = _style_of_format(number_format) if stored else answers.numerals.style
    shown_as_percent = "%" in number_format and given[answers.text_count : answers.own_count].any()
    decimal = answers.numerals.style.decimal
    reading = replace(reading, style=style, stored=stored, decimal=decimal, text_scale=0.01 if shown_as_percent else 1)

    numbers, which = np.unique(_numbers(answers, reading)[given], return_inverse=True)
    counts = np.bincount(which, answers.counts[given], len(numbers)).astype(int)
    codes: tuple[float, ...] = ()
    low, high = -np.inf, np.inf
    if own.suspects != "accept":
        codes = likely_codes(numbers, counts)
        plain = ~np.isin(numbers, codes)
        low, high = possible_range(numbers[plain], counts[plain], heading)
    possible = low if own.lower is None else own.lower, high if own.upper is None else own.upper
    reading = replace(reading, codes=codes, possible=possible)
    trusted = numbers[_trusted(numbers, reading)]
    kind = own.kind or (Kind.INTEGER if is_whole(trusted) else Kind.NUMBER)
    decimals = min(_precision(trusted), 0) if kind is Kind.INTEGER else _precision(trusted)
    return replace(reading, kind=kind, decimals=decimals)


def _style_of_format(number_format: str) -> NumberStyle:
    currency = re.search(CURRENCY, number_format.replace("[$", "").replace("\\", ""), re.IGNORECASE)
    prefix = currency[0] + " " * currency[0][-1].isalpha() if currency else ""
    rupiah = prefix.lower().startswith("rp")
    grouping = "" if "#,#" not in number_format else "." if rupiah else ","
    return NumberStyle("," if rupiah else ".", grouping, prefix, "%" * ("%" in number_format))


def _precision(numbers: Floats) -> int:
    """The fewest decimals that write nearly all of these different numbers, up to seven significant digits."""
    numbers = numbers[numbers != 0]
    if not len(numbers):
        return 0
    magnitude = int(np.log10(np.median(np.abs(numbers))) // 1)
    numbers = numbers[:: 1 + len(numbers) // 2000]
    # Three or four round values do not show that others would be round.
    coarsest = -magnitude if len(numbers) >= 5 else max(-magnitude, 0)
    finest = max(6 - magnitude, 0 if is_whole(numbers) else 2)
    for decimals in range(min(coarsest, 0), finest):
        if np.isclose(np.round(numbers, decimals), numbers, rtol=1e-12, atol=0).mean() >= 0.98:
            return decimals
    return finest


def _level_reading(reading: Reading, answers: DistinctValues, own: ColumnSettings) -> Reading:
    if (
        reading.kind is Kind.ORDERED
        and not own.kind
        and not own.order
        and (found := ordered_levels(answers, own, True))
    ):
        return replace(reading, levels=found[0], markers=found[1])
    given = (answers.counts > 0) & ~answers.among(reading.markers)
    if own.suspects != "accept" and answers.counts[given & ~answers.is_number].sum() <= answers.counts[given].sum() / 5:
        if reading.kind is Kind.CATEGORY and not own.kind:
            given &= answers.is_number  # a stray word among codes
        numbers, which = np.unique(answers.numbers[given & answers.is_number], return_inverse=True)
        counts = np.bincount(which, answers.counts[given & answers.is_number], len(numbers)).astype(int)
        reading = replace(reading, codes=likely_codes(numbers, counts))
        given &= ~np.isin(answers.numbers, reading.codes)
    levels = levels_of(answers, given, own.merge_spellings)
    if own.order or own.kind is Kind.ORDERED:  # the user's word holds for every level
        levels = in_order(natural_order(levels, letter_grades=True) or levels, own.order or ())
    return replace(reading, levels=levels)


def _with_added_levels(reading: Reading, own: ColumnSettings) -> Reading:
    """A level that the user adds takes its place on the column's scale, or else comes last."""
    if not (added := added_levels(reading.levels, own.levels)):
        return reading
    levels = reading.levels + added
    if reading.kind is Kind.ORDERED:
        levels = in_order(natural_order(levels, letter_grades=True) or levels, own.order or ())
    return replace(reading, levels=levels)
