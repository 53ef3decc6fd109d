"""The cells of one sheet, in the same form whatever the file's format."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import count, product
from typing import NamedTuple, Protocol

import numpy as np

from eduamvm_core.base.arrays import Bools, Floats, Ints, Texts
from eduamvm_core.base.progress import BATCH, READING, SILENT, Progress, chunks
from eduamvm_core.base.table import Cell, Column, Mark
from eduamvm_core.sheets import limits
from eduamvm_core.sheets.addresses import Area

_FEW = 500  # cells, below which numpy costs more than it saves
_Loose = tuple[int, int, float, int, int, int]  # one cell of a `Batch`


class Look(NamedTuple):
    """What matters here of a cell's style."""

    number_format: str = ""  # empty for General
    highlighted: bool = False


@dataclass(frozen=True, eq=False)
class Grid:
    """The cells of a sheet, as matrices.

    Only rows and columns that hold something are kept, so a stray cell far away costs one row. The matrices are indexed
    by place in `rows` and `columns`, and mean what they do in `Column`.
    """

    rows: Ints  # where each lies in the sheet
    columns: Ints
    numbers: Floats
    codes: Ints
    marks: Ints
    styles: Ints  # index into `looks`
    texts: Texts
    looks: Sequence[Look]
    merges: Sequence[Area]
    result_areas: Sequence[Area]  # each filled by one array formula
    hidden: Sequence[int] = ()  # where in the sheet the rows lie that are hidden or filtered out

    def text(self, row: int, column: int) -> str:
        """A cell as plain text."""
        code = self.codes[row, column]
        return str(self.texts[code]) if code >= 0 else display(float(self.numbers[row, column]))

    def place_of(self, position: int) -> int:
        """The place in the matrices of the column at a position in the sheet."""
        return int(self.columns.searchsorted(position))

    def cells(self, rows: Ints, column: int) -> Texts:
        """Some cells of a column, as `Column.cells` gives them."""
        at = rows, column
        return Column("", 0, self.numbers[at], self.codes[at], self.texts, self.marks[at]).cells()

    def block(self, area: Area) -> tuple[slice, slice]:
        """The part of the matrices that lies in an area of the sheet."""
        return (
            slice(*self.rows.searchsorted(np.array([area.top, area.bottom + 1], self.rows.dtype))),
            slice(*self.columns.searchsorted([area.left, area.right + 1])),
        )

    def top(self, rows: int) -> "Grid":
        """A grid of the first rows."""
        cut = {name: getattr(self, name)[:rows] for name in ("rows", "numbers", "codes", "marks", "styles")}
        return replace(self, **cut)

    def without(self, areas: Sequence[Area]) -> "Grid":
        """A grid in which these areas are empty."""
        if not areas:
            return self
        numbers, codes, marks = self.numbers.copy(), self.codes.copy(), self.marks.copy()
        for block in map(self.block, areas):
            numbers[block], codes[block], marks[block] = np.nan, -1, 0
        return replace(self, numbers=numbers, codes=codes, marks=marks)

    def highlighted(self, rows: Ints, position: int) -> Bools:
        """Which of some cells are highlighted, in the column at a position in the sheet."""
        return np.asarray(self._highlights[self.styles[rows, self.place_of(position)]])

    @cached_property
    def _highlights(self) -> Bools:
        return np.array([look.highlighted for look in self.looks])

    def column(self, rows: Ints, column: int, name: str = "", group: str = "") -> Column:
        """Some rows of a column, as a column of a table."""
        numbers, codes = self.numbers[rows, column], self.codes[rows, column]
        used = distinct(codes[codes >= 0])
        own_codes = np.empty(len(self.texts) + 1, np.int32)
        own_codes[used], own_codes[-1] = np.arange(len(used)), -1
        styles, marks = self.styles[rows, column], self.marks[rows, column]
        usual, dates = (self._usual_format(styles[own]) for own in (~np.isnan(numbers), marks & Mark.DATE.value > 0))
        place = int(self.columns[column])
        return Column(name, place, numbers, own_codes[codes], self.texts[used], marks, usual, group, date_format=dates)

    def _usual_format(self, styles: Ints) -> str:
        formats: dict[str, int] = defaultdict(int)
        for style, cells in zip(*np.unique(styles, return_counts=True), strict=True):
            formats[self.looks[style].number_format] += cells
        return max(formats, key=formats.__getitem__, default="")


class Book(Protocol):
    """An open file. A CSV file is a book of one sheet, whose name is empty."""

    format: str
    sheets: tuple[str, ...]
    hidden: frozenset[str]

    def grid(self, sheet: str, progress: Progress = SILENT, first_rows: int | None = None) -> Grid:
        """The cells of a sheet. With `first_rows`, reading may stop once that many rows are in."""


class Batch(NamedTuple):
    """Cells in any order, an entry of each array to a cell."""

    rows: Ints
    columns: Ints
    numbers: Floats
    codes: Ints
    marks: Ints
    styles: Ints


