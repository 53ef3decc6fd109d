"""Find the cells of a policy's columns that were calculated from a gap, and so are no facts.

A stored result took the row's blanks as zeros, or read an estimate, and it knows no later answer. This is for results
whose formula is lost, or is not one that `calculation` can take over.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from eduamvm_core.awards.row_formulas import RowFormula, likeness, recover_formula, recover_with_zeros
from eduamvm_core.base.arrays import Bools, Floats, Ints
from eduamvm_core.base.progress import READING, Progress
from eduamvm_core.base.status import Status
from eduamvm_core.base.table import Mark, Table
from eduamvm_core.imputation.fills import Fills
from eduamvm_core.profiling.profile import ColumnProfile, Profile
from eduamvm_core.settings import ReadOptions
from eduamvm_core.sheets.formats.opening import explaining_damage, open_book
from eduamvm_core.sheets.source import Source
from eduamvm_core.sheets.stale_results import dependencies_of, gaps_read_in_table

_MOST = 0.5  # of the rows with a gap: where more look as if it were zero, that is no coincidence
_FEWEST_ZEROS = 3  # that show a formula by themselves, when its shape is not recovered
_RARE = 0.05  # the share of true zeros up to which a zero over every blank is a sign
_ALIKE = 0.9  # rank correlation. Below it, a 0 may be true: whoever earns nothing leaves their hours blank
_MANY_VALUES = 20  # a count has fewer, and its 0 beside a blank amount is an honest "none"


@dataclass(frozen=True, eq=False)
class StaleResults:
    """One column's cells that are no facts."""

    rows: Ints
    recalculated: Floats  # for each of them, where all its inputs are now known and its formula is clear; else NaN
    missing_inputs: dict[int, Bools]  # by the table's column, the rows in which that input is still to be asked for


def find_stale_results(
    source: Source, table: Table, profile: Profile, fills: Fills, columns: Sequence[int], progress: Progress
) -> dict[int, StaleResults]:
    """Return the stale results in each of `columns`: by the file's formulas, and by what the values show."""
    search = _Search(table, profile)
    read: dict[int, dict[int, Bools]] = {}
    if table.layout and table.layout.sheet and any(search.marked(j, Mark.FORMULA).any() for j in columns):
        with explaining_damage(source):
            formulas = dependencies_of(open_book(source, ReadOptions()), progress.cancel_only(0))
            read = gaps_read_in_table(formulas, table, search.gaps, progress.cancel_only(0))
    return {j: search.stale(j, read.get(j, {}), fills) for j in progress.over(columns, READING)}


