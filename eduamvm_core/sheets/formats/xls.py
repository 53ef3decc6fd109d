"""Excel 97-2003 workbooks, which are read and never written."""

import io
from collections.abc import Iterator

import xlrd  # type: ignore[import-untyped]

from eduamvm_core.base.progress import READING, SILENT, Progress
from eduamvm_core.base.table import Mark
from eduamvm_core.sheets.addresses import Area
from eduamvm_core.sheets.dates import to_iso
from eduamvm_core.sheets.formats.xls_formulas import formula_cells
from eduamvm_core.sheets.formulas import Formula
from eduamvm_core.sheets.grid import Grid, GridBuilder, Look, display


class XlsBook:
    """An xls workbook, whose sheets are read when they are asked for."""

    format = "xls"

    def __init__(self, data: bytes) -> None:
        # xlrd, unlike calamine, gives the number formats, and cannot bring the process down on a damaged file.
        self._book = xlrd.open_workbook(
            file_contents=data, formatting_info=True, on_demand=True, ragged_rows=True, logfile=io.StringIO()
        )
        self.sheets: tuple[str, ...] = tuple(self._book.sheet_names())
        # The public way to ask would load every sheet.
        self.hidden = frozenset(
            name for name, how in zip(self.sheets, self._book._sheet_visibility, strict=True) if how
        )
        formats = [self._book.format_map[style.format_key].format_str or "" for style in self._book.xf_list]
        self._looks = [Look("" if code.lower() == "general" else code) for code in formats] or [Look()]

    def grid(self, sheet: str, progress: Progress = SILENT, first_rows: int | None = None) -> Grid:
        progress.report(0, READING)
        cells = self._book.sheet_by_name(sheet)
        builder = GridBuilder()
        builder.merges = [Area(top, left, end - 1, edge - 1) for top, end, left, edge in cells.merged_cells]
        builder.hidden = [row for row, info in cells.rowinfo_map.items() if info.hidden]
        formulas = {cell[:2] for cell in formula_cells(self._book, cells.number)}
        for row in progress.over(range(cells.nrows)[:first_rows], READING):
            for column, cell in enumerate(cells.row(row)):
                if (calculated := (row, column) in formulas) or cell.value != "":
                    value, marks = self._content(cell)
                    builder.add_cell(row, column, value, marks | Mark.FORMULA * calculated, cell.xf_index)
        return builder.finish(self._looks, progress)

    def formulas(self, progress: Progress) -> Iterator[Formula]:
        """Yield the formulas of every sheet."""
        for number, sheet in enumerate(self.sheets):
            for cell in progress.over(formula_cells(self._book, number), READING):
                yield Formula(sheet, Area(*cell[:2], *cell[:2]), cell.text(self._book))

    def _content(self, cell: xlrd.sheet.Cell) -> tuple[float | str, int]:
        if cell.ctype == xlrd.XL_CELL_BOOLEAN:
            return display(bool(cell.value)), Mark.BOOLEAN
        if cell.ctype == xlrd.XL_CELL_ERROR:
            return xlrd.error_text_from_code.get(cell.value, "#N/A"), Mark.ERROR
        if cell.ctype == xlrd.XL_CELL_DATE and (
            date := to_iso(cell.value, self._looks[cell.xf_index].number_format or "d", bool(self._book.datemode))
        ):
            return date, Mark.DATE
        return cell.value, 0
