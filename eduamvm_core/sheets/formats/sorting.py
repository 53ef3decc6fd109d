"""Widen the range that a sheet's filter or Excel table sorts, so that each row takes its marks along."""

from collections.abc import Callable

import numpy as np

from eduamvm_core.base.messages import Message, msg
from eduamvm_core.sheets.addresses import Area
from eduamvm_core.sheets.edits import MarksEdits
from eduamvm_core.sheets.grid import Grid

_SHORT = 0.85  # of a range's rows: an unbroken run of cells that fills less is a table of its own


class SortedRanges:
    """Decides on each range of a sheet in turn, and remembers what came of it."""

    def __init__(self, marks: MarksEdits, grid: Callable[[], Grid]) -> None:
        """`grid` is only called if something lies between a range and the marks."""
        self.marks, self.grid = marks, grid
        self.notes: list[Message] = []

    def widened(self, area: Area) -> Area | None:
        """A range with the marks in it. None if it is not the table's, has them already, or has to stay as it is."""
        if not area.overlaps(self.marks.table) or area.right >= self.marks.right:
            return None
        between = [i for i in range(area.right + 1, self.marks.right) if i not in self.marks.cells]
        if any(self._stands_apart(area._replace(left=i, right=i)) for i in between):
            self.leave_outside()
            return None
        return area._replace(right=self.marks.right)

    def leave_touching(self) -> None:
        """Note that the marks fill the gap before a side table, and that no range keeps the two apart."""
        self.notes = [
            msg(
                "The column “Estimated” fills the gap between the table and the cells beside it. "
                "Insert an empty column after it before you sort, or they may be sorted too."
            )
        ]

    def leave_outside(self) -> None:
        """Note that a range could not be widened."""
        self.notes = [
            msg(
                "The column “Estimated” could not be put inside the sheet's filter or Excel table. "
                "Include it when you sort, or keep the audit sheet, which finds the estimates again."
            )
        ]

    def _stands_apart(self, column: Area) -> bool:
        """Jottings belong to their rows and can be sorted with them. A side table or a merged cell cannot."""
        grid = self.grid()
        block = grid.block(column)
        rows = grid.rows[block[0]][((grid.codes[block] >= 0) | ~np.isnan(grid.numbers[block])).any(axis=1)]
        is_run = len(rows) > 1 and rows[-1] - rows[0] == len(rows) - 1
        return bool(is_run and len(rows) < _SHORT * (column.bottom - column.top + 1)) or any(
            merge.overlaps(column) for merge in grid.merges
        )
