"""A join writes nothing as verified on the strength of a like heading or a shared number alone."""

import numpy as np
import openpyxl
import pytest

from eduamvm_core.base.errors import UserError
from eduamvm_core.dataset.joining import linking
from eduamvm_core.dataset.other_files import Join, OtherFile
from eduamvm_core.project.storage import write_project
from eduamvm_core.reports.joins import join_summary
from eduamvm_core.round.actions import open_round, revise
from eduamvm_core.round.headings import lost_headings
from eduamvm_core.round.joining import preview_join, proposed, with_join
from eduamvm_core.round.newer_export import update_from
from eduamvm_core.settings import ReadOptions, Settings
from eduamvm_core.settings.policy import Condition, Criterion, Policy
from eduamvm_core.sheets.source import open_source
from tests.project.rounds import write
from tests.round.registry import NAMES, NUMBERS, TRUE
from tests.round.test_joining import QUICK, STEP, cells, join

HEADINGS = ["Student ID", "Name", "GPA", "Father income", "Status"]
ALL, BLANK = range(len(NAMES)), range(0, len(NAMES), 8)
INCOME = np.random.default_rng(1).lognormal(10, 1.2, len(NAMES)).round(-1).tolist()


def applicants():
    known = [[TRUE[n], INCOME[n], "On leave" if n % 12 == 1 else "Active"] for n in ALL]
    return [[NUMBERS[n], NAMES[n], *(["", "", ""] if n in BLANK else known[n])] for n in ALL]


def joined(folder, heading, values, ours=None, numbers=NUMBERS):
    """Joined to a file of one column, without names."""
    now = open_round(write(folder / "list.csv", ours or applicants(), HEADINGS), QUICK)
    return join(now, write(folder / "other.csv", [[numbers[n], cell] for n, cell in values.items()], ["ID", heading]))


def filled(now):
    return {own.pair.ours: len(own.written) for own in now.dataset.joins[0].paired}


@pytest.mark.parametrize(
    ("heading", "values"),
    [
        ("Father income", {n: round(INCOME[n] / 12) for n in ALL}),
        ("Father income", {n: round(INCOME[n] / 1000) for n in ALL}),
        ("Father income", {n: round(INCOME[n] / 1000) for n in BLANK}),
        ("Parents income", {n: INCOME[n] + 9000 * (n % 3 == 0) for n in ALL}),
        ("Status", {n: "Paid" if n % 16 else "Unpaid" for n in BLANK}),
        ("Status", {n: "Closed" if n % 12 == 2 else "Active" for n in ALL}),
    ],
    ids=["by month", "in rounded thousands", "thousands for the blanks", "a total", "other answers", "by chance"],
)
def test_a_column_that_only_looks_like_ours_fills_nothing_and_is_named(tmp_path, heading, values):
    now = joined(tmp_path, heading, values)
    assert filled(now) == {}
    assert "not taken" in str(join_summary(now.dataset, now.dataset.joins[0]))


@pytest.mark.parametrize(
    ("heading", "values"), [("GPA", TRUE), ("Father income", INCOME), ("Status", ["Active"] * len(ALL))]
)
def test_a_file_of_just_the_missing_values_fills_them(tmp_path, heading, values):
    assert filled(joined(tmp_path, heading, {n: values[n] for n in BLANK})) == {heading: len(BLANK)}


def test_a_mistyped_identifier_does_not_get_its_owner_s_value_but_a_second_application_does(tmp_path):
    ours = applicants()
    ours[8][0] = NUMBERS[9]
    now = joined(tmp_path, "GPA", dict(enumerate(TRUE)), [*ours, ours[16]])
    assert [cells(now, "In other.csv")[n] for n in (8, 9, 16, -1)] == [None, None, "Yes", "Yes"]
    assert np.isnan(now.profile.columns[2].values[8])


@pytest.mark.parametrize("spelling", ["{:.2f}", "{:,}", "{:,.2f}", "'{}"])
def test_identifiers_may_be_written_as_amounts(tmp_path, spelling):
    now = joined(tmp_path, "GPA", dict(enumerate(TRUE)), numbers=[spelling.format(n) for n in NUMBERS])
    assert filled(now) == {"GPA": len(BLANK)}


