"""The policies and the gaps that benchmarks/awards.py tries on three complete tables."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pandas as pd
from msgspec.structs import replace

from eduamvm_core.settings.policy import Condition, Criterion, Policy, TieBreak

GAPS = ("random", "richest", "poorest", "ineligible", "section")
AT_RANDOM, OF_THE_FIRST, OF_THOSE_WHO_HIDE = 0.10, 0.25, 0.55  # shares of a column's cells that are hidden


def policy(places: int, lower: dict[str, float], higher: dict[str, float], **more: object) -> Policy:
    """Return a policy with these weights, by which way is better."""
    criteria = [Criterion(name, weight, "lower") for name, weight in lower.items()]
    return Policy(places, (*criteria, *(Criterion(name, weight) for name, weight in higher.items())), **more)


POLICIES = {
    "law_school": [
        policy(150, {"fam_inc": 0.6}, {"lsat": 0.4}, tie_breaks=(TieBreak("ugpa"),)),
        policy(150, {}, {"lsat": 0.5, "ugpa": 0.5}),
        policy(300, {}, {"zgpa": 0.6, "lsat": 0.4}, conditions=(Condition("ugpa", ">=", 3.0),)),
    ],
    "vietnam_households": [
        policy(150, {"lntotal": 0.6}, {"educyr": 0.4}),
        policy(150, {"lnrlfood": 0.7}, {"hhsize": 0.3}),
        policy(100, {"lntotal": 0.5}, {"lnmed": 0.3, "hhsize": 0.2}, group_by="urban"),
    ],
    "gpa2": [
        policy(150, {}, {"colgpa": 0.6, "sat": 0.4}),
        policy(150, {"hsperc": 0.5}, {"sat": 0.5}),
        policy(300, {}, {"sat": 0.4, "colgpa": 0.4, "tothrs": 0.2}),
    ],
}
# Where the ineligible hide, each policy has its table's minimum, which about a quarter fail.
MINIMUM = {
    "law_school": Condition("ugpa", ">=", 3.0),
    "vietnam_households": Condition("educyr", ">=", 4),
    "gpa2": Condition("colgpa", ">=", 2.25),
}
SECTIONS = (
    {"fam_inc", "race", "fulltime"},
    {"lsat", "ugpa", "tier"},
    {"zgpa", "zfygpa", "decile1b", "decile3"},
    {"lntotal", "lnmed", "lnrlfood", "hhsize", "farm"},
    {"colgpa", "tothrs", "athlete"},
    {"hsperc", "hsrank", "hsize"},
    {"sat", "verbmath"},
)


@dataclass(frozen=True, eq=False)
class Case:
    """One complete table and policy, and a kind of gap."""

    name: str
    number: int  # of the policy
    gaps: str
    cells: pd.DataFrame  # as the file spells them
    policy: Policy

    def masks(self, count: int) -> Iterator[tuple[pd.DataFrame, np.random.Generator]]:
        """Yield the table with cells hidden, and a generator for any further choice."""
        for mask in range(count):
            random = np.random.default_rng(100 * self.number + mask)
            yield self.cells.mask(self._hidden(random), ""), random

    def _hidden(self, random: np.random.Generator) -> pd.DataFrame:
        hidden, first = pd.DataFrame(False, self.cells.index, self.cells.columns), self.policy.criteria[0]
        luck = {criterion.column: random.random(len(hidden)) for criterion in self.policy.criteria}
        for name, own in luck.items():
            hidden[name] = own < AT_RANDOM
        if self.gaps == "random":
            hidden[first.column] = luck[first.column] < OF_THE_FIRST
        elif self.gaps == "ineligible":
            minimum = MINIMUM[self.name]
            hidden[minimum.column] = random.random(len(hidden)) < AT_RANDOM
            hidden[minimum.column] |= self.cells[minimum.column].astype(float) < minimum.value
        else:
            # The richest are those whom the first criterion favours least, be it money or a mark.
            wealth = self.cells[first.column].astype(float).rank(method="first", ascending=first.better == "lower")
            third = wealth <= len(wealth) / 3 if self.gaps == "poorest" else wealth > 2 * len(wealth) / 3
            hidden[first.column] |= third & (luck[first.column] < OF_THOSE_WHO_HIDE)
        if self.gaps == "section":
            hidden.loc[hidden[first.column], sorted(next(own for own in SECTIONS if first.column in own))] = True
        return hidden


def cases(folder: Path, gaps: str) -> Iterator[Case]:
    """Yield every table and policy. Floors and caps are stated, so that blanks cannot move them."""
    for name, policies in POLICIES.items():
        cells = pd.read_csv(folder / f"{name}.csv", dtype=str, keep_default_na=False)
        for number, rules in enumerate(policies):
            criteria = tuple(_scaled(own, cells[own.column].astype(float)) for own in rules.criteria)
            conditions = (MINIMUM[name],) if gaps == "ineligible" else rules.conditions
            yield Case(name, number, gaps, cells, replace(rules, criteria=criteria, conditions=conditions))


def _scaled(criterion: Criterion, values: pd.Series) -> Criterion:
    floor, cap = np.percentile(values, (2, 98)).round(5).tolist()
    return replace(criterion, floor=floor, cap=cap)
