"""The decision to sign: who gets what, who is next, and what the committee decided itself."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from math import ceil

from eduamvm_core.awards.award_list import FundList, fund_lists
from eduamvm_core.awards.columns import find_column
from eduamvm_core.awards.scores import open_cells
from eduamvm_core.awards.scoring import ColumnRules
from eduamvm_core.base.messages import Message, figure, msg, plural, tr
from eduamvm_core.base.rulings import RULING_WORDS, RulingKind
from eduamvm_core.base.shortening import short, short_labels
from eduamvm_core.base.status import Status
from eduamvm_core.dataset.shown import Shown
from eduamvm_core.profiling.panels import reviewers_columns, without_reviewers
from eduamvm_core.profiling.profile import Profile
from eduamvm_core.reports.awards import NONE, STATUS_WORDS, AwardWords
from eduamvm_core.reports.pdf.blocks import AwardTable, Block, Letterhead, Role, Signatures, Text
from eduamvm_core.reports.pdf.record import identification
from eduamvm_core.reports.policy import currency_prefix, policy_lines, show_money
from eduamvm_core.reports.result_table import ResultTable
from eduamvm_core.results.round import Round
from eduamvm_core.settings.papers import Papers, Signatory

TITLES = {"minutes": msg("Decision on the awards"), "attachment": msg("List of award winners")}
_TO_WRITE_ON = "." * 24
_HEADING = 50  # letters, so that a form's long question leaves room for the rest
_CHOICES_FIRST = sorted(RulingKind, key=lambda kind: kind is not RulingKind.CHOSEN)


def _brief(labels: Sequence[str]) -> list[str]:
    """A form's instructions in brackets are left off, unless they tell two columns apart."""
    bare = [re.sub(r"(?<=\S)\s*\(.*\)\s*$", "", label) for label in labels]
    return short_labels(bare if len(set(bare)) == len(bare) else labels, _HEADING)


def _uncut(profile: Profile) -> Profile:
    """A rule that is signed gives its heading to the end: the last word may be the one that matters."""
    columns = (replace(own, cut_heading=None) if "…" in own.label else own for own in profile.columns)
    return replace(profile, columns=tuple(columns))


