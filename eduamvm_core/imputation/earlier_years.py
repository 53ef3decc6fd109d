"""Fit the blend again on this year's rows and earlier ones together, and let that count as far as it proves right.

Only this year's known cells are ever tried, so the gain and the ranges are this year's.
"""

from functools import cached_property

import numpy as np

from eduamvm_core.base.arrays import Bools, Floats, Ints
from eduamvm_core.imputation.column_groups import ColumnGroup
from eduamvm_core.imputation.drift import UNCHANGED, drift
from eduamvm_core.imputation.duplicate_rows import fingerprints
from eduamvm_core.imputation.encoding import Encoding
from eduamvm_core.methods.blend import Blend
from eduamvm_core.methods.contract import Estimates, Method, Query
from eduamvm_core.methods.regression import Regression
from eduamvm_core.methods.training import Training
from eduamvm_core.profiling.profile import Profile

FEWEST_TO_TRY = 10  # known cells of a column, in this year and in the earlier ones
_PRIOR_SHARE = 0.95  # of the joint fit in an estimate, before the trial has spoken: it has far more rows
_PRIOR_ROWS = 3.0  # the weight of that share, in trial cells' squared errors
_SHIFT_DOUBT = 8.0  # squared standard errors that a common miss must pass before any of it is corrected
_MISFIT = 1.1  # times the squared error of this year alone, from which the earlier years are another kind of list
_CLEARLY = 2.0  # standard errors by which such a list has to gain: among many columns, some gain a little by luck
_LEAST_GAIN = 0.002  # of the squared error: less would be shown as 0.0%
_COLUMNS_TRIED = 30


class EarlierYears:
    """The earlier rows in the engine's columns and on this year's scale."""

    def __init__(self, profile: Profile, encoding: Encoding) -> None:
        self.rescaled: set[int] = set()  # the engine's columns
        parts = []
        for year in profile.earlier:
            values = np.full((len(year.values), len(encoding.columns)), np.nan)
            for column, theirs in zip(year.headings, year.values.T, strict=True):
                own = profile.columns[column]
                change = drift(theirs, own.values) if own.kind.is_numeric else UNCHANGED
                if change and own.learned_from:
                    j = encoding.columns.index(column)
                    self.rescaled |= {j} if change != UNCHANGED else set()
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


def _is_other_kind(joint: JointTraining) -> bool:
    """Whether the earlier rows spoil the regression of this year's typical column. One column has too few cells."""
    ratios = []
    for place, j in enumerate(joint.shared[:_COLUMNS_TRIED].tolist()):
        if len(truth := joint.own.truth(j, joint.own.trial(j))) >= FEWEST_TO_TRY:
            fits = joint.once(Regression, place), joint.own.once(Regression, j)
            together, alone = (((fit.held_out[: len(truth)] - truth) ** 2).sum() + 1e-9 for fit in fits)
            ratios.append(together / alone)
    return bool(ratios and np.median(ratios) > _MISFIT)


class WithEarlier(Method):
    """A weighted average of the blend as fitted on this year alone, and as fitted on all years."""

    def __init__(self, joint: JointTraining, target: int, fair: Bools, rescaled: bool) -> None:
        """`fair` are the trial's cells that count. `rescaled` says that the column was fitted to this year's."""
        super().__init__(joint.own, target)
        self.alone, self._together = joint.own.once(Blend, target), joint.once(Blend, joint.place(target))
        self._shared = joint.shared
        truth = self.training.truth(target, self.training.trial(target))
        together = self._together.held_out[: len(truth)]  # this year's rows come first
        self._shift = 0.0
        if not self.training.fields[target].levels:
            misses = truth - together
            # Rescaling has seen every known cell, so only a shift from the others alone gives an honest trial.
            believed = 1.0 if rescaled else _believed(misses)
            self._shift = believed * float(misses.mean())
            together = together + believed * (misses.sum() - misses) / (len(misses) - 1)
        self._step = together - self.alone.held_out
        left, step = (truth - self.alone.held_out)[fair], self._step[fair]
        pull = _PRIOR_ROWS / len(step) * (left**2).sum() + 1e-12
        self._share = float(np.clip(((left * step).sum() + pull * _PRIOR_SHARE) / ((step**2).sum() + pull), 0, 1))
        gains = (left**2 - (left - self._share * step) ** 2).sum(axis=1)
        lead = _CLEARLY if joint.once(_is_other_kind) else 0.0
        needed = max(lead * gains.std() / np.sqrt(len(gains)), _LEAST_GAIN * (left**2).sum() / len(gains), 1e-12)
        self.gains = bool(gains.mean() > needed)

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
