"""The audit as it lies in files: on sheets named after the table's sheet, or in a CSV file beside it."""

import sys
import zlib
from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import chain, count, islice

import numpy as np

from eduamvm_core.progress import SILENT, Progress
from eduamvm_core.sheets import limits
from eduamvm_core.sheets.changes import AuditLine
from eduamvm_core.sheets.delimited import DelimitedBook
from eduamvm_core.sheets.exports import unguarded
from eduamvm_core.sheets.fills import Sheet
from eduamvm_core.sheets.grid import Book, Grid, display
from eduamvm_core.sheets.pacing import READING
from eduamvm_core.sheets.source import Source, audit_path_beside
from eduamvm_core.sheets.xlsx.new import sheet_name
from eduamvm_core.table import Cell

HEADINGS = AuditLine._fields
_PREFIX = "Audit"  # like the headings, part of the file format and never translated
_ROOM = 20  # for the sheet's name: Excel allows 31 characters, with the prefix and a number for further sheets


def audit_sheets(book: Book, progress: Progress = SILENT) -> list[str]:
    """Known by their headings, since a user's own sheet may be called Audit, and ours may be renamed."""
    if len(book.sheets) < 2:
        return []
    return [sheet for sheet in book.sheets if _has_headings(book.grid(sheet, progress, first_rows=1))]


def audit_sheets_of(sheet: str, book: Book, audits: list[str], columns: Iterable[str]) -> tuple[str, ...]:
    """Those that bear the sheet's name. After a renaming, those that bear no sheet's name and list its columns."""
    own = [audit for audit in audits if _bears_name(audit, sheet)]
    if own:
        return tuple(own)
    names = set(columns)
    return tuple(
        audit
        for audit in audits
        if not any(_bears_name(audit, other) for other in book.sheets)
        and any(line.column in names for line in _lines(_rows(book.grid(audit, first_rows=200))))
    )


def is_audited(sheet: str, audits: list[str]) -> bool:
    return any(_bears_name(audit, sheet) for audit in audits)


def read_audit(source: Source, book: Book, sheets: tuple[str, ...], progress: Progress) -> Iterator[AuditLine]:
    for sheet in sheets:
        yield from _lines(_rows(book.grid(sheet, progress), progress))
    if book.format == "csv" and source.audit_beside:
        beside = DelimitedBook(Source(audit_path_beside(source.path), source.audit_beside), None, None, lenient=True)
        records = beside.records(progress)
        if tuple(next(records)[: len(HEADINGS)]) == HEADINGS:
            yield from _lines([unguarded(field) for field in record] for record in records)


def as_sheets(lines: Iterable[AuditLine], sheet: str, taken: Iterable[str]) -> Iterator[Sheet]:
    """Each sheet's rows must be used up before the next sheet is asked for."""
    remaining, used = iter(lines), list(taken)
    for page in count():
        first = list(islice(remaining, 1))
        if page and not first:
            return
        used.append(sheet_name(_name(sheet), used))
        yield used[-1], chain([HEADINGS], first, islice(remaining, limits.EXCEL_ROWS - 2))


def _name(sheet: str) -> str:
    if len(sheet) > _ROOM:  # the checksum tells apart long names that begin alike
        sheet = f"{sheet[: _ROOM - 5]}~{zlib.crc32(sheet.encode()) % 10_000:04}"
    return sheet_name(f"{_PREFIX} {sheet}", [])


def _bears_name(audit: str, sheet: str) -> bool:
    return _name(sheet) in (audit, audit.rpartition(" (")[0])


def _has_headings(grid: Grid) -> bool:
    return len(grid.columns) >= len(HEADINGS) and all(grid.text(0, i) == name for i, name in enumerate(HEADINGS))


def _rows(grid: Grid, progress: Progress = SILENT) -> Iterator[list[Cell]]:
    for start in range(1, len(grid.rows), 5000):
        progress.report(1, READING)
        block = slice(start, start + 5000), slice(len(HEADINGS))
        numbers, codes = grid.numbers[block], grid.codes[block]
        cells = np.where(codes >= 0, grid.texts[codes], numbers)
        cells[(codes < 0) & np.isnan(numbers)] = None
        yield from cells.tolist()


def _lines(rows: Iterable[Iterable[Cell]]) -> Iterator[AuditLine]:
    for cells in rows:
        with suppress(ValueError, OverflowError):  # a line that someone has typed over accounts for nothing
            row, column, status, value, low, high, method, reason, *_ = cells
            yield AuditLine(
                int(float(row or "")),
                sys.intern(display(column)),
                sys.intern(display(status)),
                None if value == "" else value,
                _bound(low),
                _bound(high),
                sys.intern(display(method)),
                sys.intern(display(reason)),
            )


def _bound(cell: Cell) -> float | None:
    if isinstance(cell, str):
        return float(cell.replace(",", ".")) if cell else None
    return cell
