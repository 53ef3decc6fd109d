"""Find the columns that hold one formula on their own row, and write it with headings: =C2/D2 as [Wage]/[Children]."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import replace

import numpy as np

from eduamvm_core.base.arrays import Ints
from eduamvm_core.base.brackets import bracketed
from eduamvm_core.base.progress import Progress
from eduamvm_core.base.table import Column, Mark
from eduamvm_core.sheets.addresses import Area, position
from eduamvm_core.sheets.formats.ods.book import OdsBook
from eduamvm_core.sheets.formats.xls import XlsBook
from eduamvm_core.sheets.formats.xlsx.book import XlsxBook
from eduamvm_core.sheets.formats.xlsx.results import sheet_formulas
from eduamvm_core.sheets.formulas import Formula
from eduamvm_core.sheets.grid import Book, Grid

_OWN_ROW = "\0"  # stands for the number of the formula's row
_ROW = re.compile(r"(?<=[A-Z])[0-9]+")
_PART = re.compile(
    r""""[^"]*"
    |[\w.]+\[\[\#This\ Row\],\[(?P<heading>(?:'.|[^\]'])+)\]\]
    |(?<![\w.!$])(?:\$?(?P<first>[A-Z]{1,3})\0(?::\$?(?P<last>[A-Z]{1,3})\0)?
                   |\$?(?P<column>[A-Z]{1,3})\$(?P<row>[0-9]{1,7}))(?![\w(])
    |(?P<separator>;)""",
    re.VERBOSE,
)
_MOST = 0.5  # of a column's cells hold the formula, at least


def with_row_formulas(
    columns: Sequence[Column], book: Book, sheet: str, grid: Grid, row_numbers: Ints, progress: Progress
) -> tuple[Column, ...]:
    """Return the columns, with `formula` set in each whose formulas are all the same but for their row."""
    counts = {own.position: np.count_nonzero(own.marks & Mark.FORMULA.value) for own in columns}
    counts = {at: count for at, count in counts.items() if count >= _MOST * len(row_numbers)}
    if not counts:
        return tuple(columns)
    rows, patterns = set((row_numbers - 1).tolist()), defaultdict[int, Counter[str]](Counter)
    for formula in _formulas(book, sheet, progress):
        top, left, bottom, right = formula.area
        if formula.sheet == sheet and left in counts and top in rows and (top, left) == (bottom, right):
            patterns[left][_pattern(formula)] += 1
    names = {own.position: own.name for own in columns}
    uniform = {at: next(iter(own)) for at, own in patterns.items() if list(own.values()) == [counts[at]]}
    texts = {at: _with_headings(pattern, names, grid, rows) for at, pattern in uniform.items()}
    return tuple(replace(own, formula=texts[own.position]) if own.position in texts else own for own in columns)


def _formulas(book: Book, sheet: str, progress: Progress) -> Iterable[Formula]:
    if isinstance(book, XlsxBook):
        return sheet_formulas(book, sheet, progress)
    if isinstance(book, OdsBook):
        return book.formulas
    return book.formulas(progress) if isinstance(book, XlsBook) else ()


def _pattern(formula: Formula) -> str:
    """Empty for a formula that is shared from another column, whose letters would have to be moved."""
    own = str(formula.area.top - formula.shift[0] + 1)
    return "" if formula.shift[1] else _ROW.sub(lambda row: _OWN_ROW if row[0] == own else row[0], formula.text)


def _with_headings(pattern: str, names: dict[int, str], grid: Grid, rows: set[int]) -> str:
    """What is neither a cell of the table nor a fixed number stays as it is, and so will not be understood."""

    def translated(part: re.Match[str]) -> str:
        if part["heading"]:
            return bracketed(re.sub("'(.)", r"\1", part["heading"]))
        if part["first"]:
            places = range(position(part["first"]), position(part["last"] or part["first"]) + 1)
            return ",".join(bracketed(names[at]) if at in names else "#" for at in places) or "#"
        if part["row"] and (row := int(part["row"]) - 1) not in rows:
            return _fixed_number(grid, row, position(part["column"]))
        return "," if part["separator"] else part[0]

    return _PART.sub(translated, pattern).removeprefix("=")


def _fixed_number(grid: Grid, row: int, column: int) -> str:
    """A weight above the table, say. The result of a formula may be stale, and is not taken."""
    cell = grid.block(Area(row, column, row, column))
    numbers = grid.numbers[cell][grid.marks[cell] & Mark.FORMULA.value == 0]
    return f"({numbers[0]:.15g})" if len(numbers) and np.isfinite(numbers[0]) else "#"
