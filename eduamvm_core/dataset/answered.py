"""Put verified answers into a profile without profiling again, so that an answer changes no other cell's reading."""

from dataclasses import replace

import numpy as np

from eduamvm_core.base.arrays import Floats, Ints
from eduamvm_core.base.status import Status
from eduamvm_core.base.table import Column, Mark, Table
from eduamvm_core.dataset.corrections import CellKey, Corrections
from eduamvm_core.dataset.derived import with_derived
from eduamvm_core.profiling.profile import ColumnProfile, Profile
from eduamvm_core.profiling.profiler import read_as
from eduamvm_core.profiling.questions import Topic
from eduamvm_core.settings import Kind, Settings


def answered_profile(unanswered: Profile, table: Table, settings: Settings) -> Profile:
    """The profile in which the table's verified cells are known. Without any, it is the very same object."""
    columns = list(unanswered.columns)
    for j, (column, cells) in enumerate(zip(unanswered.columns, table.columns, strict=False)):
        if len(rows := _answered_rows(column, cells)):
            values, states = column.values.copy(), column.states.copy()
            values[rows], states[rows] = _read(column, cells, rows)
            column = replace(column, values=values, states=states, answered=tuple(rows.tolist()))
            columns[j] = replace(column, severity=settings.rules.severity(column.share_missing))
    if all(new is old for new, old in zip(columns, unanswered.columns, strict=True)):
        return unanswered
    still_open = tuple(
        question
        for question in unanswered.questions
        if question.topic is not Topic.BLANKS or any(columns[j].missing for j in question.columns)
    )
    return with_derived(replace(unanswered, columns=tuple(columns), questions=still_open), table, settings)


def misfits(unanswered: Profile, table: Table, applicants: Ints, corrections: Corrections) -> frozenset[CellKey]:
    """The answers that the profile has no place for, such as a new level or what decides if another cell applies."""
    deciding = {column.applies_unless.by for column in unanswered.columns if column.applies_unless}
    answered = {key.column for key, correction in corrections.cells.items() if correction.is_answer}
    found: set[CellKey] = set()
    for j, (column, cells) in enumerate(zip(unanswered.columns, table.columns, strict=False)):
        if column.name in answered:
            rows = np.flatnonzero((cells.marks & Mark.VERIFIED.value > 0) & (column.states != Status.LEFT_OUT))
            fits = column.blank[rows] & (_read(column, cells, rows)[1] == Status.KNOWN)
            fits &= j not in deciding and column.kind is not Kind.EMPTY
            found.update(CellKey(applicant, column.name) for applicant in applicants[rows[~fits]].tolist())
    return frozenset(key for key in found if key in corrections.cells and corrections.cells[key].is_answer)


def _answered_rows(column: ColumnProfile, cells: Column) -> Ints:
    if not cells.marks.any():
        return np.empty(0, int)
    return np.flatnonzero((cells.marks & Mark.VERIFIED.value > 0) & column.blank & cells.holds_something)


def _read(column: ColumnProfile, cells: Column, rows: Ints) -> tuple[Floats, Ints]:
    return read_as(cells.of_rows(rows), column.reading)
