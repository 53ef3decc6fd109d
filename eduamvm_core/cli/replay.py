"""Work out a project's results again, say whether they are identical, and save the filled spreadsheet."""

import argparse
from pathlib import Path

from eduamvm_core import __version__
from eduamvm_core.base.messages import tr
from eduamvm_core.cli import common
from eduamvm_core.cli.common import Outcome
from eduamvm_core.project import load_project
from eduamvm_core.round.replay import replay
from eduamvm_core.sheets.atomic import refuse_to_overwrite
from eduamvm_core.sheets.saving import check_destination
from eduamvm_core.round.actions import save_filled


def describe(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("project", type=Path, metavar="P.eduamvm", help=tr("a saved project"))
    add("-o", "--output", type=Path, required=True, metavar="OUT", help=tr("its ending chooses the format"))


def run(arguments: argparse.Namespace) -> Outcome:
    progress = common.console_progress()
    project = load_project(arguments.project, progress)
    for source in (arguments.project, project.opened.source.path):
        refuse_to_overwrite(source, arguments.output)
    check_destination(arguments.output, project.opened.table)
    again = replay(project, progress)
    saved = save_filled(project.opened, again.fills, arguments.output, progress=progress)
    for note in saved.notes:
        common.warn(note)

    differences = list(map(str, again.differences))
    compared = {"fills": project.fills, "evaluation": project.evaluation, "awards": project.awards}
    data = {
        "identical": not differences,
        "differences": differences,
        "compared": [name for name, stored in compared.items() if stored],
        "stored_by": project.program,
        "saved": saved.paths,
    }
    verdict = tr("The results are identical to the stored ones.")
    if differences:
        verdict = tr(
            "The results differ from the stored ones. Version {old} saved the project, and this is version {new}.",
            old=project.program,
            new=__version__,
        )
    return Outcome(data, "\n".join([verdict, *differences, *(tr("Saved {file}", file=path) for path in saved.paths)]))
