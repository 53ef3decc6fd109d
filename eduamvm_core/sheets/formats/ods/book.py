"""The sheets of an OpenDocument spreadsheet. All lie in one part, so all are read in one pass."""

import re
from collections import defaultdict
from collections.abc import Mapping
from itertools import count
from typing import Any

from eduamvm_core.base.progress import READING, SILENT, Progress
from eduamvm_core.base.table import Mark
from eduamvm_core.sheets import limits
from eduamvm_core.sheets.addresses import Area
from eduamvm_core.sheets.dates import clock
from eduamvm_core.sheets.formats.ods import markup
from eduamvm_core.sheets.formats.ods.markup import excel_notation, repeats, tag
from eduamvm_core.sheets.formats.ods.styles import OdsStyles
from eduamvm_core.sheets.formats.package import Element, Package, discard
from eduamvm_core.sheets.formulas import Formula
from eduamvm_core.sheets.grid import Grid, GridBuilder, display

_STYLES = tag("office:automatic-styles")
_NAMED = [tag("table:named-range"), tag("table:named-expression"), tag("table:database-range")]
_DURATION = re.compile(r"-?P(?:(\d+)D)?T?(?:(\d+)H)?(?:(\d+)M)?(?:([\d.]+)S)?")
_MERGED = tag("table:number-rows-spanned"), tag("table:number-columns-spanned")
_ARRAY = tag("table:number-matrix-rows-spanned"), tag("table:number-matrix-columns-spanned")
_ERROR_TYPE = tag("calcext:value-type")


class OdsBook:
    """An OpenDocument spreadsheet, with all its sheets read."""

    format = "ods"

    def __init__(self, package: Package, progress: Progress) -> None:
        self.package = package
        self.styles = OdsStyles()
        self.formulas: list[Formula] = []
        self.defined: dict[str, list[str]] = defaultdict(list)
        self._grids: dict[str, Grid] = {}
        self._cell_count = 0
        self._room_for_text = min(package.size(markup.CONTENT) + limits.PIECE_BYTES, limits.TEXT_BYTES)
        self._characters = 0
        hidden = set()
        if "styles.xml" in package:
            for styles in package.tree("styles.xml").iterchildren(tag("office:styles")):
                self.styles.learn(styles)
        sheet = _SheetReader(self)
        tags = [markup.ROW, markup.COLUMN, markup.TABLE, _STYLES, *_NAMED]
        for element in package.elements(markup.CONTENT, tags, progress, READING):
            if element.tag == _STYLES:
                self.styles.learn(element)
            elif element.tag in _NAMED:
                self._define(element)
            elif not markup.is_in_sheet(element):
                continue
            elif element.tag == markup.TABLE:
                name = element.get(markup.NAME, "")
                self._grids[name] = sheet.finish(name, progress.cancel_only())
                if element.get(markup.STYLE) in self.styles.hidden_tables:
                    hidden.add(name)
                sheet = _SheetReader(self)
            else:
                sheet.read(element, progress.cancel_only())
            discard(element)
        self.sheets = tuple(self._grids)
        self.hidden = frozenset(hidden)

    def grid(self, sheet: str, progress: Progress = SILENT, first_rows: int | None = None) -> Grid:
        return self._grids[sheet].top(first_rows) if first_rows else self._grids[sheet]

    def count(self, cells: int = 0, characters: int = 0) -> None:
        """Add to what has been read, and refuse too much.

        A few bytes can repeat a cell or a space a billion times, so they are counted as they are met.
        """
        self._cell_count += cells
        self._characters += characters
        limits.check_size(cells=self._cell_count)
        limits.check_unpacked(self._characters, self._room_for_text)

    def _define(self, named: Element) -> None:
        area = named.get(tag("table:cell-range-address")) or named.get(tag("table:target-range-address"))
        text = f"[{area}]" if area else named.get(tag("table:expression"), "")
        self.defined[named.get(markup.NAME, "").lower()].append(excel_notation(text))