class AwardLists:
    """The winners, reserves and rulings as blocks, for the decision and for the committee's report."""

    def __init__(self, now: Round, words: AwardWords, papers: Papers, *, public: bool = False) -> None:
        profile = words.decision.rules.profile
        self.named_as = without_reviewers(profile, reviewers_columns(profile)) if public else profile
        self._words, self._papers, self._rulings = words, papers, words.decision.rulings
        self._public = public
        self._shown = Shown(now.table, now.profile, papers, public=public)
        self._headings = [tr("Row")] * (not self._shown.naming) + _brief(self._shown.labels)
        self._naming = self._shown.naming or 1  # the first so many headings say who it is
        draws = words.decision.draws
        self._open = {j: open_cells(draws, j, rule) for j, rule in words.decision.rules.columns.items()}
        self.funds = fund_lists(words.decision)

    def totals(self) -> Iterator[Block]:
        """Yield how many awards are given and what they cost, fund by fund if there are several."""
        funds, count = self.funds, sum(len(fund.winners) for fund in self.funds)
        totals = [fund.total for fund in funds if fund.total is not None]
        given = str(plural("{count:,} award is given.", "{count:,} awards are given.", count))
        if len(totals) == len(funds):
            given += " " + tr("The total is {total}.", total=self._money(sum(totals)))
        yield Text(given, Role.LEAD)
        if len(funds) == 1 and funds[0].budget is None:
            return
        columns = {tr("Fund"): [fund.name or NONE for fund in funds]} if len(funds) > 1 else {}
        columns[tr("Awards given")] = [figure(len(fund.winners)) for fund in funds]
        amounts = {
            tr("Each award"): [fund.amount for fund in funds],
            tr("Total"): [fund.total for fund in funds],
            tr("Budget"): [fund.budget for fund in funds],
            tr("Left over"): [None if fund.budget is None else fund.budget - (fund.total or 0) for fund in funds],
        }
        columns |= {name: list(map(self._money, own)) for name, own in amounts.items() if set(own) != {None}}
        yield ResultTable("", list(columns), list(zip(*columns.values(), strict=True)), int(len(funds) > 1))

    def lists(self) -> Iterator[Block]:
        """Yield every fund's winners, and then their first reserves."""
        if self._words.decision.rules.policy.priority:  # or a lower score above a higher would look like a mistake
            yield tr("Applicants in a priority group come before the others, whatever their score.")
        for fund in self.funds:
            title = tr("Winners: {fund}", fund=fund.name) if fund.name else tr("Winners")
            if len(fund.winners):
                yield self._table(title, fund.winners.tolist(), fund.amount)
            else:
                yield Text(f"{title}: {NONE}", Role.LEAD)
        for fund in self.funds:
            if reserves := self._first_reserves(fund):
                title = tr("Reserves: {fund}", fund=fund.name) if fund.name else tr("Reserves")
                order = tr("Reserves move up in this order.")
                if self._words.decision.rules.group_by is not None:
                    order = tr("Reserves move up in this order, within their own group.")
                if len(reserves) < len(fund.reserves):
                    order += " " + tr(
                        "The first {shown:,} of {all:,} are shown.", shown=len(reserves), all=len(fund.reserves)
                    )
                yield self._table(title, reserves, None, order)

    def rulings(self) -> Iterator[Block]:
        """Yield what was decided about particular applicants, the committee's own choices first."""
        lines = [
            [
                *self._who(row)[: self._naming],
                f"{RULING_WORDS[kind]}: {ruling.fund}" if ruling.fund else str(RULING_WORDS[kind]),
                tr("Withheld") if self._papers.blind and ruling.reason else ruling.reason or NONE,  # it may name them
            ]
            for kind in _CHOICES_FIRST
            for row, ruling in sorted(self._rulings.items())
            if ruling.kind is kind
        ]
        if lines:
            headings = [*self._headings[: self._naming], tr("Decision"), tr("Reason")]
            yield ResultTable(tr("Decisions about particular applicants"), headings, lines, len(headings))

    def estimates(self) -> Iterator[Block]:
        """Yield the statement on winners' values that nobody has verified."""
        winners = dict.fromkeys(row for fund in self.funds for row in fund.winners.tolist())
        unverified = [row for row in winners if self._not_known(row)]
        if not unverified:
            yield tr("No winner’s score uses an estimate.")
            return
        yield Text(tr("Values that were not verified"), Role.SUBHEADING)
        if self._words.decision.rules.policy.deadline == "estimate":
            yield tr("The policy allows estimates to stand where no answer came.")
        yield str(
            plural(
                "{count:,} winner has values that are estimated or not known. An estimate is not a fact.",
                "{count:,} winners have values that are estimated or not known. An estimate is not a fact.",
                len(unverified),
            )
        )
        lines = [[*self._who(row)[: self._naming], self._not_known(row)] for row in unverified]
        headings = [*self._headings[: self._naming], tr("Not known")]
        yield ResultTable("", headings, lines, len(headings))

    def _money(self, amount: float | None) -> str:
        return NONE if amount is None else show_money(amount, self._papers.currency)

    def _not_known(self, row: int) -> str:
        """No cell decides for one whom the committee chose, but the score printed for them may still use some."""
        decision, ranking = self._words.decision, self._words.decision.ranking
        scored = [j for j, own in self._open.items() if own[row] and (j in ranking.points or row in self._rulings)]
        columns = dict.fromkeys([*scored, *(j for j, own in ranking.deciding.items() if own[row])])
        names = _brief([self.named_as.columns[j].label for j in columns])
        states = [STATUS_WORDS[Status(decision.draws.columns[j].status[row])] for j in columns]
        return "; ".join(f"{name} ({state})" for name, state in zip(names, states, strict=True))

    def _who(self, row: int) -> list[str]:
        return [self._words.table.row_name(row)] * (not self._shown.naming) + self._shown.cells(row)

    def _first_reserves(self, fund: FundList) -> list[int]:
        """Groups share the list as they share the awards, and each that has an award has a reserve."""
        group = self._words.decision.ranking.group
        winners = Counter(group[fund.winners].tolist())
        room = Counter({g: ceil(self._papers.reserves * count / len(fund.winners)) for g, count in winners.items()})
        listed = []
        for row in fund.reserves.tolist():
            if room[group[row]] > 0:
                room[group[row]] -= 1
                listed.append(row)
        return sorted(listed, key=lambda row: group[row])

    def _table(self, title: str, rows: Sequence[int], amount: float | None, caption: str = "") -> AwardTable:
        words, ranking, by = self._words, self._words.decision.ranking, self._words.decision.rules.group_by
        columns = [(tr("No."), [figure(number) for number in range(1, len(rows) + 1)])]
        columns += zip(self._headings, map(list, zip(*map(self._who, rows), strict=True)), strict=True)
        if by is not None and (column := words.decision.rules.profile.columns[by]).name not in self._shown.headings:
            columns.append((short(column.label, _HEADING), [words.group(row) or NONE for row in rows]))
        if any(notes := list(map(self._note, rows))):
            columns.append((tr("Note"), notes))
        text_columns = len(columns)
        columns.append((tr("Score"), [figure(ranking.score[row], f".{words.decimals}f") for row in rows]))
        if amount is not None:
            columns.append((tr("Amount"), [self._money(amount)] * len(rows)))
        headings, lines = [name for name, _ in columns], list(zip(*(cells for _, cells in columns), strict=True))
        total = [] if amount is None else ["", tr("Total"), *[""] * (len(columns) - 3), self._money(amount * len(rows))]
        return AwardTable(
            title,
            headings,
            lines,
            text_columns,
            caption,
            applicants=rows,
            amount=amount,
            currency=currency_prefix(self._papers.currency),
            total=total,
        )

    def _note(self, row: int) -> str:
        chosen = row in self._rulings and self._rulings[row].kind is RulingKind.CHOSEN
        unverified = bool(self._not_known(row))
        notes = {
            str(RULING_WORDS[RulingKind.CHOSEN]): chosen,
            tr("Priority group"): not self._public and self._has_priority(row),  # it may tell of poverty or health
            tr("Has unverified values"): unverified,
        }
        return "; ".join(note for note, applies in notes.items() if applies)

    def _has_priority(self, row: int) -> bool:
        """By a value that is no estimate."""
        decision = self._words.decision
        for condition in decision.rules.policy.priority:
            j = find_column(decision.rules.profile, condition.column)
            cells, rule = (
                decision.draws.columns[j],
                ColumnRules(decision.rules.profile.columns[j], (), (), (condition,), False),
            )
            if cells.status[row] < Status.ESTIMATED and rule.passes(cells.best[[row]])[0]:
                return True
        return False


