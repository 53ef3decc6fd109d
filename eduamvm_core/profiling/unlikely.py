"""Values that are ordinary for their column, but not for their applicant: 140 credits in the first semester.

Only columns that closely follow each other can show this, and only where every other applicant keeps near the line.
"""

from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from eduamvm_core.base.arrays import Bools, Floats
from eduamvm_core.profiling.far_values import MONTHS
from eduamvm_core.profiling.faults import Fault, Suspect
from eduamvm_core.profiling.profile import ColumnProfile
from eduamvm_core.profiling.tally import Quantity

_SAMPLE = 2000  # rows that show which columns follow each other
_FEWEST_ROWS = 25
_FEWEST_VALUES = 3
_MOST_COLUMNS = 200  # among more, some pair misleads by chance, and trying them all is slow
_PARTNERS = 2
_RELATED = 0.6  # a rank correlation, which the very mistakes that are sought weaken
_LONG_TAIL = 1.5  # times as far above the median as below it, from which values are compared as ratios
_MAD_TO_SPREAD = 1.4826

# Misses are distances from the line, in usual misses.
_EXACT = 1e-6  # a usual miss below this is a rule, whose exceptions must stay in sight of those who deduce from it
_LOOSE = 0.6  # spreads of the column: with a larger usual miss, the partner says too little
_AGREES = 3
_UNLIKELY = 7
_ALONE = 2  # times the largest miss of the other applicants
_MOST_WRONG = 0.12
_GROSS = 1.5  # spreads of the column itself, by which the value has to be off
_FITS = 2  # the most that a proposed reading may miss by


@dataclass(frozen=True, eq=False)
class _Scaled:
    """A column around its median, in units of its spread; as logarithms if it has a long tail."""

    values: Floats
    in_ratios: bool
    spread: float
    variety: int


@dataclass(frozen=True, eq=False)
class _Line:
    """How far one column is from what its partner predicts."""

    partner: int
    misses: Floats  # signed; NaN where either cell is unknown
    usual: float  # a usual miss, in spreads of the column
    unlikely: Bools


def unlikely_cells(columns: Mapping[int, ColumnProfile], sure: Mapping[int, Bools]) -> dict[tuple[int, int], Suspect]:
    """Returns, by row and column, at most one cell of each applicant that their other cells contradict.

    `sure` has the cells of each column that the user has vouched for.
    """
    if not 2 <= len(columns) <= _MOST_COLUMNS:
        return {}
    scaled = {j: own for j, column in columns.items() if (own := _scaled(column.values))}
    blamed: dict[int, list[tuple[tuple[object, ...], int, _Line]]] = defaultdict(list)
    for j, partners in _partners(scaled).items():
        lines = [line for k in partners if (line := _line(scaled[j].values, scaled[k].values, k))]
        for line in lines:
            agrees = np.any([np.abs(other.misses) < _AGREES for other in lines], axis=0) if line.unlikely.any() else 0
            for row in np.flatnonzero(line.unlikely & np.logical_not(agrees)).tolist():
                against = sum(other.unlikely[row] for other in lines)
                extreme = max(abs(scaled[j].values[row]), _AGREES)
                # Of two cells that contradict each other, the one with more digits is the more easily mistyped.
                blamed[row].append(((against, extreme, scaled[j].variety, columns[j].name), j, line))
    found = {}
    for row, candidates in blamed.items():
        _, j, line = max(candidates, key=lambda candidate: candidate[0])
        if not sure[j][row]:
            proposed = _proposal(columns[j], scaled[j], line, row)
            found[row, j] = Suspect(Fault.UNLIKELY, proposed, contradicted_by=line.partner)
    return found


