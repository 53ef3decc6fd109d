"""Kernel ridge regression on what the straight-line regression leaves over.

A few rows stand as landmarks (the Nyström method). The forest's gains say how much each column counts
in the kernel, and closed-form leave-one-out errors choose the penalty.
"""

import numpy as np

from eduamvm_core.base.arrays import Floats
from eduamvm_core.base.messages import msg
from eduamvm_core.methods.contract import Query
from eduamvm_core.methods.forest import Forest
from eduamvm_core.methods.joint import Linear
from eduamvm_core.methods.regression import Refinement
from eduamvm_core.methods.training import Training

_LANDMARKS = 128
_PENALTIES = np.array([0.03, 0.1, 0.3, 1, 3, 10, 30, 100])


class Curve(Refinement):
    """Corrects the regression's estimate by kernel ridge regression on its errors."""

    id = "curve"
    label = msg("Curved regression")
    about = msg("Bends the regression's straight lines where the known cells show a curve.")

    def __init__(self, training: Training, target: int) -> None:
        from scipy.linalg import eigh

        super().__init__(training, target)
        forest, linear = training.once(Forest, target), self.regression.unseen
        self.relevance = forest.relevance
        gain = forest.gain * np.repeat([1, 0.3], [linear.features.shape[1], linear.points.shape[1]])
        variance = np.maximum(np.hstack([linear.features, linear.points]).var(axis=0), 0.1)
        self._stretch = np.sqrt(gain / gain.sum() / variance)
        self._landmarks = self._spots(linear)[:_LANDMARKS]

        basis, left = self._basis(linear), self.regression.truth - linear.points
        prior = basis[:_LANDMARKS] + 1e-4 * np.eye(len(self._landmarks))
        spectrum, axes = eigh(basis.T @ basis, prior, check_finite=False)
        rotated = basis @ axes
        inverses = 1 / (np.maximum(spectrum, 0) + _PENALTIES[:, None])
        weights = inverses[:, :, None] * (rotated.T @ left)
        errors = (left - rotated @ weights) / (1 - inverses @ (rotated**2).T)[:, :, None]
        best = (errors**2).sum(axis=(1, 2)).argmin()
        self._weights: Floats = axes @ weights[best]
        self.unseen = self.regression.truth - errors[best]

    def refine(self, query: Query) -> Floats:
        linear = self.regression.linear(query)
        return linear.points + self._basis(linear) @ self._weights

    def _spots(self, linear: Linear) -> Floats:
        spots: Floats = np.hstack([linear.features, linear.points]) * self._stretch
        return spots

    def _basis(self, linear: Linear) -> Floats:
        spots = self._spots(linear)
        nearness = (
            spots @ self._landmarks.T - (spots**2).sum(axis=1)[:, None] / 2 - (self._landmarks**2).sum(axis=1) / 2
        )
        basis: Floats = np.exp(nearness)
        return basis
