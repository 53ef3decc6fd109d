"""Numbers that are codes are neither invented nor learned from, and amounts, marks and counts need no question."""

import numpy as np
import pytest

from eduamvm_core.base.status import Status
from eduamvm_core.profiling.faults import Fault
from eduamvm_core.profiling.headings import legend_of
from tests.core.forms import LANGUAGES, Form, asked_about
from tests.core.tables import column_of


@pytest.fixture(params=list(zip(LANGUAGES, (120, 200, 600, 2000), strict=True)), ids=str)
def form(request):
    """Enough rows for a column to show its form."""
    return Form(*request.param)


def spread(form, values):
    """Each value in its share of the rows, at random."""
    return form.random.permutation(np.resize(np.array(values, float), form.rows))


def rooms(form):
    return 100 * form.random.integers(1, 5, form.rows) + spread(form, range(1, 21))


def add(form, cells, heading=None):
    name = form.add(form.gappy(cells, 0.07))
    form.table = form.table.rename(columns={name: heading or name})
    return heading or name


def assert_left_alone(form, name):
    done = form.filled()
    assert (done.fills.count(done.index(name)), done.column(name).learned_from) == (0, False)
    assert done.table[form.mark].notna().all()


CODES = {
    "student numbers": lambda form: (3_400_000 + form.noise(120_000)).round(),
    "house numbers": lambda form: 1 + np.floor(-30 * np.log(spread(form, np.linspace(0.01, 1, 100)))),
    "provinces with favourites": lambda form: spread(form, [*range(1, 82), *[34] * 80, *[6] * 40, *[35] * 40]),
    "scattered districts": lambda form: spread(form, [13, 21, 33, 38, 44, 59, 69, 75, 75, 77, 78, 91, 92, 94, 95]),
    "postcodes that end in 0": lambda form: form.random.integers(2800, 4700, form.rows) * 10.0,
    "postcodes with a thousands mark": lambda form: [f"{n:,}" for n in form.random.integers(28_001, 47_000, form.rows)],
    "classes": lambda form: spread(form, [7.1, 7.2, 7.3, 8.1, 8.2, 8.3, 9.1, 9.2]),
    "latitudes": lambda form: (spread(form, [-6.9, -7.8, -6.2]) + form.noise(0.02)).round(5),
    "faiths from 0": lambda form: spread(form, [0] * 6 + [1] * 4 + [2, 2, 3, 4]),
    "faiths with one peak": lambda form: spread(form, [1] + [2] * 6 + [3] * 4 + [4, 5]),
    "convictions": lambda form: spread(form, [0] * 20 + [1, 1, 2]),
    "degrees of disability": lambda form: spread(form, [0] * 8 + [20, 30, 40, 50, 60, 80, 100]),
    "the same in percent": lambda form: [f"{n:.0f}%" for n in spread(form, [0] * 12 + [33, 45, 65])],
}


@pytest.mark.parametrize("make", CODES.values(), ids=CODES)
def test_a_code_does_not_pass_for_a_measurement(form, make):
    assert_left_alone(form, add(form, make(form)))


MISLEADING_HEADINGS = {
    "Has loan": lambda form: 1.0 + (form.ability > 0),
    "Passed the test": lambda form: 1.0 * (form.ability > 0),
    "Grant year (1=first, 2=later, 3=never)": lambda form: 1.0 + np.digitize(form.ability, [-0.5, 0.5]),
    "Fee type": lambda form: spread(form, [1, 2, 3, 4]),
    "Fee payer": lambda form: spread(form, [1, 2, 3, 4]),
    "Kode ujian": lambda form: spread(form, range(1, 30)),
    "Test centre": lambda form: spread(form, range(1, 30)),
    "Test location": lambda form: spread(form, range(101, 161)),
    "Ruang wawancara": rooms,
}


@pytest.mark.parametrize("heading", MISLEADING_HEADINGS)
def test_a_word_grants_nothing_to_numbers_that_do_not_fit_it(form, heading):
    assert_left_alone(form, add(form, MISLEADING_HEADINGS[heading](form), heading))


@pytest.mark.parametrize(
    ("heading", "explained"),
    [("Loan (1=yes, 2=no)", [1, 2]), ("Urban: 1, Rural: 2", [1, 2]), ("0 = 否 1 = 是", [0, 1]), ("GPA 2025: term", [])],
)
def test_a_legend_is_read_in_any_language(heading, explained):
    assert legend_of(heading) == explained


