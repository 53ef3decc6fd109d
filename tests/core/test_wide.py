"""Large and wide tables: what is sampled, what is let go, and that the user is told."""

import pickle
from itertools import islice

import numpy as np
import pandas as pd
import pytest

from eduamvm_core import AdaptiveImputer
from eduamvm_core.dataset.frames import table_of
from eduamvm_core.imputation import column_groups, engine
from eduamvm_core.imputation.draws import plausible_values
from eduamvm_core.imputation.encoding import canonical_rows
from eduamvm_core.profiling.profiler import profile_table
from eduamvm_core.round.changes import fill_blanks
from eduamvm_core.settings import Settings
from tests.core.tables import applicants


@pytest.fixture(scope="module")
def twins():
    """Columns j and j + 60 are nearly equal, and unrelated to the rest. The first twenty have blanks."""
    random = np.random.default_rng(0)
    values = (np.tile(random.normal(50, 10, (150, 60)), 2) + random.normal(size=(150, 120))).round(2)
    truth = pd.DataFrame(values).add_prefix("Score ")
    truth["Score 0"] = np.where(truth["Score 0"] > 50, "Passed", "Failed")
    return truth, truth.mask(random.random(truth.shape) < 0.15 * (np.arange(120) < 20))


def test_each_column_of_a_very_wide_table_learns_from_its_relatives_and_says_so(twins):
    truth, gappy = twins
    profile = profile_table(table_of(gappy), Settings())
    assert len(profile.usable) > column_groups.WIDE
    fills = fill_blanks(profile, Settings(method="regression"))
    drawn = np.array([draw[5] for draw in islice(plausible_values(profile, fills, 0), 20)])
    for j in range(1, 20):
        estimated = fills.estimated[j]
        assert np.sqrt(np.mean((estimated.values - truth.iloc[estimated.rows, j]) ** 2)) < 3
        assert np.mean(estimated.drivers[:, 0] == j + 60) > 0.6
        assert "63 related columns" in str(fills.plan[j].why)
    assert 0.5 < drawn.std(axis=0).mean() < 4


def test_the_order_of_a_very_wide_tables_columns_changes_nothing(twins):
    gappy, imputer = twins[1], AdaptiveImputer(method="knn")
    backwards = imputer.fit_transform(gappy.iloc[::-1, ::-1]).iloc[::-1, ::-1]
    pd.testing.assert_frame_equal(imputer.fit_transform(gappy), backwards)


def test_a_method_that_samples_says_so():
    gappy = applicants(7000)
    gappy.loc[::50, "GPA"] = np.nan
    why = {method: str(AdaptiveImputer(method=method).fit(gappy).plan_["GPA"].why) for method in ("forest", "knn")}
    assert "sample of up to 6,000 rows" in why["forest"]
    assert "sample" not in why["knn"]


def test_the_sample_of_a_long_table_of_few_different_rows_is_fair():
    table = pd.DataFrame(np.random.default_rng(0).integers(0, 4, (30_000, 3)), columns=["Rooms", "Cars", "Siblings"])
    sample = table.iloc[canonical_rows(profile_table(table_of(table), Settings()))[:500]]
    assert len(sample.drop_duplicates()) == 64
    np.testing.assert_allclose(sample.mean(), 1.5, atol=0.1)


def test_methods_that_were_let_go_are_fitted_again_to_the_same_effect(monkeypatch):
    gappy = applicants(1200).mask(np.random.default_rng(0).random((1200, 5)) < 0.1)
    kept = AdaptiveImputer().fit(gappy)
    size = len(pickle.dumps(kept))
    monkeypatch.setattr(engine, "_KEPT_CELLS", 0)
    released = AdaptiveImputer()
    pd.testing.assert_frame_equal(released.fit_transform(gappy), kept.transform(gappy))
    assert len(pickle.dumps(released)) < size / 5
    assert released.plan_ == kept.plan_
    pd.testing.assert_frame_equal(released.transform(gappy[:50]), kept.transform(gappy[:50]))


def test_mice_stays_finite_where_a_column_has_fewer_known_cells_than_predictors():
    random = np.random.default_rng(0)
    gappy = pd.DataFrame(random.choice(list("abcdefgh"), (300, 25))).add_prefix("Answer ")
    gappy["Pool"] = ["Good", "Fair", "Poor"] * 2 + ["Good"] + [None] * 293
    assert AdaptiveImputer(method="mice").fit_transform(gappy).notna().all(axis=None)
