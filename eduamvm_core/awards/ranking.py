"""Rank by the chance of a place, then by expected score. A mean score alone would pull blanks toward the middle."""

from dataclasses import dataclass
from enum import IntEnum

import numpy as np

from eduamvm_core.awards.draws import Draws
from eduamvm_core.awards.ordering import sorted_by
from eduamvm_core.awards.scores import DECIMALS, RANGE, RANKING
from eduamvm_core.awards.scoring import ScoringRules
from eduamvm_core.awards.simulation import AwardSimulation
from eduamvm_core.base.arrays import Bools, Floats, Ints
from eduamvm_core.base.messages import msg
from eduamvm_core.base.progress import SILENT, Progress
from eduamvm_core.base.status import Status

IN_FROM, OUT_UP_TO = 0.95, 0.05


class Verdict(IntEnum):
    IN = 0
    DEPENDS = 1
    OUT = 2
    INCOMPLETE = 3  # something that the policy needs was neither known nor filled


VERDICTS = {
    Verdict.IN: msg("In"),
    Verdict.DEPENDS: msg("Depends"),
    Verdict.OUT: msg("Out"),
    Verdict.INCOMPLETE: msg("Incomplete"),
}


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
    tied: Bools  # for the last place, in some draw, so that the tie-breaks decide too
    cut_offs: Floats  # for each group: the low end, middle and high end of the last winning score; NaN if none
    places: int  # that are given away; fewer than the policy's where too few are eligible

    def count(self, verdict: Verdict) -> int:
        return int(np.count_nonzero(self.verdict == verdict))

    def of_group(self, group: int) -> Ints:
        """Its rows, best first."""
        return self.order[np.count_nonzero(self.group < group) : np.count_nonzero(self.group <= group)]

    @property
    def settled(self) -> int:
        return int(np.count_nonzero(self.placed & (self.verdict == Verdict.IN)))

    @property
    def rests_on_others(self) -> Bools:
        """Complete applicants whose outcome someone else's blank can change."""
        return np.asarray((self.open_cells == 0) & (self.chance > 0) & (self.chance < 1))


def rank(simulation: AwardSimulation, progress: Progress = SILENT) -> Ranking:
    draws, rules, tied = simulation.draws, simulation.rules, simulation.allocation.tied > 0
    progress.report(0, RANKING)
    open_cells = np.array(list(deciding_cells(draws, rules, tied).values())).sum(axis=0, dtype=np.int16)
    unfilled = np.any(
        [own & (draws.columns[j].status > Status.ESTIMATED) for j, own in simulation.scores.open_cells.items()], 0
    )

    doubtful = np.flatnonzero(open_cells)
    chance = simulation.allocation.wins.sum(axis=1, dtype=np.uint16) / draws.count
    score, low, high = simulation.scores.expected.copy(), simulation.scores.low.copy(), simulation.scores.high.copy()
    for figure in (chance, score, low, high):
        figure[doubtful] = alike_for_twins(figure[doubtful], draws.twin[doubtful])

    verdict = np.select(
        [unfilled & ~simulation.scores.surely_failed, chance >= IN_FROM, chance <= OUT_UP_TO],
        [Verdict.INCOMPLETE, Verdict.IN, Verdict.OUT],
        Verdict.DEPENDS,
    ).astype(np.uint8)
    group = _likeliest_groups(simulation)
    order = sorted_by(
        [group, -chance, simulation.scores.surely_failed, -score, *_tie_keys(simulation)], progress, RANKING
    )
    ranks = np.empty(len(order), int)
    ranks[order] = np.arange(len(order)) - np.searchsorted(group[order], group[order]) + 1
    placed = (ranks <= rules.places[group]) & (chance > 0)
    lowest = map(simulation.allocation.cut_offs, range(len(rules.places)))
    cut_offs = np.array([np.quantile(s, (RANGE[0], 0.5, RANGE[1])) if len(s) else [np.nan] * 3 for s in lowest])
    ineligible, places = simulation.scores.surely_failed, int(placed.sum())
    return Ranking(
        order, group, ranks, chance, verdict, placed, score, low, high, ineligible, open_cells, tied, cut_offs, places
    )


def deciding_cells(draws: Draws, rules: ScoringRules, tied: Bools) -> dict[int, Bools]:
    """By column, the cells that bear on an outcome and are not known. A tie-break bears only on those who tie."""
    cells = {j: draws.columns[j].open_cells(rule) for j, rule in rules.columns.items()}
    return cells | {
        j: tied & (draws.columns[j].status >= Status.ESTIMATED) for j, _ in rules.tie_breaks if j not in cells
    }


def alike_for_twins(figures: Floats, twins: Ints) -> Floats:
    """Identical applicants differ only by the luck of their draws, so they share their average."""
    return np.asarray((np.bincount(twins, figures)[twins] / np.bincount(twins)[twins]).round(DECIMALS))


def _likeliest_groups(simulation: AwardSimulation) -> Ints:
    if simulation.rules.group_by is None:
        return np.zeros(len(simulation.draws.twin), int)
    column = simulation.draws.columns[simulation.rules.group_by]
    known = column.best[~np.isnan(column.best)].astype(int)
    return np.nan_to_num(column.best, nan=int(np.bincount(known, minlength=1).argmax())).astype(int)


def _tie_keys(simulation: AwardSimulation) -> list[Floats]:
    """They part those of equal chance and expected score. A value that was not filled comes last."""
    keys = []
    for j, better in simulation.rules.tie_breaks:
        best = simulation.draws.columns[j].best
        keys.append(np.where(np.isnan(best), np.inf, simulation.scores.tie_key(j, better, np.nan_to_num(best))))
    return keys
