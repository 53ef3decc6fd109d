"""Tell the user what was decided about a column, and offer the way to overrule it."""

from collections.abc import Iterator, Sequence

import numpy as np

from eduamvm_core.base.arrays import Ints
from eduamvm_core.base.messages import Message, either, listing, msg, plural
from eduamvm_core.base.status import Status
from eduamvm_core.base.table import Mark
from eduamvm_core.profiling.distinct_values import DistinctValues
from eduamvm_core.profiling.profile import ColumnProfile, Note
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
        "column": column.name,
        "other": by.name,
        "values": either(map(by.reading.show, column.applies_unless.values)),
    }
    if column.applies_unless.certain:
        return msg("{column} does not apply where {other} is {values}.", **terms)
    return msg("{column} seems not to apply where {other} is {values}.", **terms)


def suspect_reason(column: ColumnProfile, number: float) -> Message:
    """Why a cell that holds `number`, or NaN for a word, is flagged."""
    if number in column.reading.codes:
        return msg("This looks like a code for “unknown”. It is left as typed and not learned from.")
    if column.kind.has_levels:
        return msg("This is not like the other answers in its column. It is left as typed and not learned from.")
    if np.isnan(number):
        return msg("This is not a number like the rest of its column. It is left as typed and not learned from.")
    return msg("This is outside the possible values of its column. It is left as typed and not learned from.")


def column_notes(
    column: ColumnProfile, answers: DistinctValues, own: ColumnSettings, columns: Sequence[ColumnProfile]
) -> Iterator[Note]:
    if column.kind.is_numeric and answers.numerals.ambiguous:
        yield _ambiguity_note(column, answers.numerals.ambiguous)
    if count := column.count(Status.SUSPECT):
        text = plural(
            "{count:,} cell ({examples}) looks like a code or a mistake. It is left as typed and not learned from.",
            "{count:,} cells ({examples}) look like codes or mistakes. They are left as typed and not learned from.",
            count,
            examples=_examples(answers, np.flatnonzero(column.states == Status.SUSPECT)),
        )
        accept = (msg("They are correct"), {"suspects": "accept"})
        yield Note(text, ((msg("Treat as blanks"), {"suspects": "blank"}), accept), asks=own.suspects == "flag")
    if count := column.count(Status.NIL):
        text = msg("{count:,} dashes run in blocks and probably mean nil, so they are not filled.", count=count)
        yield Note(text, ((msg("They mean 0"), {"dashes": "nil"}), (msg("They are blanks"), {"dashes": "blank"})), True)
    if column.applies_unless:
        text = msg(
            "{reason} {count:,} blanks stay blank.",
            reason=not_applicable_reason(column, columns),
            count=column.count(Status.NOT_APPLICABLE),
        )
        yield Note(text, ((msg("Fill them anyway"), {"always_applies": True}),))
    yield from _spelling_notes(column, answers)


def _ambiguity_note(column: ColumnProfile, example: str) -> Note:
    mark, other = example[-4], "," if example[-4] == "." else "."
    meanings = {mark: f"{float(example.replace(',', '.')):g}", other: example.replace(mark, "")}
    chosen = column.reading.style.decimal
    rejected = other if chosen == mark else mark
    text = msg(
        "“{example}” could mean {chosen} or {other}. It was read as {chosen}.",
        example=example,
        chosen=meanings[chosen],
        other=meanings[rejected],
    )
    remedies = tuple((msg("It means {value}", value=meanings[m]), {"decimal": m}) for m in (chosen, rejected))
    return Note(text, remedies, asks=True)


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
    return listing(f"“{cell:.15g}”" if isinstance(cell, float) else f"“{str(cell).strip()[:30]}”" for cell in cells)
