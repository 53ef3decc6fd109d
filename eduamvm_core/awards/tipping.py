"""The values of one cell with which an applicant gets a place."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

import numpy as np

from eduamvm_core.awards.columns import has_order
from eduamvm_core.awards.scores import MARGIN
from eduamvm_core.awards.scoring import ColumnRules
from eduamvm_core.base.arrays import Bools, Floats, Ints
from eduamvm_core.profiling.profile import ColumnProfile

Wins = Callable[[Ints, Floats], Bools]  # whether each of some cases gets a place with its value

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
    probes = probes_among(rule.column, rule.telling_values)
    bar, ties = bar_within_reach(bar, rule.points(probes)[rule.passes(probes)].max(initial=-np.inf))
    if rule.column.reading.levels:  # all that matters is which answers clear the bar
        points = np.unique([-np.inf, *rule.points(probes)])
        bar = points[np.searchsorted(points, bar, "right") - 1]
    bar, cases = np.unique(bar, return_inverse=True)

    def wins(own: Ints, values: Floats) -> Bools:
        return np.asarray(rule.passes(values) & (rule.points(values) > bar[own]))

    winning = wins(np.arange(len(bar))[:, None], probes[None, :])
    return Tippings(cases, certain, ties, *find_tippings(rule.column, probes, winning, wins))


def bar_within_reach(bar: Floats, most: Floats) -> tuple[Floats, Bools]:
    """Return the bars, lowered where the most points on offer only tie for the last place, and where that is."""
    ties = (most <= bar) & (bar < most + 2 * MARGIN)
    return np.where(ties, most - MARGIN, bar), ties


def probes_among(column: ColumnProfile, values: Floats) -> Floats:
    """Return the values to try, in order, with open ends brought within what anyone could have."""
    far = _FAR * np.abs(values[np.isfinite(values)]).max()
    never_negative = np.nanmin(column.values) >= 0
    return np.unique(np.clip(values, 0 if never_negative else -far, far))


def find_tippings(column: ColumnProfile, probes: Floats, winning: Bools, wins: Wins) -> tuple[Floats, Floats, Ints]:
    """Return the `values`, `ends` and `starts` of `Tippings`, given which probes win in each case.

    Between two neighbouring probes the outcome is taken to turn once at most.
    """
    count, winning = len(winning), np.pad(winning, ((0, 0), (1, 1)))
    owners, edges = np.nonzero(winning[:, :-1] != winning[:, 1:])
    ends, inner = np.where(edges, np.inf, -np.inf), (edges > 0) & (edges < len(probes))
    cases, before = owners[inner], edges[inner] - 1
    rising = winning[cases, before + 2]
    inside, outside = probes[before + rising], probes[before + ~rising]
    turns, ends[inner] = (
        (inside, inside)
        if column.reading.levels
        else _turns(partial(wins, cases), inside, outside, column.reading.decimals)
    )

    values = np.full(count, np.nan)
    if has_order(column):
        turning, first = np.unique(cases, return_index=True)
        values[turning] = turns[first]
    return values, ends, np.searchsorted(owners, np.arange(count + 1))


def _turns(wins: Callable[[Floats], Bools], inside: Floats, outside: Floats, decimals: int) -> tuple[Floats, Floats]:
    """The exact turning points, and the nearest winning values that the column could hold."""
    inward = np.sign(inside - outside)
    for _ in range(_HALVINGS):
        middle = (inside + outside) / 2
        won = wins(middle)
        inside, outside = np.where(won, middle, inside), np.where(won, outside, middle)
    ends = np.round(inside, decimals)
    ends = np.where(wins(ends), ends, np.round(ends + inward * 10.0**-decimals, decimals))
    return np.round(inside, decimals + 3) + 0.0, ends + 0.0
