import hashlib
import json
from dataclasses import replace

import numpy as np
import pytest
from msgspec import structs
from pypdf import PdfReader

from eduamvm_core import __version__
from eduamvm_core.base.messages import msg
from eduamvm_core.cli import main
from eduamvm_core.evaluation.experiment import evaluate
from eduamvm_core.evaluation.result import Design
from eduamvm_core.imputation.reasons import Reasons
from eduamvm_core.reports.pdf import committee
from eduamvm_core.results.history import entry
from eduamvm_core.round.actions import fill
from eduamvm_core.round.outputs import save_project, save_report
from eduamvm_core.settings import Settings
from eduamvm_core.settings.policy import Condition, Criterion, Policy
from tests.awards.applicants import NEED_AND_MERIT, award, made_up, write_rows
from tests.project.rounds import begun

ROWS = made_up()
NO_INCOME = [i for i, row in enumerate(ROWS) if row["Income"] == ""]


def project_of(path, policy=NEED_AND_MERIT, verified=None):
    settings = Settings(method="knn", policy=policy, seed=7)
    return fill(begun(path, verified or {}, settings))


def evaluated(project):
    return replace(project, evaluation=evaluate(project.profile, project.settings, Design(1, ("knn", "mean"))))


def words_of(path):
    return " ".join(" ".join(page.extract_text() for page in PdfReader(path).pages).split())


@pytest.fixture
def path(tmp_path):
    return write_rows(tmp_path / "made up.csv", ROWS)


@pytest.fixture
def sheet(tmp_path):
    def write(project, row):
        save_report(project, tmp_path / "one.pdf", row)
        assert len(PdfReader(tmp_path / "one.pdf").pages) == 1
        return words_of(tmp_path / "one.pdf")

    return write


def test_a_projects_report_has_all_that_an_auditor_asks_for(path, tmp_path, capsys):
    project = evaluated(project_of(path, verified={(NO_INCOME[0] + 2, "Income"): "1234000"}))
    save_project(replace(project, history=(entry(msg("Fill")),)), tmp_path / "round.eduamvm")
    assert main(["report", str(tmp_path / "round.eduamvm"), "-o", str(tmp_path / "r.pdf"), "--json"]) == 0
    words, fingerprint = words_of(tmp_path / "r.pdf"), hashlib.sha256(path.read_bytes()).hexdigest()
    assert json.loads(capsys.readouterr().out)["sha256"] == fingerprint
    wanted = [fingerprint, "What was missing", "You chose KNN", "Measured accuracy", "of 20 awards", "1234000"]
    assert not [text for text in [*wanted, "History", __version__, "seed 7", "Little’s test"] if text not in words]
    assert "run for this report" not in words
    pages = PdfReader(tmp_path / "r.pdf").pages
    assert sum(len(page.images) for page in pages) >= 4
    fonts = [font.get_object() for page in pages for font in page["/Resources"]["/Font"].values()]
    assert all("/FontFile2" in font["/FontDescriptor"] for font in fonts)


def test_a_bare_file_is_filled_and_checked_for_its_report(tmp_path):
    path = write_rows(tmp_path / "a.csv", [{key: row[key] for key in ("Test", "GPA")} for row in ROWS[:30]])
    assert main(["report", str(path), "-o", str(tmp_path / "r.pdf")]) == 0
    words = words_of(tmp_path / "r.pdf")
    assert "A quick check was run for this report" in words
    assert "Awards" not in words
    assert "History" not in words


def test_a_report_survives_too_few_rows_and_a_policy_that_does_not_fit(tmp_path):
    project = project_of(write_rows(tmp_path / "a.csv", ROWS[:3]), Policy(1, (Criterion("Height", 1),)))
    save_report(project, tmp_path / "r.pdf")
    assert "no column called “Height”" in words_of(tmp_path / "r.pdf")


