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
    reserves: Ints  # the eligible who get no award, group by group, by priority and then by score

    @property
    def total(self) -> float | None:
        """The money that its winners get."""
        return None if self.amount is None else self.amount * len(self.winners)


def fund_lists(decision: Decision) -> tuple[FundList, ...]:
    """Return each fund's list, in the order in which the funds are given out."""
    lists, has_enough = [], decision.ranking.placed & (not decision.rules.policy.several_awards)
    for rules, own in zip(decision.rules.funds, decision.ranking.funds, strict=True):
        fund, waiting = rules.fund, own.listed & ~own.placed & ~has_enough
        winners, reserves = own.order[own.placed[own.order]], own.by_score[waiting[own.by_score]]
        lists.append(FundList(fund.name, fund.amount, fund.budget, int(rules.places.sum()), winners, reserves))
    return tuple(lists)
