"""What counts as a blank, which blanks stay, and which cells are not to be trusted."""

import numpy as np
import pandas as pd
import pytest

from eduamvm_core.base.status import Status
from eduamvm_core.settings import ColumnSettings, Kind, Settings
from tests.core.tables import applicants, blanked, column_of, filled, profiled, settings_for, with_gaps


@pytest.mark.parametrize("marker", ["-", "–", "N/A", "?", " ", "tidak ada data", "NA", "unknown"])
def test_markers_among_numbers_are_blanks(marker):
    column = column_of(["3.1", "2.5", "3.75", marker], "GPA")
    assert (column.kind, column.missing) == (Kind.NUMBER, 1)


def test_none_and_na_can_be_answers():
    assert column_of(["None", "Loan", "Grant"] * 4).missing == 0
    assert column_of(["NA", "ZA", "BW"] * 4).missing == 0
    assert column_of(["NA", "Loan", "Grant"] * 4).missing == 4


def test_the_users_markers_replace_the_usual_ones_and_decide_the_kind():
    column = column_of(["3.1", "2.5", "0", *["later"] * 9], "GPA", blank_markers=("later", "0"))
    assert (column.kind, column.missing) == (Kind.NUMBER, 10)
    assert column_of(["-", "Loan"] * 4, blank_markers=()).missing == 0


def test_errors_are_neither_blanks_nor_words():
    column = column_of(["3.1", "2.5", "#N/A", "#REF!"], "GPA")
    assert (column.kind, column.missing, column.count(Status.LOCKED)) == (Kind.NUMBER, 0, 2)


def loans():
    table = applicants(40)[["GPA", "Credits", "Parental income"]].set_axis(["GPA", "Loans", "Amount"], axis=1)
    table = table.astype(object)
    table.loc[:9, ["Loans", "Amount"]] = "-"
    return table


def test_dashes_in_blocks_are_left_and_asked_about():
    done = filled(loans())
    assert (done.fills.total, done.column("Loans").count(Status.NIL)) == (0, 10)
    (question,) = done.profile.questions
    assert (question.columns, question.rows.tolist()) == ((1, 2), list(range(10)))
    for option in question.options:
        columns = {name: ColumnSettings(**option.columns[j]) for j, name in ((1, "Loans"), (2, "Amount"))}
        assert all(each.topic != question.topic for each in profiled(loans(), Settings(columns=columns)).questions)


def test_the_user_says_what_dashes_mean():
    assert (profiled(loans(), settings_for("Loans", dashes="nil")).columns[1].values[:10] == 0).all()
    assert filled(loans(), settings_for("Loans", dashes="blank", method="knn")).fills.total == 10


@pytest.mark.parametrize(
    ("name", "usual", "odd"),
    [
        ("Dependants", range(8), [999] * 4),
        ("Dependants", range(8), [-99]),
        ("Dependants", range(8), [-3]),
        ("SAT", range(200, 800, 20), [999] * 4),
        ("Income", range(500_000, 9_000_000, 250_000), [999]),
        ("Income", range(500_000, 9_000_000, 250_000), [3_500_000_000]),
        ("Einkommen", range(-4000, 9000, 250), [1e300]),
        ("GPA", np.arange(2, 4, 0.05), [35]),
        ("Attendance %", range(60, 101), [850]),
    ],
)
def test_codes_and_impossible_values_are_flagged(name, usual, odd):
    column = column_of([*usual] * 4 + odd, name)
    assert np.flatnonzero(column.states == Status.SUSPECT).tolist() == [4 * len(usual) + i for i in range(len(odd))]


@pytest.mark.parametrize(
    ("name", "cells"),
    [
        ("Score", range(40, 101)),
        ("Fee", [*range(500, 1500, 50), 999, 999]),
        ("Net income", range(-3000, 9000, 250)),
        ("GPA", np.arange(5, 10, 0.1)),
        ("Assets", 1.5 ** np.arange(40)),
    ],
)
def test_real_values_are_not_flagged(name, cells):
    assert column_of(cells, name).count(Status.SUSPECT) == 0


def coded():
    table = blanked(applicants(80), range(10, 20), "Dependants")
    table.loc[:4, "Dependants"] = 999
    return table


def test_a_code_stays_as_typed_and_teaches_nothing():
    done = filled(coded(), method="mean").table["Dependants"]
    assert (done[:5] == 999).all()
    assert (done[10:20] == round(coded()["Dependants"][5:].mean())).all()