def test_the_groups_share_a_limit_on_the_lines_listed(path, tmp_path, monkeypatch):
    monkeypatch.setattr(committee, "_MOST_LISTED", 13)
    project = evaluated(project_of(path, structs.replace(NEED_AND_MERIT, group_by="Faculty")))
    save_report(project, tmp_path / "r.pdf")
    assert words_of(tmp_path / "r.pdf").count("The first 4 of") == 3


def test_headings_print_as_typed_and_other_scripts_break_nothing(tmp_path, recwarn):
    names = {"GPA": "Βαθμός <b>&amp; $_$", "Income": "Доход семьи", "Test": "Điểm thi", "Dependants": "扶养 معال 🎓"}
    rows = [{names.get(key, key): cell for key, cell in row.items()} for row in made_up(40)]
    save_report(evaluated(project_of(write_rows(tmp_path / "a.csv", rows), Policy())), tmp_path / "r.pdf")
    words = words_of(tmp_path / "r.pdf")
    assert not [name for name in [*list(names.values())[:3], "□□ □□□□ □", "cannot print"] if name not in words]
    assert not [warning for warning in recwarn if warning.category is UserWarning]


def test_an_applicants_sheet_has_the_estimate_and_what_would_change_but_nobody_else(path, sheet):
    project = project_of(path)
    done = award(path, settings=project.settings)
    request = next(each for each in done.decision.requests if each.column == done.column("Income"))
    account = Reasons(project.profile, project.fills).account(request.row, request.column)
    words, show = sheet(project, request.row), project.profile.columns[request.column].reading.show
    assert f"Estimate: {show(account.value)}" in words
    assert f"from {show(account.range[0])} to {show(account.range[1])}" in words
    assert "The true value of Income could change it" in words
    assert "place if it is" not in words
    assert account.donors
    assert "Most like" not in words
    assert [row["Student no"] for row in ROWS if row["Student no"] in words] == [ROWS[request.row]["Student no"]]


def test_an_applicant_with_no_chance_still_learns_what_the_blank_decides(path, sheet):
    project = project_of(path)
    chance = award(path, settings=project.settings).ranking.chance
    words = sheet(project, next(row for row in NO_INCOME if chance[row] == 0))
    assert "does not get an award" in words
    assert "value of Income" in words.partition("What would change the outcome")[2]


def test_the_sheet_says_when_no_estimate_matters(path, sheet):
    assert "Nothing was missing" in sheet(project_of(path), 0)
    assert "No award policy" in sheet(project_of(path, Policy()), NO_INCOME[0])
    strict = structs.replace(NEED_AND_MERIT, conditions=(Condition("Test", ">", ROWS[NO_INCOME[0]]["Test"]),))
    assert "Only a correction to Test" in sheet(project_of(path, strict), NO_INCOME[0])


def test_the_sheet_stays_one_page_with_many_blanks_and_long_headings(tmp_path, sheet):
    random, names = np.random.default_rng(0), [f"Question {i} {'on a WIDE matter ' * 20}{i}" for i in range(45)]
    rows = [dict(zip(names, random.integers(10, 90, 45).tolist(), strict=True)) for _ in range(30)]
    rows[0] |= dict.fromkeys(names[2:], "")
    policy = Policy(5, tuple(Criterion(name, 1) for name in names[20:]))
    words = sheet(project_of(write_rows(tmp_path / "a.csv", rows), policy), 0)
    assert "of 43 are shown" in words
    assert "Question 20" in words


@pytest.mark.parametrize(
    ("name", "more", "said"),
    [("r.docx", [], "end in .pdf"), ("r.pdf", ["--row", "1"], "from row 2 to row 121"), ("no/r.pdf", [], "no folder")],
)
def test_a_bad_request_is_refused_plainly(path, tmp_path, capsys, name, more, said):
    assert main(["report", str(path), "-o", str(tmp_path / name), *more]) == 2
    assert said in capsys.readouterr().err
    assert [each.name for each in tmp_path.iterdir()] == [path.name]
