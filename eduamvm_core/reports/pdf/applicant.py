"""One page about one applicant, for an appeal. It may be handed over, so it names no other row and no reviewer.

Nor does it give a value that would win an award, from which the cut-off could be worked out.
"""

from collections.abc import Iterator

from eduamvm_core.awards.ranking import Verdict
from eduamvm_core.base.messages import Message, msg, plural, tr
from eduamvm_core.base.rulings import RulingKind
from eduamvm_core.base.shortening import short, some_of
from eduamvm_core.base.status import Status
from eduamvm_core.base.table import Mark
from eduamvm_core.dataset.shown import known_text
from eduamvm_core.imputation.reasons import Reasons, describe_chances
from eduamvm_core.profiling.panels import reviewers_columns, without_reviewers
from eduamvm_core.reports.awards import NONE, STATUS_WORDS, AwardWords
from eduamvm_core.reports.pdf.blocks import Block, Facts, Role, Text
from eduamvm_core.reports.pdf.record import at_most, identification
from eduamvm_core.reports.policy import policy_lines, show_money
from eduamvm_core.reports.result_table import ResultTable
from eduamvm_core.results.round import Round
from eduamvm_core.sheets.addresses import describe_origin

TITLE = msg("Applicant’s sheet")
_NAME, _CHANCES = 60, 3  # the characters of a heading or an answer, and the answers whose chances are given


