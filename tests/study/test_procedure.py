"""The paper's procedure, and resuming it."""

from dataclasses import replace

import numpy as np
import pytest

from eduamvm_core.base.progress import Cancelled, Progress
from eduamvm_core.settings import LEAVE_BLANK, Settings
from eduamvm_core.study import models
from eduamvm_core.study.design import LEVELS
from eduamvm_core.study.experiment import run_study
from eduamvm_core.study.models import Measure, Model
from eduamvm_core.study.trial import Trial
from tests.core.tables import settings_for
from tests.study.tables import SMALL, awarded, data, marks


@pytest.fixture
def tasks(monkeypatch):
    """What the model is given, each time. It predicts from its features, and costs nothing."""
    seen = []

    def predict(task):
        seen.append(task)
        return np.column_stack([task.test.sum(axis=1) + task.train.std(), np.full(len(task.test), task.train.std())])

    monkeypatch.setitem(models.MODELS, "gp", Model(models.MODELS["gp"].label, predict))
    return seen


def scores(design=SMALL, table=None, **options):
    return run_study([data(table)], Settings(), design, **options).contexts[0].scores


def interrupt(design=SMALL, table=None):
    def listen(fraction, doing):
        if fraction > 0.65:
            raise Cancelled

    with pytest.raises(Cancelled):
        scores(design, table, progress=Progress(listen))


def test_only_training_features_are_damaged_and_by_each_levels_share(tasks):
    scores()
    whole, *damaged = tasks
    assert (len(whole.train), len(whole.test)) == (56, 24)
    for task in damaged:
        for part in ("test", "test_target", "train_target"):
            np.testing.assert_array_equal(getattr(task, part), getattr(whole, part))
    assert [np.mean(task.train != whole.train) for task in damaged[::2]] == pytest.approx(LEVELS, abs=0.015)


def test_fills_know_nothing_of_the_target_or_the_test_rows():
    def fills(found):
        trial = Trial(found, list(range(6)), Settings(), 0)
        return trial, trial.filled(trial.damaged(0.3), "mice")

    found = data()
    trial, before = fills(found)
    for column in found.features.columns:
        column.values[trial._rows[1]] += 50
    np.testing.assert_array_equal(fills(replace(found, target=found.target[::-1]))[1], before)


@pytest.mark.parametrize("method", ["tested", "published", "knn"])
def test_a_users_own_choice_for_a_column_plays_no_part(method):
    trial = Trial(data(), list(range(6)), settings_for("Maths", method=LEAVE_BLANK), 0)
    assert not np.isnan(trial.filled(trial.damaged(0.5), method)).any()


def test_both_models_learn_and_the_mean_disturbs_them_more_than_a_regression(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    found = data(marks(120))
    study = run_study([found], Settings(), replace(SMALL, models=("catboost", "gp")))
    for context in study.contexts:
        assert 0 < context.baseline(Measure.RMSE) < 0.4 * found.target.std()
        assert 0 < context.baseline(Measure.UNCERTAINTY) < 0.4 * found.target.std()
    for measure in study.measures:
        assert study.ranked(study.contexts[1].distances(measure))[0][0] == "mice"
    assert not [path for path in tmp_path.rglob("*") if path.name != "cache"]  # no stray file, and no checkpoint


@pytest.mark.parametrize("model", ["catboost", "gp"])
def test_a_class_seen_once_is_scored_like_any_other(model):
    table = awarded()
    table.loc[0, "Awarded"] = "Deferred"
    [[accuracy, f1, entropy]] = Trial(data(table, "Awarded"), list(range(6)), Settings(), 0).baseline((model,))
    assert accuracy > 0.8
    assert f1 > 0.8
    assert 0 < entropy < np.log2(3)


def test_an_interrupted_study_goes_on_where_it_stopped_to_the_same_result(tasks, cache):
    whole, work = scores(), len(tasks)
    interrupt()
    [checkpoint] = cache.iterdir()
    assert not any(name in checkpoint.read_text() for name in marks().columns)
    tasks.clear()
    np.testing.assert_array_equal(scores(), whole)
    assert 0 < len(tasks) < work / 2


@pytest.mark.parametrize("change", ["cell", "design", "damage"])
def test_a_checkpoint_that_does_not_fit_is_ignored(tasks, cache, change):
    interrupt()
    table, design = marks(), replace(SMALL, methods=("mean", "knn")) if change == "design" else SMALL
    table.loc[0, "Art"] += change == "cell"
    if change == "damage":
        next(cache.iterdir()).write_text('{"all/0')
    tasks.clear()
    scores(design, table)
    assert len(tasks) == 11


def test_a_kept_study_can_be_given_more_seeds(tasks, tmp_path):
    first = scores(keep_in=tmp_path)
    both = scores(replace(SMALL, seeds=2), keep_in=tmp_path)
    assert len(tasks) == 22
    np.testing.assert_array_equal(both[:1], first)
    assert (both[0] != both[1]).all()


def test_a_cache_that_cannot_be_written_does_not_stop_the_study(tasks, cache):
    cache.write_text("a file where the folder should be")
    assert np.isfinite(scores()).all()
