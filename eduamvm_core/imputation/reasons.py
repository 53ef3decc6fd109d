"""Account for a blank: what became of it, how far to trust that, and why. Sentences are made only when asked for."""

from collections.abc import Iterable, Iterator, Sequence
from functools import cache, cached_property
from itertools import repeat
from typing import NamedTuple

import numpy as np

from eduamvm_core.base.arrays import Bools, Ints
from eduamvm_core.base.messages import Message, either, figure, listing, msg, plural, sentences
from eduamvm_core.base.status import Status
from eduamvm_core.imputation.fills import (
    SAME_PERSON,
    Calculated,
    Estimated,
    Fills,
    NumberUncertainty,
    looked_up_by,
    place_of,
)
from eduamvm_core.imputation.relation import Relation
from eduamvm_core.methods.averages import AVERAGES
from eduamvm_core.methods.registry import METHODS, label
from eduamvm_core.profiling.notes import not_applicable_reason
from eduamvm_core.profiling.profile import AppliesUnless, Profile
from eduamvm_core.settings import Kind

_WORTH_SHOWING = 0.005


class Account(NamedTuple):
    """What became of one blank, and why."""

    status: Status
    reason: Message
    method: str = ""
    value: float | None = None
    range: tuple[float, float] | None = None  # holds the true number 9 times in 10
    chances: tuple[tuple[int, float], ...] = ()  # of each level, the likeliest first
    donors: tuple[int, ...] = ()  # the rows whose values were used


class Reasons:
    """Accounts for the blanks of one fill."""

    def __init__(self, profile: Profile, fills: Fills) -> None:
        self._profile, self._fills = profile, fills
        # A million cells share a few hundred sentences.
        self._basis, self._deduction = cache(self._describe_basis), cache(self._describe_deduction)
        self._blank = cache(self._account_for_blank)

    def account(self, row: int, column: int) -> Account:
        """Returns the account of a cell that was blank."""
        return self.accounts(np.array([row]), column)[0]

    def accounts(self, rows: Ints, column: int) -> list[Account]:
        """Returns the accounts of some of a column's blanks."""
        found: dict[int, Account] = {}
        if estimated := self._fills.estimated.get(column):
            places = _places(estimated.rows, rows)
            found.update(zip(estimated.rows[places].tolist(), self._estimates(column, estimated, places), strict=True))
        if deduced := self._fills.deduced.get(column):
            for place in _places(deduced.rows, rows).tolist():
                reason = self._deduction(int(deduced.relations[place]))
                found[int(deduced.rows[place])] = Account(Status.DEDUCED, reason, value=float(deduced.values[place]))
        if calculated := self._fills.calculated.get(column):
            for place in _places(calculated.rows, rows).tolist():
                found[int(calculated.rows[place])] = self._calculation(column, calculated, place)
        return [found.get(row) or self._left_blank(row, column) for row in rows.tolist()]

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

    def _estimates(self, column: int, estimated: Estimated, places: Ints) -> Iterator[Account]:
        uncertainty, count = estimated.uncertainty, len(places)
        spans: Iterable[tuple[float, float] | None] = repeat(None, count)
        chances: Iterable[tuple[tuple[int, float], ...]] = repeat((), count)
        if isinstance(uncertainty, NumberUncertainty):
            spans = zip(uncertainty.low[places].tolist(), uncertainty.high[places].tolist(), strict=True)
        else:
            chances = map(_worth_showing, uncertainty.levels[places].tolist(), uncertainty.chances[places].tolist())
        by_related = np.isin(estimated.rows[places], self._fills.moved_by_related.get(column, ())).tolist()
        causes = by_related, estimated.moved_by[places].tolist(), *estimated.drivers[places].T.tolist()
        return map(
            Account,
            repeat(Status.ESTIMATED),
            map(self._basis, repeat(column), *causes),
            repeat(self._fills.plan[column].method),
            estimated.values[places].astype(float).tolist(),
            spans,
            chances,
            [
                tuple(r for r in rows if r >= 0) if -1 in rows else tuple(rows)
                for rows in estimated.donors[places].tolist()
            ],
        )

    def _calculation(self, column: int, cells: Calculated, place: int) -> Account:
        columns, value = self._profile.columns, float(cells.values[place])
        status, how = Status(cells.statuses[place]), columns[column].set_aside
        assert how
        if not (names := [columns[j].label for j, needed in cells.needs.items() if needed[place]]):
            return Account(status, how, value=None if np.isnan(value) else value)
        if status is not Status.ESTIMATED:
            return Account(Status.BLANK, sentences([msg("It waits for {columns}.", columns=listing(names)), how]))
        why = sentences([msg("It rests on the estimate of {columns}.", columns=listing(names)), how])
        if columns[column].reading.levels:
            return Account(status, why, value=value, chances=((int(value), float(cells.chances[place])),))
        return Account(status, why, value=value, range=(float(cells.low[place]), float(cells.high[place])))

    def _describe_basis(self, column: int, by_related: bool, moved_by: int, *drivers: int) -> Message:
        method = self._fills.plan[column].method
        if names := [self._profile.columns[j].label for j in drivers if j >= 0]:
            basis = msg("Estimated by {method}, mostly from {columns}.", method=label(method), columns=listing(names))
        elif method in AVERAGES:
            basis = msg("Estimated by {method}. {about}", method=label(method), about=METHODS[method].about)
        else:
            basis = msg("Estimated by {method}, as typical: no other cell of this row helped.", method=label(method))
        if by_related:
            basis = sentences([basis, msg("Adjusted for verified answers in related columns.")])
        if self._fills.is_taught(column):
            basis = sentences([basis, msg("Adjusted for the verified answers of others who left this column blank.")])
        if moved_by < 0:
            return basis
        return sentences([basis, msg("Then adjusted so that {rule}.", rule=self._rule(moved_by))])

    def _describe_deduction(self, relation: int) -> Message:
        if relation == SAME_PERSON:
            return msg("Copied from another row of the same person: this column is the same in each person's rows.")
        if relation < 0:
            key = self._profile.columns[looked_up_by(relation)].label
            return msg("Follows from {column}: everyone with the same answer there has this one here.", column=key)
        return msg("Follows exactly from other cells: in every known row, {rule}.", rule=self._rule(relation))

    def _rule(self, relation: int) -> Message:
        found = self._fills.constraints.relations[relation]
        return describe_relation(found, [self._profile.columns[self._fills.columns[j]].label for j in found.columns])

    def _left_blank(self, row: int, column: int) -> Account:
        own = self._profile.columns[column]
        if own.states[row] == Status.LEFT_OUT:
            return Account(Status.BLANK, self._profile.why_left_out(row))
        rule = own.applies_unless if own.applies_unless and own.states[row] == Status.NOT_APPLICABLE else None
        undecided = bool(rule and np.isnan(self._profile.columns[rule.by].values[row]))
        return self._blank(column, rule, undecided, not self._has_something_to_go_on[row])

    @cached_property
    def _has_something_to_go_on(self) -> Bools:
        return self._profile.has_something_to_go_on

    def _account_for_blank(self, column: int, rule: AppliesUnless | None, undecided: bool, bare: bool) -> Account:
        columns, choice = self._profile.columns, self._fills.plan[column]
        if not rule and not choice.fills:
            why = choice.why
        elif not rule and not bare and (totals := self._totals_that_skip(column)):
            why = msg("{total} was worked out without this cell, so there may be no value here.", total=either(totals))
        elif not rule and not bare:
            why = msg("No estimate was made for this cell when the table was filled.")
        elif not rule:
            why = msg("Nothing else is known about this applicant to go on.")
        elif undecided:
            why = msg(
                "Whether this applies depends on {column}, which is not known here.", column=columns[rule.by].label
            )
        else:
            why = not_applicable_reason(columns[column], columns)
        return Account(Status.BLANK, why)

    def _totals_that_skip(self, column: int) -> list[str]:
        order = self._fills.columns
        skipping = ([order[j] for j in r.columns] for r in self._fills.constraints.relations if r.skips_blanks)
        return sorted({self._profile.columns[total].label for total, *parts in skipping if column in parts})


