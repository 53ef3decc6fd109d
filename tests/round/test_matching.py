"""An answer follows its person, or is reported. It never follows a number to someone else."""

import csv

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from eduamvm_core.base.matching import Listing, Unmatched, match
from eduamvm_core.dataset.request_sheet import read_answers
from eduamvm_core.round.actions import fill
from eduamvm_core.round.newer_export import update_from
from eduamvm_core.round.outputs import save_requests
from eduamvm_core.round.ranking import in_words, rank
from tests.project import rounds

FIRST, LAST = (
    ["Adi", "Budi", "Citra", "Dewi", "Eka", "Fajar", "Gita", "Hadi"],
    ["Rahma", "Sari", "Tan", "Umar", "Vera", "Wati", "Yani", "Zain"],
)
NAMES = [f"{first} {last}" for last in LAST for first in FIRST]
NUMBERINGS = {
    "running": lambda n: n,
    "padded": lambda n: f"{n:03}",
    "issued afresh": lambda n: f"B-{n + 100}",
    "none": None,
}


def listing(*people):
    return Listing([number for number, _ in people], [name for _, name in people], [None] * len(people))


@pytest.mark.parametrize(
    ("sought", "found"),
    [
        (("00731", "Siti Aminah"), 0),
        (("731", "AMINAH, Siti"), 0),
        (("00731", "Siti Aminah, S.Pd."), 0),
        (("00731", ""), 0),
        (("00731", "Dewi Lestari"), Unmatched.OTHER_NAME),
        (("00733", "Dewa Lestari"), Unmatched.OTHER_NAME),
        (("00999", "Siti Aminah"), Unmatched.NOBODY),
        (("", "Jose Nunez"), 3),
        (("", "Dewi Lestari"), Unmatched.SEVERAL),
    ],
)
def test_an_identifier_counts_only_while_the_name_agrees(sought, found):
    among = listing(
        ("00731", "Siti Aminah"), ("00732", "Dewi Lestari"), ("00733", "Dewi Lestari"), ("9001", "José Núñez")
    )
    assert match(listing(sought), among) == [found]


@given(st.permutations(range(20)), st.integers(1, 20))
def test_after_any_sorting_cutting_and_renumbering_each_finds_themselves_or_nobody(order, kept):
    before = listing(*((str(number + 1), NAMES[number]) for number in range(20)))
    after = listing(*((str(number + 1), NAMES[person]) for number, person in enumerate(order[:kept])))
    expected = [order.index(person) if person in order[:kept] else Unmatched.NOBODY for person in range(20)]
    assert match(before, after) == expected


def numbered(path, people, numbering, named):
    """A list of these people, with everyone's income blank who is among the first ten."""
    headings, rows = rounds.HEADINGS[1:], []
    for number, person in enumerate(people, 1):
        _, gpa, income, *rest = rounds.applicants(61)[person]
        row = [gpa, "" if person < 10 else income, *rest]
        rows.append([*([numbering(number)] if numbering else []), *([NAMES[person]] * named), *row])
    return rounds.write(path, rows, [*(["No"] if numbering else []), *(["Name"] * named), *headings])


def answered_by_person(tmp_path, numbering, named, without=()):
    """A request sheet in which each applicant's income is 1,000 plus their number as a person."""
    now = fill(rounds.begun(numbered(tmp_path / "old.csv", range(60), numbering, named), {}))
    save_requests(now, tmp_path / "asked.csv", in_words(now, rank(now)), 60)
    lines = list(csv.DictReader((tmp_path / "asked.csv").read_text("utf-8-sig").splitlines()))
    lines = [
        line | {"True value": 998 + int(line["Sheet row"])} for line in lines if line["Column to verify"] == "Income"
    ]
    headings = [heading for heading in lines[0] if heading not in without]
    return rounds.write(tmp_path / "asked.csv", [[line[h] for h in headings] for line in lines], headings), len(lines)


def incomes(answers, people):
    """By person. A fresh round numbers its applicants in the order of their rows."""
    return {people[key.applicant]: float(correction.value) for key, correction in answers.cells.items()}


@pytest.mark.parametrize("named", [True, False])
@pytest.mark.parametrize("numbering", NUMBERINGS)
@pytest.mark.parametrize("without", [(), ("Check code",)], ids=["today", "as version 0.2.0 wrote it"])
def test_a_request_sheet_comes_back_to_a_renumbered_list(tmp_path, numbering, named, without):
    sheet, count = answered_by_person(tmp_path, NUMBERINGS[numbering], named, without)
    same = read_answers(sheet, rounds.begun(tmp_path / "old.csv", {}).dataset)
    assert incomes(same, range(60)) == {int(own.value) - 1000: float(own.value) for own in same.cells.values()}
    assert len(same.cells) == count > 5
    if numbering == "issued afresh" and not named and without:
        return  # nothing on such a sheet can show that its identifiers have moved
    people = [*range(1, 61)]
    newer = rounds.begun(numbered(tmp_path / "new.csv", people, NUMBERINGS[numbering], named), {})
    answers = read_answers(sheet, newer.dataset)
    assert all(income == 1000 + person for person, income in incomes(answers, people).items())
    assert len(answers.cells) + len(answers.mismatches) == count
    if numbering != "issued afresh" and (named or not without):
        assert len(answers.mismatches) <= 1


def test_one_line_with_only_a_running_number_is_reported(tmp_path):
    now = rounds.begun(numbered(tmp_path / "old.csv", range(60), NUMBERINGS["running"], False), {})
    sheet = rounds.write(tmp_path / "asked.csv", [[3, "Income", 900]], ["No", "Column to verify", "True value"])
    answers = read_answers(sheet, now.dataset)
    assert not answers.cells
    assert "Only a row or running number" in str(*answers.mismatches)


@pytest.mark.parametrize("named", [True, False])
@pytest.mark.parametrize("numbering", NUMBERINGS)
def test_a_newer_export_with_one_applicant_fewer_keeps_a_value_with_its_person(tmp_path, numbering, named):
    older = numbered(tmp_path / "old.csv", range(60), NUMBERINGS[numbering], named)
    newer = numbered(tmp_path / "new.csv", [0, *range(2, 61)], NUMBERINGS[numbering], named)
    updated = update_from(rounds.begun(older, {(7, "Income"): "900"}), newer)
    assert rounds.verified_in(updated.round) == {(6, "Income"): "900"}


def test_real_identifiers_are_still_trusted_when_all_other_cells_have_changed(tmp_path):
    older = numbered(tmp_path / "old.csv", range(30), NUMBERINGS["issued afresh"], False)
    newer = numbered(tmp_path / "new.csv", range(30, 60), NUMBERINGS["issued afresh"], False)
    updated = update_from(rounds.begun(older, {(7, "Income"): "900"}), newer)
    assert rounds.verified_in(updated.round) == {(7, "Income"): "900"}


def test_the_answer_of_someone_who_withdrew_does_not_go_to_the_heir_of_their_identifier(tmp_path):
    numbering = NUMBERINGS["issued afresh"]
    old = rounds.begun(numbered(tmp_path / "old.csv", range(60), numbering, False), {})
    codes = old.dataset.identity.check_codes(np.arange(2))
    lines = [[numbering(number), "Income", 900, code] for number, code in enumerate(codes, 1)]
    sheet = rounds.write(tmp_path / "asked.csv", lines, ["No", "Column to verify", "True value", "Check code"])
    answers = read_answers(
        sheet, rounds.begun(numbered(tmp_path / "new.csv", range(1, 60), numbering, False), {}).dataset
    )
    assert (answers.cells, len(answers.mismatches)) == ({}, 2)
