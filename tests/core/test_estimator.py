import pickle
from decimal import Decimal

import numpy as np
import pandas as pd
import pytest
from sklearn.base import clone
from sklearn.exceptions import NotFittedError
from sklearn.linear_model import Ridge
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from eduamvm_core import AdaptiveImputer
from tests.core.tables import applicants, blanked, filled, mixed, settings_for, with_gaps

GAPPY = with_gaps(mixed(60))


@pytest.fixture(scope="module")
def fitted():
    return AdaptiveImputer().fit(GAPPY)


def test_it_runs_the_same_engine_and_transform_agrees_with_fit_transform(fitted):
    expected = filled(GAPPY, estimate_all=True).table
    pd.testing.assert_frame_equal(AdaptiveImputer().fit_transform(GAPPY), expected)
    pd.testing.assert_frame_equal(fitted.transform(GAPPY), expected)


TRUTH = mixed(40)
RICH = TRUTH["Parental income"] > TRUTH["Parental income"].median()
TYPED = {
    "Int64": TRUTH["Credits"].astype("Int64"),
    "UInt8": TRUTH["Dependants"].astype("UInt8"),
    "float32": TRUTH["GPA"].astype("float32"),
    "Float32": TRUTH["GPA"].astype("Float32"),
    "Float64": TRUTH["GPA"].astype("Float64"),
    "boolean": RICH.astype("boolean"),
    "booleans as objects": RICH.astype(object),
    "numbers as objects": TRUTH["GPA"].astype(object),
    "decimals": TRUTH["GPA"].map(lambda gpa: Decimal(str(gpa))),
    "numbers as text": TRUTH["GPA"].astype("string"),
    "string": TRUTH["Housing"].astype("string"),
    "object": TRUTH["Housing"],
    "category": TRUTH["Housing"].astype("category"),
    "category of numbers": (TRUTH["Semester"] ** 2).astype(int).astype("category"),
    "category of intervals": pd.qcut(TRUTH["GPA"], 3),
    "ordered category": TRUTH["Housing"].astype(pd.CategoricalDtype(["Shared", "Rented", "Owned"], ordered=True)),
}


@pytest.mark.parametrize("dtype", TYPED)
def test_dtypes_and_an_odd_index_are_kept_and_the_input_is_left_alone(dtype):
    table = TRUTH[["Semester", "Parental income"]].assign(Answer=TYPED[dtype].mask(TRUTH.index % 7 == 0))
    table.index = pd.Index(list("ab") * 20, name="twice")
    before = table.copy()
    done = AdaptiveImputer(method="knn").fit_transform(table)
    pd.testing.assert_frame_equal(table, before)
    assert done.notna().all(axis=None)
    assert done.dtypes.equals(table.dtypes)
    assert done.index.equals(table.index)
    known = table["Answer"].notna().to_numpy()
    assert done[known].equals(table[known])


def test_single_precision_does_not_add_decimals():
    done = AdaptiveImputer(method="mean").fit_transform(GAPPY.astype({"GPA": "Float32"}))
    assert all(len(str(gpa)) <= 4 for gpa in done["GPA"].to_numpy("float32"))


def test_the_order_of_an_ordered_category_is_used():
    imputer = AdaptiveImputer().fit(TRUTH.assign(Housing=TYPED["ordered category"]))
    levels = imputer._engine.profile.columns[5].reading.levels
    assert [level.label for level in levels] == ["Shared", "Rented", "Owned"]


@pytest.mark.parametrize("labels", [["a", "a", "b", "b", "c"], [0, 1, 2, 3, 4], [("x", i) for i in range(5)]])
def test_labels_may_repeat_or_not_be_text(labels):
    table = with_gaps(applicants(30)).set_axis(pd.Index(labels), axis=1)
    done = AdaptiveImputer(method="mice").fit(table).transform(table)
    assert done.columns.equals(table.columns)
    assert done.notna().all(axis=None)


def test_dates_names_and_infinity_pass_through():
    table = GAPPY.assign(Applied=pd.date_range("2026-01-01", periods=60), Name=[f"Made up {i}" for i in range(60)])
    table = blanked(table, [3], "Applied", "Name")
    table.loc[0, "GPA"] = np.inf
    done = AdaptiveImputer(method="knn").fit_transform(table)
    pd.testing.assert_frame_equal(done[["Applied", "Name"]], table[["Applied", "Name"]])
    assert done["GPA"][0] == np.inf
    assert done["GPA"][1:].between(2, 4).all()


def test_an_array_comes_back_as_an_array():
    array = with_gaps(applicants(30)).to_numpy()
    done = AdaptiveImputer(method="knn").fit_transform(array)
    assert isinstance(done, np.ndarray)
    assert not np.isnan(done).any()
    assert np.isnan(array).any()


def test_a_new_row_is_filled_the_same_alone_or_among_others(fitted):
    new = with_gaps(mixed(12, seed=5), 0.4)
    together = fitted.transform(new)
    assert together.notna().all(axis=None)
    for row in range(4):
        assert fitted.transform(new[row : row + 1]).iloc[0].tolist() == together.iloc[row].tolist()


def test_new_rows_may_bring_an_unseen_level_and_blanks_in_a_column_that_had_none(fitted):
    new = pd.DataFrame([{"Semester": None, "Credits": 126, "Housing": "Houseboat"}], columns=GAPPY.columns)
    done = fitted.transform(new).iloc[0]
    assert done["Housing"] == "Houseboat"
    assert done["Semester"] == 7
    assert done["Motivation"] in ("Low", "Medium", "High")


def test_columns_are_matched_by_name(fitted):
    pd.testing.assert_frame_equal(fitted.transform(GAPPY.iloc[:, ::-1]), fitted.transform(GAPPY))
    with pytest.raises(ValueError, match="GPA"):
        fitted.transform(GAPPY.drop(columns="GPA"))
    with pytest.raises(ValueError, match="differ"):
        fitted.transform(GAPPY[[*GAPPY.columns, "GPA"]])


def test_it_clones_and_pickles(fitted):
    imputer = AdaptiveImputer("published", random_state=7, settings=settings_for("GPA", method="median"))
    assert clone(imputer).get_params() == imputer.get_params()
    assert clone(imputer).fit(GAPPY).plan_["GPA"].method == "median"
    pd.testing.assert_frame_equal(pickle.loads(pickle.dumps(fitted)).transform(GAPPY), fitted.transform(GAPPY))


def test_it_sits_in_a_pipeline():
    truth = applicants(60)
    table = with_gaps(truth.drop(columns="Credits"))
    assert make_pipeline(AdaptiveImputer(), Ridge()).fit(table, truth["Credits"]).score(table, truth["Credits"]) > 0.9
    scaling = make_pipeline(AdaptiveImputer(method="knn"), StandardScaler()).set_output(transform="pandas")
    assert scaling.fit_transform(table).columns.equals(table.columns)
    assert scaling.get_feature_names_out().tolist() == table.columns.tolist()


@pytest.mark.parametrize("wrong", [{"strategy": "best"}, {"method": "magic"}])
def test_a_wrong_parameter_is_named(wrong):
    with pytest.raises(ValueError, match=next(iter(wrong.values()))):
        AdaptiveImputer(**wrong).fit(GAPPY)


def test_transform_needs_a_fit():
    with pytest.raises(NotFittedError):
        AdaptiveImputer().transform(GAPPY)
