"""Answers teach a whole round, and what they showed is said wherever the ranking is."""

import openpyxl
import pytest
from pypdf import PdfReader

from eduamvm_core.base.messages import Message
from eduamvm_core.cli import main
from eduamvm_core.imputation.draws import plausible_values
from eduamvm_core.reports.answer_checks import what_answers_showed
from eduamvm_core.round.actions import open_project, revise
from eduamvm_core.round.outputs import save_completed, save_project, save_ranking, save_report
from eduamvm_core.round.ranking import rank
from tests.awards.applicants import award, made_up, write_rows
from tests.core.tables import command, lines_of
from tests.project.rounds import verifying

# Every fifth applicant left out an income that is half of what the rest of their row suggests.
TRUTH = [
    row | {"Income": round(row["Income"] // 2, -4)} if i % 5 == 2 else row for i, row in enumerate(made_up(300, 0))
]
HIDING = range(2, 300, 5)
ANSWERS = {(i + 2, "Income"): str(TRUTH[i]["Income"]) for i in HIDING[:20]}


@pytest.fixture
def path(tmp_path):
    return write_rows(tmp_path / "a.csv", [row | {"Income": ""} if i in HIDING else row for i, row in enumerate(TRUTH)])


def test_those_who_were_not_asked_gain_by_the_answers_of_others(path):
    rest = list(HIDING[20:])
    assert award(path, verified=ANSWERS).ranking.chance[rest].sum() > 1.2 * award(path).ranking.chance[rest].sum()


def test_the_order_of_the_answers_and_reopening_change_no_chance(path, tmp_path):
    at_once, now = award(path, verified=ANSWERS), award(path).round
    for cell in reversed(ANSWERS.items()):
        now = revise(now, Message("Verify"), corrections=verifying(now, dict([cell])))
    save_project(now, tmp_path / "a.eduamvm")
    for other in (now, open_project(tmp_path / "a.eduamvm")):
        assert rank(other).ranking.chance.tolist() == at_once.ranking.chance.tolist()


def test_what_the_answers_showed_is_in_every_output(path, tmp_path, capsys):
    done, project = award(path, verified=ANSWERS), tmp_path / "a.eduamvm"
    (said,) = map(str, what_answers_showed(done.decision))
    assert "of 20 answers for Income" in said
    assert "lower than estimated" in said

    save_ranking(done.round, tmp_path / "ranked.xlsx", done.words)
    assert any(said in row for sheet in openpyxl.load_workbook(tmp_path / "ranked.xlsx") for row in sheet.values)
    save_report(done.round, tmp_path / "report.pdf")
    assert said in " ".join(" ".join(page.extract_text() for page in PdfReader(tmp_path / "report.pdf").pages).split())

    save_project(done.round, project)
    (check,) = command(capsys, "awards", project)["answer_checks"]
    assert (check["column"], check["answers"], check["conclusion"]) == ("Income", 20, said)
    assert command(capsys, "fill", project, "-o", tmp_path / "filled.csv")["columns"][-1]["reason"].endswith(said)
    assert main(["awards", str(project)]) == 0
    assert said in " ".join(capsys.readouterr().out.split())


def test_completed_tables_are_not_widened_before_any_answer(path, tmp_path):
    done = award(path)
    save_completed(done.round, tmp_path / "completed.csv", 1)
    written = [float(line["Income"]) for line in lines_of(tmp_path / "completed.csv")[300:][2::5]]
    drawn = next(plausible_values(done.profile, done.fills, done.settings.seed, doubt_untested=False))
    assert written == drawn[done.column("Income")].tolist()
