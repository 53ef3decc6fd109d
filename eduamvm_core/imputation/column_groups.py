"""Which columns each column learns from: all of them, unless the table is very wide.

Fitting on every column takes time by the fourth power of their number. So a very wide table is cut into groups of
related columns, which keeps it linear.
"""

from dataclasses import dataclass

import numpy as np

from eduamvm_core.base.arrays import Bools, Floats, Ints
from eduamvm_core.methods.training import Training

WIDE = 100  # columns
_MEMBERS = 40
_GROUP_SIZE = 64  # its members, and the outsiders that tell most about them
_ROWS = 2000


@dataclass(frozen=True, eq=False)
class ColumnGroup:
    """Columns that are filled from the same others."""

    members: Ints  # the columns that are filled from it
    columns: Ints  # ascending
    training: Training  # of those columns

    def place(self, j: int) -> int:
        """Returns where the engine's column `j` is in the group's training."""
        return int(np.searchsorted(self.columns, j))


def column_groups(training: Training, teaches: Bools) -> list[ColumnGroup]:
    """Returns a group for every column. One that may not be learned from is in no group but its own."""
    if teaches.all():
        return _related_groups(training)
    teachers = np.flatnonzero(teaches)
    among = _related_groups(training.of_columns(teachers)) if len(teachers) else []
    groups = [ColumnGroup(teachers[group.members], teachers[group.columns], group.training) for group in among]
    for j in np.flatnonzero(~teaches):
        columns = np.sort(np.append(teachers, j))
        if len(columns) > WIDE:
            nearest = np.argsort(-_relatedness(training.of_columns(columns))[columns == j][0], kind="stable")
            columns = np.union1d(columns[nearest[:_GROUP_SIZE]], [j])
        groups.append(ColumnGroup(np.array([j]), columns, training.of_columns(columns)))
    return groups


def _related_groups(training: Training) -> list[ColumnGroup]:
    every = np.arange(len(training.fields))
    if len(every) <= WIDE:
        return [ColumnGroup(every, every, training)]
    from scipy.cluster.hierarchy import leaves_list, linkage

    related = _relatedness(training)
    order = leaves_list(linkage(1 - related[np.triu_indices(len(every), 1)], "average"))
    ranks = np.argsort(np.argsort(-related, axis=1, kind="stable"), axis=1)
    groups = []
    for members in np.array_split(order, -(-len(every) // _MEMBERS)):
        claim = ranks[members].min(axis=0)  # each member's best outsider comes before any member's second best
        claim[members] = -1
        columns = np.sort(np.argsort(claim, kind="stable")[:_GROUP_SIZE])
        groups.append(ColumnGroup(members, columns, training.of_columns(columns)))
    return groups


def _relatedness(training: Training) -> Floats:
    """The strongest correlation between two columns' coordinates, shrunk where few rows know both."""
    points = np.nan_to_num(training.embed(training.values[:_ROWS])).T.astype(np.float32)
    points /= np.linalg.norm(points, axis=1, keepdims=True) + 1e-9
    starts = [training.span(j).start for j in range(len(training.fields))]
    each = (np.abs(points[training.span(j)] @ points.T).max(axis=0) for j in range(len(starts)))
    return np.minimum([np.maximum.reduceat(row, starts) for row in each], 1.0)
