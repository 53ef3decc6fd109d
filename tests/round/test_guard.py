"""Without consent, no output replaces a file that holds someone's work."""

import csv
import shutil
from pathlib import Path

import openpyxl
import pytest

from eduamvm_core.base.messages import Message
from eduamvm_core.cli import main
from eduamvm_core.round.actions import open_project, revise
from eduamvm_core.round.guard import WouldLoseWork
from eduamvm_core.round.outputs import save_project
from tests.project import rounds

AWARDS = "awards list.csv --places 10 --lower Income"


@pytest.fixture
def run(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    save_project(rounds.begun(rounds.write(tmp_path / "list.csv", rounds.applicants())), tmp_path / "r.eduamvm")

    def command(line):
        status = main(line.split())
        return status, capsys.readouterr().err

    return command


def files():
    return {path: path.read_bytes() for path in Path().rglob("*") if path.is_file()}


def assert_needs_consent(run, line, why):
    before = files()
    status, said = run(line)
    assert (status, files()) == (2, before)
    assert why in said
    assert "--overwrite" in said
    assert run(f"{line} --overwrite")[0] == 0
    assert files() != before


@pytest.mark.parametrize(
    ("line", "why"),
    [
        ("fill list.csv -o list.csv", "this round is read from"),
        ("fill r.eduamvm -o list.csv", "this round is read from"),
        ("replay r.eduamvm -o list.csv", "this round is read from"),
        ("fill r.eduamvm -o out.csv --audit list.csv", "this round is read from"),
        ("fill list.csv -o out.csv --project r.eduamvm", "a project with other work"),
        (f"{AWARDS} --save-settings r.eduamvm", "another kind of file"),
        ("fill list.csv -o other.csv", "another kind of file"),
        ("fill list.csv -o out.csv --completed other.csv", "another kind of file"),
        ("fill list.csv -o notes.csv", "notes.audit.csv, which is another kind"),
        (f"{AWARDS} --requests other.csv", "another kind of file"),
        (f"{AWARDS} --export other.xlsx", "another kind of file"),
        (f"{AWARDS} --chart signed.pdf", "another kind of file"),
        ("report list.csv --row 2 -o signed.pdf", "another kind of file"),
        ("evaluate list.csv --repeats 1 --methods mean --charts .", "another kind of file"),
    ],
)
def test_a_source_a_project_or_a_file_of_another_kind_needs_consent(run, tmp_path, line, why):
    for name in ("other.csv", "notes.audit.csv"):
        rounds.write(tmp_path / name, rounds.applicants(30))
    openpyxl.Workbook().save("other.xlsx")
    for name in ("signed.pdf", "radar.png"):
        Path(name).write_bytes(b"%PDF-1.4 a made-up scan")
    assert_needs_consent(run, line, why)


def test_a_projects_source_is_known_in_another_folder_even_if_we_filled_it(run, tmp_path):
    run("fill list.csv -o filled.csv")
    run("fill filled.csv -o again.csv --project second.eduamvm")
    (tmp_path / "elsewhere").mkdir()
    shutil.move("second.eduamvm", "elsewhere")
    assert_needs_consent(run, "fill elsewhere/second.eduamvm -o filled.csv --method mean", "this round is read from")


def test_a_request_sheet_is_replaced_only_until_someone_has_typed_in_it(run):
    line = f"{AWARDS} --requests asked.csv"
    assert run(line)[0] == run(line)[0] == 0
    headings, first, *rest = csv.reader(Path("asked.csv").read_text("utf-8-sig").splitlines())
    first[headings.index("True value")] = "1500"
    rounds.write(Path("asked.csv"), [first, *rest], headings)
    assert_needs_consent(run, line, "a request sheet with 1 answer typed in")


@pytest.mark.parametrize(
    "line",
    [
        "fill list.csv -o out.csv --audit a.csv --completed c.csv -m 1 --project p.eduamvm",
        "fill list.csv -o out.xlsx",
        "fill list.csv -o out.xlsx --audit list.audit.csv",
        "fill list.csv -o out.csv --no-marks",
        "fill r.eduamvm -o out.csv --project r.eduamvm",
        f"{AWARDS} --export e.xlsx --requests q.xlsx --chart c.svg --save-settings s.json",
        f"{AWARDS} --export e.xlsx --chart c.pdf --language id",
        "report list.csv --row 2 -o one.pdf",
    ],
)
def test_a_command_can_be_repeated(run, line):
    assert [run(line)[0] for _ in range(2)] == [0, 0]


def test_two_desks_cannot_save_over_each_other(run, tmp_path):
    path = tmp_path / "r.eduamvm"
    ours, theirs = open_project(path), open_project(path)
    save_project(revise(theirs, Message("Verify"), corrections=rounds.verifying(theirs, {(9, "Income"): "1"})), path)
    with pytest.raises(WouldLoseWork):
        save_project(ours, path)


@pytest.mark.parametrize("line", ["fill list.csv -o bare.tsv", "fill bare.csv -o out.xlsx --audit bare.audit.csv"])
def test_the_audit_of_another_file_needs_consent(run, line):
    run("fill list.csv -o bare.csv --no-marks --method mean")
    assert_needs_consent(run, line, "the audit of bare.csv")


def test_an_audit_that_was_left_behind_does_not_make_a_file_ours(run):
    run("fill list.csv -o out.csv")
    rounds.write(Path("out.csv"), rounds.applicants(70))
    assert_needs_consent(run, "fill list.csv -o out.csv", "another kind of file")


def test_a_filled_file_is_replaced_only_until_someone_has_typed_over_an_estimate(run):
    run("fill list.csv -o out.xlsx")
    book = openpyxl.load_workbook("out.xlsx")
    book.active["C2"] = 4321
    book.save("out.xlsx")
    assert_needs_consent(run, "fill list.csv -o out.xlsx", "typed over 1 estimate")
