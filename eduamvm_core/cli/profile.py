"""Show each column's kind, blanks and severity, and the method that the rules give it."""

import argparse

from eduamvm_core.base.messages import figure, tr
from eduamvm_core.base.status import Status
from eduamvm_core.cli.common import Outcome, add_reading_options, round_from
from eduamvm_core.methods.registry import label
from eduamvm_core.reports.joins import join_data
from eduamvm_core.reports.questions import questions_data
from eduamvm_core.reports.result_table import ResultTable
from eduamvm_core.selection.rules import plan_by_rules
from eduamvm_core.settings.terms import title


def describe(parser: argparse.ArgumentParser) -> None:
    add_reading_options(parser)


def run(arguments: argparse.Namespace) -> Outcome:
    now = round_from(arguments)
    layout = now.table.layout
    assert layout
    pairs = list(zip(now.profile.columns, plan_by_rules(now.profile, now.settings), strict=True))
    columns = [
        {
            "name": column.name,
            "kind": column.kind,
            "missing": column.missing,
            "not_applicable": column.count(Status.NOT_APPLICABLE),
            "suspect": column.count(Status.SUSPECT),
            "severity": column.severity,
            "category": column.category,
            "category_is_guess": column.category_is_guess,
            "sensitive": column.sensitive,
            "estimated": column.estimated,
            "learned_from": column.learned_from,
            "rule_method": choice.rule_method if column.count(Status.BLANK) else None,
            "reason": str(choice.why),
            "notes": [str(note.text) for note in column.notes],
        }
        for column, choice in pairs
    ]
    rows = [
        [
            column.name,
            title(column.kind),
            title(column.category) + "?" * column.category_is_guess if choice.rule_method else "",
            title(column.severity),
            str(label(choice.method)) if column.missing else "",
            figure(column.missing),
        ]
        for column, choice in pairs
    ]
    headings = [tr("Column"), tr("Kind"), tr("Category"), tr("Severity"), tr("Rule's method"), tr("Blanks")]
    notes = [f"{column.name}: {note.text}" for column, _ in pairs for note in column.notes]
    data = {
        "sheet": layout.sheet,
        "sheets": [part.sheet for part in now.table.parts] or list(filter(None, [layout.sheet])),
        "rows": len(now.table),
        "understood": str(layout.summary),
        "columns": columns,
        "joins": join_data(now.dataset),
        "questions": questions_data(now.table, now.profile),
    }
    return Outcome(data, ResultTable(str(layout.summary), headings, rows, 5, "\n".join(notes)).as_text())
