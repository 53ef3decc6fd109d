"""Verified answers test the estimates, teach the other blanks, and move their own applicant's."""

import subprocess
import sys
from dataclasses import replace
from functools import partial

import numpy as np
import pandas as pd
import pytest

from eduamvm_core.base.status import Status
from eduamvm_core.imputation.answers import learn_from_answers
from eduamvm_core.imputation.draws import plausible_values
from eduamvm_core.profiling.not_applicable import has_something
from eduamvm_core.reports.answer_checks import describe_check
from tests.core import tables
from tests.core.tables import Filled, applicants, blanked, mixed, with_gaps

INCOME = "Parental income"
filled = partial(tables.filled, estimate_all=True)  # gaps with a reason would otherwise wait for the user


def answered(done, truth, rows, *names):
    """The same fill, once these rows have given their true values of these columns."""
    source, columns = done.source.copy(), list(done.profile.columns)
    for name in names:
        own = done.column(name)
        labels = {level.label: k for k, level in enumerate(own.reading.levels)}
        values, states = own.values.copy(), own.states.copy()
        values[rows], states[rows] = [labels.get(cell, cell) for cell in truth[name].iloc[rows]], Status.KNOWN
        columns[done.index(name)] = replace(own, values=values, states=states)
        source.iloc[rows, done.index(name)] = truth[name].iloc[rows]
    after = replace(done.profile, columns=tuple(columns))
    return Filled(source, after, learn_from_answers(done.profile, done.fills, after))


def said(done):
    return " ".join(str(describe_check(done.profile.columns[j], check)) for j, check in done.fills.checks.items())


def draws_of(done, name, count=200, **options):
    """(draw, cell)"""
    each = plausible_values(done.profile, done.fills, 0, **options)
    return np.array([next(each)[done.index(name)] for _ in range(count)])


def richer(truth, factor, rows=range(200)):
    truth = truth.copy()
    truth.loc[rows, INCOME] = (truth[INCOME][rows] * factor).round(-4)
    return truth


@pytest.fixture(scope="module")
def truth():
    return applicants(700)


@pytest.fixture(scope="module")
def done(truth):
    return filled(blanked(truth, range(200), INCOME))


def test_without_answers_the_fill_is_untouched(done):
    assert learn_from_answers(done.profile, done.fills, done.profile) is done.fills
    assert said(done) == ""


def test_before_any_answer_the_blanks_may_all_be_off_together_but_not_in_completed_tables(done):
    doubted, trusted = (draws_of(done, INCOME, doubt_untested=doubt).mean(axis=1) for doubt in (True, False))
    assert doubted.std() > 3 * trusted.std()
    assert doubted.mean() == pytest.approx(trusted.mean(), rel=0.02)


@pytest.mark.parametrize(("factor", "word"), [(1.6, "higher"), (0.7, "lower")])
def test_a_shift_in_the_answers_reaches_the_other_values_ranges_reasons_and_draws(truth, done, factor, word):
    truth = richer(truth, factor)
    taught = answered(done, truth, np.arange(40), INCOME)
    rest, real = taught.estimated(INCOME), truth[INCOME][40:200].mean()
    assert rest.rows.tolist() == list(range(40, 200))
    assert taught.fills.plan == done.fills.plan
    assert rest.values.mean() == pytest.approx(real, rel=0.07)
    assert draws_of(taught, INCOME).mean() == pytest.approx(real, rel=0.07)
    assert done.coverage(INCOME, truth) < 0.75 < 0.83 < taught.coverage(INCOME, truth)
    assert (rest.values % 10_000 == 0).all()
    assert "verified answers of others" in str(taught.account(100, INCOME).reason)

    was, answers = done.estimated(INCOME), truth[INCOME][:40]
    inside = answers.between(was.uncertainty.low[:40], was.uncertainty.high[:40]).sum()
    assert f"{inside} of 40 answers for {INCOME} fell in their estimated range" in said(taught)
    assert f"({abs(answers.mean() / was.values[:40].mean() - 1):.0%}) {word} than estimated" in said(taught)


