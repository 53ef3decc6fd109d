"""Take the true values out of a request sheet that has come back. What does not fit is reported, never guessed."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import numpy as np

from eduamvm_core.base.errors import UserError
from eduamvm_core.base.languages import LANGUAGES
from eduamvm_core.base.messages import Message, msg
from eduamvm_core.base.progress import SILENT, Progress
from eduamvm_core.base.status import Status
from eduamvm_core.base.table import Cell, Mark, Origin
from eduamvm_core.dataset.corrections import CellKey, Correction
from eduamvm_core.dataset.dataset import Dataset
from eduamvm_core.dataset.request_lines import RequestLine, find_applicants
from eduamvm_core.profiling.levels import level_key
from eduamvm_core.settings import ReadOptions
from eduamvm_core.sheets.exports import unguarded
from eduamvm_core.sheets.formats.opening import explaining_damage, open_book
from eduamvm_core.sheets.grid import Grid, display
from eduamvm_core.sheets.source import open_source

ROW, ASKED, ANSWER, CHECK = msg("Sheet row"), msg("Column to verify"), msg("True value"), msg("Check code")
_TITLE_ROWS = 20  # that someone may have put above the headings


@dataclass(frozen=True)
class ReturnedAnswers:
    """What a request sheet brought."""

    cells: Mapping[CellKey, Correction]
    mismatches: tuple[Message, ...]  # the lines that were left out, and why
    unanswered: int


def read_answers(path: Path, dataset: Dataset, progress: Progress = SILENT) -> ReturnedAnswers:
    """Match each answered line to its applicant and column, and check the answer as if it had been typed."""
    lines = list(request_lines(path, progress.part(0, 0.5)))
    columns = {level_key(column.name): j for j, column in enumerate(dataset.table.columns)}
    exact = {column.name: j for j, column in enumerate(dataset.table.columns)}
    asked = [exact.get(line.asked, columns.get(level_key(line.asked))) for line in lines]
    rows = find_applicants(lines, asked, dataset, progress.part(0.5, 1))
    cells: dict[CellKey, Correction] = {}
    disputed, mismatches = set(), []
    for line, row, j in zip(lines, rows, asked, strict=True):
        try:
            if line.answer is not None and (found := _correction(dataset, line, row, j)):
                key, correction = found
                if cells.setdefault(key, correction).value != correction.value:
                    disputed.add(key)
                    raise UserError(msg("An earlier line gives another value for the same cell, so neither was taken."))
        except UserError as error:
            mismatches.append(msg("Line {line}: {problem}", line=line.origin.row, problem=error.message))
    taken = {key: correction for key, correction in cells.items() if key not in disputed}
    return ReturnedAnswers(taken, tuple(mismatches), sum(line.answer is None for line in lines))


def request_lines(path: Path, progress: Progress = SILENT) -> Iterator[RequestLine]:
    """The lines of a request sheet in any of our languages. Raises UserError for another kind of file."""
    source = open_source(path)
    with explaining_damage(source):
        book = open_book(source, ReadOptions())
        for sheet in book.sheets:
            top = book.grid(sheet, progress.cancel_only(0), first_rows=_TITLE_ROWS)
            for row in range(min(len(top.rows), _TITLE_ROWS)):
                keys = {level_key(unguarded(top.text(row, j))) for j in range(len(top.columns))}
                if _spellings(ASKED) & keys and _spellings(ANSWER) & keys:
                    grid = book.grid(sheet, progress.part(0, 0.5))
                    yield from _lines_below(grid, row, Origin(path.name, sheet, 0, 0), progress.part(0.5, 1))
                    return
    raise UserError(
        msg(
            "{file} is not a request sheet: it lacks the headings “{asked}” and “{answer}”.",
            file=path.name,
            asked=ASKED,
            answer=ANSWER,
        )
    )


def _lines_below(grid: Grid, top: int, sheet: Origin, progress: Progress) -> Iterator[RequestLine]:
    every_row = np.arange(len(grid.rows))
    columns = [grid.column(every_row, j) for j in range(len(grid.columns))]
    keys = [level_key(unguarded(display(column.cell(top)))) for column in columns]
    answers = next(column for key, column in zip(keys, columns, strict=True) if key in _spellings(ANSWER))
    for row in progress.over(range(top + 1, len(grid.rows)), msg("Reading the answers")):
        texts = {key: unguarded(display(column.cell(row))).strip() for key, column in zip(keys, columns, strict=True)}
        asked, typed, number, code = (_under(texts, heading) for heading in (ASKED, ANSWER, ROW, CHECK))
        if asked or typed:
            stored = answers.cell(row)
            origin = sheet._replace(row=int(grid.rows[row]) + 1, column=answers.position)
            yield RequestLine(
                texts, number, code, asked, stored if isinstance(stored, float) else typed or None, origin
            )


def is_own_heading(heading: str) -> bool:
    """Whether a column under this heading would be taken for one of the request sheet's own."""
    return any(level_key(heading) in _spellings(own) for own in (ROW, ASKED, ANSWER, CHECK))


@cache
def _spellings(heading: Message) -> set[str]:
    """The sheet may have been made in another language."""
    return {level_key(heading.in_language(language)) for language in LANGUAGES.values()}


def _under(texts: Mapping[str, str], heading: Message) -> str:
    return next((texts[key] for key in _spellings(heading) if key in texts), "")


def _correction(
    dataset: Dataset, line: RequestLine, row: int | Message, j: int | None
) -> tuple[CellKey, Correction] | None:
    """None for what the table says already."""
    if isinstance(row, Message):
        raise UserError(row)
    if j is None:
        raise UserError(msg("The table has no column called “{name}”.", name=line.asked))
    column, cells = dataset.profile.columns[j], dataset.table.columns[j]
    correction = dataset.correction(row, j, line.answer, line.origin)
    if column.states[row] != Status.KNOWN or cells.marks[row] & Mark.VERIFIED.value:
        return dataset.key(row, j), correction
    entries = column.values[dataset.profile.person == dataset.profile.person[row]]
    if len(np.unique(entries[~np.isnan(entries)])) > 1:  # the person's rows disagree, so the answer settles which
        return dataset.key(row, j), correction
    value = float(column.values[row])
    known: Cell = cells.cell(row) if np.isnan(value) else column.reading.cell(value)
    if correction.value == known:
        return None
    raise UserError(
        msg(
            "The table already has “{known}” for {column}, not “{answer}”. It was left as it is.",
            known=display(cells.cell(row)),
            column=column.name,
            answer=display(line.answer),
        )
    )
