"""True values that the user has found out. They are laid over the table, and from then on are known cells."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Mapping
from dataclasses import replace
from itertools import count

import numpy as np

from eduamvm_core.base.errors import UserError
from eduamvm_core.base.messages import either, msg
from eduamvm_core.base.numerals import read_numerals
from eduamvm_core.base.table import Cell, Column, Mark, Table
from eduamvm_core.profiling.levels import level_key
from eduamvm_core.profiling.profile import ColumnProfile
from eduamvm_core.settings import Kind

Verified = Mapping[tuple[int, str], Cell]  # by the row as the sheet numbers it, and the column's name

_LEVELS_LISTED = 8


def with_verified(table: Table, verified: Verified) -> Table:
    by_column: dict[str, dict[int, Cell]] = defaultdict(dict)
    for (number, name), cell in verified.items():
        row = bisect_left(table.row_numbers, number)
        if row < len(table) and table.row_numbers[row] == number:
            by_column[name][row] = cell
    columns = tuple(_overlaid(c, by_column[c.name]) if c.name in by_column else c for c in table.columns)
    return replace(table, columns=columns)


def checked_cell(column: ColumnProfile, typed: str | float) -> Cell:
    """What the user typed, spelled like its neighbours. Refuses what the column cannot hold."""
    reading = column.reading
    if isinstance(typed, str):
        number = float(read_numerals([typed], usual_decimal=reading.typed_decimal).values[0]) * reading.text_scale
    else:
        number, typed = typed, f"{typed:.15g}"
    if column.kind.has_levels:
        for level in reading.levels:
            if {number, level_key(typed)} & {*level.keys, level_key(level.label)}:
                return level.cell
        labels = [level.label for level in reading.levels]
        choices = either(labels) if len(labels) <= _LEVELS_LISTED else msg("one of the answers already in it")
        raise UserError(
            msg("{column} takes {choices}, not “{typed}”.", column=column.name, choices=choices, typed=typed)
        )
    if not column.kind.is_numeric:
        return typed.strip()
    if np.isnan(number):
        raise UserError(msg("{column} takes a number, not “{typed}”.", column=column.name, typed=typed))
    if column.kind is Kind.INTEGER and number != round(number):
        raise UserError(msg("{column} takes a whole number, not “{typed}”.", column=column.name, typed=typed))
    if not reading.possible[0] <= number <= reading.possible[1] or number in reading.codes:
        raise UserError(msg("“{typed}” is not a possible value of {column}.", column=column.name, typed=typed))
    return reading.cell(round(number, 12))


def _overlaid(column: Column, cells: Mapping[int, Cell]) -> Column:
    numbers, codes, marks = column.numbers.copy(), column.text_codes.astype(np.int32), column.marks.copy()
    texts = dict(zip(column.texts.tolist(), count()))
    for row, cell in cells.items():
        marks[row] = Mark.VERIFIED | (Mark.BOOLEAN if isinstance(cell, bool) else 0)
        if isinstance(cell, str | bool):
            text = cell if isinstance(cell, str) else str(cell).upper()
            numbers[row], codes[row] = np.nan, texts.setdefault(text, len(texts))
        else:
            numbers[row], codes[row] = cell, -1
    replaced = {row: column.cell(row) for row in cells if not column.marks[row] & Mark.ESTIMATE.value}
    return replace(
        column, numbers=numbers, text_codes=codes, marks=marks, texts=np.array(list(texts), object), replaced=replaced
    )
