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
        known = self.sheets.get(table.sheet, SheetRoster(np.empty(0, int), np.empty(0, int)))
        new = table.row_numbers[~np.isin(table.row_numbers, known.row_numbers)]
        if not len(new):
            return self
        rows = np.concatenate([known.row_numbers, new])
        applicants = np.concatenate([known.applicants, self.issued + np.arange(len(new))])
        order = np.argsort(rows, kind="stable")
        return Roster({**self.sheets, table.sheet: SheetRoster(rows[order], applicants[order])}, self.issued + len(new))

    def applicants_in(self, table: Table) -> Ints:
        """The applicant in each row of a table that the roster includes."""
        rows, applicants = self.sheets[table.sheet]
        return applicants[rows.searchsorted(table.row_numbers)]

    def moved(self, old: Table, new: Table, pairs: Mapping[int, int]) -> "Roster":
        """The roster of another source. `pairs` gives the row in `new` of each row of `old` that has one."""
        before, after = np.array(sorted(pairs.items(), key=lambda pair: pair[1]), int).reshape(-1, 2).T
        matched = SheetRoster(new.row_numbers[after], self.applicants_in(old)[before])
        return Roster({new.sheet: matched}, self.issued).including(new)