class ApplicantSheet:
    """What was missing for the applicant in the table's `row`, and what would change their outcome."""

    def __init__(self, now: Round, awards: AwardWords | Message | None, row: int) -> None:
        self._round, self._row, self._awards = now, row, awards
        reviewers = reviewers_columns(now.profile)
        self._profile = without_reviewers(now.profile, reviewers)  # every column is named and described from this
        self._columns, self._reasons = self._profile.columns, Reasons(self._profile, now.filled)
        identity = now.dataset.identity
        self.who, self._named = short(identity.label(row), 120), any(identity.cells(row))
        deciding = self._awards.decision.draws.columns if isinstance(self._awards, AwardWords) else {}
        # What bears on the award comes first, so that it is the last to be cut.
        columns = sorted(set(range(len(self._columns))) - reviewers, key=lambda j: (j not in deciding, j))
        self._cells = {j: line for j in columns if (line := self._cell(j))}
        self._changes: list[str] = []
        if isinstance(self._awards, AwardWords):
            self._changes += self._what_would_change(self._awards)

    def blocks(self, lines: int, letters: int) -> list[Block]:
        """Return the page's blocks, with no list longer than `lines` and no text longer than `letters`."""
        now = self._round
        who = {tr("Applicant"): self.who}
        if self._named:  # or the row is their name already
            who[tr("Row")] = now.table.row_name(self._row)
        return [
            Text(TITLE, Role.TITLE),
            Facts(who | identification(now).pairs),
            *self._outcome(lines, letters),
            *self._missing(lines, letters),
        ]

    def _missing(self, lines: int, letters: int) -> Iterator[Block]:
        yield Text(tr("What was missing"), Role.HEADING)
        if self._row in self._round.table.left_out:
            yield tr("This row was left out of the round.")
            return
        if not self._cells:
            yield tr("Nothing was missing, so nothing was estimated for this applicant.")
            return
        rows = [[short(cell, letters) for cell in line] for line in self._cells.values()]
        headings = [tr("Column"), tr("For now"), tr("Likely range"), tr("Why")]
        caption = tr(
            "An estimate is not a fact: a true value replaces it. A range holds the true value about 9 times in 10."
        )
        yield at_most(ResultTable("", headings, rows, 4, caption), lines)
        if rest := [line[0] for line in list(self._cells.values())[lines:]]:
            yield Text(tr("Not shown: {columns}.", columns=some_of(rest, max(lines // 2, 3))), Role.NOTE)

    def _cell(self, j: int) -> list[str] | None:
        row, column, cells = self._row, self._columns[j], self._round.table.columns[j]
        name, typed, show = (
            short(column.label, _NAME),
            short(known_text(cells, column, row), _NAME),
            column.reading.show,
        )
        if cells.marks[row] & Mark.VERIFIED.value and typed:  # a cell that was made blank is a blank like any other
            origin = cells.origins.get(row)
            source = origin and tr("The true value, from {place}.", place=describe_origin(origin))
            return [name, tr("Verified: {value}", value=typed), NONE, source or tr("Entered as the true value.")]
        state = Status(column.states[row])
        if state is Status.LOCKED and column.formula:
            return [name, str(STATUS_WORDS[state]).capitalize(), NONE, str(column.set_aside)]
        if state in (Status.SUSPECT, Status.NIL, Status.LOCKED):
            unused = tr("Not used, because it cannot be taken as a true value.")
            return [name, f"{str(STATUS_WORDS[state]).capitalize()}: {typed}".rstrip(": "), NONE, unused]
        if state in (Status.KNOWN, Status.LEFT_OUT) or column.missing == len(column.states):
            return None
        account = self._reasons.account(row, j)  # its donors are other applicants, and so are left out
        if account.value is None:
            # Why a column waits is the office's affair, and may name a reviewer.
            return [name, tr("Left blank"), NONE, tr("It was not estimated.") if column.waits else str(account.reason)]
        value = short(show(account.value), _NAME)
        if account.status is Status.DEDUCED:
            return [name, tr("Deduced: {value}", value=value), NONE, str(account.reason)]
        if account.range:
            doubt = tr("from {low} to {high}", low=show(account.range[0]), high=show(account.range[1]))
        else:
            doubt = str(describe_chances([(short(show(level), 30), p) for level, p in account.chances[:_CHANCES]]))
        return [name, tr("Estimate: {value}", value=value), doubt, str(account.reason)]

    def _outcome(self, lines: int, letters: int) -> Iterator[Block]:
        words, row = self._awards, self._row
        yield Text(tr("The outcome"), Role.HEADING)
        if not isinstance(words, AwardWords):
            none = tr("No award policy has been set, so this sheet cannot say what would change the outcome.")
            yield tr("The policy cannot be applied yet.") if words else none  # why not may name a reviewer
            return
        ranking, rules = words.decision.ranking, words.decision.rules
        yield Text(_standing(words, row), Role.LEAD)
        amount, currency = words.decision.amount_of(row), self._round.settings.papers.currency
        facts = {
            tr("Verdict"): words.verdict(row),
            tr("Fund"): words.fund(row),
            tr("Amount"): show_money(amount, currency) if amount else "",
            tr("Chance of an award"): words.chance(row),
            tr("Award if no more answers come"): words.at_deadline(row) if words.has_deadline else "",
            tr("Score"): words.score(row),
            tr("Points"): words.points(row, self._columns),
        }
        if len(rules.funds) == 1 and row not in words.decision.rulings:  # or no one rank says how near they came
            places = rules.places[ranking.group[row]]
            facts[tr("Rank")] = tr("{rank:,}, with {places:,} to be awarded", rank=ranking.rank[row], places=places)
        facts[tr("Group")] = words.group(row) or ""
        facts[tr("Known values used")] = "; ".join(
            f"{self._columns[j].label}: {rule.column.reading.show(float(own.best[row]))}"
            for j, rule in rules.columns.items()
            if (own := words.decision.draws.columns[j]).status[row] <= Status.VERIFIED
        )
        yield Facts({name: short(fact, 2 * letters) for name, fact in facts.items() if fact not in ("", NONE)})
        yield Text(tr("What would change the outcome"), Role.HEADING)
        yield from (Text(short(change, letters), Role.BULLET) for change in self._changes[:lines])
        if (more := len(self._changes) - lines) > 0:
            yield Text(plural("And {count:,} more.", "And {count:,} more.", more), Role.BULLET)
        if ranking.rests_on_others[row]:
            yield Text(tr("The cut-off can still move when other applicants’ blanks are verified."), Role.BULLET)
        policy = ". ".join(line.rstrip(".") for line in policy_lines(rules, self._profile, currency))
        yield Text(short(tr("The policy. {rules}.", rules=policy), 5 * letters), Role.NOTE)

    def _what_would_change(self, words: AwardWords) -> Iterator[str]:
        decision, row = words.decision, self._row
        if decision.draws.absent[row]:
            yield tr("Only a correction to the list of applicants could.")
            return
        if row in decision.rulings:
            yield tr("Only a new decision of the office or the committee could.")
            return
        if decision.ranking.ineligible[row]:
            failed = [
                self._columns[j].label
                for j, rule in decision.rules.columns.items()
                if (own := decision.draws.columns[j]).status[row] < Status.ESTIMATED
                and not rule.passes(own.best[[row]])[0]
            ]
            yield tr("No estimate would: a condition of the policy is not met.")
            yield from (tr("Only a correction to {column} could meet it.", column=name) for name in failed)
            return
        asked = decision.requests.columns[decision.requests.rows == row].tolist()
        for name in dict.fromkeys(short(self._columns[j].label, _NAME) for j in asked):
            yield tr("The true value of {column} could change it.", column=name)
        if not decision.ranking.open_cells[row]:
            yield tr("This applicant’s own score uses no estimate, so only a correction can change it.")
        elif not asked:
            yield tr("Whatever this applicant’s missing values turn out to be, they are unlikely to change it.")


def _standing(words: AwardWords, row: int) -> Message:
    ranking = words.decision.ranking
    if row in words.decision.rules.profile.held_back:
        return words.decision.rules.profile.why_left_out(row)
    if words.decision.draws.absent[row]:
        return msg("This row does not compete: it is left out, or the applicant competes under another.")
    if ruling := words.decision.rulings.get(row):  # whose reason may speak of others, and so is left out
        chosen = msg("The committee has given this applicant an award.")
        return chosen if ruling.kind is RulingKind.CHOSEN else msg("This applicant is out of the round.")
    if ranking.verdict[row] == Verdict.TIED:
        return msg("This applicant ties with others for the last award, and the policy does not yet part them.")
    if ranking.verdict[row] == Verdict.PROVISIONAL:
        return msg("This applicant holds an award provisionally, until the missing values are verified.")
    if ranking.ineligible[row]:
        return msg("This applicant is not eligible, by known values.")
    if ranking.verdict[row] == Verdict.INCOMPLETE:
        return msg("This application is incomplete: the policy needs a value that is neither known nor estimated.")
    if ranking.questioned[row]:
        return msg("Whether this applicant gets an award depends on an open question about the list.")
    if not words.rests_on(row):
        if ranking.placed[row]:
            return msg("This applicant gets an award, by known values.")
        return msg("This applicant does not get an award, by known values.")
    if ranking.placed[row]:
        return msg("As the list stands, this applicant gets an award. Estimates play a part in that.")
    return msg("As the list stands, this applicant does not get an award. Estimates play a part in that.")
