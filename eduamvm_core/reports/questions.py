"""A file's open questions in words, with the rows that each is about."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from eduamvm_core.base.arrays import Ints
from eduamvm_core.base.messages import Message, msg, plural, tr
from eduamvm_core.base.shortening import short, short_labels
from eduamvm_core.base.table import SHEET_SPAN, Table
from eduamvm_core.profiling.profile import Profile
from eduamvm_core.profiling.questions import Question, Topic
from eduamvm_core.reports.result_table import Lines, ResultTable
from eduamvm_core.sheets.grid import display
from eduamvm_core.sheets.shown import as_shown

_MOST_ROWS = 500
_MOST_COLUMNS = 30
_HEADING, _CELL = 28, 40  # characters


def questions_summary(questions: Sequence[Question]) -> Message:
    """One sentence on how much there is to check."""
    if not questions:
        return msg("Nothing in this file needs checking.")
    return plural("{count:,} question about this file.", "{count:,} questions about this file.", len(questions))


def row_data(table: Table, row: int) -> dict[str, Any]:
    """Where a row is, as the commands' JSON gives it. Its sheet is named if there are several."""
    sheet, number = table.place(row)
    return {"row": number, "sheet": sheet} if table.parts else {"row": number}


def questions_data(table: Table, profile: Profile) -> list[dict[str, Any]]:
    """The open questions, as the commands' JSON gives them."""
    return [
        {
            "topic": question.topic.value,
            "column": table.columns[question.columns[0]].name if question.columns else None,
            "columns": [table.columns[j].name for j in question.columns],
            "rows": (table.row_numbers[question.rows] % SHEET_SPAN).tolist(),
            **({"sheets": [table.place(row)[0] for row in question.rows.tolist()]} if table.parts else {}),
            "text": str(question.text),
            "answers": [str(option.label) for option in question.options],
        }
        for question in profile.questions
    ]


def example_rows(profile: Profile, question: Question) -> Ints:
    """The first rows that a question is about. One person's rows come together."""
    rows = question.rows
    if question.topic is Topic.DUPLICATES:
        rows = rows[np.argsort(profile.person[rows], kind="stable")]
    return rows[:_MOST_ROWS]


def examples(table: Table, profile: Profile, question: Question) -> ResultTable:
    """Tabulate `example_rows`, with who they are and the cells in question, each followed by any proposed value."""
    rows = example_rows(profile, question)
    columns = list(dict.fromkeys([*profile.naming.columns, *_telling_columns(table, profile, question, rows)]))
    columns = columns[:_MOST_COLUMNS]
    proposed = next((option.cells for option in question.options if option.cells), question.offered)

    def cell(row: int, j: int) -> str:
        typed = short(as_shown(table.columns[j], row), _CELL)
        new = short(display(proposed.get((row, j))), _CELL)
        return f"{typed}  →  {new}" if new and new != short(display(table.columns[j].cell(row)), _CELL) else typed

    def line(row: int) -> list[str]:
        return [table.row_name(row), *(cell(int(row), j) for j in columns)]

    labels = [profile.columns[j].label for j in columns]
    headings = [tr("Row"), *short_labels(labels, _HEADING)]
    explanations = dict(zip(headings[1:], (profile.columns[j].name for j in columns), strict=True))
    return ResultTable(tr("The rows in question"), headings, Lines(rows, line), len(headings), "", explanations)


def _telling_columns(table: Table, profile: Profile, question: Question, rows: Ints) -> list[int]:
    """Choose the columns to show for a question: for repeated applicants, those in which their rows differ."""
    every = range(len(table.columns))
    if question.topic is Topic.DUPLICATES:
        return [
            j for j in every if (table.columns[j].cells(rows) != table.columns[j].cells(profile.person[rows])).any()
        ]
    return list(question.columns if question.topic is not Topic.ROWS else every)
