"""What the table shows, by the table's own rows, served straight from the document's arrays."""

from functools import cached_property
from itertools import product

import numpy as np

from eduamvm_core.base.arrays import Bools, Ints
from eduamvm_core.base.status import Status
from eduamvm_core.dataset.shown import known_text
from eduamvm_core.imputation.fills import Calculated, Deduced, Estimated, place_of
from eduamvm_core.results.round import Round
from eduamvm_gui.panels.cells.lookup import ShownColumn


class Content:
    """A round's cells as the table shows them."""

    def __init__(self, now: Round) -> None:
        self.round, self.dataset, self.fills = now, now.dataset, now.fills
        self.shape = len(now.table), len(now.table.columns)
        # What the widths and the frozen column follow from:
        self.outline = now.profile.naming.columns[:1], [column.label for column in now.profile.columns]

    @cached_property
    def statuses(self) -> Ints:
        """Every cell's status, as (row, column). It is made on demand, since on a large table that is a pause."""
        return np.array([self.round.statuses(j) for j in range(self.shape[1])]).T

    def status(self, row: int, column: int) -> Status:
        """Return one cell's status."""
        return Status(int(self.round.statuses(column, slice(row, row + 1))[0]))

    def is_locked(self, row: int, column: int) -> bool:
        """Whether a cell may not be corrected."""
        return self.dataset.why_locked(row, column) is not None

    def value(self, row: int, column: int) -> float:
        """Return a cell's known or filled value as the profile counts it, or NaN."""
        for part in self._parts(column):
            if (place := place_of(part, row)) is not None:
                return float(part.values[place])
        return float(self.dataset.profile.columns[column].values[row])

    def shown(self, row: int, column: int) -> str:
        """Return a cell's text: a fill as its column is written, and anything else as it was typed."""
        own = self.dataset.profile.columns[column]
        if own.formula or self.status(row, column) in (Status.ESTIMATED, Status.DEDUCED):
            return "" if np.isnan(value := self.value(row, column)) else own.reading.show(value)
        return known_text(self.dataset.table.columns[column], own, row)

    def rows_with(self, *statuses: Status) -> Bools:
        """Return which rows have a cell with one of these statuses."""
        rows = np.zeros(self.shape[0], bool)
        for column, status in product(self.statuses.T, statuses):
            rows |= column == status.value
        return rows

    def column(self, j: int) -> ShownColumn:
        """Return a column with its fills, for sorting and finding."""
        fills = [(part.rows, part.values) for part in self._parts(j)]
        return ShownColumn(self.dataset.table.columns[j], self.dataset.profile.columns[j], fills)

    def _parts(self, j: int) -> list[Estimated | Deduced | Calculated]:
        return self.fills.parts(j) if self.fills else []
