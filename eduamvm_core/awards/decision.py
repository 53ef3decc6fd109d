"""A policy applied to a draws: the one call that the window and the command line make."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from eduamvm_core.awards.draws import Draws
from eduamvm_core.awards.ranking import Ranking, Verdict, deciding_cells, rank
from eduamvm_core.awards.scoring import ScoringRules
from eduamvm_core.awards.simulation import AwardSimulation
from eduamvm_core.awards.verify import Requests, cells_to_verify
from eduamvm_core.base.arrays import Bools
from eduamvm_core.base.progress import SILENT, Progress


@dataclass(frozen=True, eq=False)
class Decision:
    draws: Draws
    rules: ScoringRules
    ranking: Ranking
    requests: Requests

    @cached_property
    def open_cells(self) -> dict[int, Bools]:
        """For each column that decides."""
        return deciding_cells(self.draws, self.rules, self.ranking.tied)

    @property
    def worth_asking(self) -> int:
        """How many applicants to ask: down the list as far as the last one whose verdict is open."""
        unsettled = np.isin(self.ranking.verdict[self.requests.rows], (Verdict.DEPENDS, Verdict.INCOMPLETE))
        return int(self.requests.turns[unsettled].max(initial=-1)) + 1 or self.requests.applicants

    @property
    def most_open_group(self) -> int:
        """The one with the most places in doubt, or else with the most places."""
        ranking, places = self.ranking, self.rules.places
        in_doubt = np.bincount(ranking.group[ranking.placed & (ranking.verdict != Verdict.IN)], minlength=len(places))
        return int(np.lexsort([-places, -in_doubt])[0])


def decide(draws: Draws, rules: ScoringRules, progress: Progress = SILENT) -> Decision:
    simulation = AwardSimulation(draws, rules, progress.part(0, 0.5))
    ranking = rank(simulation, progress.part(0.5, 0.6))
    return Decision(draws, rules, ranking, cells_to_verify(simulation, ranking, progress.part(0.6, 1)))
