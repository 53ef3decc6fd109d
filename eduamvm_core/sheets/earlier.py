"""What earlier saves left in a table: which cells are still estimates, and which lines of the audit still hold.

The marks decide what is an estimate. The audit decides only in a file that has none, or was sorted without them.
"""

from collections import defaultdict
from collections.abc import Sequence
from contextlib import suppress
from functools import cached_property, partial

import numpy as np

from eduamvm_core.base.arrays import Ints
from eduamvm_core.base.messages import Message, plural
from eduamvm_core.base.progress import Progress
from eduamvm_core.base.table import Column, Table
from eduamvm_core.settings import ReadOptions
from eduamvm_core.sheets.audit.reopening import Recognised, recognise
from eduamvm_core.sheets.audit.storage import EarlierAudit
from eduamvm_core.sheets.changes import AuditLine
from eduamvm_core.sheets.detect.table import NoTable
from eduamvm_core.sheets.grid import Grid
from eduamvm_core.sheets.marks.finding import find_marked_table, rows_with_stray_marks
from eduamvm_core.sheets.marks.tracing import MarksColumn

_STRAYS = 0.1  # of the marks: if more fail, and the audit finds as many estimates in unmarked cells, rows left them


class Earlier:
    """The estimates and audit lines that a table has from earlier saves, by its rows and columns."""

    def __init__(
        self,
        grid: Grid,
        rows: Ints,
        columns: Sequence[Column],
        marks: Sequence[MarksColumn],
        audit: EarlierAudit,
        progress: Progress,
    ) -> None:
        """`rows` are the table's places in the grid, and `columns` are as the file has them."""
        self._grid, self._rows, self._audit, self._progress = grid, rows, audit, progress
        self.columns, self.marks = columns, marks
        self._traced = [traced for column in marks for traced in column.traced]
        self._unheld = sum(column.unheld for column in marks)
        self._by_marks = bool(self._traced) and not self._were_left_behind()

    @cached_property
    def estimates(self) -> dict[int, Ints]:
        """By column, the rows that still hold an estimate, ascending."""
        if not self._by_marks:
            return self._audited_estimates
        held = defaultdict(list)
        for traced in self._traced:
            held[traced.column].append(traced.rows[traced.held])
        return {j: np.unique(np.concatenate(rows)) for j, rows in held.items()}

    def doubts(self) -> list[Message]:
        """Sentences on the estimates that were not found again."""
        lost = sum(column.lost for column in self.marks)
        strays = self._grid.rows[rows_with_stray_marks(self._grid, self._rows, self.columns, self.marks)] + 1
        doubts = [
            plural(
                "{count:,} cell no longer holds the estimate that its row records, and counts as a fact.",
                "{count:,} cells no longer hold the estimates that their rows record, and count as facts.",
                self._unheld if self._by_marks else 0,
            ),
            plural(
                "{count:,} estimate could not be traced, because its column was renamed or removed. "
                "Give the column its old heading, or the estimate counts as a fact.",
                "{count:,} estimates could not be traced, because their columns were renamed or removed. "
                "Give the columns their old headings, or the estimates count as facts.",
                lost,
            ),
            plural(
                "In {count:,} row, row {first}, the marks have slipped out of the column “Estimated”. "
                "Move the cells back, or its estimates count as facts.",
                "In {count:,} rows, from row {first}, the marks have slipped out of the column “Estimated”. "
                "Move the cells back, or their estimates count as facts.",
                len(strays),
                first=str(strays[0]) if len(strays) else "",
            ),
        ]
        return [doubt for doubt in doubts if doubt.params["count"]]

    @property
    def lost_in_audit(self) -> int:
        """How many estimates only the audit could have found, and did not."""
        return 0 if self._by_marks or any(column.lost for column in self.marks) else self._audited.lost

    @property
    def bears_out_audit(self) -> bool:
        """Whether most of the values that the audit lists are in their cells, as in the file that it was made for."""
        found = sum(len(traced.rows) for traced in self._audited.columns.values())
        return 2 * found >= self._audited.listed

    def lines(self, changed: dict[int, Ints]) -> dict[tuple[int, int], AuditLine]:
        """By row and column, the audit's lines for cells that still hold what they say and are not changed now."""
        cells = defaultdict(list)  # by the place of their line
        for j, traced in self._audited.columns.items():
            kept = ~np.isin(traced.rows, changed.get(j, ()))
            kept &= traced.estimated == np.isin(traced.rows, self.estimates.get(j, ()))
            for row, place in zip(traced.rows[kept].tolist(), traced.places[kept].tolist(), strict=True):
                cells[place].append((row, j))
        lines = self._audit.lines(cells, self._progress.cancel_only()) if cells else ()
        return {cell: line for place, line in lines for cell in cells[place]}

    @cached_property
    def _audited(self) -> Recognised:
        """Only when it is needed: reading the audit takes longer than reading the table."""
        highlighted = partial(self._grid.highlighted, self._rows)
        entries = self._audit.entries(self._progress)
        return recognise(
            entries, self.columns, self._grid.rows[self._rows] + 1, highlighted, self._progress.cancel_only()
        )

    @cached_property
    def _audited_estimates(self) -> dict[int, Ints]:
        return {j: np.unique(traced.rows[traced.estimated]) for j, traced in self._audited.columns.items()}

    def _were_left_behind(self) -> bool:
        """Whether the table was sorted without its marks, as when only its own columns were selected."""
        allowed = _STRAYS * sum(len(traced.rows) for traced in self._traced)
        if self._unheld <= allowed:
            return False
        unmarked = dict(self._audited_estimates)
        for traced in self._traced:
            unmarked[traced.column] = np.setdiff1d(unmarked.get(traced.column, []), traced.rows)
        return sum(map(len, unmarked.values())) > max(allowed, self._unheld / 2)


def estimates_outside(table: Table, grid: Grid, audit: EarlierAudit, progress: Progress) -> int:
    """How many estimates only the audit records in the sheet's whole table, that a part of that table leaves out."""
    with suppress(NoTable):
        rest, found, columns, marks = find_marked_table(grid, ReadOptions(), progress, audited=True)
        unread = ~np.isin(rest.rows[found.rows] + 1, table.row_numbers)
        read = {column.position for column in table.columns}
        if not marks and (unread.any() or any(column.position not in read for column in columns)):
            estimates = Earlier(rest, found.rows, columns, marks, audit, progress).estimates
            return sum(
                int(unread[rows].sum()) if columns[j].position in read else len(rows) for j, rows in estimates.items()
            )
    return 0
