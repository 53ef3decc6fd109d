"""Repeated applicants, and the columns that name them."""

import pytest

from eduamvm_core.settings import Settings
from tests.rows.lists import HEADINGS, INCOME, MARK, NAME, POINTS, TOWN, Opened, changed, people
from tests.sheets.files import csv_file

STRANGER = people(1, 9)[0]


def opened(folder, rows, headings=HEADINGS, **settings):
    return Opened(csv_file(folder, [headings, *rows]), Settings(**settings))


@pytest.mark.parametrize(
    ("again", "same"),
    [
        (lambda row: row, True),
        (lambda row: [f" {row[0].lower()}", f"Dr. {row[NAME].upper()}", *STRANGER[TOWN:]], True),
        (lambda row: changed(row, {0: "K99999", INCOME: 1_234_000}), True),
        (lambda row: changed(row, {NAME: STRANGER[NAME]}), False),
        (lambda row: changed(STRANGER, {NAME: row[NAME]}), False),
    ],
    ids=["copy", "identifier", "name and cells", "against the name", "namesake"],
)
def test_who_is_the_same_person(tmp_path, again, same):
    rows = people()
    found = opened(tmp_path, [*rows, again(rows[6])])
    assert found.twins() == ({40: 6} if same else {})
    assert len(found.questions()) == same


def test_an_e_mail_identifies_and_a_running_number_or_a_placeholder_does_not(tmp_path):
    rows = [[i % 20 + 1, f"p{i}@example.test", row[0] if i > 2 else 0, *row[TOWN:]] for i, row in enumerate(people())]
    rows[30][1] = "P12@example.test"
    assert opened(tmp_path, rows, ["No", "Post", "ID", *HEADINGS[TOWN:]]).twins() == {30: 12}


@pytest.mark.parametrize("codes", [[f"H{100 + i // 2}" for i in range(240)], [f"{i // 20 + 10}A" for i in range(240)]])
def test_households_and_classes_are_not_people(tmp_path, codes):
    size = codes.count(codes[0])
    rows = [[code, i % size + 1, *row[TOWN:]] for i, (code, row) in enumerate(zip(codes, people(240), strict=True))]
    assert not opened(tmp_path, rows, ["Gruppe", "Platz", *HEADINGS[TOWN:]]).twins()


@pytest.mark.parametrize("columns", [range(8), (0, *range(TOWN, 8))])
def test_a_row_for_each_term_is_one_person_and_no_repeat(tmp_path, columns):
    terms = ("Herbst", "Winter", "Sommer")
    rows = [
        [*changed(r, {MARK: 2 + (i + k) % 19 / 10, POINTS: 50 + i + k}), term]
        for i, r in enumerate(people())
        for k, term in enumerate(terms)
    ]
    headings, *rows = ([row[j] for j in columns] for row in ([*HEADINGS, "Halbjahr"], *rows))
    long = opened(tmp_path, rows, headings)
    assert long.profile.person.tolist() == [row - row % 3 for row in range(120)]
    assert not long.questions()
    assert long.profile.naming.identifier == 0
    assert opened(tmp_path, [*rows, rows[4]], headings).question().rows.tolist() == [4, 120]


def test_a_list_pasted_twice_is_asked_about(tmp_path):
    twice = opened(tmp_path, people() * 2)
    assert twice.question().options[1].leave_out == tuple(range(40, 80))


@pytest.mark.parametrize(
    "times",
    [
        ("2027-02-01 09:00", "2027-01-12 10:00", "2027-01-20 08:00"),
        ("1/2/2027 9:00:00", "12/1/2027 10:00:00", "20/1/2027 8:00:00"),
        ("1/20/2027 1:00 PM", "1/20/2027 12:30 AM", "1/20/2027 11:00 AM"),
    ],
)
def test_the_latest_the_first_or_the_fullest_is_kept(tmp_path, times):
    rows = [[times[1], f"2005-03-{i % 28 + 1:02}", *row] for i, row in enumerate(people())]
    own = rows[6][1:]
    rows[6], rows[20], rows[30] = ([time, *own] for time in times)
    rows[6][-1] = rows[20][-1] = None
    found = opened(tmp_path, rows, ["Eingang", "Geboren", *HEADINGS])

    question = found.question()
    assert [option.leave_out for option in question.options] == [(20, 30), (6, 30), (6, 20), (), ()]
    assert "Eingang" in str(question.options[0].label)
    assert not any(found.choosing(option).questions() for option in question.options)
    assert [found.choosing(option).twins() for option in question.options] == [{}, {}, {}, {20: 6, 30: 6}, {}]


def test_a_number_names_an_applicant_before_an_e_mail(tmp_path):
    rows = [[f"p{i}@example.test", *row] for i, row in enumerate(people())]
    assert opened(tmp_path, rows, ["Post", *HEADINGS]).profile.naming.columns == (1, 2)


def test_the_user_chooses_the_columns_that_name_an_applicant(tmp_path):
    chosen = opened(tmp_path, people(), naming=("Ort", "Gone", "Punkte")).profile
    assert (chosen.naming.identifier, chosen.naming.names) == (POINTS, (TOWN,))
    assert POINTS not in chosen.usable
    assert opened(tmp_path, people(), naming=("Gone",)).profile.naming.columns == (0, NAME)
