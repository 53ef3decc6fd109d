import numpy as np
import pandas as pd
import pytest
from scipy.stats import wilcoxon

from eduamvm_core.base.errors import UserError
from eduamvm_core.base.palette import LIGHT
from eduamvm_core.base.progress import Cancelled, Progress
from eduamvm_core.charts.evaluation import degradation_chart, radar_chart
from eduamvm_core.charts.figures import new_figure, save_figure
from eduamvm_core.evaluation.experiment import evaluate
from eduamvm_core.evaluation.masking import Masking, Scenario, draw_mask
from eduamvm_core.evaluation.result import MAE, MAPE, RMSE, Design
from eduamvm_core.evaluation.significance import holm
from eduamvm_core.reports.evaluation import conclusion, evaluation_tables, how_measured
from eduamvm_core.settings import Settings
from tests.core.tables import applicants, mixed, profiled, with_gaps

METHODS = ("published", "knn", "mice", "mean")


def evaluated(table, repeats=2, methods=METHODS, **design):
    return evaluate(profiled(table), Settings(), Design(repeats, methods, **design))


@pytest.fixture(scope="module")
def evaluation():
    return evaluated(with_gaps(mixed(120), 0.05), repeats=8)


def test_errors_are_in_each_columns_own_units_and_pooled_without_them(evaluation):
    of_the_mean = evaluation.by_column()[1, METHODS.index("mean")]
    np.testing.assert_allclose(of_the_mean[:5, RMSE], applicants(120).std(), rtol=0.15)
    np.testing.assert_allclose(evaluation.pooled()[:, METHODS.index("mean"), [RMSE, MAE]], 1, atol=0.12)


def test_mape_leaves_out_zeros_and_categories(evaluation):
    assert np.isfinite(evaluation.by_column()[..., :5, MAPE]).all()
    assert np.isnan(evaluation.by_column()[..., 5:, MAPE]).all()
    assert np.flatnonzero(evaluation.zeros[1]).tolist() == [3]


def test_the_change_is_signed(evaluation):
    low, high = evaluation.pooled()[..., RMSE]
    np.testing.assert_allclose(evaluation.change(), 100 * (high / low - 1))


def test_every_method_meets_the_same_masks(evaluation):
    # With few gaps the rules give GPA to KNN.
    np.testing.assert_array_equal(evaluation.errors[0, 0, :, 1], evaluation.errors[0, 1, :, 1])
    alone = evaluated(with_gaps(mixed(120), 0.05), methods=("mean",))
    np.testing.assert_allclose(alone.errors[:, 0], evaluation.errors[:, 3, :2])


def test_tests_are_wilcoxons_with_holms_correction(evaluation):
    test = next(t for t in evaluation.tests if (t.scenario, t.against) == ("low", "mean"))
    errors = evaluation.pooled_repeats()[0, ..., RMSE]
    assert (test.p, test.effect) == (wilcoxon(errors[0], errors[3]).pvalue, 1)
    np.testing.assert_allclose(holm(np.array([0.04, 0.01, 0.03])), [0.06, 0.03, 0.06])


def test_the_order_of_rows_and_columns_changes_no_error():
    table = with_gaps(mixed(60))
    np.testing.assert_allclose(evaluated(table.iloc[::-1, ::-1]).errors[..., ::-1, :], evaluated(table).errors)


@pytest.mark.parametrize("copies", [1, 2])
def test_nothing_leaks_so_noise_cannot_be_predicted(copies):
    noise = with_gaps(pd.DataFrame(np.random.default_rng(0).normal(size=(100, 3)).round(2), columns=list("abc")))
    evaluation = evaluated(pd.concat([noise] * copies), 3, ("tested", "mean"))
    tested, mean = evaluation.pooled()[..., RMSE].mean(axis=0)
    assert tested > 0.97 * mean
    assert "no method" in conclusion(evaluation)


def test_best_tested_beats_the_rules_where_columns_tell():
    assert conclusion(evaluated(applicants(100), 2, ("tested", "published", "mean"))).startswith("Best tested")


def test_masks_hide_the_papers_rates_and_may_follow_another_column():
    table = applicants(1000)[["GPA", "Parental income"]]
    at_random, dependent = (
        draw_mask(profiled(table), [0, 1], Scenario.HIGH, masking, np.random.default_rng(0)) for masking in Masking
    )
    assert [len(rows) for rows in dependent.values()] == [190, 280]
    rank = table["GPA"].rank(pct=True)
    assert rank[at_random[1]].mean() < 0.55 < rank[dependent[1]].mean()


def test_a_sample_is_said_to_be_one():
    assert "40 of the 120 rows" in how_measured(evaluated(applicants(120), most_rows=40))


def test_ten_rows_with_a_nearly_constant_column_can_be_evaluated():
    table = applicants(10).assign(Enrolled=["yes"] * 9 + ["no"])
    assert np.isfinite(evaluated(table, 12, ("published", "knn")).errors[..., RMSE]).all()


def test_a_table_with_nothing_to_hide_is_refused():
    with pytest.raises(UserError, match="enough"):
        evaluated(applicants(4))


def test_it_can_be_cancelled():
    def cancel(fraction, doing):
        raise Cancelled

    with pytest.raises(Cancelled):
        evaluate(profiled(applicants()), Settings(), Design(), Progress(cancel))


def test_the_charts_show_the_measured_figures(evaluation):
    bars = degradation_chart(evaluation).axes[0].patches
    np.testing.assert_allclose([bar.get_width() for bar in bars], evaluation.change())
    rings = [line for line in radar_chart(evaluation).axes[0].lines if not line.get_label().startswith("_")]
    errors = evaluation.pooled()[1]
    np.testing.assert_allclose([np.hypot(*ring.get_data())[:3] for ring in rings], errors / errors.max(axis=0))


def test_a_heading_stays_text_in_charts_and_tables(tmp_path):
    heading = "Fee $_$ <b>{paid}</b>"
    with new_figure(LIGHT) as figure:
        figure.suptitle(heading)
    save_figure(figure, tmp_path / "chart.svg")  # as a formula, it would not even parse
    assert "Fee $_$" in (tmp_path / "chart.svg").read_text()
    tables = evaluation_tables(evaluated(applicants(30).rename(columns={"GPA": heading})))
    assert heading in tables[1].as_text()


def test_a_quick_look_at_a_wide_table_scores_the_gappiest_columns_and_says_so():
    table = pd.DataFrame(np.random.default_rng(0).normal(50, 9, (60, 20)).round(1)).add_prefix("Mark ")
    table.iloc[:3, 4:] = np.nan
    result = evaluated(table, 1, ("knn", "mean"), most_rows=150)
    assert [column.name for column in result.columns] == list(table.columns[4:])
    assert "The 16 columns with most blanks" in how_measured(result)
