"""How alike two applicants are: a shortlist of candidates for each, and the ways in which each pair differs."""

from dataclasses import dataclass

import numpy as np

from eduamvm_core.base.arrays import Floats, Ints
from eduamvm_core.methods.nearest import cache_sized, smallest
from eduamvm_core.methods.training import Training

SHORTLIST = 48
WAYS = 4  # for each column: how far apart, whether they differ at all, whether theirs is blank, a rare value shared
_NEAR = 0.1  # standard deviations within which two values begin to count as the same
_CODE_BITS = 12


@dataclass(frozen=True, eq=False)
class Traits:
    """Some applicants, in the columns that matter for the target. Arrays are (columns, applicants)."""

    values: Floats
    places: Floats  # on a line, with blanks filled in; 0 for a column without an order
    rarity: Floats
    expected: Floats  # (coordinates, applicants): what the other methods estimate

    def __getitem__(self, rows: slice) -> "Traits":
        return Traits(self.values[:, rows], self.places[:, rows], self.rarity[:, rows], self.expected[:, rows])


def traits(
    training: Training, target: int, columns: Ints, values: Floats, features: Floats, expected: Floats
) -> Traits:
    """Describe some applicants by the `columns` in which they are to be compared."""
    owner = np.delete(training.owner, training.span(target))
    own = values.T[columns].astype(np.float32)
    places, rarity = np.zeros_like(own), np.zeros_like(own)
    for i, j in enumerate(columns):
        field, coordinates = training.fields[j], features[:, owner == j]
        if field.ordered or field.levels <= 2:
            places[i] = coordinates.sum(axis=1) / np.sqrt(coordinates.shape[1])
        known = training.once(_sorted_column, j)
        equal = np.searchsorted(known, own[i], "right") - np.searchsorted(known, own[i])
        rarity[i] = np.where(np.isnan(own[i]), 0, -0.4 * np.log((equal + 1) / (len(known) + 1)))
    return Traits(own, places, rarity, expected.T.astype(np.float32))


def differences(mine: Traits, donors: Traits, shortlist: Ints) -> Floats:
    """Measure the ways in which each applicant differs from each candidate on their shortlist.

    The shape is (WAYS * columns + 1, applicants, candidates). The last way is how far apart their expected values are.
    """
    ways = np.empty((WAYS * len(mine.values) + 1, *shortlist.shape), np.float32)
    for i, (apart, differ, blank, shared) in enumerate(ways[:-1].reshape(-1, WAYS, *shortlist.shape)):
        gap = np.abs(donors.values[i].take(shortlist) - mine.values[i, :, None])
        np.isnan(gap, out=blank)
        np.minimum(np.abs(donors.places[i].take(shortlist) - mine.places[i, :, None]), 2, out=apart)
        apart *= 1 - 0.7 * blank  # a filled-in place says less than a known one
        np.subtract(np.fmin(gap / _NEAR, 1), blank, out=differ)
        blank -= np.isnan(mine.values[i, :, None])  # one's own blank tells no candidate from another
        np.multiply(gap == 0, -mine.rarity[i, :, None], out=shared)
    gaps = donors.expected.take(shortlist, axis=1) - mine.expected[:, :, None]
    np.sqrt(np.einsum("cak,cak->ak", gaps, gaps), out=ways[-1])
    return ways


class Shortlister:
    """Approximates the weighted sum of `differences` by one matrix product, so that all pairs can be ranked."""

    def __init__(self, donors: Traits, weights: Floats) -> None:
        self._weights = weights.astype(np.float32)
        vectors, lengths = self._vectors(donors)
        self._donors = np.vstack([-2 * vectors, np.ones_like(lengths), lengths])

    def nearest(self, mine: Traits, leave_out: bool = False) -> Ints:
        """Return the shortlist of likeliest donors for each applicant.

        With `leave_out`, `mine` are the first donors, and none is its own candidate.
        """
        vectors, lengths = self._vectors(mine)
        headroom = 8 * (self._weights.sum() + len(self._weights) / 10)  # shared values must not take a distance below 0
        terms = np.vstack([vectors, lengths + headroom, np.ones_like(lengths)]).T
        donors = self._donors.shape[1]
        nearest = np.empty((len(terms), min(SHORTLIST, donors - 1)), np.intp)
        for block in cache_sized(len(terms), donors):
            distances = terms[block] @ self._donors
            if leave_out:
                rows = np.arange(len(distances))
                distances[rows, rows + block.start] = np.inf
            nearest[block] = smallest(distances, nearest.shape[1])
        return nearest

    def _vectors(self, some: Traits) -> tuple[Floats, Floats]:
        apart, differ, _, shared = self._weights[:-1].reshape(-1, WAYS).T[:, :, None]
        smooth = np.vstack([some.places * np.sqrt(apart), some.expected * np.sqrt(self._weights[-1])])
        # Equal values get the same random signs, and unequal ones signs that nearly cancel.
        strength = np.sqrt((1.3 * differ + some.rarity * (1.3 * shared + 0.1)) / (2 * _CODE_BITS)) * ~np.isnan(
            some.values
        )
        signs = _signs(some.values) * strength[:, None, :]
        return np.vstack([smooth, signs.reshape(-1, smooth.shape[1])]), (smooth**2).sum(axis=0)


def _signs(values: Floats) -> Floats:
    mixed = (np.nan_to_num(values).view(np.uint32) + np.uint64(1)) * np.uint64(0x9E3779B97F4A7C15)
    mixed = ((mixed ^ (mixed >> 29)) * np.uint64(0xBF58476D1CE4E5B9) >> 48).astype(np.uint16)
    bits = (mixed[:, None, :] >> np.arange(_CODE_BITS, dtype=np.uint16)[:, None]) & 1
    return np.asarray(bits.astype(np.float32) * 2 - 1)


def _sorted_column(training: Training, j: int) -> Floats:
    return np.sort(training.column(j).astype(np.float32))
