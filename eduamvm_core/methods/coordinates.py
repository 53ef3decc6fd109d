"""Levels as points in space."""

import numpy as np

from eduamvm_core.base.arrays import Floats, Ints

_MOST_GROUPS = 12


class LevelCoordinates:
    """Turns a level into a few numbers that distances and regressions can use, and numbers back into probabilities.

    Rare levels share a group, so that a column of thousands of schools adds no more than a dozen coordinates.
    An ordered column's coordinates say "at least this high", which keeps neighbouring bands close.
    """

    def __init__(self, counts: Ints, ordered: bool) -> None:
        self.shares = (counts + 1e-3) / (counts + 1e-3).sum()
        if ordered:
            steps = np.arange(len(counts)) if len(counts) <= _MOST_GROUPS else np.cumsum(self.shares) * _MOST_GROUPS
            group = np.unique(np.ceil(steps - 1e-9), return_inverse=True)[1]
        else:
            place = np.argsort(np.argsort(-counts, kind="stable"))
            common = np.count_nonzero(counts >= max(2, counts.sum() / 200))
            group = np.minimum(place, np.clip(common, 1, _MOST_GROUPS - 1))
        groups = max(int(group.max()) + 1, 2)
        corners = np.tri(groups, groups - 1, -1) if ordered else np.eye(groups)[:, 1:]
        centre = self.shares @ corners[group]
        corners -= centre
        corners /= np.sqrt(max((self.shares @ corners[group] ** 2).sum(), 0.02))
        self.points = corners[group]
        self.pooled = groups < len(counts)
        within_group = np.eye(groups)[:, group] * self.shares / np.bincount(group, self.shares)[group]
        self._to_levels = np.linalg.inv(np.column_stack([np.ones(groups), corners])) @ within_group

    def probabilities(self, points: Floats) -> Floats:
        """Turn points back into the chance of each level, as (rows, levels)."""
        raw = np.maximum(self._to_levels[0] + points @ self._to_levels[1:], 0) + 1e-3 * self.shares
        probabilities: Floats = raw / raw.sum(axis=1, keepdims=True)
        return probabilities
