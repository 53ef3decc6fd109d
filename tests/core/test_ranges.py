"""Ranges, chances and draws mean what they say."""

import numpy as np
import pandas as pd
import pytest

from eduamvm_core.imputation.engine import Engine
from eduamvm_core.settings import Settings
from tests.core.tables import applicants, blanked, filled, mixed, profiled, with_gaps

INCOME = "Parental income"
SOME_METHODS = [None, "knn", "kmeans", "mice", "median"]


def two_incomes(rows=900):
    table = applicants(rows)
    return table.assign(Declared=(table[INCOME] * np.random.default_rng(1).normal(1, 0.03, rows)).round(-3))


@pytest.mark.parametrize("method", SOME_METHODS)
def test_nine_true_values_in_ten_are_inside_their_range(method):
    truth = applicants(1000)
    done = filled(with_gaps(truth, 0.3), method=method)
    assert 0.87 <= np.mean([done.coverage(name, truth) for name in ("GPA", INCOME)]) <= 0.94
    assert done.coverage("Dependants", truth) >= 0.87


@pytest.mark.parametrize("method", SOME_METHODS)
def test_ranges_hold_when_two_related_columns_are_always_blank_together(method):
    truth = two_incomes()
    done = filled(blanked(truth, range(250), INCOME, "Declared"), method=method, estimate_all=True)
    assert done.coverage(INCOME, truth) > 0.85


@pytest.mark.parametrize("method", [None, "knn", "mice"])
def test_a_range_is_wider_where_less_is_known(method):
    table = blanked(blanked(two_incomes(400), range(100), INCOME), range(50), "Declared")
    doubt = filled(table, method=method).estimated(INCOME).uncertainty
    widths = doubt.high - doubt.low
    assert widths[:50].mean() > 1.5 * widths[50:].mean()


def test_rows_entered_twice_do_not_vouch_for_each_other():
    truth = applicants(300)
    done = filled(pd.concat([with_gaps(truth, 0.2)] * 2, ignore_index=True))
    assert done.coverage(INCOME, pd.concat([truth] * 2)) > 0.8
    for table in (done.table, *done.drawn(1)):
        assert table.notna().all(axis=None)


def test_classmates_who_agree_in_everything_all_count():
    table = with_gaps(pd.concat([applicants(100)] * 4, ignore_index=True), 0.1)
    assert len(Engine(profiled(table), Settings()).training.values) == 400


def test_a_categorys_chances_are_as_often_right_as_they_claim():
    truth = mixed(900).drop(columns=INCOME)
    done = filled(with_gaps(truth, 0.4, ["Housing"]), estimate_all=True)
    housing = done.estimated("Housing")
    right = (done.table["Housing"] == truth["Housing"])[housing.rows].mean()
    assert housing.uncertainty.chances[:, 0].mean() == pytest.approx(right, abs=0.07)


def test_an_applicants_draws_move_together_and_spread_like_true_values():
    truth = two_incomes(400)
    done = filled(blanked(truth, range(100), INCOME, "Declared"), estimate_all=True)
    drawn = pd.concat([(table - done.table)[:100] for table in done.drawn(10)])
    assert drawn[INCOME].corr(drawn["Declared"]) > 0.8
    assert drawn[INCOME].std() == pytest.approx((truth - done.table)[INCOME][:100].std(), rel=0.25)


def test_draws_follow_the_seed_and_not_the_order_of_rows():
    table = with_gaps(mixed(60))
    done, backwards = filled(table, method="mice"), filled(table[::-1], method="mice")
    assert backwards.drawn(1)[0].sort_index().equals(done.drawn(1)[0])
    assert not done.drawn(1, seed=1)[0].equals(done.drawn(1)[0])
