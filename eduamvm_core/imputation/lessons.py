"""Learn from a column's answers how those who left it blank differ from their estimates.

They may be off by a common shift of their normal scores, and more or less spread out. Or some values may be hidden
more often than others, which tilts every blank's chances toward those values (Tukey's factorisation). The likelihood
of an answer is conditional on the applicant's known cells, so it does not matter that those asked were chosen by them.
"""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from eduamvm_core.base.arrays import Floats, Ints
from eduamvm_core.imputation.scores import Spans, span_moments

# The standard deviation of the shift before any answer. More would spoil the chances where gaps are random.
UNTESTED_DOUBT = 0.3
_SLIPS = 0.02  # the share of answers that are typing slips or special cases, and say nothing about the others
_SLIP_WIDTH = 6.0  # of their scores
_SMOOTH_OVER = 0.8  # standard deviations of the column, within which values are hidden about equally often
_UNSEEN_TILT = 4.0  # nobody wrote such a value, so it may be that all who have one hide it
_MOST_STEPS, _LONGEST_STEP, _CLOSE_ENOUGH = 40, 1.5, 0.01


class _Prior(NamedTuple):
    """One story of why cells are blank: its chance, and the standard deviations that it gives to a lesson's parts."""

    chance: float
    shift: float
    stretch: float  # of the logarithm
    slope: float  # of the tilts, from one standard deviation of the column to the next
    bumps: float  # of each tilt apart from that


_PRIORS = (
    _Prior(0.8, shift=0.03, stretch=0.02, slope=0, bumps=0),  # by accident
    _Prior(0.1, shift=1, stretch=0.3, slope=0, bumps=0),  # for a reason that the other columns do not show
    _Prior(0.1, shift=0.1, stretch=0.1, slope=1, bumps=0.7),  # because of the value itself
)


@dataclass(frozen=True, eq=False)
class Bins:
    """A column's values, cut into a few runs."""

    edges: Floats
    heights: Floats | None  # of each, in standard deviations from the middle; None where levels have no order
    unseen: tuple[bool, bool] = (False, False)  # whether the first, and the last, lie past every known value


@dataclass(frozen=True, eq=False)
class Lesson:
    """How a column's blanks differ from their estimates."""

    shift: float  # of their normal scores
    stretch: float
    tilts: Floats  # for each bin, the logarithm of what its chance is multiplied by
    doubt: float  # the standard deviation of the shift
    mean_score: float = 0.0  # that the shift and the tilts together give to cells like the answered ones


def learn(bins: Bins, cuts: Floats, answered_in: Ints, answers: Spans) -> Lesson:
    """Return the average lesson over the priors, each weighed by how well it explains the answers.

    For each answer, `cuts` has the scores that bound the bins, and `answered_in` has its own bin.
    """
    likelihood = _Likelihood(cuts, answered_in, answers)
    middle = float(np.median(answers.mean_and_variance()[0]))
    fits = [_fit(likelihood, _covariance(prior, bins), middle * min(prior.shift, 1)) for prior in _PRIORS]
    evidence, modes, information = map(np.array, zip(*fits, strict=True))
    weights = np.exp(evidence - evidence.max()) * [prior.chance for prior in _PRIORS]
    weights /= weights.sum()
    mean = weights @ modes
    variance = 1 / (UNTESTED_DOUBT**-2 + weights @ information) + weights @ (modes[:, 0] - mean[0]) ** 2
    shift, stretch, tilts = float(mean[0]), float(np.exp(mean[1])), mean[2:]
    chances, scores, _ = span_moments((cuts[:, :-1] - shift) / stretch, (cuts[:, 1:] - shift) / stretch)
    tilted = np.average(scores, axis=1, weights=chances * np.exp(tilts)).mean()
    return Lesson(shift, stretch, tilts, float(np.sqrt(variance)), shift + stretch * float(tilted))