def test_answers_that_bear_the_estimates_out_change_little_and_lessen_the_doubt(truth, done):
    taught = answered(done, truth, np.arange(100), INCOME)
    assert taught.estimated(INCOME).values == pytest.approx(done.estimated(INCOME).values[100:], rel=0.05)
    assert taught.estimated(INCOME).shift_doubt < done.estimated(INCOME).shift_doubt / 2
    assert "no clear lean" in said(taught)


def test_asking_only_those_with_the_lowest_estimates_invents_no_shift(truth, done):
    taught = answered(done, truth, np.argsort(done.estimated(INCOME).values)[:60], INCOME)
    rest = taught.estimated(INCOME)
    assert rest.values.mean() == pytest.approx(done.estimated(INCOME).values[rest.rows].mean(), rel=0.04)


@pytest.mark.parametrize("others", [0, 30])
def test_one_slip_of_the_keyboard_does_not_move_the_rest(truth, done, others):
    taught = answered(done, richer(truth, 10, [0]), np.arange(1 + others), INCOME)
    assert taught.estimated(INCOME).values == pytest.approx(done.estimated(INCOME).values[1 + others :], rel=0.1)
    assert ("no clear lean" if others else "too few to tell") in said(taught)


def test_answers_that_scatter_widen_the_ranges(truth, done):
    truth = richer(truth, np.random.default_rng(0).lognormal(0, 0.35, 200))
    assert (
        done.coverage(INCOME, truth) < 0.7 < 0.8 < answered(done, truth, np.arange(60), INCOME).coverage(INCOME, truth)
    )


def test_draws_go_below_every_known_value_once_answers_do(truth):
    hiding = np.flatnonzero((truth["GPA"] < 3) | (truth.index < 40))
    done = filled(blanked(truth, hiding, "GPA"))
    taught = answered(done, truth, hiding[::4], "GPA")
    drawn, real = draws_of(taught, "GPA"), truth["GPA"][taught.estimated("GPA").rows]
    assert draws_of(done, "GPA").min() >= 3
    assert (drawn < 3).mean() == pytest.approx((real < 3).mean(), abs=0.1)
    assert taught.coverage("GPA", truth) > 0.8
    assert f"{(truth['GPA'][hiding[::4]] < 3).sum()} were below every value" in said(taught)


def test_nothing_is_drawn_that_the_column_cannot_hold(truth, done):
    assert draws_of(answered(done, richer(truth, 0.01), np.arange(3), INCOME), INCOME).min() >= 0
    done = filled(blanked(truth, np.flatnonzero(truth["GPA"] > 3.4), "GPA"))
    drawn = draws_of(answered(done, truth.assign(GPA=3.95), done.estimated("GPA").rows[:10], "GPA"), "GPA")
    assert 3.9 < drawn.max() <= 4


@pytest.mark.parametrize(("name", "level", "source"), [("Housing", "Owned", INCOME), ("Motivation", "Low", "GPA")])
def test_a_level_that_is_hidden_more_often_becomes_likelier(name, level, source):
    truth = mixed(700).drop(columns=source)
    hiding = np.flatnonzero(np.random.default_rng(0).random(700) < np.where(truth[name] == level, 0.7, 0.1))
    done = filled(blanked(truth, hiding, name))
    taught = answered(done, truth, hiding[:60], name)
    index = [each.label for each in done.column(name).reading.levels].index(level)
    real = (truth[name][hiding[:60]] == level).mean()
    assert (draws_of(done, name) == index).mean() < real - 0.25
    assert (draws_of(taught, name) == index).mean() == pytest.approx(real, abs=0.1)
    right = [(each.table[name] == truth[name])[hiding[60:]].mean() for each in (done, taught)]
    assert right[1] > right[0] + 0.15
    assert taught.estimated(name).uncertainty.chances.sum(axis=1) == pytest.approx(1, abs=1e-5)
    assert f"“{level}” came up {(truth[name][hiding[:60]] == level).sum()} times" in said(taught)


