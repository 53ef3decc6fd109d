"""A change works out again just what it makes stale, and corrections stay with their applicants."""

import json

import numpy as np
import openpyxl
import pytest
from msgspec.structs import replace

from eduamvm_core.base.errors import UserError
from eduamvm_core.base.messages import Message
from eduamvm_core.base.status import Status
from eduamvm_core.base.table import Origin
from eduamvm_core.cli import main
from eduamvm_core.dataset.request_sheet import read_answers
from eduamvm_core.imputation.engine import Engine
from eduamvm_core.round.actions import fill, open_project, revise, typed_corrections
from eduamvm_core.round.outputs import save_project, save_spreadsheet
from eduamvm_core.settings import ReadOptions, Settings
from tests.project import rounds
from tests.project.rounds import verified_in, verifying

STEP = Message("Change")
INCOME = rounds.HEADINGS.index("Income")


@pytest.fixture(scope="module")
def done(tmp_path_factory):
    return rounds.finished(rounds.write(tmp_path_factory.mktemp("round") / "list.csv", rounds.applicants()))


def workbook(path, **sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append([None if cell == "" else cell for cell in row])
    book.save(path)
    return path


@pytest.mark.parametrize(
    ("changed", "kept"),
    [
        ({"policy": replace(rounds.POLICY, places=3)}, "dataset evaluation fills"),
        ({"reading": ReadOptions(header_row=1)}, "dataset evaluation fills"),
        ({"method": "mean"}, "dataset evaluation"),
        ({"seed": 1}, "dataset"),
        ({"use_sensitive": True}, ""),
    ],
)
def test_a_setting_leaves_alone_what_does_not_depend_on_it(done, changed, kept):
    after = revise(done, STEP, replace(done.settings, **changed))
    same = [part for part in ("dataset", "evaluation", "fills") if getattr(after, part) is getattr(done, part)]
    assert same == kept.split()
    assert after.fills
    assert after.history[:-1] == done.history


def test_an_answer_refits_nothing_and_can_be_taken_back(done, monkeypatch):
    monkeypatch.delattr(Engine, "__init__")
    after = revise(done, STEP, corrections=verifying(done, {(9, "Income"): "777"}))
    assert (after.statuses(INCOME)[7], after.profile.columns[INCOME].values[7]) == (Status.VERIFIED, 777)
    assert (after.first_fills, after.evaluation) == (done.first_fills, done.evaluation)
    back = revise(after, STEP, corrections=verifying(after, {(9, "Income"): ""}))
    assert np.array_equal(back.fills.of_column(INCOME), done.fills.of_column(INCOME))


def test_correcting_a_known_cell_fills_again_and_blanking_one_estimates_it(done):
    after = revise(done, STEP, corrections=verifying(done, {(3, "GPA"): None}))
    assert after.first_fills is not done.first_fills
    assert (done.statuses(1)[1], after.statuses(1)[1]) == (Status.KNOWN, Status.ESTIMATED)


def test_a_settings_file_with_only_a_policy_and_the_same_sheet_keep_a_projects_fills(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    source = workbook(tmp_path / "list.xlsx", Pendaftar=[rounds.HEADINGS, *rounds.applicants()])
    save_project(fill(rounds.begun(source, settings=Settings(seed=7, method="knn"))), tmp_path / "r.eduamvm")
    (tmp_path / "policy.json").write_text(json.dumps({"policy": {"places": 4, "criteria": [{"column": "GPA"}]}}))
    monkeypatch.delattr(Engine, "__init__")
    assert main(["awards", "r.eduamvm", "--settings", "policy.json", "--sheet", "pendaftar", "--json"]) == 0
    assert json.loads(capsys.readouterr().out)["places"] == 4


def test_corrections_wait_while_another_sheet_or_range_is_read(tmp_path):
    rows = rounds.applicants(120)
    source = workbook(tmp_path / "list.xlsx", A=[rounds.HEADINGS, *rows[:60]], B=[rounds.HEADINGS, *rows[63:]])
    first = rounds.begun(source)
    for reading in (ReadOptions(sheet="B"), ReadOptions(cell_range="A10:G40", header_row=1)):
        other = revise(first, STEP, replace(first.settings, reading=reading))
        assert verified_in(other) == {}
        save_project(other, tmp_path / "r.eduamvm", overwrite=True)
        back = revise(open_project(tmp_path / "r.eduamvm"), STEP, first.settings)
        assert verified_in(back) == {(2, "Income"): 4321}


def test_a_formula_is_never_replaced_whether_typed_or_returned_on_a_request_sheet(tmp_path):
    rows = [[*row, f"=C{number}/E{number}"] for number, row in enumerate(rounds.applicants(), 2)]
    now = rounds.begun(workbook(tmp_path / "list.xlsx", List=[[*rounds.HEADINGS, "Ratio"], *rows]), {})
    with pytest.raises(UserError, match="Ratio is a formula"):
        typed_corrections(now.dataset, {(0, 7): "3"})
    lines = [["A001", "Ratio", 3], ["A001", "Income", 900]]
    sheet = rounds.write(tmp_path / "asked.csv", lines, ["Applicant ID", "Column to verify", "True value"])
    answers = read_answers(sheet, now.dataset)
    assert "Ratio is a formula" in str(*answers.mismatches)
    now = fill(revise(now, STEP, corrections=now.corrections.with_cells(answers.cells)))
    save_spreadsheet(now, tmp_path / "out.xlsx")
    saved = openpyxl.load_workbook(tmp_path / "out.xlsx")["List"]
    assert (saved["C2"].value, saved["H2"].value) == (900, "=C2/E2")


def test_each_cell_knows_its_origin_also_after_saving(done, tmp_path):
    lines = [["A008", "Income", 900]]
    sheet = rounds.write(tmp_path / "asked.csv", lines, ["Applicant ID", "Column to verify", "True value"])
    now = revise(done, STEP, corrections=done.corrections.with_cells(read_answers(sheet, done.dataset).cells))
    save_project(now, tmp_path / "r.eduamvm")
    origins = [open_project(tmp_path / "r.eduamvm").dataset.origin(row, INCOME) for row in (0, 1, 7)]
    assert origins == [None, Origin("list.csv", "", 3, 2), Origin("asked.csv", "", 2, 2)]
