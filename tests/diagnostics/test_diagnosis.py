import io
import warnings

import numpy as np
import pandas as pd
import pytest

from eduamvm_core.base.progress import SILENT
from eduamvm_core.charts.diagnostics import distributions_chart, links_chart, map_chart, patterns_chart
from eduamvm_core.diagnostics.diagnosis import diagnose
from eduamvm_core.diagnostics.predictors import find_links
from eduamvm_core.reports.diagnostics import conclusion, diagnostic_tables, explanation
from eduamvm_core.round.changes import fill_blanks
from eduamvm_core.settings import Settings
from tests.core.tables import applicants, blanked, mixed, profiled, with_gaps


def diagnosed(table, fill=False):
    settings = Settings(method="knn", estimate_all=True)
    profile = profiled(table, settings)
    return diagnose(profile, np.arange(len(table)) + 2, fill_blanks(profile, settings) if fill else None)


def silent_seniors(rows=300):
    table = mixed(rows)
    chance = np.where(table["Semester"] > 6, 0.6, 0.05)
    return blanked(table, np.random.default_rng(3).random(rows) < chance, "Parental income", "Housing")


def test_patterns_are_counted_commonest_first():
    table = blanked(blanked(applicants(), range(10), "GPA"), range(7, 30), "Dependants")
    diagnosis = diagnosed(table)
    assert [(pattern.columns, pattern.rows) for pattern in diagnosis.patterns] == [((3,), 20), ((1,), 7), ((1, 3), 3)]
    assert diagnosis.complete_rows == 90
    assert np.flatnonzero(diagnosis.map.blank[1]).tolist() == list(range(10))


def test_a_long_table_is_mapped_in_bands():
    cells = diagnosed(blanked(applicants(3000), range(1505), "GPA")).map
    assert cells.blank[1, 149:152].tolist() == [1, 0.5, 0]
    assert cells.first_rows[150] == "1502"


def test_the_group_that_leaves_a_column_blank_is_named():
    diagnosis = diagnosed(silent_seniors())
    assert "do not fall by chance" in conclusion(diagnosis)
    assert "Semester is above 6" in [str(link.group) for link in diagnosis.links]
    assert diagnosis.links[0].share > 0.5 > 0.1 > diagnosis.links[0].share_elsewhere


def test_blanks_that_fall_by_chance_are_seldom_given_a_predictor():
    assert sum(bool(find_links(profiled(with_gaps(mixed(150), seed=seed)), SILENT)) for seed in range(20)) <= 2
    assert "look like chance" in conclusion(diagnosed(with_gaps(mixed(150))))


def test_cells_that_do_not_apply_are_not_missing():
    table = applicants(200)
    table["Has a job"] = np.where(table["Semester"] > 4, "Yes", "No")
    table["Monthly pay"] = np.where(table["Semester"] > 4, table["Credits"] * 10_000, np.nan)
    diagnosis = diagnosed(with_gaps(table, columns=["GPA"]))
    assert diagnosis.not_applicable == (table["Semester"] <= 4).sum()
    assert [pattern.columns for pattern in diagnosis.patterns] == [(1,)]
    assert "look like chance" in conclusion(diagnosis)
    assert "do not apply" in explanation(diagnosis)


def test_every_known_and_filled_value_is_in_its_distribution():
    table = silent_seniors()
    for comparison in (comparisons := diagnosed(table, fill=True).comparisons):
        blanks = table[comparison.name].isna().sum()
        assert (comparison.known.counts.sum(), comparison.filled.counts.sum()) == (len(table) - blanks, blanks)
    assert [comparison.name for comparison in comparisons] == ["Parental income", "Housing"]


@pytest.mark.parametrize(
    ("table", "said"),
    [
        (applicants(), "Nothing is missing"),
        (applicants().assign(Remarks=np.nan), "Nothing is missing"),
        (blanked(applicants(4), [1], "GPA"), "too little to tell"),
        (pd.DataFrame({"Note": [f"a remark, the {i}th of many" if i % 3 else None for i in range(60)]}), "too little"),
    ],
)
def test_a_table_with_nothing_to_diagnose_says_so(table, said):
    diagnosis = diagnosed(table, fill=True)
    assert said in conclusion(diagnosis)
    assert diagnostic_tables(diagnosis)


def test_charts_draw_any_heading_without_warnings():
    names = {"Parental income": "父母の収入 $_$ " + "very long " * 30, "Housing": "आवास", "Semester": "فصل"}
    diagnosis = diagnosed(silent_seniors().rename(columns=names), fill=True)
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        figures = [chart(diagnosis) for chart in (map_chart, patterns_chart, links_chart)]
        for figure in (*figures, distributions_chart(diagnosis.comparisons)):
            figure.savefig(io.BytesIO(), dpi=40)
    assert not [warning for warning in caught if warning.category is UserWarning]


def test_a_long_table_is_tested_on_a_sample_and_says_so():
    diagnosis = diagnosed(with_gaps(applicants(51_000)))
    assert "a sample of 50,000 of the 51,000 rows" in explanation(diagnosis)
    assert "sample" not in explanation(diagnosed(with_gaps(applicants())))


def test_the_predictors_chart_keeps_two_long_headings_apart():
    table = silent_seniors()
    names = [f"What is the monthly income of your {who} before any taxes" for who in ("father", "mother")]
    table[names[1]] = table["Parental income"][::-1].fillna(900).to_numpy()
    table.loc[table["Parental income"].isna(), names[1]] = None
    diagnosis = diagnosed(table.rename(columns={"Parental income": names[0]}), fill=True)
    labels = [label.get_text().split("\n")[0] for label in links_chart(diagnosis).axes[0].get_yticklabels()]
    assert len(set(labels)) == len(labels) >= 2
