"""Hand back the same spreadsheet with its blanks filled, and the audit that accounts for them."""

from collections.abc import Iterable, Iterator
from contextlib import ExitStack
from itertools import chain
from pathlib import Path
from typing import BinaryIO

import numpy as np

from eduamvm_core.errors import UserError
from eduamvm_core.messages import Message, msg
from eduamvm_core.progress import SILENT, Progress
from eduamvm_core.settings import ReadOptions
from eduamvm_core.sheets import audit
from eduamvm_core.sheets.atomic import write_atomically
from eduamvm_core.sheets.books import explaining_damage, open_book
from eduamvm_core.sheets.changes import AuditLine, Changes, Saved, suffixes
from eduamvm_core.sheets.delimited import DelimitedBook
from eduamvm_core.sheets.exports import write_csv_to
from eduamvm_core.sheets.fills import AuditSheets, place_fills
from eduamvm_core.sheets.grid import Book
from eduamvm_core.sheets.ods.book import OdsBook
from eduamvm_core.sheets.ods.patch import patch_ods
from eduamvm_core.sheets.pacing import SAVING, forwards_only
from eduamvm_core.sheets.reopening import recognise
from eduamvm_core.sheets.source import Source, audit_path_beside
from eduamvm_core.sheets.xlsx.book import XlsxBook
from eduamvm_core.sheets.xlsx.new import copy_as_xlsx, sheet_name
from eduamvm_core.sheets.xlsx.patch import patch_xlsx
from eduamvm_core.table import Cell, Layout, Table

_TEXT_SUFFIXES = (".csv", ".tsv", ".txt")


def save(
    source: Source,
    table: Table,
    changes: Changes,
    destination: Path,
    progress: Progress = SILENT,
    audit_path: Path | None = None,
) -> Saved:
    """The destination's suffix chooses the format. No file is replaced until all have been written."""
    layout, suffix = check_destination(destination, table), destination.suffix.lower()
    wanted = [audit_path_beside(destination) if suffix in _TEXT_SUFFIXES else None, audit_path]
    audit_paths = {path.resolve(): path for path in wanted if path}
    if destination.resolve() in audit_paths:
        raise UserError(msg("The audit needs a different name from the spreadsheet."))
    # The stack closes in reverse, so the audit is in place before any estimate is.
    with explaining_damage(source), ExitStack() as files:
        file = files.enter_context(write_atomically(destination))
        job = _Save(source, table, layout, changes, forwards_only(progress))
        notes = job.write(file, suffix)
        file.flush()  # a full disk must show before the audit replaces the old one
        if audit_files := [files.enter_context(write_atomically(path)) for path in audit_paths.values()]:
            write_csv_to(audit_files, chain([audit.HEADINGS], job.audit_lines()))
    return Saved((destination, *audit_paths.values()), tuple(notes))


def check_destination(destination: Path, table: Table) -> Layout:
    """Refuses a format that this table cannot be saved in. A caller can so ask before it fills."""
    layout, suffix = table.layout, destination.suffix.lower()
    if layout is None:
        raise ValueError("only a table that was read from a file can be saved into it")
    if suffix not in suffixes(layout) and not (layout.format == "csv" and suffix in _TEXT_SUFFIXES):
        raise UserError(
            msg(
                "This spreadsheet cannot be saved as {file}. End the name with one of: {choices}",
                file=destination.name,
                choices=", ".join(suffixes(layout)),
            )
        )
    return layout


