"""The ranked list and the request sheet as workbooks."""

from collections.abc import Iterable, Iterator
from pathlib import Path

import numpy as np

from eduamvm_core.awards.answers import ANSWER, ASKED, ROW
from eduamvm_core.awards.pool import Basis
from eduamvm_core.awards.ranking import Verdict
from eduamvm_core.awards.verify import Request, first_applicants
from eduamvm_core.errors import UserError
from eduamvm_core.messages import msg, tr
from eduamvm_core.progress import SILENT, Progress
from eduamvm_core.reports.awards import BASES, AwardWords, cautions, conclusion
from eduamvm_core.reports.policy import policy_lines
from eduamvm_core.sheets.exports import write_csv, write_xlsx
from eduamvm_core.table import Cell

Rows = Iterator[list[Cell]]


def export_ranking(destination: Path, words: AwardWords, progress: Progress = SILENT) -> None:
    if destination.suffix.lower() != ".xlsx":
        raise UserError(msg("The ranked list is saved as a workbook, so its name has to end in .xlsx."))
    write_xlsx(destination, {tr("Ranking"): _ranking(words, progress), tr("Policy"): _about(words)})


def export_requests(destination: Path, words: AwardWords, applicants: int, progress: Progress = SILENT) -> None:
    """For the first so many applicants on the list to verify."""
    rows = _requests(words, progress.over(first_applicants(words.decision.requests, applicants), msg("Saving")))
    if destination.suffix.lower() == ".csv":
        write_csv(destination, rows)
    elif destination.suffix.lower() == ".xlsx":
        write_xlsx(destination, {tr("Requests"): rows})
    else:
        raise UserError(msg("The request sheet’s name has to end in .xlsx or .csv."))


def _ranking(words: AwardWords, progress: Progress) -> Rows:
    rubric, ranking, pool = words.decision.rubric, words.decision.ranking, words.decision.pool
    columns = [(measure.column, pool.columns[j]) for j, measure in rubric.measures.items()]
    yield [
        *([tr("Group")] if rubric.group_by is not None else []),
        *(tr("Rank"), *words.identity.headings, str(ROW), tr("Gets a place"), tr("Verdict"), tr("Chance (%)")),
        *(tr("Rests on an estimate"), tr("Score"), tr("Score from"), tr("Score to")),
        *(text for own, _ in columns for text in (own.name, tr("{column}: source", column=own.name))),
    ]
    sources = {basis: str(word) for basis, word in BASES.items()}
    scores = np.column_stack([ranking.score, ranking.low, ranking.high]).round(words.decimals + 2).tolist()
    for row in progress.over(ranking.order.tolist(), msg("Saving")):
        line: list[Cell] = [words.group(row)] if rubric.group_by is not None else []
        line += [float(ranking.rank[row]), *words.identity.cells(row), float(words.table.row_numbers[row])]
        rests_on = words.rests_on(row)
        line += [_place(bool(ranking.placed[row]), bool(rests_on)), words.verdict(row)]
        line += [round(100 * float(ranking.chance[row]), 1), rests_on]
        line += [None] * 3 if ranking.verdict[row] == Verdict.INCOMPLETE else scores[row]
        for own, plausible in columns:
            value = float(plausible.best[row])
            cell = None if np.isnan(value) else own.reading.show(value) if own.reading.levels else value
            line += [cell, sources[Basis(plausible.basis[row])]]
        yield line


def _place(placed: bool, estimated: bool) -> str:
    if estimated:
        return tr("Yes, on an estimate") if placed else tr("No, on an estimate")
    return tr("Yes") if placed else tr("No")


def _about(words: AwardWords) -> Rows:
    decision = words.decision
    method = tr(
        "Every blank was given {draws:,} plausible values, and the places were awarded each time. "
        "In means a chance of 95% or more, and Out 5% or less.",
        draws=decision.pool.draws,
    )
    for text in (conclusion(decision), *cautions(decision), "", *policy_lines(decision.rubric), "", method):
        yield [text]


def _requests(words: AwardWords, requests: Iterable[Request]) -> Rows:
    yield [*words.identity.headings, str(ROW), str(ASKED), str(ANSWER), tr("For now"), tr("What it decides")]
    for request in requests:
        who: list[Cell] = [*words.identity.cells(request.row), float(words.table.row_numbers[request.row])]
        asked = words.table.columns[request.column].name
        yield [*who, asked, None, words.now(request), words.what_it_decides(request)]
