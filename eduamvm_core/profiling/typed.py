"""Read what the user types for a column: a true value, a limit, or something to find."""

import numpy as np

from eduamvm_core.base.errors import UserError
from eduamvm_core.base.messages import either, msg
from eduamvm_core.base.numerals import read_numerals
from eduamvm_core.base.table import Cell
from eduamvm_core.profiling.levels import level_key
from eduamvm_core.profiling.profile import ColumnProfile, Reading
from eduamvm_core.settings import Kind

_LEVELS_LISTED = 8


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


def _typed_level(column: ColumnProfile, text: str, number: float) -> Cell:
    for level in column.reading.levels:
        if {number, level_key(text)} & {*level.keys, level_key(level.label)}:
            return level.cell
    labels = [level.label for level in column.reading.levels]
    choices = either(labels) if len(labels) <= _LEVELS_LISTED else msg("one of the answers already in it")
    raise UserError(msg("{column} takes {choices}, not “{typed}”.", column=column.name, choices=choices, typed=text))
