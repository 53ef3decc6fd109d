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
from eduamvm_core.project.storage import is_project
from eduamvm_core.round.actions import fill
from eduamvm_core.round.guard import Output, check_outputs
from eduamvm_core.round.outputs import save_report


def describe(parser: argparse.ArgumentParser) -> None:
    common.add_reading_options(parser)
    add = parser.add_argument
    add("-o", "--output", type=Path, required=True, metavar="OUT.pdf", help=tr("save the report here"))
    add("--row", type=common.whole_number(1), metavar="N", help=tr("one page about the applicant in this row"))
    common.add_overwrite_option(parser)


def run(arguments: argparse.Namespace) -> Outcome:
    a, progress = arguments, common.console_progress()
    now = common.round_from(a)
    check_outputs(now, [(Output.REPORT, a.output)], overwrite=a.overwrite)
    row = _applicant(now.table, a.row) if a.row else None
    now = fill(now, progress)
    if not is_project(a.file):  # being opened and filled just now is no history
        now = replace(now, history=())
    pages = save_report(now, a.output, row, overwrite=a.overwrite, progress=progress)
    data = {"saved": [a.output], "pages": pages, "row": a.row, "sha256": now.source.sha256}
    return Outcome(data, "\n".join(common.saved_lines([a.output])))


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
