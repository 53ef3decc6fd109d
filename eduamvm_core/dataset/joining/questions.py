"""Ask what a join leaves open: which source is right, and whether someone is in the file after all."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from eduamvm_core.base.messages import Message, msg, plural, sentences
from eduamvm_core.base.status import Status
from eduamvm_core.base.table import Mark, Table
from eduamvm_core.dataset.joining.joined import NO, YES, Joined
from eduamvm_core.dataset.joining.other_table import find_column
from eduamvm_core.dataset.joining.true_values import Fate, Paired
from eduamvm_core.dataset.other_files import Winner
from eduamvm_core.profiling.profile import Profile
from eduamvm_core.profiling.questions import Option, Question, Topic
from eduamvm_core.profiling.rows.wording import example_rows, examples, quoted
from eduamvm_core.sheets.grid import display

_MOST_SHOWN = 500  # rows whose other value a question carries


def with_join_questions(profile: Profile, table: Table, joins: Sequence[Joined]) -> Profile:
    """The profile with the joins' questions ahead of its own, some of which a true value would settle."""
    more = tuple(question for joined in joins for question in _questions(profile, table, joined))
    return replace(profile, questions=more + profile.questions) if more else profile


def _questions(profile: Profile, table: Table, joined: Joined) -> Iterator[Question]:
    for own in joined.paired:
        if own.pair.wins is Winner.UNDECIDED and len(own.rows(Fate.DIFFERS, Fate.DIFFERS_FROM_SUSPECT)):
            yield _which_is_right(table, joined, own)
    if joined.presence and (j := find_column(table, joined.presence.name)) is not None:
        unsure = (
            ~joined.presence.holds_something
            & (table.columns[j].marks & Mark.VERIFIED.value == 0)
            & (profile.columns[j].states != Status.LEFT_OUT)
        )
        if rows := np.flatnonzero(unsure).tolist():
            yield _whether_present(profile, table, joined, j, rows)


def _which_is_right(table: Table, joined: Joined, own: Paired) -> Question:
    rows, suspect = own.rows(Fate.DIFFERS, Fate.DIFFERS_FROM_SUSPECT), len(own.rows(Fate.DIFFERS_FROM_SUSPECT))
    cells, file = table.columns[own.column], joined.file.name

    def example(row: int) -> Message:
        ours, theirs = (quoted(display(each.cell(row))) for each in (cells, own.offer.cells))
        return msg("{ours} against {theirs} in row {row}", ours=ours, theirs=theirs, row=table.row_name(row))

    def option(label: Message, wins: Winner) -> Option:
        return Option(label, winner=(joined.file.digest, own.pair.theirs, wins))

    differing = plural(
        "{column} disagrees with {file} in {count:,} cell: {examples}.",
        "{column} disagrees with {file} in {count:,} cells: {examples}.",
        len(rows),
        column=cells.name,
        file=file,
        examples=examples(rows.tolist(), example),
    )
    doubted = plural("{count:,} of them is suspect here.", "{count:,} of them are suspect here.", suspect)
    options = [option(msg("Take the values of {file}", file=file), Winner.THEIRS)]
    if 0 < suspect < len(rows):
        options.append(option(msg("Take them only for the suspect cells"), Winner.SUSPECTS))
    options.append(option(msg("Keep this table’s"), Winner.OURS))
    text = sentences([differing, *([doubted] if suspect else []), msg("Which should count?")])
    offered = {(row, own.column): own.offer.cells.cell(row) for row in rows[:_MOST_SHOWN].tolist()}
    return Question(Topic.VALUES, text, tuple(options), (own.column,), rows, len(rows), offered)


def _whether_present(profile: Profile, table: Table, joined: Joined, j: int, rows: list[int]) -> Question:
    text = plural(
        "{count:,} applicant may be in {file}, but identifier and name do not show it: {rows}. "
        "What should {column} say?",
        "{count:,} applicants may be in {file}, but identifiers and names do not show it: {rows}. "
        "What should {column} say?",
        len(rows),
        file=joined.file.name,
        rows=example_rows(table, rows, profile.naming.columns),
        column=table.columns[j].name,
    )
    options = (
        Option(msg("Yes: they are in that file"), cells={(row, j): YES for row in rows}),
        Option(msg("No: they are not"), cells={(row, j): NO for row in rows}),
    )
    return Question(Topic.VALUES, text, options, (j,), np.array(rows), len(rows))
