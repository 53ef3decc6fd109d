"""Read what the user types for a column: a true value, a limit, or something to find."""

from collections import Counter

import numpy as np

from eduamvm_core.base.errors import UserError
from eduamvm_core.base.messages import either, msg
from eduamvm_core.base.numerals import NumberStyle, is_numeral, read_numerals
from eduamvm_core.base.shortening import some_of
from eduamvm_core.base.table import Cell, Column
from eduamvm_core.profiling.levels import level_key
from eduamvm_core.profiling.profile import ColumnProfile, Profile, Reading
from eduamvm_core.settings import Kind, Meaning
from eduamvm_core.sheets.grid import display

_LEVELS_LISTED, _NAMES_LISTED = 8, 12
_CONSIDERED = 20  # times as many texts as are listed, so that a rare word among amounts is found


def column_named(profile: Profile, name: str) -> int:
    """The column with this heading or short name: exactly, or else in other capitals and spaces."""
    for key in (str, level_key):
        for j, column in enumerate(profile.columns):
            if key(name) in (key(column.name), key(column.label)):
                return j
    names = some_of([f"“{column.label}”" for column in profile.columns], _NAMES_LISTED)
    raise UserError(msg("There is no column called “{name}”. There are {names}.", name=name, names=names))


def number_typed_in(reading: Reading, text: str) -> float:
    """The number in a text that is typed as the column is shown, such as Rp 2.000.000, 2 jt or 3,5; else NaN."""
    number = float(read_numerals([text], usual_decimal=reading.typed_decimal).values[0])
    return round(number * reading.text_scale, 12)


def typed_number(column: ColumnProfile, text: str) -> float:
    """`number_typed_in` for a text that has to be a number."""
    number = number_typed_in(column.reading, text)
    if not np.isfinite(number):
        raise UserError(msg("{column} takes a number, not “{typed}”.", column=column.name, typed=text.strip()))
    return number


def typed_cell(column: ColumnProfile, typed: str | float) -> Cell:
    """A true value, spelled like its neighbours. Refuses what the column cannot hold."""
    reading, text = column.reading, typed if isinstance(typed, str) else f"{typed:.15g}"
    if column.kind.has_levels:
        return _typed_level(column, text, number_typed_in(reading, typed) if isinstance(typed, str) else typed)
    if not column.kind.is_numeric:
        return text.strip()
    number = typed_number(column, typed) if isinstance(typed, str) else round(typed, 12)
    if column.kind is Kind.INTEGER and number != round(number):
        raise UserError(msg("{column} takes a whole number, not “{typed}”.", column=column.name, typed=text))
    if not reading.possible[0] <= number <= reading.possible[1] or number in reading.codes:
        raise UserError(msg("“{typed}” is not a possible value of {column}.", column=column.name, typed=text))
    return reading.cell(number)


def typed_meaning(column: ColumnProfile, text: str) -> Meaning:
    """What the user says that an answer stands for: a number among numbers, or else any answer."""
    return typed_number(column, text) if column.kind.is_numeric else text.strip()


def spelled_meaning(column: ColumnProfile, meaning: Meaning) -> str:
    """A meaning as the user would type it."""
    if isinstance(meaning, str | None):
        return meaning or ""
    return NumberStyle(column.reading.typed_decimal or ".").spell(meaning / column.reading.text_scale)


def commonest_answers(cells: Column, column: ColumnProfile, most: int) -> dict[str, int]:
    """How many cells hold each thing that was typed, with "" for the empty ones. Among numbers, words come first."""
    counts = np.bincount(cells.text_codes[cells.text_codes >= 0], minlength=len(cells.texts))
    numbers, stored = np.unique(cells.numbers[~np.isnan(cells.numbers)], return_counts=True)
    found = Counter({"": len(cells.marks) - int(counts.sum() + stored.sum())})
    for at in np.argsort(-counts, kind="stable")[: _CONSIDERED * most].tolist():
        found[cells.texts[at].strip()] += int(counts[at])
    for at in np.argsort(-stored, kind="stable")[:most].tolist():
        found[display(float(numbers[at]))] += int(stored[at])
    in_order = sorted(+found, key=lambda text: (text != "", column.kind.is_numeric and is_numeral(text), -found[text]))
    return {text: found[text] for text in in_order[:most]}


def _typed_level(column: ColumnProfile, text: str, number: float) -> Cell:
    for level in column.reading.levels:
        if {number, level_key(text)} & {*level.keys, level_key(level.label)}:
            return level.cell
    labels = [level.label for level in column.reading.levels]
    choices = either(labels) if len(labels) <= _LEVELS_LISTED else msg("one of the answers already in it")
    raise UserError(msg("{column} takes {choices}, not “{typed}”.", column=column.name, choices=choices, typed=text))
