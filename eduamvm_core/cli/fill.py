"""Fill the blanks, and save the same spreadsheet with an audit of what was done."""

import argparse
from pathlib import Path

from eduamvm_core.base.messages import tr
from eduamvm_core.cli import common
from eduamvm_core.cli.common import Outcome
from eduamvm_core.methods.registry import METHODS
from eduamvm_core.reports.answer_checks import explained_plan
from eduamvm_core.reports.joins import join_data
from eduamvm_core.reports.questions import questions_data
from eduamvm_core.reports.summary import fill_summary
from eduamvm_core.round import outputs
from eduamvm_core.round.actions import fill
from eduamvm_core.round.changes import noted
from eduamvm_core.round.guard import Output, check_outputs
from eduamvm_core.settings import Strategy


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
    common.add_marks_option(parser)
    common.add_overwrite_option(parser)


def run(arguments: argparse.Namespace) -> Outcome:
    a, progress = arguments, common.console_progress()
    now = common.round_from(a, strategy=a.strategy and Strategy(a.strategy), method=a.method)
    over_source = a.overwrite_source and a.output.resolve() == now.source.path.resolve()
    files = {
        Output.SPREADSHEET: a.output,
        Output.AUDIT: a.audit,
        Output.COMPLETED: a.completed,
        Output.PROJECT: a.project,
    }
    check_outputs(now, files.items(), overwrite=True)  # the names, before any work
    check_outputs(now, (files | {Output.SPREADSHEET: None} if over_source else files).items(), overwrite=a.overwrite)
    now = fill(now, progress)
    saved = outputs.save_spreadsheet(
        now, a.output, a.audit, marks=a.marks, overwrite=a.overwrite or over_source, progress=progress
    )
    if a.completed:
        outputs.save_completed(now, a.completed, a.m, overwrite=a.overwrite, progress=progress)
    if a.project:
        outputs.save_project(
            noted(now, outputs.saving_step(a.output)), a.project, overwrite=a.overwrite, progress=progress
        )
    paths, fills = [*saved.paths, *filter(None, (a.completed, a.project))], now.filled
    for note in saved.notes:
        common.warn(note)

    explained = list(zip(now.profile.columns, explained_plan(now), strict=True))
    columns = [
        {
            "name": column.name,
            "method": choice.method if choice.fills and fills.count(j) else None,
            "rule_method": choice.rule_method,
            "reason": str(choice.why),
            "filled": fills.count(j),
            "evidence": dict(choice.evidence),
        }
        for j, (column, choice) in enumerate(explained)
    ]
    data = {
        "filled": fills.total,
        "left_blank": now.profile.missing - fills.total,
        "saved": paths,
        "columns": columns,
        "joins": join_data(now.dataset),
        "questions": questions_data(now.table, now.profile),
    }
    reasons = [f"{column.label}: {choice.why}" for column, choice in explained if column.missing]
    return Outcome(data, "\n".join([str(fill_summary(now.profile, fills)), *reasons, *common.saved_lines(paths)]))