def test_identifiers_that_were_numbered_afresh_are_refused_without_names_too(tmp_path):
    numbers = [f"B-{1001 + n}" for n in ALL]
    ours = [[number, *row[1:]] for number, row in zip(numbers, applicants(), strict=True)]
    with pytest.raises(UserError, match="numbered afresh"):
        joined(tmp_path, "GPA", dict(enumerate(sorted(TRUE))), ours, numbers)


@pytest.mark.parametrize(("more", "expected"), [(0, {"Weighted GPA": len(BLANK)}), (0.2, {})])
def test_a_pair_follows_a_reworded_heading_only_if_the_cells_are_the_same(tmp_path, more, expected):
    now = joined(tmp_path, "GPA", dict(enumerate(TRUE)))
    newer = [[*row[:2], row[2] and round(row[2] + more, 2), *row[3:]] for row in applicants()]
    headings = [name.replace("GPA", "Weighted GPA") for name in HEADINGS]
    assert filled(update_from(now, write(tmp_path / "newer.csv", newer, headings)).round) == expected


@pytest.mark.parametrize(
    ("reading", "expected"),
    [
        (ReadOptions(), ["Yes", None, None]),
        (ReadOptions(sheet="Law"), ["Yes", "No", "No"]),
        (ReadOptions(all_sheets=True), ["Yes", "Yes", "No"]),
    ],
)
def test_nobody_is_said_to_be_absent_while_like_sheets_are_unread(tmp_path, reading, expected):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for name, some in (("Law", ALL[:20]), ("Arts", ALL[20:30])):
        sheet = book.create_sheet(name)
        for row in (HEADINGS[:2], *([str(NUMBERS[n]), NAMES[n]] for n in some)):
            sheet.append(row)
    book.save(path := tmp_path / "holders.xlsx")
    now = open_round(write(tmp_path / "list.csv", applicants(), HEADINGS), QUICK)
    file = proposed(now.dataset, OtherFile(open_source(path), Join(reading)))
    now = revise(now, STEP, corrections=with_join(now.corrections, file))
    assert [cells(now, "In holders.xlsx")[n] for n in (0, 20, 30)] == expected
    assert any("may be in holders.xlsx" in str(each.text) for each in now.profile.questions) == (None in expected)


def test_the_preview_says_that_a_file_of_the_same_name_gives_way(tmp_path):
    now = joined(tmp_path, "GPA", dict(enumerate(TRUE)))
    other = write(tmp_path / "other.csv", [[number, "Yes"] for number in NUMBERS], ["ID", "Holder"])
    assert "takes the place" in str(preview_join(now, OtherFile(open_source(other), Join())).summary)


def test_two_joins_do_not_push_each_other_s_matches_out(tmp_path, monkeypatch):
    now = joined(tmp_path, "GPA", dict(enumerate(TRUE)))
    calls, linked = [], linking._linked
    monkeypatch.setattr(linking, "_linked", lambda *given: calls.append(given) or linked(*given))
    join(now, write(tmp_path / "holders.csv", [[number, "Another fund"] for number in NUMBERS[5:]], ["ID", "Fund"]))
    assert len(calls) == 1


def test_next_year_a_joined_column_is_not_mistaken_for_one_with_a_like_heading(tmp_path):
    now = joined(tmp_path, "Income", {n: 50 + n * 7 % 31 for n in ALL})
    write_project(now, project := tmp_path / "last year.eduamvm")
    this_year, saved = open_round(tmp_path / "list.csv", QUICK), Settings(policy=Policy(5, (Criterion("Income"),)))
    assert lost_headings(this_year, saved).likely == {"Income": "Father income"}
    assert lost_headings(this_year, saved, project).likely == {"Income": None}


@pytest.mark.parametrize(("answer", "likely"), [("active", "Status"), ("Rented", None)])
def test_next_year_s_column_has_to_hold_an_answer_that_the_policy_asks_for(tmp_path, answer, likely):
    now = open_round(write(tmp_path / "list.csv", applicants(), HEADINGS), QUICK)
    saved = Settings(policy=Policy(5, conditions=(Condition("Status now", among=(answer,)),)))
    assert lost_headings(now, saved).likely == {"Status now": likely}