@pytest.mark.parametrize(
    ("heading", "values"),
    [
        (None, range(2012, 2025)),
        ("Year", [2024, 2025]),
        (None, range(6, 20)),
        (None, range(5, 11)),
        (None, range(18, 24)),
        (None, range(30, 180, 2)),
        (None, [0, 0, 1, 1, 1, 1, 2, 2, 3, 4]),
        (None, [1, 2, 2, 3, 3, 3, 3, 3, 4, 4, 4, 4, 5, 5, 6, 7]),
        ("Income", [1, 2, 2, 3, 3, 3, 3, 3, 4, 4, 5]),
        ("Siblings", [0, 0, 0, 1, 1, 2]),
        ("Rating (1=poor, 5=excellent)", range(1, 6)),
        ("TOEFL", range(450, 600, 3)),
    ],
    ids=str,
)
def test_years_marks_ages_and_counts_are_filled_though_nothing_predicts_them(form, heading, values):
    name = add(form, spread(form, values), heading)
    done = form.filled()
    assert done.table[name].notna().all()
    assert not asked_about(done, name)


def test_a_few_small_values_are_amounts_where_another_column_predicts_them(form):
    name = add(form, np.digitize(form.ability + form.noise(0.5), [0.3, 1, 1.6]).astype(float))
    assert form.filled().table[name].notna().all()


def test_this_year_is_no_year_of_birth():
    column = column_of([2026] * 4 + [*range(1999, 2009)] * 15, "Q7")
    assert {row: suspect.fault for row, suspect in column.suspects.items()} == dict.fromkeys(range(4), Fault.YEAR)
    assert not column_of([*range(1999, 2004), *range(2018, 2021)] * 15, "Q7").suspects


def test_a_minus_is_questioned_only_where_no_amount_comes_near_zero():
    amounts = [*range(800, 4000, 30)]
    assert sorted(column_of([-1500, -2210, *amounts], "Q7").suspects) == [0, 1]
    assert not column_of([-1500, -2210, 0, 120, *amounts], "Q7").suspects


def test_amounts_that_were_all_worked_out_for_a_year_are_not_suspect():
    form = Form(rows=2000)
    yearly = (12 * form.table[form.income] / (form.table[form.siblings] + 1)).round()
    assert column_of(yearly.tolist(), "Q7").suspects  # by their digits alone
    name = add(form, yearly)
    assert not form.filled().column(name).suspects


def test_a_share_of_a_yearly_income_does_not_clear_it():
    form = Form(rows=2000)
    form.table.loc[:199, form.income] *= 12
    form.add((form.table[form.income] / (form.table[form.siblings] + 1)).round())
    assert len(form.filled().column(form.income).suspects) >= 180


def test_a_rate_is_not_deduced_past_a_point_where_nobody_shows_it(form):
    income = form.table[form.income]
    capped, gaps = income > income.quantile(0.93), form.some(0.04)
    fee = form.add(income / 5, ~capped & ~gaps)
    done = form.filled(estimate_all=True)
    assert {done.account(row, fee).status for row in np.flatnonzero(capped)} == {Status.ESTIMATED}
    assert {done.account(row, fee).status for row in np.flatnonzero(gaps & (income < income.quantile(0.8)))} == {
        Status.DEDUCED
    }
    assert form.filled(blanks_are_gaps=True).table[fee].equals(income / 5)


def test_far_beyond_the_known_rows_a_sum_is_deduced_and_a_rate_is_not():
    form = Form()
    form.table.loc[0, form.income] = 5 * form.table[form.income].max()
    others = form.table.index > 0
    fee = form.add(form.table[form.income] / 5, others)
    assert form.filled().account(0, fee).status is Status.ESTIMATED
    form.table[fee] = (form.table[form.income] + form.table[form.test]).where(others)
    assert form.filled().account(0, fee).status is Status.DEDUCED


def test_a_small_part_of_a_total_is_an_amount(form):
    part = form.random.integers(10, 90, form.rows).astype(float)
    form.add(form.table[form.income] + part)
    name = form.add(form.gappy(part))
    assert (form.filled().table[name] == part).all()
