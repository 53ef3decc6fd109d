"""An award policy: who may get an award, how applicants are scored, and what there is to give.

It names columns and answers as the sheet spells them, so that it can be used again on next year's file.
"""

from itertools import pairwise
from math import isfinite
from typing import Annotated, Literal

import msgspec

from eduamvm_core.base.errors import UserError
from eduamvm_core.base.messages import msg
from eduamvm_core.settings.choices import Choices

Direction = Literal["higher", "lower"]  # which is better
Scaling = Literal["sliding", "saw"]  # from floor to cap, or simple additive weighting
Deadline = Literal["lowest", "estimate"]  # what an unanswered cell scores. It fails a condition under both
Comparison = Literal[">=", ">", "<=", "<"]
Places = Annotated[int, msgspec.Meta(ge=0)]
_MOST_MONEY = 1e15  # up to which whole amounts are exact


class Band(Choices, frozen=True):
    """The points for the numbers above the band before, and up to a limit."""

    up_to: float | None  # inclusive; None in the last band, which takes the rest
    points: float


class Criterion(Choices, frozen=True):
    """Adds `weight` times either the points of an answer or band, or the value's share on its scale."""

    column: str
    weight: float = 1.0
    better: Direction = "higher"
    floor: float | None = None  # values beyond a stated end score as it does. Unset, the end follows the column
    cap: float | None = None
    points: dict[str, float] = msgspec.field(default_factory=dict)
    bands: tuple[Band, ...] = ()
    # What "does not apply" scores, from 0 (the least on offer) to 1 (the most). Unset, the applicant is incomplete.
    not_applicable: Annotated[float, msgspec.Meta(ge=0, le=1)] | None = None

    def __post_init__(self) -> None:
        edges = [band.up_to for band in self.bands if band.up_to is not None]
        numbers = [self.floor or 0, self.cap or 0, *self.points.values(), *edges, *(b.points for b in self.bands)]
        if not all(map(isfinite, numbers)) or not 0 <= self.weight < 1e9:
            raise UserError(msg("{column} needs ordinary numbers, and a weight of 0 or more.", column=self.column))
        if self.floor is not None and self.cap is not None and self.floor >= self.cap:
            raise UserError(msg("The floor of {column} has to be below its cap.", column=self.column))
        if self.points and self.bands:
            raise UserError(msg("{column} can have points for answers or for bands, not both.", column=self.column))
        rising = all(low < high for low, high in pairwise(edges))
        if self.bands and not (rising and len(edges) == len(self.bands) - 1 and self.bands[-1].up_to is None):
            raise UserError(
                msg("The bands of {column} have to rise, and end with one that takes the rest.", column=self.column)
            )


class Condition(Choices, frozen=True):
    """To be eligible, the answer has to be `among` these; or, without any, the number has to pass the test."""

    column: str
    test: Comparison = ">="
    value: float | None = None
    among: tuple[str, ...] = ()
    not_applicable: bool | None = None  # whether "does not apply" passes. Unset, the applicant is incomplete

    def __post_init__(self) -> None:
        if bool(self.among) == (self.value is not None and isfinite(self.value)):
            raise UserError(msg("The condition on {column} needs a number, or some answers.", column=self.column))


class TieBreak(Choices, frozen=True):
    """A column that parts applicants of equal score."""

    column: str
    better: Direction = "higher"


class Fund(Choices, frozen=True):
    """Awards of one amount, for those who meet its conditions and the common ones. What is unset is the policy's."""

    name: str
    places: Places | None = None
    amount: float | None = None  # of each award
    budget: float | None = None  # for all of them. With `places` too, the smaller number of awards holds
    conditions: tuple[Condition, ...] = ()

    def __post_init__(self) -> None:
        _check_money(self.amount, self.budget)


class Policy(Choices, frozen=True):
    """All the rules of a round."""

    places: Places = 0  # with `group_by`: in each group that `group_places` does not name
    criteria: tuple[Criterion, ...] = ()
    conditions: tuple[Condition, ...] = ()
    group_by: str | None = None
    group_places: dict[str, Places] = msgspec.field(default_factory=dict)
    tie_breaks: tuple[TieBreak, ...] = ()  # in turn
    lot: Annotated[int, msgspec.Meta(ge=0)] | None = None  # the number of the lot that parts those who are still tied
    scaling: Scaling = "sliding"
    deadline: Deadline = "lowest"
    amount: float | None = None  # of each award
    budget: float | None = None
    funds: tuple[Fund, ...] = ()  # in the order in which they are given out
    several_awards: bool = False  # whether one person may get awards from several funds
    priority: tuple[Condition, ...] = ()  # whoever meets one comes before those who do not, whatever the scores
    shared: bool = False  # with `group_by`: the awards are in all, and shared in proportion to the applicants

    def __post_init__(self) -> None:
        _check_money(self.amount, self.budget)
        names = {fund.name.strip().casefold() for fund in self.funds}
        if "" in names or len(names) < len(self.funds):
            raise UserError(msg("Each fund needs a name of its own."))

    @property
    def funds_in_full(self) -> tuple[Fund, ...]:
        """The funds with the common amount, number and budget written in. A policy without any has one, unnamed."""

        def in_full(fund: Fund) -> Fund:
            places = self.places if fund.places is None and fund.budget is None else fund.places
            return Fund(fund.name, places, fund.amount or self.amount, fund.budget or self.budget, fund.conditions)

        return tuple(map(in_full, self.funds or (Fund(""),)))

    @property
    def all_conditions(self) -> tuple[Condition, ...]:
        """The common conditions, those of the funds, and those of the priority groups."""
        return *self.conditions, *(own for fund in self.funds for own in fund.conditions), *self.priority

    @property
    def deciding_columns(self) -> tuple[str, ...]:
        """The columns without which an applicant is incomplete."""
        scored = [criterion.column for criterion in self.criteria if criterion.weight]
        grouped = [self.group_by] if self.group_by else []
        return tuple(dict.fromkeys([*scored, *(condition.column for condition in self.all_conditions), *grouped]))

    @property
    def columns(self) -> frozenset[str]:
        """Every column that the policy names."""
        parts: list[Criterion | TieBreak] = [*self.criteria, *self.tie_breaks]
        return frozenset(self.deciding_columns).union(part.column for part in parts)


def _check_money(*sums: float | None) -> None:
    if not all(money is None or 0 < money < _MOST_MONEY for money in sums):
        raise UserError(msg("An amount or a budget has to be an ordinary number above 0."))
