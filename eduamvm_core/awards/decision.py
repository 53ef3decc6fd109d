"""A policy applied to a pool: the one call that the window and the command line make."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from eduamvm_core.arrays import Bools
from eduamvm_core.awards.contest import Contest
from eduamvm_core.awards.pool import Pool
from eduamvm_core.awards.ranking import Ranking, Verdict, deciding_cells, rank
from eduamvm_core.awards.rubric import Rubric
from eduamvm_core.awards.verify import Requests, cells_to_verify
from eduamvm_core.progress import SILENT, Progress


@dataclass(frozen=True, eq=False)
class Decision:
    pool: Pool
    rubric: Rubric
    ranking: Ranking
    requests: Requests

    @cached_property
    def open_cells(self) -> dict[int, Bools]:
        """For each column that decides."""
        return deciding_cells(self.pool, self.rubric, self.ranking.tied)

    @property
    def worth_asking(self) -> int:
        """How many applicants to ask: down the list as far as the last one whose verdict is open."""
        unsettled = np.isin(self.ranking.verdict[self.requests.rows], (Verdict.DEPENDS, Verdict.INCOMPLETE))
        return int(self.requests.turns[unsettled].max(initial=-1)) + 1 or self.requests.applicants

    @property
    def most_open_group(self) -> int:
        """The one with the most places in doubt, or else with the most places."""
        ranking, places = self.ranking, self.rubric.places
        in_doubt = np.bincount(ranking.group[ranking.placed & (ranking.verdict != Verdict.IN)], minlength=len(places))
        return int(np.lexsort([-places, -in_doubt])[0])


def decide(pool: Pool, rubric: Rubric, progress: Progress = SILENT) -> Decision:
    contest = Contest(pool, rubric, progress.part(0, 0.5))
    ranking = rank(contest, progress.part(0.5, 0.6))
    return Decision(pool, rubric, ranking, cells_to_verify(contest, ranking, progress.part(0.6, 1)))
