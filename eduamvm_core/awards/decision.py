"""A policy applied to the draws: the one call that the window and the command line make."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from eduamvm_core.awards.draws import Draws
from eduamvm_core.awards.open_questions import could_change_places
from eduamvm_core.awards.ranking import Ranking, Verdict, rank
from eduamvm_core.awards.scoring import ScoringRules
from eduamvm_core.awards.simulation import AwardSimulation
from eduamvm_core.awards.verify import Requests, cells_to_verify, is_pressing
from eduamvm_core.base.progress import SILENT, Progress
from eduamvm_core.profiling.questions import Question

# With fewer places than this share still open, answers will hardly move the cut-off, so waiting spares nobody.
_NEARLY_SETTLED = 0.1


@dataclass(frozen=True, eq=False)
class Decision:
    """A ranking, the list to verify, and what they were made from."""

    draws: Draws
    rules: ScoringRules
    ranking: Ranking
    requests: Requests

    @cached_property
    def open_questions(self) -> list[Question]:
        """The file's open questions whose answers could give a place to someone else."""
        ranking = self.ranking
        open_cells = {j: own & ranking.undecided for j, own in ranking.deciding.items()}
        for j, undecided in list(open_cells.items()):
            for k, missing in self.draws.columns[j].cells.missing_inputs.items():
                open_cells[k] = (missing & undecided) | open_cells.get(k, False)
        contending = (ranking.verdict != Verdict.OUT) | ranking.undecided
        return [each for each in self.rules.profile.questions if could_change_places(each, contending, open_cells)]

    @property
    def is_settled(self) -> bool:
        """Whether every place is in, and no open question could change that."""
        return self.ranking.settled == self.ranking.places and not self.open_questions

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
