"""What is called deduced is certain for its row, and a column of a few steps gets a step."""

import numpy as np
import pandas as pd
import pytest

from eduamvm_core.base.status import Status
from eduamvm_core.settings import Kind, Settings
from tests.core.forms import Form
from tests.core.tables import blanked, filled, with_gaps


def half_up(values, decimals=0):
    return np.floor(values * 10.0**decimals + 0.5 + 1e-9) / 10.0**decimals


FORMULAS = {
    "a / b": lambda a, b: half_up(a / b),
    "a / b, cut off": lambda a, b: np.floor(a / b),
    "a / (b + 1)": lambda a, b: half_up(a / (b + 1), 2),
    "a × b": lambda a, b: a * b,
    "12 × a / b": lambda a, b: half_up(12 * a / b),
}


def one_blank_each(table, names):
    for row, name in enumerate(list(names) * 2):
        table = blanked(table, [row], name)
    return table


def deduces_all(form, names):
    truth = form.table[names].copy()
    form.table = one_blank_each(form.table, names)
    done = form.filled()
    assert not done.fills.estimated.keys() & set(map(done.index, names))
    assert np.allclose(done.table[names], truth, rtol=1e-12)
    return done


@pytest.mark.parametrize("formula", FORMULAS.values(), ids=FORMULAS)
def test_a_product_or_a_rounded_ratio_gives_each_of_its_blanks(form, formula):
    form.table[form.siblings] += 1
    total = form.add(formula(form.table[form.income], form.table[form.siblings]))
    deduces_all(form, [form.income, form.siblings, total])


def marks(form, count):
    return [form.add((70 + 8 * form.ability + form.noise(6)).round()) for _ in range(count)]


@pytest.mark.parametrize("weights", [(1 / 3, 1 / 3, 1 / 3), (0.25, 0.35, 0.4)])
def test_a_rounded_average_gives_each_of_its_blanks(form, weights):
    parts = marks(form, 3)
    deduces_all(form, [*parts, form.add(half_up(form.table[parts] @ weights, 1))])


def test_a_deduction_names_its_formula():
    form = Form()
    share = form.add(half_up(form.table[form.income] / (form.table[form.siblings] + 1)))
    assert str(deduces_all(form, [share]).account(0, share).reason).endswith("Soru5 = Gelir / (Kardeş + 1), rounded.")


def test_a_coarse_average_only_narrows_a_part():
    form = Form()
    parts = marks(form, 3)
    average = form.add(half_up(form.table[parts].mean(axis=1)))
    form.table = one_blank_each(form.table, [parts[0], average])
    done = form.filled()
    part = done.account(0, parts[0])
    assert (part.status, done.account(1, average).status) == (Status.ESTIMATED, Status.DEDUCED)
    assert part.range[1] - part.range[0] <= 3


def test_fills_and_draws_keep_to_a_ratio_and_stay_whole():
    form = Form(rows=300)
    form.table[form.siblings] += 1
    share = form.add(half_up(form.table[form.income] / form.table[form.siblings]))
    form.table = with_gaps(form.table, 0.25, [form.income, form.siblings, share])
    done = form.filled()
    for table in (done.table, *done.drawn(2)):
        assert (table[form.siblings] % 1 == 0).all()
        assert ((table[form.income] / table[form.siblings] - table[share]).abs() <= 25).all()


@pytest.mark.parametrize("total", ["mean", "sum"])
def test_a_total_that_was_worked_out_without_a_blank_says_nothing_about_it(form, total):
    parts = marks(form, 3)
    form.table = blanked(form.table, range(3), parts[0])
    name = form.add(form.table[parts].agg(total, axis=1).round(2))
    account = form.filled().account(0, parts[0])
    assert account.status is Status.BLANK
    assert str(account.reason).startswith(f"{name} was worked out without")
    assert form.filled(estimate_all=True).account(0, parts[0]).status is Status.ESTIMATED


def test_a_ratio_that_read_a_blank_as_zero_deduces_no_income_of_zero():
    form = Form()
    form.table = blanked(form.table, range(4), form.income)
    form.add(half_up(form.table[form.income].fillna(0) / (form.table[form.siblings] + 1)))
    assert form.filled().table[form.income][:4].isna().all()


def test_an_award_that_most_lack_is_not_deduced_from_the_fee():
    form = Form()
    award = form.add(form.table[form.income] / 2, form.some(0.4))
    assert form.filled().table[award].equals(form.table[award])


@pytest.mark.parametrize("steps", [(450, 900, 1300, 2200), (1.5, 2.75, 6.0)])
def test_fills_ranges_and_draws_are_steps(form, steps):
    power = form.add(form.gappy(np.resize(steps, form.rows).astype(float)))
    done = form.filled(Settings(method="mean").with_column(str(power), kind=None if steps[0] < 2 else Kind.INTEGER))
    spans = done.estimated(power).uncertainty
    assert {*done.table[power], *spans.low, *spans.high, *done.drawn(1)[0][power]} <= set(steps)


def terms(form):
    """Each person has two rows, which differ only in the term and the test."""
    form.table.insert(0, "ID" if form.mark else 9, [f"A{n:04}" for n in form.random.permutation(9000)[: form.rows]])
    later = form.table.copy()
    later[form.test] += form.noise(20).round()
    form.table = pd.concat([form.table, later], ignore_index=True)
    form.table["Dönem"] = np.repeat(["Güz", "Bahar"], form.rows)


def test_a_fill_never_contradicts_the_same_persons_other_row(form):
    terms(form)
    truth = form.table[form.income].copy()
    form.table = blanked(form.table, range(5), form.income, form.test)
    done = form.filled()
    assert done.table[form.income].equals(truth)
    assert "same person" in str(done.account(0, form.income).reason)
    assert done.account(0, form.test).status is Status.ESTIMATED
    first, second = done.table[form.mark].to_numpy().reshape(2, -1)  # blank in both rows
    assert first.tolist() == second.tolist()


def test_ranges_do_not_count_on_a_persons_other_row_where_it_is_blank_too():
    form = Form(rows=400, seed=1)
    form.table[form.mark] = (7 + 0.8 * form.ability + form.noise(0.4)).round(2)
    terms(form)
    hidden = np.flatnonzero(np.tile(form.some(0.25), 2))
    assert 0.8 < filled(blanked(form.table, hidden, form.mark)).coverage(form.mark, form.table) < 0.97


def test_an_unordered_answer_is_written_where_another_column_settles_it():
    faculties = {"Civil": "Engineering", "Marine": "Engineering", "Tax": "Law", "Torts": "Law"}
    form = Form()
    form.table["Programme"] = form.pick(*faculties)
    truth = form.table["Programme"].map(faculties)
    form.table["Faculty"] = truth.mask(form.table.index < 6)
    form.table.loc[0, "Programme"] = "Mining"  # which nobody else studies
    done = form.filled()
    assert done.table["Faculty"][1:].equals(truth[1:])
    assert (done.account(0, "Faculty").status, done.account(1, "Faculty").status) == (Status.BLANK, Status.DEDUCED)
    assert "Follows from Programme" in str(done.account(1, "Faculty").reason)