class _Save:
    def __init__(self, source: Source, table: Table, layout: Layout, changes: Changes, progress: Progress) -> None:
        self._source, self._table = source, table
        self._changes, self._progress = changes, progress
        self._sheet = layout.sheet or ""
        opening = progress.part(0, 0)
        self._book: Book = open_book(source, ReadOptions(encoding=layout.encoding, separator=layout.separator), opening)
        self._fills = place_fills(self._sheet, table, changes, opening)
        names = [column.name for column in table.columns]
        self._old_audits = audit.audit_sheets_of(
            self._sheet, self._book, audit.audit_sheets(self._book, opening), names
        )
        self._carried = self._still_true(opening)
        self._new_rows: dict[int, int] = {}  # where rows move to, if they do

    def write(self, file: BinaryIO, suffix: str) -> list[Message]:
        book, fills, progress = self._book, self._fills, self._progress.part(0, 0.6)
        kept = [sheet for sheet in book.sheets if sheet not in self._old_audits]
        if suffix in _TEXT_SUFFIXES:
            if not isinstance(book, DelimitedBook):
                return self._write_table_alone(file, progress)
            book.write(file, fills.cells, progress)
            return []
        if isinstance(book, XlsxBook):
            sheets = self._audit_sheets(self._sheet, [s for s in book.all_sheets if s not in self._old_audits])
            return patch_xlsx(book, file, fills, sheets, progress, keep_macros=suffix == ".xlsm")
        if isinstance(book, OdsBook) and suffix == ".ods":
            patch_ods(book, file, fills, self._audit_sheets(self._sheet, kept), progress)
            return []
        names: dict[str, str] = {}
        for sheet in kept:
            names[sheet] = sheet_name(sheet or "Data", names.values())
        copy_as_xlsx(book, names, file, fills, self._audit_sheets(names[self._sheet], names.values()), progress)
        copied = msg(
            "The .{format} file was copied into a new .xlsx file. Values, number formats and merged cells were kept. "
            "Formulas became their results, and fonts, colours and charts were left behind.",
            format=book.format,
        )
        return [] if book.format == "csv" else [copied]

    def audit_lines(self) -> Iterator[AuditLine]:
        """The new lines, then those of an earlier save that they do not replace."""
        carried = dict(self._carried)
        expected = max(1, sum(len(change.rows) for change in self._changes.columns))

        def lines() -> Iterator[AuditLine]:
            for done, line in enumerate(self._changes.audit()):
                if done % 2000 == 0:
                    self._progress.report(0.6 + 0.4 * min(1, done / expected), SAVING)
                if carried:
                    carried.pop((line.row, line.column), None)
                yield line
            yield from sorted(carried.values(), key=lambda line: line.row)

        if not self._new_rows:
            return lines()
        return (line._replace(row=self._new_rows.get(line.row, line.row)) for line in lines())

    def _audit_sheets(self, sheet: str, taken: Iterable[str]) -> AuditSheets:
        return AuditSheets(self._old_audits, audit.as_sheets(self.audit_lines(), sheet, taken))

    def _still_true(self, progress: Progress) -> dict[tuple[int, str], AuditLine]:
        """The earlier audit's lines for cells that still hold what was put there, and are not changed now."""
        table = self._table
        old = list(audit.read_audit(self._source, self._book, self._old_audits, progress))
        if not old:
            return {}
        highlighted = [np.zeros(len(table), bool) for _ in table.columns]
        if self._old_audits:
            grid = self._book.grid(self._sheet, progress)
            rows = grid.rows.searchsorted(table.row_numbers - 1)
            highlighted = [grid.highlighted(rows, int(grid.columns.searchsorted(c.position))) for c in table.columns]
        found = recognise(old, table.columns, table.row_numbers, highlighted, progress).lines
        return {
            (number, column.name): line._replace(row=number)
            for column, lines in zip(table.columns, found, strict=True)
            for row, line in lines.items()
            if column.position not in self._fills.cells.get((number := int(table.row_numbers[row])) - 1, ())
        }

    def _write_table_alone(self, file: BinaryIO, progress: Progress) -> list[Message]:
        table = self._table
        numbers = table.row_numbers.tolist()
        self._new_rows = {number: row + 2 for row, number in enumerate(numbers)}

        def rows() -> Iterator[list[Cell]]:
            yield [column.name for column in table.columns]
            for row, number in enumerate(numbers):
                if row % 500 == 0:
                    progress.report(row / len(numbers), SAVING)
                filled = self._fills.cells.get(number - 1, {})
                yield [filled.get(column.position, column.cell(row)) for column in table.columns]

        write_csv_to([file], rows())
        return [msg("A CSV file holds only the table's values: no titles, totals, formulas, colours or other sheets.")]
