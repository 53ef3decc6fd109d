"""K-Means with the paper's 3 clusters and 300 iterations.

Blanks start at the column means. Then: cluster, fill each blank from its centroid, and repeat until stable.
"""

import numpy as np

from eduamvm_core.base.arrays import Bools, Floats, Ints
from eduamvm_core.base.messages import msg
from eduamvm_core.methods.contract import Estimates, Method, Query
from eduamvm_core.methods.training import Training

CLUSTERS = 3
ITERATIONS = 300
_USUAL = 2.0  # standard deviations


class KMeans(Method):
    """Estimates a blank as the centroid of the row's cluster."""

    id = "kmeans"
    label = msg("K-Means")
    about = msg("Sorts applicants into three groups, and gives each its group's average.")

    def estimate(self, query: Query) -> Estimates:
        training = self.training
        centroids = training.once(_centroids)
        points = training.embed(query.values)
        nearest = _nearest(np.nan_to_num(points), ~np.isnan(points), centroids)
        # A cell counts as far as it is nearer to its own group than to the groups on average.
        margin = (points - centroids.mean(axis=0)) ** 2 + centroids.var(axis=0) - (points - centroids[nearest]) ** 2
        influence = np.maximum(training.by_column(np.nan_to_num(margin)), 0)
        return Estimates(training.answer(self.target, centroids[nearest, training.span(self.target)]), influence)


def _centroids(training: Training) -> Floats:
    from sklearn.cluster import kmeans_plusplus

    points = training.embed(training.sample)
    present, filled = (~np.isnan(points)).astype(float), np.nan_to_num(points)
    centroids: Floats = kmeans_plusplus(filled, min(CLUSTERS, len(points)), random_state=training.seed)[0]
    nearest = _nearest(filled, np.ones_like(present), centroids)
    for _ in range(ITERATIONS):
        # Refilling blanks from a centroid again and again ends at the mean of the known cells, so go straight there.
        members = np.eye(len(centroids))[nearest].T
        centroids = members @ filled / np.maximum(members @ present, 1)
        before, nearest = nearest, _nearest(filled, present, centroids)
        if (before == nearest).all():
            break
    return centroids


def _nearest(filled: Floats, present: Floats | Bools, centroids: Floats) -> Ints:
    """A blank is taken to be somewhere usual, or it would draw applicants into the group of one millionaire."""
    unusual = (1.0 - present) @ np.maximum(centroids**2 - _USUAL**2, 0).T
    nearest: Ints = (present @ (centroids**2).T - 2 * filled @ centroids.T + unusual).argmin(axis=1)
    return nearest
