"""Tell the user what was decided about a column, and offer the way to overrule it."""

from collections.abc import Iterator, Sequence

import numpy as np

from eduamvm_core.base.arrays import Ints
from eduamvm_core.base.messages import Message, either, listing, msg, plural
from eduamvm_core.base.status import Status
from eduamvm_core.base.table import Mark
from eduamvm_core.profiling.distinct_values import DistinctValues
from eduamvm_core.profiling.profile import ColumnProfile, Note
from eduamvm_core.profiling.value_questions import quoted
from eduamvm_core.settings import ColumnSettings, Kind

_EXAMPLES = 3


def set_aside_reason(kind: Kind, calculated: bool, sensitive: bool) -> Message | None:
    """Returns why a column is neither filled nor learned from, if so."""
    reasons = {
        Kind.EMPTY: msg("The column is empty, so there is nothing to learn from."),
        Kind.IDENTIFIER: msg("Identifiers are neither filled nor learned from."),
        Kind.DATE: msg("Dates are neither filled nor learned from."),
        Kind.TEXT: msg("Names and free text are neither filled nor learned from."),
    }
    if kind in reasons:
        return reasons[kind]
    if calculated:
        return msg("The column is calculated by formulas, so it is neither filled nor learned from.")
    if sensitive:
        return msg(
            "Sensitive answers, such as sex, ethnicity, religion or health, are neither guessed nor used to guess."
        )
    return None


def not_applicable_reason(column: ColumnProfile, columns: Sequence[ColumnProfile]) -> Message:
    """Returns the sentence that says to whom a column does not apply."""
    assert column.applies_unless
    by = columns[column.applies_unless.by]
    terms = {
        "column": column.label,
        "other": by.label,
        "values": either(map(by.reading.show, column.applies_unless.values)),
    }
    if column.applies_unless.certain:
        return msg("{column} does not apply where {other} is {values}.", **terms)
    return msg("{column} seems not to apply where {other} is {values}.", **terms)


def column_notes(
    column: ColumnProfile, answers: DistinctValues, own: ColumnSettings, columns: Sequence[ColumnProfile]
) -> Iterator[Note]:
    if count := column.count(Status.SUSPECT):
        text = plural(
            "{count:,} cell ({examples}) is suspect. It is left as typed and not learned from.",
            "{count:,} cells ({examples}) are suspect. They are left as typed and not learned from.",
            count,
            examples=_examples(answers, np.flatnonzero(column.states == Status.SUSPECT)),
        )
        yield Note(text)
    yield from _reading_notes(column, answers)
    if column.applies_unless:
        text = msg(
            "{reason} {count:,} blanks stay blank.",
            reason=not_applicable_reason(column, columns),
            count=column.count(Status.NOT_APPLICABLE),
        )
        yield Note(text, ((msg("Fill them anyway"), {"always_applies": True}),))
    yield from _spelling_notes(column, answers)


def _reading_notes(column: ColumnProfile, distinct: DistinctValues) -> Iterator[Note]:
    zeros = np.flatnonzero(distinct.rows_of(distinct.among(column.reading.zeros)) & (column.states == Status.KNOWN))
    if len(zeros):
        yield Note(
            plural(
                "{count:,} cell that says {examples} counts as 0.",
                "{count:,} cells that say {examples} count as 0.",
                len(zeros),
                examples=_examples(distinct, zeros),
            )
        )
    if column.kind.is_numeric and distinct.phrases.has_ranks:
        yield Note(msg("A rank such as 95/312 counts as 95, whatever the size of the class."))


def _spelling_notes(column: ColumnProfile, answers: DistinctValues) -> Iterator[Note]:
    marked = np.flatnonzero(column.blank & (answers.of_row >= 0))
    if len(marked):
        text = plural(
            "{count:,} cell that says {examples} counts as blank.",
            "{count:,} cells that say {examples} count as blank.",
            len(marked),
            examples=_examples(answers, marked),
        )
        yield Note(text, ((msg("Leave as typed"), {"blank_markers": (), "suspects": "flag"}),))
    if count := np.count_nonzero(answers.column.marks & Mark.ESTIMATE.value):
        yield Note(
            plural(
                "{count:,} cell is an estimate from an earlier save. It counts as blank, not as a fact.",
                "{count:,} cells are estimates from an earlier save. They count as blank, not as facts.",
                count,
            )
        )
    known = column.states == Status.KNOWN
    if column.reading.levels and len(np.unique(answers.of_row[known])) > len(column.reading.levels):
        text = msg("Answers that differ only in capitals, spaces or spelling count as one.")
        yield Note(text, ((msg("Keep them apart"), {"merge_spellings": False}),))


def _examples(answers: DistinctValues, rows: Ints) -> Message:
    found, counts = np.unique(answers.of_row[rows], return_counts=True)
    cells = [answers.cell(answer) for answer in found[np.argsort(-counts, kind="stable")[:_EXAMPLES]]]
    return listing(map(quoted, cells))
