"""Known cells that look wrong: which are found, what is proposed, and what each answer does."""

import numpy as np
import pandas as pd
import pytest
from tests.core.vouching import vouched

from eduamvm_core.base.status import Status
from eduamvm_core.dataset.frames import table_of
from eduamvm_core.profiling.faults import Fault
from eduamvm_core.profiling.profiler import profile_table, read_like
from eduamvm_core.profiling.questions import Topic
from eduamvm_core.settings import Kind, Settings
from tests.core.tables import applicants, blanked, column_of, filled, mixed, profiled, settings_for


def incomes(rows, spread=0.5, median=2_500_000, step=50_000):
    return np.maximum(np.round(median * np.random.default_rng(rows).lognormal(0, spread, rows) / step), 1) * step


def gpas(rows):
    return np.clip(np.random.default_rng(rows).normal(3.2, 0.35, rows), 2, 4).round(2)


def marks(rows):
    return np.clip(np.random.default_rng(rows).normal(74, 12, rows), 35, 100).round()


def years(rows):
    return 2005.0 + (np.arange(rows) + 7) % 20


def about_values(profile):
    return [question for question in profile.questions if question.topic is Topic.VALUES]


SLIPS = {  # the true values, how they are mistyped, the fault, and whether the truth is proposed
    "GPA": (gpas, lambda x: (x * 100).round(), Fault.LOST_DECIMAL, True),
    "Income": (incomes, lambda x: x / 1e6, Fault.UNITS, True),
    "Penghasilan": (incomes, lambda x: x / 1e3, Fault.UNITS, True),
    "Income in thousands": (lambda rows: incomes(rows) / 1e3, lambda x: x * 1e3, Fault.UNITS, True),
    "Attendance %": (marks, lambda x: x / 100, Fault.UNITS, True),
    "Year finished": (years, lambda x: x - 2000, Fault.YEAR, True),
    "Tahun lulus": (years, lambda x: x + 1000, Fault.YEAR, True),
    "Nilai": (marks, lambda x: 0, Fault.NO_MARK, False),
}


