"""The mean and the median: the baselines that any other method has to beat."""

import numpy as np

from eduamvm_core.base.messages import msg
from eduamvm_core.methods.contract import Estimates, Method, Query
from eduamvm_core.methods.training import Training


class Mean(Method):
    """Estimates every blank as the column's mean, or as the shares of its levels."""

    id = "mean"
    label = msg("Mean")
    about = msg("Gives everyone the column's average, or its commonest answer.")
    most_rows = None

    def __init__(self, training: Training, target: int) -> None:
        super().__init__(training, target)
        levels = training.coordinates.get(target)
        self._answer = levels.shares if levels else np.array([self._centre()])

    def estimate(self, query: Query) -> Estimates:
        return Estimates(np.tile(self._answer, (len(query.values), 1)))

    def _centre(self) -> float:
        return float(np.nanmean(self.training.values[:, self.target]))


class Median(Mean):
    """Estimates every blank as the column's median, or as the shares of its levels."""

    id = "median"
    label = msg("Median")
    about = msg("Gives everyone the column's middle value, or its commonest answer.")

    def _centre(self) -> float:
        return float(np.nanmedian(self.training.values[:, self.target]))


AVERAGES = (Median.id, Mean.id)  # the methods that need no other column