def _places(filled: Ints, rows: Ints) -> Ints:
    """Where those of the rows that were filled are among the filled ones."""
    places = filled.searchsorted(rows.astype(filled.dtype))
    inside = places < len(filled)
    return np.extract(filled[places[inside]] == rows[inside], places[inside])


def _worth_showing(levels: list[int], chances: list[float]) -> tuple[tuple[int, float], ...]:
    likeliest, *others = zip(levels, chances, strict=True)
    return likeliest, *(pair for pair in others if pair[1] >= _WORTH_SHOWING)


def describe_relation(relation: Relation, names: Sequence[str]) -> Message:
    """Returns a relation as a formula over its columns' names."""
    if not relation.exact:
        return msg("{smaller} is never above {larger}", smaller=names[0], larger=names[1])
    written = _product(relation, names) if relation.shifts else _sum(relation, names)
    if relation.is_rounded:
        return msg("{total} = {parts}, rounded", total=names[0], parts=written)
    return msg("{total} = {parts}", total=names[0], parts=written)


def _sum(relation: Relation, names: Sequence[str]) -> str:
    if relation.is_average and np.allclose(relation.weights[1:], relation.weights[1]):
        return f"({' + '.join(sorted(names[1:]))}) / {len(names) - 1}"
    terms = [(relation.constant, "")] if relation.constant else []
    parts = zip((-weight for weight in relation.weights[1:]), names[1:], strict=True)
    terms += sorted(parts, key=lambda part: (part[0] < 0, part[1]))
    return " ".join(
        ("− " if size < 0 else "+ ")
        + (name if name and abs(size) == 1 else f"{figure(abs(size), '.6g')} × {name}".rstrip(" ×"))
        for size, name in terms
    ).removeprefix("+ ")


def _product(relation: Relation, names: Sequence[str]) -> str:
    _, first, second = (f"({name} + 1)" if shift else name for name, shift in zip(names, relation.shifts, strict=True))
    factor = "" if relation.constant == 1 else f"{figure(relation.constant, '.6g')} × "
    return f"{factor}{first} {'×' if relation.weights[2] > 0 else '/'} {second}"


def describe_donors(count: int, rows: str) -> Message:
    """Returns the sentence that names the rows whose values were used."""
    return plural("Most like row {rows}.", "Most like rows {rows}.", count, rows=rows)


def describe_chances(chances: Sequence[tuple[str, float]]) -> Message:
    """Returns the sentence that gives each answer's chance."""
    return msg("Chances: {chances}.", chances="; ".join(f"{level} {percent(chance)}" for level, chance in chances))


def percent(chance: float) -> str:
    """An estimate is never shown as certain."""
    return ">99%" if chance > 0.99 else f"{chance:.0%}"
