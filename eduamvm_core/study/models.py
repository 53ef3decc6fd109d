"""The models that are trained on the filled data, and how their predictions are scored."""

import warnings
from collections.abc import Callable
from dataclasses import dataclass
from enum import StrEnum

import numpy as np

from eduamvm_core.base.arrays import Floats
from eduamvm_core.base.errors import UserError
from eduamvm_core.base.messages import Message, listing, msg

_BOOSTING = {
    "iterations": 300,
    "learning_rate": 0.05,
    "depth": 4,
    "border_count": 32,
    "thread_count": 1,
    "logging_level": "Silent",
    "allow_writing_files": False,
    "allow_const_label": True,
}
_TUNING_ROWS = 250  # the kernel is tuned on so many, in cubic time, and then used with every row


class Measure(StrEnum):
    """What is measured of a model's predictions."""

    RMSE = "rmse"
    UNCERTAINTY = "uncertainty"
    ACCURACY = "accuracy"
    F1 = "f1"
    ENTROPY = "entropy"


def measures(categorical: bool) -> tuple[Measure, ...]:
    """Return the measures for a kind of target: the model's performance first, and its uncertainty last."""
    return (Measure.ACCURACY, Measure.F1, Measure.ENTROPY) if categorical else (Measure.RMSE, Measure.UNCERTAINTY)


@dataclass(frozen=True, eq=False)
class Task:
    """The rows that a model trains on, and those that it is scored on."""

    train: Floats
    train_target: Floats  # if categorical, it holds every class
    test: Floats
    test_target: Floats
    categorical: bool
    seed: int


@dataclass(frozen=True)
class Model:
    """A kind of model that the study trains."""

    label: Message
    predict: Callable[[Task], Floats]  # for each test row: the mean and standard deviation, or each class's chance

    def score(self, task: Task) -> list[float]:
        """Train on the task and score the predictions, in the order of `measures`."""
        from sklearn.metrics import f1_score

        predicted, truth = self.predict(task), task.test_target
        if not task.categorical:
            return [float(np.sqrt(np.mean((predicted[:, 0] - truth) ** 2))), float(predicted[:, 1].mean())]
        classes = predicted.argmax(axis=1)
        entropy = -(predicted * np.log2(np.maximum(predicted, 1e-12))).sum(axis=1).mean()
        return [float(np.mean(classes == truth)), float(f1_score(truth, classes, average="macro")), float(entropy)]


def _catboost(task: Task) -> Floats:
    from catboost import CatBoostClassifier, CatBoostRegressor

    if np.ptp(task.train, axis=0).max() == 0:  # CatBoost refuses features that are all constant
        return _gaussian_process(task)
    if task.categorical:
        classifier = CatBoostClassifier(random_seed=task.seed, **_BOOSTING)
        return np.asarray(classifier.fit(task.train, task.train_target.astype(int)).predict_proba(task.test))
    centre, spread = task.train_target.mean(), task.train_target.std() or 1.0
    regressor = CatBoostRegressor(loss_function="RMSEWithUncertainty", random_seed=task.seed, **_BOOSTING)
    regressor.fit(task.train, (task.train_target - centre) / spread)
    mean, variance = regressor.predict(task.test, prediction_type="RMSEWithUncertainty", thread_count=1).T
    return np.column_stack([centre + spread * mean, spread * np.sqrt(variance)])


def _gaussian_process(task: Task) -> Floats:
    """The kernel is tuned afresh for each fill: with the baseline's, the model could not notice the damage."""
    from sklearn.exceptions import ConvergenceWarning
    from sklearn.gaussian_process import GaussianProcessClassifier, GaussianProcessRegressor
    from sklearn.gaussian_process.kernels import RBF, ConstantKernel, WhiteKernel

    kernel = ConstantKernel(1.0, (1e-2, 1e2)) * RBF(np.sqrt(task.train.shape[1]), (0.3, 1e3))
    few = task.train[:_TUNING_ROWS], task.train_target[:_TUNING_ROWS]
    with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):  # a bound is a fine place to stop
        if task.categorical:
            # Many classes have a kernel each, and the final fit takes only one.
            tuned = GaussianProcessClassifier(kernel).fit(*few).kernel_.theta.reshape(-1, kernel.n_dims).mean(axis=0)
            classifier = GaussianProcessClassifier(kernel.clone_with_theta(tuned), optimizer=None)
            return np.asarray(classifier.fit(task.train, task.train_target).predict_proba(task.test))
        kernel = GaussianProcessRegressor(kernel + WhiteKernel(0.2, (1e-3, 10)), normalize_y=True).fit(*few).kernel_
    regressor = GaussianProcessRegressor(kernel, optimizer=None, normalize_y=True).fit(task.train, task.train_target)
    return np.column_stack(regressor.predict(task.test, return_std=True))


MODELS = {"catboost": Model(msg("CatBoost"), _catboost), "gp": Model(msg("Gaussian process"), _gaussian_process)}


def model_by_id(name: str) -> Model:
    """Return the model with this id, or raise a `UserError` that lists them all."""
    if name not in MODELS:
        raise UserError(msg("There is no model “{name}”. The models are {all}.", name=name, all=listing(MODELS)))
    return MODELS[name]
