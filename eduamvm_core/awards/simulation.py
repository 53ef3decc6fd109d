"""Score and allocate in every draw, and say what one cell would have to be worth to win."""

from functools import cached_property

import numpy as np

from eduamvm_core.awards.allocation import Allocation
from eduamvm_core.awards.draws import Draws
from eduamvm_core.awards.scores import DECIMALS, Scores
from eduamvm_core.awards.scoring import ScoringRules
from eduamvm_core.base.arrays import Floats, Ints
from eduamvm_core.base.progress import SILENT, Progress

_MARGIN = 10.0 ** (1 - DECIMALS)


class AwardSimulation:
    """The scores of every draw, and the allocation of the places to them."""

    def __init__(self, draws: Draws, rules: ScoringRules, progress: Progress = SILENT) -> None:
        self.draws, self.rules = draws, rules
        self.scores = Scores(draws, rules, progress.part(0, 0.5))
        self.allocation = Allocation(self.scores, rules.places, progress.part(0.5, 1))

    def offered_and_needed(self, j: int, rows: Ints) -> tuple[Floats, Floats]:
        """The points that these open cells of column `j` give, and those above which they win, all else as drawn."""
        rule, values = self.rules.columns[j], self.draws.columns[j].drawn(rows)
        points, passes, groups = rule.points(values), rule.passes(values), self.scores.groups(rows)
        scores, failures = self.scores.drawn(rows)
        rival = 2 * (groups * self.draws.count + np.arange(self.draws.count)) + self.allocation.wins[rows]
        ahead = rows[:, None] < self.allocation.rivals.take(rival)
        for (k, better), keys in zip(self.rules.tie_breaks[::-1], self._rival_keys[::-1], strict=True):
            own, other = self.scores.tie_key(k, better, self.draws.columns[k].over(rows)), keys.take(rival)
            ahead = (own < other) | (ahead & (own == other))
        needed = self.allocation.rival_scores.take(rival) + (_MARGIN - 2 * _MARGIN * ahead) - scores + points
        barred = (failures > ~passes) | (self.rules.places[groups] == 0)
        return np.where(passes, points, -np.inf), np.where(barred, np.inf, needed)

    @cached_property
    def _rival_keys(self) -> list[Floats]:
        return self.scores.tie_keys(self.allocation.rivals, np.arange(self.draws.count)[:, None])
