import numpy as np
import pandas as pd
import pytest
from scipy.optimize import minimize
from scipy.stats import multivariate_normal

from eduamvm_core.diagnostics.little import LittlesTest, littles_statistic, littles_test
from eduamvm_core.reports.diagnostics import little_sentence
from tests.core.tables import applicants, profiled, with_gaps


def related(random, rows, columns=4):
    return random.normal(size=(rows, columns)) + random.normal(size=(rows, 1))


def test_the_statistic_is_littles_formula_at_the_likeliest_normal():
    random = np.random.default_rng(0)
    points = related(random, 80, 3)
    points[:, 1:][random.random((80, 2)) < 0.25] = np.nan
    groups = [
        (has, points[(~np.isnan(points) == has).all(axis=1)][:, has]) for has in np.unique(~np.isnan(points), axis=0)
    ]

    def normal(guess):
        root = np.zeros((3, 3))
        root[np.tril_indices(3)] = guess[3:]
        return guess[:3], root @ root.T

    def unlikeliness(guess):
        mean, covariance = normal(guess)
        return -sum(multivariate_normal.logpdf(own, mean[has], covariance[has][:, has]).sum() for has, own in groups)

    mean, covariance = normal(minimize(unlikeliness, [0, 0, 0, 1, 0, 1, 0, 0, 1]).x)
    gaps = [(len(own), own.mean(axis=0) - mean[has], covariance[has][:, has]) for has, own in groups]
    test = littles_statistic(points)
    assert test.statistic == pytest.approx(sum(n * d @ np.linalg.solve(s, d) for n, d, s in gaps), rel=1e-3)
    assert (test.patterns, test.freedom) == (4, 3 + 2 + 2 + 1 - 3)


def test_blanks_that_fall_by_chance_are_rejected_about_one_time_in_twenty():
    random, p = np.random.default_rng(1), []
    for _ in range(200):
        points = related(random, 150)
        p.append(littles_statistic(np.where(random.random(points.shape) < 0.15, np.nan, points)).p)
    assert 0.015 <= np.mean(np.array(p) < 0.05) <= 0.09
    assert 0.42 < np.mean(p) < 0.58


def test_blanks_that_follow_another_column_are_nearly_always_found():
    random, p = np.random.default_rng(2), []
    for _ in range(40):
        points = related(random, 200)
        points[random.random(200) < np.where(points[:, 0] > 0, 0.4, 0.05), 1] = np.nan
        p.append(littles_statistic(points).p)
    assert np.mean(np.array(p) < 0.05) >= 0.9


def test_one_very_rich_family_with_rare_blanks_does_not_decide_it():
    table = with_gaps(applicants(200), 0.1)
    table.loc[0] = [4, np.nan, np.nan, np.nan, 40_000_000]
    assert littles_test(profiled(table)).p > 0.05


def test_constant_and_repeated_columns_are_left_out():
    table = applicants(200).assign(Year=3.0, Fee=lambda own: own["Parental income"] / 100)
    assert littles_test(profiled(with_gaps(table))).columns == 5


@pytest.mark.parametrize(
    ("table", "why"),
    [
        (with_gaps(applicants(15), 0.1), "too few rows"),
        (with_gaps(applicants()[["Semester", "GPA"]]).assign(Semester=["a", "b"] * 60), "two columns of numbers"),
        (applicants().assign(Housing=pd.Series(["Owned", "Rented", None] * 40)), "no column of numbers has blanks"),
    ],
)
def test_it_says_why_it_cannot_be_run(table, why):
    result = littles_test(profiled(table))
    assert not isinstance(result, LittlesTest)
    assert why in little_sentence(result)
