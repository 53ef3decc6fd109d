"""A decision on awards in words and tables."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import islice

import numpy as np

from eduamvm_core.awards.decision import Decision
from eduamvm_core.awards.ranking import IN_FROM, OUT_UP_TO, VERDICTS, Ranking, Verdict
from eduamvm_core.awards.scoring import has_order
from eduamvm_core.awards.verify import Request
from eduamvm_core.awards.what_if import WhatIf
from eduamvm_core.base.arrays import Ints
from eduamvm_core.base.messages import either, figure, listing, msg, plural, tr
from eduamvm_core.base.status import Status
from eduamvm_core.base.table import Table
from eduamvm_core.dataset.identity import Identity
from eduamvm_core.imputation.reasons import percent
from eduamvm_core.profiling.profile import ColumnProfile
from eduamvm_core.reports.result_table import Lines, ResultTable
from eduamvm_core.sheets.grid import display

NONE = "–"
_MOST_NAMED = 20  # of the answers that get a place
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
}
_REMEDIES = {
    Status.NOT_APPLICABLE: msg("{column} does not apply to {applicants}. Say in the policy what that counts as."),
    Status.BLANK: msg("{column} was left blank for {applicants}."),
    Status.SUSPECT: msg("{column} looks like a code or a mistake for {applicants}."),
    Status.NIL: msg("{column} is a dash for {applicants}. Say in the column’s settings what dashes mean."),
    Status.LOCKED: msg("{column} is an error or has no result for {applicants}."),
    Status.CALCULATED: msg(
        "{column} is a formula that took a blank as zero for {applicants}. Rank by the columns it is made from."
    ),
}


def conclusion(decision: Decision) -> str:
    ranking = decision.ranking
    if not ranking.places:
        return tr("Nobody is eligible for a place.")
    if ranking.settled == ranking.places:
        return str(plural("The only place is settled.", "All {count:,} places are settled.", ranking.places))
    settled = plural(
        "{count:,} of {places:,} places is settled",
        "{count:,} of {places:,} places are settled",
        ranking.settled,
        places=ranking.places,
    )
    return str(
        plural(
            "{settled}; {count:,} depends on missing data.",
            "{settled}; {count:,} depend on missing data.",
            ranking.places - ranking.settled,
            settled=settled,
        )
    )


def cautions(decision: Decision) -> list[str]:
    """What the administrator has to know before relying on the list."""
    ranking, rules, said = decision.ranking, decision.rules, []
    incomplete = ranking.verdict == Verdict.INCOMPLETE
    if count := incomplete.sum():
        said.append(str(plural("{count:,} applicant is incomplete.", "{count:,} applicants are incomplete.", count)))
    for j, measure in rules.measures.items():
        statuses = decision.draws.columns[j].status[incomplete & decision.open_cells[j]]
        for status, remedy in _REMEDIES.items():
            if count := np.count_nonzero(statuses == status):
                applicants = plural("{count:,} applicant", "{count:,} applicants", count)
                said.append(str(replace(remedy, params={"column": measure.column.name, "applicants": applicants})))
    if ranking.places and (spare := int(rules.places.sum()) - ranking.places):
        unused = plural(
            "{count:,} place has no eligible applicant.", "{count:,} places have no eligible applicant.", spare
        )
        said.append(str(unused))
    return said


def how_ranked(decision: Decision) -> str:
    return tr(
        "Every blank was given {draws:,} plausible values, and the places were awarded each time. "
        "In means a chance of 95% or more, and Out 5% or less.",
        draws=decision.draws.count,
    )


def show_chance(chance: float, certain: bool) -> str:
    """Only an outcome that rests on no estimate is shown as certain, and none is rounded into another verdict."""
    if OUT_UP_TO < chance < IN_FROM:
        chance = min(max(chance, OUT_UP_TO + 0.01), IN_FROM - 0.01)
    return f"{chance:.0%}" if certain else "<1%" if chance < 0.01 else percent(chance)


class AwardWords:
    """Rows are the table's, from 0."""

    def __init__(self, decision: Decision, table: Table, identity: Identity) -> None:
        self.decision, self.table, self.identity = decision, table, identity
        self._columns = decision.rules.profile.columns
        self._on_others = decision.ranking.rests_on_others
        top = float(np.abs(decision.ranking.high).max())
        self.decimals = int(np.clip(3 - np.ceil(np.log10(max(top, 1e-6))), 1, 6))

    def score(self, row: int) -> str:
        ranking = self.decision.ranking
        if ranking.verdict[row] == Verdict.INCOMPLETE:
            return NONE
        score, low, high = (
            figure(part[row], f".{self.decimals}f") for part in (ranking.score, ranking.low, ranking.high)
        )
        return score if low == high else tr("{score} ({low} to {high})", score=score, low=low, high=high)

    def chance(self, row: int, ranking: Ranking | None = None) -> str:
        ranking = ranking or self.decision.ranking
        unmoved = ranking.chance[row] in (0, 1) and not ranking.open_cells[row]
        return show_chance(float(ranking.chance[row]), bool(unmoved or ranking.ineligible[row]))

    def group(self, row: int) -> str | None:
        """None where it was neither known nor filled: the applicant is then only listed with the largest group."""
        decision, by = self.decision, self.decision.rules.group_by
        unknown = by is None or np.isnan(decision.draws.columns[by].best[row])
        return None if unknown else decision.rules.groups[decision.ranking.group[row]]

    def verdict(self, row: int) -> str:
        ranking = self.decision.ranking
        return tr("Not eligible") if ranking.ineligible[row] else str(VERDICTS[Verdict(ranking.verdict[row])])

    def rests_on(self, row: int) -> str:
        """Empty for an outcome that known values decide."""
        decision = self.decision
        if decision.ranking.ineligible[row]:
            return ""
        names: dict[Status, list[str]] = {}
        for j, cells in decision.open_cells.items():
            if cells[row]:
                names.setdefault(Status(decision.draws.columns[j].status[row]), []).append(self._columns[j].name)
        if names:
            return "; ".join(f"{listing(own)} ({STATUS_WORDS[status]})" for status, own in names.items())
        return tr("Other applicants’ blanks") if self._on_others[row] else ""

    def now(self, request: Request) -> str:
        """What stands in for the true value."""
        if request.status is Status.SUSPECT:
            return tr("Suspect: {value}", value=display(self.table.columns[request.column].cell(request.row)))
        if request.status is not Status.ESTIMATED:
            return str(STATUS_WORDS[request.status]).capitalize()
        best = self.decision.draws.columns[request.column].best[request.row]
        return tr("Estimate: {value}", value=self._columns[request.column].reading.show(float(best)))

    def what_it_decides(self, request: Request, brief: bool = False) -> str:
        """`brief` is for a line that already names the column."""
        column, tipping = self._columns[request.column], request.tipping
        if tipping is None:
            grouping = request.column == self.decision.rules.group_by
            return tr("Decides in which group they compete") if grouping else tr("Decides a tie for the last place")
        if not tipping.spans:
            return tr("No value gets a place") if tipping.certain else tr("Unlikely to get a place on this alone")
        if tipping.spans == ((-np.inf, np.inf),):
            return tr("Any value gets a place") if tipping.certain else tr("Likely gets a place with any value")
        texts = list(islice((text for span in tipping.spans for text in _span(column, *span)), _MOST_NAMED + 1))
        values = either([*texts[:_MOST_NAMED], tr("certain others")] if len(texts) > _MOST_NAMED else texts)
        test = (
            msg("it is {values}", values=values)
            if brief
            else msg("{column} is {values}", column=column.name, values=values)
        )
        return (
            tr("Gets a place if {test}", test=test)
            if tipping.certain
            else tr("Likely gets a place if {test}", test=test)
        )

    def _ranking_line(self, row: int) -> list[str]:
        ranking = self.decision.ranking
        who, place = self.identity.label(row), tr("Yes") if ranking.placed[row] else tr("No")
        return [
            figure(ranking.rank[row]),
            who,
            place,
            self.verdict(row),
            self.chance(row),
            self.score(row),
            self.rests_on(row),
        ]

    def _request_line(self, request: Request) -> list[str]:
        who, column = self.identity.label(request.row), self._columns[request.column].name
        return [who, column, self.now(request), self.what_it_decides(request, brief=True), self.chance(request.row)]

    def ranking_table(self, rows: Ints, title: str = "") -> ResultTable:
        place, chance, score, rests = tr("Place"), tr("Chance"), tr("Score"), tr("Rests on")
        explanations = {
            place: tr("Whether the applicant gets a place if the list is taken as it stands."),
            chance: tr("How often the applicant gets a place when every blank is given a plausible value."),
            score: tr("The expected score, and the range that holds it 9 times in 10."),
            rests: tr("The estimates that the outcome depends on. Empty where known values decide it."),
        }
        headings = [tr("Rank"), tr("Applicant"), place, tr("Verdict"), chance, score, rests]
        return ResultTable(title, headings, Lines(rows, self._ranking_line), 7, "", explanations)

    def request_table(self, requests: Sequence[Request]) -> ResultTable:
        decides = tr("What it decides")
        explanations = {decides: tr("“Likely” means more likely than not: other blanks can still move the cut-off.")}
        headings = [tr("Applicant"), tr("Column"), tr("For now"), decides, tr("Chance")]
        lines = Lines(requests, self._request_line)
        return ResultTable(tr("To verify, most useful first"), headings, lines, 4, "", explanations)

    def _what_if_line(self, case: WhatIf, row: int) -> list[str]:
        def outcome(ranking: Ranking) -> str:
            verdict, chance = VERDICTS[Verdict(ranking.verdict[row])], self.chance(row, ranking)
            return f"{verdict} ({chance})"

        before, after = self.decision.ranking, case.ranking
        moves = {(True, False): tr("Loses the place"), (False, True): tr("Gains a place")}
        move = moves.get((bool(before.placed[row]), bool(after.placed[row])), "")
        return [self.identity.label(row), outcome(before), outcome(after), move]

    def what_if_table(self, case: WhatIf, rows: Ints) -> ResultTable:
        headings = [tr("Applicant"), tr("Now"), tr("In that case"), tr("On the list")]
        lines = Lines(rows, lambda row: self._what_if_line(case, row))
        return ResultTable(self.what_if_conclusion(case), headings, lines, 4)

    def what_if_conclusion(self, case: WhatIf) -> str:
        column, size = self._columns[case.column].name, abs(case.change)
        if case.change > 0:
            supposing = msg("If the blanks in {column} are really {size:.0%} higher", column=column, size=size)
        else:
            supposing = msg("If the blanks in {column} are really {size:.0%} lower", column=column, size=size)
        if not len(case.changed):
            return tr("{supposing}, nothing changes.", supposing=supposing)
        count = np.count_nonzero(case.ranking.verdict != self.decision.ranking.verdict)
        verdicts = plural("{count:,} verdict changes", "{count:,} verdicts change", count)
        places = plural("{count:,} place goes", "{count:,} places go", case.places_moved)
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
