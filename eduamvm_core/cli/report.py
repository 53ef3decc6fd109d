"""Write a PDF for the committee and the auditor, or one page about one applicant."""

import argparse
from dataclasses import replace
from pathlib import Path

from eduamvm_core.base.errors import UserError
from eduamvm_core.base.messages import msg, tr
from eduamvm_core.base.table import Table
from eduamvm_core.cli import common
from eduamvm_core.cli.common import Outcome
from eduamvm_core.cli.papers import add_size_option, with_papers
from eduamvm_core.project.storage import is_project
from eduamvm_core.reports.questions import questions_data, row_data
from eduamvm_core.round.actions import fill
from eduamvm_core.round.guard import Output, check_outputs
from eduamvm_core.round.outputs import save_report
from eduamvm_core.round.papers import BATCHES, save_applicant_sheets, sheets_saved


def describe(parser: argparse.ArgumentParser) -> None:
    common.add_reading_options(parser)
    add = parser.add_argument
    where = parser.add_mutually_exclusive_group(required=True).add_argument
    where("-o", "--output", type=Path, metavar="OUT.pdf", help=tr("save the report here"))
    where("--sheets", type=Path, metavar="FOLDER", help=tr("save a sheet for each applicant here"))
    add("--only", choices=list(BATCHES), default="all", help=tr("whose sheets (default: all)"))
    add_size_option(parser)
    add("--row", metavar="N", help=tr("one page about the applicant in this row; with several sheets, such as Law!12"))
    common.add_overwrite_option(parser)


def run(arguments: argparse.Namespace) -> Outcome:
    a, progress = arguments, common.console_progress()
    now = with_papers(common.round_from(a), a)
    if a.sheets and a.row is not None:
        raise UserError(msg("Give --row with -o. --sheets is for a whole batch."))
    if a.sheets:
        paths = save_applicant_sheets(fill(now, progress), a.sheets, a.only, overwrite=a.overwrite, progress=progress)
        return Outcome({"saved": paths, "sha256": now.source.sha256}, str(sheets_saved(paths, a.sheets)))
    check_outputs(now, [(Output.REPORT, a.output)], overwrite=a.overwrite)
    row = _applicant(now.table, a.row) if a.row is not None else None
    now = fill(now, progress)
    if not is_project(a.file):  # being opened and filled just now is no history
        now = replace(now, history=())
    pages = save_report(now, a.output, row, overwrite=a.overwrite, progress=progress)
    data = {"saved": [a.output], "pages": pages, "row": None, "sha256": now.source.sha256}
    data |= {} if row is None else row_data(now.table, row)
    data["questions"] = questions_data(now.table, now.profile)
    return Outcome(data, "\n".join(common.saved_lines([a.output])))


def _applicant(table: Table, name: str) -> int:
    if (row := table.rows_by_name().get(name.strip())) is None:
        raise UserError(
            msg(
                "There is no applicant in row {row}. The table runs from row {first} to row {last}.",
                row=name,
                first=table.row_name(0),
                last=table.row_name(len(table) - 1),
            )
        )
    return row
