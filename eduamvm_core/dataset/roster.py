"""Give each applicant a number of their own, which stays with them whichever row they are in."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from eduamvm_core.base.arrays import Ints
from eduamvm_core.base.table import Table


class SheetRoster(NamedTuple):
    """Who is in which row of one sheet."""

    row_numbers: Ints  # ascending
    applicants: Ints


@dataclass(frozen=True, eq=False)
class Roster:
    """Everyone who has ever been read out of the source, so that reading it otherwise and back again loses nobody."""

    sheets: Mapping[str, SheetRoster] = field(default_factory=dict)
    issued: int = 0  # a number is never given twice, even once its applicant has gone

    def including(self, table: Table) -> "Roster":
        """The roster with new numbers for those rows of the table that have none."""
        sheets, issued = dict(self.sheets), self.issued
        for sheet, _, numbers in _rows_by_sheet(table):
            known = sheets.get(sheet, SheetRoster(np.empty(0, int), np.empty(0, int)))
            new = numbers[~np.isin(numbers, known.row_numbers)]
            rows = np.concatenate([known.row_numbers, new])
            applicants = np.concatenate([known.applicants, issued + np.arange(len(new))])
            order = np.argsort(rows, kind="stable")
            sheets[sheet], issued = SheetRoster(rows[order], applicants[order]), issued + len(new)
        return self if issued == self.issued else Roster(sheets, issued)

    def applicants_in(self, table: Table) -> Ints:
        """The applicant in each row of a table that the roster includes."""
        each = ((self.sheets[sheet], numbers) for sheet, _, numbers in _rows_by_sheet(table))
        return np.concatenate([own.applicants[own.row_numbers.searchsorted(numbers)] for own, numbers in each])

    def moved(self, old: Table, new: Table, pairs: Mapping[int, int]) -> "Roster":
        """The roster of another source. `pairs` gives the row in `new` of each row of `old` that has one."""
        before, after = np.array(list(pairs.items()), int).reshape(-1, 2).T
        applicants = np.full(len(new), -1)
        applicants[after] = self.applicants_in(old)[before]
        matched = {
            sheet: SheetRoster(numbers[applicants[rows] >= 0], applicants[rows][applicants[rows] >= 0])
            for sheet, rows, numbers in _rows_by_sheet(new)
        }
        return Roster(matched, self.issued).including(new)


def _rows_by_sheet(table: Table) -> list[tuple[str, slice, Ints]]:
    """Each sheet's rows in the table and its own numbers for them, which are the same when it is read alone."""
    each = [(part.sheet, table.rows_from(part), part.base) for part in table.parts] or [(table.sheet, slice(None), 0)]
    return [(sheet, rows, table.row_numbers[rows] - base) for sheet, rows, base in each]
