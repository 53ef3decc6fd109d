"""Linear regression on whichever cells an applicant has, plus the effect of their own school, village or the like."""

from abc import abstractmethod
from functools import cached_property

import numpy as np

from eduamvm_core.base.arrays import Floats, Ints
from eduamvm_core.base.messages import msg
from eduamvm_core.methods.contract import Estimates, Method, Query
from eduamvm_core.methods.joint import Linear, joints
from eduamvm_core.methods.training import Training
from eduamvm_core.methods.weighing import weigh

LEARNING_ROWS = 6000  # known cells that the methods built on this one learn from
_GROUP_ROWS = 100_000


class _GroupEffect:
    """The mean error within each level of a column that has too many levels for a coefficient each."""

    def __init__(self, levels: Floats, errors: Floats) -> None:
        group = np.nan_to_num(levels, nan=-1).astype(int)
        counts = np.bincount(group[group >= 0], minlength=group.max() + 2)[:, None]  # the last is for blanks
        totals = np.zeros((len(counts), errors.shape[1]))
        np.add.at(totals, group[group >= 0], errors[group >= 0])
        others, other_counts = (totals[group] - errors) * (group >= 0)[:, None], np.maximum(counts[group] - 1, 0)
        # Imaginary members with no error keep a small group's effect small. Leave-one-out picks how many.
        prior = min((0.1, 1, 3, 10, 30, 1e9), key=lambda n: ((errors - others / (other_counts + n)) ** 2).sum())
        self.unseen: Floats = others / (other_counts + prior)
        self._effects = totals / (counts + prior)

    def of(self, levels: Floats) -> Floats:
        return np.asarray(self._effects[np.minimum(np.nan_to_num(levels, nan=-1).astype(int), len(self._effects) - 1)])


class Regression(Method):
    """Estimates by the joint normals, plus the effect of each level of a column with many."""

    id = "regression"
    label = msg("Regression")
    about = msg("Follows the straight-line trends between this column and the others.")

    def __init__(self, training: Training, target: int) -> None:
        super().__init__(training, target)
        grouping = [j for j, levels in training.coordinates.items() if levels.pooled and j != target]
        rows = training.known(target, _GROUP_ROWS if grouping else LEARNING_ROWS)
        truth, hidden = training.points(target, training.values[rows, target]), training.without(target, rows)
        each = [joint.predict(target, hidden, rows) for joint in training.once(joints)]
        self._weights = weigh([linear.points for linear in each], truth)
        unseen = self._mix(each)
        self._effects = {}
        for j in grouping:
            self._effects[j] = _GroupEffect(hidden[:, j], truth - unseen.points)
            unseen.points[:] += self._effects[j].unseen

        # What the methods built on this one learn from: each row estimated without its own value.
        few = slice(LEARNING_ROWS)
        self.rows: Ints = rows[few]
        self.truth, self.hidden = truth[few], hidden[few].copy()
        self.unseen = Linear(unseen.points[few], unseen.features[few].copy(), unseen.variance[few], np.empty(0))

    def linear(self, query: Query) -> Linear:
        """Return the estimate for a query with its by-products, worked out once for all who ask."""
        return query.once(self._linear)

    def estimate(self, query: Query) -> Estimates:
        linear = self.linear(query)
        return Estimates(self.training.answer(self.target, linear.points), linear.influence)

    @cached_property
    def held_out(self) -> Floats:
        return self.training.answer(self.target, self.unseen.points[: len(self.training.trial(self.target))])

    def _linear(self, query: Query) -> Linear:
        linear = self._mix([joint.predict(self.target, query.values) for joint in self.training.once(joints)])
        for j, effect in self._effects.items():
            shift = effect.of(query.values[:, j])
            linear.points[:] += shift
            linear.influence[:, j] += np.abs(shift).sum(axis=1)
        return linear

    def _mix(self, each: list[Linear]) -> Linear:
        points = np.tensordot(self._weights, [linear.points for linear in each], 1)
        influence = np.tensordot(self._weights, [linear.influence for linear in each], 1)
        return Linear(points, each[-1].features, each[-1].variance, influence)


class Refinement(Method):
    """A method that learns what the regression leaves over, and leaves `unseen` like the regression's."""

    most_rows = LEARNING_ROWS
    unseen: Floats
    relevance: Floats  # of each column to this refinement, adding up to 1

    def __init__(self, training: Training, target: int) -> None:
        super().__init__(training, target)
        self.regression = training.once(Regression, target)

    @abstractmethod
    def refine(self, query: Query) -> Floats:
        """Estimate the query's rows, in the target's coordinates."""

    def points(self, query: Query) -> Floats:
        """Return what `refine` gives, worked out once for each query."""
        return query.once(self.refine)

    def estimate(self, query: Query) -> Estimates:
        linear, points = self.regression.linear(query), self.points(query)
        moved = np.abs(points - linear.points).sum(axis=1, keepdims=True)
        influence = linear.influence + moved * self.relevance * ~np.isnan(query.values)
        return Estimates(self.training.answer(self.target, points), influence)

    @cached_property
    def held_out(self) -> Floats:
        return self.training.answer(self.target, self.unseen[: len(self.training.trial(self.target))])
