"""A policy applied to a pool: the one call that the window and the command line make."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from eduamvm_core.arrays import Bools
from eduamvm_core.awards.contest import Contest
from eduamvm_core.awards.pool import Pool
from eduamvm_core.awards.ranking import Ranking, Verdict, rank
from eduamvm_core.awards.rubric import Rubric
from eduamvm_core.awards.verify import Request, cells_to_verify
from eduamvm_core.messages import msg
from eduamvm_core.progress import SILENT, Progress


@dataclass(frozen=True, eq=False)
class Decision:
    pool: Pool
    rubric: Rubric
    ranking: Ranking
    requests: tuple[Request, ...]

    @cached_property
    def open_cells(self) -> dict[int, Bools]:
        """For each column that decides."""
        return {j: self.pool.columns[j].open_cells(measure) for j, measure in self.rubric.measures.items()}

    @property
    def worth_asking(self) -> int:
        """How many applicants to ask: down the list as far as the last one whose verdict is open."""
        rows = dict.fromkeys(request.row for request in self.requests)
        unsettled = self.ranking.verdict[list(rows)].tolist()
        turns = [i for i, verdict in enumerate(unsettled, 1) if verdict in (Verdict.DEPENDS, Verdict.INCOMPLETE)]
        return max(turns, default=len(rows))

    @property
    def most_open_group(self) -> int:
        """The one with the most places in doubt, or else with the most places."""
        ranking, places = self.ranking, self.rubric.places
        in_doubt = np.bincount(ranking.group[ranking.placed & (ranking.verdict != Verdict.IN)], minlength=len(places))
        return int(np.lexsort([-places, -in_doubt])[0])


def decide(pool: Pool, rubric: Rubric, progress: Progress = SILENT) -> Decision:
    contest = Contest(pool, rubric)
    ranking = rank(contest)
    progress.report(0.6, msg("Finding what to verify"))
    return Decision(pool, rubric, ranking, cells_to_verify(contest, ranking))
