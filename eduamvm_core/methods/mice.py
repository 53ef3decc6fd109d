"""Chained equations (van Buuren and Groothuis-Oudshoorn, 2011), with the paper's 10 rounds of Bayesian ridge.

Blanks start at the column means. Each round regresses every column on the others, fewest blanks first,
and refills it. On numbers this gives what scikit-learn's `IterativeImputer` gives, several times faster,
and it refills a category's coordinates together, so that they never predict each other.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from eduamvm_core.base.arrays import Floats
from eduamvm_core.base.messages import msg
from eduamvm_core.methods.contract import Estimates, Method, Query
from eduamvm_core.methods.training import Training

ROUNDS = 10
_TOLERANCE = 1e-3
_VAGUE = 2e-6  # the weight of the priors on both precisions


@dataclass(frozen=True, eq=False)
class _Step:
    column: int
    weights: Floats  # (all coordinates, the column's coordinates)
    intercept: Floats
    freedom: float  # the share of the known cells' freedom that the fit used up


class Mice(Method):
    """Estimates by chained Bayesian ridge regressions."""

    id = "mice"
    label = msg("MICE")
    about = msg("Predicts each column from all the others, in ten rounds.")

    def estimate(self, query: Query) -> Estimates:
        training = self.training
        points, blank = training.embed(query.values), np.isnan(query.values)
        filled = np.nan_to_num(points)
        rows = [np.flatnonzero(column) for column in blank.T]
        for step in training.once(_chain):
            at = rows[step.column]
            filled[at, training.span(step.column)] = filled[at] @ step.weights + step.intercept
        pull = np.abs(np.nan_to_num(points)) * np.linalg.norm(self._last.weights, axis=1)
        return Estimates(training.answer(self.target, filled[:, training.span(self.target)]), training.by_column(pull))

    @cached_property
    def held_out(self) -> Floats:
        # The regression saw these cells. Growing its errors by the average leverage undoes that, nearly.
        training, rows = self.training, self.training.trial(self.target)
        seen, truth = (
            self.estimate(Query(training.without(self.target, rows))).values,
            training.truth(self.target, rows),
        )
        unseen = truth + (seen - truth) / (1 - min(self._last.freedom, 0.9))
        if self.target not in training.coordinates:
            return training.answer(self.target, unseen)
        unseen = np.maximum(unseen, 1e-6)
        return np.asarray(unseen / unseen.sum(axis=1, keepdims=True))

    @cached_property
    def _last(self) -> _Step:
        return [step for step in self.training.once(_chain) if step.column == self.target][-1]


def _chain(training: Training) -> list[_Step]:
    values = training.sample
    blank, filled = np.isnan(values), np.nan_to_num(training.embed(values))
    gappy = [j for j in np.argsort(blank.sum(axis=0), kind="stable").tolist() if blank[:, j].any()]
    enough = _TOLERANCE * np.abs(filled).max()
    rounds: list[list[_Step]] = []
    for _ in range(ROUNDS):
        before = filled.copy()
        rounds.append([])
        for j in gappy:
            step = _regress(filled[~blank[:, j]], j, training.span(j))
            filled[blank[:, j], training.span(j)] = filled[blank[:, j]] @ step.weights + step.intercept
            rounds[-1].append(step)
        if np.abs(filled - before).sum(axis=1).max() < enough:
            break
    # Only new rows can lack a column that is complete here, so one regression of it serves every round.
    complete = [_regress(filled, j, training.span(j)) for j in range(blank.shape[1]) if j not in gappy]
    return [step for steps in rounds for step in (*complete, *steps)]


def _regress(points: Floats, column: int, span: slice) -> _Step:
    """Ridge regression that finds its own penalty by maximising the evidence (MacKay, 1992)."""
    rows, outputs = max(len(points), 1), span.stop - span.start
    mean = points.sum(axis=0) / rows
    scatter = points.T @ points - rows * np.outer(mean, mean)
    total, cross = max(float(np.trace(scatter[span, span])), 0.0), scatter[:, span].copy()
    scatter[span], scatter[:, span], cross[span] = 0, 0, 0
    spectrum, axes = np.linalg.eigh(scatter)
    real = spectrum > 1e-12 * max(spectrum[-1], rows)  # the rest is rounding, which a vanishing penalty would blow up
    spectrum, axes = spectrum[real], axes[:, real]
    cross = axes.T @ cross
    signal = (cross**2).sum(axis=1)

    noise_precision, weight_precision = 1 / (total / (rows * outputs) + 1e-16), 1.0
    weights, freedom = np.full((len(axes), outputs), np.inf), 0.0
    for _ in range(300):
        inverse = 1 / (spectrum + weight_precision / noise_precision)
        before, weights = weights, axes @ (cross * inverse[:, None])
        kept = spectrum * inverse
        freedom, squared_error = float(kept.sum()), max(total - float(signal @ (inverse * (2 - kept))), 0.0)
        weight_precision = (freedom * outputs + _VAGUE) / (float(signal @ inverse**2) + _VAGUE)
        noise_precision = (max(rows - freedom, 0) * outputs + _VAGUE) / (squared_error + _VAGUE)
        if np.abs(weights - before).sum() < _TOLERANCE * outputs:
            break
    weights = axes @ (cross / (spectrum + weight_precision / noise_precision)[:, None])
    weights[span] = 0
    return _Step(column, weights, mean[span] - mean @ weights, (freedom + 1) / rows)
