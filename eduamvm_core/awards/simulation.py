"""Score and allocate in every draw, and ask what would become of one applicant whose own cells were otherwise."""

from collections.abc import Sequence

import numpy as np

from eduamvm_core.awards.allocation import OUT, RANKING, Allocation, FixedScores, Rivals
from eduamvm_core.awards.draws import CELLS_AT_ONCE, Draws
from eduamvm_core.awards.field import Field
from eduamvm_core.awards.scores import MARGIN, Scores
from eduamvm_core.awards.scoring import ScoringRules
from eduamvm_core.awards.ties import FIRST, LAST
from eduamvm_core.base.arrays import Bools, Floats, Ints
from eduamvm_core.base.progress import SILENT, Progress, chunks


class AwardSimulation:
    """The scores of every draw, and the allocation of the places to them.

    Whoever beats the first one out has a place, and whoever equals the last one in may have one. So a question about
    one applicant needs no new allocation.
    """

    def __init__(
        self, draws: Draws, rules: ScoringRules, field: Field, progress: Progress = SILENT, recorded: bool = False
    ) -> None:
        self.draws, self.rules, self.field = draws, rules, field
        self.places = field.awards_left(rules.places)
        self.scores = Scores(draws, rules, progress.part(0, 0.5), field)
        self.allocation = Allocation(self.scores, self.places, progress.part(0.5, 1), recorded)

    def holds_at_worst(self, rows: Ints, groups: Ints, progress: Progress = SILENT) -> Floats:
        """Return the share of draws in which each row would win with all its own open cells at their worst."""
        keys = [self.scores.lowest, *self.scores.ties.fixed(LAST)]
        ahead = _share_ahead(self.allocation.first_out, [key[rows] for key in keys], groups, 1, progress)
        return np.maximum(ahead - self.scores.share_taken[rows], 0)

    def could_win(self, rows: Ints, groups: Ints, progress: Progress = SILENT) -> Bools:
        """Return whether each row would win or tie in any draw with all its own open cells at their best."""
        rivals, highest = self.allocation.last_in, self.scores.highest[rows]
        keys = [highest, *(key[rows] for key in self.scores.ties.fixed(FIRST))]
        could = _share_ahead(rivals, keys, groups, 0, progress) > 0
        if self.rules.group_by is not None:
            could |= (
                self.scores.open_cells[self.rules.group_by][rows] & (highest >= rivals.scores.min()) & (highest > OUT)
            )
        return could

    def can_be_moved(self, groups: Ints) -> Bools:
        """Return whose outcome with everyone's open cells at their worst is not that with them all at their best."""
        scores, places = self.scores, self.places
        lowest = np.where(self.field.may_be_taken, OUT, scores.lowest)
        worst = Allocation(FixedScores(lowest, groups, scores.ties.fixed(LAST)), places)
        best = Allocation(FixedScores(scores.highest, groups, scores.ties.fixed(FIRST)), places)
        moved: Bools = worst.chance != best.chance
        if self.rules.group_by is not None:  # someone whose group is open could turn up in any
            roaming = scores.highest[scores.open_cells[self.rules.group_by]]
            moved |= (worst.chance > 0) & (scores.lowest <= roaming.max(initial=OUT))
        return moved

    def wins_without_unfilled(self, rows: Ints, progress: Progress = SILENT) -> Floats:
        """Return the share of draws that each row wins with its unfilled cells at their worst, and estimates drawn."""
        shares = np.zeros(len(rows))
        for some in chunks(len(rows), self.draws.count, progress, RANKING, cells=CELLS_AT_ONCE):
            scores, failures = self.scores.drawn(rows[some], cautious=True)
            keys = [np.where(failures, OUT, scores), *self._tie_keys(rows[some], cautious=True)]
            shares[some] = (self.allocation.first_out.lead(keys, self.scores.groups(rows[some])) > 0).mean(axis=1)
        return shares

    def offered_and_needed(self, columns: Sequence[int], rows: Ints) -> tuple[Floats, Floats]:
        """Return the points that the open cells of these columns give, and those above which they win outright."""
        shape, groups = (len(rows), self.draws.count), self.scores.groups(rows)
        points, failed = np.zeros(shape), np.zeros(shape, np.uint8)
        for j in columns:
            is_open = self.scores.open_cells[j][rows]
            own = slice(None) if is_open.all() else is_open
            rule, values = self.rules.columns[j], self.draws.columns[j].drawn(rows[own])
            points[own] += rule.points(values)
            failed[own] += ~rule.passes(values)
        (scores, failures), ties = self.scores.drawn(rows), self._tie_keys(rows)
        last_in, first_out = self.allocation.last_in, self.allocation.first_out
        # A winner has to stay ahead of the first one out, and anyone else has to pass the last one in.
        winning = first_out.lead([np.where(failures, OUT, scores), *ties], groups) > 0
        needed = np.where(winning, _bar(first_out, ties, groups), _bar(last_in, ties, groups)) - scores + points
        return np.where(failed, OUT, points), np.where(failures > failed, np.inf, needed)

    def _tie_keys(self, rows: Ints, cautious: bool = False) -> list[Floats]:
        return self.scores.ties.drawn(rows[:, None], np.arange(self.draws.count), cautious)


def _bar(rivals: Rivals, tie_keys: list[Floats], groups: Ints) -> Floats:
    """The score to exceed: the rival's less a margin if the tie keys favour one, plus one if equal, and else three."""
    level = rivals.scores[groups, np.arange(rivals.scores.shape[1])]
    return np.asarray(level + MARGIN * (1 - 2 * rivals.lead([level, *tie_keys], groups)))


def _share_ahead(rivals: Rivals, keys: list[Floats], groups: Ints, least_lead: int, progress: Progress) -> Floats:
    """The share of draws in which keys that are the same in all of them lead the rival's by so much."""
    scores, draws = keys[0], rivals.scores.shape[1]
    shares = (scores > rivals.scores.max(axis=1)[groups]).astype(float)
    near = np.flatnonzero((shares == 0) & (scores >= rivals.scores.min(axis=1)[groups]) & (scores > OUT))
    for some in chunks(len(near), draws, progress, RANKING, cells=CELLS_AT_ONCE):
        lead = rivals.lead([key[near[some], None] for key in keys], groups[near[some], None])
        shares[near[some]] = (lead >= least_lead).mean(axis=1)
    return np.asarray(shares)
