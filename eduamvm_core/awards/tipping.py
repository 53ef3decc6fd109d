"""The values of one cell with which an applicant gets a place."""

from dataclasses import dataclass

import numpy as np

from eduamvm_core.arrays import Bools, Floats
from eduamvm_core.awards.rubric import Measure, has_order

_HALVINGS = 50


@dataclass(frozen=True)
class Tipping:
    """Where other cells are open too, these are the values that make a place likelier than not."""

    value: float | None  # where the outcome turns, if there is such a point; for ordered answers, the last that wins
    spans: tuple[tuple[float, float], ...]  # of winning numbers or levels, ends included; an open end is infinite
    certain: bool  # nothing else that is open can move it


def tippings(measure: Measure, needed: Floats) -> list[Tipping]:
    """`needed` has, for each cell and draw, the points above which the applicant wins."""
    ranked = np.sort(needed, axis=1)
    bar, certain = ranked[:, needed.shape[1] // 2], np.isclose(ranked[:, 0], ranked[:, -1], rtol=0, atol=1e-7)
    probes = _probes(measure)
    winning = _wins(measure, probes[None, :], bar[:, None])
    cells, before = np.nonzero(winning[:, :-1] != winning[:, 1:])
    rising = winning[cells, before + 1]
    inside, outside = probes[before + rising], probes[before + ~rising]
    turns, ends = (inside, inside) if measure.column.reading.levels else _turns(measure, inside, outside, bar[cells])

    edges: list[list[float]] = [[-np.inf] if first else [] for first in winning[:, 0].tolist()]
    values: dict[int, float] = {}
    for cell, turn, end in zip(cells.tolist(), turns.tolist(), ends.tolist(), strict=True):
        edges[cell].append(end)
        if has_order(measure.column):
            values.setdefault(cell, turn)
    return [
        Tipping(values.get(cell), tuple(zip(own[::2], [*own[1::2], np.inf], strict=False)), bool(certain[cell]))
        for cell, own in enumerate(edges)
    ]


def _wins(measure: Measure, values: Floats, bar: Floats) -> Bools:
    return np.asarray(measure.passes(values) & (measure.points(values) > bar))


def _probes(measure: Measure) -> Floats:
    """Values between any two neighbours of which the outcome turns once at most."""
    column = measure.column
    if column.reading.levels:
        return np.arange(len(column.reading.levels), dtype=float)
    step = 10.0**-column.reading.decimals
    marks = np.array([np.nanmin(column.values), np.nanmax(column.values), *measure.turning_points])
    floor, cap = column.reading.possible
    floor = max(floor, 0) if marks.min() >= 0 else floor
    return np.unique(np.clip([marks - step, marks, marks + step], floor, cap))


def _turns(measure: Measure, inside: Floats, outside: Floats, bar: Floats) -> tuple[Floats, Floats]:
    """The exact turning points, and the nearest winning values that the column could hold."""
    inward = np.sign(inside - outside)
    for _ in range(_HALVINGS):
        middle = (inside + outside) / 2
        wins = _wins(measure, middle, bar)
        inside, outside = np.where(wins, middle, inside), np.where(wins, outside, middle)
    decimals = measure.column.reading.decimals
    ends = np.round(inside, decimals)
    ends = np.where(_wins(measure, ends, bar), ends, np.round(ends + inward * 10.0**-decimals, decimals))
    return np.round(inside, decimals + 3) + 0.0, ends + 0.0