def test_ties_on_a_coarse_scale_invent_no_shift(truth):
    truth = truth.assign(Dependants=np.maximum(truth["Dependants"] - 3, 0))
    done = filled(blanked(truth, range(250), "Dependants"))
    taught = answered(done, truth, np.arange(150), "Dependants")
    assert "no clear lean" in said(taught)
    assert (draws_of(taught, "Dependants") == 0).mean() == pytest.approx((truth["Dependants"] == 0).mean(), abs=0.08)


def test_an_answer_moves_its_own_applicants_related_blank_and_nobody_elses(truth):
    truth = truth.assign(Declared=(truth[INCOME] * np.random.default_rng(1).normal(1, 0.05, 700)).round(-3))
    done = filled(blanked(truth, range(200), INCOME, "Declared"))
    taught = answered(done, truth, np.arange(100), INCOME)
    misses = [(each.table - truth)["Declared"][:100].std() for each in (done, taught)]
    assert misses[1] < misses[0] / 2
    old, new = (each.estimated("Declared").uncertainty for each in (done, taught))
    assert truth["Declared"][:100].between(new.low[:100], new.high[:100]).mean() > 0.85
    assert (new.high - new.low)[:100].mean() < (old.high - old.low)[:100].mean() / 2
    assert "verified answers in related columns" in str(taught.account(0, "Declared").reason)
    assert [taught.account(row, "Declared") for row in range(100, 200)] == [
        done.account(row, "Declared") for row in range(100, 200)
    ]


@pytest.fixture(scope="module")
def household(truth):
    mother = (truth[INCOME] * np.random.default_rng(2).uniform(0.1, 0.5, 700)).round(-4)
    return truth.assign(Mother=mother, Father=truth[INCOME] - mother)


def test_what_follows_from_an_answer_is_deduced_and_the_rest_still_adds_up(household):
    done = filled(blanked(blanked(household, range(100), "Mother", "Father"), range(50, 100), INCOME))
    taught = answered(done, household, np.r_[0:20, 50:70], "Mother")
    assert {taught.account(row, "Father").status for row in range(20)} == {Status.DEDUCED}
    assert taught.table["Father"][:20].equals(household["Father"][:20])
    assert taught.account(50, "Father").status is Status.ESTIMATED
    for table in (taught.table, *taught.drawn(5)):
        assert (table["Mother"] + table["Father"]).equals(table[INCOME])


@pytest.mark.parametrize("asked", [[INCOME], ["Mother", "Father"]])
def test_a_total_and_its_parts_learn_from_each_others_answers(household, asked):
    money = [INCOME, "Mother", "Father"]
    done, truth = filled(blanked(household, range(200), *money)), household.copy()
    truth.loc[:199, money[1:]] = (truth[money[1:]] * 1.6).round(-4)
    truth[INCOME] = truth["Mother"] + truth["Father"]
    taught = answered(done, truth, np.arange(50), *asked)
    for name in money:
        assert taught.estimated(name).values.mean() == pytest.approx(truth[name][50:200].mean(), rel=0.12)
        assert draws_of(taught, name, 50).mean() == pytest.approx(truth[name][50:200].mean(), rel=0.12)
        assert taught.coverage(name, truth) > 0.78


def test_a_tariff_keeps_to_its_steps_and_gains_one_that_an_answer_shows(truth):
    truth = truth.assign(**{"Tuition fee": pd.qcut(truth[INCOME], 4, [450, 900, 1300, 2200]).astype(float)}).drop(
        columns=INCOME
    )
    hiding = np.flatnonzero((truth["Tuition fee"] == 2200) | (truth.index < 60))
    done = filled(blanked(truth, hiding, "Tuition fee"))
    drawn = draws_of(answered(done, truth, hiding[::4], "Tuition fee"), "Tuition fee")
    assert set(drawn.ravel()) == {450, 900, 1300, 2200}
    assert (drawn == 2200).mean() == pytest.approx((truth["Tuition fee"][hiding] == 2200).mean(), abs=0.1)


