"""Note what a sheet holds in and around its table that the user may have to be asked about."""

import numpy as np

from eduamvm_core.base.table import SPILL_COLUMNS, Cell, Surroundings, cells_of
from eduamvm_core.sheets.detect.table import Found
from eduamvm_core.sheets.grid import Grid


def surroundings(grid: Grid, found: Found, like_sheets: tuple[str, ...]) -> Surroundings:
    """Gather the hidden rows, the cells past the last heading, and the rows left out that could be applicants."""
    passed_over = {
        int(grid.rows[row]) + 1: next(filter(None, (grid.text(row, column).strip() for column in found.columns)), "")
        for row in found.unsure
    }
    return Surroundings(np.array(grid.hidden, int) + 1, _spilled(grid, found), passed_over, like_sheets)


def _spilled(grid: Grid, found: Found) -> dict[int, tuple[Cell, ...]]:
    last = found.columns[-1]
    beyond = []
    for column in range(last + 1, len(grid.columns)):
        headed = any(grid.text(row, column).strip() for row in found.heading_rows)
        if headed or grid.columns[column] - grid.columns[last] > SPILL_COLUMNS:
            break
        beyond.append(column)
    held = (grid.codes[:, beyond] >= 0) | ~np.isnan(grid.numbers[:, beyond])
    rows = found.rows[held.sum(axis=1)[found.rows] > 0]
    cells, block = np.full((len(rows), SPILL_COLUMNS), None, object), np.ix_(rows, np.array(beyond, int))
    cells[:, grid.columns[beyond] - grid.columns[last] - 1] = cells_of(
        grid.numbers[block], grid.codes[block], grid.texts
    )
    spilled = {
        number: _trimmed(own) for number, own in zip((grid.rows[rows] + 1).tolist(), cells.tolist(), strict=True)
    }
    return {number: own for number, own in spilled.items() if own}


def _trimmed(cells: list[Cell]) -> tuple[Cell, ...]:
    cells = [None if isinstance(cell, str) and cell.isspace() else cell for cell in cells]
    while cells and cells[-1] is None:
        cells.pop()
    return tuple(cells)
