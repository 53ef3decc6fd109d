"""Write each row's marks, and choose where in the sheet they go."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from itertools import count

import numpy as np

from eduamvm_core.base.arrays import Ints
from eduamvm_core.base.progress import SAVING, Progress
from eduamvm_core.base.table import Cell, Layout, Table
from eduamvm_core.sheets import limits
from eduamvm_core.sheets.addresses import Area
from eduamvm_core.sheets.edits import MarksEdits
from eduamvm_core.sheets.grid import Grid, display
from eduamvm_core.sheets.marks.spelling import BETWEEN, free_heading, spelled
from eduamvm_core.sheets.marks.tracing import MarksColumn

Estimates = Iterable[tuple[int, Ints, Sequence[Cell]]]  # one of the table's columns, some rows, and what they hold
RowMarks = dict[int, list[str]]  # by the table's row: a text for each column of marks that it needs


def row_marks(
    table: Table, estimates: Estimates, earlier: Iterable[MarksColumn], sign: str, progress: Progress
) -> RowMarks:
    """The marks of each row that has any, followed by whatever else its earlier marks have to keep."""
    pieces = defaultdict(list)
    for j, rows, cells in progress.over(sorted(estimates, key=lambda each: each[0]), SAVING):
        start = f"{spelled(table.columns[j].name)} {sign} "
        for row, cell in zip(rows.tolist(), cells, strict=True):
            pieces[row].append(start + spelled(cell))
    for column in earlier:
        for row, kept in column.leftovers().items():
            pieces[row] += kept
    return {row: _in_cells(own) for row, own in pieces.items()}


def new_headings(table: Table, marks: RowMarks, present: int = 0) -> list[str]:
    """A heading for each column that the marks need, beyond those that are present."""
    names = [column.name for column in table.columns]
    for _ in range(max(present, *map(len, marks.values()), 0)):
        names.append(free_heading(names))
    return names[len(table.columns) + present :]


def place_marks(table: Table, layout: Layout, marks: RowMarks, earlier: Sequence[MarksColumn]) -> MarksEdits | None:
    """The edits that put the marks into the earlier columns, or else the first free ones. None if there are none."""
    positions = [column.cells.position for column in earlier]
    right = table.columns[-1].position
    headings = new_headings(table, marks, len(positions))
    taken = {*layout.columns_beside, *positions}
    first = next(i for i in count(right + 1) if taken.isdisjoint(range(i, i + len(headings))))
    added = dict(enumerate(headings, first))
    positions += added
    if not positions:
        return None
    limits.check_width(max(positions) + 1)

    sheet_rows = (table.row_numbers - 1).tolist()
    cells: dict[int, dict[int, Cell]] = {}
    for i, position in enumerate(positions):
        cells[position] = {sheet_rows[row]: own[i] for row, own in marks.items() if i < len(own)}
    for column in earlier:
        own = cells[column.cells.position]
        for row, before in zip(sheet_rows, column.cells.cells().tolist(), strict=True):
            if before is not None and own.setdefault(row, None) == display(before):
                del own[row]
    heading_row = layout.header_row + layout.header_depth - 2 if layout.header_depth else None
    if heading_row is not None:
        for position, heading in added.items():
            cells[position][heading_row] = heading
    area = Area(sheet_rows[0] if heading_row is None else heading_row, table.columns[0].position, sheet_rows[-1], right)
    crowded = max(positions) in added and max(positions) + 1 in layout.columns_beside
    return MarksEdits(cells, added, area, heading_row, crowded)


def columns_beside(grid: Grid, table: Area) -> tuple[int, ...]:
    """The columns to the right of a table that hold something, or a part of a merged cell, in its rows."""
    beside = table._replace(left=table.right + 1, right=limits.EXCEL_COLUMNS)
    block = grid.block(beside)
    held = (grid.codes[block] >= 0) | ~np.isnan(grid.numbers[block]) | (grid.marks[block] > 0)
    taken = set(grid.columns[block[1]][held.any(axis=0)].tolist())
    for left, right in {(merge.left, merge.right) for merge in grid.merges if merge.overlaps(beside)}:
        taken.update(range(max(left, beside.left), right + 1))
    return tuple(sorted(taken))


def _in_cells(pieces: list[str]) -> list[str]:
    """One text, unless a row with hundreds of estimates has more than Excel lets a cell hold."""
    if len(text := BETWEEN.join(pieces)) <= limits.EXCEL_TEXT:
        return [text]
    texts = pieces[:1]
    for piece in pieces[1:]:
        if len(texts[-1]) + len(BETWEEN) + len(piece) > limits.EXCEL_TEXT:
            texts.append(piece)
        else:
            texts[-1] += BETWEEN + piece
    return texts
