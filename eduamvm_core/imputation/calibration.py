"""Turn a method's errors on known cells into honest ranges and probabilities for its estimates."""

from dataclasses import dataclass

import numpy as np

from eduamvm_core.base.arrays import Floats, Ints

_POINTS = np.arange(1, 200) / 200
_BAND_ROWS = 220
_MOST_BANDS = 5
_PRIOR_ROWS = 15.0


@dataclass(frozen=True, eq=False)
class Spread:
    """How a number column's estimates miss: by `scale(...)` times a draw from the errors of like estimates.

    This is conformal prediction with a fitted scale (Lei and others, 2018), within bands of the estimate.
    """

    edges: Floats  # between bands
    quantiles: Floats  # (bands, 199) of error / scale
    marks: Floats  # percentiles of the estimates
    usual_doubt: float
    slopes: Floats

    def scale(self, estimates: Floats, variance: Floats) -> Floats:
        """Returns the size of error to expect of each estimate."""
        return np.exp(_terms(estimates, variance, self.marks, self.usual_doubt) @ self.slopes)

    def miss(self, estimates: Floats, level: Floats | float) -> Floats:
        """The scaled error that a share `level` of errors stay below."""
        at: Ints = np.clip(np.asarray(level) * len(_POINTS), 0, len(_POINTS) - 1).astype(int)
        return self.quantiles[np.searchsorted(self.edges, estimates), at]


def calibrate_numbers(estimates: Floats, truth: Floats, variance: Floats) -> Spread:
    """`variance` is the regression's, which grows with what is blank in the applicant's row."""
    errors = truth - estimates
    marks, usual_doubt = np.quantile(estimates, np.linspace(0, 1, 21)), float(np.log(variance).mean() / 2)
    terms = _terms(estimates, variance, marks, usual_doubt)
    slopes = _fit_scale(terms, np.abs(errors))
    scaled = errors / np.exp(terms @ slopes)

    bands = int(np.clip(len(errors) // _BAND_ROWS, 1, _MOST_BANDS))
    edges = np.quantile(estimates, np.arange(1, bands) / bands)
    band = np.searchsorted(edges, estimates)
    samples = [scaled[band == b] if np.count_nonzero(band == b) > _BAND_ROWS / 2 else scaled for b in range(bands)]
    # Fewer than 19 errors cannot show a 5% tail, so theirs are stretched.
    stretch = np.sqrt(max(19 / len(errors), 1)) * (1 + len(slopes) / len(errors))
    quantiles = np.array([np.quantile(sample, _POINTS, method="weibull") for sample in samples]) * stretch
    return Spread(edges, quantiles, marks, usual_doubt, slopes)


def _terms(estimates: Floats, variance: Floats, marks: Floats, usual_doubt: float) -> Floats:
    height = (np.searchsorted(marks, estimates) + np.searchsorted(marks, estimates, "right")) / len(marks) - 1
    return np.column_stack([np.ones(len(height)), np.log(variance) / 2 - usual_doubt, height, height**2])


def _fit_scale(terms: Floats, sizes: Floats) -> Floats:
    """A gamma regression of the errors' sizes, drawn toward the regression's own word on the scale."""
    sizes = sizes + 0.05 * sizes.mean() + 1e-12
    prior, pull = np.array([np.log(sizes.mean()), 0.8, 0, 0]), np.diag([1e-6, 0.2, 1, 1]) * _PRIOR_ROWS
    step = np.linalg.inv(terms.T @ terms + pull)
    slopes = prior.copy()
    for _ in range(8):
        slopes += step @ (terms.T @ (np.minimum(sizes / np.exp(terms @ slopes), 8) - 1) - pull @ (slopes - prior))
    slopes[1] = max(slopes[1], 0.2)  # knowing less never narrows a range
    return slopes


def calibrate_levels(chances: Floats, truth: Ints) -> float:
    """The power that makes these probabilities fit best. A power never changes which level is likeliest."""

    def loss(power: float) -> float:
        right = sharpened(chances, power)[np.arange(len(truth)), truth]
        return float(-np.log(right + 1e-3).sum() + 3 * np.log(power) ** 2)

    return min((0.3, 0.4, 0.55, 0.7, 0.85, 1.0, 1.15, 1.3, 1.5), key=loss)


def sharpened(chances: Floats, power: float) -> Floats:
    """Returns the chances raised to a power, and made to add up to 1 again."""
    raised: Floats = chances**power
    return np.asarray(raised / raised.sum(axis=1, keepdims=True))