class GridBuilder:
    """Gathers cells into a grid, and refuses a sheet as soon as it is too large."""

    def __init__(self) -> None:
        self._codes: dict[str, int] = defaultdict(count().__next__, {"": -1})
        self._batches: list[Batch] = []
        self._loose: list[_Loose] = []
        self._cell_count = 0
        self.row_count = 0
        self._columns: Ints = np.empty(0, int)
        self.merges: list[Area] = []
        self.hidden: list[int] = []
        self.result_areas: list[Area] = []  # filled by one formula, which stands in the first cell

    def codes(self, texts: Iterable[str]) -> Ints:
        """The code of each text, which is -1 for an empty one."""
        return np.fromiter(map(self._codes.__getitem__, texts), np.int32)

    def add_cell(self, row: int, column: int, value: float | str, marks: int, style: int) -> None:
        """Add one cell."""
        self._loose.append(self._coded(row, column, value, marks, style))
        if len(self._loose) >= BATCH and self._loose[-2][0] != row:
            self._gather_loose()

    def add_rows(self, rows: range, cells: list[tuple[int, float | str, int, int]], progress: Progress) -> None:
        """Add rows that are all alike. Each cell is its column, value, marks and style."""
        if len(rows) * len(cells) < _FEW:
            for row, cell in product(rows, cells):
                self.add_cell(row, *cell)
            return
        one = _batch_of([self._coded(0, *cell) for cell in cells])
        for some in chunks(len(rows), len(cells), progress, READING):
            batch = Batch._make(np.tile(part, len(rows[some])) for part in one)
            self.add(batch._replace(rows=np.repeat(rows[some], len(cells))))

    def add(self, batch: Batch) -> None:
        """Add many cells at once."""
        batch.numbers[np.isinf(batch.numbers)] = np.nan
        held = _held(batch.numbers, batch.codes, batch.marks)
        types = (np.int32, np.int32, np.float64, np.int32, np.uint8, np.uint16)
        batch = Batch._make(part[held].astype(kind, copy=False) for part, kind in zip(batch, types, strict=True))
        self._batches.append(batch)
        self.row_count += len(distinct(batch.rows))
        self._columns = np.union1d(self._columns, distinct(batch.columns))
        self._cell_count += len(batch.rows)
        # A row that two batches share is counted twice; `finish` has the exact figure.
        limits.check_size(self.row_count - len(self._batches), len(self._columns), self._cell_count)

    def finish(self, looks: Sequence[Look] = (Look(),), progress: Progress = SILENT) -> Grid:
        """The grid of all that was added."""
        self._gather_loose()
        rows, columns = distinct(np.concatenate([distinct(batch.rows) for batch in self._batches])), self._columns
        limits.check_size(len(rows), len(columns))
        limits.check_width(int(columns.max(initial=0)) + 1)
        shape = len(rows), len(columns)
        numbers, codes = np.full(shape, np.nan, order="F"), np.full(shape, -1, np.int32, order="F")
        marks, styles = np.zeros(shape, np.uint8, order="F"), np.zeros(shape, np.uint16, order="F")
        while self._batches:
            progress.report(1, READING)
            batch = self._batches.pop()
            at = np.searchsorted(rows, batch.rows), np.searchsorted(columns, batch.columns)
            numbers[at], codes[at], marks[at] = batch.numbers, batch.codes, batch.marks
            styles[at] = np.where(batch.styles < len(looks), batch.styles, 0)
        if np.count_nonzero(_held(numbers, codes, marks)) != self._cell_count:
            raise ValueError("two cells with one address")
        texts = np.fromiter(self._codes, object, len(self._codes))[1:]
        grid = Grid(
            rows, columns, numbers, codes, marks, styles, texts, looks, self.merges, self.result_areas, self.hidden
        )
        for _, block in _covering(grid, self.result_areas, progress):
            grid.marks[block] |= Mark.FORMULA.value
        _spread_merges(grid, progress)
        return grid

    def _coded(self, row: int, column: int, value: float | str, marks: int, style: int) -> _Loose:
        if isinstance(value, str):
            return row, column, np.nan, self._codes[value], marks, style
        return row, column, value, -1, marks, style

    def _gather_loose(self) -> None:
        self.add(_batch_of(self._loose))
        self._loose.clear()


def display(cell: Cell) -> str:
    """A cell as plain text, a number in its shortest exact form."""
    if isinstance(cell, str):
        return cell
    if cell is None or cell != cell:
        return ""
    return str(cell).upper() if isinstance(cell, bool) else repr(float(cell)).removesuffix(".0")


def distinct(counts: Ints) -> Ints:
    """`np.unique`, at a tenth of its cost."""
    ordered = np.sort(counts)
    return np.asarray(ordered[np.diff(ordered, prepend=ordered[:1] - 1) != 0], int)


def _held(numbers: Floats, codes: Ints, marks: Ints) -> Bools:
    return np.asarray((codes >= 0) | ~np.isnan(numbers) | (marks & Mark.FORMULA.value > 0))


def _batch_of(cells: list[_Loose]) -> Batch:
    rows, columns, numbers, *rest = np.array(cells, float).reshape(-1, len(Batch._fields)).T
    return Batch(rows.astype(int), columns.astype(int), numbers, *(part.astype(int) for part in rest))


def _covering(grid: Grid, areas: Sequence[Area], progress: Progress) -> list[tuple[Area, tuple[slice, slice]]]:
    """The areas that cover something. They may overlap without end, so their cells are counted first."""
    found, cells = [], 0
    for area in progress.cancel_only().over(areas, READING):
        block = grid.block(area)
        if size := grid.marks[block].size:
            found.append((area, block))
            limits.check_size(cells=(cells := cells + size))
    return found


def _spread_merges(grid: Grid, progress: Progress) -> None:
    for area, block in progress.cancel_only().over(_covering(grid, grid.merges, progress), READING):
        rows, columns = block
        first = rows.start, columns.start
        if (grid.rows[rows.start], grid.columns[columns.start]) != (area.top, area.left):
            grid.marks[block] |= Mark.COVERED.value  # under a cell that holds nothing
            continue
        own = grid.marks[first]
        grid.numbers[block], grid.codes[block] = grid.numbers[first], grid.codes[first]
        grid.marks[block] = own | Mark.COVERED.value
        grid.marks[first] = own
