"""Which formulas hold a result that the fills have made out of date.

Nothing is calculated here. A stale result is dropped, so the spreadsheet program works it out on
opening. In doubt a formula is stale, since that costs no more than a recalculation.
"""

import re
from array import array
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from eduamvm_core.base.arrays import Ints
from eduamvm_core.base.progress import SAVING, Progress
from eduamvm_core.sheets import limits
from eduamvm_core.sheets.addresses import Area, position

_COLUMN, _ROW = r"\$?[A-Za-z]{1,3}", r"\$?[0-9]{1,7}"
_TOKEN = re.compile(
    rf""""[^"]*"|\#[A-Z/0]+[!?]?
    |(?:(?P<sheet>'(?:[^']|'')+'|(?:\[[0-9]+\])?[\w.]*(?::[\w.]+)?)!)?
     (?:(?P<area>{_COLUMN}{_ROW}(?::{_COLUMN}{_ROW})?|{_COLUMN}:{_COLUMN}|{_ROW}:{_ROW})(?![\w.(\[!])
       |(?P<name>[\w\\][\w.\\?]*|(?=\[))(?:(?P<call>\()|(?P<parts>\[(?:'.|[^\[\]']|\[(?:'.|[^\[\]'])*\])*\]))?)
    |(?P<colon>:)""",
    re.VERBOSE,
)
_CORNER = re.compile(r"(?:(\$?)([A-Z]+))?(?:(\$?)([0-9]+))?")
_READ_ANYWHERE = {"indirect", "offset", "multiple.operations"}
UNKNOWN = "INDIRECT()"  # stands for a formula that could read anything
_LONGEST = 8192  # characters, in Excel
_ANY_SHEET = -1
_EVERYWHERE = Area(0, 0, limits.ROWS, limits.EXCEL_COLUMNS)
_EXACT_ROUNDS = 20  # a longer chain, such as a running total, is followed a column at a time
_MOST_ROUNDS = 100  # and after a chain through so many columns, every formula is in doubt

Dirty = dict[tuple[int, int], Ints]  # the changed rows, ascending, by sheet and column


class Formula(NamedTuple):
    """A formula, and where it stands."""

    sheet: str
    area: Area  # the cells that hold its result
    text: str  # in Excel's notation
    shift: tuple[int, int] = (0, 0)  # rows and columns from the cell for which a shared text was written


class NamedTable(NamedTuple):
    """An Excel table, whose columns formulas can name."""

    sheet: str
    area: Area
    columns: list[str]  # in lower case


@dataclass
class Names:
    """What formulas can refer to. Keys are in lower case."""

    sheets: Sequence[str]
    defined: dict[str, list[str]] = field(default_factory=lambda: defaultdict(list))  # a text for each scope
    tables: dict[str, NamedTable] = field(default_factory=dict)

    def __post_init__(self) -> None:
        self.places = {name.lower(): i for i, name in enumerate(self.sheets)}

    def read_by(self, formula: Formula, within: set[str] | None = None) -> Iterator[tuple[int, Area]]:
        """The sheets and areas that a formula reads. `within` holds the defined names already followed."""
        for sheet, area, name, call, parts, colon in _tokens(formula.text):
            if colon or (call and name in _READ_ANYWHERE) or (parts and name not in self.tables):
                yield _ANY_SHEET, _EVERYWHERE
            elif area:
                shifted = _area(area, formula.shift if within is None else None)
                yield from ((place, shifted) for place in self._span(sheet or formula.sheet))
            elif name in self.tables and not call:
                table = self.tables[name]
                yield self.places[table.sheet.lower()], _table_area(table, parts, formula.area)
            elif name in self.defined and name not in (within or ()):
                followed = set() if within is None else within
                followed.add(name)
                for text in self.defined[name]:
                    yield from self.read_by(formula._replace(text=text), followed)

    def _span(self, sheets: str) -> Sequence[int]:
        if sheets.startswith("["):
            return ()  # another workbook
        ends = [self.places.get(name, _ANY_SHEET) for name in sheets.lower().split(":")]
        return [_ANY_SHEET] if _ANY_SHEET in ends else range(min(ends), max(ends) + 1)


def stale_formulas(
    formulas: Iterable[Formula], names: Names, changed: Mapping[tuple[str, int], Ints], progress: Progress
) -> dict[str, list[Area]]:
    """The result areas, by sheet, of all that depends on the `changed` rows of some sheets' columns."""
    return Dependencies(formulas, names).stale(changed, progress)


