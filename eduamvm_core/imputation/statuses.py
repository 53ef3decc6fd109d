"""Decide the status of each cell, from the file, the user's corrections and the fills."""

import numpy as np

from eduamvm_core.base.arrays import Ints
from eduamvm_core.base.status import Status
from eduamvm_core.base.table import Mark, Table
from eduamvm_core.imputation.fills import Fills
from eduamvm_core.profiling.profile import Profile


def column_statuses(table: Table, profile: Profile, fills: Fills | None, j: int, rows: slice = slice(None)) -> Ints:
    """The `Status` of the cells of column `j`, in a run of rows."""
    column, (start, stop, _) = profile.columns[j], rows.indices(len(table))
    statuses = column.states[rows].copy()
    statuses[(table.columns[j].marks[rows] & Mark.VERIFIED.value > 0) & (statuses == Status.KNOWN)] = Status.VERIFIED
    if rule := column.applies_unless:  # where the deciding cell is unknown, nobody knows that it does not apply
        statuses[(statuses == Status.NOT_APPLICABLE) & np.isnan(profile.columns[rule.by].values[rows])] = Status.BLANK
    if fills:
        for status, part in ((Status.DEDUCED, fills.deduced.get(j)), (Status.ESTIMATED, fills.estimated.get(j))):
            if part:
                first, last = part.rows.searchsorted(np.array([start, stop], part.rows.dtype))
                statuses[part.rows[first:last] - start] = status
        if calculated := fills.calculated.get(j):
            first, last = calculated.rows.searchsorted([start, stop])
            statuses[calculated.rows[first:last] - start] = calculated.statuses[first:last]
    return statuses
