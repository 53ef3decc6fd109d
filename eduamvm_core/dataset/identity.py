"""How applicants are named on lists, and what finds them again when a list comes back."""

from hashlib import blake2b

import numpy as np

from eduamvm_core.base.arrays import Ints
from eduamvm_core.base.messages import tr
from eduamvm_core.base.table import ADDED, Cell, Column, Mark, Table
from eduamvm_core.profiling.levels import level_key
from eduamvm_core.profiling.naming import counts_rows
from eduamvm_core.profiling.profile import Profile
from eduamvm_core.sheets.grid import display
from eduamvm_core.sheets.shown import as_shown

_CODE_BYTES = 5  # so that two of a million rows seldom share a code


class Identity:
    """Names an applicant by the table's identifier and name, and by the sheet's row if it has neither."""

    def __init__(self, table: Table, profile: Profile) -> None:
        self._table, self._naming = table, profile.naming

    @property
    def headings(self) -> list[str]:
        """The headings of the columns that name an applicant."""
        return [self._table.columns[j].name for j in self._naming.columns]

    def cells(self, row: int) -> list[str]:
        """What an applicant has under `headings`."""
        return [as_shown(self._table.columns[j], row).strip() for j in self._naming.columns]

    def label(self, row: int) -> str:
        """An applicant in a few words."""
        return " · ".join(filter(None, self.cells(row))) or tr("Row {row}", row=self._table.row_name(row))

    def check_codes(self, rows: Ints) -> list[str]:
        """A digest of what the source says in each row, which finds the row again after sorting and renumbering.

        It leaves out whatever may have changed since: numbering, formulas, estimates and corrections.
        """
        total, sheets = np.zeros(len(rows), np.uint64), len(self._table.parts) or 1
        for j, column in enumerate(self._table.columns):
            if j != self._naming.identifier and column.position != ADDED and not _numbers_rows(column, sheets):
                total += _digests(column, rows)
        return [f"K{code:0{2 * _CODE_BYTES}X}" for code in (total % 256**_CODE_BYTES).tolist()]


def _numbers_rows(column: Column, sheets: int) -> bool:
    """Small counts, such as dependants, look like a running number too, but repeat more than once for each sheet."""
    different = len(column.texts) or len(np.unique(column.numbers))
    return different > len(column.marks) / sheets / 2 and counts_rows(column)


def _digests(column: Column, rows: Ints) -> Ints:
    cells, marks = column.cells(rows), column.marks[rows]
    for at in np.flatnonzero(marks & Mark.VERIFIED.value).tolist():
        cells[at] = column.replaced.get(int(rows[at]))
    cells[marks & (Mark.ESTIMATE | Mark.FORMULA).value > 0] = None
    digests = {cell: _digest(column.name, cell) for cell in set(cells.tolist())}
    return np.fromiter(map(digests.__getitem__, cells.tolist()), np.uint64, len(cells))


def _digest(heading: str, cell: Cell) -> int:
    meaning = level_key(display(_plain(cell)))
    text = f"{level_key(heading)}\0{meaning}".encode(errors="replace")
    return int.from_bytes(blake2b(text, digest_size=_CODE_BYTES).digest()) if meaning else 0


def _plain(cell: Cell) -> Cell:
    """So that 3.50 in a CSV file is the 3.5 of a workbook."""
    try:
        return float(cell.replace(",", ".")) if isinstance(cell, str) else cell
    except ValueError:
        return cell
