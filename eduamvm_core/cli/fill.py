"""Fill the blanks, and save the same spreadsheet with an audit of what was done."""

import argparse
from pathlib import Path

from msgspec.structs import replace

from eduamvm_core.cli import common
from eduamvm_core.cli.common import Outcome
from eduamvm_core.errors import UserError
from eduamvm_core.messages import msg, tr
from eduamvm_core.methods.registry import METHODS
from eduamvm_core.reports.completed import check_completed_name
from eduamvm_core.reports.summary import fill_summary
from eduamvm_core.settings import Strategy
from eduamvm_core.sheets.saving import check_destination
from eduamvm_core.sheets.source import audit_path_beside
from eduamvm_core.use_cases import export_completed, fill_blanks, save_filled


def describe(parser: argparse.ArgumentParser) -> None:
    common.add_reading_options(parser)
    add = parser.add_argument
    add("-o", "--output", type=Path, required=True, metavar="OUT", help=tr("its ending chooses the format"))
    add("--strategy", choices=[strategy.value for strategy in Strategy], help=tr("default: tested"))
    add("--method", choices=METHODS, metavar="ID", help=tr("one for every column: {ids}", ids=", ".join(METHODS)))
    add("--audit", type=Path, metavar="CSV", help=tr("also write the audit here"))
    add("--completed", type=Path, metavar="CSV", help=tr("also write completed tables of plausible values here"))
    add("-m", type=common.whole_number(1, 1000), default=20, metavar="M", help=tr("how many of those (default: 20)"))
    add("--overwrite-source", action="store_true", help=tr("allow OUT to be FILE itself"))


def _check_names(a: argparse.Namespace) -> None:
    """Before any work, so that a bad name leaves nothing half done."""
    audits = [a.audit, audit_path_beside(a.output) if a.output.name else None]
    common.refuse_to_overwrite(a.file, None if a.overwrite_source else a.output, a.completed, *audits)
    if a.completed:
        check_completed_name(a.completed)
        if a.completed.resolve() in [path.resolve() for path in (a.output, *audits) if path]:
            raise UserError(msg("The completed tables need a different name from the spreadsheet and its audit."))


def run(arguments: argparse.Namespace) -> Outcome:
    a, progress = arguments, common.console_progress()
    opened, settings = common.opened_with_settings(a)
    _check_names(a)
    check_destination(a.output, opened.table)
    settings = replace(settings, **common.given(strategy=a.strategy and Strategy(a.strategy), method=a.method))
    fills = fill_blanks(opened.profile, settings, progress)
    saved = save_filled(opened, fills, a.output, a.audit, progress)
    paths = list(saved.paths)
    if a.completed:
        export_completed(opened, fills, a.completed, a.m, settings.seed, progress)
        paths.append(a.completed)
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
