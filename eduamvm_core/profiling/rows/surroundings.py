"""Ask about what the file holds besides the table as it was read: hidden rows, rows passed over, and other sheets."""

from collections.abc import Iterator

import numpy as np
from msgspec.structs import replace

from eduamvm_core.base.messages import msg, plural
from eduamvm_core.base.table import Layout, Table, name_numbered
from eduamvm_core.profiling.profile import Naming
from eduamvm_core.profiling.questions import Option, Question, Topic
from eduamvm_core.profiling.rows.wording import example_rows, examples, quoted, row_named
from eduamvm_core.settings import ReadOptions, Settings

_SHEETS_NAMED = 12  # in the sentence; each has an option all the same


def about_surroundings(table: Table, naming: Naming, settings: Settings) -> Iterator[Question]:
    """Yield the questions that the file's layout raises and the settings do not answer."""
    if table.layout:
        if not settings.keep_hidden_rows:
            yield from _about_hidden(table, table.layout, naming)
        yield from _about_passed_over(table, table.layout, settings.reading)
        if settings.reading.sheet is None and not settings.ignore_other_sheets:
            yield from _about_sheets(table, table.layout, settings.reading)


def _about_hidden(table: Table, layout: Layout, naming: Naming) -> Iterator[Question]:
    rows = np.setdiff1d(np.flatnonzero(np.isin(table.row_numbers, layout.surroundings.hidden)), list(table.left_out))
    if len(rows):
        text = plural(
            "{count:,} row is hidden or filtered out in the file: {rows}. Is it still in the round?",
            "{count:,} rows are hidden or filtered out in the file: {rows}. Are they still in the round?",
            len(rows),
            rows=example_rows(table, rows.tolist(), naming.names or naming.columns),
        )
        options = [Option(msg("Yes: keep hidden rows"), general={"keep_hidden_rows": True})]
        if len(rows) + len(table.left_out) < len(table):
            options.insert(0, Option(msg("No: leave out"), leave_out=tuple(rows.tolist())))
        yield Question(Topic.ROWS, text, tuple(options), rows=rows, weight=len(rows) * len(table.columns))


def _about_passed_over(table: Table, layout: Layout, reading: ReadOptions) -> Iterator[Question]:
    texts = layout.surroundings.passed_over
    if numbers := [number for number in texts if number not in (*reading.rows_taken, *reading.rows_passed)]:
        text = plural(
            "{count:,} row was not read as part of the table, but could be an applicant: {rows}. Is it?",
            "{count:,} rows were not read as part of the table, but could be applicants: {rows}. Are they?",
            len(numbers),
            rows=examples(numbers, lambda number: row_named(name_numbered(number, layout), texts[number])),
        )
        taken = replace(reading, rows_taken=(*reading.rows_taken, *numbers))
        passed = replace(reading, rows_passed=(*reading.rows_passed, *numbers))
        options = (
            Option(msg("Yes: count as applicants"), general={"reading": taken}),
            Option(msg("No: leave out"), general={"reading": passed}),
        )
        yield Question(Topic.ROWS, text, options, weight=len(numbers) * len(table.columns))


def _about_sheets(table: Table, layout: Layout, reading: ReadOptions) -> Iterator[Question]:
    if others := layout.surroundings.like_sheets:
        text = plural(
            "Only the sheet “{sheet}” was read, but {count:,} more holds the same table: {others}. Which do you want?",
            "Only the sheet “{sheet}” was read, but {count:,} more hold the same table: {others}. Which do you want?",
            len(others),
            sheet=layout.sheet,
            others=examples(others, quoted, _SHEETS_NAMED),
        )
        together = Option(msg("Read them all as one table"), general={"reading": replace(reading, all_sheets=True)})
        stay = Option(msg("Stay with “{sheet}”", sheet=layout.sheet), general={"ignore_other_sheets": True})
        switches = (
            Option(msg("Read “{sheet}”", sheet=sheet), general={"reading": replace(reading, sheet=sheet)})
            for sheet in others
        )
        yield Question(
            Topic.SHEETS, text, (together, stay, *switches), weight=len(others) * len(table) * len(table.columns)
        )
