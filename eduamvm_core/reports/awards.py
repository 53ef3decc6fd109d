"""A decision on awards in words and tables."""

from collections.abc import Sequence
from itertools import islice

import numpy as np

from eduamvm_core.awards.columns import has_order
from eduamvm_core.awards.decision import Decision
from eduamvm_core.awards.people import NOBODY
from eduamvm_core.awards.ranking import IN_FROM, OUT_UP_TO, VERDICTS, Ranking, Verdict
from eduamvm_core.awards.verify import Request, Requests
from eduamvm_core.awards.what_if import WhatIf
from eduamvm_core.base.arrays import Ints
from eduamvm_core.base.messages import either, figure, listing, msg, plural, tr
from eduamvm_core.base.rulings import RULING_WORDS
from eduamvm_core.base.shortening import short_labels
from eduamvm_core.base.status import Status
from eduamvm_core.base.table import Table
from eduamvm_core.dataset.identity import Identity
from eduamvm_core.imputation.reasons import percent
from eduamvm_core.profiling.profile import ColumnProfile
from eduamvm_core.reports.award_summary import how_ranked
from eduamvm_core.reports.policy import show_money
from eduamvm_core.reports.result_table import Lines, ResultTable
from eduamvm_core.settings import Kind
from eduamvm_core.sheets.grid import display

NONE = "–"
_NAME = 30  # letters of a column's name in a list, so that a form's long question leaves room for the rest
_MOST_NAMED = 20  # of the answers that get an award
STATUS_WORDS = {
    Status.KNOWN: msg("known"),
    Status.VERIFIED: msg("verified"),
    Status.DEDUCED: msg("deduced"),
    Status.ESTIMATED: msg("estimated"),
    Status.NOT_APPLICABLE: msg("does not apply"),
    Status.BLANK: msg("left blank"),
    Status.SUSPECT: msg("suspect"),
    Status.NIL: msg("a dash"),
    Status.LOCKED: msg("no value"),
    Status.CALCULATED: msg("calculated from a blank"),
    Status.LEFT_OUT: msg("left out"),
    Status.DISPUTED: msg("entries differ"),
}


def show_chance(chance: float, certain: bool) -> str:
    """Write a chance. Only one that rests on no estimate is certain, and none is rounded into another verdict."""
    if OUT_UP_TO < chance < IN_FROM:
        chance = min(max(chance, OUT_UP_TO + 0.01), IN_FROM - 0.01)
    return f"{chance:.0%}" if certain else "<1%" if chance < 0.01 else percent(chance)


