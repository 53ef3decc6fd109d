"""Headings, cells and errors as the user is shown them."""

import random
import re

import numpy as np
import pandas as pd
import pytest

from eduamvm_core.base.languages import LANGUAGES
from eduamvm_core.base.resources import SAMPLE_ROUNDS
from eduamvm_core.base.shortening import short_labels
from eduamvm_core.evaluation.result import MAPE, Design
from eduamvm_core.profiling.typed import column_named
from eduamvm_core.reports.evaluation import evaluation_tables
from eduamvm_core.reports.trust import Trust, column_trust, trust_summary
from eduamvm_core.round.actions import fill, measure, open_round
from eduamvm_core.round.sample import open_sample_round
from eduamvm_core.settings import Settings
from eduamvm_core.sheets.shown import shown_date

FATHER, MOTHER = (f"What does your {who} earn in a month? (digits only, such as 1500)" for who in ("father", "mother"))
QUICK = Design(repeats=2, methods=("mice", "mean"))


def opened(tmp_path, columns):
    table = pd.DataFrame(columns).round(6)
    table.mask(np.random.default_rng(1).random(table.shape) < 0.08).to_csv(tmp_path / "list.csv", index=False)
    return open_round(tmp_path / "list.csv", Settings(method="mice", estimate_all=True))


def test_a_long_heading_loses_its_aside_and_still_names_its_column(tmp_path):
    father, mother = np.random.default_rng(0).normal(2000, 300, (2, 60)).round()
    profile = opened(tmp_path, {FATHER: father, MOTHER: mother}).profile
    assert profile.columns[1].label == "What does your mother earn in a month?"
    assert column_named(profile, MOTHER) == column_named(profile, profile.columns[1].label) == 1


def test_headings_that_would_read_alike_show_where_they_differ():
    assert short_labels([FATHER, MOTHER, "GPA"], 20) == ["What does… father…", "What does… mother…", "GPA"]


def test_different_headings_never_get_one_label():
    draw = random.Random(0)
    words = ["income", "of", "the", "father", "mother", "(monthly)", "(yearly)", "x" * 30]
    for _ in range(300):
        headings = sorted({" ".join(draw.choices(words, k=draw.randint(1, 9))) for _ in range(12)})
        assert len(set(short_labels(headings, draw.randint(12, 40)))) == len(headings)


@pytest.mark.parametrize(
    ("number_format", "shown"),
    [
        ("m/d/yyyy", "3/7/2027"),
        ("dd/mm/yy hh:mm", "07/03/27 14:05"),
        ("YYYY\\-MM\\-DD HH:MM:SS", "2027-03-07 14:05:09"),
        ("[$-409]d mmm yyyy h:mm AM/PM;@", "7 Mar 2027 2:05 PM"),
        ("", "2027-03-07 14:05:09"),
    ],
)
def test_a_date_is_written_by_its_format(number_format, shown):
    assert shown_date("2027-03-07T14:05:09", number_format) == shown


def test_a_percentage_of_values_near_zero_is_neither_pooled_nor_shown(tmp_path):
    gpa, balance = np.random.default_rng(0).normal(size=(2, 120))
    balance[::4] = 1e-4
    evaluation = measure(opened(tmp_path, {"GPA": 3 + gpa / 5, "Balance": balance}), QUICK)
    assert evaluation.by_column()[..., MAPE].max() > 10_000
    shown = "\n".join(table.as_text() for table in evaluation_tables(evaluation))
    assert "MAPE leaves out Balance" in shown
    assert not re.search(r"\d,\d{3}\.\d%", shown)
    assert evaluation.pooled()[..., MAPE].max() < 20


def test_columns_that_others_predict_are_trusted_and_noise_is_not(tmp_path):
    ability, noise, slip = np.random.default_rng(0).normal(size=(3, 200))
    now = fill(opened(tmp_path, {"Luck": 50 + noise, "Exam": 60 + 9 * ability, "Essay": 70 + 8 * ability + slip}))
    lines = column_trust(now, measure(now, QUICK))
    assert [(own.column, own.trust) for own in lines] == [
        ("Exam", Trust.GOOD),
        ("Essay", Trust.GOOD),
        ("Luck", Trust.WEAK),
    ]
    assert trust_summary(lines) == "The estimates are good in 2 columns and weak in 1 column."
    others = measure(now, Design(repeats=2, methods=("knn", "mean")))
    assert {own.trust for own in column_trust(now, others)} == {Trust.UNMEASURED}


@pytest.mark.parametrize("language", LANGUAGES)
def test_the_made_up_round_has_questions_a_join_and_a_policy(language):
    now = open_sample_round(next((SAMPLE_ROUNDS / language).glob("*.xlsx")))
    assert {question.topic.value for question in now.profile.questions} == {"blanks", "values"}
    assert any(column.origins for column in now.table.columns)
    assert len(now.settings.policy.criteria) == 2
