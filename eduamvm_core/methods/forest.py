"""Extremely randomised trees (Geurts, Ernst and Wehenkel, 2006), with the regression's estimate as one more column."""

import numpy as np

from eduamvm_core.base.arrays import Floats
from eduamvm_core.base.messages import msg
from eduamvm_core.methods.contract import Query
from eduamvm_core.methods.joint import Linear
from eduamvm_core.methods.regression import Refinement
from eduamvm_core.methods.training import Training

_ROUNDS = 5
_TREES_A_ROUND = 4  # each leaves out its own quarter of the rows, so every row gets honest estimates
# Trees cannot extend a trend, but learn steps best from the raw values. Giving them half the trend gets both.
_TREND = 0.5


class Forest(Refinement):
    """Corrects the regression's estimate by extremely randomised trees."""

    id = "forest"
    label = msg("Forest")
    about = msg("Averages many decision trees, which can follow steps and combinations of columns.")

    def __init__(self, training: Training, target: int) -> None:
        from sklearn import config_context
        from sklearn.tree import ExtraTreeRegressor

        super().__init__(training, target)
        features, trend = _features(self.regression.unseen), _TREND * self.regression.unseen.points
        left, self.unseen = self.regression.truth - trend, trend.copy()
        random = np.random.RandomState(training.seed)
        self._trees = []
        with config_context(skip_parameter_validation=True):
            for _ in range(_ROUNDS):
                quarter = random.permutation(len(left)) % _TREES_A_ROUND
                for out in quarter == np.arange(_TREES_A_ROUND)[:, None]:
                    learner = ExtraTreeRegressor(min_samples_leaf=3, max_features=0.35, random_state=random)
                    tree = learner.fit(features[~out], left[~out], check_input=False).tree_
                    self.unseen[out] += tree.predict(features[out]).reshape(-1, left.shape[1]) / _ROUNDS
                    self._trees.append(tree)

        gain = np.sum([tree.compute_feature_importances(normalize=False) for tree in self._trees], axis=0)
        gain = np.maximum(gain, 0) + 1e-12
        self.gain: Floats = gain / gain.sum()  # of each feature, then of each coordinate of the regression's estimate
        owner = np.delete(training.owner, training.span(target))
        by_column = np.bincount(owner, gain[: len(owner)], len(training.fields))
        self.relevance = by_column / by_column.sum()

    def refine(self, query: Query) -> Floats:
        linear = self.regression.linear(query)
        features = _features(linear)
        mean: Floats = np.mean([tree.predict(features) for tree in self._trees], axis=0)
        return mean.reshape(linear.points.shape) + _TREND * linear.points


def _features(linear: Linear) -> Floats:
    return np.hstack([linear.features, linear.points], dtype=np.float32)
