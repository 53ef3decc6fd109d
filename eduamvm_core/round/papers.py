"""Write the decision to sign, and the applicants' sheets in a batch. Each file passes the guard first."""

from collections import Counter
from collections.abc import Sequence
from pathlib import Path

from msgspec import structs

from eduamvm_core.awards.award_list import fund_lists
from eduamvm_core.base.errors import UserError
from eduamvm_core.base.messages import Message, msg, plural, sentences, tr
from eduamvm_core.base.progress import SILENT, Progress
from eduamvm_core.base.shortening import as_file_name
from eduamvm_core.reports.award_sheets import as_shown
from eduamvm_core.reports.awards import AwardWords
from eduamvm_core.reports.pdf.writing import write_applicant_sheet, write_decision
from eduamvm_core.results.round import Round
from eduamvm_core.round.actions import revise
from eduamvm_core.round.closing import open_points
from eduamvm_core.round.guard import Output, check_outputs
from eduamvm_core.round.ranking import ranking_if_any
from eduamvm_core.settings.papers import Papers
from eduamvm_core.sheets.atomic import make_folder, write_atomically

BATCHES = {"all": msg("Every applicant"), "winners": msg("The winners"), "others": msg("Those who get no award")}
_NO_POLICY = msg("Nobody has been ranked yet. Set the policy first.")
CHANGE = msg("Change the papers")


def with_new_papers(now: Round, papers: Papers) -> Round:
    """Return the round with other settings for papers. A closed round takes them too, since its decree comes later."""
    return revise(now, CHANGE, structs.replace(now.settings, papers=papers))


def what_is_open(now: Round, words: AwardWords | None = None, progress: Progress = SILENT) -> Message | None:
    """Say why there is no decision to sign yet, or return None if there is one."""
    decision = (words or _ranked(now, progress)).decision
    if decision.is_settled:
        return None
    return sentences([msg("The decision cannot be signed yet."), *open_points(now, decision)])


def save_decision(
    now: Round, path: Path, words: AwardWords | None = None, *, overwrite: bool = False, progress: Progress = SILENT
) -> None:
    """Write the decision as a PDF or a workbook. It ranks first, unless it is given the round's ranking."""
    check_outputs(now, [(Output.DECISION, path)], overwrite=overwrite)
    words = words or _ranked(now, progress.part(0, 0.5))
    if still_open := what_is_open(now, words):
        raise UserError(still_open)
    with write_atomically(path) as file:
        shown = as_shown(words, now.settings.papers)
        write_decision(file, now, shown, path.suffix.lower() == ".xlsx", progress.part(0.5, 1))


def save_applicant_sheets(
    now: Round, folder: Path, batch: str = "all", *, overwrite: bool = False, progress: Progress = SILENT
) -> list[Path]:
    """Write a sheet for each applicant of one of the `BATCHES` into a folder. Returns the files."""
    awards = ranking_if_any(now, progress.part(0, 0.1)) if batch == "all" else _ranked(now, progress.part(0, 0.1))
    rows = [row for row in range(len(now.table)) if row not in now.table.left_out]
    if isinstance(awards, AwardWords):
        winners = {row for fund in fund_lists(awards.decision) for row in fund.winners.tolist()}
        counted = awards.decision.draws.counted
        rows = [
            row for row in rows if counted[row] == row and batch in ("all", "winners" if row in winners else "others")
        ]
    paths = [folder / f"{name}.pdf" for name in _file_names(now, rows)]
    check_outputs(now, [(Output.REPORT, path) for path in paths], overwrite=overwrite)
    make_folder(folder)
    for row, path in progress.part(0.1, 1).over(list(zip(rows, paths, strict=True)), msg("Writing the sheets")):
        with write_atomically(path) as file:
            write_applicant_sheet(file, now, awards, row)
    return paths


def sheets_saved(paths: Sequence[Path], folder: Path) -> Message:
    """Say what a batch has written."""
    return plural(
        "Saved {count:,} sheet in {folder}.", "Saved {count:,} sheets in {folder}.", len(paths), folder=str(folder)
    )


def _ranked(now: Round, progress: Progress) -> AwardWords:
    words = ranking_if_any(now, progress)
    if not isinstance(words, AwardWords):
        raise UserError(words or _NO_POLICY)
    return words


def _file_names(now: Round, rows: Sequence[int]) -> list[str]:
    """Namesakes get their row too, in brackets, which no name has. Some systems ignore capitals."""
    names = [as_file_name(now.dataset.identity.label(row)) for row in rows]
    taken = Counter(name.casefold() for name in names)
    return [
        name
        if name and taken[name.casefold()] == 1
        else f"{name} ({as_file_name(tr('Row {row}', row=now.table.row_name(row)))})".strip()
        for name, row in zip(names, rows, strict=True)
    ]
