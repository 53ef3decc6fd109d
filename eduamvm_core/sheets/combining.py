"""Put the tables of several sheets below one another, column by heading, with the sheet's name as a last column."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import replace
from itertools import count

import numpy as np

from eduamvm_core.base.messages import Message, listing, msg, plural, sentences
from eduamvm_core.base.table import ADDED, SHEET_SPAN, Column, Layout, Mark, OwnColumn, SheetPart, Surroundings, Table
from eduamvm_core.sheets import limits
from eduamvm_core.sheets.detect.sheet import heading_key

SHEET_HEADING = "Sheet"  # never translated, since settings and policies name it
_MOST_NAMED = 12  # sheets or columns in the summary


def combined(tables: Sequence[Table], lead: Table, unread: Sequence[str], doubts: Sequence[Message]) -> Table:
    """Return the tables as one, under the headings of `lead`, which is among them, and then any others.

    `unread` are the workbook's other sheets, and `doubts` what reading each had to say of earlier estimates.
    """
    assert lead.layout
    first: dict[tuple[str, int], Column] = {}
    for table in (lead, *tables):
        for key, column in _by_heading(table).items():
            first.setdefault(key, column)
    limits.check_size(sum(map(len, tables)), len(first), with_marks=False)
    places = dict(zip(first, count()))
    sheets = [{places[key]: column for key, column in _by_heading(table).items()} for table in tables]
    names: list[str] = []
    for name in (*(column.name for column in first.values()), SHEET_HEADING):
        names.append(_free_name(name, names, heed_spelling=len(names) < len(first)))
    columns = [
        _stacked([own.get(j) or _lacking(len(table)) for own, table in zip(sheets, tables, strict=True)], names[j], j)
        for j in range(len(first))
    ]
    columns = [replace(column, group=own.group) for column, own in zip(columns, first.values(), strict=True)]
    columns.append(_sheet_names(tables, names[-1]))
    parts = tuple(map(_part, tables, sheets))
    numbers = [part.base + table.row_numbers.astype(np.int64) for part, table in zip(parts, tables, strict=True)]
    summary = sentences([*_summary(tables, columns, parts), *not_read(unread), *doubts])
    layout = replace(lead.layout, summary=summary, surroundings=_surroundings(parts), parts=parts)
    return Table(tuple(columns), np.concatenate(numbers), replace(layout, sheet_column=names[-1]))


def base_of(sheet: str, sheets: Sequence[str]) -> int:
    """Return what is added to a sheet's row numbers in a table of several."""
    return (sheets.index(sheet) + 1) * SHEET_SPAN


def not_read(sheets: Sequence[str]) -> list[Message]:
    """Say which sheets were passed over, if any were."""
    text = msg("Not read, being hidden or without a table of these headings: {sheets}.", sheets=_few(sheets or [""]))
    return [text] if sheets else []


def _by_heading(table: Table) -> dict[tuple[str, int], Column]:
    """Headings of one sheet that differ only in case or spacing are paired in their order."""
    seen: dict[str, count[int]] = defaultdict(count)
    return {(key := heading_key(column.name), next(seen[key])): column for column in table.columns}


def _free_name(name: str, taken: Sequence[str], *, heed_spelling: bool) -> str:
    key = str if heed_spelling else heading_key
    used = set(map(key, taken))
    return next(own for own in (f"{name} ({i})" if i > 1 else name for i in count(1)) if key(own) not in used)


def _lacking(rows: int) -> Column:
    """Cells that have no place in their sheet. Like those under a merged cell, they are no blanks to be filled."""
    marks = np.full(rows, Mark.COVERED.value, np.uint8)
    return Column("", ADDED, np.full(rows, np.nan), np.full(rows, -1, np.int32), np.empty(0, object), marks)


def _stacked(pieces: Sequence[Column], name: str, position: int) -> Column:
    texts: dict[str, int] = defaultdict(count().__next__)
    codes = [np.array([*map(texts.__getitem__, own.texts), -1], np.int32)[own.text_codes] for own in pieces]
    formats: Counter[str] = Counter()
    for own in pieces:
        formats[own.number_format] += int(np.count_nonzero(~np.isnan(own.numbers)))
    numbers, marks = np.concatenate([own.numbers for own in pieces]), np.concatenate([own.marks for own in pieces])
    usual = formats.most_common(1)[0][0]
    column = Column(name, position, numbers, np.concatenate(codes), np.array(list(texts), object), marks, usual)
    return replace(column, formula=pieces[0].formula) if len({own.formula for own in pieces}) == 1 else column


def _sheet_names(tables: Sequence[Table], heading: str) -> Column:
    codes = np.repeat(np.arange(len(tables), dtype=np.int32), list(map(len, tables)))
    names = np.array([table.sheet for table in tables], object)
    return Column(heading, ADDED, np.full(len(codes), np.nan), codes, names, np.zeros(len(codes), np.uint8))


def _part(table: Table, columns: Mapping[int, Column]) -> SheetPart:
    layout: Layout | None = table.layout
    assert layout
    own = {j: OwnColumn(column.name, column.position, column.number_format) for j, column in columns.items()}
    return SheetPart(layout, base_of(table.sheet, layout.sheets), own)


def _surroundings(parts: Sequence[SheetPart]) -> Surroundings:
    """What is spilled past the last heading stays with each sheet, whose last heading it is."""
    each = [(part.base, part.layout.surroundings) for part in parts]
    passed_over = {base + number: text for base, own in each for number, text in own.passed_over.items()}
    return Surroundings(np.concatenate([base + own.hidden for base, own in each]), passed_over=passed_over)


def _summary(tables: Sequence[Table], columns: Sequence[Column], parts: Sequence[SheetPart]) -> list[Message]:
    said = [
        msg(
            "Read {rows} and {columns} from the sheets {sheets}. The column “{heading}” says which.",
            rows=plural("{count:,} row", "{count:,} rows", sum(map(len, tables))),
            columns=plural("{count:,} column", "{count:,} columns", len(columns) - 1),
            sheets=_few([f"{table.sheet} ({len(table)})" for table in tables]),
            heading=columns[-1].name,
        )
    ]
    lacking: dict[tuple[str, ...], list[str]] = defaultdict(list)
    for j, column in enumerate(columns[:-1]):
        if sheets := tuple(part.sheet for part in parts if j not in part.columns):
            lacking[sheets].append(f"“{column.name}”")
    for sheets, names in list(lacking.items())[:_MOST_NAMED]:
        text = plural(
            "The column {columns} is not in {sheets}, so it is not filled there.",
            "The columns {columns} are not in {sheets}, so they are not filled there.",
            len(names),
            columns=_few(names),
            sheets=_few(sheets),
        )
        said.append(text)
    return said


def _few(names: Sequence[str]) -> Message:
    more = [msg("{count:,} more", count=len(names) - _MOST_NAMED)] if len(names) > _MOST_NAMED else []
    return listing([*names[:_MOST_NAMED], *more])
