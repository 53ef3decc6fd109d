"""Normal scores: where a value lies within a cell's own predicted distribution, on the standard normal's scale.

They make the answers of different applicants comparable. The window works these out itself, so there is no scipy here.
"""

from dataclasses import dataclass, replace
from functools import cache
from math import erfc, pi, sqrt

import numpy as np

from eduamvm_core.base.arrays import Bools, Floats, Ints
from eduamvm_core.imputation.calibration import Spread

ENDLESS = 40.0  # stands for an infinite score
_CERTAIN = 7.0  # a score past which the chance that is left is too small for floating point
_NEXT_TO_NONE = 1e-15
_NARROWEST = 1e-3  # of a span of scores, so that its chance can still be worked out by subtraction


@cache
def _normal_table() -> tuple[Floats, Floats]:
    scores = np.linspace(-_CERTAIN, _CERTAIN, 7001)
    return scores, np.array([erfc(-score / sqrt(2)) / 2 for score in scores.tolist()])


def share_below(scores: Floats) -> Floats:
    """Return the standard normal's distribution function."""
    return np.asarray(np.interp(scores, *_normal_table()))


def score_of(shares: Floats) -> Floats:
    """Return the inverse of `share_below`."""
    return np.asarray(np.interp(shares, *_normal_table()[::-1]))


def span_moments(low: Floats, high: Floats) -> tuple[Floats, Floats, Floats]:
    """Return the chance that a standard normal falls in each span, and there its mean and its mean square less 1."""
    low, high = np.clip(low, -_CERTAIN, _CERTAIN), np.clip(high, -_CERTAIN, _CERTAIN)
    chance = share_below(high) - share_below(low) + _NEXT_TO_NONE
    at_low, at_high = (np.exp(-(end**2) / 2) / sqrt(2 * pi) for end in (low, high))
    return chance, (at_low - at_high) / chance, (low * at_low - high * at_high) / chance


@dataclass(frozen=True, eq=False)
class Spans:
    """Answers as spans of scores. A rounded number or a level stands for a whole span, which deals with ties."""

    low: Floats
    high: Floats

    @classmethod
    def between(cls, low: Floats, high: Floats) -> "Spans":
        """Return the spans with these ends, none of them empty."""
        return cls(low, np.maximum(high, low + _NARROWEST))

    def mean_and_variance(self) -> tuple[Floats, Floats]:
        """Return those of the score within each span, had the estimates been right."""
        _, mean, square = span_moments(self.low, self.high)
        return np.clip(mean, self.low, self.high), np.clip(square + 1 - mean**2, 0, 1)


class NumberScores:
    """Turns values of some cells into scores and back. Matrices have a row for each cell."""

    def __init__(self, centre: Floats, scale: Floats, spread: Spread) -> None:
        self._centre, self._scale = centre[:, None], scale[:, None]
        count = spread.quantiles.shape[1]
        inner = score_of(np.arange(1, count + 1) / (count + 1))
        self._scores = np.concatenate([[-ENDLESS], inner, [ENDLESS]])
        band = np.searchsorted(spread.edges, centre)
        self._bands = [(band == b, _extended(errors, inner)) for b, errors in enumerate(spread.quantiles)]

    def of(self, values: Floats) -> Floats:
        """Return the scores of these values."""
        scores = (values - self._centre) / self._scale
        for cells, errors in self._bands:
            scores[cells] = np.interp(scores[cells], errors, self._scores)
        return scores

    def values(self, scores: Floats) -> Floats:
        """Return the values that have these scores."""
        missed = np.empty(scores.shape)
        for cells, errors in self._bands:
            missed[cells] = np.interp(scores[cells], self._scores, errors)
        return self._centre + self._scale * missed


def _extended(errors: Floats, scores: Floats) -> Floats:
    """The errors of the trials, made to rise strictly and carried on past both ends as a normal's would be."""
    slope = max(errors.std(), 1e-6)
    rising, beyond = errors + 1e-6 * slope * scores, slope * (ENDLESS - scores[-1])
    return np.concatenate([[rising[0] - beyond], rising, [rising[-1] + beyond]])


def level_scores(places: Ints, chances: Floats, cuts: Floats) -> Floats:
    """Return the scores of `cuts`, which fall between the `places` of each cell's levels in their order."""
    shares = ((places[:, None, :] < cuts[:, :, None]) * chances[:, None, :]).sum(axis=2, dtype=float)
    shares /= chances.sum(axis=1, keepdims=True, dtype=float)
    return np.select([shares <= 0, shares >= 1], [-ENDLESS, ENDLESS], score_of(shares))


def with_ends(scores: Floats) -> Floats:
    """Return the scores of each cell's cuts between an endless first and last one, so that they bound whole bins."""
    ends = np.full((len(scores), 1), ENDLESS)
    return np.hstack([-ends, scores, ends])


@dataclass(frozen=True, eq=False)
class Reshaping:
    """What answers made of the predicted distributions of a number column's cells.

    Each cell's scores are moved and stretched. Then the column's values, cut into bins, are made more or less likely.
    """

    location: Floats  # for each cell
    width: Floats
    edges: Floats  # between the bins
    tilts: Floats  # for each bin, the logarithm of what its chance is multiplied by
    # How far the values below the first edge, and above the last, lie past it on average; 0 if answers do not say.
    depths: tuple[float, float] = (0.0, 0.0)

    def of(self, cells: Bools | Ints) -> "Reshaping":
        """Return the part that concerns some of the cells."""
        return replace(self, location=self.location[cells], width=self.width[cells])


class ReshapedNumbers:
    """The quantiles of some cells after a `Reshaping`."""

    def __init__(self, scores: NumberScores, reshaping: Reshaping) -> None:
        self._scores, self._reshaping = scores, reshaping
        self._location, self._width = reshaping.location[:, None], reshaping.width[:, None]
        self._plain = share_below((with_ends(scores.of(reshaping.edges[None])) - self._location) / self._width)
        running = (np.diff(self._plain) * np.exp(reshaping.tilts)).cumsum(axis=1)
        self._tilted = np.hstack([np.zeros((len(running), 1)), running / running[:, -1:]])

    def at(self, shares: Floats) -> Floats:
        """Return the values that these shares of each cell's plausible ones stay below. A row is a cell."""
        shares = np.clip(shares, 1e-6, 1 - 1e-6)
        bins = np.count_nonzero(self._tilted[:, None, 1:] < shares[:, :, None], axis=2)
        cells = np.arange(len(bins))[:, None]
        start, stop = self._tilted[cells, bins], self._tilted[cells, bins + 1]
        into = (shares - start) / (stop - start)
        plain = self._plain[cells, bins] * (1 - into) + self._plain[cells, bins + 1] * into
        values = self._scores.values(self._location + self._width * score_of(plain))

        # A cell's own tail says little about how far out unseen values lie. The answers that were out there do.
        edges, (below, above) = self._reshaping.edges, self._reshaping.depths
        if below:
            values = np.where(bins == 0, np.minimum(values, edges[0] + below * np.log(into + 1e-9)), values)
        if above:
            far = edges[-1] - above * np.log(1 - into + 1e-9)
            values = np.where(bins == len(edges), np.maximum(values, far), values)
        return values
