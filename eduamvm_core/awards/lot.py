"""A recorded lot. Anyone can check it from its number, and the order of the rows plays no part."""

from hashlib import sha256

import numpy as np

from eduamvm_core.base.arrays import Floats
from eduamvm_core.base.table import Column, Mark, Table
from eduamvm_core.profiling.naming import cell_texts, counts_rows
from eduamvm_core.profiling.profile import Profile

_DIGITS = 13  # of the hash: as many as a float holds exactly


def lot_columns(table: Table, profile: Profile) -> tuple[Column, ...]:
    """Return what a ticket is made from: the identifier, or else the name, or else all that the row holds."""
    naming = profile.naming
    for choice in ([] if naming.identifier is None else [naming.identifier], naming.names):
        if columns := [table.columns[j] for j in choice if not counts_rows(table.columns[j])]:
            return tuple(columns)
    cells = [column for j, column in enumerate(table.in_source.columns) if j != naming.identifier]
    return tuple(sorted(cells, key=lambda column: column.name))


def tickets(lot: int, columns: tuple[Column, ...]) -> Floats:
    """Return each row's ticket: the start of the SHA-256 of "lot:identifier". The highest wins."""
    texts = [cell_texts(column) for column in columns]
    if len(columns) > 1:  # a late answer must not draw a new ticket
        for own, column in zip(texts, columns, strict=True):
            for row in np.flatnonzero(column.marks & Mark.VERIFIED.value).tolist():
                own[row] = ""
    lines = (":".join((str(lot), *cells)).encode(errors="replace") for cells in zip(*texts, strict=True))
    return np.array([int(sha256(line).hexdigest()[:_DIGITS], 16) for line in lines], float)
