"""Work out a project's results again, say whether they are identical, and save the filled spreadsheet."""

import argparse
from pathlib import Path

from eduamvm_core import __version__
from eduamvm_core.base.messages import tr
from eduamvm_core.cli import common
from eduamvm_core.cli.common import Outcome
from eduamvm_core.round.actions import open_project
from eduamvm_core.round.guard import Output, check_outputs
from eduamvm_core.round.outputs import save_spreadsheet
from eduamvm_core.round.replay import replay


def describe(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("project", type=Path, metavar="P.eduamvm", help=tr("a saved project"))
    add("-o", "--output", type=Path, required=True, metavar="OUT", help=tr("its ending chooses the format"))
    common.add_marks_option(parser)
    common.add_overwrite_option(parser)


def run(arguments: argparse.Namespace) -> Outcome:
    a, progress = arguments, common.console_progress()
    stored = open_project(a.project, progress)
    check_outputs(stored, [(Output.SPREADSHEET, a.output)], overwrite=a.overwrite)
    again = replay(stored, progress)
    saved = save_spreadsheet(again.round, a.output, marks=a.marks, overwrite=a.overwrite, progress=progress)
    for note in saved.notes:
        common.warn(note)

    differences = list(map(str, again.differences))
    compared = {"fills": stored.fills, "evaluation": stored.evaluation, "awards": stored.outcome}
    data = {
        "identical": not differences,
        "differences": differences,
        "compared": [name for name, result in compared.items() if result],
        "stored_by": stored.program,
        "saved": saved.paths,
    }
    verdict = tr("The results are identical to the stored ones.")
    if differences:
        verdict = tr(
            "The results differ from the stored ones. Version {old} saved the project, and this is version {new}.",
            old=stored.program,
            new=__version__,
        )
    return Outcome(data, "\n".join([verdict, *differences, *common.saved_lines(saved.paths)]))