def test_codes_can_be_filled_or_taken_as_true():
    as_blanks, as_correct = (
        filled(coded(), settings_for("Dependants", method="mean", suspects=choice)).table["Dependants"]
        for choice in ("blank", "accept")
    )
    assert as_blanks.between(0, 7).all()
    assert as_correct[10] > as_blanks[10]


def wages(rows=120):
    table = applicants(rows)
    table["Status"] = np.array(["Employed", "Studying", "Studying"], object)[np.arange(rows) % 3]
    table["Wage"] = (table["Parental income"] / 3).round(-4).where(table["Status"] == "Employed")
    return blanked(table, [0, 3, 6], "Wage")


def test_a_blank_that_does_not_apply_stays_with_its_reason():
    done = filled(wages(), method="knn")
    assert done.table["Wage"].notna().equals(wages()["Status"] == "Employed")
    account = done.account(1, "Wage")
    assert (account.status, str(account.reason)) == (Status.BLANK, "Wage does not apply where Status is Studying.")
    assert filled(wages(), settings_for("Wage", always_applies=True, method="knn")).table["Wage"].notna().all()


def test_a_short_list_or_some_zeros_do_not_hide_that_a_wage_does_not_apply():
    assert filled(wages(21)[3:]).table["Wage"].count() == 6
    table = wages()
    table.loc[table.index[table["Status"] == "Studying"][:10], "Wage"] = 0
    assert filled(table, method="knn").fills.total == 3


def test_whoever_has_a_wage_is_employed_and_no_wage_rests_on_a_guess():
    done = filled(blanked(wages(), [9, 12, 13], "Status"), method="mean", estimate_all=True)
    assert done.table["Status"][[9, 12]].tolist() == ["Employed"] * 2
    assert "not known" in str(done.account(13, "Wage").reason)


@pytest.mark.parametrize("seed", range(5))
def test_random_blanks_are_not_taken_for_a_pattern(seed):
    assert not any(
        column.applies_unless for column in profiled(with_gaps(applicants(60, seed), 0.5, seed=seed)).columns
    )


def test_an_empty_column_and_an_applicant_with_only_a_number_stay_blank():
    table = blanked(applicants(30), [4], *applicants().columns)
    table = table.assign(Interview=np.nan, NIM=[f"S{i}" for i in range(30)])
    done = filled(table)
    assert done.fills.total == 0
    assert "empty" in str(done.account(0, "Interview").reason)
    assert "Nothing else is known" in str(done.account(4, "GPA").reason)
    assert filled(table, fill_empty_rows=True, method="knn").fills.total == 5


def test_a_lone_column_says_that_there_is_nothing_to_go_on():
    table = blanked(applicants(20), [3], "GPA")[["GPA"]]
    assert "nothing to go on" in str(filled(table).choice("GPA").why)
    assert filled(table, fill_empty_rows=True).table["GPA"][3] == table["GPA"].median()


def test_a_table_with_no_usable_column_is_left_alone():
    done = filled({"Name": ["Made up A", None, "Made up B"], "Empty": None})
    assert (done.profile.missing, done.fills.total) == (4, 0)


def test_a_tick_box_is_not_ticked_for_everyone_but_a_constant_count_is_filled():
    half = np.arange(40) % 2 == 0
    table = applicants(40).assign(Orphan=pd.Series(["x"] * 40).where(half), Semester=np.where(half, 1, np.nan))
    done = filled(table, method="knn", estimate_all=True).table
    assert done["Orphan"].equals(table["Orphan"])
    assert (done["Semester"] == 1).all()


@pytest.mark.parametrize("name", ["Gender", "Jenis Kelamin", "JENISKELAMIN", "Agama", "Ethnicity", "has_disability"])
def test_sensitive_columns_are_known_by_heading(name):
    assert column_of(["a", "b"] * 5, name).set_aside
    assert not column_of(["a", "b"] * 5, name, sensitive=False).set_aside


def test_a_sensitive_column_has_no_influence_until_it_is_turned_on():
    truth = applicants(60)
    table = with_gaps(truth.assign(Religion=np.where(truth["GPA"] > 3.2, "A", "B").astype(object)))
    done, without = filled(table).table, filled(table.drop(columns="Religion")).table
    assert done.equals(without.assign(Religion=table["Religion"]))
    turned_on = filled(table, use_sensitive=True).table
    assert turned_on.notna().all(axis=None)
    assert not turned_on["GPA"].equals(done["GPA"])
    assert filled(table, settings_for("GPA", sensitive=True)).table["GPA"].equals(table["GPA"])
