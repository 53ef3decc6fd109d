"""The result of filling: a sparse overlay on the table, from which sentences and draws are made on demand."""

from dataclasses import dataclass, replace

import numpy as np

from eduamvm_core.base.arrays import Bools, Floats, Ints
from eduamvm_core.imputation.calibration import Spread
from eduamvm_core.imputation.constraints import Constraints
from eduamvm_core.imputation.plan import Plan


@dataclass(frozen=True, eq=False)
class NumberUncertainty:
    low: Floats  # the 90% range
    high: Floats
    centre: Floats  # the estimate before rounding and bounds
    scale: Floats
    spread: Spread

    def of(self, cells: Bools | Ints) -> "NumberUncertainty":
        """Return the part that concerns some of the cells."""
        return replace(
            self, low=self.low[cells], high=self.high[cells], centre=self.centre[cells], scale=self.scale[cells]
        )


@dataclass(frozen=True, eq=False)
class LevelUncertainty:
    levels: Ints  # (cells, a few): the likeliest first
    chances: Floats
    rank: Ints  # of each level along the direction in which it goes with the other columns

    def of(self, cells: Bools | Ints) -> "LevelUncertainty":
        """Return the part that concerns some of the cells."""
        return replace(self, levels=self.levels[cells], chances=self.chances[cells])


@dataclass(frozen=True, eq=False)
class Estimated:
    """One column's estimated cells. Each array has one entry for each."""

    rows: Ints  # ascending
    values: Floats
    uncertainty: NumberUncertainty | LevelUncertainty
    drivers: Ints  # (cells, 3): the table's columns that counted most, or -1
    donors: Ints  # (cells, 3): the table's rows whose values were used, or -1
    moved_by: Ints  # the relation that the estimate was moved to obey, or -1

    def of(self, cells: Bools | Ints) -> "Estimated":
        """Return some of the cells."""
        causes = self.drivers[cells], self.donors[cells], self.moved_by[cells]
        return Estimated(self.rows[cells], self.values[cells], self.uncertainty.of(cells), *causes)


@dataclass(frozen=True, eq=False)
class Deduced:
    rows: Ints
    values: Floats
    relations: Ints

    def of(self, cells: Bools | Ints) -> "Deduced":
        """Return some of the cells."""
        return Deduced(self.rows[cells], self.values[cells], self.relations[cells])


@dataclass(frozen=True, eq=False)
class Fills:
    """The dictionaries are keyed by the table's column."""

    plan: Plan
    estimated: dict[int, Estimated]
    deduced: dict[int, Deduced]
    # For draws, in the engine's own order of columns:
    columns: tuple[int, ...]
    constraints: Constraints
    precision: Floats  # the inverse covariance of the columns, each taken as one number
    row_order: Ints

    def of_column(self, column: int) -> tuple[Ints, Floats]:
        """The rows filled, ascending, and their values."""
        parts = [part for part in (self.estimated.get(column), self.deduced.get(column)) if part]
        rows = np.concatenate([np.empty(0, int), *(part.rows for part in parts)])
        order = np.argsort(rows)
        return rows[order], np.concatenate([np.empty(0), *(part.values for part in parts)])[order]

    def count(self, column: int) -> int:
        return sum(len(part.rows) for part in (self.estimated.get(column), self.deduced.get(column)) if part)

    @property
    def total(self) -> int:
        return sum(map(self.count, range(len(self.plan))))


def place_of(part: Estimated | Deduced | None, row: int) -> int | None:
    """Where a row is among a column's filled cells."""
    if part is None:
        return None
    place = int(np.searchsorted(part.rows, row))
    return place if place < len(part.rows) and part.rows[place] == row else None
