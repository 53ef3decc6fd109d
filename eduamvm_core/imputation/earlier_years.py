"""Fit a method again on this year's rows and earlier ones together, and let that count as far as it proves right.

Only this year's known cells are ever tried, so the gain and the ranges are this year's.
"""

from functools import cached_property

import numpy as np

from eduamvm_core.base.arrays import Bools, Floats, Ints
from eduamvm_core.imputation.column_groups import ColumnGroup
from eduamvm_core.imputation.drift import drift
from eduamvm_core.imputation.duplicate_rows import fingerprints
from eduamvm_core.imputation.encoding import Encoding
from eduamvm_core.methods.contract import Estimates, Method, Query
from eduamvm_core.methods.training import Training
from eduamvm_core.profiling.profile import Profile

FEWEST_TO_TRY = 10  # known cells of a column, in this year and in the earlier ones
import os
_PRIOR_SHARE = float(os.environ.get("PS",0.85))  # of the joint fit in an estimate, before the trial has spoken
_PRIOR_ROWS = float(os.environ.get("PR",10))  # how many trial cells that counts for
_LEAD = float(os.environ.get("LEAD",0.0))  # standard errors
_SHIFT_DOUBT = float(os.environ.get("SD",3))  # squared standard errors that a common miss must pass before any of it is corrected


class EarlierYears:
    """The earlier rows in the engine's columns and on this year's scale."""

    def __init__(self, profile: Profile, encoding: Encoding) -> None:
        self.rescaled: set[int] = set()  # the engine's columns
        parts = []
        for year in profile.earlier:
            values = np.full((len(year.values), len(encoding.columns)), np.nan)
            for column, theirs in zip(year.headings, year.values.T, strict=True):
                if (own := profile.columns[column]).learned_from:
                    j, change = encoding.columns.index(column), (1.0, 0.0)
                    if own.kind.is_numeric:
                        change = drift(*(np.sort(each[~np.isnan(each)]) for each in (theirs, own.values)))
                    self.rescaled |= {j} if change != (1, 0) else set()
                    values[:, j] = theirs * change[0] + change[1]
            parts.append(encoding.standardise(values))
        rows = np.vstack(parts)
        self.values = rows[np.argsort(fingerprints(rows), kind="stable")]
        self.known = np.count_nonzero(~np.isnan(self.values), axis=0)
        self._joint: dict[ColumnGroup, JointTraining] = {}

    def joint(self, group: ColumnGroup) -> "JointTraining":
        """Return a group's rows followed by the earlier ones, in the columns that both have."""
        if group not in self._joint:
            shared = np.flatnonzero(self.known[group.columns] >= FEWEST_TO_TRY)
            self._joint.setdefault(group, JointTraining(group.training, shared, self.values[:, group.columns[shared]]))
        return self._joint[group]

    def can_help(self, j: int, group: ColumnGroup) -> bool:
        """Return whether the earlier rows know column `j` and some other that it is estimated from."""
        shared = self.known[group.columns] >= FEWEST_TO_TRY
        return bool(shared[group.place(j)] and shared.sum() > 1)


class JointTraining(Training):
    """This year's rows, which so keep their numbers and open every trial, and then the earlier ones."""

    def __init__(self, own: Training, shared: Ints, earlier: Floats) -> None:
        values = np.vstack([own.values[:, shared], earlier])
        super().__init__(values, [own.fields[j] for j in shared], own.seed, np.zeros(values.shape, bool))
        self.own, self.shared = own, shared

    def without(self, j: int, rows: Ints) -> Floats:
        """This year's rows lack the same cells as in their own trial, so that the two can be compared."""
        values, own = super().without(j, rows), rows < len(self.own.values)
        values[own] = self.own.without(int(self.shared[j]), rows[own])[:, self.shared]
        return values

    def place(self, target: int) -> int:
        """Return where a column of this year's training is in this one."""
        return int(self.shared.searchsorted(target))


class WithEarlier(Method):
    """A weighted average of a method as fitted on this year alone, and as fitted on all years."""

    def __init__(self, joint: JointTraining, method: type[Method], target: int, fair: Bools, rescaled: bool) -> None:
        """`fair` are the trial's cells that count. `rescaled` says that the column was fitted to this year's."""
        super().__init__(joint.own, target)
        self.alone, self._together = joint.own.once(method, target), joint.once(method, joint.place(target))
        self._shared = joint.shared
        truth = self.training.truth(target, self.training.trial(target))
        together = self._together.held_out[: len(truth)]
        self._shift = 0.0
        if not self.training.fields[target].levels:
            misses = truth - together
            # Rescaling has seen every known cell, so only a shift from the others alone gives an honest trial.
            believed = 1.0 if rescaled else _believed(misses)
            self._shift = believed * float(misses.mean())
            together = together + believed * (misses.sum() - misses) / (len(misses) - 1)
        self._step = together - self.alone.held_out
        left, step = (truth - self.alone.held_out)[fair], self._step[fair]
        pull = _PRIOR_ROWS / len(step) * (left**2).sum() / 4 + 1e-12
        self._share = float(np.clip(((left * step).sum() + pull * _PRIOR_SHARE) / ((step**2).sum() + pull), 0, 1))
        gains = (left**2 - (left - self._share * step) ** 2).sum(axis=1)
        self.gains = bool(gains.mean() > _LEAD * gains.std() / np.sqrt(len(gains)) + 1e-12)

    @cached_property
    def held_out(self) -> Floats:
        return self.alone.held_out + self._share * self._step

    def estimate(self, query: Query) -> Estimates:
        alone, together = self.alone.estimate(query), self._together.estimate(query.once(_of_columns, *self._shared))
        values = alone.values + self._share * (together.values + self._shift - alone.values)
        influence = np.zeros(query.values.shape) if alone.influence is None else (1 - self._share) * alone.influence
        if together.influence is not None:
            influence[:, self._shared] += self._share * together.influence
        return Estimates(values, influence, self._own_donors(together.donors))

    def _own_donors(self, donors: Ints | None) -> Ints | None:
        """Nobody of an earlier year is ever named."""
        if donors is None:
            return None
        own = np.where(donors < len(self.training.values), donors, -1)
        return np.take_along_axis(own, np.argsort(own < 0, axis=1, kind="stable"), axis=1)


def _of_columns(query: Query, *columns: int) -> Query:
    return Query(query.values[:, columns])


def _believed(misses: Floats) -> float:
    """How much of the misses' mean is more than chance."""
    chance = misses.var() / len(misses)
    return float(max(1 - _SHIFT_DOUBT * chance / (misses.mean() ** 2 + 1e-12), 0))