def _covariance(prior: _Prior, bins: Bins) -> Floats:
    """Of the shift, the logarithm of the stretch, and the tilts."""
    count = len(bins.edges) + 1
    covariance = np.diag([prior.shift**2, prior.stretch**2, *[1e-6] * count])
    if (heights := bins.heights) is None:
        covariance[2:, 2:] += (prior.slope**2 + prior.bumps**2) * np.eye(count)
    else:
        near = np.exp(-(((heights[:, None] - heights) / _SMOOTH_OVER) ** 2) / 2)
        covariance[2:, 2:] += prior.slope**2 * np.outer(heights, heights) + prior.bumps**2 * near
    if prior.bumps:
        covariance[[2, -1], [2, -1]] += _UNSEEN_TILT**2 * np.array(bins.unseen)
    return covariance


class _Likelihood:
    """Of the answers, given a lesson as one vector: the shift, the logarithm of the stretch, and the tilts."""

    def __init__(self, cuts: Floats, answered_in: Ints, answers: Spans) -> None:
        self._own = np.arange(len(cuts)), answered_in
        # The answer's own span comes after the bins, so that one pass serves both.
        self._low, self._high = np.c_[cuts[:, :-1], answers.low], np.c_[cuts[:, 1:], answers.high]
        self._as_slip = _SLIPS * span_moments(answers.low / _SLIP_WIDTH, answers.high / _SLIP_WIDTH)[0]
        self._finer_than_bin = (answers.low > self._low[self._own]) | (answers.high < self._high[self._own])

    def at(self, lesson: Floats) -> tuple[float, Floats, Floats]:
        """Return its logarithm, the gradient of that, and Fisher's information."""
        shift, stretch, tilts = lesson[0], np.exp(lesson[1]), np.exp(lesson[2:])
        chances, means, squares = span_moments((self._low - shift) / stretch, (self._high - shift) / stretch)
        total = chances[:, :-1] @ tilts
        tilted = chances[:, :-1] * tilts / total[:, None]
        as_taught = (1 - _SLIPS) * chances[:, -1] * tilts[self._own[1]] / total
        trust = as_taught / (as_taught + self._as_slip)

        # How the logarithm of each bin's chance, and of the answer's, changes with each part of the lesson.
        slopes = np.zeros((*chances.shape, len(lesson)))
        slopes[:, :, 0], slopes[:, :, 1], slopes[:, :-1, 2:] = means / stretch, squares, np.eye(len(tilts))
        slopes[self._own[0], -1, 2 + self._own[1]] = 1
        between = (chances[:, :-1, None] * slopes[:, :-1, :2] ** 2).sum(axis=1)
        within = (trust * self._finer_than_bin) @ np.maximum([stretch**-2, 2] - between, 0)
        slopes -= tilted[:, None, :] @ slopes[:, :-1]
        weighed = (np.sqrt(trust[:, None] * tilted)[:, :, None] * slopes[:, :-1]).reshape(-1, len(lesson))
        information = weighed.T @ weighed
        information[[0, 1], [0, 1]] += within
        return float(np.log(as_taught + self._as_slip).sum()), trust @ slopes[:, -1], information


def _fit(likelihood: _Likelihood, covariance: Floats, first_shift: float) -> tuple[float, Floats, float]:
    """By Fisher scoring and Laplace's approximation: the log evidence, the mode, and the information on the shift."""
    precision = np.linalg.inv(covariance)
    mode: Floats = np.zeros(len(covariance))
    step: Floats = np.zeros_like(mode)
    mode[0], best = first_shift, -np.inf
    for _ in range(_MOST_STEPS):
        trial = mode + step
        fit, gradient, there = likelihood.at(trial)
        if (height := float(fit - trial @ precision @ trial / 2)) > best:
            mode, best, information = trial, height, there
            step = np.linalg.solve(information + precision, gradient - precision @ mode)
            step /= max(1, np.abs(step).max() / _LONGEST_STEP)
        else:
            step /= 2
        if np.abs(step).max() < _CLOSE_ENOUGH:
            break
    spent = np.linalg.slogdet(np.eye(len(mode)) + covariance @ information)[1] / 2
    return float(best - spent), mode, float(information[0, 0] * np.exp(2 * mode[1]))
