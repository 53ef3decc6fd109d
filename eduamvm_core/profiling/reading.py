"""Learn how to read a column, and read its cells that way."""

import re
from dataclasses import replace

import numpy as np

from eduamvm_core.base.arrays import Bools, Floats, Ints
from eduamvm_core.base.numerals import CURRENCY, NumberStyle, read_numerals
from eduamvm_core.base.status import Status
from eduamvm_core.base.table import Mark
from eduamvm_core.profiling.bands import range_of
from eduamvm_core.profiling.distinct_values import DASHES, DistinctValues
from eduamvm_core.profiling.faults import Fault, Suspect
from eduamvm_core.profiling.headings import Hint
from eduamvm_core.profiling.kinds import guess_kind, is_whole, levels_of, ordered_levels
from eduamvm_core.profiling.levels import added_levels, in_order, natural_order
from eduamvm_core.profiling.markers import MAY_BE_ZERO, blank_markers, words_for_zero
from eduamvm_core.profiling.profile import Reading
from eduamvm_core.profiling.suspects import judge_numbers, likely_codes
from eduamvm_core.profiling.tally import Quantity, Tally, quantity_of
from eduamvm_core.profiling.ticks import MOST_COMBINATIONS, hold_ticks, with_ticks
from eduamvm_core.settings import ColumnSettings, Kind

_SMALLEST, _LARGEST = 1e-100, 1e100  # squares of sizes beyond these would vanish or overflow
_SAMPLE = 2000  # different values that show a column's precision and spelling
_ROUND_ENOUGH = 0.98  # of the values have the column's precision
_STRAY_WORDS = 0.2  # of the cells at most, in a column of numeric codes


def learn_reading(
    distinct: DistinctValues, heading: frozenset[Hint], own: ColumnSettings, dashes_in_blocks: bool
) -> Reading:
    """Returns how this column is to be read, by the user's settings and else by its cells and its heading."""
    kind = own.kind or (Kind.ORDERED if own.order else guess_kind(distinct, heading, own))
    if kind is Kind.TEXT and not own.kind and len(distinct.counts) <= MOST_COMBINATIONS:
        kind = Kind.CATEGORY if hold_ticks(distinct.column.texts.tolist()) else kind  # few ticks, many combinations
    reading = Reading(
        kind,
        blank_markers(distinct, own, kind.is_numeric or (kind is Kind.CATEGORY and distinct.mostly_numbers)),
        own.meanings,
        merge_spellings=own.merge_spellings,
        suspects_are_blank=own.suspects == "blank",
        suspects_are_known=own.suspects == "accept",
    )
    if kind.is_numeric:
        dashes = own.dashes or ("ask" if dashes_in_blocks else "blank")
        return _number_reading(replace(reading, dashes=dashes), distinct, heading, own)
    if not kind.has_levels:
        return reading
    reading = _with_added_levels(_level_reading(reading, distinct, own), distinct, own)
    return (
        replace(reading, levels=with_ticks(reading.levels, own.merge_spellings)) if kind is Kind.CATEGORY else reading
    )


def read_cells(distinct: DistinctValues, reading: Reading) -> tuple[Floats, Ints]:
    """Returns the value and the state of each row."""
    values = np.full(len(distinct.counts), np.nan)
    states = np.full(len(values), Status.KNOWN, np.uint8)
    doubted = np.zeros(len(values), bool)
    distrusted = Status.BLANK if reading.suspects_are_blank else Status.SUSPECT
    if reading.kind.is_numeric:
        values = numbers_as_read(distinct, reading)
        doubted = ~np.isnan(values) & ~_trusted(values, reading)
    elif reading.kind.has_levels:
        index = {key: i for i, level in enumerate(reading.levels) for key in level.keys}
        values[:] = [index.get(distinct.key(i, reading.merge_spellings), np.nan) for i in range(len(values))]
    if reading.kind.is_numeric or reading.kind.has_levels:
        states[np.isnan(values)] = distrusted
    if reading.kind.is_numeric and reading.suspects_are_blank:  # a fill could contradict the range that was typed
        words = np.flatnonzero(np.isnan(values) & ~distinct.is_number).tolist()
        states[[i for i in words if range_of(distinct.words[i])]] = Status.SUSPECT
    states[distinct.among(reading.markers)] = Status.BLANK
    if reading.dashes != "blank":
        dashes = distinct.among(DASHES)
        values[dashes], states[dashes] = (0, Status.KNOWN) if reading.dashes == "nil" else (np.nan, Status.NIL)

    row_states = np.append(states, np.uint8(Status.BLANK))[distinct.of_row]
    if doubted.any():
        row_states[distinct.rows_of(doubted & (states == Status.KNOWN)) & ~distinct.vouched_for] = distrusted
    row_states[distinct.locked & (row_states == Status.BLANK)] = Status.LOCKED
    row_states[distinct.column.marks & Mark.LEFT_OUT.value > 0] = Status.LEFT_OUT
    return np.where(row_states == Status.KNOWN, np.append(values, np.nan)[distinct.of_row], np.nan), row_states