def decision_paper(now: Round, words: AwardWords) -> list[Block]:
    """Return the decision's blocks. The signatures come below all that they vouch for.

    A decree is published, so its attachment names no reviewer and nobody who is out, and gives no ruling's reason.
    """
    papers = now.settings.papers
    public = papers.form == "attachment"
    lists = AwardLists(now, words, papers, public=public)
    facts = identification(now).pairs
    date = papers.date or _TO_WRITE_ON
    when = f"{papers.town}, {date}" if papers.town else tr("Date: {date}", date=date)
    nobody = (Signatory(tr("Chair of the committee")), Signatory(tr("Secretary")))
    return [
        *([Letterhead(papers.heading)] if papers.heading else []),
        *_opening(papers, int((~words.decision.draws.absent).sum())),
        *lists.totals(),
        *lists.lists(),
        *([] if public else lists.rulings()),
        *lists.estimates(),
        Text(tr("How the awards were decided"), Role.SUBHEADING),
        *(
            Text(line, Role.BULLET)
            for line in policy_lines(words.decision.rules, _uncut(lists.named_as), papers.currency)
        ),
        Signatures(when, papers.signatories or nobody),
        Text("; ".join(f"{name}: {fact}" for name, fact in facts.items()), Role.NOTE),
    ]


def _opening(papers: Papers, applicants: int) -> Iterator[Block]:
    number, date = papers.number or _TO_WRITE_ON, papers.date or _TO_WRITE_ON
    reference: Message = msg("Number: {number}", number=number)
    if papers.form == "attachment":
        reference = msg("Attachment to decree number {number}, dated {date}", number=number, date=date)
    yield Text(TITLES[papers.form], Role.CENTRED_TITLE)
    yield from (Text(line, Role.CENTRED) for line in (papers.subject, reference) if line)
    if papers.form == "minutes":
        yield str(
            plural(
                "On {date} the committee, having considered {count:,} applicant, decided as follows.",
                "On {date} the committee, having considered {count:,} applicants, decided as follows.",
                applicants,
                date=date,
            )
        )
