"""Write a PDF for the committee and the auditor, or one page about one applicant."""

import argparse
from dataclasses import replace
from pathlib import Path

import numpy as np

from eduamvm_core.base.errors import UserError
from eduamvm_core.base.messages import msg, tr
from eduamvm_core.base.table import Table
from eduamvm_core.cli import common
from eduamvm_core.cli.common import Outcome
from eduamvm_core.project import is_project
from eduamvm_core.project.reporting import subject_of
from eduamvm_core.reports.pdf.writing import check_report_name, write_applicant_sheet, write_report
from eduamvm_core.sheets.atomic import refuse_to_overwrite


def describe(parser: argparse.ArgumentParser) -> None:
    common.add_reading_options(parser)
    add = parser.add_argument
    add("-o", "--output", type=Path, required=True, metavar="OUT.pdf", help=tr("save the report here"))
    add("--row", type=common.whole_number(1), metavar="N", help=tr("one page about the applicant in this row"))


def run(arguments: argparse.Namespace) -> Outcome:
    a, progress = arguments, common.console_progress()
    check_report_name(a.output)
    project = common.project_from(a)
    if not is_project(a.file):  # being opened just now is no history
        project = replace(project, history=())
    refuse_to_overwrite(a.file, a.output)
    row = _applicant(project.opened.table, a.row) if a.row else None
    subject = subject_of(project, progress)
    if row is None:
        pages = write_report(a.output, subject, progress)
    else:
        pages = write_applicant_sheet(a.output, subject, row, progress)
    data = {"saved": [a.output], "pages": pages, "row": a.row, "sha256": subject.source.sha256}
    return Outcome(data, tr("Saved {file}", file=a.output))


def _applicant(table: Table, number: int) -> int:
    numbers = table.row_numbers
    if number not in numbers:
        raise UserError(
            msg(
                "There is no applicant in row {row}. The table runs from row {first} to row {last}.",
                row=number,
                first=numbers[0],
                last=numbers[-1],
            )
        )
    return int(np.searchsorted(numbers, number))
