"""Fill the blanks, and save the same spreadsheet with an audit of what was done."""

import argparse
from pathlib import Path

from msgspec.structs import replace

from eduamvm_core.base.errors import UserError
from eduamvm_core.base.messages import msg, tr
from eduamvm_core.cli import common
from eduamvm_core.cli.common import Outcome
from eduamvm_core.methods.registry import METHODS
from eduamvm_core.project import Project, save_project
from eduamvm_core.results.history import entry, saving, settings_changes
from eduamvm_core.project.storage import check_project_name
from eduamvm_core.reports.completed import check_completed_name
from eduamvm_core.reports.summary import fill_summary
from eduamvm_core.settings import Strategy
from eduamvm_core.sheets.atomic import refuse_to_overwrite
from eduamvm_core.sheets.audit.csv_sidecar import audit_path_beside
from eduamvm_core.sheets.saving import check_destination
from eduamvm_core.round.actions import export_completed, fill_blanks, save_filled


def describe(parser: argparse.ArgumentParser) -> None:
    common.add_reading_options(parser)
    add = parser.add_argument
    add("-o", "--output", type=Path, required=True, metavar="OUT", help=tr("its ending chooses the format"))
    add("--strategy", choices=[strategy.value for strategy in Strategy], help=tr("default: tested"))
    add("--method", choices=METHODS, metavar="ID", help=tr("one for every column: {ids}", ids=", ".join(METHODS)))
    add("--audit", type=Path, metavar="CSV", help=tr("also write the audit here"))
    add("--project", type=Path, metavar="P.eduamvm", help=tr("also save a project here"))
    add("--completed", type=Path, metavar="CSV", help=tr("also write completed tables of plausible values here"))
    add("-m", type=common.whole_number(1, 1000), default=20, metavar="M", help=tr("how many of those (default: 20)"))
    add("--overwrite-source", action="store_true", help=tr("allow OUT to be FILE itself"))


def _check_names(a: argparse.Namespace) -> None:
    """Before any work, so that a bad name leaves nothing half done."""
    audits = [a.audit, audit_path_beside(a.output) if a.output.name else None]
    refuse_to_overwrite(a.file, None if a.overwrite_source else a.output, a.completed, *audits)
    if a.project:
        check_project_name(a.project)
        if a.audit and a.audit.resolve() == a.project.resolve():
            raise UserError(msg("The project and the audit need names of their own."))
    if a.completed:
        check_completed_name(a.completed)
        if a.completed.resolve() in [path.resolve() for path in (a.output, *audits) if path]:
            raise UserError(msg("The completed tables need a different name from the spreadsheet and its audit."))


def run(arguments: argparse.Namespace) -> Outcome:
    a, progress = arguments, common.console_progress()
    start = common.project_from(a)
    opened, settings = start.opened, start.settings
    _check_names(a)
    check_destination(a.output, opened.table)
    settings = replace(settings, **common.given(strategy=a.strategy and Strategy(a.strategy), method=a.method))
    fills = fill_blanks(opened.profile, settings, progress)
    saved = save_filled(opened, fills, a.output, a.audit, progress)
    paths = list(saved.paths)
    if a.completed:
        export_completed(opened, fills, a.completed, a.m, settings.seed, progress)
        paths.append(a.completed)
    if a.project:
        history = (*start.history, entry(msg("Fill"), settings_changes(start.settings, settings)), saving(a.output))
        project = Project(opened, settings, start.verified, fills, start.evaluation, history=history)
        save_project(project, a.project, progress)
        paths.append(a.project)
    for note in saved.notes:
        common.warn(note)

    columns = [
        {
            "name": column.name,
            "method": choice.method if choice.fills and fills.count(j) else None,
            "rule_method": choice.rule_method,
            "reason": str(choice.why),
            "filled": fills.count(j),
            "evidence": dict(choice.evidence),
        }
        for j, (column, choice) in enumerate(zip(opened.profile.columns, fills.plan, strict=True))
    ]
    data = {
        "filled": fills.total,
        "left_blank": opened.profile.missing - fills.total,
        "saved": paths,
        "columns": columns,
    }
    reasons = [
        f"{c.name}: {choice.why}" for c, choice in zip(opened.profile.columns, fills.plan, strict=True) if c.missing
    ]
    saved_lines = [tr("Saved {file}", file=path) for path in paths]
    return Outcome(data, "\n".join([str(fill_summary(opened.profile, fills)), *reasons, *saved_lines]))