class Dependencies:
    """What each formula reads, parsed once for any number of questions. It is false if there is no formula."""

    def __init__(self, formulas: Iterable[Formula], names: Names) -> None:
        flat_reads, flat_results = array("i"), array("i")
        for i, formula in enumerate(formulas):
            flat_results.extend((names.places[formula.sheet.lower()], *formula.area))
            for sheet, area in names.read_by(formula):
                flat_reads.extend((i, sheet, *area))
        reads, results = np.array(flat_reads, int).reshape(-1, 6), np.array(flat_results, int).reshape(-1, 5)
        limits.check_size(cells=int((results[:, 3:] - results[:, 1:3] + 1).prod(axis=1).sum()))
        self._names, self._reads, self._results = names, reads, results

    def __bool__(self) -> bool:
        return bool(len(self._results))

    def stale(self, changed: Mapping[tuple[str, int], Ints], progress: Progress) -> dict[str, list[Area]]:
        """Return the result areas, by sheet, of all that depends on the `changed` rows of some sheets' columns."""
        names, reads, results = self._names, self._reads, self._results
        dirty = {(names.places[sheet.lower()], column): rows for (sheet, column), rows in changed.items() if len(rows)}
        stale: dict[str, list[Area]] = defaultdict(list)
        rounds = 0
        while dirty:
            fresh = _readers(reads, dirty, progress) if rounds < _MOST_ROUNDS else np.unique(reads[:, 0])
            reads = reads[~np.isin(reads[:, 0], fresh)]
            rounds += 1
            touched: dict[tuple[int, int], list[int]] = defaultdict(list)
            for sheet, top, left, bottom, right in results[fresh].tolist():
                stale[names.sheets[sheet]].append(Area(top, left, bottom, right))
                for column in range(left, right + 1):
                    touched[sheet, column].extend(range(top, bottom + 1))
            dirty = {
                place: np.unique(rows) if rounds < _EXACT_ROUNDS else np.arange(min(rows), limits.ROWS)
                for place, rows in touched.items()
            }
        return dict(stale)


def _readers(reads: Ints, dirty: Dirty, progress: Progress) -> Ints:
    formula, sheet, top, left, bottom, right = reads.T
    hit = sheet == _ANY_SHEET
    for (place, column), rows in dirty.items():
        progress.report(1, SAVING)
        near = np.flatnonzero((sheet == place) & (left <= column) & (column <= right))
        hit[near] |= rows.searchsorted(top[near]) < rows.searchsorted(bottom[near], "right")
    return np.unique(formula[hit])


@lru_cache(1024)
def _tokens(text: str) -> list[tuple[str, str, str, str, str, str]]:
    text = text if len(text) <= _LONGEST else UNKNOWN
    return [
        (sheet[1:-1].replace("''", "'") if sheet.startswith("'") else sheet, area, name.lower(), call, parts, colon)
        for sheet, area, name, call, parts, colon in _TOKEN.findall(text)
    ]


def _area(text: str, shift: tuple[int, int] | None) -> Area:
    """Without a `shift`, as in a defined name, a row or column that has no $ could be any."""
    rows: list[int] = []
    columns: list[int] = []
    for corner in text.upper().split(":"):
        fixed_column, column, fixed_row, row = _CORNER.findall(corner)[0]
        if row and (fixed_row or shift):
            rows.append(int(row) - 1 + (shift[0] if shift and not fixed_row else 0))
        else:
            rows += 0, limits.ROWS
        if column and (fixed_column or shift):
            columns.append(position(column) + (shift[1] if shift and not fixed_column else 0))
        else:
            columns += 0, limits.EXCEL_COLUMNS
    return Area(min(rows), min(columns), max(rows), max(columns))


def _table_area(table: NamedTable, parts: str, own: Area) -> Area:
    """What `Table[Column]`, `Table[[#This Row],[A]:[B]]` and the like stand for."""
    named = [re.sub("'(.)", r"\1", part).lower() for part in re.findall(r"\[((?:'.|[^\[\]'])*)\]", parts)]
    area = table.area
    if "#this row" in named:
        area = area._replace(top=own.top, bottom=own.bottom)
    columns = [name for name in named if name in table.columns or not name.startswith("#")]
    if columns and all(name in table.columns for name in columns):
        places = [area.left + table.columns.index(name) for name in columns]
        area = area._replace(left=min(places), right=max(places))
    return area
