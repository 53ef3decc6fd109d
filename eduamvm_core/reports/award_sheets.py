"""The ranked list and the request sheet as workbooks."""

import sys
from collections.abc import Callable, Iterable, Iterator
from copy import copy
from functools import cache
from math import isnan
from pathlib import Path

import numpy as np

from eduamvm_core.awards.verify import Request, Requests, first_applicants
from eduamvm_core.base.arrays import Floats, Ints
from eduamvm_core.base.messages import msg, tr
from eduamvm_core.base.progress import SILENT, Progress
from eduamvm_core.base.status import Status
from eduamvm_core.base.table import Cell
from eduamvm_core.dataset.request_sheet import ANSWER, ASKED, CHECK, ROW, is_own_heading
from eduamvm_core.dataset.shown import Shown
from eduamvm_core.reports.award_summary import at_the_deadline, cautions, conclusion, first_cautions, how_ranked
from eduamvm_core.reports.awards import STATUS_WORDS, AwardWords
from eduamvm_core.reports.policy import policy_lines
from eduamvm_core.settings.papers import Papers
from eduamvm_core.sheets.atomic import write_atomically
from eduamvm_core.sheets.edits import WIDTH_SAMPLE, column_widths
from eduamvm_core.sheets.exports import write_csv, write_xlsx
from eduamvm_core.sheets.formats.xlsx.styled import styled_workbook

Rows = Iterator[Iterable[Cell]]
RANKING_SHEET, POLICY_SHEET = msg("Ranking"), msg("Policy")
DECISION_SHEETS = msg("Decision"), msg("Scores"), msg("Scales")
_ROWS_AT_ONCE = 2000
_ANSWER_WIDTH = 28  # characters


def as_shown(words: AwardWords, papers: Papers) -> AwardWords:
    """Return the same ranking, with each applicant's columns as the settings for papers ask."""
    shown = copy(words)
    shown.identity = Shown(words.table, words.decision.rules.profile, papers)
    return shown


def export_ranking(destination: Path, words: AwardWords, progress: Progress = SILENT) -> None:
    """Save the ranked list, and beside it the policy, as a workbook."""
    write_xlsx(destination, {str(RANKING_SHEET): _ranking(words, progress), str(POLICY_SHEET): _about(words)})


def export_requests(destination: Path, words: AwardWords, applicants: int, progress: Progress = SILENT) -> None:
    """Save the request sheet for the first so many applicants on the list to verify."""
    requests = first_applicants(words.decision.requests, applicants)
    rows = _requests(words, progress.over(requests, msg("Saving")), words.identity.check_codes(requests.rows))
    if destination.suffix.lower() == ".csv":
        write_csv(destination, rows)
    else:
        _write_with_drop_downs(destination, words, requests, [list(row) for row in rows])


def _write_with_drop_downs(destination: Path, words: AwardWords, requests: Requests, rows: list[list[Cell]]) -> None:
    """The answers on offer lie on a hidden sheet, since a list in the cell itself can hold no comma."""
    columns, answer_at = words.decision.rules.profile.columns, rows[0].index(str(ANSWER))
    offered = [j for j in np.unique(requests.columns).tolist() if columns[j].kind.has_levels]
    names = [tr("Requests"), *[tr("Possible answers")] * bool(offered)]
    with write_atomically(destination) as file, styled_workbook(file, names) as (sheet, *hidden):
        sheet.put_row(0, rows[0], bold=True)
        for line, row in enumerate(rows[1:], 1):
            sheet.put_row(line, row)
        sheet.set_widths(column_widths(rows[:WIDTH_SAMPLE]) | {answer_at: _ANSWER_WIDTH})
        sheet.set_page(None, headed=True)
        for lists in hidden:
            lists.hide()
            for k, j in enumerate(offered):
                levels = columns[j].reading.levels
                for i, level in enumerate(levels):
                    lists.put(i, k, level.label)
                for line in np.flatnonzero(requests.columns == j).tolist():
                    sheet.offer(line + 1, answer_at, f"={lists.down(k, 0, len(levels) - 1)}")


