"""A policy applied to the draws: the one call that the window and the command line make."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from eduamvm_core.awards.draws import Draws
from eduamvm_core.awards.funds import give_out, rulings_in_force
from eduamvm_core.awards.open_questions import could_change_places
from eduamvm_core.awards.ranking import Ranking, Verdict
from eduamvm_core.awards.scores import open_cells
from eduamvm_core.awards.scoring import ScoringRules
from eduamvm_core.awards.verify import Requests, cells_to_verify, is_pressing
from eduamvm_core.base.progress import SILENT, Progress
from eduamvm_core.base.rulings import Ruling, RulingKind
from eduamvm_core.profiling.questions import Question
from eduamvm_core.settings.policy import Fund

# With fewer places than this share still open, answers will hardly move the cut-off, so waiting spares nobody.
_NEARLY_SETTLED = 0.1


@dataclass(frozen=True, eq=False)
class Decision:
    """A ranking, the list to verify, and what they were made from."""

    draws: Draws
    rules: ScoringRules
    ranking: Ranking
    requests: Requests
    rulings: Mapping[int, Ruling]  # by the row under which each person competes

    def funds_of(self, row: int) -> list[Fund]:
        """Return the funds from which an applicant gets an award."""
        return [own.fund for own, part in zip(self.rules.funds, self.ranking.funds, strict=True) if part.placed[row]]

    def amount_of(self, row: int) -> float | None:
        """Return the money that an applicant gets. None without an award, or where no amount is stated."""
        return sum(fund.amount or 0 for fund in self.funds_of(row)) or None

    @property
    def chosen_too_many(self) -> int:
        """How many of the committee's choices are beyond the awards that their fund has for their group."""
        group, pairs = self.ranking.group, zip(self.rules.funds, self.ranking.funds, strict=True)
        beyond = [np.bincount(group[part.chosen], minlength=len(own.places)) - own.places for own, part in pairs]
        return int(np.maximum(beyond, 0).sum())

    @property
    def chosen_without_fund(self) -> int:
        """How many of the committee's choices name none of several funds. They count toward the first meanwhile."""
        choices = [own for own in self.rulings.values() if own.kind is RulingKind.CHOSEN]
        return sum(self.rules.fund_named(own.fund) is None for own in choices) if len(self.rules.funds) > 1 else 0

    @property
    def chosen_without_group(self) -> int:
        """How many of the committee's choices are in no known group, so that it is a guess whose award they take."""
        if (j := self.rules.group_by) is None:
            return 0
        return int(np.sum(self.ranking.chosen & open_cells(self.draws, j, self.rules.columns[j])))

    @property
    def choices_fit(self) -> bool:
        """Whether each of the committee's choices has an award of a known fund and group to take."""
        return not (self.chosen_too_many or self.chosen_without_fund or self.chosen_without_group)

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
        """Whether every award is settled or decided by the committee, and no open question could change that."""
        return self.ranking.settled == self.ranking.places and self.choices_fit and not self.open_questions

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


def decide(
    draws: Draws, rules: ScoringRules, progress: Progress = SILENT, rulings: Mapping[int, Ruling] | None = None
) -> Decision:
    """Rank the applicants, and list what to verify. `rulings` are by row."""
    rulings = rulings_in_force(draws, rulings or {})
    ranking, contests = give_out(draws, rules, rulings, progress.part(0, 0.6))
    return Decision(draws, rules, ranking, cells_to_verify(contests, ranking, progress.part(0.6, 1)), rulings)
