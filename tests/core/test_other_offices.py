"""The same faults, and the same honest gaps, as offices in other countries have them."""

import numpy as np
import pytest

from eduamvm_core.settings import Kind
from tests.core.forms import Form, asked_about
from tests.core.tables import column_of, command, csv_of


def test_a_count_that_thins_out_towards_one_is_filled_though_a_quarter_is_blank():
    form = Form(rows=300)
    household = form.add(form.gappy(1 + form.random.binomial(7, 0.35, form.rows), 0.26))
    children = form.add(form.gappy(form.pick(1, 2, 3, 4, 5, 6, chances=[0.25, 0.45, 0.2, 0.05, 0.03, 0.02]), 0.26))
    done = form.filled()
    assert done.table[household].notna().all()
    assert not asked_about(done, household)
    assert not done.fills.count(done.index(children))


def test_a_rare_blank_among_mostly_zeros_waits():
    form = Form(rows=400)
    points = form.add(form.gappy(np.maximum(10 * form.ability - 4, 0).round(1), 0.03))
    done = form.filled()
    assert not done.fills.count(done.index(points))
    assert asked_about(done, points)


@pytest.mark.parametrize("said_yes", [1, 2, 3])
def test_those_who_said_no_get_no_amount_even_when_all_is_estimated(said_yes):
    form = Form(rows=45)
    has_grant = form.some(said_yes / form.rows)
    form.add(np.where(has_grant, form.yes, form.no))
    amount = form.add((900 + form.noise(200)).round(-1), has_grant)
    done = form.filled(estimate_all=True)
    assert not done.fills.count(done.index(amount))


def test_a_rounded_mean_of_four_marks_gives_no_fifth():
    form = Form(rows=400)
    marks = (70 + 8 * form.ability[:, None] + form.random.normal(0, 5, (form.rows, 5))).round()
    marks[np.arange(40), np.arange(40) % 5] = np.nan
    names = [form.add(column) for column in marks.T]
    form.add(np.nanmean(marks, axis=1).round(1))
    done = form.filled()
    assert not any(done.fills.count(done.index(name)) for name in names)
    assert not form.filled(estimate_all=True).fills.deduced


def test_zero_is_no_mark_where_one_is_best():
    averages = (1.3 + 2.5 * np.linspace(0, 1, 80) ** 2).round(1).tolist()
    assert sorted(column_of([0] * 6 + averages, "Notenschnitt").suspects) == list(range(6))


@pytest.mark.parametrize("rising", ["F D C B A", "FF DD DC CC CB BB BA AA"])
def test_letters_that_can_only_be_grades_are_ordered(rising):
    column = column_of(sorted(rising.split()) * 5, "Q7")
    assert column.kind is Kind.ORDERED
    assert [level.label for level in column.reading.levels] == rising.split()


def test_a_point_among_decimal_commas_does_not_make_a_quiz_answer_an_amount():
    form = Form(rows=40)
    typed = ["0,2"] * 18 + ["0,5"] * 8 + ["0,15"] * 6 + ["0.032", "0,7", "1", "4", "40,54", "167", None, None]
    answer = form.add(form.random.permutation(np.array(typed, object)))
    done = form.filled()
    assert not done.fills.count(done.index(answer))


def test_sex_in_swahili_is_sensitive():
    assert column_of(["Mume", "Mke"] * 10, "Q7").sensitive


def test_years_typed_once_in_the_last_column_are_not_guessed(tmp_path, capsys):
    form = Form(rows=96)
    year = form.add(2010 + np.arange(form.rows) // 12, np.arange(form.rows) % 12 == 0)
    done = command(capsys, "fill", csv_of(tmp_path, form.table), "-o", tmp_path / "filled.csv", "--estimate-all")
    assert [column["filled"] for column in done["columns"] if column["name"] == year] == [0]
