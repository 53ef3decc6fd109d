"""What version 0.2.0 stored opens whole, though its table is now read otherwise.

That version wrote the files in formats/0.2.0 from one made-up list. Today its Housing waits, its Year is ordered, its
Pregnant is sensitive, its Wage does not apply to all, one row is held back as shifted, and Sum Wai is no total.
"""

import csv
import json
from pathlib import Path

import numpy as np
import openpyxl
import pytest
from msgspec import structs

from eduamvm_core.base.messages import Message
from eduamvm_core.base.progress import SILENT
from eduamvm_core.base.status import Status
from eduamvm_core.base.table import Mark
from eduamvm_core.cli import main
from eduamvm_core.dataset.corrections import Correction
from eduamvm_core.dataset.dataset import profiled
from eduamvm_core.dataset.request_sheet import read_answers
from eduamvm_core.project.format_1 import with_verified_rows
from eduamvm_core.reports.audit import audit_lines
from eduamvm_core.reports.evaluation import evaluation_tables
from eduamvm_core.round.actions import fill, open_project, open_round, revise
from eduamvm_core.round.outputs import save_project, save_spreadsheet
from eduamvm_core.round.replay import replay
from eduamvm_core.settings import load_settings
from tests.project import rounds
from tests.project.rounds import verified_in

OLD = Path(__file__).parent / "formats" / "0.2.0"
HOUSING, PREGNANT, WAGE = 3, 5, 7
SHIFTED, SUM_WAI = 30, 61


@pytest.fixture(scope="module")
def old():
    return open_project(OLD / "round.eduamvm")


def lines_of(path):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.reader(file))


def filled_lines(audit):
    """Without the applicant's name, which 0.2.0 did not give."""
    return [line[:8] for line in lines_of(audit)[1:] if line[2] != "left blank"]


@pytest.mark.parametrize("saved_again", [False, True])
def test_a_project_gives_the_same_cells_ranges_and_reasons(old, tmp_path, saved_again):
    now = old
    if saved_again:
        save_project(old, tmp_path / "again.eduamvm")
        now = open_project(tmp_path / "again.eduamvm")
    save_spreadsheet(now, tmp_path / "filled.csv", marks=False)
    assert lines_of(tmp_path / "filled.csv") == lines_of(OLD / "filled.csv")
    assert filled_lines(tmp_path / "filled.audit.csv") == filled_lines(OLD / "filled.audit.csv")
    assert (now.caveat, verified_in(now), now.history) == (None, {(2, "Income"): "4320"}, old.history)
    assert evaluation_tables(now.evaluation)
    assert (now.outcome.placed.sum(), now.outcome.placed[SUM_WAI]) == (15, False)
    assert now.settings == old.settings
    assert Status.ESTIMATED in now.statuses(PREGNANT)


def test_it_says_what_a_new_fill_would_do_otherwise_and_who_was_overlooked(old):
    notice = str(old.dataset.read_as_stored)
    assert all(words in notice for words in ("“Pregnant”", "“Ana Dale” in row 32", "“Sum Wai” in row 63"))
    assert "“GPA”" not in notice
    reasons = {line.reason for line in audit_lines(old.table, old.profile, old.fills) if line.row == 63}
    assert "No estimate was made for this cell when the table was filled." in reasons


def test_it_keeps_the_scales_that_it_was_ranked_by(old):
    then = load_settings(OLD / "settings.json").policy  # with the floors and caps that 0.2.0 worked out
    gpa, income, year = old.settings.policy.criteria
    assert (gpa.floor, year) == (2.5, then.criteria[2])
    assert [gpa.cap, income.cap] == pytest.approx([each.cap for each in then.criteria[:2]], rel=0.001)
    assert income.floor > then.criteria[1].floor  # an income of 3.46 is suspect now, and has no say
    assert "earlier version ranked" in str(old.outcome_caveat)


def test_a_new_fill_has_todays_safeguards(old):
    again = revise(old, Message("Seed"), structs.replace(old.settings, seed=1))
    assert again.dataset.read_as_stored is None
    assert [again.fills.count(j) for j in (HOUSING, PREGNANT, WAGE)] == [0, 0, 0]
    assert list(again.profile.held_back) == [SHIFTED]
    assert any(HOUSING in question.columns for question in again.profile.questions)


def test_another_policy_and_answers_on_an_old_request_sheet_keep_the_fills(old, tmp_path):
    book = openpyxl.load_workbook(OLD / "requests.xlsx")
    book.active["D3"] = 1500
    book.save(tmp_path / "back.xlsx")
    sheet = read_answers(tmp_path / "back.xlsx", old.dataset)
    settings = structs.replace(old.settings, policy=structs.replace(old.settings.policy, places=5))
    now = revise(old, Message("Answers"), settings, old.corrections.with_cells(sheet.cells))
    assert float(verified_in(now)[75, "Income"]) == 1500
    assert now.first_fills is old.first_fills
    assert now.fills.total == old.fills.total - 1


def test_a_replay_reports_what_is_no_longer_filled(old):
    assert any(str(line).startswith("Pregnant: the method was knn") for line in replay(old).differences)


@pytest.mark.parametrize("command", ["awards", "report -o out.pdf", "evaluate --repeats 1 --methods mean"])
def test_the_commands_take_it(command, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    assert main([*command.split(), str(OLD / "round.eduamvm")]) == 0
    assert "those that the project was saved with" in capsys.readouterr().err


def test_a_row_with_a_verified_value_is_not_held_back(old):
    own = old.dataset
    corrections = own.corrections.with_cells({own.key(SHIFTED, HOUSING): Correction("Owned", is_answer=True)})
    dataset = profiled(own.source, own.as_read, own.roster, corrections, old.settings, SILENT)
    assert list(dataset.profile.held_back) == [SHIFTED]
    assert not with_verified_rows(dataset, old.settings, SILENT).profile.held_back


@pytest.mark.parametrize("name", ["filled.csv", "filled.xlsx"])
def test_every_estimate_in_a_filled_file_is_recognised(name):
    table = open_round(OLD / name).table
    found = {
        (str(table.row_numbers[row]), column.name)
        for column in table.columns
        for row in np.flatnonzero(column.marks & Mark.ESTIMATE.value)
    }
    assert found == {
        (row, column) for row, column, status, *_ in lines_of(OLD / "filled.audit.csv") if status == "estimated"
    }


@pytest.mark.parametrize(
    ("column", "stated", "typed"),
    [
        ("Books", {"suspects": "blank"}, "9999"),
        ("Books", {"dashes": "blank"}, "-"),
        ("Books", {"method": "mean"}, ""),
        ("Books", {"always_applies": True}, ""),
        ("Housing", {"sensitive": False}, None),
    ],
)
def test_what_first_settings_said_to_fill_is_still_filled(tmp_path, column, stated, typed):
    j, rows = rounds.HEADINGS.index(column), [row[:6] for row in rounds.applicants()]
    for row in rows[::2] if typed is not None else ():
        row[j] = typed if row is rows[0] else ""
    source = rounds.write(tmp_path / "in.csv", rows, rounds.HEADINGS[:6])
    (tmp_path / "s.json").write_text(json.dumps({"version": 1, "method": "knn", "columns": {column: stated}}))
    assert not open_round(source).profile.columns[j].estimated
    now = fill(open_round(source, load_settings(tmp_path / "s.json")))
    assert now.fills.count(j) == now.profile.columns[j].missing > 0
