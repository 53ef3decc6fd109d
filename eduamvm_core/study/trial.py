"""One seed's split of a table: damage the training rows, fill them, train on them, and score on the test rows."""

from dataclasses import replace

import numpy as np
from msgspec import structs

from eduamvm_core.base.arrays import Floats
from eduamvm_core.base.progress import SILENT, Progress
from eduamvm_core.base.status import Status
from eduamvm_core.imputation.encoding import Encoding
from eduamvm_core.imputation.engine import Engine
from eduamvm_core.imputation.filling import fill_values
from eduamvm_core.methods.training import Training
from eduamvm_core.profiling.profile import Profile
from eduamvm_core.selection.rules import plan_by_rules
from eduamvm_core.selection.tested import tested
from eduamvm_core.settings import Settings, Strategy
from eduamvm_core.study.data import StudyData
from eduamvm_core.study.design import TRAINING_SHARE
from eduamvm_core.study.models import MODELS, Task


class Trial:
    """One seed's split and masks, which every method and model meets alike."""

    def __init__(self, data: StudyData, columns: list[int], settings: Settings, seed: int) -> None:
        random = np.random.default_rng([settings.seed, seed])
        order = random.permutation(len(data.target))
        if data.scope.categorical:  # one of each class goes first, so that the models meet them all
            first = np.unique(data.target[order], return_index=True)[1]
            order = np.concatenate([order[first], np.delete(order, first)])
        train, test = np.split(order, [round(TRAINING_SHARE * len(order))])
        features = Profile(tuple(data.features.columns[j] for j in columns))
        self._data, self._rows, self._train = data, (train, test), features.of_rows(train)
        # The methods are compared as they are, so the user's own choices of method play no part.
        own = {name: structs.replace(column, method=None) for name, column in settings.columns.items()}
        self._settings = structs.replace(settings, columns=own, fill_empty_rows=True, seed=int(random.integers(2**31)))
        # Each cell's turn to be hidden: a level hides what the one before did, and more.
        self._turns = np.array([random.permutation(len(train)) for _ in data.features.columns])[columns]

        # The models see standardised numbers and indicators of levels, on the undamaged training rows' scale.
        self._encoding = encoding = Encoding(self._train)
        self._space = Training(encoding.standardise(encoding.matrix(self._train)), encoding.fields, 0)
        self._test = self._points([column.values[test] for column in features.columns])

    def baseline(self, models: tuple[str, ...]) -> list[list[float]]:
        """Score the models on the undamaged training rows."""
        return self.scores([column.values for column in self._train.columns], models)

    def damaged(self, share: float) -> Engine:
        """An engine that knows only the training features, less a random `share` of each column."""
        columns, severity = [], self._settings.rules.severity(share)
        for column, turns in zip(self._train.columns, self._turns, strict=True):
            hidden = turns < round(share * len(turns))
            values, states = np.where(hidden, np.nan, column.values), np.where(hidden, Status.BLANK, column.states)
            columns.append(replace(column, values=values, states=states, severity=severity, waits=None))
        return Engine(Profile(tuple(columns)), self._settings)

    def filled(self, engine: Engine, method: str, progress: Progress = SILENT) -> list[Floats]:
        """Return each column as filling with this method or strategy would leave it."""
        plan = plan_by_rules(engine.profile, filling_with(self._settings, method))
        columns = [column.values.copy() for column in engine.profile.columns]
        for j, (rows, values) in fill_values(engine, plan, engine.encoded, tested, progress)[1].items():
            columns[j][rows] = values
        return columns

    def scores(self, columns: list[Floats], models: tuple[str, ...]) -> list[list[float]]:
        """Train each model on these columns and score it on the test rows, as (model, measure)."""
        (train, test), target = self._rows, self._data.target
        categorical, seed = self._data.scope.categorical, self._settings.seed
        task = Task(self._points(columns), target[train], self._test, target[test], categorical, seed)
        return [MODELS[model].score(task) for model in models]

    def _points(self, columns: list[Floats]) -> Floats:
        values = self._encoding.standardise(np.column_stack([columns[j] for j in self._encoding.columns]))
        return np.nan_to_num(self._space.embed(values))  # the rules leave blank a column that shows only ticks


def filling_with(settings: Settings, method: str) -> Settings:
    """The settings under which a fill uses this method, or this strategy."""
    if method in tuple(Strategy):
        return structs.replace(settings, strategy=Strategy(method), method=None)
    return structs.replace(settings, method=method)
