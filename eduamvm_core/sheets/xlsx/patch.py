"""Put fills into a workbook, leaving all else in it as it was."""

import re
from collections.abc import Iterator, Mapping
from functools import lru_cache
from typing import BinaryIO

from eduamvm_core.messages import Message, msg
from eduamvm_core.progress import Progress
from eduamvm_core.sheets.addresses import Area, letters, position
from eduamvm_core.sheets.fills import AuditSheets, Fills, rows_of_areas
from eduamvm_core.sheets.pacing import SAVING
from eduamvm_core.sheets.package import PackageWriter, serialise
from eduamvm_core.sheets.xlsx.book import XlsxBook
from eduamvm_core.sheets.xlsx.editor import Editor
from eduamvm_core.sheets.xlsx.markup import CELL, ROW, attributes, cell_xml
from eduamvm_core.sheets.xlsx.results import stale_results
from eduamvm_core.table import Cell

_attributes = lru_cache(4096)(attributes)


def patch_xlsx(
    book: XlsxBook, file: BinaryIO, fills: Fills, audit: AuditSheets, progress: Progress, *, keep_macros: bool
) -> list[Message]:
    sheets = [sheet for sheet in book.sheets if sheet not in audit.old]
    stale, charts = stale_results(book, sheets, fills, progress.part(0, 0.15))
    notes = []
    with PackageWriter(book.package, file) as writer:
        editor = Editor(book, writer)
        for sheet in sheets:
            if sheet == fills.sheet or sheet in stale:
                share = progress.part(0.15, 1) if sheet == fills.sheet else progress.part(0.15, 0.15)
                patched = _SheetPatch(book, sheet, fills, stale.get(sheet, [])).xml(share)
                writer.write(book.sheet_parts[sheet], map(str.encode, patched))
        for part, root in charts.items():
            writer.write(part, [serialise(root)])
        for sheet in audit.old:
            editor.remove_sheet(sheet)
        for name, rows in audit.new:
            editor.add_table(name, rows)
        if stale:
            editor.recalculate_on_opening()
        if book.format == "xlsm" and not keep_macros:
            editor.remove_macros()
            notes.append(msg("An .xlsx file cannot hold macros, so they were left out. Save as .xlsm to keep them."))
        editor.finish(progress.part(1, 1))
    if book.root.find("{*}pivotCaches") is not None:
        notes.append(msg("Refresh the workbook's pivot tables to see the filled cells in them."))
    return notes


class _SheetPatch:
    def __init__(self, book: XlsxBook, sheet: str, fills: Fills, stale: list[Area]) -> None:
        self._book, self._sheet, self._fills = book, sheet, fills
        self._cells = fills.cells if sheet == fills.sheet else {}
        self._stale = rows_of_areas(stale)
        self._column_styles: dict[int, int] = {}
        self._styles: dict[tuple[int, int, type], int] = {}

    def xml(self, progress: Progress) -> Iterator[str]:
        stream = self._book.stream(self._sheet, progress, SAVING)
        for entry in map(attributes, re.findall(r"<(?:\w+:)?col\s[^>]*>", stream.head)):
            for column in self._fills.number_formats:
                if int(entry.get("min", 0)) <= column + 1 <= int(entry.get("max", 0)):
                    self._column_styles[column] = int(entry.get("style", 0))
        yield f'<?xml version="1.0" encoding="UTF-8" standalone="yes"?>{stream.head}<sheetData>'
        for rows in stream:
            yield ROW.sub(self._row, rows.xml)
        yield f"</sheetData>{stream.tail}"

    def _row(self, match: re.Match[str]) -> str:
        number, row_attributes, content = match.groups()
        row = int(number) - 1
        if row not in self._cells and row not in self._stale:
            return match[0]
        old = {position(cell[1]): cell for cell in CELL.finditer(content)}
        new = {column: cell[0] for column, cell in old.items()}
        for column in self._stale.get(row, ()):
            if cell := old.get(column):
                untyped = re.sub(r' (?:t|vm)="[^"]*"', "", cell[3])
                new[column] = f'<c r="{cell[1]}{number}"{untyped}>{cell[4] or ""}</c>'
        for column, value in self._cells.get(row, {}).items():
            own = self._own_style(old.get(column), _attributes(row_attributes), column)
            new[column] = cell_xml(f"{letters(column)}{number}", value, self._style(own, column, value))
        if len(new) > len(old) and "spans" in row_attributes:
            row_attributes = re.sub(r' spans="[^"]*"', "", row_attributes)  # a hint, which a new cell may overstep
        return f'<row r="{number}"{row_attributes}>{"".join([new[column] for column in sorted(new)])}</row>'

    def _own_style(self, cell: re.Match[str] | None, row: Mapping[str, str], column: int) -> int:
        """A cell that the file does not list looks like its row, or else like its column."""
        if cell:
            return int(_attributes(cell[3]).get("s") or 0)
        if row.get("customFormat") in ("1", "true"):
            return int(row.get("s") or 0)
        return self._column_styles.get(column, 0)

    def _style(self, own: int, column: int, value: Cell) -> int:
        key = own, column, type(value)
        if key not in self._styles:
            styles = self._book.styles
            self._styles[key] = styles.variant(own, self._fills.look(column, value, styles.look(own)))
        return self._styles[key]