class _Search:
    def __init__(self, table: Table, profile: Profile) -> None:
        self._table, self._columns = table, profile.columns

    def marked(self, j: int, mark: Mark) -> Bools:
        return np.asarray(self._table.columns[j].marks & mark.value > 0)

    @cached_property
    def gaps(self) -> dict[int, Bools]:
        """By column, the cells for which the file does not hold the true value."""
        gaps = {k: self._missing(k) | self.marked(k, Mark.VERIFIED) for k in range(len(self._columns))}
        return {k: rows for k, rows in gaps.items() if rows.any()}

    def stale(self, j: int, read: dict[int, Bools], fills: Fills) -> StaleResults:
        """`read` has the gaps that the column's formulas read, by their column."""
        column, formula = self._columns[j], None
        has_formula = self.marked(j, Mark.FORMULA)
        overwritten: dict[int, Bools] = {}  # inputs that counted as 0, and have since been filled without a mark
        # A column that was calculated has a result in every row.
        if column.kind.is_numeric and (has_formula.any() or not column.missing):
            numbers = {k: self._own_numbers(k) for k, c in enumerate(self._columns) if _is_plain_number(c) and k != j}
            results, decimals = self._own_numbers(j), column.reading.decimals
            if self.gaps.keys() - {j}:
                formula = recover_formula(results, decimals, numbers)
            if not has_formula.any():
                if not formula and (found := recover_with_zeros(results, decimals, numbers)):
                    formula, overwritten = found
                read = self._shown_by(formula, j) if formula else self._shown_by_zeros(j, numbers)
        stale = np.any([np.zeros(len(has_formula), bool), *read.values(), *overwritten.values()], axis=0)
        stale &= np.isin(column.states, (Status.KNOWN, Status.SUSPECT, Status.LOCKED)) & ~self.marked(j, Mark.VERIFIED)
        missing = {k: rows & stale & self._missing(k) & ~self.marked(k, Mark.FORMULA) for k, rows in read.items()}
        if formula:
            missing |= {k: stale & self._missing(k) & ~self.marked(k, Mark.FORMULA) for k in formula.inputs}
        missing |= {k: (rows & stale) | missing[k] for k, rows in overwritten.items()}
        recalculated = self._recalculated(formula, j) if formula else np.full(len(stale), np.nan)
        recalculated[np.any([~stale, *missing.values()], axis=0)] = np.nan

        # The other way round, a total that left a blank out makes that blank follow as zero.
        if (deduced := fills.deduced.get(j)) and (deduced.values == 0).mean() > _MOST:
            missing[j] = np.isin(np.arange(len(stale)), deduced.rows[deduced.values == 0])
            stale |= missing[j]
        return StaleResults(np.flatnonzero(stale), recalculated[stale], missing)

    def _missing(self, k: int) -> Bools:
        """A blank whose result is always 0 can pass for one that does not apply to those with that 0."""
        column = self._columns[k]
        missing: Bools = (column.states == Status.BLANK) | (column.states == Status.SUSPECT)
        rule = column.applies_unless
        by_a_zero = rule and rule.values == (0,) and _has_many_values(self._columns[rule.by].values)
        return missing | (column.states == Status.NOT_APPLICABLE) if by_a_zero else missing

    def _own_numbers(self, k: int) -> Floats:
        return np.where(self.gaps[k], np.nan, self._columns[k].values) if k in self.gaps else self._columns[k].values

    def _shown_by(self, formula: RowFormula, j: int) -> dict[int, Bools]:
        """The gaps that a column of plain numbers was calculated from, if its values show that they counted as 0.

        An equation can be solved for any of its cells. The result is a total or a quotient, or stands after the rest.
        """
        gaps = {k: self.gaps[k] for k in formula.inputs if k in self.gaps}
        if not gaps or (j < max(formula.inputs) and (formula.form == "times" or min(formula.weights) < 0)):
            return {}
        as_zeros = formula.results({k: np.nan_to_num(self._own_numbers(k)) for k in formula.inputs})
        rows = np.any([gap & (self._columns[k].states != Status.SUSPECT) for k, gap in gaps.items()], axis=0)
        misses = np.abs(as_zeros - self._columns[j].values)[rows]
        return gaps if np.sum(misses <= formula.tolerance) > _MOST * np.sum(~np.isnan(misses)) else {}

    def _shown_by_zeros(self, j: int, numbers: dict[int, Floats]) -> dict[int, Bools]:
        """The gaps over which a column of many values is 0, as it hardly is elsewhere."""
        values = self._columns[j].values
        zero = values == 0
        if zero.sum() < _FEWEST_ZEROS or not _has_many_values(values):
            return {}
        gaps = {k: gap for k, gap in self.gaps.items() if k in numbers and (zero & gap).sum() >= _FEWEST_ZEROS}
        return {
            k: gap & zero
            for k, gap in gaps.items()
            if zero[gap].mean() > _MOST and likeness(values, numbers[k]) > _ALIKE and zero[~gap].mean() <= _RARE
        }

    def _recalculated(self, formula: RowFormula, j: int) -> Floats:
        """Rounded if the column's stored results are."""
        column = self._columns[j]
        results = formula.results({k: self._columns[k].values for k in formula.inputs})
        rounded = np.array_equal(column.values, column.values.round(column.reading.decimals), equal_nan=True)
        return results.round(column.reading.decimals) if rounded and column.reading.decimals >= 0 else results


def _is_plain_number(column: ColumnProfile) -> bool:
    return column.kind.is_numeric and not column.derived_from


def _has_many_values(values: Floats) -> bool:
    return len(np.unique(values)) >= _MANY_VALUES
