"""Rank by the chance of a place, then by expected score. A mean score alone would pull blanks toward the middle."""

from dataclasses import dataclass
from enum import IntEnum

import numpy as np

from eduamvm_core.arrays import Bools, Floats, Ints
from eduamvm_core.awards.contest import DECIMALS, Contest
from eduamvm_core.awards.pool import Basis

IN_FROM, OUT_UP_TO = 0.95, 0.05
_RANGE = (0.05, 0.95)


class Verdict(IntEnum):
    IN = 0
    DEPENDS = 1
    OUT = 2
    INCOMPLETE = 3  # something that the policy needs was neither known nor filled


@dataclass(frozen=True, eq=False)
class Ranking:
    """Arrays have an entry for each of the table's rows."""

    order: Ints  # the rows, group by group and best first
    group: Ints  # the likeliest, where it is not known
    rank: Ints  # from 1, within the group
    chance: Floats
    verdict: Ints
    placed: Bools  # gets a place if the list is taken as it stands
    score: Floats  # expected
    low: Floats  # the score's 90% range
    high: Floats
    ineligible: Bools  # by known values
    open_cells: Ints  # how many of the cells that decide are estimated or unfilled
    cut_offs: Floats  # for each group: the low end, middle and high end of the last winning score; NaN if none
    places: int  # that are given away; fewer than the policy's where too few are eligible

    def count(self, verdict: Verdict) -> int:
        return int(np.count_nonzero(self.verdict == verdict))

    @property
    def settled(self) -> int:
        return int(np.count_nonzero(self.placed & (self.verdict == Verdict.IN)))

    @property
    def rests_on_others(self) -> Bools:
        """Complete applicants whose outcome someone else's blank can change."""
        return np.asarray((self.open_cells == 0) & (self.chance > 0) & (self.chance < 1))


def rank(contest: Contest) -> Ranking:
    pool, rubric = contest.pool, contest.rubric
    count = len(pool.twin)
    open_cells, unfilled = np.zeros(count, int), np.zeros(count, bool)
    for j, part in contest.parts.items():
        open_cells[part.rows] += 1
        unfilled[part.rows] |= pool.columns[j].basis[part.rows] > Basis.ESTIMATED

    doubtful = np.flatnonzero(open_cells)
    chance = contest.wins.mean(axis=1)
    score, low, high = (contest.scores[:, 0].copy() for _ in range(3))
    drawn = np.sort(contest.scores[doubtful], axis=1)
    score[doubtful] = drawn.mean(axis=1)
    low[doubtful], high[doubtful] = (drawn[:, int(level * pool.draws)] for level in _RANGE)
    for figure in (chance, score, low, high):
        figure[doubtful] = alike_for_twins(figure[doubtful], pool.twin[doubtful])

    verdict = np.select(
        [unfilled & ~contest.surely_failed, chance >= IN_FROM, chance <= OUT_UP_TO],
        [Verdict.INCOMPLETE, Verdict.IN, Verdict.OUT],
        Verdict.DEPENDS,
    )
    group = _likeliest_groups(contest)
    order = np.lexsort([*_tie_keys(contest)[::-1], -score, contest.surely_failed, -chance, group])
    ranks = np.empty(count, int)
    ranks[order] = np.arange(count) - np.searchsorted(group[order], group[order]) + 1
    placed = (ranks <= rubric.places[group]) & (chance > 0)
    lowest = map(contest.cut_offs, range(len(rubric.places)))
    cut_offs = np.array([np.quantile(s, (_RANGE[0], 0.5, _RANGE[1])) if len(s) else [np.nan] * 3 for s in lowest])
    ineligible, places = contest.surely_failed, int(placed.sum())
    return Ranking(
        order, group, ranks, chance, verdict, placed, score, low, high, ineligible, open_cells, cut_offs, places
    )


def alike_for_twins(figures: Floats, twins: Ints) -> Floats:
    """Identical applicants differ only by the luck of their draws, so they share their average."""
    _, family, sizes = np.unique(twins, return_inverse=True, return_counts=True)
    return np.asarray((np.bincount(family, figures) / sizes)[family].round(DECIMALS))


def _likeliest_groups(contest: Contest) -> Ints:
    if contest.rubric.group_by is None:
        return np.zeros(len(contest.pool.twin), int)
    column = contest.pool.columns[contest.rubric.group_by]
    known = column.best[~np.isnan(column.best)].astype(int)
    return np.nan_to_num(column.best, nan=int(np.bincount(known, minlength=1).argmax())).astype(int)


def _tie_keys(contest: Contest) -> list[Floats]:
    """For listing only: the draws have already settled every tie that costs a place."""
    columns = contest.pool.columns
    return [columns[j].best * (-1 if better == "higher" else 1) for j, better in contest.rubric.tie_breaks]
