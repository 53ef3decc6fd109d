import numpy as np
import pandas as pd
import pytest

from eduamvm_core.selection.rules import plan_by_rules
from eduamvm_core.settings import LEAVE_BLANK, ColumnSettings, MethodBySeverity, Rules, Settings, Strategy
from tests.core.tables import applicants, blanked, filled, like_the_paper, mixed, profiled, with_gaps


def methods(settings):
    return [choice.method for choice in plan_by_rules(profiled(like_the_paper("low"), settings), settings)]


def test_the_rule_table_and_its_cut_offs_are_data():
    rules = Rules(low_below=0.07, high_above=0.14, academic=MethodBySeverity("mean", "median", "mice"))
    assert methods(Settings(rules=rules)) == ["mean", "median", "median", "kmeans", "mice"]


def test_a_columns_own_method_wins_over_the_general_one():
    own = {"GPA": ColumnSettings(method="forest"), "Credits": ColumnSettings(method=LEAVE_BLANK)}
    assert methods(Settings(method="mean", columns=own)) == ["mean", "forest", LEAVE_BLANK, "mean", "mean"]


def test_a_rule_may_say_leave_blank():
    rules = Rules(socio_economic=MethodBySeverity("knn", LEAVE_BLANK, "mice"))
    assert filled(like_the_paper("low"), rules=rules).table.isna().sum().tolist() == [0, 0, 0, 40, 45]


def test_best_tested_replaces_a_worse_rule_and_gives_the_evidence_in_the_columns_units():
    truth = applicants(200)
    table = with_gaps(truth, 0.25, ["Credits"])
    done = filled(table)
    choice, missed = done.choice("Credits"), (done.table - truth)["Credits"][table["Credits"].isna()]
    evidence = dict(choice.evidence)
    assert choice.rule_method == "kmeans"
    assert evidence[choice.method] < evidence["kmeans"] / 3
    assert evidence[choice.method] == pytest.approx(np.sqrt((missed**2).mean()), rel=0.3)
    assert str(choice.why).startswith("The rule says K-Means, typically off by ")
    assert "Semester" in str(done.account(missed.index[0], "Credits").reason)


def test_noise_is_said_to_be_unpredictable():
    table = with_gaps(applicants(200).assign(Luck=np.random.default_rng(4).random(200).round(2)))
    done = filled(table)
    assert "cannot be predicted" in str(done.choice("Luck").why)
    assert "cannot be predicted" not in str(done.choice("Credits").why)


@pytest.mark.parametrize("known", [1, 2, 3, 4])
def test_a_few_known_cells_give_only_the_median(known):
    table = blanked(applicants(12), range(known, 12), "GPA")
    done = filled(table, estimate_all=True)
    assert done.choice("GPA").method == "median"
    assert done.table["GPA"][11] == pytest.approx(table["GPA"].median(), abs=0.0051)


@pytest.mark.parametrize("strategy", Strategy)
def test_order_and_units_change_no_choice_and_no_fill(strategy):
    table = with_gaps(mixed(150), 0.22)
    other = table.sample(frac=1, random_state=0).sample(frac=1, axis=1, random_state=0)
    back = filled(other.assign(**{"Parental income": other["Parental income"] / 1000}), strategy=strategy).table
    back["Parental income"] *= 1000
    pd.testing.assert_frame_equal(back.loc[table.index, table.columns], filled(table, strategy=strategy).table)


def test_a_thousand_schools_are_learned_from_and_filled():
    random = np.random.default_rng(0)
    school = random.integers(0, 1100, 3000)
    fee = random.integers(100, 900, 1100)[school] * 1000.0
    truth = pd.DataFrame({"Semester": random.integers(1, 9, 3000), "School": [f"S{s}" for s in school], "Fee": fee})
    done = filled(blanked(blanked(truth, range(100), "Fee"), range(100, 120), "School"), estimate_all=True).table
    assert (done["Fee"] - truth["Fee"])[:100].abs().median() < truth["Fee"].std() / 5
    assert done["School"].isin(truth["School"]).all()


def test_the_seed_decides_what_is_random():
    table = with_gaps(applicants(60))
    first, again, other = (filled(table, method="forest", seed=seed).table for seed in (1, 1, 2))
    assert first.equals(again)
    assert not first.equals(other)
