"""A multivariate normal fitted to points with blanks by expectation-maximisation (Dempster, Laird and Rubin, 1977)."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from eduamvm_core.base.arrays import Bools, Floats, Ints

FOLDS = 8
_BATCH_CELLS = 2_000_000


@dataclass(frozen=True, eq=False)
class Completion:
    """Points with their blanks filled by a `Normal`, and how sure the wanted coordinates are."""

    points: Floats  # blanks replaced by their expected values
    variance: Floats  # (rows, wanted coordinates)
    slope: Floats  # (rows, coordinates): how the wanted coordinates move with each known one


class Normal:
    """A multivariate normal fitted to points with blanks.

    Row `i` belongs to fold `i % FOLDS`. A fit without each fold is kept too, for honest errors on known cells.
    """

    def __init__(self, points: Floats, ridge: Floats | float = 0.0, rounds: int = 5) -> None:
        """`ridge` is how many imaginary rows of pure noise each coordinate gets."""
        rows, size = points.shape
        self._ridge = np.broadcast_to(ridge, size)
        known, filled = ~np.isnan(points), np.nan_to_num(points)
        mean = filled.sum(axis=0) / np.maximum(known.sum(axis=0), 1)
        filled = np.where(known, filled - mean, 0)
        # Starting from each pair's own covariance, made positive, saves about half the rounds.
        spectrum, axes = np.linalg.eigh(filled.T @ filled / np.maximum(known.T.astype(float) @ known, rows / 4))
        self.mean, self.precision = mean, (axes / np.maximum(spectrum, max(-2 * spectrum[0], 0.02))) @ axes.T

        batches = list(batches_of(~known))
        for _ in range(rounds):
            filled, hidden_scatter = self._expect(points, batches)
            self.mean, self.precision = self._maximise(filled.sum(axis=0), filled.T @ filled + hidden_scatter, rows)
        total, scatter = filled.sum(axis=0), filled.T @ filled
        folds = [
            self._maximise(
                total - own.sum(axis=0), scatter - own.T @ own + hidden_scatter * (1 - len(own) / rows), rows - len(own)
            )
            for own in (filled[fold::FOLDS] for fold in range(FOLDS))
        ]
        self._means = np.array([*(mean for mean, _ in folds), self.mean])
        self._precisions = np.array([*(precision for _, precision in folds), self.precision])

    def complete(self, points: Floats, wanted: slice, rows: Ints | None = None) -> Completion:
        """Replace each blank by its expected value, given the point's known coordinates.

        `wanted` coordinates must be blank. Give the numbers of `rows` that it was fitted on, to keep them unseen.
        """
        fits = np.full(len(points), FOLDS) if rows is None else rows % FOLDS
        blank = np.isnan(points)
        centred = np.where(blank, 0, points - self._means[fits])
        pull = np.empty_like(centred)
        for fit in np.unique(fits):
            pull[fits == fit] = centred[fits == fit] @ self._precisions[fit]
        variance, reach = np.empty((len(points), wanted.stop - wanted.start)), np.zeros_like(centred)
        for at, blanks in batches_of(blank):
            covariance = _covariances(self._precisions, fits[at], blanks)
            centred[at[:, None], blanks] = -(covariance @ pull[at[:, None], blanks][:, :, None])[:, :, 0]
            is_wanted = (blanks >= wanted.start) & (blanks < wanted.stop)
            variance[at] = np.diagonal(covariance, axis1=1, axis2=2)[is_wanted].reshape(len(at), -1)
            reach[at[:, None], blanks] = (covariance @ is_wanted[:, :, None].astype(float))[:, :, 0]
        return Completion(centred + self._means[fits], variance, np.where(blank, 0, -reach @ self.precision))

    def _expect(self, points: Floats, batches: list[tuple[Ints, Ints]]) -> tuple[Floats, Floats]:
        """The completed points, and the scatter that completing them hides."""
        size = len(self.mean)
        centred = np.nan_to_num(points - self.mean)
        pull, hidden_scatter = centred @ self.precision, np.zeros(size * size)
        for at, blanks in batches:
            pairs = blanks[:, :, None] * size + blanks[:, None, :]
            covariance = np.linalg.inv(self.precision.ravel()[pairs])
            centred[at[:, None], blanks] = -(covariance @ pull[at[:, None], blanks][:, :, None])[:, :, 0]
            hidden_scatter += np.bincount(pairs.ravel(), covariance.ravel(), size * size)
        return centred + self.mean, hidden_scatter.reshape(size, size)

    def _maximise(self, total: Floats, scatter: Floats, rows: int) -> tuple[Floats, Floats]:
        rows = max(rows, 1)
        mean = total / rows
        # Noise in proportion to what each coordinate leaves unexplained steadies a small table,
        # and yet lets a nearly exact relation stay nearly exact.
        noise = self._ridge + len(mean) / np.diag(self.precision) + 1e-7 * rows
        return mean, np.linalg.inv((scatter + np.diag(noise)) / rows - np.outer(mean, mean))


def _covariances(precisions: Floats, fits: Ints, blanks: Ints) -> Floats:
    """Of each row's blanks, given the rest. Real gaps come in few patterns, so each is worked out once."""
    keys = np.column_stack([fits, blanks]).astype(np.int16)
    _, first, which = np.unique(keys.view(f"V{2 * keys.shape[1]}").ravel(), return_index=True, return_inverse=True)
    return np.linalg.inv(precisions[fits[first, None, None], blanks[first, :, None], blanks[first, None, :]])[which]


def batches_of(blank: Bools) -> Iterator[tuple[Ints, Ints]]:
    """Group the rows by their number of blanks, to be solved together: (rows, the coordinates that each lacks)."""
    counts = blank.sum(axis=1)
    for count in np.unique(counts[counts > 0]):
        rows = np.flatnonzero(counts == count)
        for at in np.array_split(rows, 1 + len(rows) * count**2 // _BATCH_CELLS):
            yield at, np.nonzero(blank[at])[1].reshape(len(at), count)
