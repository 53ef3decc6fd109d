"""Who gets each fund's awards, and who is next: what the papers print."""

from dataclasses import dataclass

from eduamvm_core.awards.decision import Decision
from eduamvm_core.base.arrays import Ints


@dataclass(frozen=True, eq=False)
class FundList:
    """One fund's outcome. Rows are the table's."""

    name: str  # empty where there is only one
    amount: float | None  # of each award
    budget: float | None
    places: int
    winners: Ints  # group by group, and best first
    reserves: Ints  # the eligible who get no award, in the order in which they would move up

    @property
    def total(self) -> float | None:
        """The money that its winners get."""
        return None if self.amount is None else self.amount * len(self.winners)


def fund_lists(decision: Decision) -> tuple[FundList, ...]:
    """Return each fund's list, in the order in which the funds are given out."""
    ranking = decision.ranking
    order = ranking.order[~(decision.draws.absent | ranking.ineligible)[ranking.order]]
    placed = ranking.placed[order]
    return (FundList("", None, None, int(decision.rules.places.sum()), order[placed], order[~placed]),)
