"""Rows that may be no applicants, or may be misread. They are left out, and asked about."""

from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np

from eduamvm_core.base.messages import Message, msg, plural
from eduamvm_core.base.table import Table
from eduamvm_core.profiling.questions import Option, Question, Topic
from eduamvm_core.profiling.rows.ends import odd_ends
from eduamvm_core.profiling.rows.forms import column_forms
from eduamvm_core.profiling.rows.not_applicants import labels_and_totals
from eduamvm_core.profiling.rows.several_sheets import SheetValues
from eduamvm_core.profiling.rows.shifted import Shifted, shifted_rows
from eduamvm_core.profiling.rows.wording import example_rows
from eduamvm_core.settings import Settings

_FEWEST_ROWS = 6  # fewer show nothing of what a usual row is like

_LABEL = msg("This row looks like a section label, so it is left out until you say that it is an applicant.")
_TOTAL = msg("This row looks like a total or an average, so it is left out until you say that it is an applicant.")
_ODD_END = msg("This row is unlike the applicants' rows, so it is left out until you say that it is an applicant.")
_SHIFTED = msg("The cells of this row seem to be in the wrong columns, so it is left out until you have checked it.")


@dataclass(frozen=True, eq=False)
class HeldBack:
    """Why each row is held back, and the questions that would settle them."""

    reasons: dict[int, Message] = field(default_factory=dict)
    questions: list[Question] = field(default_factory=list)


@dataclass(frozen=True, eq=False)
class _Doubts:
    labels: list[int] = field(default_factory=list)
    totals: list[int] = field(default_factory=list)
    ends: list[int] = field(default_factory=list)
    shifted: Shifted = field(default_factory=lambda: Shifted([], {}))


def _add_doubts(doubts: _Doubts, whole: Table, own: SheetValues, settings: Settings) -> None:
    """Each sheet has its own top, foot and order of columns, so it is examined alone."""
    (table, span, columns, base), values = own
    rows = np.delete(np.arange(len(table)), list(table.left_out))
    if len(rows) < _FEWEST_ROWS:
        return
    taken_in = np.flatnonzero(np.isin(table.row_numbers + base, settings.reading.rows_taken))
    settled = table.kept.union(table.left_out, taken_in.tolist())
    forms = column_forms(values, rows)
    # A total still counts the rows that the user has left out since.
    sorts = labels_and_totals(forms, np.arange(len(table)))
    labels, totals = ([row for row in found if row not in settled] for found in sorts)
    shifted = shifted_rows(table, forms, rows[~np.isin(rows, [*settled, *labels, *totals])])
    others = rows[~np.isin(rows, [*sorts[0], *sorts[1], *shifted.rows])]
    ends = [row for row in odd_ends(forms, others) if row not in settled]
    lists = doubts.labels, doubts.totals, doubts.ends, doubts.shifted.rows
    for so_far, found in zip(lists, (labels, totals, ends, shifted.rows), strict=True):
        so_far.extend(span.start + row for row in found)
    for row, cells in shifted.realigned.items():
        moved, at = dict(zip(columns, cells, strict=True)), span.start + row
        doubts.shifted.realigned[at] = [moved.get(j, column.cell(at)) for j, column in enumerate(whole.columns)]


def hold_back(table: Table, sheets: Sequence[SheetValues], settings: Settings) -> HeldBack:
    """Find the doubtful rows of a file that the user has neither confirmed nor left out."""
    held, doubts = HeldBack(), _Doubts()
    for sheet in sheets if table.layout else ():  # a caller's data frame is all data
        _add_doubts(doubts, table, sheet, settings)
    labels, totals, ends, shifted = doubts.labels, doubts.totals, doubts.ends, doubts.shifted
    for found, reason in ((labels, _LABEL), (totals, _TOTAL), (ends, _ODD_END), (shifted.rows, _SHIFTED)):
        held.reasons.update(dict.fromkeys(found, reason))
    if labels:
        text = plural(
            "{count:,} row holds only a label, as a section does: {rows}. Is it an applicant?",
            "{count:,} rows hold only a label, as sections do: {rows}. Are they applicants?",
            len(labels),
            rows=example_rows(table, labels),
        )
        held.questions.append(_whether_applicants(text, labels))
    if totals:
        text = plural(
            "{count:,} row looks like a total or an average of the rows above: {rows}. Is it an applicant?",
            "{count:,} rows look like totals or averages of the rows above: {rows}. Are they applicants?",
            len(totals),
            rows=example_rows(table, totals),
        )
        held.questions.append(_whether_applicants(text, totals))
    if ends:
        text = plural(
            "{count:,} row at the top or the foot of the list is unlike the others, as a row of weights or limits is: "
            "{rows}. Is it an applicant?",
            "{count:,} rows at the top or the foot of the list are unlike the others, as rows of weights or limits "
            "are: {rows}. Are they applicants?",
            len(ends),
            rows=example_rows(table, ends),
        )
        held.questions.append(_whether_applicants(text, ends))
    clear, unclear = list(shifted.realigned), [row for row in shifted.rows if row not in shifted.realigned]
    held.questions.extend(_about_shifted(table, some, shifted) for some in (clear, unclear) if some)
    return held


def _whether_applicants(text: Message, rows: list[int]) -> Question:
    options = (
        Option(msg("No: leave out"), leave_out=tuple(rows)),
        Option(msg("Yes: count as applicants"), keep=tuple(rows)),
    )
    return Question(Topic.ROWS, text, options, rows=np.array(rows), weight=len(rows))


def _about_shifted(table: Table, rows: list[int], shifted: Shifted) -> Question:
    text = plural(
        "The cells of {count:,} row seem to be in the wrong columns, as after a stray comma: {rows}. "
        "What should be done?",
        "The cells of {count:,} rows seem to be in the wrong columns, as after a stray comma: {rows}. "
        "What should be done?",
        len(rows),
        rows=example_rows(table, rows),
    )
    cells = {
        (row, j): cell
        for row in rows
        for j, cell in enumerate(shifted.realigned.get(row, ()))
        if cell != table.columns[j].cell(row)
    }
    options = (
        *([Option(msg("Move the cells back into their columns"), cells=cells, keep=tuple(rows))] if cells else []),
        Option(msg("Leave out"), leave_out=tuple(rows)),
        Option(msg("Nothing is wrong: read as typed"), keep=tuple(rows)),
    )
    return Question(Topic.ROWS, text, options, rows=np.array(rows), weight=len(rows) * len(table.columns))