class _SheetReader:
    def __init__(self, book: OdsBook) -> None:
        self._book = book
        self._builder = GridBuilder()
        self._styles: dict[str, int] = defaultdict(count(1).__next__, {"": 0})
        self._column_styles: list[str] = []
        self._formulas: list[tuple[Area, str]] = []
        self._row = self._cells = 0

    def read(self, element: Element, progress: Progress) -> None:
        if element.tag == markup.COLUMN:
            self._column_styles += markup.column_styles(element, len(self._column_styles))
            return
        height = repeats(element, markup.ROWS_REPEATED)
        cells = self._cells_of(element, height)
        if cells:
            limits.check_size(rows=self._row + height)
            self._cells += len(cells) * height
            self._book.count(cells=len(cells) * height)
            self._builder.add_rows(range(self._row, self._row + height), cells, progress)
            if element.get(tag("table:visibility")) in ("collapse", "filter"):
                self._builder.hidden += range(self._row, self._row + height)
        self._row += height

    def _cells_of(self, row: Element, height: int) -> list[tuple[int, float | str, int, int]]:
        """The column, value, marks and style of each cell that holds something."""
        row_style = row.get(markup.DEFAULT_STYLE)
        cells = []
        for column, length, cell in markup.runs(row):
            if cell.tag == markup.COVERED_CELL:
                continue
            attributes: dict[Any, Any] = dict(cell.items())  # one call, since each look-up in lxml costs as much
            value, marks = _content(cell, attributes)
            if _MERGED[0] in attributes or _MERGED[1] in attributes:
                self._builder.merges.append(self._area(column, cell, _MERGED))
            if value == "" and not marks:
                continue
            limits.check_width(column + length)
            if isinstance(value, str):
                self._book.count(characters=len(value))
            if formula := attributes.get(markup.FORMULA):
                area = self._area(column, cell, _ARRAY)
                area = area._replace(bottom=area.bottom + height - 1, right=area.right + length - 1)
                self._formulas.append((area, excel_notation(formula)))
            style = attributes.get(markup.STYLE) or row_style
            for at in range(column, column + length):
                inherited = self._column_styles[at] if at < len(self._column_styles) else ""
                cells.append((at, value, marks, self._styles[style or inherited]))
        return cells

    def finish(self, name: str, progress: Progress) -> Grid:
        self._builder.result_areas = [area for area, _ in self._formulas if area[:2] != area[2:]]
        self._book.formulas += [Formula(name, area, text) for area, text in self._formulas]
        grid = self._builder.finish([self._book.styles.look(style) for style in self._styles], progress)
        self._book.count(cells=grid.codes.size - self._cells)  # all sheets are held at once, empty cells and all
        return grid

    def _area(self, column: int, cell: Element, spans: tuple[str, str]) -> Area:
        height, width = min(repeats(cell, spans[0]), limits.ROWS), min(repeats(cell, spans[1]), limits.EXCEL_COLUMNS)
        return Area(self._row, column, self._row + height - 1, column + width - 1)


def _content(cell: Element, attributes: Mapping[Any, Any]) -> tuple[float | str, int]:
    marks = Mark.FORMULA.value if attributes.get(markup.FORMULA) else 0
    kind = attributes.get(markup.VALUE_TYPE)
    if marks and attributes.get(_ERROR_TYPE) == "error":
        return markup.text_of(cell), marks | Mark.ERROR.value
    if kind in ("float", "percentage", "currency") and (value := attributes.get(markup.VALUE)):
        return float(value), marks
    if kind == "date":
        return attributes.get(tag("office:date-value"), "").removesuffix("T00:00:00"), marks | Mark.DATE.value
    if kind == "time" and (time := _DURATION.fullmatch(attributes.get(tag("office:time-value"), ""))):
        seconds = sum(float(part or 0) * unit for part, unit in zip(time.groups(), (86_400, 3600, 60, 1), strict=True))
        return clock(round(seconds)), marks | Mark.DATE.value
    if kind == "boolean":
        return display(attributes.get(tag("office:boolean-value")) in ("true", "1")), marks | Mark.BOOLEAN.value
    return attributes.get(tag("office:string-value")) or markup.text_of(cell), marks
