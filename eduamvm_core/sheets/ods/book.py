"""The sheets of an OpenDocument spreadsheet. All lie in one part, so all are read in one pass."""

import re
from collections import defaultdict
from itertools import count

from eduamvm_core.progress import SILENT, Progress
from eduamvm_core.sheets import limits
from eduamvm_core.sheets.addresses import Area
from eduamvm_core.sheets.dates import clock
from eduamvm_core.sheets.formulas import Formula
from eduamvm_core.sheets.grid import Grid, GridBuilder, display
from eduamvm_core.sheets.ods import markup
from eduamvm_core.sheets.ods.markup import excel_notation, repeats, tag
from eduamvm_core.sheets.ods.styles import Styles
from eduamvm_core.sheets.pacing import READING
from eduamvm_core.sheets.package import Element, Package, discard
from eduamvm_core.table import Mark

_STYLES = tag("office:automatic-styles")
_NAMED = [tag("table:named-range"), tag("table:named-expression"), tag("table:database-range")]
_DURATION = re.compile(r"-?P(?:(\d+)D)?T?(?:(\d+)H)?(?:(\d+)M)?(?:([\d.]+)S)?")
_MERGED = tag("table:number-rows-spanned"), tag("table:number-columns-spanned")
_ARRAY = tag("table:number-matrix-rows-spanned"), tag("table:number-matrix-columns-spanned")
_ERROR_TYPE = tag("calcext:value-type")


class OdsBook:
    format = "ods"

    def __init__(self, package: Package, progress: Progress) -> None:
        self.package = package
        self.styles = Styles()
        self.formulas: list[Formula] = []
        self.defined: dict[str, list[str]] = defaultdict(list)
        self._grids: dict[str, Grid] = {}
        self._cell_count = 0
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
                self._grids[name] = sheet.finish(name, progress.part(1, 1))
                if element.get(markup.STYLE) in self.styles.hidden_tables:
                    hidden.add(name)
                sheet = _SheetReader(self)
            else:
                sheet.read(element, progress.part(1, 1))
            discard(element)
        self.sheets = tuple(self._grids)
        self.hidden = frozenset(hidden)

    def grid(self, sheet: str, progress: Progress = SILENT, first_rows: int | None = None) -> Grid:
        return self._grids[sheet].top(first_rows) if first_rows else self._grids[sheet]

    def count_cells(self, more: int) -> None:
        """A few bytes can repeat a cell a billion times, so cells are counted before they are made."""
        self._cell_count += more
        limits.check_size(cells=self._cell_count)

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
        self._row = 0

    def read(self, element: Element, progress: Progress) -> None:
        if element.tag == markup.COLUMN:
            self._column_styles += markup.column_styles(element)[: limits.EXCEL_COLUMNS - len(self._column_styles)]
            return
        height = repeats(element, markup.ROWS_REPEATED)
        cells = []
        for column, length, cell in markup.runs(element):
            if cell.tag == markup.COVERED_CELL:
                continue
            value, marks = _content(cell)
            if cell.get(_MERGED[0]) or cell.get(_MERGED[1]):
                self._builder.merges.append(self._area(column, cell, _MERGED))
            if value == "" and not marks:
                continue
            self._book.count_cells(length * height)
            limits.check_size(rows=self._row + height)
            limits.check_size(columns=column + length if column + length > limits.EXCEL_COLUMNS else length)
            if formula := cell.get(markup.FORMULA):
                area = self._area(column, cell, _ARRAY)
                area = area._replace(bottom=area.bottom + height - 1, right=area.right + length - 1)
                self._formulas.append((area, excel_notation(formula)))
            style = cell.get(markup.STYLE) or element.get(markup.DEFAULT_STYLE)
            for at in range(column, column + length):
                inherited = self._column_styles[at] if at < len(self._column_styles) else ""
                cells.append((at, value, marks, self._styles[style or inherited]))
        for repeat in range(height if cells else 0):
            if repeat % 100 == 99:
                progress.report(1, READING)
            for content in cells:
                self._builder.add_cell(self._row + repeat, *content)
        self._row += height

    def finish(self, name: str, progress: Progress) -> Grid:
        grid = self._builder.finish([self._book.styles.look(style) for style in self._styles], progress)
        for area, text in self._formulas:
            self._book.formulas.append(Formula(name, area, text))
            if area[:2] != area[2:]:
                grid.marks[grid.block(area)] |= Mark.FORMULA.value
        return grid

    def _area(self, column: int, cell: Element, spans: tuple[str, str]) -> Area:
        height, width = min(repeats(cell, spans[0]), limits.ROWS), min(repeats(cell, spans[1]), limits.EXCEL_COLUMNS)
        return Area(self._row, column, self._row + height - 1, column + width - 1)


def _content(cell: Element) -> tuple[float | str, int]:
    marks = Mark.FORMULA.value if cell.get(markup.FORMULA) else 0
    kind = cell.get(markup.VALUE_TYPE)
    if marks and cell.get(_ERROR_TYPE) == "error":
        return markup.text_of(cell), marks | Mark.ERROR.value
    if kind in ("float", "percentage", "currency") and (value := cell.get(markup.VALUE)):
        return float(value), marks
    if kind == "date":
        return cell.get(tag("office:date-value"), "").removesuffix("T00:00:00"), marks | Mark.DATE.value
    if kind == "time" and (time := _DURATION.fullmatch(cell.get(tag("office:time-value"), ""))):
        seconds = sum(float(part or 0) * unit for part, unit in zip(time.groups(), (86_400, 3600, 60, 1), strict=True))
        return clock(round(seconds)), marks | Mark.DATE.value
    if kind == "boolean":
        return display(cell.get(tag("office:boolean-value")) in ("true", "1")), marks | Mark.BOOLEAN.value
    return cell.get(tag("office:string-value")) or markup.text_of(cell), marks
