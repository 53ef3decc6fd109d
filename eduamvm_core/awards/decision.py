"""A policy applied to the draws: the one call that the window and the command line make."""

from dataclasses import dataclass

import numpy as np

from eduamvm_core.awards.draws import Draws
from eduamvm_core.awards.ranking import Ranking, Verdict, rank
from eduamvm_core.awards.scoring import ScoringRules
from eduamvm_core.awards.simulation import AwardSimulation
from eduamvm_core.awards.verify import Requests, cells_to_verify, is_pressing
from eduamvm_core.base.progress import SILENT, Progress

# With fewer places than this share still open, answers will hardly move the cut-off, so waiting spares nobody.
_NEARLY_SETTLED = 0.1


@dataclass(frozen=True, eq=False)
class Decision:
    """A ranking, the list to verify, and what they were made from."""

    draws: Draws
    rules: ScoringRules
    ranking: Ranking
    requests: Requests

    @property
    def pressing(self) -> int:
        """How many applicants, from the top of the list to verify, take in everyone whose verdict is open."""
        return int(self.requests.turns[is_pressing(self.ranking.verdict[self.requests.rows])].max(initial=-1)) + 1

    @property
    def worth_asking(self) -> int:
        """How many applicants to ask now. The long shots wait while other answers may yet put them out of reach."""
        ranking = self.ranking
        early = self.pressing > self.draws.answered and ranking.settled < (1 - _NEARLY_SETTLED) * ranking.places
        return self.pressing if early else self.requests.applicants

    @property
    def most_open_group(self) -> int:
        """The group with the most places in doubt, or else with the most places."""
        ranking, places = self.ranking, self.rules.places
        in_doubt = np.bincount(ranking.group[ranking.placed & (ranking.verdict != Verdict.IN)], minlength=len(places))
        return int(np.lexsort([-places, -in_doubt])[0])


def decide(draws: Draws, rules: ScoringRules, progress: Progress = SILENT) -> Decision:
    """Rank the applicants, and list what to verify."""
    simulation = AwardSimulation(draws, rules, progress.part(0, 0.45))
    ranking = rank(simulation, progress.part(0.45, 0.6))
    return Decision(draws, rules, ranking, cells_to_verify(simulation, ranking, progress.part(0.6, 1)))
