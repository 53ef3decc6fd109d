"""A weighted average of the other methods, each trusted as far as it has earned on known cells (Breiman, 1996)."""

from functools import cached_property

import numpy as np

from eduamvm_core.base.arrays import Floats
from eduamvm_core.base.messages import msg
from eduamvm_core.methods.averages import Mean
from eduamvm_core.methods.contract import Estimates, Method, Query
from eduamvm_core.methods.curve import Curve
from eduamvm_core.methods.forest import Forest
from eduamvm_core.methods.regression import Regression
from eduamvm_core.methods.similar import Similar
from eduamvm_core.methods.training import Training
from eduamvm_core.methods.weighing import weigh

PARTS: tuple[type[Method], ...] = (Mean, Regression, Forest, Curve, Similar)


class Blend(Method):
    """Estimates by a weighted average of `PARTS`, weighted by their errors on known cells."""

    id = "blend"
    label = msg("Blend")
    about = msg("Mixes regression, a forest and similar applicants, each as far as it proves right on known cells.")
    most_rows = Forest.most_rows

    def __init__(self, training: Training, target: int) -> None:
        super().__init__(training, target)
        parts = [training.once(part, target) for part in PARTS]
        weights = weigh([part.held_out for part in parts], training.truth(target, training.trial(target)))
        self._parts = [part for part, weight in zip(parts, weights, strict=True) if weight]
        self._weights = weights[weights > 0]

    def estimate(self, query: Query) -> Estimates:
        each = [part.estimate(query) for part in self._parts]
        influence = np.zeros(query.values.shape)
        for weight, estimates in zip(self._weights, each, strict=True):
            influence += 0 if estimates.influence is None else weight * estimates.influence
        donors = next((estimates.donors for estimates in each if estimates.donors is not None), None)
        return Estimates(np.tensordot(self._weights, [estimates.values for estimates in each], 1), influence, donors)

    @cached_property
    def held_out(self) -> Floats:
        return np.tensordot(self._weights, [part.held_out for part in self._parts], 1)
