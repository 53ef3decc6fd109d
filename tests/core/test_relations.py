"""Totals, inequalities and bounds."""

import numpy as np
import pandas as pd
import pytest

from eduamvm_core.base.status import Status
from eduamvm_core.settings import Settings
from tests.core.tables import applicants, blanked, filled, settings_for, with_gaps

SYSTEMS = {
    "a sum": ["t = a + b"],
    "six parts": ["t = a + b + c + d + e + f"],
    "a difference": ["t = a - b"],
    "weights and a constant": ["t = 2 * a + 3 * b + 100"],
    "subtotals": ["s = a + b", "u = c + d", "t = s + u"],
    "gross and net": ["s = a + b", "t = s - c"],
    "monthly and yearly": ["s = a + b", "t = 12 * s"],
}


def amounts(rows, equations):
    random = np.random.default_rng(0)
    table = pd.DataFrame({part: random.integers(1, 80, rows) * 50.0 for part in "abcdef" if part in "".join(equations)})
    return table.eval("\n".join(equations)).assign(Semester=random.integers(1, 9, rows))


@pytest.mark.parametrize("rows", [20, 100])
@pytest.mark.parametrize("equations", SYSTEMS.values(), ids=SYSTEMS)
def test_what_follows_exactly_is_deduced(equations, rows):
    table = truth = amounts(rows, equations)
    for row, name in enumerate(truth.columns[:-1]):
        table = blanked(table, [row], name)
    done = filled(table, method="mean")
    assert done.table.equals(truth)
    assert not done.fills.estimated


@pytest.mark.parametrize("equations", SYSTEMS.values(), ids=SYSTEMS)
def test_fills_and_draws_obey_every_equation_however_many_cells_are_blank(equations):
    truth = amounts(300, equations)
    done = filled(with_gaps(truth, 0.3, truth.columns[:-1]), method="kmeans", fill_empty_rows=True)
    for table in (done.table, *done.drawn(2)):
        assert all(table.eval(equation.replace("=", "==")).all() for equation in equations)
        assert (table[["a", "b"]] >= 0).all(axis=None)


def test_a_deduction_names_its_rule_and_can_be_turned_off():
    table = blanked(amounts(10, ["t = a + b"]), [0], "a")
    account = filled(table).account(0, "a")
    assert account.status is Status.DEDUCED
    assert str(account.reason).endswith("t = a + b.")
    assert filled(table, settings_for("t", use_relations=False)).account(0, "a").status is Status.ESTIMATED


def test_a_rule_that_one_row_breaks_deduces_nothing():
    table = blanked(amounts(40, ["t = a + b"]), [0], "a")
    table.loc[5, "t"] += 50
    assert not filled(table, method="mice").fills.deduced


@pytest.mark.parametrize("seed", range(5))
def test_unrelated_counts_in_ten_rows_have_no_equation(seed):
    table = pd.DataFrame(np.random.default_rng(seed).integers(0, 5, (10, 6)).astype(float), columns=list("abcdef"))
    assert not any(r.exact for r in filled(with_gaps(table, 0.1), method="mean").fills.constraints.relations)


def test_earned_never_exceeds_attempted_in_fills_ranges_or_draws():
    truth = applicants(100).rename(columns={"Credits": "Attempted"})
    truth["Earned"] = truth["Attempted"] - np.random.default_rng(0).integers(0, 9, 100)
    table = with_gaps(truth, 0.25, ["Attempted", "Earned"])
    done = filled(table, method="mean")
    assert all((each["Earned"] <= each["Attempted"]).all() for each in (done.table, *done.drawn(3)))
    earned = done.estimated("Earned")
    assert not (earned.uncertainty.high > table["Attempted"].to_numpy()[earned.rows]).any()
    assert "Earned is never above Attempted" in str(done.account(earned.rows[earned.moved_by >= 0][0], "Earned").reason)


@pytest.mark.parametrize("method", [None, "mice", "regression"])
def test_a_trend_is_not_followed_past_what_is_possible(method):
    exam = np.append(np.linspace(50, 90, 30).round(), [100, 100, 20])
    noise = np.random.default_rng(0).normal(0, 0.02, 33)
    table = pd.DataFrame({"Exam": exam, "GPA": (exam / 23 + noise).round(2), "Grant": ((exam - 47 + noise) * 80) // 1})
    done = filled(blanked(table, [30, 31, 32], "GPA", "Grant"), Settings(method=method))
    for each in (done.table, *done.drawn(3)):
        assert each["GPA"].max() <= 4
        assert each["Grant"].min() >= 0
    assert done.estimated("GPA").uncertainty.high.max() <= 4


@pytest.mark.parametrize("suspects", ["flag", "accept"])
def test_the_users_bounds_hold_for_fills_ranges_and_draws(suspects):
    table = with_gaps(applicants(100), 0.3, ["Credits"])
    done = filled(table, settings_for("Credits", lower=40, upper=100, suspects=suspects, method="mice"))
    credits = done.estimated("Credits")
    drawn = done.drawn(1)[0]["Credits"][credits.rows]
    assert all(
        each.min() >= 40 and each.max() <= 100 for each in (credits.uncertainty.low, credits.uncertainty.high, drawn)
    )
    outside = int((table["Credits"].notna() & ~table["Credits"].between(40, 100)).sum())
    assert done.column("Credits").count(Status.SUSPECT) == (outside if suspects == "flag" else 0)
