"""The values of one cell with which an applicant gets a place."""

from dataclasses import dataclass

import numpy as np

from eduamvm_core.awards.columns import has_order
from eduamvm_core.awards.scores import MARGIN
from eduamvm_core.awards.scoring import ColumnRules
from eduamvm_core.base.arrays import Bools, Floats, Ints

_HALVINGS = 60
_FAR = 100  # times the largest value that was seen or named. Nobody needs to hear of a turn beyond that


@dataclass(frozen=True)
class Tipping:
    """The values of one cell that win a place. Where other cells are open too, they make it likelier than not."""

    value: float | None  # where the outcome turns, if there is such a point; for ordered answers, the last that wins
    spans: tuple[tuple[float, float], ...]  # of winning numbers or levels, ends included; an open end is infinite
    certain: bool  # nothing else that is open can move it
    ties: bool  # the best that any value does is to tie for the last place, and the spans are those that do


@dataclass(frozen=True, eq=False)
class Tippings:
    """The tippings of many cells, in arrays. Cells that have to clear the same bar share one case."""

    cases: Ints  # of each cell
    certain: Bools
    ties: Bools
    values: Floats  # of each case; NaN for None
    ends: Floats  # of every span, case after case
    starts: Ints  # of each case among `ends`, and one past the last

    def __getitem__(self, cell: int) -> Tipping:
        case = self.cases[cell]
        value, ends = float(self.values[case]), self.ends[self.starts[case] : self.starts[case + 1]].tolist()
        spans = tuple(zip(ends[::2], ends[1::2], strict=True))
        return Tipping(None if np.isnan(value) else value, spans, bool(self.certain[cell]), bool(self.ties[cell]))


def usual_bar(needed: Floats) -> tuple[Floats, Bools]:
    """Return the median of the points above which each cell wins in each draw, and whether all draws agree."""
    ranked = np.sort(needed, axis=1)
    return ranked[:, needed.shape[1] // 2], np.isclose(ranked[:, 0], ranked[:, -1], rtol=0, atol=1e-7)


def tippings(rule: ColumnRules, bar: Floats, certain: Bools) -> Tippings:
    """Find the values with which cells that each need so many points get a place."""
    probes, levels = _probes(rule), rule.column.reading.levels
    most = rule.points(probes)[rule.passes(probes)].max(initial=-np.inf)
    ties = (most <= bar) & (bar < most + 2 * MARGIN)
    bar = np.where(ties, most - MARGIN, bar)
    if levels:  # all that matters is which answers clear the bar
        points = np.unique([-np.inf, *rule.points(probes)])
        bar = points[np.searchsorted(points, bar, "right") - 1]
    bar, cases = np.unique(bar, return_inverse=True)
    winning = np.pad(_wins(rule, probes[None, :], bar[:, None]), ((0, 0), (1, 1)))
    owners, edges = np.nonzero(winning[:, :-1] != winning[:, 1:])
    ends, inner = np.where(edges, np.inf, -np.inf), (edges > 0) & (edges < len(probes))
    cells, before = owners[inner], edges[inner] - 1
    rising = winning[cells, before + 2]
    inside, outside = probes[before + rising], probes[before + ~rising]
    turns, ends[inner] = (inside, inside) if levels else _turns(rule, inside, outside, bar[cells])

    values = np.full(len(bar), np.nan)
    if has_order(rule.column):
        turning, first = np.unique(cells, return_index=True)
        values[turning] = turns[first]
    return Tippings(cases, certain, ties, values, ends, np.searchsorted(owners, np.arange(len(bar) + 1)))


def _wins(rule: ColumnRules, values: Floats, bar: Floats) -> Bools:
    return np.asarray(rule.passes(values) & (rule.points(values) > bar))


def _probes(rule: ColumnRules) -> Floats:
    """Values between any two neighbours of which the outcome turns once at most."""
    values = rule.telling_values
    finite = values[np.isfinite(values)]
    far = _FAR * np.abs(finite).max()
    never_negative = np.nanmin(rule.column.values) >= 0
    return np.unique(np.clip(values, 0 if never_negative else -far, far))


def _turns(rule: ColumnRules, inside: Floats, outside: Floats, bar: Floats) -> tuple[Floats, Floats]:
    """The exact turning points, and the nearest winning values that the column could hold."""
    inward = np.sign(inside - outside)
    for _ in range(_HALVINGS):
        middle = (inside + outside) / 2
        wins = _wins(rule, middle, bar)
        inside, outside = np.where(wins, middle, inside), np.where(wins, outside, middle)
    decimals = rule.column.reading.decimals
    ends = np.round(inside, decimals)
    ends = np.where(_wins(rule, ends, bar), ends, np.round(ends + inward * 10.0**-decimals, decimals))
    return np.round(inside, decimals + 3) + 0.0, ends + 0.0