class AwardWords:
    """A decision's outcomes in words, row by row. Rows are the table's, from 0."""

    def __init__(self, decision: Decision, table: Table, identity: Identity) -> None:
        self.decision, self.table, self.identity = decision, table, identity
        self._columns = decision.rules.profile.columns
        self._names = short_labels([column.short_name or column.name for column in self._columns], _NAME)
        self.has_deadline = bool(decision.ranking.open_cells.any())  # or that outcome is the list itself
        top = float(np.abs(decision.ranking.high).max())
        self.decimals = int(np.clip(4 - np.ceil(np.log10(max(top, 1e-6))), 1, 6))

    def score(self, row: int) -> str:
        """Write the expected score, with its range if it has one."""
        ranking = self.decision.ranking
        if self.decision.draws.absent[row]:
            return NONE
        score, low, high = (
            figure(part[row], f".{self.decimals}f") for part in (ranking.score, ranking.low, ranking.high)
        )
        return score if low == high else tr("{score} ({low} to {high})", score=score, low=low, high=high)

    def points(self, row: int, named_as: Sequence[ColumnProfile] = ()) -> str:
        """Write what each criterion adds to the score. `named_as` are the columns under other labels."""
        columns = named_as or self._columns
        points = {} if self.decision.draws.absent[row] else self.decision.ranking.points
        return "; ".join(f"{columns[j].label}: {figure(own[row], f'.{self.decimals}f')}" for j, own in points.items())

    def chance(self, row: int, ranking: Ranking | None = None) -> str:
        """Write the chance of an award, in this decision's ranking or in another."""
        ranking = ranking or self.decision.ranking
        unmoved = not (ranking.open_cells[row] or ranking.rests_on_others[row] or ranking.questioned[row])
        if row in self.decision.rules.profile.held_back:
            return NONE
        return show_chance(float(ranking.chance[row]), bool(unmoved or ranking.ineligible[row]))

    def group(self, row: int) -> str | None:
        """Name the group. None where it is unfilled: the applicant is then only listed with the largest."""
        decision, by = self.decision, self.decision.rules.group_by
        unknown = by is None or np.isnan(decision.draws.columns[by].best[row])
        return None if unknown else decision.rules.groups[decision.ranking.group[row]]

    def verdict(self, row: int) -> str:
        """Write the verdict, or why the row does not compete."""
        ranking, counted = self.decision.ranking, self.decision.draws.counted[row]
        if row in self.decision.rules.profile.held_back:
            return tr("Held back")
        if counted != row:
            return tr("Left out") if counted == NOBODY else tr("Same as row {row}", row=self.table.row_name(counted))
        if ruling := self.decision.rulings.get(row):
            return str(RULING_WORDS[ruling.kind])
        return tr("Not eligible") if ranking.ineligible[row] else str(VERDICTS[Verdict(ranking.verdict[row])])

    def fund(self, row: int) -> str:
        """Name the funds from which the applicant gets an award. Empty where the policy names none."""
        return "; ".join(fund.name for fund in self.decision.funds_of(row))

    def award(self, row: int) -> str:
        """Say what the applicant gets: the fund, or else the amount, or else just whether they get an award."""
        if not self.decision.ranking.placed[row]:
            return tr("No")
        amount = self.decision.amount_of(row)
        return self.fund(row) or (show_money(amount) if amount else tr("Yes"))

    def at_deadline(self, row: int) -> str:
        """Say whether the applicant gets an award if no more answers come."""
        outcome, pairs = (
            self.decision.ranking.deadline,
            zip(self.decision.rules.funds, self.decision.ranking.funds, strict=True),
        )
        if funds := "; ".join(own.fund.name for own, part in pairs if part.deadline.won[row]):
            return funds
        return tr("Yes") if outcome.won[row] else tr("Tied") if outcome.tied[row] else tr("No")

    def rests_on(self, row: int) -> str:
        """Name all that an outcome rests on. Empty where known values decide it."""
        questioned = self.decision.ranking.questioned[row] or row in self.decision.rules.profile.held_back
        return "; ".join(filter(None, [self.unknown_cells(row), tr("An open question") if questioned else ""]))

    def unknown_cells(self, row: int) -> str:
        """Name the open cells that an outcome rests on, if there are any."""
        decision = self.decision
        if decision.ranking.ineligible[row]:
            return ""
        names: dict[Status, list[str]] = {}
        for j, cells in decision.ranking.deciding.items():
            if cells[row]:
                name = self._names[j]
                names.setdefault(Status(decision.draws.columns[j].status[row]), []).append(name)
        if names:
            return "; ".join(f"{listing(own)} ({STATUS_WORDS[status]})" for status, own in names.items())
        return tr("Other applicants’ blanks") if decision.ranking.rests_on_others[row] else ""

    def now(self, request: Request) -> str:
        """Say what stands in for the true value."""
        row, column = request.row, self._columns[request.column]
        if column.states[row] == Status.SUSPECT:
            typed = display(self.table.columns[request.column].cell(row))
            if (proposed := self.proposed(request)) is None:
                return tr("Suspect: {value}", value=typed)
            return tr("Suspect: {value}, perhaps {proposed}", value=typed, proposed=column.reading.show(proposed))
        stored_result = request.column != request.decides and not self._columns[request.decides].formula
        if stored_result or request.status is Status.CALCULATED:
            return tr("Blank")
        cells = self.decision.draws.columns[request.column].cells
        if request.status is Status.DISPUTED:
            return tr("Entered as {values}", values=listing(map(column.reading.show, cells.candidates(row))))
        if request.status is not Status.ESTIMATED:
            return str(STATUS_WORDS[request.status]).capitalize()
        return tr("Estimate: {value}", value=column.reading.show(float(cells.best[row])))

    def proposed(self, request: Request) -> float | None:
        """Return the likely reading of a suspect cell, if it has one."""
        suspect = self._columns[request.column].suspects.get(request.row)
        return None if suspect is None or np.isnan(suspect.proposed) else suspect.proposed

    def what_it_decides(self, request: Request, brief: bool = False) -> str:
        """Say with which values the applicant gets an award. `brief` is for a line that already names the column."""
        funds, text = self.decision.rules.funds, self._with_which_values(request, brief)
        return tr("{fund}: {text}", fund=funds[request.fund].fund.name, text=text) if len(funds) > 1 else text

    def _with_which_values(self, request: Request, brief: bool) -> str:
        column, tipping = self._columns[request.decides], request.tipping
        if tipping is None and column.kind in (Kind.DATE, Kind.TEXT, Kind.IDENTIFIER):
            return tr("A calculated column needs it")
        if tipping is None:
            grouping = request.decides == self.decision.rules.group_by
            return tr("Decides in which group they compete") if grouping else tr("Decides a tie for the last award")
        if not tipping.spans:
            return tr("No value gets an award") if tipping.certain else tr("Unlikely to get an award on this alone")
        if tipping.ties and tipping.spans == ((-np.inf, np.inf),):
            return tr("Ties for the last award")
        if tipping.spans == ((-np.inf, np.inf),):
            return tr("Any value gets an award") if tipping.certain else tr("Likely gets an award with any value")
        texts = list(islice((text for span in tipping.spans for text in _span(column, *span)), _MOST_NAMED + 1))
        values = either([*texts[:_MOST_NAMED], tr("certain others")] if len(texts) > _MOST_NAMED else texts)
        test = (
            msg("it is {values}", values=values)
            if brief and request.column == request.decides
            else msg("{column} is {values}", column=column.label, values=values)
        )
        if tipping.ties:
            return tr("At best ties for the last award, if {test}", test=test)
        return (
            tr("Gets an award if {test}", test=test)
            if tipping.certain
            else tr("Likely gets an award if {test}", test=test)
        )

    def _ranking_line(self, row: int) -> list[str]:
        ranking = self.decision.ranking
        who, place = self.identity.label(row), self.award(row)
        return [
            figure(ranking.rank[row]),
            who,
            place,
            self.verdict(row),
            self.chance(row),
            *([self.at_deadline(row)] if self.has_deadline else []),
            self.score(row),
            self.rests_on(row),
        ]

    def _request_line(self, request: Request) -> list[str]:
        who, column = self.identity.label(request.row), self._names[request.column]
        outcome = self.verdict(request.row), self.chance(request.row)
        return [who, column, self.now(request), self.what_it_decides(request, brief=True), *outcome]

    def ranking_table(self, rows: Ints, title: str = "") -> ResultTable:
        """Return some rows of the ranking as a table."""
        place, chance, score, rests = tr("Award"), tr("Chance"), tr("Score"), tr("Rests on")
        verdict, deadline = tr("Verdict"), tr("At the deadline")
        explanations = {
            place: tr("Whether the applicant gets an award if the list is taken as it stands."),
            chance: tr("How often the applicant gets an award when every blank is given a plausible value."),
            verdict: how_ranked(self.decision),
            deadline: tr("Whether the applicant gets an award if no more answers come."),
            score: tr("The expected score, and the range that holds it 9 times in 10."),
            rests: tr("The estimates that the outcome depends on. Empty where known values decide it."),
        }
        headings = [tr("Rank"), tr("Applicant"), place, verdict, chance, *[deadline] * self.has_deadline, score, rests]
        return ResultTable(title, headings, Lines(rows, self._ranking_line), len(headings), "", explanations, rows)

    def request_table(self, requests: Requests) -> ResultTable:
        """Return requests as a table."""
        decides = tr("What it decides")
        explanations = {decides: tr("“Likely” means more likely than not: other blanks can still move the cut-off.")}
        headings = [tr("Applicant"), tr("Column"), tr("For now"), decides, tr("Verdict"), tr("Chance")]
        lines = Lines(requests, self._request_line)
        return ResultTable(tr("To verify, most useful first"), headings, lines, 5, "", explanations, requests.rows)

    def _what_if_line(self, case: WhatIf, row: int) -> list[str]:
        def outcome(ranking: Ranking) -> str:
            verdict, chance = VERDICTS[Verdict(ranking.verdict[row])], self.chance(row, ranking)
            return f"{verdict} ({chance})"

        before, after = self.decision.ranking, case.ranking
        moves = {(True, False): tr("Loses the award"), (False, True): tr("Gains an award")}
        move = moves.get((bool(before.placed[row]), bool(after.placed[row])), "")
        return [self.identity.label(row), outcome(before), outcome(after), move]

    def what_if_table(self, case: WhatIf, rows: Ints) -> ResultTable:
        """Return some of the rows that a supposition changes as a table."""
        headings = [tr("Applicant"), tr("Now"), tr("In that case"), tr("On the list")]
        lines = Lines(rows, lambda row: self._what_if_line(case, row))
        return ResultTable(self.what_if_conclusion(case), headings, lines, 4, applicants=rows)

    def what_if_conclusion(self, case: WhatIf) -> str:
        """Say in one sentence what a supposition changes."""
        column, size = self._columns[case.column].label, abs(case.change)
        if case.change > 0:
            supposing = msg("If the blanks in {column} are really {size:.0%} higher", column=column, size=size)
        else:
            supposing = msg("If the blanks in {column} are really {size:.0%} lower", column=column, size=size)
        if not len(case.changed):
            return tr("{supposing}, nothing changes.", supposing=supposing)
        count = np.count_nonzero(case.ranking.verdict != self.decision.ranking.verdict)
        verdicts = plural("{count:,} verdict changes", "{count:,} verdicts change", count)
        places = plural("{count:,} award goes", "{count:,} awards go", case.places_moved)
        return tr(
            "{supposing}, {verdicts} and {places} to someone else.",
            supposing=supposing,
            verdicts=verdicts,
            places=places,
        )


def _span(column: ColumnProfile, low: float, high: float) -> list[str]:
    show = column.reading.show
    every = column.reading.levels
    levels = [level.label for level in every[int(max(low, 0)) : int(min(high, len(every))) + 1]]
    if len(levels) == 1 or not has_order(column):
        return levels
    if low == high:
        return [show(low)]
    if low == -np.inf:
        return [tr("at most {value}", value=show(high))]
    if high == np.inf:
        return [tr("at least {value}", value=show(low))]
    return [tr("from {low} to {high}", low=show(low), high=show(high))]
