"""The EDU-AMVM paper's rules, methods and tables."""

import numpy as np
import pandas as pd
import pytest
from sklearn.experimental import enable_iterative_imputer  # noqa: F401
from sklearn.impute import IterativeImputer, KNNImputer

from eduamvm_core.evaluation.experiment import evaluate
from eduamvm_core.evaluation.result import Design
from eduamvm_core.imputation.engine import Engine
from eduamvm_core.imputation.filling import guess
from eduamvm_core.reports.evaluation import evaluation_tables
from eduamvm_core.settings import Rules, Settings, Strategy
from tests.core.tables import PAPER_COLUMNS, applicants, blanked, filled, like_the_paper, profiled, with_gaps

CATEGORIES = ["Academic"] * 3 + ["Socio-economic"] * 2
SHARES = {
    "low": ["6.67%", "8.00%", "9.67%", "13.33%", "15.00%"],
    "high": ["17.00%", "16.67%", "24.00%", "26.33%", "29.00%"],
}
SELECTED = {
    "low": ["Low: KNN"] * 3 + ["Medium: K-Means"] * 2,
    "high": ["Medium: K-Means"] * 2 + ["High: K-Means"] + ["High: MICE"] * 2,
}
BEFORE_AND_AFTER = {"low": ["300", "5", "158", "0"], "high": ["300", "5", "339", "0"]}
USES = {"low": ["3", "2", "0"], "high": ["0", "3", "2"]}


@pytest.mark.parametrize("scenario", ["low", "high"])
def test_the_papers_blank_counts_give_its_tables_2_to_6(scenario):
    evaluation = evaluate(profiled(like_the_paper(scenario)), Settings(), Design(1, ("published",)))
    *_, shares, selected, before_and_after, uses = (table.rows for table in evaluation_tables(evaluation))
    for rows, expected in ((shares, SHARES), (selected, SELECTED)):
        assert [tuple(row[:3]) for row in rows] == list(zip(PAPER_COLUMNS, CATEGORIES, expected[scenario], strict=True))
    assert before_and_after[0][1:] == BEFORE_AND_AFTER[scenario]
    assert [row[1:] for row in uses] == [USES[scenario], USES["low"], USES["high"]]


@pytest.mark.parametrize(
    ("scenario", "methods", "blanks"),
    [("low", ["knn"] * 3 + ["kmeans"] * 2, 158), ("high", ["kmeans"] * 3 + ["mice"] * 2, 339)],
)
def test_the_published_strategy_fills_by_the_rules(scenario, methods, blanks):
    done = filled(like_the_paper(scenario), strategy=Strategy.PUBLISHED)
    assert ([choice.method for choice in done.fills.plan], done.fills.total) == (methods, blanks)


def test_the_cut_offs_themselves_are_medium():
    assert [Rules().severity(n / 300) for n in (0, 29, 30, 60, 61)] == ["none", "low", "medium", "medium", "high"]


@pytest.mark.parametrize(
    ("method", "reference", "tolerance"),
    [("knn", KNNImputer(n_neighbors=5), 1e-5), ("mice", IterativeImputer(max_iter=10, random_state=42), 1e-3)],
)
@pytest.mark.filterwarnings("ignore::sklearn.exceptions.ConvergenceWarning")
def test_it_agrees_with_scikit_learn_on_standardised_columns(method, reference, tolerance):
    random = np.random.default_rng(0)  # continuous values, so that no neighbours tie
    truth = (random.normal(size=(200, 5)) + random.normal(size=(200, 1))) * [1, 10, 0.1, 1e3, 1e6]
    table = pd.DataFrame(truth, columns=list("abcde"))
    for k, name in enumerate(table):  # different counts, so that the order of MICE's columns is settled
        table = blanked(table, range(25 * k, 25 * k + 30 + k), name)
    centre, spread = table.mean().to_numpy(), table.std(ddof=0).to_numpy()
    expected = reference.fit_transform((table.to_numpy() - centre) / spread)

    engine = Engine(profiled(table), Settings())
    for column, j in engine.position.items():
        rows, values = guess(engine, engine.encoded, j, method)
        np.testing.assert_allclose((values - centre[column]) / spread[column], expected[rows, column], atol=tolerance)


def test_k_means_gives_each_applicant_the_mean_of_their_group():
    group = np.arange(90) % 3
    noise = np.random.default_rng(0).normal(0, 0.2, (90, 3))
    table = pd.DataFrame((10.0 * group[:, None] + noise).round(4), columns=list("abc"))
    table = blanked(table, range(9), "c")
    expected = table["c"].groupby(group).transform("mean")
    np.testing.assert_allclose(filled(table, method="kmeans").table["c"][:9], expected[:9], atol=1e-4)


def test_k_means_puts_nobody_in_the_group_of_one_rich_family():
    table = with_gaps(applicants(300))
    table.loc[table["Parental income"].first_valid_index(), "Parental income"] = 30_000_000
    assert filled(table, method="kmeans").estimated("Parental income").values.max() < 6_000_000
