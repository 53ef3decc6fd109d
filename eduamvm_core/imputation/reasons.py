"""Account for a blank: what became of it, how far to trust that, and why. Sentences are made only when asked for."""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import StrEnum

import numpy as np

from eduamvm_core.imputation.constraints import Relation
from eduamvm_core.imputation.fills import Estimated, Fills, NumberDoubt, place_of
from eduamvm_core.messages import Message, figure, listing, msg, plural, sentences
from eduamvm_core.methods.averages import AVERAGES
from eduamvm_core.methods.registry import METHODS, label
from eduamvm_core.profiling.notes import gate_reason
from eduamvm_core.profiling.profile import Profile, State
from eduamvm_core.settings import Kind

_WORTH_SHOWING = 0.005


class Status(StrEnum):
    ESTIMATED = "estimated"
    DEDUCED = "deduced"
    VERIFIED = "verified"
    LEFT_BLANK = "left blank"


@dataclass(frozen=True)
class Account:
    status: Status
    reason: Message
    method: str = ""
    value: float | None = None
    range: tuple[float, float] | None = None  # holds the true number 9 times in 10
    chances: tuple[tuple[int, float], ...] = ()  # of each level, the likeliest first
    donors: tuple[int, ...] = ()  # the rows whose values were used


class Reasons:
    def __init__(self, profile: Profile, fills: Fills) -> None:
        self._profile, self._fills = profile, fills
        self._bases: dict[tuple[int, ...], Message] = {}

    def account(self, row: int, column: int) -> Account:
        """Of a cell that was blank."""
        fills = self._fills
        if (place := place_of(fills.estimated.get(column), row)) is not None:
            return self._estimate(column, fills.estimated[column], place)
        if (place := place_of(fills.deduced.get(column), row)) is not None:
            deduced = fills.deduced[column]
            rule = self._rule(deduced.relations[place])
            reason = msg("Follows exactly from other cells: in every known row, {rule}.", rule=rule)
            return Account(Status.DEDUCED, reason, value=float(deduced.values[place]))
        return Account(Status.LEFT_BLANK, self._why_blank(row, column))

    def similar_rows(self, row: int, column: int, count: int = 3) -> tuple[int, ...]:
        """For comparison with an estimate whose method used no donors: the known rows nearest in what drove it."""
        estimated, columns = self._fills.estimated[column], self._profile.columns
        drivers = [j for j in estimated.drivers[place_of(estimated, row)].tolist() if j >= 0]
        drivers = drivers or [j for j in self._fills.columns if not np.isnan(columns[j].values[row])]
        known = self._fills.row_order[:50_000]
        known = known[~np.isnan(columns[column].values[known])]
        distance = np.zeros(len(known))
        for j in drivers:
            gap = np.abs(columns[j].values[known] - columns[j].values[row])
            if not np.isnan(gap).all():
                gap = np.sign(gap) if columns[j].kind is Kind.CATEGORY else gap
                distance += np.nan_to_num(gap / (np.nanmean(gap) or 1), nan=1)
        return tuple(known[np.argsort(distance, kind="stable")[:count]].tolist()) if drivers else ()

    def _estimate(self, column: int, estimated: Estimated, place: int) -> Account:
        key = (column, int(estimated.moved_by[place]), *estimated.drivers[place].tolist())
        if key not in self._bases:
            self._bases[key] = self._basis(*key)
        doubt, span = estimated.doubt, None
        chances: tuple[tuple[int, float], ...] = ()
        if isinstance(doubt, NumberDoubt):
            span = float(doubt.low[place]), float(doubt.high[place])
        else:
            pairs = zip(doubt.levels[place].tolist(), doubt.chances[place].tolist(), strict=True)
            chances = tuple(pair for rank, pair in enumerate(pairs) if not rank or pair[1] >= _WORTH_SHOWING)
        donors = tuple(row for row in estimated.donors[place].tolist() if row >= 0)
        method, value = self._fills.plan[column].method, float(estimated.values[place])
        return Account(Status.ESTIMATED, self._bases[key], method, value, span, chances, donors)

    def _basis(self, column: int, moved_by: int, *drivers: int) -> Message:
        method = self._fills.plan[column].method
        if names := [self._profile.columns[j].name for j in drivers if j >= 0]:
            basis = msg("Estimated by {method}, mostly from {columns}.", method=label(method), columns=listing(names))
        elif method in AVERAGES:
            basis = msg("Estimated by {method}. {about}", method=label(method), about=METHODS[method].about)
        else:
            basis = msg("Estimated by {method}, as typical: no other cell of this row helped.", method=label(method))
        if moved_by < 0:
            return basis
        return sentences([basis, msg("Then adjusted so that {rule}.", rule=self._rule(moved_by))])

    def _rule(self, relation: int) -> Message:
        found = self._fills.constraints.relations[relation]
        return describe_relation(found, [self._profile.columns[self._fills.columns[j]].name for j in found.columns])

    def _why_blank(self, row: int, column: int) -> Message:
        own, choice = self._profile.columns[column], self._fills.plan[column]
        if own.gate and own.states[row] == State.NOT_APPLICABLE:
            by = self._profile.columns[own.gate.by]
            if np.isnan(by.values[row]):
                return msg("Whether this applies depends on {column}, which is not known here.", column=by.name)
            return gate_reason(own, self._profile.columns)
        return choice.why if not choice.fills else msg("Nothing else is known about this applicant to go on.")


def describe_relation(relation: Relation, names: Sequence[str]) -> Message:
    if not relation.exact:
        return msg("{smaller} is never above {larger}", smaller=names[0], larger=names[1])
    terms = [(relation.constant, "")] if relation.constant else []
    parts = zip((-weight for weight in relation.weights[1:]), names[1:], strict=True)
    terms += sorted(parts, key=lambda part: (part[0] < 0, part[1]))
    written = " ".join(
        ("− " if size < 0 else "+ ")
        + (name if name and abs(size) == 1 else f"{figure(abs(size), '.6g')} × {name}".rstrip(" ×"))
        for size, name in terms
    )
    return msg("{total} = {parts}", total=names[0], parts=written.removeprefix("+ "))


def describe_donors(row_numbers: Sequence[int]) -> Message:
    rows = ", ".join(map(str, row_numbers))
    return plural("Most like row {rows}.", "Most like rows {rows}.", len(row_numbers), rows=rows)


def describe_chances(chances: Sequence[tuple[str, float]]) -> Message:
    return msg("Chances: {chances}.", chances="; ".join(f"{level} {percent(chance)}" for level, chance in chances))


def percent(chance: float) -> str:
    """An estimate is never shown as certain."""
    return ">99%" if chance > 0.99 else f"{chance:.0%}"
