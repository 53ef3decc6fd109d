"""Identifiers and names that only their cells give away, since each person has a row for each term."""

import random

import pytest

from eduamvm_core.settings import Kind, Settings
from tests.rows.lists import INCOME, MARK, NAME, POINTS, Opened, changed, people
from tests.sheets.files import csv_file

HEADINGS = ["V1", "V2", "V3", "V4", "V5", "V6"]
PAY = 3
KEYS = {
    "long number": lambda i, row: 3_100_000 + 4703 * i,
    "short number": lambda i, row: 501 + i,
    "counted from one": lambda i, row: 1 + i,
    "name": lambda i, row: row[NAME],
    "name in one word": lambda i, row: row[NAME].split()[0],
}


def by_term(key, terms=3):
    draw = random.Random(0)
    return [
        [key(i, row), draw.randint(200, 399) / 100, row[POINTS] + draw.randint(-9, 9), *row[INCOME:], term + 1]
        for i, row in enumerate(people())
        for term in range(terms)
    ]


@pytest.mark.parametrize("terms", [2, 8])
@pytest.mark.parametrize("key", KEYS.values(), ids=KEYS)
def test_a_blank_takes_the_same_persons_value_and_the_key_is_no_amount(tmp_path, key, terms):
    whole = by_term(key, terms)
    blanks = list(range(1, len(whole), 5 * terms + 1))
    rows = [changed(row, {PAY: None}) if i in blanks else row for i, row in enumerate(whole)]
    rows[2 * terms] = changed(rows[2 * terms], {0: None})
    opened = Opened(csv_file(tmp_path, [HEADINGS, *rows]))

    assert opened.profile.naming.columns == (0,)
    assert 0 not in opened.profile.usable
    filled, values = opened.fills().of_column(PAY)
    assert dict(zip(filled, values, strict=True)) == {i: whole[i][PAY] for i in blanks}
    assert not opened.questions()


def test_a_number_and_a_name_are_found_together_and_an_income_is_neither(tmp_path):
    names = [row[NAME] for row in people()]
    rows = [[row[0], names[i // 3], *row[1:]] for i, row in enumerate(by_term(KEYS["long number"]))]
    rows = [changed(row, {PAY + 1: 20_001 + 977 * (i // 3)}) for i, row in enumerate(rows)]
    for first in (0, 1):
        profile = Opened(csv_file(tmp_path, [row[first:] for row in (["V0", *HEADINGS], *rows)])).profile
        assert profile.naming.columns == tuple(range(2 - first))
        assert profile.columns[PAY + 1 - first].kind is Kind.INTEGER
        assert profile.person.tolist() == [row - row % 3 for row in range(120)]


def test_points_that_settle_an_amount_are_no_key(tmp_path):
    rows = [[row[POINTS], row[POINTS] * 37 % 101, row[MARK], row[INCOME]] for row in people(200)]
    opened = Opened(csv_file(tmp_path, [HEADINGS[:4], *rows]))
    assert opened.profile.columns[0].kind is Kind.INTEGER
    assert not opened.twins()


def test_a_number_that_starts_again_in_each_class_is_no_key(tmp_path):
    rows = [[i % 30 + 1, f"Klasse {i // 30}", *row[MARK:]] for i, row in enumerate(people(120))]
    assert not Opened(csv_file(tmp_path, [HEADINGS, *rows])).twins()


def test_the_users_kind_wins(tmp_path):
    path = csv_file(tmp_path, [HEADINGS, *by_term(KEYS["long number"])])
    assert 0 in Opened(path, Settings().with_column("V1", kind=Kind.INTEGER)).profile.usable
