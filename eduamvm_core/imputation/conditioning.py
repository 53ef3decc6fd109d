"""What answers in one column say about blanks in another, by the Gaussian copula that also ties their draws."""

import numpy as np

from eduamvm_core.base.arrays import Bools, Floats, Ints
from eduamvm_core.methods.normal import batches_of

_DOUBTED = 0.03  # of a score's variance: the correlations are the values', and hold only roughly for their scores


def correlations(precision: Floats, blanks: Ints) -> Floats:
    """Return, for each row of `blanks`, how those columns correlate once all the others are known."""
    covariance = np.linalg.inv(precision[blanks[:, :, None], blanks[:, None, :]])
    spread = np.sqrt(np.diagonal(covariance, axis1=1, axis2=2))
    return np.asarray(covariance / spread[:, :, None] / spread[:, None, :])


def conditioned(precision: Floats, blank: Bools, scores: Floats, variances: Floats) -> tuple[Floats, Floats]:
    """Return the mean and the standard deviation of each blank's normal score, given the answers in its row.

    `scores` are NaN but for the blanks that were answered. `variances` are what a coarse answer leaves open.
    """
    lean, width = np.zeros(blank.shape), np.ones(blank.shape)
    for rows, blanks in batches_of(blank):
        cells, alone = (rows[:, None], blanks), np.eye(blanks.shape[1])
        answered = ~np.isnan(scores[cells])
        with_answers = ((1 - _DOUBTED) * correlations(precision, blanks) + _DOUBTED * alone) * answered[:, :, None]
        among_answers = np.where(answered[:, :, None] & answered[:, None, :], with_answers, alone)
        weights = np.linalg.solve(among_answers, with_answers)  # (row, answer, blank)
        lean[cells] = (weights * np.nan_to_num(scores[cells])[:, :, None]).sum(axis=1)
        explained = (weights * with_answers - weights**2 * variances[cells][:, :, None]).sum(axis=1)
        width[cells] = np.sqrt(np.clip(1 - explained, _DOUBTED, 1))
    return lean, width


def related_shifts(precision: Floats, blank: Bools, shifts: Floats) -> Floats:
    """Return the mean score that each blank takes from the `shifts` of the other columns that are blank in its row.

    Related columns tell much the same, so the strongest alone counts.
    """
    lean = np.zeros(blank.shape)
    for rows, blanks in batches_of(blank):
        lent = (correlations(precision, blanks) - np.eye(blanks.shape[1])) * shifts[blanks][:, None, :]
        lean[rows[:, None], blanks] = np.take_along_axis(lent, np.abs(lent).argmax(axis=2)[:, :, None], 2)[:, :, 0]
    return lean
