"""Take the true values out of a request sheet that has come back. What does not fit is reported, never guessed."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import numpy as np

from eduamvm_core.awards.identity import Identity
from eduamvm_core.base.errors import UserError
from eduamvm_core.base.languages import LANGUAGES
from eduamvm_core.base.messages import Message, msg
from eduamvm_core.base.progress import SILENT, Progress
from eduamvm_core.base.status import Status
from eduamvm_core.base.table import Cell, Mark, Table
from eduamvm_core.profiling.levels import level_key
from eduamvm_core.profiling.profile import Profile
from eduamvm_core.profiling.verified import Verified, checked_cell
from eduamvm_core.settings import ReadOptions
from eduamvm_core.sheets.exports import unguarded
from eduamvm_core.sheets.formats.opening import explaining_damage, open_book
from eduamvm_core.sheets.grid import display
from eduamvm_core.sheets.source import open_source

ROW, ASKED, ANSWER = msg("Sheet row"), msg("Column to verify"), msg("True value")
_TITLE_ROWS = 20  # that someone may have put above the headings
_ROW_DIGITS = 9

Line = dict[str, Cell]  # by the key of the heading


@dataclass(frozen=True)
class ReturnedAnswers:
    verified: Verified
    mismatches: tuple[Message, ...]
    unanswered: int


def read_answers(path: Path, table: Table, profile: Profile, progress: Progress = SILENT) -> ReturnedAnswers:
    identity, unanswered = Identity(table, profile, progress=progress.cancel_only(0.5)), 0
    verified: dict[tuple[int, str], Cell] = {}
    disputed, mismatches = set(), []
    for number, line in _lines(path, progress):
        answer = _under(line, ANSWER)
        if not display(answer).strip():
            unanswered += bool(_under(line, ASKED))
            continue
        try:
            row, j = _row(line, table, identity), _column(display(_under(line, ASKED)), table)
            cell = _checked(table, profile, row, j, answer if isinstance(answer, float) else display(answer))
            key = int(table.row_numbers[row]), table.columns[j].name
            if cell is not None and verified.setdefault(key, cell) != cell:
                disputed.add(key)
                raise UserError(msg("An earlier line gives another value for the same cell, so neither was taken."))
        except UserError as error:
            mismatches.append(msg("Line {line}: {problem}", line=number, problem=error.message))
    return ReturnedAnswers(
        {key: cell for key, cell in verified.items() if key not in disputed}, tuple(mismatches), unanswered
    )


def _lines(path: Path, progress: Progress) -> Iterator[tuple[int, Line]]:
    source = open_source(path)
    with explaining_damage(source):
        book = open_book(source, ReadOptions())
        grids = [book.grid(sheet, progress.part(0, 0.5)) for sheet in book.sheets]
    for grid in grids:
        every_row = np.arange(len(grid.rows))
        columns = [grid.column(every_row, j) for j in range(len(grid.columns))]
        for top in range(min(len(grid.rows), _TITLE_ROWS)):
            keys = [level_key(unguarded(display(column.cell(top)))) for column in columns]
            if all(_spellings(heading) & set(keys) for heading in (ASKED, ANSWER)):
                for row in progress.part(0.5, 1).over(range(top + 1, len(grid.rows)), msg("Reading the answers")):
                    cells = [unguarded(c) if isinstance(c := column.cell(row), str) else c for column in columns]
                    yield int(grid.rows[row]) + 1, dict(zip(keys, cells, strict=True))
                return
    raise UserError(
        msg(
            "{file} is not a request sheet: it lacks the headings “{asked}” and “{answer}”.",
            file=path.name,
            asked=ASKED,
            answer=ANSWER,
        )
    )


@cache
def _spellings(heading: Message) -> set[str]:
    """The sheet may have been made in another language."""
    return {level_key(heading.in_language(language)) for language in LANGUAGES.values()}


def _under(line: Line, heading: Message) -> Cell:
    return next((line[key] for key in _spellings(heading) if key in line), None)


def _row(line: Line, table: Table, identity: Identity) -> int:
    number = display(_under(line, ROW)).strip()
    at_number = _numbered(table, number)
    if identity.column is None:
        if at_number is None:
            raise UserError(msg("The table has no applicant in row “{row}”.", row=number))
        return at_number
    heading = identity.headings[0]
    identifier = display(line.get(level_key(heading))).strip()
    if at_number is not None and identity.is_at(at_number, identifier):
        return at_number
    rows = identity.rows_of(identifier)
    if len(rows) == 1 and identifier:
        return rows[0]
    # The row only chooses among equal identifiers, since the table may have been sorted.
    if at_number in rows:
        return at_number
    if not identifier:
        raise UserError(msg("It gives no {heading}.", heading=heading))
    if rows:
        raise UserError(msg("Several applicants have {heading} “{id}”.", heading=heading, id=identifier))
    raise UserError(msg("No applicant has {heading} “{id}”.", heading=heading, id=identifier))


def _numbered(table: Table, number: str) -> int | None:
    if not number.isdecimal() or len(number) > _ROW_DIGITS:
        return None
    row = int(table.row_numbers.searchsorted(table.row_numbers.dtype.type(int(number))))
    return row if row < len(table) and table.row_numbers[row] == int(number) else None


def _column(name: str, table: Table) -> int:
    for same in (str, level_key):
        for j, column in enumerate(table.columns):
            if same(column.name) == same(name):
                return j
    raise UserError(msg("The table has no column called “{name}”.", name=name))


def _checked(table: Table, profile: Profile, row: int, j: int, answer: str | float) -> Cell:
    """None for what the table says already."""
    column = profile.columns[j]
    cell = checked_cell(column, answer)
    if column.states[row] != Status.KNOWN or table.columns[j].marks[row] & (Mark.VERIFIED | Mark.FORMULA).value:
        return cell
    value = float(column.values[row])
    if cell == (table.columns[j].cell(row) if np.isnan(value) else column.reading.cell(value)):
        return None
    raise UserError(
        msg(
            "The table already has “{known}” for {column}, not “{answer}”. It was left as it is.",
            known=display(table.columns[j].cell(row)),
            column=column.name,
            answer=display(answer),
        )
    )