def numbers_as_read(distinct: DistinctValues, reading: Reading) -> Floats:
    """Returns each different value as a number in the column's units, trusted or not; NaN if it is none."""
    numbers = distinct.numbers.copy()
    numbers[(np.abs(numbers) >= _LARGEST) | ((np.abs(numbers) < _SMALLEST) & (numbers != 0))] = np.nan
    if reading.text_scale != 1:
        numbers[: distinct.text_count] = np.round(numbers[: distinct.text_count] * reading.text_scale, 12)
    if reading.zeros and not distinct.is_number.all():
        numbers[distinct.among(reading.zeros)] = 0
    return numbers


def _trusted(numbers: Floats, reading: Reading) -> Bools:
    if reading.suspects_are_known:
        return ~np.isnan(numbers)
    low, high = max(reading.possible[0], reading.usual[0]), min(reading.possible[1], reading.usual[1])
    return (numbers >= low) & (numbers <= high) & ~np.isin(numbers, list(reading.odd))


def _number_reading(
    reading: Reading, distinct: DistinctValues, heading: frozenset[Hint], own: ColumnSettings
) -> Reading:
    typed = ~np.isnan(numbers_as_read(distinct, reading)) & (distinct.counts > 0) & ~distinct.among(reading.markers)
    typed[distinct.own_count :] = False
    as_text, as_number = typed[: distinct.text_count], typed[distinct.text_count :]
    stored = bool(distinct.counts[typed].sum() > 2 * distinct.counts[: distinct.text_count][as_text].sum())
    number_format = distinct.column.number_format
    reading = replace(
        reading,
        style=style_of_format(number_format) if stored else distinct.numerals.style,
        stored=stored,
        decimal=distinct.numerals.style.decimal,
        text_scale=0.01 if "%" in number_format and as_number.any() else 1,
    )
    numbers = numbers_as_read(distinct, reading)
    reading = _judged(reading, Tally.of(numbers[typed], distinct.counts[typed]), heading, own)

    vouched = distinct.held_in(distinct.vouched_for) & ~np.isnan(numbers)
    trusted = (typed & _trusted(numbers, reading)) | vouched
    # What the user vouches for is possible, whatever the heading suggested.
    low = numbers[vouched].min(initial=reading.possible[0]) if own.lower is None else own.lower
    high = numbers[vouched].max(initial=reading.possible[1]) if own.upper is None else own.upper
    known = np.unique(numbers[trusted])
    kind = own.kind or (Kind.INTEGER if is_whole(known) else Kind.NUMBER)
    decimals = min(precision_of(known), 0) if kind is Kind.INTEGER else precision_of(known)
    if not stored and (typed & ~trusted).any():  # or 350 among 3.50 and 3.25 would have fills written as 3.5
        some = distinct.column.texts[trusted[: distinct.text_count]]
        places = read_numerals(some[:: 1 + len(some) // _SAMPLE].tolist(), decimal=reading.decimal).style.places
        reading = replace(reading, style=replace(reading.style, places=places))
    return replace(reading, kind=kind, decimals=decimals, possible=(float(low), float(high)))


def _judged(reading: Reading, tally: Tally, heading: frozenset[Hint], own: ColumnSettings) -> Reading:
    """With what the numbers measure, which words are 0 among them, and which of them look wrong."""
    if re.search(CURRENCY, reading.style.prefix + reading.style.suffix, re.IGNORECASE):
        heading = heading - {Hint.SCORE, Hint.GPA} | {Hint.MONEY}
    elif "%" in reading.style.suffix and reading.text_scale == 1:
        heading |= {Hint.PERCENT}
    quantity = quantity_of(tally, heading)
    reading = replace(reading, quantity=quantity, zeros=words_for_zero(quantity is Quantity.AMOUNT))
    if quantity in (Quantity.AMOUNT, Quantity.COUNT) and own.blank_markers is None:
        reading = replace(reading, markers=reading.markers - MAY_BE_ZERO)
    if own.suspects != "accept":
        verdict = judge_numbers(tally, quantity, heading)
        reading = replace(reading, odd=verdict.odd, usual=verdict.usual, possible=verdict.possible)
    low, high = reading.possible
    return replace(
        reading, possible=(low if own.lower is None else own.lower, high if own.upper is None else own.upper)
    )


def style_of_format(number_format: str) -> NumberStyle:
    """Returns how a workbook shows the numbers that have this Excel format."""
    currency = re.search(CURRENCY, number_format.replace("[$", "").replace("\\", ""), re.IGNORECASE)
    prefix = currency[0] + " " * currency[0][-1].isalpha() if currency else ""
    rupiah = prefix.lower().startswith("rp")
    grouping = "" if "#,#" not in number_format else "." if rupiah else ","
    return NumberStyle("," if rupiah else ".", grouping, prefix, "%" * ("%" in number_format))


def precision_of(numbers: Floats) -> int:
    """The fewest decimals that write nearly all of these different numbers, up to seven significant digits."""
    numbers = numbers[numbers != 0]
    if not len(numbers):
        return 0
    magnitude = int(np.log10(np.median(np.abs(numbers))) // 1)
    numbers = numbers[:: 1 + len(numbers) // _SAMPLE]
    # Three or four round values do not show that others would be round.
    coarsest = -magnitude if len(numbers) >= 5 else max(-magnitude, 0)
    finest = max(6 - magnitude, 0 if is_whole(numbers) else 2)
    for decimals in range(min(coarsest, 0), finest):
        if np.isclose(np.round(numbers, decimals), numbers, rtol=1e-12, atol=0).mean() >= _ROUND_ENOUGH:
            return decimals
    return finest


def _level_reading(reading: Reading, distinct: DistinctValues, own: ColumnSettings) -> Reading:
    is_guessed_order = reading.kind is Kind.ORDERED and not own.kind and not own.order
    if is_guessed_order and (found := ordered_levels(distinct, own, True)):
        return replace(reading, levels=found[0], markers=found[1])
    given = (distinct.counts > 0) & ~distinct.among(reading.markers)
    words = distinct.counts[given & ~distinct.is_number].sum()
    if own.suspects != "accept" and words <= _STRAY_WORDS * distinct.counts[given].sum():
        if reading.kind is Kind.CATEGORY and not own.kind:
            given &= distinct.is_number
        numeric = given & distinct.is_number
        codes = likely_codes(Tally.of(distinct.numbers[numeric], distinct.counts[numeric]))
        reading = replace(reading, odd=dict.fromkeys(codes, Suspect(Fault.CODE)))
        given &= ~np.isin(distinct.numbers, codes)
    levels = levels_of(distinct, given, own.merge_spellings)
    if own.order or own.kind is Kind.ORDERED:  # the user's word holds for every level
        levels = in_order(natural_order(levels, letter_grades=True) or levels, own.order or ())
    return replace(reading, levels=levels)


def _with_added_levels(reading: Reading, distinct: DistinctValues, own: ColumnSettings) -> Reading:
    """A level that the user adds or vouches for takes its place on the column's scale, or else comes last."""
    vouched = distinct.held_in(distinct.vouched_for) & ~distinct.among(reading.markers)
    more = levels_of(distinct, vouched, own.merge_spellings)
    if not (added := added_levels(reading.levels, more, own.levels)):
        return reading
    levels = reading.levels + added
    if reading.kind is Kind.ORDERED:
        levels = in_order(natural_order(levels, letter_grades=True) or levels, own.order or ())
    return replace(reading, levels=levels)
