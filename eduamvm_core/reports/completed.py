"""Completed tables for a statistician, stacked in the long form that R's `mice::as.mids` reads.

`.imp` numbers the tables and `.id` is the sheet's row. Table 0 is the data with its blanks, which shows what was drawn.
"""

from collections.abc import Iterator
from itertools import chain, repeat
from pathlib import Path

import numpy as np

from eduamvm_core.base.arrays import Floats, Texts
from eduamvm_core.base.messages import msg
from eduamvm_core.base.progress import Progress, chunks
from eduamvm_core.base.table import Cell, Table
from eduamvm_core.imputation.calculated import results_in_draw
from eduamvm_core.imputation.fills import Fills
from eduamvm_core.profiling.profile import ColumnProfile, Profile
from eduamvm_core.sheets.exports import write_csv

HEADINGS = ".imp", ".id"
_DRAWING = msg("Drawing completed tables")


def write_completed_tables(
    path: Path,
    table: Table,
    profile: Profile,
    fills: Fills,
    drawn: Iterator[dict[int, Floats]],
    count: int,
    progress: Progress,
) -> None:
    """Write table 0 and then `count` draws, one below the other. Rows that are left out of the round are omitted."""
    known, in_round = [], np.setdiff1d(np.arange(len(table)), list(table.left_out))
    for j, (cells, column) in enumerate(
        zip(progress.cancel_only(0).over(table.columns, _DRAWING), profile.columns, strict=True)
    ):
        if column.kind.is_numeric or column.kind.has_levels:
            known.append(_plain(column, column.values))
        else:
            known.append(cells.cells())
        if deduced := fills.deduced.get(j):
            known[j][deduced.rows] = _plain(column, deduced.values)

    names = list(map(table.row_cell, in_round.tolist()))

    def rows() -> Iterator[tuple[Cell, ...]]:
        yield *HEADINGS, *(column.name for column in table.columns)
        for number, draw in enumerate(chain([{}], drawn)):
            for j, values in draw.items():
                known[j][fills.estimated[j].rows] = _plain(profile.columns[j], values)
            for j, values in results_in_draw(profile, fills, draw).items():
                known[j] = _plain(profile.columns[j], values)
            share = progress.part(number / (count + 1), (number + 1) / (count + 1))
            for some in chunks(len(in_round), len(known), share, _DRAWING):
                yield from zip(repeat(number), names[some], *(cells[in_round[some]] for cells in known))

    write_csv(path, rows(), progress.cancel_only())


def _plain(column: ColumnProfile, values: Floats) -> Texts:
    if column.reading.levels:
        labels = np.array([*(level.label for level in column.reading.levels), None], object)
        return np.asarray(labels[np.nan_to_num(values, nan=-1).astype(int)])
    return np.where(np.isnan(values), np.array(None), values.astype(object))
