"""What the study's imputers can do beyond the contract that every method keeps."""

from functools import cache

import numpy as np
import pandas as pd
import pytest

from eduamvm_core.imputation.engine import Engine
from eduamvm_core.methods.contract import Query
from eduamvm_core.settings import Settings
from tests.core.tables import filled, profiled, with_gaps
from tests.study.tables import marks

IMPUTERS = ["mice-knn", "mf", "svd", "gain", "miwae"]
TRUTH = marks(400)
GAPPY = with_gaps(TRUTH, 0.25, columns=["Maths", "Art", "Law", "Music"])


@cache
def result(method):
    return filled(GAPPY, method=method)


def error(table, truth, column):
    return np.sqrt(np.mean((table[column] - truth[column]) ** 2))


@pytest.mark.parametrize("method", IMPUTERS)
def test_it_recovers_structure_that_the_mean_cannot(method):
    for column in ("Maths", "Art"):
        assert error(result(method).table, TRUTH, column) < 0.65 * error(result("mean").table, TRUTH, column)


@pytest.mark.parametrize("method", IMPUTERS)
def test_about_nine_in_ten_true_values_are_within_their_ranges(method):
    assert 0.82 < np.mean([result(method).coverage(name, TRUTH) for name in ("Maths", "Art", "Law", "Music")]) < 0.97


@pytest.mark.parametrize("method", IMPUTERS[1:])  # neighbours really are chosen by every column, noise included
def test_reasons_name_the_columns_that_tell_and_not_the_noise(method):
    first = GAPPY.columns[result(method).estimated("Maths").drivers[:, 0]]
    assert first.isin(["Art", "Law", "Music", "Final"]).mean() > 0.6


@pytest.mark.parametrize("method", ["mice-knn", "miwae"])
def test_it_follows_a_curve_that_no_straight_line_can(method):
    random = np.random.default_rng(0)
    x = random.uniform(-2, 2, 400)
    truth = pd.DataFrame({"a": x, "b": -x, "c": x**2, "d": x**3}).add(random.normal(0, 0.1, (400, 4))).round(2)
    gappy = with_gaps(truth, 0.25, columns=["c"])
    assert error(filled(gappy, method=method).table, truth, "c") < 0.4 * error(gappy.fillna(gappy.mean()), truth, "c")


def test_a_column_known_only_beyond_the_sample_is_still_learned(monkeypatch):
    engine = Engine(profiled(with_gaps(TRUTH, 0.85, columns=["Maths"])), Settings())
    j = engine.position[0]
    method = engine.method(j, "mice-knn")
    monkeypatch.setattr(method.model, "most_rows", 2)
    assert method.estimate(Query(engine.training.without(j, np.arange(50)))).values.std() > 0.5
