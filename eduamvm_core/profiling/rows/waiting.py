"""Set aside the columns whose blanks come from the sheet's layout, until the user has said what they are."""

from collections.abc import Sequence
from dataclasses import replace

from eduamvm_core.base.messages import msg
from eduamvm_core.base.table import Table
from eduamvm_core.profiling.distinct_values import DistinctValues
from eduamvm_core.profiling.naming import choose_naming
from eduamvm_core.profiling.profile import ColumnProfile
from eduamvm_core.profiling.questions import Question
from eduamvm_core.profiling.rows import as_above, side_table
from eduamvm_core.settings import Settings

_NAMING = msg("Identifiers are neither filled nor learned from.")


def set_layout_aside(
    table: Table, distinct: Sequence[DistinctValues], columns: Sequence[ColumnProfile], settings: Settings
) -> tuple[list[ColumnProfile], list[Question]]:
    """Set aside side tables, labels typed once and the user's own identifier. Return the columns, and any questions."""
    if not table.layout:  # a caller's data frame has no layout, and its gaps are gaps
        return list(columns), []
    questions = list(side_table.about_side_tables(table, distinct, columns, settings))
    reasons = {j: side_table.BESIDE for question in questions for j in question.columns}
    if settings.naming and (j := choose_naming(table, columns, settings.naming).identifier) is not None:
        reasons[j] = _NAMING
    for j, column in enumerate(columns):
        own = settings.column(column.name)
        unsaid = j not in reasons and own.as_above is None and not (own.kind and column.set_aside)
        if unsaid and (question := as_above.about_labels(table, j, distinct[j], column)):
            questions.append(question)
            reasons[j] = as_above.WAITING
    return [replace(c, set_aside=reasons[j]) if j in reasons else c for j, c in enumerate(columns)], questions
