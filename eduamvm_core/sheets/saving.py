"""Hand back the same spreadsheet with its blanks filled, and the audit that accounts for them."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import ExitStack, nullcontext
from dataclasses import replace
from functools import cached_property
from itertools import chain, compress
from pathlib import Path
from typing import BinaryIO

import numpy as np

from eduamvm_core.base.arrays import Ints
from eduamvm_core.base.errors import UserError
from eduamvm_core.base.messages import Message, msg, plural, tr
from eduamvm_core.base.progress import SAVING, SILENT, Progress
from eduamvm_core.base.status import Status
from eduamvm_core.base.table import Cell, Layout, Mark, Table
from eduamvm_core.settings import ReadOptions
from eduamvm_core.sheets import limits
from eduamvm_core.sheets.addresses import Area, letters, parse_area
from eduamvm_core.sheets.atomic import pending_file
from eduamvm_core.sheets.audit import storage as audit
from eduamvm_core.sheets.audit.applicants import who_is_in
from eduamvm_core.sheets.audit.csv_sidecar import audit_path_beside, keeping_audit
from eduamvm_core.sheets.changes import AuditLine, Changes, Saved, suffixes
from eduamvm_core.sheets.earlier import Earlier, estimates_outside
from eduamvm_core.sheets.edits import AuditSheets, CellEdits, place_edits
from eduamvm_core.sheets.exports import write_csv_to
from eduamvm_core.sheets.formats.csv import DelimitedBook
from eduamvm_core.sheets.formats.ods.book import OdsBook
from eduamvm_core.sheets.formats.ods.patch import patch_ods
from eduamvm_core.sheets.formats.opening import explaining_damage, open_book
from eduamvm_core.sheets.formats.xlsx.book import XlsxBook
from eduamvm_core.sheets.formats.xlsx.new import copy_as_xlsx, sheet_name
from eduamvm_core.sheets.formats.xlsx.patch import patch_xlsx
from eduamvm_core.sheets.grid import Book, Grid
from eduamvm_core.sheets.marks.spelling import PLAIN_SIGN, SIGN
from eduamvm_core.sheets.marks.tracing import MarksColumn
from eduamvm_core.sheets.marks.writing import RowMarks, columns_beside, place_marks, row_marks
from eduamvm_core.sheets.source import Source
from eduamvm_core.sheets.stale_results import stale_in_a_copy
from eduamvm_core.sheets.surplus import surplus_cells
from eduamvm_core.sheets.table_alone import write_table_alone

TEXT_SUFFIXES = (".csv", ".tsv", ".txt")

_STALE = msg("Results that a formula had calculated from a blank or an estimate were left empty, as they are no facts.")


def save(
    source: Source,
    table: Table,
    changes: Changes,
    destination: Path,
    progress: Progress = SILENT,
    audit_path: Path | None = None,
    *,
    marks: bool = True,
) -> Saved:
    """Save the source with the changes and their audit, in the format of the destination's suffix.

    Without `marks` no column `Estimated` is added. No file is replaced until all have been written.
    """
    layout, suffix = check_destination(destination, table), destination.suffix.lower()
    wanted = [audit_path_beside(destination) if suffix in TEXT_SUFFIXES else None, audit_path]
    audit_paths = {path.resolve(): path for path in wanted if path}
    if destination.resolve() in audit_paths:
        raise UserError(msg("The audit needs a different name from the spreadsheet."))
    progress = progress.forwards_only()
    ending = progress.cancel_only()
    with explaining_damage(source), ExitStack() as files:
        spreadsheet = files.enter_context(pending_file(destination))
        job = _Save(source, table, layout, changes, progress)
        notes = job.write(spreadsheet.file, suffix, marks=marks)
        if audits := [files.enter_context(pending_file(path)) for path in audit_paths.values()]:
            write_csv_to([each.file for each in audits], chain([audit.HEADINGS], job.audit_rows()), ending)
        pending = [*audits, spreadsheet]  # the audit is in place before any estimate is
        for each in pending:
            limits.check_written(each.file.tell(), limits.FILE_BYTES)
            each.seal(ending)
        source.refuse_to_undo_edits(destination)
        with keeping_audit(destination) if suffix in TEXT_SUFFIXES else nullcontext():
            for each in pending:
                each.publish()
    return Saved((destination, *audit_paths.values()), tuple(notes))


def check_destination(destination: Path, table: Table) -> Layout:
    """Refuse a format that this table cannot be saved in, so that a caller can ask before it fills."""
    layout, suffix = table.layout, destination.suffix.lower()
    if layout is None:
        raise ValueError("only a table that was read from a file can be saved into it")
    if suffix not in suffixes(layout) and not (layout.format == "csv" and suffix in TEXT_SUFFIXES):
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
        self._table, self._layout, self._changes = table, layout, changes
        self._progress, self._opening = progress, progress.cancel_only(0)
        self._sheet = layout.sheet or ""
        options = ReadOptions(encoding=layout.encoding, separator=layout.separator)
        self._book: Book = open_book(source, options, self._opening)
        audits = audit.audit_sheets(self._book, self._opening)
        self._old_audits = audit.audit_sheets_of(self._sheet, self._book, audits, [c.name for c in table.columns])
        self._old_marks: Sequence[MarksColumn] = ()
        self._staying: dict[int, tuple[Ints, list[Cell]]] = {}  # by column, earlier estimates that are not changed
        self._carried: dict[tuple[int, str], AuditLine] = {}  # by row number and column name
        self._new_rows: Ints | None = None  # where rows move to, if they do
        self._old_audit = audit.EarlierAudit(source, self._book, self._old_audits)
        if self._old_audit.exists or layout.marks_columns:
            self._carry_over()

    def write(self, file: BinaryIO, suffix: str, *, marks: bool) -> list[Message]:
        """Write the spreadsheet, and give the notes for the user."""
        book, table, progress = self._book, self._table, self._progress.part(0, 0.6)
        as_text = suffix in TEXT_SUFFIXES
        if as_text and not isinstance(book, DelimitedBook):
            self._new_rows = np.arange(len(table)) + 2
            edits, own_marks = self._edits({}, (), ()), self._marks(SIGN) if marks else {}
            stale = self._stale_in_a_copy(edits).get(self._sheet, [])
            notes = write_table_alone(file, table, self._grid.without(stale), edits, own_marks, progress)
            return [*notes, _STALE] if stale else notes
        self._refuse_to_forget_estimates()
        sign = PLAIN_SIGN if as_text and isinstance(book, DelimitedBook) and not book.is_unicode else SIGN
        # Marks that are there already stay, and stay true: outdated ones would turn new estimates into facts.
        edits = self._edits(self._marks(sign) if marks or self._old_marks else {}, self._old_marks, self._surplus())
        notes = self._write_edited(file, suffix, edits, progress)
        if self._old_marks and not marks:
            notes.append(msg("The file already had the column “Estimated”, so it was kept and brought up to date."))
        return notes

    def audit_rows(self) -> Iterator[Sequence[Cell]]:
        """The new lines, then those of an earlier save that they do not replace, each with its applicant."""
        table = self._table
        identifiers, names = (
            who_is_in([table.columns[j] for j in columns]) or [""] * len(table)
            for columns in (self._changes.identifier, self._changes.names)
        )
        numbers = table.row_numbers if self._new_rows is None else self._new_rows
        last, number, applicant = 0, 0, ("", "")
        for line in self._audit_lines():
            if line.row != last:
                last, row = line.row, int(table.row_numbers.searchsorted(table.row_numbers.dtype.type(line.row)))
                number, applicant = numbers.item(row), (identifiers[row], names[row])
            yield (line if number == last else line._replace(row=number)) + applicant

    def _audit_lines(self) -> Iterator[AuditLine]:
        carried = dict(self._carried)
        expected = max(1, sum(len(change.rows) for change in self._changes.columns))
        for done, line in enumerate(self._changes.audit()):
            if done % 2000 == 0:
                self._progress.report(0.6 + 0.4 * min(1, done / expected), SAVING)
            if carried:
                carried.pop((line.row, line.column), None)
            yield line
        yield from sorted(carried.values(), key=lambda line: line.row)

    def _write_edited(self, file: BinaryIO, suffix: str, edits: CellEdits, progress: Progress) -> list[Message]:
        book = self._book
        kept = [sheet for sheet in book.sheets if sheet not in self._old_audits]
        if isinstance(book, DelimitedBook) and suffix in TEXT_SUFFIXES:
            book.write(file, edits, progress)
            return []
        if isinstance(book, XlsxBook):
            sheets = self._audit_sheets(self._sheet, [s for s in book.all_sheets if s not in self._old_audits])
            return patch_xlsx(book, file, edits, sheets, progress, keep_macros=suffix == ".xlsm")
        if isinstance(book, OdsBook) and suffix == ".ods":
            return patch_ods(book, file, edits, self._audit_sheets(self._sheet, kept), progress)
        names: dict[str, str] = {}
        for sheet in kept:
            names[sheet] = sheet_name(sheet or "Data", names.values())
        stale, sheets = self._stale_in_a_copy(edits), self._audit_sheets(names[self._sheet], names.values())
        copy_as_xlsx(book, names, file, edits, stale, sheets, progress)
        copied = msg(
            "The .{format} file was copied into a new .xlsx file. Values, number formats and merged cells were kept. "
            "Formulas became their results, and fonts, colours and charts were left behind.",
            format=book.format,
        )
        return [] if book.format == "csv" else [copied, _STALE] if stale else [copied]

    def _stale_in_a_copy(self, edits: CellEdits) -> dict[str, list[Area]]:
        return stale_in_a_copy(self._book, self._table, edits, self._changes.blanks, self._opening)

    def _surplus(self) -> list[Area]:
        """A formula stays, even there."""
        areas = surplus_cells(self._table, self._layout)
        return [area for area in areas if not (self._grid.marks[self._grid.block(area)] & Mark.FORMULA.value).any()]

    def _refuse_to_forget_estimates(self) -> None:
        """The audit is replaced, so it must not be the only record of estimates outside the table that is read."""
        if not self._old_audit.exists or self._old_marks:
            return
        if count := estimates_outside(self._table, self._grid, self._old_audit, self._opening):
            raise UserError(
                plural(
                    "{count:,} estimate of an earlier save lies outside the range that is read, and would pass as a "
                    "fact. Read the whole table, or open the file that it was filled from.",
                    "{count:,} estimates of an earlier save lie outside the range that is read, and would pass as "
                    "facts. Read the whole table, or open the file that it was filled from.",
                    count,
                )
            )

    def _audit_sheets(self, sheet: str, taken: Iterable[str]) -> AuditSheets:
        return AuditSheets(self._old_audits, audit.as_sheets(self.audit_rows(), sheet, taken))

    @cached_property
    def _grid(self) -> Grid:
        """The sheet as the file has it, without the user's corrections. Most first saves do without."""
        return self._book.grid(self._sheet, self._opening)

    def _carry_over(self) -> None:
        """Take over the earlier save's marks, and its estimates and lines for the cells that are not changed now."""
        grid, table = self._grid, self._table
        rows = grid.rows.searchsorted(table.row_numbers - 1)
        columns = [grid.column(rows, grid.place_of(column.position), column.name) for column in table.columns]
        marked = (grid.column(rows, grid.place_of(position)) for position in self._layout.marks_columns)
        self._old_marks = [MarksColumn(cells, columns, self._opening) for cells in marked]
        earlier = Earlier(grid, rows, columns, self._old_marks, self._old_audit, self._opening)
        changed = {change.column: change.rows for change in self._changes.columns}
        lines = earlier.lines(changed)
        for j, estimated in earlier.estimates.items():
            staying = np.setdiff1d(estimated, changed.get(j, np.empty(0, int)))
            self._staying[j] = staying, columns[j].cells(staying).tolist()
            for row, cell in zip(staying.tolist(), self._staying[j][1], strict=True):
                why = tr("Estimated by an earlier save.")  # whose audit is gone
                lines.setdefault((row, j), AuditLine(0, "", Status.ESTIMATED.in_audit, cell, None, None, "", why))
        for (row, j), line in lines.items():
            place = table.row_numbers.item(row), columns[j].name
            self._carried[place] = line._replace(row=place[0], column=place[1])

    def _marks(self, sign: str) -> RowMarks:
        estimates = [(j, *staying) for j, staying in self._staying.items()]
        estimates += [
            (change.column, change.rows[change.estimated], list(compress(change.cells, change.estimated.tolist())))
            for change in self._changes.columns
            if change.estimated is not None
        ]
        return row_marks(self._table, estimates, self._old_marks, sign, self._opening)

    def _edits(self, marks: RowMarks, old_marks: Sequence[MarksColumn], surplus: Sequence[Area]) -> CellEdits:
        layout = self._layout
        if surplus:  # the marks may take its place
            area = parse_area(layout.cell_range)._replace(top=layout.header_row - 1)
            layout = replace(layout, columns_beside=columns_beside(self._grid.without(surplus), area))
        placed = place_marks(self._table, layout, marks, old_marks)
        edits = place_edits(self._sheet, self._table, self._changes, placed, surplus, self._opening)
        # A corrected cell no longer shows what the file has under it.
        doubtful = (Mark.FORMULA | Mark.VERIFIED).value
        columns = self._table.columns
        corrected = any((columns[each.column].marks[each.rows] & doubtful).any() for each in self._changes.columns)
        if self._book.format != "csv" and (corrected or old_marks):
            _refuse_to_replace_formulas(self._grid, edits)
        return edits


def _refuse_to_replace_formulas(grid: Grid, edits: CellEdits) -> None:
    for (_, position), rows in edits.changed.items():
        if position in grid.columns:
            formulas = grid.rows[grid.marks[:, grid.place_of(position)] & Mark.FORMULA.value > 0]
            if len(hit := np.intersect1d(rows, formulas)):
                raise UserError(
                    msg(
                        "Cell {cell} holds a formula, which a save never replaces. "
                        "Correct the cells that it is calculated from, or change it in Excel.",
                        cell=f"{letters(position)}{hit[0] + 1}",
                    )
                )
