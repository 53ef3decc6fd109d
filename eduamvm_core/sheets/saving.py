"""Hand back the same spreadsheet with its blanks filled, and the audit that accounts for them."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, nullcontext
from functools import partial
from itertools import chain
from pathlib import Path
from typing import BinaryIO

import numpy as np

from eduamvm_core.base.arrays import Bools
from eduamvm_core.base.errors import UserError
from eduamvm_core.base.messages import Message, msg
from eduamvm_core.base.progress import SAVING, SILENT, Progress, chunks
from eduamvm_core.base.table import Cell, Layout, Table
from eduamvm_core.settings import ReadOptions
from eduamvm_core.sheets import limits
from eduamvm_core.sheets.atomic import pending_file
from eduamvm_core.sheets.audit import storage as audit
from eduamvm_core.sheets.audit.csv_sidecar import audit_path_beside, keeping_audit
from eduamvm_core.sheets.audit.reopening import recognise
from eduamvm_core.sheets.changes import AuditLine, Changes, Saved, suffixes
from eduamvm_core.sheets.edits import AuditSheets, place_edits
from eduamvm_core.sheets.exports import write_csv_to
from eduamvm_core.sheets.formats.csv import DelimitedBook
from eduamvm_core.sheets.formats.ods.book import OdsBook
from eduamvm_core.sheets.formats.ods.patch import patch_ods
from eduamvm_core.sheets.formats.opening import explaining_damage, open_book
from eduamvm_core.sheets.formats.xlsx.book import XlsxBook
from eduamvm_core.sheets.formats.xlsx.new import copy_as_xlsx, sheet_name
from eduamvm_core.sheets.formats.xlsx.patch import patch_xlsx
from eduamvm_core.sheets.grid import Book
from eduamvm_core.sheets.source import Source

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
    progress = progress.forwards_only()
    ending = progress.cancel_only()
    with explaining_damage(source), ExitStack() as files:
        draft = files.enter_context(pending_file(destination))
        job = _Save(source, table, layout, changes, progress)
        notes = job.write(draft.file, suffix)
        if audits := [files.enter_context(pending_file(path)) for path in audit_paths.values()]:
            write_csv_to([each.file for each in audits], chain([audit.HEADINGS], job.audit_lines()), ending)
        drafts = [*audits, draft]  # the audit is in place before any estimate is
        for each in drafts:
            limits.check_written(each.file.tell(), limits.FILE_BYTES)
            each.seal(ending)
        source.refuse_to_undo_edits(destination)
        with keeping_audit(destination) if suffix in _TEXT_SUFFIXES else nullcontext():
            for each in drafts:
                each.publish()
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
        opening = progress.cancel_only(0)
        self._book: Book = open_book(source, ReadOptions(encoding=layout.encoding, separator=layout.separator), opening)
        self._fills = place_edits(self._sheet, table, changes, opening)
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
        table, earlier = self._table, audit.EarlierAudit(self._source, self._book, self._old_audits)
        claims = earlier.claims(progress)
        if not claims:
            return {}
        highlighted: Callable[[int], Bools] = lambda _: np.zeros(len(table), bool)  # noqa: E731
        if self._old_audits:
            grid = self._book.grid(self._sheet, progress)
            highlighted = partial(grid.highlighted, grid.rows.searchsorted(table.row_numbers - 1))
        cells = defaultdict(list)  # by the place of their line
        for j, traced in recognise(claims, table.columns, table.row_numbers, highlighted, progress).columns.items():
            column, numbers = table.columns[j], table.row_numbers[traced.rows]
            kept = ~np.isin(numbers - 1, self._fills.changed.get((self._sheet, column.position), ()))
            for number, place in zip(numbers[kept].tolist(), traced.places[kept].tolist(), strict=True):
                cells[place].append((number, column.name))
        lines = earlier.lines(cells, progress) if cells else ()
        return {cell: line._replace(row=cell[0]) for place, line in lines for cell in cells[place]}

    def _write_table_alone(self, file: BinaryIO, progress: Progress) -> list[Message]:
        table = self._table
        numbers = table.row_numbers.tolist()
        self._new_rows = {number: row + 2 for row, number in enumerate(numbers)}

        def rows() -> Iterator[list[Cell]]:
            yield [column.name for column in table.columns]
            places = {column.position: j for j, column in enumerate(table.columns)}
            for some in chunks(len(table), len(places), progress, SAVING):
                block = np.column_stack([column.cells(some) for column in table.columns])
                for number, cells in zip(numbers[some], block.tolist(), strict=True):
                    for position, cell in self._fills.cells.get(number - 1, {}).items():
                        cells[places[position]] = cell
                    yield cells

        write_csv_to([file], rows(), progress)
        return [msg("A CSV file holds only the table's values: no titles, totals, formulas, colours or other sheets.")]
