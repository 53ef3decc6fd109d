"""All that the office knows of one applicant. Unlike their sheet it is not for handing over, and withholds nothing."""

from collections.abc import Iterator

import numpy as np

from eduamvm_core.awards.award_list import fund_lists
from eduamvm_core.base.arrays import Floats
from eduamvm_core.base.messages import figure, tr
from eduamvm_core.base.status import Status
from eduamvm_core.base.table import Mark
from eduamvm_core.dataset.shown import known_text
from eduamvm_core.imputation.reasons import Reasons, describe_chances
from eduamvm_core.reports.awards import NONE, STATUS_WORDS, AwardWords
from eduamvm_core.reports.policy import scoring
from eduamvm_core.reports.result_table import ResultTable
from eduamvm_core.results.history import lines_about
from eduamvm_core.results.round import Round
from eduamvm_core.sheets.addresses import describe_origin

_CHANCES = 3  # of a category's answers


class ApplicantView:
    """The applicant in the table's `row`. `words` is the ranking of this very round, if it has one."""

    def __init__(self, now: Round, words: AwardWords | None, row: int) -> None:
        self._round, self._words, self._row = now, words, row
        self._reasons = Reasons(now.profile, now.fills) if now.fills else None

    def standing(self) -> list[str]:
        """Return the decision on them if there is one, their outcome, and their award or turn among the reserves."""
        words, row, ruling = self._words, self._row, self._round.rulings.get(self._row)
        parts = [str(ruling.words)] if ruling else []
        if not words:
            return parts
        if not ruling:
            parts.append(words.verdict(row))
        for fund in fund_lists(words.decision):
            named = f"{fund.name}: " if fund.name else ""
            if row in fund.winners:
                parts.append(named + tr("On the list of winners"))
            parts += [named + tr("Reserve {turn:,}", turn=at + 1) for at in np.flatnonzero(fund.reserves == row)]
        if not ruling and not words.decision.draws.absent[row]:
            parts.append(tr("Rank {rank:,}", rank=words.decision.ranking.rank[row]))
            parts.append(tr("Chance of an award: {chance}", chance=words.chance(row)))
        return parts

    def tables(self) -> list[ResultTable]:
        """Return their points, what to ask them, their history and their cells, leaving out what is empty."""
        ranked = [self._points(self._words), self._to_ask(self._words)] if self._words else []
        return [table for table in (*ranked, self._history(), *self._cells()) if table.rows]

    def _points(self, words: AwardWords) -> ResultTable:
        row, decision, lines = self._row, words.decision, []
        ranking, spec = decision.ranking, f".{words.decimals}f"
        if not decision.draws.absent[row]:
            shown = adding_up(np.array([own[row] for own in ranking.points.values()]), words.decimals)
            for j, points in zip(ranking.points, shown.tolist(), strict=True):
                rule = decision.rules.columns[j]
                how = "; ".join(
                    tr(
                        "weight {weight:g}: {how}",
                        weight=own.weight,
                        how=scoring(rule.column, own, decision.rules.policy.scaling),
                    )
                    for own in rule.criteria
                )
                lines.append([rule.column.label, self._value(j), how, figure(points, spec)])
            low, high = figure(ranking.low[row], spec), figure(ranking.high[row], spec)
            spread = "" if low == high else tr("from {low} to {high}", low=low, high=high)
            lines.append([tr("Score"), spread, "", figure(shown.sum(), spec)])
        caption = tr("An estimate gets the average points of its plausible values. A cell without one gets the lowest.")
        headings = [tr("Criterion"), tr("Value"), tr("How it scores"), tr("Points")]
        return ResultTable(tr("Points"), headings, lines, 3, caption if ranking.open_cells[row] else "")

    def _to_ask(self, words: AwardWords) -> ResultTable:
        requests, columns = words.decision.requests, self._round.profile.columns
        lines = [
            [columns[own.column].label, words.now(own), words.what_it_decides(own, brief=True)]
            for own in requests[np.flatnonzero(requests.rows == self._row)]
        ]
        return ResultTable(tr("What to ask them"), [tr("Column"), tr("For now"), tr("What it decides")], lines, 3)

    def _history(self) -> ResultTable:
        lines = [
            [f"{step.when.astimezone():%Y-%m-%d %H:%M}", step.who, str(line)]
            for step, line in lines_about(self._round.history, self._round.dataset, self._row)
        ]
        return ResultTable(tr("History"), [tr("When"), tr("Who"), tr("What")], lines[::-1], 3)

    def _cells(self) -> Iterator[ResultTable]:
        facts, others = [], []
        for j, column in enumerate(self._round.profile.columns):
            if self._status(j) in (Status.KNOWN, Status.VERIFIED, Status.LEFT_OUT):
                facts.append([column.label, self._written(j), self._source(j)])
            elif column.missing < len(column.states):
                others.append([column.label, self._value(j), *self._doubt(j)])
        caption = tr(
            "An estimate is not a fact: a true value replaces it. A range holds the true value about 9 times in 10."
        )
        headings = [tr("Column"), tr("For now"), tr("Likely range"), tr("Why")]
        yield ResultTable(tr("Estimates and blanks"), headings, others, 4, caption)
        yield ResultTable(tr("Facts"), [tr("Column"), tr("Value"), tr("Source")], facts, 3)

    def _status(self, j: int) -> Status:
        return Status(self._round.statuses(j, slice(self._row, self._row + 1))[0])

    def _written(self, j: int) -> str:
        return known_text(self._round.table.columns[j], self._round.profile.columns[j], self._row)

    def _value(self, j: int) -> str:
        status, show = self._status(j), self._round.profile.columns[j].reading.show
        if status is Status.KNOWN:
            return self._written(j)
        account = self._reasons.account(self._row, j) if self._reasons and status in _FILLED else None
        value = show(account.value) if account and account.value is not None else self._written(j)
        return f"{value} ({STATUS_WORDS[status]})" if value else str(STATUS_WORDS[status]).capitalize()

    def _doubt(self, j: int) -> tuple[str, str]:
        column = self._round.profile.columns[j]
        if suspect := column.suspects.get(self._row):
            return NONE, str(suspect.reason)
        if not self._reasons or column.states[self._row] not in (
            Status.BLANK,
            Status.NOT_APPLICABLE,
            Status.CALCULATED,
        ):
            return NONE, ""
        account, show = self._reasons.account(self._row, j), column.reading.show
        doubt = NONE
        if account.range:
            doubt = tr("from {low} to {high}", low=show(account.range[0]), high=show(account.range[1]))
        elif account.chances:
            doubt = str(describe_chances([(show(level), chance) for level, chance in account.chances[:_CHANCES]]))
        return doubt, str(account.reason)

    def _source(self, j: int) -> str:
        origin = self._round.dataset.origin(self._row, j)
        if self._round.table.columns[j].marks[self._row] & Mark.VERIFIED.value:
            if origin:
                return tr("The true value, from {place}.", place=describe_origin(origin))
            return tr("Entered as the true value.")
        return str(describe_origin(origin)) if origin else tr("Worked out from other cells")


_FILLED = (Status.ESTIMATED, Status.DEDUCED, Status.CALCULATED)


def adding_up(points: Floats, decimals: int) -> Floats:
    """Round points so that they add up to their rounded sum. Those nearest to the next digit are rounded up."""
    unit = 10**decimals
    exact = (points * unit).round(6)  # or 0.29 would be 28.999… hundredths
    shown = np.floor(exact)
    lacking = round(round(float(points.sum().round(10)), decimals) * unit - shown.sum())
    shown[np.argsort(shown - exact, kind="stable")[:lacking]] += 1
    return np.asarray(shown / unit)
