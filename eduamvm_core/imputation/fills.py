"""The result of filling: a sparse overlay on the table, from which sentences and draws are made on demand."""

from dataclasses import astuple, dataclass, field, replace

import numpy as np

from eduamvm_core.base.arrays import Bools, Floats, Ints
from eduamvm_core.imputation.answer_checks import AnswerCheck
from eduamvm_core.imputation.calibration import Spread
from eduamvm_core.imputation.constraints import Constraints
from eduamvm_core.imputation.lessons import UNTESTED_DOUBT
from eduamvm_core.imputation.plan import Plan
from eduamvm_core.imputation.scores import NumberScores, Reshaping
from eduamvm_core.profiling.profile import Profile

SAME_PERSON = -1  # in place of a relation: the cell was copied from another row of the same person


def looked_up_by(column: int) -> int:
    """Returns what stands in place of a relation for a cell that this column of the table settles, and the reverse."""
    return SAME_PERSON - 1 - column


@dataclass(frozen=True, eq=False)
class NumberUncertainty:
    """How far estimated numbers may be off."""

    low: Floats  # the 90% range
    high: Floats
    centre: Floats  # the estimate before rounding and bounds
    scale: Floats
    spread: Spread
    reshaping: Reshaping | None = None  # by verified answers

    def scores(self) -> NumberScores:
        """Return the normal scores of the cells' distributions as they were filled."""
        return NumberScores(self.centre, self.scale, self.spread)

    def of(self, cells: Bools | Ints) -> "NumberUncertainty":
        """Return the part that concerns some of the cells."""
        arrays = self.low[cells], self.high[cells], self.centre[cells], self.scale[cells]
        return NumberUncertainty(*arrays, self.spread, self.reshaping.of(cells) if self.reshaping else None)


@dataclass(frozen=True, eq=False)
class LevelUncertainty:
    """The chances of the answers that estimated cells may hold."""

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
    shift_doubt: float = UNTESTED_DOUBT  # how far they may all be off together, in normal scores

    def of(self, cells: Bools | Ints) -> "Estimated":
        """Return some of the cells."""
        causes = self.drivers[cells], self.donors[cells], self.moved_by[cells]
        return Estimated(self.rows[cells], self.values[cells], self.uncertainty.of(cells), *causes, self.shift_doubt)


@dataclass(frozen=True, eq=False)
class Deduced:
    """One column's cells that follow for certain from others."""

    rows: Ints  # ascending
    values: Floats
    relations: Ints  # each one's place in `Constraints.relations`; or SAME_PERSON, or `looked_up_by` a column

    def joined(self, others: "Deduced") -> "Deduced":
        """Returns these cells, and those of the others that are in other rows."""
        both = Deduced(*(np.concatenate(pair) for pair in zip(astuple(self), astuple(others), strict=True)))
        return both.of(np.unique(both.rows, return_index=True)[1])

    def of(self, cells: Bools | Ints) -> "Deduced":
        """Return some of the cells."""
        return Deduced(self.rows[cells], self.values[cells], self.relations[cells])


@dataclass(frozen=True, eq=False)
class Calculated:
    """The cells of a calculated column that rest on one that is not known. Each array has one entry for each."""

    rows: Ints  # ascending
    statuses: Ints
    values: Floats  # the formula's result for the estimates; NaN where it needs a cell that has none
    low: Floats  # the 90% range
    high: Floats
    chances: Floats  # of the value, where the column has levels
    needs: dict[int, Bools]  # by the table's column, whether its cell can change the result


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
    # From verified answers, and never stored:
    checks: dict[int, AnswerCheck] = field(default_factory=dict)
    moved_by_related: dict[int, Ints] = field(default_factory=dict)  # the rows that other columns' answers moved
    calculated: dict[int, Calculated] = field(default_factory=dict)  # never stored, and never saved into a file

    def facts(self, profile: Profile) -> Floats:
        """Return the known and deduced values, with the engine's columns and NaN for the rest."""
        facts = np.array([profile.columns[column].values for column in self.columns]).reshape(-1, len(profile)).T
        for j, column in enumerate(self.columns):
            if deduced := self.deduced.get(column):
                facts[deduced.rows, j] = deduced.values
        return facts

    def is_taught(self, column: int) -> bool:
        """Return whether answers have tested any of the column's estimates, and so adjusted the others."""
        return column in self.checks and self.checks[column].answers > 0

    def of_column(self, column: int) -> tuple[Ints, Floats]:
        """The rows filled, ascending, and their values."""
        parts = [part for part in (self.estimated.get(column), self.deduced.get(column)) if part]
        rows = np.concatenate([np.empty(0, int), *(part.rows for part in parts)])
        order = np.argsort(rows)
        return rows[order], np.concatenate([np.empty(0), *(part.values for part in parts)])[order]

    def parts(self, column: int) -> list[Estimated | Deduced | Calculated]:
        """Return all that gives values to a column's cells, for showing them."""
        return [part for own in (self.estimated, self.deduced, self.calculated) if (part := own.get(column))]

    def count(self, column: int) -> int:
        """Returns how many of a column's cells were filled."""
        return sum(len(part.rows) for part in (self.estimated.get(column), self.deduced.get(column)) if part)

    @property
    def total(self) -> int:
        return sum(map(self.count, range(len(self.plan))))


def place_of(part: Estimated | Deduced | Calculated | None, row: int) -> int | None:
    """Where a row is among a column's filled cells."""
    if part is None:
        return None
    place = int(np.searchsorted(part.rows, row))
    return place if place < len(part.rows) and part.rows[place] == row else None
