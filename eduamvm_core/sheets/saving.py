"""Hand back the same spreadsheet with its blanks filled, and the audit that accounts for them."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import ExitStack, nullcontext
from itertools import groupby
from pathlib import Path
from typing import BinaryIO

from eduamvm_core.base.by_sheet import by_sheet
from eduamvm_core.base.errors import UserError
from eduamvm_core.base.messages import Message, msg, plural
from eduamvm_core.base.progress import SAVING, SILENT, Progress
from eduamvm_core.base.table import SHEET_SPAN, Cell, Layout, Table
from eduamvm_core.settings import ReadOptions
from eduamvm_core.sheets import limits
from eduamvm_core.sheets.addresses import Area
from eduamvm_core.sheets.atomic import pending_file
from eduamvm_core.sheets.audit import storage as audit
from eduamvm_core.sheets.audit.applicants import who_is_in
from eduamvm_core.sheets.audit.csv_sidecar import audit_path_beside, keeping_audit
from eduamvm_core.sheets.changes import AuditLine, Changes, Saved, suffixes
from eduamvm_core.sheets.edits import AuditSheets, CellEdits, Sheet, changed_by
from eduamvm_core.sheets.exports import write_csv_to
from eduamvm_core.sheets.formats.csv import DelimitedBook
from eduamvm_core.sheets.formats.ods.book import OdsBook
from eduamvm_core.sheets.formats.ods.patch import patch_ods
from eduamvm_core.sheets.formats.opening import explaining_damage, open_book
from eduamvm_core.sheets.formats.xlsx.book import XlsxBook
from eduamvm_core.sheets.formats.xlsx.new import copy_as_xlsx, sheet_name
from eduamvm_core.sheets.formats.xlsx.patch import patch_xlsx
from eduamvm_core.sheets.grid import Book
from eduamvm_core.sheets.marks.spelling import PLAIN_SIGN, SIGN
from eduamvm_core.sheets.sheet_save import SheetSave
from eduamvm_core.sheets.source import Source
from eduamvm_core.sheets.stale_results import stale_in_a_copy
from eduamvm_core.sheets.table_alone import SheetCells, write_table_alone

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
            write_csv_to([each.file for each in audits], job.whole_audit(), ending)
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
        self._table, self._changes = table, changes
        self._progress, self._opening = progress, progress.cancel_only(0)
        options = ReadOptions(encoding=layout.encoding, separator=layout.separator)
        self._book: Book = open_book(source, options, self._opening)
        audits = audit.audit_sheets(self._book, self._opening)
        self._sheets = [SheetSave(source, self._book, audits, own, changes, self._opening) for own in by_sheet(table)]
        self._old_audits = tuple(dict.fromkeys(name for sheet in self._sheets for name in sheet.old_audits))
        self._is_alone = False  # whether the table is saved without its sheets, so that its rows move

    def write(self, file: BinaryIO, suffix: str, *, marks: bool) -> list[Message]:
        """Write the spreadsheet, and give the notes for the user."""
        book, progress = self._book, self._progress.part(0, 0.6)
        as_text = suffix in TEXT_SUFFIXES
        if as_text and not isinstance(book, DelimitedBook):
            return self._write_alone(file, progress, marks=marks)
        sign = PLAIN_SIGN if as_text and isinstance(book, DelimitedBook) and not book.is_unicode else SIGN
        edits = {sheet.name: sheet.edits(sign, marks=marks) for sheet in self._sheets}
        notes = list(dict.fromkeys(self._write_edited(file, suffix, edits, progress)))
        if not marks and any(sheet.old_marks for sheet in self._sheets):
            notes.append(msg("The file already had the column “Estimated”, so it was kept and brought up to date."))
        return notes + self._about_cells_without_a_place()

    def whole_audit(self) -> Iterator[Sequence[Cell]]:
        """The audit as one table. If there are several sheets, a last column says which."""
        several = bool(self._table.parts)
        yield (*audit.HEADINGS, audit.SHEET) if several else audit.HEADINGS
        for sheet, rows in self._audits():
            yield from ((*row, sheet.name) for row in rows) if several else rows

    def _audits(self) -> Iterator[tuple[SheetSave, Iterator[Sequence[Cell]]]]:
        """Each sheet's rows of the audit, which must be used up before the next sheet's are asked for."""
        who = [
            who_is_in([self._table.columns[j] for j in columns]) or [""] * len(self._table)
            for columns in (self._changes.identifier, self._changes.names)
        ]
        groups = groupby(self._new_lines(), lambda line: line.row // SHEET_SPAN * SHEET_SPAN)
        base, lines = next(groups, (None, iter(())))
        for sheet in self._sheets:
            has_lines = base == sheet.sheet.base
            yield sheet, self._audit_rows(sheet, lines if has_lines else (), *who)
            if has_lines:
                base, lines = next(groups, (None, iter(())))

    def _new_lines(self) -> Iterator[AuditLine]:
        expected = max(1, sum(len(change.rows) for change in self._changes.columns))
        for done, line in enumerate(self._changes.audit()):
            if done % 2000 == 0:
                self._progress.report(0.6 + 0.4 * min(1, done / expected), SAVING)
            yield line

    def _audit_rows(
        self, sheet: SheetSave, lines: Iterable[AuditLine], identifiers: Sequence[str], names: Sequence[str]
    ) -> Iterator[Sequence[Cell]]:
        """A sheet's lines, each with its applicant, and with the row and the heading that the saved file has."""
        table, rows, columns, base = sheet.sheet
        own_names = {self._table.columns[j].name: own.name for j, own in zip(columns, table.columns, strict=True)}
        saved_names = {own: name for name, own in own_names.items()} if self._is_alone else {}
        if base:
            lines = (AuditLine(row - base, own_names.get(name, name), *rest) for row, name, *rest in lines)  # type: ignore[arg-type]
        last, number, applicant = 0, 0, ("", "")
        for line in sheet.audit_lines(lines):
            if line.row != last:
                last = line.row
                row = rows.start + int(table.row_numbers.searchsorted(table.row_numbers.dtype.type(last)))
                number, applicant = row + 2 if self._is_alone else last, (identifiers[row], names[row])
            yield (number, saved_names.get(line.column, line.column), *line[2:], *applicant)

    def _write_alone(self, file: BinaryIO, progress: Progress, *, marks: bool) -> list[Message]:
        self._is_alone = True
        edits = {sheet.name: sheet.edits_in_table() for sheet in self._sheets}
        stale = self._stale_in_a_copy(edits)
        own_marks = {
            sheet.sheet.rows.start + row: texts
            for sheet in (self._sheets if marks else ())
            for row, texts in sheet.marks(SIGN, self._table).items()
        }
        cells = (SheetCells(s.sheet, s.grid.without(stale.get(s.name, [])), edits[s.name]) for s in self._sheets)
        notes = write_table_alone(file, self._table, cells, own_marks, progress)
        return [*notes, _STALE] if stale.keys() & edits.keys() else notes

    def _write_edited(
        self, file: BinaryIO, suffix: str, edits: Mapping[str, CellEdits], progress: Progress
    ) -> list[Message]:
        book = self._book
        kept = [sheet for sheet in book.sheets if sheet not in self._old_audits]
        if isinstance(book, DelimitedBook) and suffix in TEXT_SUFFIXES:
            book.write(file, edits[self._table.sheet], progress)
            return []
        if isinstance(book, XlsxBook):
            sheets = self._audit_sheets({s: s for s in book.all_sheets if s not in self._old_audits})
            return patch_xlsx(book, file, edits, sheets, progress, keep_macros=suffix == ".xlsm")
        if isinstance(book, OdsBook) and suffix == ".ods":
            return patch_ods(book, file, edits, self._audit_sheets({sheet: sheet for sheet in kept}), progress)
        names: dict[str, str] = {}
        for sheet in kept:
            names[sheet] = sheet_name(sheet or "Data", names.values())
        stale = self._stale_in_a_copy(edits)
        copy_as_xlsx(book, names, file, edits, stale, self._audit_sheets(names), progress)
        copied = msg(
            "The .{format} file was copied into a new .xlsx file. Values, number formats and merged cells were kept. "
            "Formulas became their results, and fonts, colours and charts were left behind.",
            format=book.format,
        )
        return [] if book.format == "csv" else [copied, _STALE] if stale else [copied]

    def _stale_in_a_copy(self, edits: Mapping[str, CellEdits]) -> dict[str, list[Area]]:
        tables = [(sheet.table, sheet.changes.blanks) for sheet in self._sheets]
        return stale_in_a_copy(self._book, tables, changed_by(edits), self._opening)

    def _audit_sheets(self, names: Mapping[str, str]) -> AuditSheets:
        """`names` has what each sheet that stays is called in the saved file."""

        def new() -> Iterator[Sheet]:
            taken = list(names.values())
            for sheet, rows in self._audits():
                for name, own in audit.as_sheets(rows, names[sheet.name], taken):
                    taken.append(name)
                    yield name, own

        return AuditSheets(self._old_audits, new())

    def _about_cells_without_a_place(self) -> list[Message]:
        asked = sum(len(change.rows) for change in self._changes.columns)
        count = asked - sum(len(change.rows) for sheet in self._sheets for change in sheet.changes.columns)
        text = plural(
            "{count:,} true value is only in the audit, because its sheet has no column for it. "
            "Add the column there, or save as CSV.",
            "{count:,} true values are only in the audit, because their sheets have no column for them. "
            "Add the columns there, or save as CSV.",
            count,
        )
        return [text] if count else []
