"""Table -> profile."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from eduamvm_core.base.messages import msg
from eduamvm_core.base.numerals import READING_CELLS
from eduamvm_core.base.progress import SILENT, Progress
from eduamvm_core.base.status import Status
from eduamvm_core.base.table import Mark, Table
from eduamvm_core.profiling.distinct_values import DistinctValues, distinct_values
from eduamvm_core.profiling.headings import Hint, guess_category, hints
from eduamvm_core.profiling.markers import nil_dash_columns
from eduamvm_core.profiling.meanings import as_user_means, with_meanings
from eduamvm_core.profiling.naming import choose_naming
from eduamvm_core.profiling.not_applicable import NotApplicableFinder
from eduamvm_core.profiling.notes import column_notes, set_aside_reason
from eduamvm_core.profiling.profile import AppliesUnless, ColumnProfile, Profile
from eduamvm_core.profiling.questions import Question
from eduamvm_core.profiling.reading import learn_reading, read_cells
from eduamvm_core.profiling.rows.left_out import without_rows
from eduamvm_core.profiling.rows.people import find_people
from eduamvm_core.settings import Category, Kind, Settings

_PROFILING = msg("Profiling the columns")


def profile_table(table: Table, settings: Settings, progress: Progress = SILENT) -> Profile:
    table = without_rows(table, table.left_out)
    answers = _answers(table, settings, progress.part(0, 0.5))
    answers = [as_user_means(each, settings.column(each.column.name)) for each in answers]
    blocks = nil_dash_columns(answers)
    columns = [
        _profile_column(answers[j], settings, j in blocks)
        for j in progress.part(0.5, 0.9).over(range(len(answers)), _PROFILING)
    ]
    usable = {j: column for j, column in enumerate(columns) if not column.set_aside}
    finder = NotApplicableFinder(usable, progress.cancel_only(0.9))
    for j, column in progress.part(0.9, 0.95).over(list(usable.items()), _PROFILING):
        if not settings.column(column.name).always_applies:
            columns[j] = _gated(column, finder.gate(j), columns)
    finished = tuple(
        replace(
            column,
            severity=settings.rules.severity(column.share_missing),
            notes=tuple(column_notes(column, answers[j], settings.column(column.name), columns)),
        )
        for j, column in enumerate(progress.part(0.95, 1).over(columns, _PROFILING))
    )
    naming = choose_naming(table, finished)
    people = find_people(table, answers, finished, naming)
    questions: list[Question] = []
    return Profile(finished, naming, tuple(sorted(questions, key=lambda each: -each.weight)), people.person)


def read_like(profile: Profile, table: Table) -> Profile:
    """Read new rows of the same columns by the decisions already made."""
    columns = []
    for old, cells in zip(profile.columns, table.columns, strict=True):
        distinct = with_meanings(distinct_values(cells, old.reading.decimal), old.reading.meanings, old.reading.markers)
        values, states = read_cells(distinct, old.reading)
        columns.append(replace(old, values=values, states=states, notes=()))
    return Profile(tuple(_gated(column, column.applies_unless, columns) for column in columns))


def _answers(table: Table, settings: Settings, progress: Progress) -> list[DistinctValues]:
    """A column that leaves its decimal mark open follows the rest of the file, where that agrees on one."""
    marks = [settings.column(column.name).decimal or settings.reading.decimal for column in table.columns]
    pairs = list(zip(table.columns, marks, strict=True))
    answers = [
        distinct_values(column, mark, progress=progress.part(j / len(pairs), (j + 1) / len(pairs)))
        for j, (column, mark) in enumerate(progress.over(pairs, READING_CELLS))
    ]
    shown = {each.numerals.shown_decimal for each in answers} - {None}
    if len(shown) != 1:
        return answers
    usual = shown.pop()
    return [
        distinct_values(each.column, mark, usual, progress.cancel_only())
        if each.numerals.ambiguous or each.numerals.style.decimal not in (usual, each.numerals.shown_decimal, mark)
        else each
        for each, mark in zip(answers, marks, strict=True)
    ]


def _profile_column(answers: DistinctValues, settings: Settings, dashes_in_blocks: bool) -> ColumnProfile:
    cells = answers.column
    own, heading = settings.column(cells.name), hints(cells.name)
    reading = learn_reading(answers, heading, own, dashes_in_blocks)
    values, states = read_cells(answers, reading)
    category = own.category or guess_category(cells.name, cells.group)
    sensitive = Hint.SENSITIVE in heading if own.sensitive is None else own.sensitive
    # A formula's stored result counts the row's blanks as zeros, so learning from it would mislead.
    calculated = (
        not own.kind
        and np.count_nonzero(cells.marks & Mark.FORMULA.value) > np.count_nonzero(states != Status.LEFT_OUT) / 2
    )
    nothing_known = (reading.kind.is_numeric or reading.kind.has_levels) and np.isnan(values).all()
    set_aside = set_aside_reason(
        Kind.EMPTY if nothing_known else reading.kind, bool(calculated), sensitive and not settings.use_sensitive
    )
    return ColumnProfile(
        cells.name, reading, values, states, category or Category.SOCIO_ECONOMIC, not category, sensitive, set_aside
    )


def _gated(column: ColumnProfile, gate: AppliesUnless | None, columns: Sequence[ColumnProfile]) -> ColumnProfile:
    if not gate:
        return column
    # Where the deciding cell is itself unknown, a value would be invented on top of a guess.
    by = columns[gate.by].values
    closed = (column.states == Status.BLANK) & (np.isin(by, gate.values) | np.isnan(by))
    return replace(column, applies_unless=gate, states=np.where(closed, np.uint8(Status.NOT_APPLICABLE), column.states))
