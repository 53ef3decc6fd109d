"""Roughly how long a study will take, and how many rows keep a quick one quick."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from eduamvm_core.base.progress import SILENT, Progress
from eduamvm_core.profiling.profile import Profile
from eduamvm_core.study.data import StudyData, data_by_row_limit
from eduamvm_core.study.design import LEVELS, SELECTED, StudyDesign

QUICK = StudyDesign(seeds=2, feature_selection=False)
_QUICK_ROWS = (1000, 700, 500, 350, 250, 150)
_QUICK_SECONDS = 30.0  # half the minute that is promised, to allow for slower computers

# Seconds for one fill or one training, as multiples of the terms in `seconds_a_seed`. Fitted on one server core.
_SECONDS = {
    "tested": (0.007, 0.067, 0.052, 0.06, 0.007),
    "gain": (0.18, 0.047, 0.011, 0, 0),
    "miwae": (0.3, 0.032, 0.018, 0, 0.011),
    "catboost": (0.03, 0.008, 0.002, 0, 0.011),
    "gp": (0.015, 0, 0.006, 0, 0.048),
}
_SECONDS_OF_OTHERS = (0.001, 0.002, 0.004, 0.002, 0.002)
_SECONDS_TO_START = 4.0


def quick_study_data(profile: Profile, target: str, table: str = "", progress: Progress = SILENT) -> StudyData:
    """Choose as many rows as a quick study has time for: fewer of a wide table, or for many classes."""
    for data in data_by_row_limit(profile, target, _QUICK_ROWS, table, progress):
        if estimated_seconds(data, QUICK) <= _QUICK_SECONDS:
            break
    return data


def kept_quick(design: StudyDesign, tables: Sequence[StudyData]) -> StudyDesign:
    """Cut the design to one seed, where even the fewest rows take too long."""
    slow = any(estimated_seconds(data, design) > _QUICK_SECONDS for data in tables)
    return replace(design, seeds=1) if slow else design


def estimated_seconds(data: StudyData, design: StudyDesign) -> float:
    """Estimate how long the whole study of one table will take."""
    features = len(data.features.columns)
    arms = [range(features), range(SELECTED)] if design.selects_among(features) else [range(features)]
    return _SECONDS_TO_START + design.seeds * sum(seconds_a_seed(data, columns, design) for columns in arms)


def seconds_a_seed(data: StudyData, columns: Sequence[int], design: StudyDesign) -> float:
    """Estimate how long one seed will take on these columns."""
    rows = data.scope.rows / 1000
    width = float(np.clip([len(data.features.columns[j].reading.levels) - 1 for j in columns], 1, 11).sum()) / 10
    terms = np.array([1, width, rows * width, rows * width * len(columns) / 10, rows**3])
    filling = sum(terms @ _SECONDS.get(method, _SECONDS_OF_OTHERS) for method in design.methods)
    training = sum(terms @ _SECONDS[model] * _slower_by(data, model) for model in design.models)
    return float(len(LEVELS) * (filling + len(design.methods) * training))


def _slower_by(data: StudyData, model: str) -> float:
    """A Gaussian process iterates to classify, and from three classes on, once for each."""
    if not data.scope.categorical:
        return 1
    classes = int(data.target.max()) + 1
    return 2.5 * (classes if classes > 2 else 1) if model == "gp" else 0.8 + classes / 4
