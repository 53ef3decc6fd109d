"""Find the table of a sheet apart from its marks, which are known by what they say."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from eduamvm_core.base.arrays import Ints
from eduamvm_core.base.progress import READING, Progress
from eduamvm_core.base.table import SPILL_COLUMNS, Column
from eduamvm_core.settings import ReadOptions
from eduamvm_core.sheets.detect.table import Found, NoTable, find_table
from eduamvm_core.sheets.grid import Grid, distinct
from eduamvm_core.sheets.marks.spelling import PLAIN_SIGN, SIGN, has_marks, is_heading, label, pieces
from eduamvm_core.sheets.marks.tracing import MarksColumn

_GLANCE = 20  # texts from the top of a column, and as many from all over it


class MarkedTable(NamedTuple):
    """A table, and the columns of marks that go with it."""

    grid: Grid  # without the marks
    found: Found
    columns: tuple[Column, ...]
    marks: list[MarksColumn]


def find_marked_table(grid: Grid, options: ReadOptions, progress: Progress, *, audited: bool) -> MarkedTable:
    """The table as it would be found if its marks were not there.

    `audited` says that the file was saved by us. Only then is an empty column `Estimated` not the user's own.
    """
    suspects = _suspects(grid)
    while suspects:
        ours: list[int] = []
        with suppress(NoTable):
            table = _without(grid, list(suspects), options, progress)
            read = dict(zip(suspects, table.marks, strict=True))
            ours = [i for i, marks in read.items() if marks.is_ours(has_our_heading=suspects[i])]
            ours += _emptied({i: marks for i, marks in read.items() if suspects[i]}, ours) if audited else []
            if len(ours) == len(suspects):
                return table
        suspects = {i: suspects[i] for i in sorted(ours)}
    return _without(grid, [], options, progress)


def may_have_marks(grid: Grid) -> bool:
    """Whether a sheet is worth a closer look."""
    return bool(_suspects(grid))


def rows_with_stray_marks(grid: Grid, rows: Ints, columns: Sequence[Column], marks: Sequence[MarksColumn]) -> Ints:
    """Those of the grid's rows whose marks lie beside their column, as after cells were inserted or deleted."""
    names = {label(column.name) for column in columns}
    near = [i for i, at in enumerate(grid.columns) if any(abs(at - m.cells.position) <= SPILL_COLUMNS for m in marks)]
    codes = grid.codes[np.ix_(rows, np.array(near, int))]
    texts = distinct(codes[codes >= 0])
    strays = [
        code
        for code, text in zip(texts.tolist(), grid.texts[texts].tolist(), strict=True)
        if (SIGN in text or PLAIN_SIGN in text) and any(name in names for _, name, _ in pieces(text))
    ]
    return np.asarray(rows[np.isin(codes, strays).any(axis=1)])


def _suspects(grid: Grid) -> dict[int, bool]:
    """The grid's columns that look like marks, and whether each has our heading."""
    suspects = {}
    for i, codes in enumerate(grid.codes.T):
        codes = codes[codes >= 0]
        top, spread = grid.texts[codes[:_GLANCE]], grid.texts[codes[1 :: 1 + len(codes) // _GLANCE]]
        headed = any(map(is_heading, top))
        sample = spread if len(spread) else top
        if headed or 2 * sum(map(has_marks, sample)) > len(sample):
            suspects[i] = headed
    return suspects


def _emptied(headed: dict[int, MarksColumn], ours: list[int]) -> list[int]:
    """Ours that have no marks left. An empty column before one of ours is the user's, whose heading made ours (2)."""
    empty = [i for i, marks in headed.items() if marks.is_empty]
    return [i for i in empty if i > max(ours)] if ours else empty[-1:]


def _without(grid: Grid, marked: Sequence[int], options: ReadOptions, progress: Progress) -> MarkedTable:
    rest, count = grid, len(grid.columns) - len(marked)
    if marked:
        kept = (
            slice(count) if marked[0] == count else np.delete(np.arange(len(grid.columns)), marked)
        )  # a slice is free
        cut = {name: getattr(grid, name)[..., kept] for name in ("columns", "numbers", "codes", "marks", "styles")}
        rest = replace(grid, **cut)
    found = find_table(rest, options, progress.cancel_only(0))
    columns = tuple(
        rest.column(found.rows, column, *heading)
        for column, heading in zip(progress.over(found.columns, READING), found.headings, strict=True)
    )
    marks = [MarksColumn(grid.column(found.rows, i), columns, progress.cancel_only()) for i in marked]
    return MarkedTable(rest, found, columns, marks)
