"""One sheet's share of a save: its edits, its marks and its lines of the audit, with what earlier saves left."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from functools import cached_property
from itertools import compress

import numpy as np

from eduamvm_core.base.arrays import Ints
from eduamvm_core.base.by_sheet import SheetTable
from eduamvm_core.base.errors import UserError
from eduamvm_core.base.messages import msg, plural, tr
from eduamvm_core.base.progress import Progress
from eduamvm_core.base.status import Status
from eduamvm_core.base.table import Cell, Mark, Table
from eduamvm_core.sheets.addresses import Area, letters, parse_area
from eduamvm_core.sheets.audit import storage as audit
from eduamvm_core.sheets.changes import AuditLine, Changes, ColumnChanges
from eduamvm_core.sheets.earlier import Earlier, estimates_outside
from eduamvm_core.sheets.edits import CellEdits, place_edits
from eduamvm_core.sheets.grid import Book, Grid
from eduamvm_core.sheets.marks.tracing import MarksColumn
from eduamvm_core.sheets.marks.writing import RowMarks, columns_beside, place_marks, row_marks
from eduamvm_core.sheets.source import Source
from eduamvm_core.sheets.surplus import surplus_cells


class SheetSave:
    """Rows, columns and headings are the sheet's own, also where it was read with others."""

    def __init__(
        self, source: Source, book: Book, audits: list[str], sheet: SheetTable, changes: Changes, progress: Progress
    ) -> None:
        """`changes` are the whole table's, and `audits` the workbook's sheets of audit."""
        self.sheet, self.table, self.name = sheet, sheet.table, sheet.table.sheet
        assert self.table.layout
        self._book, self._layout, self._progress = book, self.table.layout, progress
        self.changes = _changes_in(sheet, changes)
        self.old_audits = audit.audit_sheets_of(self.name, book, audits, [c.name for c in self.table.columns])
        self.old_marks: Sequence[MarksColumn] = ()
        self._staying: dict[int, tuple[Ints, list[Cell]]] = {}  # by column, earlier estimates that are not changed
        self._carried: dict[tuple[int, str], AuditLine] = {}  # by row number and column name
        self._old_audit = audit.EarlierAudit(source, book, self.old_audits)
        if self._old_audit.exists or self._layout.marks_columns:
            self._carry_over()

    @cached_property
    def grid(self) -> Grid:
        """The sheet as the file has it, without the user's corrections. Most first saves do without."""
        return self._book.grid(self.name, self._progress)

    def audit_lines(self, new: Iterable[AuditLine]) -> Iterator[AuditLine]:
        """Yield the new lines, then those of an earlier save that they do not replace."""
        carried = dict(self._carried)
        for line in new:
            if carried:
                carried.pop((line.row, line.column), None)
            yield line
        yield from sorted(carried.values(), key=lambda line: line.row)

    def marks(self, sign: str, whole: Table | None = None) -> RowMarks:
        """Return each row's marks. They name the sheet's own headings, or else those of the `whole` table."""
        estimates = [(j, *staying) for j, staying in self._staying.items()]
        estimates += [
            (change.column, change.rows[change.estimated], list(compress(change.cells, change.estimated.tolist())))
            for change in self.changes.columns
            if change.estimated is not None
        ]
        if whole:
            estimates = [(self.sheet.columns[j], rows, cells) for j, rows, cells in estimates]
        return row_marks(whole or self.table, estimates, self.old_marks, sign, self._progress)

    def edits(self, sign: str, *, marks: bool) -> CellEdits:
        """Return all that is written into the sheet."""
        self._refuse_to_forget_estimates()
        # Marks that are there already stay, and stay true: outdated ones would turn new estimates into facts.
        return self._edits(self.marks(sign) if marks or self.old_marks else {}, self.old_marks, self._surplus())

    def edits_in_table(self) -> CellEdits:
        """Return the edits of the table's own cells, for a copy of it alone."""
        return self._edits({}, (), ())

    def _surplus(self) -> list[Area]:
        """A formula stays, even there."""
        areas = surplus_cells(self.table, self._layout)
        return [area for area in areas if not (self.grid.marks[self.grid.block(area)] & Mark.FORMULA.value).any()]

    def _refuse_to_forget_estimates(self) -> None:
        """The audit is replaced, so it must not be the only record of estimates outside the table that is read."""
        if not self._old_audit.exists or self.old_marks:
            return
        if count := estimates_outside(self.table, self.grid, self._old_audit, self._progress):
            raise UserError(
                plural(
                    "{count:,} estimate of an earlier save lies outside the range that is read, and would pass as a "
                    "fact. Read the whole table, or open the file that it was filled from.",
                    "{count:,} estimates of an earlier save lie outside the range that is read, and would pass as "
                    "facts. Read the whole table, or open the file that it was filled from.",
                    count,
                )
            )

    def _carry_over(self) -> None:
        """Take over the earlier save's marks, and its estimates and lines for the cells that are not changed now."""
        grid, table = self.grid, self.table
        rows = grid.rows.searchsorted(table.row_numbers - 1)
        columns = [grid.column(rows, grid.place_of(column.position), column.name) for column in table.columns]
        marked = (grid.column(rows, grid.place_of(position)) for position in self._layout.marks_columns)
        self.old_marks = [MarksColumn(cells, columns, self._progress) for cells in marked]
        earlier = Earlier(grid, rows, columns, self.old_marks, self._old_audit, self._progress)
        changed = {change.column: change.rows for change in self.changes.columns}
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

    def _edits(self, marks: RowMarks, old_marks: Sequence[MarksColumn], surplus: Sequence[Area]) -> CellEdits:
        layout = self._layout
        if surplus:  # the marks may take its place
            area = parse_area(layout.cell_range)._replace(top=layout.header_row - 1)
            layout = replace(layout, columns_beside=columns_beside(self.grid.without(surplus), area))
        placed = place_marks(self.table, layout, marks, old_marks)
        edits = place_edits(self.name, self.table, self.changes, placed, surplus, self._progress)
        # A corrected cell no longer shows what the file has under it.
        doubtful = (Mark.FORMULA | Mark.VERIFIED).value
        columns = self.table.columns
        corrected = any((columns[each.column].marks[each.rows] & doubtful).any() for each in self.changes.columns)
        if self._book.format != "csv" and (corrected or old_marks):
            _refuse_to_replace_formulas(self.grid, edits)
        return edits


def _changes_in(sheet: SheetTable, changes: Changes) -> Changes:
    """Those in a sheet's cells, by its own rows and columns. Their audit stays the whole table's."""
    places, rows, columns = {j: own for own, j in enumerate(sheet.columns)}, sheet.rows, []
    for change in changes.columns:
        own = slice(*change.rows.searchsorted([rows.start, rows.stop]).tolist())
        if change.column in places and own.start < own.stop:
            estimated = None if change.estimated is None else change.estimated[own]
            at = change.rows[own] - rows.start
            columns.append(ColumnChanges(places[change.column], at, change.cells[own], estimated))
    blanks = {places[j]: blank[rows] for j, blank in changes.blanks.items() if j in places}
    return Changes(tuple(columns), changes.audit, blanks=blanks)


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
