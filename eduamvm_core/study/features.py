"""Boruta's four best features (Kursa and Rudnicki, 2010). As in the paper, they are chosen once, before any split."""

import warnings
from typing import Any

import numpy as np

from eduamvm_core.base.messages import msg
from eduamvm_core.base.progress import SILENT, Progress
from eduamvm_core.study.data import StudyData
from eduamvm_core.study.design import SELECTED

_TREES = 50
_DEPTH = 6
_ROUNDS = 20


def best_features(data: StudyData, seed: int, progress: Progress = SILENT) -> list[int]:
    """Return the positions of Boruta's best features in `data.features`, best first."""
    from boruta import BorutaPy
    from sklearn.ensemble import RandomForestClassifier, RandomForestRegressor

    kind: Any = RandomForestClassifier if data.scope.categorical else RandomForestRegressor

    class Forest(kind):  # type: ignore[misc]
        def fit(self, *arrays: object) -> object:
            progress.report(0, msg("Choosing the four best features"))  # Boruta has no way to be stopped
            return super().fit(*arrays)

    boruta = BorutaPy(Forest(max_depth=_DEPTH, max_features="sqrt"), _TREES, max_iter=_ROUNDS, random_state=seed)
    with warnings.catch_warnings(action="ignore", category=RuntimeWarning):  # of the features that it has rejected
        boruta.fit(np.column_stack([column.values for column in data.features.columns]), data.target)
    # Every confirmed feature has rank 1, so their importance over the rounds decides among them.
    importance = np.nansum(boruta.importance_history_, axis=0)
    return [int(j) for j in np.lexsort((-importance, boruta.ranking_))[:SELECTED]]
