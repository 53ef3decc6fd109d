"""Similar applicants, with "similar" learned from the file.

Each candidate on an applicant's shortlist gets the weight exp(bias - weights . differences), and the other
methods' estimate gets the weight 1. So a twin from the same school can decide a cell, and an applicant
like nobody else keeps that estimate. The weights are fitted to known cells, three times, each without a third
of them: that third's errors are then honest, and the fits average out each other's accidents.
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

import numpy as np

from eduamvm_core.base.arrays import Floats, Ints
from eduamvm_core.base.messages import msg
from eduamvm_core.methods.contract import Estimates, Method, Query
from eduamvm_core.methods.curve import Curve
from eduamvm_core.methods.forest import Forest
from eduamvm_core.methods.pair_features import WAYS, Shortlister, Traits, differences, traits
from eduamvm_core.methods.regression import Regression
from eduamvm_core.methods.training import Training
from eduamvm_core.methods.weighing import weigh

_Loss = Callable[[Floats], tuple[float, Floats]]  # estimates -> the loss and its slope for each

_COLUMNS = 10
_FOLDS = 3
_STEPS = 12
_NAMED = 5
_CARRY_SCALE = 0.3  # brings `carry` to the scale of the other parameters, which the optimiser likes


@dataclass(frozen=True, eq=False)
class _Fit:
    weights: Floats
    bias: float
    carry: float  # 0 copies a neighbour's value; 1 copies only how far it is from what was expected of it

    def attention(self, ways: Floats) -> Floats:
        """Each candidate's share. What a row leaves of 1 stays with the other methods' estimate."""
        distances = (self.weights.astype(np.float32) @ ways.reshape(len(ways), -1)).reshape(ways.shape[1:])
        raw = np.exp(np.clip(np.float32(self.bias) - distances, -25, 25))  # beyond that, floats turn denormal and slow
        attention: Floats = raw / (1 + raw.sum(axis=1, keepdims=True))
        return attention


class Similar(Method):
    """Moves the other methods' estimate toward the rows that a learned distance finds nearest."""

    id = "similar"
    label = msg("Similar applicants")
    about = msg("Moves the general estimate toward the applicants who match best in the columns that matter.")
    most_rows = Forest.most_rows

    def __init__(self, training: Training, target: int) -> None:
        super().__init__(training, target)
        self._regression = regression = training.once(Regression, target)
        forest = training.once(Forest, target)
        self._refinements = (forest, training.once(Curve, target))
        each = [regression.unseen.points, *(method.unseen for method in self._refinements)]
        self._mix = weigh(each, regression.truth)
        expected = np.tensordot(self._mix, each, 1)
        self._spread = np.sqrt(expected.var(axis=0).sum()) + 1e-6

        ranked = np.argsort(-forest.relevance, kind="stable")
        self._columns = ranked[ranked != target][:_COLUMNS]
        linear_share = forest.gain[-expected.shape[1] :].sum()
        relevance = forest.relevance[self._columns] / forest.relevance[self._columns].sum()
        self._start = np.append(np.outer(relevance, [4 * (1 - linear_share), 1, 1, 0.4]), 0.6 * linear_share)

        self._donors = self._traits(regression.hidden, regression.unseen.features, expected)
        self._values = training.values[regression.rows, target].astype(np.float32)
        self._expected = expected
        self._shortlister = Shortlister(self._donors, self._start)
        self._fits, self.held_out = self._cross_fit(len(training.trial(target)))

    def estimate(self, query: Query) -> Estimates:
        linear = self._regression.linear(query)
        expected = np.tensordot(self._mix, [linear.points, *(each.points(query) for each in self._refinements)], 1)
        mine = self._traits(query.values, linear.features, expected)
        shortlist = self._shortlister.nearest(mine)
        ways = differences(mine, self._donors, shortlist)
        attentions = [fit.attention(ways) for fit in self._fits]
        answers = [self._answer(f, a, shortlist, expected) for f, a in zip(self._fits, attentions, strict=True)]
        attention, values = np.mean(attentions, axis=0), np.mean(answers, axis=0)

        # A column counts as far as it sets the chosen neighbours apart from the rest of the shortlist.
        lift = attention.sum(axis=1, keepdims=True) / shortlist.shape[1] - attention
        weights = np.mean([fit.weights for fit in self._fits], axis=0)
        told = (np.einsum("wak,ak->aw", ways[:-1], lift) * weights[:-1]).reshape(len(lift), -1, WAYS).sum(axis=2)
        told = np.maximum(told, 0) * ~np.isnan(mine.values.T) + 1e-12
        moved = np.abs(values - self.training.answer(self.target, expected)).sum(axis=1, keepdims=True)
        influence = linear.influence.copy()
        influence[:, self._columns] += moved * told / told.sum(axis=1, keepdims=True) * ~np.isnan(mine.values.T)
        best = np.take_along_axis(shortlist, np.argsort(-attention, axis=1, kind="stable")[:, :_NAMED], axis=1)
        return Estimates(values, influence, self._regression.rows[best])

    def _traits(self, values: Floats, features: Floats, expected: Floats) -> Traits:
        return traits(self.training, self.target, self._columns, values, features, expected / self._spread)

    def _cross_fit(self, count: int) -> tuple[list[_Fit], Floats]:
        shortlist = self._shortlister.nearest(self._donors[:count], leave_out=True)
        ways = differences(self._donors[:count], self._donors, shortlist)
        fits, answers = [], []
        for out in np.array_split(np.arange(count), _FOLDS):
            seen = np.delete(np.arange(count), out)
            fits.append(fit := self._learn(ways.take(seen, axis=1), shortlist[seen], seen))
            answers.append(self._answer(fit, fit.attention(ways[:, out]), shortlist[out], self._expected[out]))
        return fits, np.vstack(answers)

    def _answer(self, fit: _Fit, attention: Floats, shortlist: Ints, expected: Floats) -> Floats:
        start = self.training.answer(self.target, expected)
        if self.target not in self.training.coordinates:
            theirs = self._values[shortlist] + fit.carry * (start - self._expected[shortlist, 0])
            return self.training.answer(self.target, start + (attention * (theirs - start)).sum(axis=1, keepdims=True))
        cells = np.arange(len(start))[:, None] * start.shape[1] + self._values[shortlist].astype(int)
        votes = np.bincount(cells.ravel(), attention.ravel(), start.size).reshape(start.shape)
        answer: Floats = votes + start * np.maximum(1 - votes.sum(axis=1, keepdims=True), 1e-9)
        return answer

    def _learn(self, ways: Floats, shortlist: Ints, rows: Ints) -> _Fit:
        from scipy.optimize import Bounds, minimize

        truth, start = self._values[rows], self.training.answer(self.target, self._expected[rows]).astype(np.float32)
        if self.target in self.training.coordinates:  # then the estimate is the probability of the true level
            start = np.take_along_axis(start, truth[:, None].astype(int), axis=1)
            offers, carried = (self._values[shortlist] == truth[:, None]) - start, np.zeros(shortlist.shape, np.float32)
            loss: _Loss = _log_loss
        else:
            offers, carried = self._values[shortlist] - start, start - self._expected[shortlist, 0].astype(np.float32)
            loss = partial(_huber_loss, truth, 2 * np.mean((truth - start[:, 0]) ** 2) + np.float32(1e-6))
        flat = ways.reshape(len(ways), -1)
        centre = flat.mean(axis=1)

        def unpack(x: Floats) -> _Fit:
            # Measuring the bias from the average pair keeps it from having to chase the weights.
            return _Fit(x[:-2], float(x[-2] + x[:-2] @ centre), float(x[-1] * _CARRY_SCALE))

        def objective(x: Floats) -> tuple[float, Floats]:
            fit = unpack(x)
            attention, offered = fit.attention(ways), offers + fit.carry * carried
            shift = np.einsum("ak,ak->a", attention, offered)
            value, slope = loss(start[:, 0] + shift)
            by_pair = attention * (offered - shift[:, None]) * slope[:, None]
            total, moved = by_pair.sum(), fit.weights - self._start
            # A heavy-tailed prior: most weights stay near their start, and a few may go far.
            by_weight = centre * total - flat @ by_pair.ravel() + 2 * moved / (1 + moved**2)
            by_carry = slope @ np.einsum("ak,ak->a", attention, carried) * _CARRY_SCALE
            return value + float(np.log1p(moved**2).sum()), np.append(by_weight, [total, by_carry])

        bounds = Bounds([0] * len(ways) + [-12, 0], [np.inf] * len(ways) + [12, 1 / _CARRY_SCALE])
        first = np.append(self._start, [-3, 0.5 / _CARRY_SCALE])
        options = {"maxfun": _STEPS, "maxiter": _STEPS, "ftol": 1e-5}
        return unpack(minimize(objective, first, jac=True, method="L-BFGS-B", bounds=bounds, options=options).x)


def _log_loss(chance: Floats) -> tuple[float, Floats]:
    softened = chance + 0.05  # or one mistyped answer would outweigh many right ones
    return float(-np.log(softened).sum()), -1 / softened


def _huber_loss(truth: Floats, knee: Floats, estimate: Floats) -> tuple[float, Floats]:
    """The log-likelihood of errors of unknown size, with the largest counting less than squared."""
    error = estimate - truth
    root = np.sqrt(1 + error**2 / knee)
    total = float((2 * error**2 / (root + 1)).sum()) + 1e-6
    return len(error) / 2 * float(np.log(total)), error / root * (len(error) / total)