def _scaled(values: Floats) -> _Scaled | None:
    known = np.sort(values[~np.isnan(values) & (values != 0)])  # a 0 is "none", which follows no line
    variety = np.count_nonzero(np.diff(known)) + 1
    if len(known) < _FEWEST_ROWS or variety < _FEWEST_VALUES:
        return None
    places = (np.array([0.05, 0.16, 0.5, 0.84, 0.95]) * len(known)).astype(int)
    bottom, _, median, _, top = known[places]
    in_ratios = bool(known[0] > 0 and top - median > _LONG_TAIL * (median - bottom) and variety > _FEWEST_ROWS / 2)
    values = np.where(values == 0, np.nan, values)
    _, low, centre, high, _ = np.log(known[places]) if in_ratios else known[places]
    if low == high:
        return None
    spread = float(high - low) / 2
    return _Scaled(((np.log(values) if in_ratios else values) - centre) / spread, in_ratios, spread, int(variety))


def _partners(scaled: Mapping[int, _Scaled]) -> dict[int, list[int]]:
    """For each column, those that it follows most closely."""
    if len(scaled) < 2:
        return {}
    sample = np.array([own.values[:: 1 + len(own.values) // _SAMPLE] for own in scaled.values()])
    known = ~np.isnan(sample)
    ranks = np.zeros(sample.shape)
    for own, values, given in zip(ranks, sample, known, strict=True):
        ordered = np.sort(values[given])
        own[given] = ordered.searchsorted(values[given]) + ordered.searchsorted(values[given], "right") - len(ordered)
    squares = ranks**2 @ known.T
    closeness = np.abs(ranks @ ranks.T) / np.sqrt(np.maximum(squares * squares.T, 1))
    np.fill_diagonal(closeness, 0)
    names = list(scaled)
    return {
        j: [names[k] for k in np.argsort(-own)[:_PARTNERS] if own[k] >= _RELATED]
        for j, own in zip(names, closeness, strict=True)
    }


def _line(own: Floats, other: Floats, partner: int) -> _Line | None:
    """Fitted again and again to those who lie near it, so that the mistakes do not bend it."""
    both = ~np.isnan(own + other)
    y, x = own[both], other[both]
    near = (np.abs(x) < _AGREES) & (np.abs(y) < _AGREES)
    for _ in range(3):
        if np.count_nonzero(near) < _FEWEST_ROWS * (1 - _MOST_WRONG) or not np.ptp(x[near]):
            return None
        across, up = x[near].mean(), y[near].mean()
        slope = (x[near] - across) @ (y[near] - up) / np.square(x[near] - across).sum()
        sizes = np.abs(y - up - slope * (x - across))
        usual = _MAD_TO_SPREAD * float(np.median(sizes))
        near = sizes <= _AGREES * usual
    if not _EXACT <= usual <= _LOOSE:
        return None
    misses = (own - up - slope * (other - across)) / usual
    largest = np.append(_AGREES, np.sort(sizes[~near]) / usual)
    stands_alone = largest[1:] >= np.maximum(_ALONE * largest[:-1], max(_UNLIKELY, _GROSS / usual))
    stands_alone &= np.arange(len(stands_alone), 0, -1) <= _MOST_WRONG * len(sizes)
    limit = largest[1:][stands_alone].min(initial=np.inf)
    return _Line(partner, misses, usual, np.abs(misses) >= limit * (1 - _EXACT))


def _proposal(column: ColumnProfile, scaled: _Scaled, line: _Line, row: int) -> float:
    """The value with a digit more or less, or for another period, if that puts it on the line."""
    typed, reading = column.values[row], column.reading
    factors = np.array([0.01, 0.1, 10, 100, *((1 / MONTHS, MONTHS) if reading.quantity is Quantity.AMOUNT else ())])
    moves = np.log(factors) if scaled.in_ratios else typed * (factors - 1)
    misses = np.abs(line.misses[row] + moves / scaled.spread / line.usual)
    readings = np.round(typed * factors, 6)
    fits = (misses <= _FITS) & (readings == np.round(readings, reading.decimals))
    fits &= (readings >= reading.possible[0]) & (readings <= reading.possible[1])
    return float(readings[fits][misses[fits].argmin()]) if fits.any() else np.nan
