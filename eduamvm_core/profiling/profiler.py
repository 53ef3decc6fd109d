"""Table -> profile."""

from dataclasses import replace

import numpy as np

from eduamvm_core.base.arrays import Floats, Ints
from eduamvm_core.base.messages import msg
from eduamvm_core.base.numerals import READING_CELLS
from eduamvm_core.base.progress import SILENT, Progress
from eduamvm_core.base.shortening import short_labels
from eduamvm_core.base.status import Status
from eduamvm_core.base.table import Column, Mark, Table
from eduamvm_core.profiling.amounts import kind_of_labels
from eduamvm_core.profiling.blank_questions import blank_questions
from eduamvm_core.profiling.blanks import weigh_blanks, weigh_joined
from eduamvm_core.profiling.distinct_values import DistinctValues, distinct_values
from eduamvm_core.profiling.headings import Hint, guess_category, hints
from eduamvm_core.profiling.markers import nil_dash_columns
from eduamvm_core.profiling.meanings import as_user_means, with_meanings
from eduamvm_core.profiling.naming import choose_naming
from eduamvm_core.profiling.not_applicable import with_rule
from eduamvm_core.profiling.notes import column_notes, set_aside_reason
from eduamvm_core.profiling.profile import ColumnProfile, Profile, Reading
from eduamvm_core.profiling.questions import Question
from eduamvm_core.profiling.reading import learn_reading, read_cells
from eduamvm_core.profiling.rows.as_above import copied_down
from eduamvm_core.profiling.rows.held_back import hold_back
from eduamvm_core.profiling.rows.keys import recurring_keys
from eduamvm_core.profiling.rows.left_out import without_rows
from eduamvm_core.profiling.rows.people import find_people
from eduamvm_core.profiling.rows.repeats import about_repeats
from eduamvm_core.profiling.rows.several_sheets import values_by_sheet, with_places_counted, with_sheet_defaults
from eduamvm_core.profiling.rows.surroundings import about_surroundings
from eduamvm_core.profiling.rows.waiting import set_layout_aside
from eduamvm_core.profiling.sensitive import is_sensitive
from eduamvm_core.profiling.suspect_cells import with_suspects
from eduamvm_core.profiling.value_questions import value_questions
from eduamvm_core.settings import Category, Kind, Settings

_PROFILING = msg("Profiling the columns")
_LONGEST_LABEL = 40  # letters: a form's whole question would swamp a sentence or a table
_ROWS_PER_PERSON = 8  # at most, under a heading such as ID: a row for each semester
_FEWEST_PEOPLE = 15  # fewer different identifiers are likelier those of reviewers or offices


def profile_table(table: Table, settings: Settings, progress: Progress = SILENT) -> Profile:
    """Reads every column, decides what its blanks mean, and gathers the questions that remain."""
    table = copied_down(table, settings)
    answers = _answers(table, settings, progress.part(0, 0.5))
    own = slice(len(table.unjoined.columns))  # joined columns say nothing of the sheet's layout, or of who is who
    sheets = values_by_sheet(table.unjoined, answers[own], progress.cancel_only(0.5))
    settings = with_sheet_defaults(table, sheets, settings)
    held = hold_back(table.unjoined, sheets, settings)
    if left_out := table.left_out.union(held.reasons):
        table = without_rows(table, left_out)
        answers = _answers(table, settings, progress.cancel_only(0.5))
    answers = [as_user_means(each, settings.column(each.column.name)) for each in answers]
    blocks = nil_dash_columns(answers)
    columns = [
        _profile_column(answers[j], settings, j in blocks)
        for j in progress.part(0.5, 0.9).over(range(len(answers)), _PROFILING)
    ]
    for j, kind in recurring_keys(table.unjoined, answers[own], columns[own], settings).items():
        columns[j] = _profile_column(answers[j], settings.with_column(columns[j].name, kind=kind), j in blocks)
    columns = _with_headings_cut(columns)
    columns[own] = with_places_counted(table, columns[own])
    columns[own], about_layout = set_layout_aside(table.unjoined, answers[own], columns[own], settings)
    columns = with_suspects(columns, answers, settings)
    joined = weigh_joined(columns[own.stop :], settings)
    columns = weigh_blanks(columns[own], settings, progress.part(0.9, 0.95)) + joined
    finished = tuple(
        replace(
            column,
            severity=settings.rules.severity(column.share_missing),
            notes=tuple(column_notes(column, answers[j], settings.column(column.name), columns)),
        )
        for j, column in enumerate(progress.part(0.95, 1).over(columns, _PROFILING))
    )
    naming = choose_naming(table, finished[own], settings.naming)
    people = find_people(table.unjoined, answers[own], finished[own], naming)
    questions: list[Question] = [*blank_questions(finished, settings)]
    questions += value_questions(finished, answers, settings)
    questions += [*held.questions, *about_layout, *about_surroundings(table.unjoined, naming, settings)]
    questions += about_repeats(table.unjoined, finished[own], naming, people, settings)
    questions.sort(key=lambda each: -each.weight)
    return Profile(finished, naming, tuple(questions), people.person, held.reasons)