def test_answers_test_deduced_cells_too(household):
    done = filled(blanked(household, range(10), "Mother"))
    household = household.assign(Mother=household["Mother"] + 50_000 * (household.index == 0))
    taught = answered(done, household, np.arange(3), "Mother")
    assert said(taught) == "2 of 3 answers for Mother agreed with what was deduced from other cells."
    assert taught.fills.of_column(done.index("Mother"))[0].tolist() == list(range(3, 10))


def test_whoever_turns_out_to_have_a_wage_is_employed(truth):
    works = truth.index % 4 == 0
    truth = truth.assign(Employed=np.where(works, "Yes", "No"), Wage=(truth[INCOME] / 3).round(-3).where(works))
    done = filled(blanked(truth, range(40), "Employed", "Wage"))
    taught = answered(done, truth, np.arange(0, 40, 4), "Wage")
    assert has_something(taught.column("Wage"))[:40].sum() == 10
    assert "No" in set(done.table["Employed"][0:40:4])
    assert set(taught.table["Employed"][0:40:4]) == {"Yes"}


def test_a_fill_that_already_lacks_the_answered_cells_is_kept(truth):
    gappy = with_gaps(truth[:200])
    knowing = filled(gappy.fillna(truth[:30]))
    before = filled(gappy).profile
    kept = replace(knowing, fills=learn_from_answers(before, knowing.fills, knowing.profile))
    assert kept.table.equals(knowing.table)
    assert said(kept) == ""


def test_the_order_of_rows_and_the_unit_of_money_change_nothing(truth, done):
    truth = richer(truth, 1.3)
    twin = truth[::-1].reset_index(drop=True).assign(**{INCOME: lambda table: table[INCOME] / 1000})
    taught = answered(done, truth, np.arange(30), INCOME)
    other = answered(filled(blanked(twin, range(500, 700), INCOME)), twin, np.arange(670, 700), INCOME)
    assert other.estimated(INCOME).values[::-1] * 1000 == pytest.approx(taught.estimated(INCOME).values)


@pytest.mark.parametrize("seed", range(12))
def test_any_answers_to_a_small_table_leave_valid_fills(seed):
    random = np.random.default_rng(seed)
    rows = int(random.choice([6, 15, 40]))
    truth = mixed(rows, seed).assign(Fee=100.0)
    done = filled(with_gaps(truth, 0.35, seed=seed), method=random.choice(["median", "knn", "blend"]))
    wild = pd.DataFrame({name: random.permutation(truth[name]) for name in truth}).assign(
        Fee=random.integers(0, 300, rows)
    )
    names = [name for name in truth if done.index(name) in done.fills.estimated and done.column(name).kind.is_numeric]
    taught = answered(done, wild, random.choice(rows, rows // 2, replace=False), *names)
    for j, cells in taught.fills.estimated.items():
        assert (taught.profile.columns[j].states[cells.rows] == Status.BLANK).all()
        assert np.isfinite(draws_of(taught, truth.columns[j], 5)).all()
        if taught.profile.columns[j].kind.is_numeric:
            assert ((cells.uncertainty.low <= cells.values) & (cells.values <= cells.uncertainty.high)).all()


def test_learning_needs_no_heavy_library():
    program = (
        "import sys, eduamvm_core.imputation.answers, eduamvm_core.reports.answer_checks;"
        "sys.exit(bool({'pandas', 'scipy', 'sklearn'} & sys.modules.keys()))"
    )
    assert subprocess.run([sys.executable, "-c", program], check=False).returncode == 0