@pytest.mark.parametrize("rows", [30, 300, 5000])
@pytest.mark.parametrize("named", [True, False])
@pytest.mark.parametrize("heading", SLIPS)
def test_one_slip_or_a_tenth_are_found_under_any_heading_and_change_nothing_else(heading, named, rows):
    make, mistype, fault, is_proposed = SLIPS[heading]
    truth, heading = make(rows), heading if named else "问题 7"
    for wrong in (1, rows // 10):
        typed = truth.copy()
        typed[:wrong] = mistype(truth[:wrong])
        column, clean = column_of(typed, heading), column_of(truth[wrong:], heading)
        assert sorted(column.suspects) == list(range(wrong)) == np.flatnonzero(np.isnan(column.values)).tolist()
        assert {suspect.fault for suspect in column.suspects.values()} == {fault}
        proposed = [column.suspects[row].proposed for row in range(wrong)]
        np.testing.assert_allclose(proposed, truth[:wrong] if is_proposed else np.nan)
        assert (column.kind, column.reading.decimals) == (clean.kind, clean.reading.decimals)


@pytest.mark.parametrize(("usual", "code"), [(marks(140), 255), (marks(140), 200), (np.arange(140) % 7, 50)])
def test_a_far_value_that_repeats_is_a_code(usual, code):
    column = column_of([*[code] * 14, *usual], "Entrevista")
    assert [suspect.fault for suspect in column.suspects.values()] == [Fault.CODE] * 14


@pytest.mark.parametrize("rows", [140, 2000])
def test_yearly_amounts_among_monthly_ones_are_found_where_they_mingle_with_the_rich(rows):
    truth, wrong = incomes(rows), rows // 10
    column = column_of([*truth[:wrong] * 12, *truth[wrong:]], "Renda")
    right = [row for row, suspect in column.suspects.items() if suspect.proposed == truth[row]]
    assert len(right) >= 0.9 * max(wrong, len(column.suspects))


@pytest.mark.parametrize("rows", [30, 300, 5000])
@pytest.mark.parametrize("heading", ["Income", "Renda"])
def test_the_poorest_the_rich_and_those_without_income_are_honest(heading, rows):
    for spread in (0.5, 1):
        assert not column_of([*incomes(rows, spread), 0, 0, 0, 100_000, 60_000_000], heading).suspects


@pytest.mark.parametrize(
    ("heading", "cells"),
    [
        ("Exam", [*marks(60), 5]),
        ("Idade", [*range(17, 25)] * 9 + [52]),
        ("Born", [*range(2003, 2008)] * 9 + [1968]),
        ("Built", range(1870, 2020)),
        ("Watt", [450, 900, 1300] * 20 + [5500]),
        ("Irmãos", [*range(6)] * 9 + [12]),
        ("Credits", [*range(18, 25)] * 9 + [0, 0, 3]),
        ("Score", [*range(101)] + [0] * 9),
    ],
)
def test_unusual_values_are_not_wrong(heading, cells):
    assert not column_of(cells, heading).suspects


def test_the_scale_is_what_the_column_can_hold_and_not_what_it_does():
    assert column_of([*gpas(50), *range(300, 306)], "IPK").reading.possible == (0, 4)
    assert column_of([*incomes(50), 2.5, 9e11], "Income").reading.possible == (0, np.inf)


def test_a_slip_does_not_change_how_fills_are_spelled():
    assert column_of([*(f"{gpa:.2f}" for gpa in gpas(50)), "350"], "Nota").reading.cell(3.5) == "3.50"


def test_new_rows_are_judged_like_the_old():
    profile = profiled({"Nota": [*gpas(50), 350]})
    (column,) = read_like(profile, table_of(pd.DataFrame({"Nota": [275, 1.2]}))).columns
    assert column.states.tolist() == [Status.SUSPECT, Status.KNOWN]


def test_numbers_too_small_to_calculate_with_stop_nothing():
    table = blanked(applicants(60).assign(X=np.linspace(1e-302, 1e-300, 60)), range(5), "GPA", "X")
    assert filled(table, method="mice").fills.total == 5


def with_unlikely_credits(rows):
    table = applicants(rows)
    row = int(table["Semester"].idxmin())
    table.loc[row, "Credits"] = 140
    return table, row


@pytest.mark.parametrize("rows", [40, 5000])
def test_a_value_that_its_row_contradicts_is_found_in_any_order_of_columns(rows):
    table, row = with_unlikely_credits(rows)
    for each in (table, table.iloc[:, ::-1]):
        profile = profiled(each)
        assert {column.name: list(column.suspects) for column in profile.columns if column.suspects} == {
            "Credits": [row]
        }
        assert "“140” where Semester is “1” (probably 14)" in str(about_values(profile)[0].text)


def test_an_exception_to_an_exact_total_stays_in_sight_so_that_nothing_is_deduced():
    table = pd.DataFrame({"Monthly": incomes(80), "Yearly": incomes(80) * 12})
    table.loc[table["Monthly"].idxmin(), "Yearly"] = table["Yearly"].max()
    assert not filled(blanked(table, [5], "Yearly"), method="mice").fills.deduced


def untidy():
    table, _ = with_unlikely_credits(200)
    table = table.astype(object).assign(Band=["< 1 jt", "1-2 jt", "> 2 jt", "> 2 jt", "Prefiro não dizer"] * 40)
    table["Other income"] = incomes(200).astype(object)
    table.loc[20:24, "GPA"] = [350, 275, 0, "homeschool", 93.5]
    table.loc[30:35, "Dependants"] = 999
    table.loc[40:41, ["Parental income", "Other income"]] = 2.5
    table.loc[50:53, ["Parental income", "Other income"]] = "sem renda"
    table.loc[60, "Parental income"] = "1-2 jt"
    return table


def answered(frame, option):
    table, settings = table_of(frame), Settings()
    for j, fields in option.columns.items():
        settings = settings.with_column(frame.columns[j], **fields)
    return profile_table(vouched(table, option.cells), settings)


def test_questions_are_grouped_and_each_option_closes_its_own_alone():
    questions = about_values(profiled(untidy()))
    assert sorted(question.columns for question in questions) == [(1,), (2,), (3,), (4, 6), (4, 6), (5,)]
    for question in questions:
        others = {str(other.text) for other in questions if other is not question}
        for option in question.options:
            assert {str(left.text) for left in about_values(answered(untidy(), option))} == others, option.label


def test_what_each_option_does_to_the_cells():
    (question,) = [each for each in about_values(profiled(untidy())) if each.columns == (1,)]
    assert question.rows.tolist() == [20, 21, 22, 23, 24]
    assert "2 cells hold a number that seems to have lost its decimal mark: “275” (probably 2.75)" in str(question.text)
    propose, blank, correct, leave = (answered(untidy(), option).columns[1] for option in question.options)
    np.testing.assert_array_equal(propose.values[20:25], [3.5, 2.75, np.nan, np.nan, np.nan])
    assert (blank.states[20:25] == Status.BLANK).all()
    np.testing.assert_array_equal(correct.values[20:25], [350, 275, 0, np.nan, 93.5])
    assert sorted(leave.suspects) == question.rows.tolist()


def test_a_repeated_word_can_be_zero_in_every_column_at_once():
    (question,) = [each for each in about_values(profiled(untidy())) if "sem renda" in str(each.text)]
    assert str(question.options[0].label) == "These 8 cells are 0"
    columns = answered(untidy(), question.options[0]).columns
    assert [columns[j].values[50] for j in question.columns] == [0, 0]


def test_what_was_left_as_typed_does_not_silence_next_years_slips():
    settings = settings_for("IPK", left_as_typed=("350",))
    (question,) = about_values(profiled({"IPK": [*gpas(50), 350, 275]}, settings))
    assert question.rows.tolist() == [51]


def test_a_verified_cell_is_never_suspect_though_its_twin_is():
    table = table_of(pd.DataFrame({"Income": [*incomes(50), 2500, 2500], "Band": ["0-1", "2-3"] * 25 + ["lupa"] * 2}))
    income, band = profile_table(vouched(table, {(50, 0): 2500.0}), Settings()).columns
    assert (income.values[50], list(income.suspects), list(band.suspects)) == (2500, [51], [50, 51])
    assert not profile_table(vouched(table, {(50, 1): "lupa"}), Settings()).columns[1].suspects


def test_a_tidy_table_raises_no_question():
    profile = profiled(mixed(1000))
    assert not about_values(profile)
    assert profile.columns[4].kind is Kind.INTEGER


def test_an_open_decimal_mark_is_asked_once_for_all_its_columns():
    frame = pd.DataFrame({"A": ["1.500", "2.125", "3.250"], "B": ["4.125", "2.500", "1.375"]})
    (question,) = about_values(profiled(frame))
    readings = [answered(frame, option) for option in question.options]
    assert [[column.values[0] for column in each.columns] for each in readings] == [[1.5, 4.125], [1500, 4125]]
    assert not any(map(about_values, readings))
