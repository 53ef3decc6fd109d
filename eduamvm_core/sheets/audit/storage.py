"""The audit as it lies in files: on sheets named after the table's sheet, or in a CSV file beside it."""

import zlib
from collections import defaultdict
from collections.abc import Container, Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain, count, islice
from math import isnan
from operator import itemgetter

import numpy as np

from eduamvm_core.base.progress import READING, SILENT, Progress, chunks
from eduamvm_core.base.table import Cell, cells_of
from eduamvm_core.sheets import limits
from eduamvm_core.sheets.audit.csv_sidecar import audit_path_beside
from eduamvm_core.sheets.audit.entries import Entries, entries_of, number_in
from eduamvm_core.sheets.changes import AuditLine
from eduamvm_core.sheets.edits import Sheet
from eduamvm_core.sheets.exports import unguarded
from eduamvm_core.sheets.formats.csv import DelimitedBook
from eduamvm_core.sheets.formats.xlsx.new import sheet_name
from eduamvm_core.sheets.grid import Book, Grid, display
from eduamvm_core.sheets.source import Source

HEADINGS = (*AuditLine._fields, "identifier", "name")
SHEET = "sheet"  # a last heading, where one audit is about several sheets
_LINE = len(AuditLine._fields)  # version 0.2.0 wrote only these
_ENTRY = (0, 1, 2, 3, _LINE, _LINE + 1)  # the fields that say what was put where, and for whom
_PREFIX = "Audit"  # like the headings, part of the file format and never translated
_ROOM = 20  # for the sheet's name: Excel allows 31 characters, with the prefix and a number for further sheets


def audit_sheets(book: Book, progress: Progress = SILENT) -> list[str]:
    """The sheets of a workbook that are audits.

    They are known by their headings, since a user's own sheet may be called Audit, and ours may be renamed.
    """
    if len(book.sheets) < 2:
        return []
    return [sheet for sheet in book.sheets if has_audit_headings(book.grid(sheet, progress, first_rows=1))]


def audit_sheets_of(sheet: str, book: Book, audits: list[str], columns: Iterable[str]) -> tuple[str, ...]:
    """The audit sheets that belong to a sheet.

    These bear the sheet's name. After a renaming, those that bear no sheet's name and list its columns.
    """
    # "Audit Law (2)" continues the audit of "Law", unless there is a sheet "Law (2)".
    of_others = {_name(other) for other in book.sheets} - {_name(sheet)}
    own = [audit for audit in audits if _bears_name(audit, sheet) and audit not in of_others]
    if own:
        return tuple(own)
    names = set(columns)
    return tuple(
        audit
        for audit in audits
        if not any(_bears_name(audit, other) for other in book.sheets)
        and any(display(name) in names for (name,) in _rows(book.grid(audit, first_rows=200), SILENT, [1]))
    )


def is_audited(sheet: str, audits: list[str]) -> bool:
    """Whether one of the audits bears a sheet's name."""
    return any(_bears_name(audit, sheet) for audit in audits)


@dataclass(frozen=True, eq=False)
class EarlierAudit:
    """The audit that an earlier save left for a sheet.

    It is read from the file each time that it is asked for: millions of sentences are too many to hold.
    """

    source: Source
    book: Book
    sheets: tuple[str, ...]

    @property
    def exists(self) -> bool:
        return bool(self.sheets or (self.book.format == "csv" and self.source.audit_beside))

    def entries(self, progress: Progress) -> Entries:
        """What the audit says was put where."""
        codes: dict[Cell, int] = defaultdict(count().__next__)
        cells = chain.from_iterable(self._rows(progress, _ENTRY))
        coded = np.fromiter(map(codes.__getitem__, cells), np.int32).reshape(-1, len(_ENTRY))
        different = [unguarded(cell) if isinstance(cell, str) and not self.sheets else cell for cell in codes]
        return entries_of(coded, different, progress.cancel_only())

    def lines(self, wanted: Container[int], progress: Progress) -> Iterator[tuple[int, AuditLine]]:
        """The lines at some places in the audit, each with its place."""
        for place, cells in enumerate(self._rows(progress, range(_LINE))):
            if place in wanted:
                yield place, _line(cells if self.sheets else [unguarded(display(cell)) for cell in cells])

    def _rows(self, progress: Progress, fields: Sequence[int]) -> Iterator[Sequence[Cell]]:
        for i, sheet in enumerate(self.sheets):
            share = progress.part(i / len(self.sheets), (i + 1) / len(self.sheets))
            yield from _rows(self.book.grid(sheet, share), share, fields)
        if self.book.format == "csv" and self.source.audit_beside:
            beside = Source(audit_path_beside(self.source.path), self.source.audit_beside)
            records = DelimitedBook(beside, None, None, lenient=True).records(progress)
            if width := _width(next(records, [])):
                padded = ([*record[:width], "", ""] for record in records if len(record) >= _LINE)
                yield from map(itemgetter(*fields), padded)


def as_sheets(lines: Iterable[Sequence[Cell]], sheet: str, taken: Iterable[str]) -> Iterator[Sheet]:
    """Cut an audit into named sheets that Excel can hold.

    Each sheet's rows must be used up before the next sheet is asked for.
    """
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


def has_audit_headings(grid: Grid) -> bool:
    """Whether a sheet begins as an audit does."""
    return _width(_first_row(grid)) > 0


def _first_row(grid: Grid) -> list[str]:
    return [grid.text(0, i) for i in range(min(len(grid.columns), len(HEADINGS)))]


def _width(headings: Sequence[str]) -> int:
    """How many of the columns under these headings are an audit's."""
    return next((width for width in (len(HEADINGS), _LINE) if tuple(headings[:width]) == HEADINGS[:width]), 0)


def _rows(grid: Grid, progress: Progress, fields: Sequence[int]) -> Iterator[list[Cell]]:
    """The fields, which are in order. Those that an older audit lacks are empty."""
    own = [field for field in fields if field < _width(_first_row(grid))]
    lacking: list[Cell] = [None] * (len(fields) - len(own))
    numbers, codes = grid.numbers[1:], grid.codes[1:]
    for some in chunks(len(codes), len(fields), progress.cancel_only(), READING):
        yield from (row + lacking for row in cells_of(numbers[some, own], codes[some, own], grid.texts).tolist())


def _line(cells: Sequence[Cell]) -> AuditLine:
    """Without its row, which the table now decides."""
    _, column, status, value, low, high, method, reason = cells
    value = None if value == "" else value
    return AuditLine(
        0, display(column), display(status), value, _bound(low), _bound(high), display(method), display(reason)
    )


def _bound(cell: Cell) -> float | None:
    number = number_in(cell)
    return None if isnan(number) else number
