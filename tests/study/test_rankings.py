"""Distances, tests, sums and the recommendation, on scores that are made up so that the answers are known."""

from dataclasses import replace

import numpy as np
import pytest

from eduamvm_core.charts.study import completeness_chart
from eduamvm_core.reports.study import conclusion, how_measured
from eduamvm_core.study import significance
from eduamvm_core.study.aggregation import by_model, by_table, deciding_context, recommend, summed
from eduamvm_core.study.design import StudyDesign
from eduamvm_core.study.models import Measure
from eduamvm_core.study.result import Context, Study
from tests.study.tables import data

METHODS = ("mean", "knn", "mf")
SCOPE = data().scope


def context(errors, doubts=(0, 0, 0), unit=1.0, table="a", model="gp"):
    """Each method is off a baseline of 10 by so much at the middle level. One seed in three is wild."""
    scores = 10 + np.array([0.8, 0.9, 1, 1.1, 1.5])[:, None, None] * np.column_stack([errors, doubts])
    seeds, baselines = np.array([scores, scores, scores + 99]), np.array([[10, 10], [10, 10], [0, 0]])
    return Context(replace(SCOPE, table=table), model, (), unit, baselines * unit, seeds * unit)


def study(*contexts):
    return Study(StudyDesign(methods=METHODS), contexts, ())


def test_a_distance_is_a_median_over_seeds_and_then_levels_whichever_side_of_the_baseline():
    assert context([3, -2, 1]).distances(Measure.RMSE) == pytest.approx([3, 2, 1])


def test_uncertainty_breaks_a_tie_in_error():
    tied = study(context([3, 1, 1.05], doubts=[0, 2, 1]))
    assert (recommend(tied).method, recommend(tied).level_with) == ("mf", ("knn",))
    assert "ties with KNN" in conclusion(tied)


def test_uncertainty_does_not_outweigh_a_clear_lead_in_error():
    assert recommend(study(context([3, 1, 1.5], doubts=[0, 2, 1]))).method == "knn"


def test_a_lead_that_may_be_luck_is_called_so():
    def words(errors):
        one = context(errors)
        return how_measured(replace(study(one), rankings=(significance.tested_ranking(one, Measure.RMSE, METHODS),)))

    assert "may be luck" in words([1.1, 1, 1.2])
    assert "may be luck" not in words([9, 1, 3])


def test_a_table_of_prices_counts_no_more_than_any_other():
    prices, others = context([3, 2, 1], unit=1e5), context([3, 1, 4], table="b")
    both = study(prices, others, context([1, 1, 1], model="catboost", table="b"))
    assert summed([prices, others], Measure.RMSE) == pytest.approx([6, 3, 5])
    assert deciding_context(both) is others
    assert [len(group) for group in by_table(both)] == [1, 2]
    assert [len(group) for group in by_model(both)] == [2, 1]


def test_only_methods_that_are_well_apart_differ_significantly():
    ranking = significance.tested_ranking(context([9, 1, 1.05]), Measure.RMSE, METHODS)
    assert ranking.p < significance.SIGNIFICANT
    assert {pair for pair, p in ranking.pairs.items() if p < 0.01} == {("knn", "mean"), ("mf", "mean")}


def test_methods_that_score_alike_do_not_differ():
    ranking = significance.tested_ranking(context([1, 1, 1]), Measure.UNCERTAINTY, METHODS)
    assert {ranking.p, *ranking.pairs.values()} == {1}


def test_a_chart_sets_each_method_against_completeness_with_the_recommended_one_first():
    one = context([3, 1, 2])
    best, *_, baseline = completeness_chart(study(one), one, Measure.RMSE).axes[0].lines
    assert best.get_label() == "KNN"
    assert best.get_xydata()[[0, -1]] == pytest.approx(np.array([[0.9, 10.8], [0.5, 11.5]]))
    assert baseline.get_ydata()[0] == 10