def read_like(profile: Profile, table: Table) -> Profile:
    """Read new rows of the same columns by the decisions already made."""
    columns = []
    for old, cells in zip(profile.columns, table.columns, strict=True):
        values, states = read_as(cells, old.reading)
        columns.append(replace(old, values=values, states=states, notes=(), suspects={}))
    return Profile(tuple(with_rule(column, column.applies_unless, columns) for column in columns))


def read_as(cells: Column, reading: Reading) -> tuple[Floats, Ints]:
    """The values and states of further cells of a column whose reading is known."""
    distinct = with_meanings(distinct_values(cells, reading.decimal), reading.meanings, reading.markers)
    return read_cells(distinct, reading)


def _with_headings_cut(columns: list[ColumnProfile]) -> list[ColumnProfile]:
    labels = short_labels([column.label for column in columns], _LONGEST_LABEL)
    return [
        replace(column, cut_heading=label) if len(column.name) > _LONGEST_LABEL and not column.short_name else column
        for column, label in zip(columns, labels, strict=True)
    ]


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
    sensitive = Hint.SENSITIVE in heading if settings.blanks_are_gaps else is_sensitive(cells.name, reading)
    sensitive = sensitive if own.sensitive is None else own.sensitive
    allowed = settings.use_sensitive or own.blanks == "estimate"
    # A formula's stored result counts the row's blanks as zeros, so learning from it would mislead.
    calculated = (
        not own.kind
        and np.count_nonzero(cells.marks & Mark.FORMULA.value) > np.count_nonzero(states != Status.LEFT_OUT) / 2
    )
    nothing_known = (reading.kind.is_numeric or reading.kind.has_levels) and np.isnan(values).all()
    set_aside = set_aside_reason(
        Kind.EMPTY if nothing_known else reading.kind, bool(calculated), sensitive and not allowed
    )
    column = ColumnProfile(
        cells.name,
        reading,
        values,
        states,
        category or Category.SOCIO_ECONOMIC,
        not category,
        sensitive,
        set_aside,
        short_name=own.short_name,
        meant=np.flatnonzero((answers.of_row >= answers.own_count) & ~np.isnan(values)),
    )
    if not (own.kind or own.blanks == "estimate" or settings.blanks_are_gaps) and (kind := _naming_kind(column)):
        return _profile_column(answers, settings.with_column(cells.name, kind=kind), dashes_in_blocks)
    return column


def _naming_kind(column: ColumnProfile) -> Kind | None:
    """Student and class numbers under any heading, and identifiers and first names that recur, are only labels."""
    heading = hints(column.name)
    if column.kind is Kind.CATEGORY and Hint.NAME_PART in heading:
        return Kind.TEXT
    numbered = Hint.IDENTIFIER in heading and Hint.GROUP not in heading
    personal = len(column.reading.levels) >= max(column.count(Status.KNOWN) / _ROWS_PER_PERSON, _FEWEST_PEOPLE)
    return Kind.IDENTIFIER if numbered and personal else kind_of_labels(column)
