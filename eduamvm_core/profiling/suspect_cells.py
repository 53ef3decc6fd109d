"""Say of each suspect cell what is wrong with it, and add those that only their row shows to be wrong."""

import math
import re
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from eduamvm_core.base.numerals import MULTIPLIERS, read_numerals
from eduamvm_core.base.status import Status
from eduamvm_core.profiling.bands import range_of
from eduamvm_core.profiling.distinct_values import DistinctValues
from eduamvm_core.profiling.faults import Fault, Suspect
from eduamvm_core.profiling.profile import ColumnProfile, Reading
from eduamvm_core.profiling.reading import numbers_as_read
from eduamvm_core.profiling.unlikely import unlikely_cells
from eduamvm_core.profiling.worked_out import without_false_periods
from eduamvm_core.settings import Settings

_NUMBER = re.compile(rf"\d(?:[\d.,]*\d)?(?:\s*(?:{'|'.join(MULTIPLIERS)})\b)?", re.IGNORECASE)
_REACH = 3  # times beyond the known values, that a number in a sentence may lie and still be of their kind


def with_suspects(
    columns: Sequence[ColumnProfile], distinct: Sequence[DistinctValues], settings: Settings
) -> list[ColumnProfile]:
    """Returns the columns with their `suspects`."""
    columns = [without_false_periods(column, own, columns) for column, own in zip(columns, distinct, strict=True)]
    described = list(map(_described, columns, distinct))
    compared = {j: column for j, column in enumerate(described) if column.kind.is_numeric and not column.set_aside}
    sure = {
        j: distinct[j].vouched_for | distinct[j].locked | (settings.column(column.name).suspects != "flag")
        for j, column in compared.items()
    }
    unlikely = unlikely_cells(compared, sure)
    for j in {j for _, j in unlikely}:
        column, own = described[j], {row: suspect for (row, k), suspect in unlikely.items() if k == j}
        values, states = column.values.copy(), column.states.copy()
        values[list(own)], states[list(own)] = np.nan, Status.SUSPECT
        described[j] = replace(column, values=values, states=states, suspects={**column.suspects, **own})
    return described


def _described(column: ColumnProfile, distinct: DistinctValues) -> ColumnProfile:
    if not column.count(Status.SUSPECT):
        return column
    reading, rows = column.reading, np.flatnonzero(column.states == Status.SUSPECT)
    numbers, known = numbers_as_read(distinct, reading), np.abs(column.values[column.states == Status.KNOWN])
    span = known[known > 0].min(initial=math.inf) / _REACH, known.max(initial=0) * _REACH

    def describe(i: int) -> Suspect:
        if numbers[i] in reading.odd:
            return reading.odd[numbers[i]]
        if reading.kind.has_levels:
            return Suspect(Fault.STRAY)
        if distinct.is_number[i]:
            return Suspect(Fault.WORD if np.isnan(numbers[i]) else Fault.IMPOSSIBLE)
        if suspect := distinct.phrases.otherwise.get(i):
            return replace(suspect, proposed=round(suspect.proposed * reading.text_scale, max(reading.decimals, 0)))
        return _word(str(distinct.cell(i)), str(distinct.words[i]), reading, span)

    held = distinct.of_row[rows].tolist()
    by_value = {i: describe(i) for i in set(held)}
    return replace(column, suspects=dict(zip(rows.tolist(), map(by_value.__getitem__, held), strict=True)))


def _word(text: str, key: str, reading: Reading, span: tuple[float, float]) -> Suspect:
    """A range gives bounds, and one number among words is the likely reading, if they are of the column's size."""
    if band := range_of(key):
        low, high = (end * reading.text_scale for end in band)
        bounds = max(low, reading.possible[0]), min(high, reading.possible[1])
        if bounds[0] <= bounds[1] and all(span[0] <= end <= span[1] for end in (low, high) if 0 < end < math.inf):
            return Suspect(Fault.RANGE, bounds=bounds)
    if len(found := _NUMBER.findall(text)) == 1:
        number = float(read_numerals(found, decimal=reading.decimal).values[0]) * reading.text_scale
        if max(span[0], reading.possible[0]) <= number <= min(span[1], reading.possible[1]):
            return Suspect(Fault.WORD, number)
    return Suspect(Fault.WORD)
