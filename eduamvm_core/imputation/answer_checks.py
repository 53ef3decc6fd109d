"""Verified answers as a test of a column's estimates, taken as they were before any answer."""

from dataclasses import dataclass

import numpy as np

from eduamvm_core.base.arrays import Floats, Ints
from eduamvm_core.imputation.scores import Spans, score_of

FEWEST_TO_TELL = 8  # answers; with fewer, finding no difference would mean next to nothing
_FALSE_ALARMS = 0.01  # strict, because the officer looks again after every answer and in several columns


@dataclass(frozen=True)
class Difference:
    """How answers differ from their estimates, by more than chance would have it."""

    found: float  # the answers' mean, or how many were `level`
    expected: float
    level: int | None = None


@dataclass(frozen=True)
class AnswerCheck:
    """How one column's fills fared against the answers."""

    answers: int = 0  # to estimated cells
    right: int = 0  # inside their 90% range, or the likeliest level
    difference: Difference | None = None
    below_all: int = 0  # the known values
    above_all: int = 0
    deduced: int = 0  # answers to deduced cells
    deduced_wrongly: int = 0


def check_numbers(answers: Floats, estimates: Floats, low: Floats, high: Floats, spans: Spans) -> AnswerCheck:
    """Return the check of numbers. They differ if their scores are clearly off zero, on the same side as their mean."""
    scores, within = spans.mean_and_variance()
    # Against the larger of the expected and the real spread, so that one wild answer proves nothing.
    error = np.sqrt(max(np.sum(1 - within), len(scores) * scores.var()))
    found, expected = float(answers.mean()), float(estimates.mean())
    clear = np.sign(found - expected) * scores.sum() > error * _surprising(tests=2)
    right = int(np.count_nonzero((low <= answers) & (answers <= high)))
    return AnswerCheck(len(answers), right, Difference(found, expected) if clear else None)


def check_levels(answers: Ints, levels: Ints, chances: Floats) -> AnswerCheck:
    """Return the check of a category, with the level that came up more often than its chances by the most."""
    count = int(max(answers.max(), levels.max())) + 1
    found, expected = np.bincount(answers, minlength=count), np.bincount(levels.ravel(), chances.ravel(), count)
    variance = np.bincount(levels.ravel(), (chances * (1 - chances)).ravel(), count)
    # A count is skewed where few are expected, so the surplus adds to its variance (Bernstein's inequality).
    surplus = np.maximum(found - expected - 0.5, 0)
    surprise = surplus / np.sqrt(variance + surplus / 3 + 1e-9)
    level = int(surprise.argmax())
    clear = surprise[level] > _surprising(tests=count)
    difference = Difference(float(found[level]), float(expected[level]), level) if clear else None
    return AnswerCheck(len(answers), int(np.count_nonzero(levels[:, 0] == answers)), difference)


def _surprising(tests: int) -> float:
    """The score that chance alone seldom exceeds in any of so many one-sided tests."""
    return float(score_of(np.array(1 - _FALSE_ALARMS / tests)))
