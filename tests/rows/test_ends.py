"""Weights, limits and counts at the top or the foot of a list, and applicants who stand there."""

import pytest

from tests.rows.lists import CHILDREN, HEADINGS, INCOME, MARK, NAME, POINTS, TOWN, Opened, changed, people
from tests.sheets.files import csv_file, xlsx_file

EMPTY = [None] * len(HEADINGS)


def with_row(folder, cells, top, first=0, rows=None, write=csv_file):
    rows, extra = rows or people(), changed(EMPTY, cells)
    rows = [extra, *rows] if top else [*rows, extra]
    return Opened(write(folder, [row[first:] for row in (HEADINGS, *rows)]))


@pytest.mark.parametrize("top", [True, False])
@pytest.mark.parametrize(
    ("first", "cells"),
    [
        (0, {0: "Grenze", MARK: 2.5, INCOME: 3_000_000}),
        (0, {0: "满分", MARK: 4, POINTS: 100, INCOME: 4_500_000, CHILDREN: 5}),
        (0, {NAME: "Zahl der offenen", POINTS: 60}),
        (0, {MARK: 0.2, POINTS: 0.5, INCOME: 0.3}),
        (NAME, {NAME: "Grenze", MARK: 2.5, POINTS: 60}),
    ],
    ids=["limits", "full marks", "count", "bare weights", "among names"],
)
def test_a_row_that_names_nobody_is_held_back_until_the_user_answers(tmp_path, top, first, cells):
    opened = with_row(tmp_path, cells, top, first, write=xlsx_file)
    question, row = opened.question(), 0 if top else 40
    assert list(opened.profile.held_back) == question.rows.tolist() == [row]
    assert opened.fills().total == 0
    assert opened.is_closed_by_every_option(question)
    assert not opened.choosing(question.options[1]).profile.held_back


def test_the_points_of_each_question_are_no_applicants_answers(tmp_path):
    rows = [[row[NAME], row[POINTS], *("abc"[(i + k) * k % 3] for k in (1, 2, 4, 5))] for i, row in enumerate(people())]
    headings = ["Person", "Punkte", "F1", "F2", "F3", "F4"]
    opened = Opened(csv_file(tmp_path, [headings, [None, None, *["1 Punkt"] * 4], *rows]))
    assert opened.question().rows.tolist() == [0]


def test_a_label_among_student_numbers_is_held_back(tmp_path):
    rows = [changed(row, {0: 3_100_000 + 4703 * i}) for i, row in enumerate(people())]
    assert list(with_row(tmp_path, {0: "Grenze", POINTS: 60}, False, rows=rows).profile.held_back) == [40]


@pytest.mark.parametrize("top", [True, False])
@pytest.mark.parametrize(
    ("first", "cells"),
    [
        (0, {0: "k09999", POINTS: 60}),
        (0, {0: "K09999", NAME: "Sukarno", POINTS: 60}),
        (0, {NAME: "Summe Anna", POINTS: 60}),
        (0, {0: "folgt", NAME: "Anna Lenz", POINTS: 60}),
        (0, {MARK: 3.1, POINTS: 60}),
        (NAME, {NAME: "anna lenz", POINTS: 60}),
        (NAME, {NAME: "Sukarno", TOWN: "Ahr", POINTS: 60}),
    ],
)
def test_an_applicant_with_few_cells_stays_one(tmp_path, top, first, cells):
    opened = with_row(tmp_path, cells, top, first)
    assert len(opened.table) == 41
    assert not opened.questions()


def test_a_name_in_one_word_is_no_label_where_another_has_one(tmp_path):
    rows = people()
    rows[12][NAME] = "Wati"
    assert not with_row(tmp_path, {NAME: "Sukarno", POINTS: 60}, False, NAME, rows).questions()
