"""Which columns belong to the table, and what they are called."""

from collections import Counter
from itertools import count
from typing import NamedTuple

import numpy as np

from eduamvm_core.base.arrays import Bools, Ints
from eduamvm_core.sheets.addresses import letters
from eduamvm_core.sheets.detect import words
from eduamvm_core.sheets.detect.survey import Survey

_THIN = 0.2  # a column without a heading, and filled less than this, holds only jottings
_NEARLY_EVERY_ROW = 0.8  # a block that is filled so far has no gaps to speak of
_OVERRUN, _OVERRUN_ROWS = 2, 10  # a block this many times the table's length, and these rows more, is another table
_ENDS_EARLY = 0.3  # of the table's length: even a column that few answer has an entry further down
_ENDS_SHORT = 0.85  # a block without gaps that stops before this has come to its own end


class Heading(NamedTuple):
    """A column's name, and the merged headings above it."""

    name: str
    group: str


def table_columns(survey: Survey, heading_rows: list[int], body: Ints) -> list[int]:
    """Choose the main block of columns, and the blocks past a spacer that run alongside it."""
    own, places = survey.own[body], survey.grid.columns
    headed = survey.own[heading_rows].sum(axis=0) > 0
    cells = own.sum(axis=0)
    solid = np.flatnonzero(headed | (cells >= max(1, _THIN * cells.max())))
    # Columns that a merged cell spans are no spacers.
    reach = places + [max(survey.span(row, i)[1] for row in (*heading_rows, body[0])) for i in range(len(places))]
    blocks = np.split(solid, np.flatnonzero(places[solid[1:]] > reach[solid[:-1]]) + 1)
    main = max(blocks, key=lambda block: (headed[block].any(), cells[block].sum()))
    records = own[:, main].sum(axis=1) >= min(2, len(main))
    if not records.any():
        records = own[:, main].any(axis=1)
    kept = np.concatenate(
        [block for block in blocks if block is main or _runs_alongside(own[:, block], headed[block], records)]
    )
    between = [i for i in range(kept[0], kept[-1]) if i not in solid and own[records, i].any()]
    return sorted([*kept.tolist(), *between])


def _runs_alongside(own: Bools, headed: Bools, records: Bools) -> bool:
    """A side table fills its first rows and stops, or goes on past the table. Further columns do neither."""
    used = own.sum(axis=1) > 0
    beside = used[records]
    if not headed.any():
        return bool(beside.size and beside.mean() >= _NEARLY_EVERY_ROW)
    if not beside.any():
        return not used.any()
    end = np.flatnonzero(beside)[-1] + 1
    if used.sum() > _OVERRUN * len(beside) + _OVERRUN_ROWS:
        return False
    without_gaps = beside[:end].mean() > _NEARLY_EVERY_ROW
    return bool(end >= (_ENDS_SHORT if without_gaps else _ENDS_EARLY) * len(beside))


def headings(survey: Survey, rows: list[int], columns: list[int]) -> list[Heading]:
    """Give each column a name of its own from the heading `rows`, which leave out any row of column numbers."""
    stacks = _stacks(survey, rows, columns)
    lowest = [_lowest(stack) for stack in stacks]
    times = Counter(own for own, _ in lowest)
    result, taken = [], set[str]()
    for column, stack, (own, group) in zip(columns, stacks, lowest, strict=True):
        if times[own] > 1:
            own, group = " ".join(stack), ""
        own = own or f"Column {letters(int(survey.grid.columns[column]))}"
        # A number must not take a name that a later column has of its own.
        numbered = (name for i in count(2) if (name := f"{own} ({i})") not in taken and name not in times)
        result.append(Heading(next(numbered) if own in taken else own, group))
        taken.add(result[-1].name)
    return result


def _stacks(survey: Survey, rows: list[int], columns: list[int]) -> list[list[str]]:
    """Each column's headings from the top down."""
    stacks: list[list[str]] = [[] for _ in columns]
    starts = np.zeros(len(columns), bool)  # where a heading further up begins, and so ends any group below it
    for depth, row in enumerate(rows):
        texts = [_text(survey, row, column) for column in columns]
        lower = rows[depth + 1 :]
        # Where nothing is merged, as in CSV, a group's name stands only above its first column.
        spreads = survey.own[row].sum() == survey.held[row].sum() and not _are_units(survey, lower)
        carried = ""
        for i, (column, text) in enumerate(zip(columns, texts, strict=True)):
            has_lower = survey.held[lower, column].any()
            carried = (text or ("" if starts[i] else carried)) if has_lower and spreads else ""
            starts[i] |= bool(text) and bool(survey.own[row, column])
            if (text := text or carried) and not any(_is_same(text, last) for last in stacks[i][-1:]):
                stacks[i].append(text)
    return stacks


def _text(survey: Survey, row: int, column: int) -> str:
    lines = survey.grid.text(row, column).replace("\xa0", " ").splitlines()
    return " ".join(line.strip() for line in lines if line.strip()).removesuffix("T00:00:00")


def _is_same(one: str, other: str) -> bool:
    return one.casefold().rstrip(".") == other.casefold().rstrip(".")


def _are_units(survey: Survey, rows: list[int]) -> bool:
    return all(
        words.UNIT.fullmatch(entry.text) and entry.text[0] in "([" for row in rows for entry in survey.entries(row)
    )


def _lowest(stack: list[str]) -> Heading:
    """A unit is no name by itself, so it joins the heading above it."""
    own = 2 if len(stack) > 1 and words.UNIT.fullmatch(stack[-1]) and stack[-1].lower() not in words.ALSO_NAMES else 1
    return Heading(" ".join(stack[-own:]), " ".join(stack[:-own]))
