"""Put edits into a workbook, leaving all else in it as it was."""

import re
from collections.abc import Iterator, Mapping
from functools import cache, lru_cache, partial
from typing import BinaryIO

from eduamvm_core.base.messages import Message, msg
from eduamvm_core.base.progress import SAVING, Progress
from eduamvm_core.base.table import Cell
from eduamvm_core.sheets import limits
from eduamvm_core.sheets.addresses import Area, letters, position
from eduamvm_core.sheets.edits import AuditSheets, CellEdits, rows_of_areas
from eduamvm_core.sheets.formats.package import PackageWriter
from eduamvm_core.sheets.formats.sorting import SortedRanges
from eduamvm_core.sheets.formats.xlsx.book import XlsxBook
from eduamvm_core.sheets.formats.xlsx.editor import Editor
from eduamvm_core.sheets.formats.xlsx.markup import CELL, ROW, attributes, cell_xml, row_xml
from eduamvm_core.sheets.formats.xlsx.ranges import COLUMN, XlsxRanges
from eduamvm_core.sheets.formats.xlsx.results import stale_results

_attributes = lru_cache(4096)(attributes)
_CELL_START = re.compile(r'<c r="([A-Z]+)([0-9]+)"')


def patch_xlsx(
    book: XlsxBook,
    file: BinaryIO,
    edits: Mapping[str, CellEdits],
    audit: AuditSheets,
    progress: Progress,
    *,
    keep_macros: bool,
) -> list[Message]:
    """Write a copy of a workbook with the edits of each sheet and the audit. Gives the notes for the user."""
    sheets = [sheet for sheet in book.sheets if sheet not in audit.old]
    stale, charts = stale_results(book, sheets, edits, progress.part(0, 0.15))
    notes: list[Message] = []
    sorting: list[Message] = []
    with PackageWriter(book.package, file) as writer:
        editor, done = Editor(book, writer), 0
        for sheet in (sheet for sheet in sheets if sheet in edits or sheet in stale):
            own, ranges = edits.get(sheet) or CellEdits(sheet, {}, {}, {}), None
            start, done = done, done + (sheet in edits)
            share = progress.part(0.15, 1).part(start / len(edits), done / len(edits))
            if own.marks:
                grid = cache(partial(book.grid, sheet, share.cancel_only(0)))
                ranges = XlsxRanges(book, editor, sheet, SortedRanges(own.marks, grid))
            patched = _SheetPatch(book, own, stale.get(sheet, []), ranges).xml(share)
            writer.write(book.sheet_parts[sheet], map(str.encode, patched))
            sorting += ranges.notes if ranges else []
        for part, root in charts.items():
            editor.replace_part(part, root)
        for sheet in audit.old:
            editor.remove_sheet(sheet)
        for name, rows in audit.new:
            editor.add_table(name, rows)
        if stale:
            editor.recalculate_on_opening()
        if book.format == "xlsm" and not keep_macros:
            editor.remove_macros()
            notes.append(msg("An .xlsx file cannot hold macros, so they were left out. Save as .xlsm to keep them."))
        editor.finish(progress.cancel_only())
    if book.root.find("{*}pivotCaches") is not None:
        notes.append(msg("Refresh the workbook's pivot tables to see the filled cells in them."))
    return notes + sorting


class _SheetPatch:
    def __init__(self, book: XlsxBook, edits: CellEdits, stale: list[Area], ranges: XlsxRanges | None) -> None:
        self._book, self._sheet, self._edits = book, edits.sheet, edits
        self._cells, self._ranges = edits.cells, ranges
        self._headings = self._ranges.headings if self._ranges else {}
        self._unwritten = set(self._cells)
        self._stale = rows_of_areas(stale)
        self._column_styles: dict[int, int] = {}
        self._styles: dict[tuple[int, int, type], int] = {}

    def xml(self, progress: Progress) -> Iterator[str]:
        stream = self._book.stream(self._sheet, progress, SAVING)
        for entry in map(attributes, COLUMN.findall(stream.head)[: limits.EXCEL_COLUMNS]):
            span = range(int(entry.get("min", 1)) - 1, int(entry.get("max", 0)))
            self._column_styles |= {c: int(entry.get("style", 0)) for _, c in self._edits.changed if c in span}
        head = self._ranges.head(stream.head) if self._ranges else stream.head
        yield f'<?xml version="1.0" encoding="UTF-8" standalone="yes"?>{head}<sheetData>'
        for rows in stream:
            yield ROW.sub(self._row, rows.xml)
        if self._unwritten:
            raise ValueError("cells that lie outside the row that they name")
        yield f"</sheetData>{self._ranges.tail(head, stream.tail) if self._ranges else stream.tail}"

    def _row(self, match: re.Match[str]) -> str:
        number, row_attributes, content = match.groups()
        row = int(number) - 1
        if row not in self._cells and row not in self._stale and row not in self._headings:
            return match[0]
        parts = _CELL_START.split(content)
        cells = dict(zip(parts[1::3], parts[3::3], strict=True))  # by column: all that follows the address
        if parts[2::3].count(number) != len(cells):
            raise ValueError("a cell twice, or in another row than it names")
        listed = len(cells)
        for name in map(letters, self._stale.get(row, ())):
            if name in cells and (cell := CELL.match(f'<c r="{name}{number}"{cells[name]}')):
                untyped = re.sub(r' (?:t|vm)="[^"]*"', "", cell[3])
                cells[name] = f"{untyped}>{cell[4] or ''}</c>"
        for column, heading in self._headings.get(row, {}).items():
            own = self._own_style(cells.get(letters(column)), row_attributes, column)
            cells[letters(column)] = cell_xml(heading, own)
        for column, value in self._cells.get(row, {}).items():
            like = self._edits.styled_like(row, column)
            own = self._own_style(cells.get(letters(like)), row_attributes, like)
            cells[letters(column)] = cell_xml(value, self._style(own, column, value)) or "/>"
        self._unwritten.discard(row)
        if len(cells) > listed:
            row_attributes = _without_spans(row_attributes)
        names = sorted(cells, key=position)
        xml = row_xml(row + 1, zip(names, map(cells.__getitem__, names), strict=True))
        return f'<row r="{number}"{row_attributes}>{xml}</row>'

    def _own_style(self, cell: str | None, row_attributes: str, column: int) -> int:
        """A cell that the file does not list looks like its row, or else like its column."""
        if cell:
            return abs(int(_attributes(cell.partition(">")[0]).get("s") or 0))
        row = _attributes(row_attributes)
        if row.get("customFormat") in ("1", "true"):
            return abs(int(row.get("s") or 0))
        return self._column_styles.get(column, 0)

    def _style(self, own: int, column: int, value: Cell) -> int:
        key = own, column, type(value)
        if key not in self._styles:
            styles = self._book.styles
            self._styles[key] = styles.variant(own, self._edits.look(column, value, styles.look(own)))
        return self._styles[key]


@lru_cache(4096)
def _without_spans(row_attributes: str) -> str:
    """They are a hint, which a new cell may overstep."""
    return re.sub(r' spans="[^"]*"', "", row_attributes)
