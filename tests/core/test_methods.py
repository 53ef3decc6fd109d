"""The contract that every method in the registry keeps. The tables are small, since some methods are slow."""

from functools import cache

import numpy as np
import pandas as pd
import pytest

from eduamvm_core.imputation.engine import Engine
from eduamvm_core.methods.contract import Query
from eduamvm_core.methods.registry import METHODS
from eduamvm_core.settings import Settings
from tests.core.tables import PAPER_COLUMNS, applicants, blanked, filled, mixed, profiled, with_gaps

pytestmark = pytest.mark.parametrize("method", METHODS)

TRUTH = mixed(70)
GAPPY = with_gaps(TRUTH, columns=["GPA", "Credits", "Parental income", "Housing", "Motivation"])
GAPPY = pd.concat([GAPPY, GAPPY[GAPPY.isna().any(axis=1)].head(3)], ignore_index=True)  # twins of three applicants


@cache
def result(method):
    return filled(GAPPY, method=method, estimate_all=True)


def assert_valid(table, known):
    numbers = table[PAPER_COLUMNS]
    assert table.notna().all(axis=None)
    assert ((numbers >= known[PAPER_COLUMNS].min()) & (numbers <= known[PAPER_COLUMNS].max())).all(axis=None)
    assert table["GPA"].equals(table["GPA"].round(2))
    assert (table["Credits"] % 1 == 0).all()
    assert (table["Parental income"] % 10_000 == 0).all()
    assert set(table["Housing"]) == {"Shared", "Rented", "Owned"}
    assert set(table["Motivation"]) == {"Low", "Medium", "High"}


def test_every_blank_gets_a_valid_value_and_known_cells_stay(method):
    table = result(method).table
    assert_valid(table, GAPPY)
    pd.testing.assert_frame_equal(table.mask(GAPPY.isna()), GAPPY)


def test_draws_are_valid_and_vary(method):
    first, second = result(method).drawn(2)
    assert_valid(first, GAPPY)
    assert not first.equals(second)


def test_identical_applicants_get_identical_fills(method):
    table = result(method).table
    assert table.duplicated().tail(3).all()


def test_order_header_case_and_the_unit_of_money_change_no_fill(method):
    other = GAPPY.sample(frac=1, random_state=3).iloc[:, ::-1].rename(columns=str.upper)
    other["PARENTAL INCOME"] /= 1000
    back = (
        filled(other, method=method, estimate_all=True).table.sort_index().iloc[:, ::-1].set_axis(GAPPY.columns, axis=1)
    )
    back["Parental income"] *= 1000
    pd.testing.assert_frame_equal(back, result(method).table)


def test_each_estimate_has_a_range_or_chances_and_a_reason(method):
    done = result(method)
    for row, j in np.argwhere(GAPPY.isna().to_numpy()):
        account = done.account(row, GAPPY.columns[j])
        assert account.method == method
        assert str(METHODS[method].label) in str(account.reason)
        if GAPPY.columns[j] in PAPER_COLUMNS:
            assert account.range[0] <= account.value <= account.range[1]
        else:
            assert account.chances[0][0] == account.value
            assert sum(chance for _, chance in account.chances) == pytest.approx(1, abs=0.02)


def test_reasons_name_only_cells_and_applicants_that_were_known(method):
    known = GAPPY.notna().to_numpy()
    for j, estimated in result(method).fills.estimated.items():
        assert known[estimated.rows[:, None], estimated.drivers][estimated.drivers >= 0].all()
        assert known[estimated.donors[estimated.donors >= 0], j].all()


def test_it_is_no_worse_than_the_mean_where_another_column_tells(method):
    rows = GAPPY.index[GAPPY["Credits"].isna()].intersection(TRUTH.index)
    true = TRUTH["Credits"][rows]
    error = np.abs(result(method).table["Credits"][rows] - true).mean()
    of_the_mean = np.abs(GAPPY["Credits"].mean() - true).mean()
    assert error < of_the_mean * (1.2 if method in ("mean", "median") else 1)


def test_an_estimate_depends_on_its_own_row_alone(method):
    engine = Engine(profiled(GAPPY), Settings())
    j = engine.position[GAPPY.columns.get_loc("GPA")]
    rows = engine.training.without(j, np.arange(12))
    together = engine.method(j, method).estimate(Query(rows)).values
    np.testing.assert_allclose(engine.method(j, method).estimate(Query(rows[5:6])).values, together[5:6], atol=1e-4)


def test_errors_on_known_cells_are_not_flattered(method):
    noise = pd.DataFrame(np.random.default_rng(0).normal(size=(80, 4)).round(3), columns=list("abcd"))
    engine = Engine(profiled(blanked(noise, range(8), "a")), Settings())
    j = engine.position[0]
    truth = engine.training.truth(j, engine.training.trial(j))
    assert np.sqrt(np.mean((engine.method(j, method).held_out - truth) ** 2)) > 0.9 * truth.std()


def test_ten_rows_with_a_constant_column_and_a_level_seen_once_are_enough(method):
    table = applicants(10).assign(Year=2024.0, Housing=np.array(["Rented"] * 9 + ["Owned"], object))
    table = blanked(blanked(table, [0, 1], "GPA", "Year"), [2], "Housing", "Parental income")
    done = filled(table, method=method, estimate_all=True).table
    assert done.notna().all(axis=None)
    assert (done["Year"] == 2024).all()