def _ranking(words: AwardWords, progress: Progress) -> Rows:
    rules, ranking = words.decision.rules, words.decision.ranking
    names = [rule.column.name for rule in rules.columns.values()]
    yield [
        *([tr("Group")] if rules.group_by is not None else []),
        *(tr("Rank"), *words.identity.headings, str(ROW), tr("Gets an award"), tr("Verdict"), tr("Chance (%)")),
        *_award_columns(words),
        *(tr("Rests on an estimate"), tr("Score"), tr("Score from"), tr("Score to")),
        *(tr("Award at the deadline"), tr("Score at the deadline")),
        *(tr("{column}: points", column=rules.columns[j].column.name) for j in ranking.points),
        *(text for name in names for text in (name, tr("{column}: source", column=name))),
    ]
    for start in progress.over(range(0, len(ranking.order), _ROWS_AT_ONCE), msg("Saving")):
        yield from zip(*_ranking_columns(words, ranking.order[start : start + _ROWS_AT_ONCE]), strict=True)


def _ranking_columns(words: AwardWords, rows: Ints) -> Iterator[Iterable[Cell]]:
    rules, ranking, draws = words.decision.rules, words.decision.ranking, words.decision.draws
    each = rows.tolist()
    if rules.group_by is not None:
        yield map(words.group, each)
    yield _numbers(ranking.rank[rows])
    yield from zip(*map(words.identity.cells, each), strict=True)
    yield map(words.table.row_cell, each)
    rests_on = list(map(words.unknown_cells, each))
    yield map(cache(_place), ranking.placed[rows].tolist(), map(bool, rests_on))
    yield map(words.verdict, each)
    yield [round(100 * chance, 1) for chance in ranking.chance[rows].tolist()]
    yield from (map(cell, each) for cell in _award_columns(words).values())
    yield rests_on

    def scores(figures: Floats) -> list[float | None]:
        return _numbers(np.where(draws.absent[rows], np.nan, figures[rows].round(words.decimals + 2)))

    yield from map(scores, (ranking.score, ranking.low, ranking.high))
    yield map(words.at_deadline, each)
    yield from map(scores, (ranking.deadline.score, *ranking.points.values()))
    sources = {status: str(word) for status, word in STATUS_WORDS.items()}
    for j, rule in rules.columns.items():
        values, reading = _numbers(draws.columns[j].best[rows]), rule.column.reading
        yield [None if value is None else reading.show(value) for value in values] if reading.levels else values
        yield [sources[status] for status in draws.columns[j].status[rows].tolist()]


def _award_columns(words: AwardWords) -> dict[str, Callable[[int], Cell]]:
    """The fund and the amount, where the policy has them."""
    funds = words.decision.rules.policy.funds_in_full
    columns: dict[str, Callable[[int], Cell]] = {tr("Fund"): words.fund} if funds[0].name else {}
    return columns | ({tr("Amount"): words.decision.amount_of} if any(fund.amount for fund in funds) else {})


def _numbers(values: Floats | Ints) -> list[float | None]:
    return [None if isnan(value) else value for value in values.astype(float).tolist()]


def _place(placed: bool, estimated: bool) -> str:
    if estimated:
        return tr("Yes, on an estimate") if placed else tr("No, on an estimate")
    return tr("Yes") if placed else tr("No")


def _papers(words: AwardWords) -> Papers:
    return words.identity.papers if isinstance(words.identity, Shown) else Papers()


def _for_now(words: AwardWords, request: Request) -> str:
    """Under blind review a stray word in a cell is not quoted, since it may be a name that slipped a column."""
    typed = words.table.columns[request.column].cell(request.row)
    suspect = words.decision.rules.profile.columns[request.column].states[request.row] == Status.SUSPECT
    if _papers(words).blind and suspect and isinstance(typed, str) and any(map(str.isalpha, typed)):
        return tr("Suspect: {value}", value=tr("Withheld"))
    return words.now(request)


def _about(words: AwardWords) -> Rows:
    decision = words.decision
    papers = _papers(words)
    for text in (
        conclusion(decision),
        *filter(None, [at_the_deadline(decision)]),
        *([first_cautions(decision, sys.maxsize)] if papers.blind else cautions(decision)),  # they may quote names
        "",
        *policy_lines(decision.rules, currency=papers.currency),
        "",
        how_ranked(decision),
    ):
        yield [text]


def _requests(words: AwardWords, requests: Iterable[Request], codes: list[str]) -> Rows:
    yield [
        *(f"{name} (2)" if is_own_heading(name) else name for name in words.identity.headings),
        str(ROW),
        str(ASKED),
        str(ANSWER),
        tr("For now"),
        tr("What it decides"),
        tr("Verdict"),
        str(CHECK),
    ]
    for request, code in zip(requests, codes, strict=True):
        who: list[Cell] = [*words.identity.cells(request.row), words.table.row_cell(request.row)]
        asked = words.table.columns[request.column].name
        for_now = _for_now(words, request)
        yield [*who, asked, None, for_now, words.what_it_decides(request), words.verdict(request.row), code]
