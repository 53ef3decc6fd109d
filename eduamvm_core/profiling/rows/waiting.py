"""Set aside the columns whose blanks come from the sheet's layout, until the user has said what they are."""

from collections.abc import Sequence
from dataclasses import replace

from eduamvm_core.base.table import Table
from eduamvm_core.profiling.distinct_values import DistinctValues
from eduamvm_core.profiling.profile import ColumnProfile
from eduamvm_core.profiling.questions import Question
from eduamvm_core.profiling.rows import as_above, side_table
from eduamvm_core.settings import Settings


def set_layout_aside(
    table: Table, distinct: Sequence[DistinctValues], columns: Sequence[ColumnProfile], settings: Settings
) -> tuple[list[ColumnProfile], list[Question]]:
    """Return the columns with side tables and labels typed once set aside, and the questions about those."""
    if not table.layout:  # a caller's data frame has no layout, and its gaps are gaps
        return list(columns), []
    questions = list(side_table.about_side_tables(table, distinct, columns, settings))
    reasons = {j: side_table.BESIDE for question in questions for j in question.columns}
    for j, column in enumerate(columns):
        own = settings.column(column.name)
        unsaid = j not in reasons and own.as_above is None and own.method is None and not (own.kind and column.set_aside)
        if unsaid and (question := as_above.about_labels(table, j, distinct[j], column)):
            questions.append(question)
            reasons[j] = as_above.WAITING
    return [replace(c, set_aside=reasons[j]) if j in reasons else c for j, c in enumerate(columns)], questions
