"""Clear the amounts that only look yearly among monthly ones, because their whole column was worked out for a year.

No other formula clears a cell: an income per head only repeats the slip in the income that it was worked out from.
"""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from eduamvm_core.base.arrays import Floats
from eduamvm_core.profiling.distinct_values import DistinctValues
from eduamvm_core.profiling.far_values import MONTHS, REPEATED
from eduamvm_core.profiling.faults import Fault
from eduamvm_core.profiling.profile import ColumnProfile
from eduamvm_core.profiling.reading import numbers_as_read, read_cells

_SAMPLE = 100  # doubted rows, and as many others, on which a formula is tried


def without_false_periods(
    column: ColumnProfile, distinct: DistinctValues, columns: Sequence[ColumnProfile]
) -> ColumnProfile:
    """Returns the column with no cell doubted for its period, if the trusted cells of the other columns give it."""
    reading = column.reading
    doubted = [number for number, suspect in reading.odd.items() if suspect.fault is Fault.PERIOD]
    others = [other.values for other in columns if other is not column and other.kind.is_numeric]
    if not doubted or not others:
        return column
    typed = np.append(numbers_as_read(distinct, reading), np.nan)[distinct.of_row]
    odd, known = (np.flatnonzero(chosen)[:_SAMPLE] for chosen in (np.isin(typed, doubted), ~np.isnan(column.values)))
    rows = np.concatenate([odd, known])
    parts = np.array([values[rows] for values in others])
    if not _is_twelve_times(typed[rows], parts, len(odd), 10.0**-reading.decimals):
        return column
    odd_still = {number: suspect for number, suspect in reading.odd.items() if suspect.fault is not Fault.PERIOD}
    reading = replace(reading, odd=odd_still, usual=(reading.usual[0], max(reading.usual[1], *doubted)))
    values, states = read_cells(distinct, reading)
    return replace(column, reading=reading, values=values, states=states)


def _is_twelve_times(amounts: Floats, parts: Floats, doubted: int, step: float) -> bool:
    """One of the parts, or the sum, product or ratio of two, in every row that has them. The doubted come first."""
    for part in parts:
        with np.errstate(all="ignore"):
            monthly = np.vstack([part, part + parts, part * parts, part / parts, part / (parts + 1)])
            misses = np.abs(MONTHS * monthly - amounts)
        confirmed = np.count_nonzero(misses[:, :doubted] < step, axis=1) >= REPEATED
        if (confirmed & ~(np.isfinite(misses) & (misses >= step)).any(axis=1)).any():
            return True
    return False
