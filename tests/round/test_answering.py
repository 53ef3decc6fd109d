"""Questions in the commands, and what an answer does to a round."""

import csv
import json

import pytest

from eduamvm_core.base.messages import Message
from eduamvm_core.cli import main
from eduamvm_core.profiling.questions import Topic
from eduamvm_core.reports.audit import audit_lines
from eduamvm_core.round.actions import fill, open_round, revise
from eduamvm_core.round.answering import answer
from eduamvm_core.round.outputs import save_project, save_spreadsheet
from eduamvm_core.round.replay import replay
from eduamvm_core.settings import Settings
from tests.round import forms


@pytest.fixture
def run(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    forms.write(tmp_path / "form.csv")

    def command(*words):
        assert main([*words, "--json"]) == 0
        out, err = capsys.readouterr()
        return json.loads(out), err

    return command


def filled_columns(result):
    return {column["name"] for column in result["columns"] if column["filled"]}


def test_a_command_runs_on_the_safe_answers_and_lists_the_questions(run):
    result, said = run("fill", "form.csv", "-o", "out.csv")
    assert filled_columns(result) == {"GPA"}
    asked = {(question["topic"], question["column"]): question for question in result["questions"]}
    assert asked["values", "GPA"]["rows"] == [row + 2 for row in forms.WITHOUT_DECIMAL_MARK]
    assert ("blanks", "Highest prize") in asked
    assert all(question["text"] in said for question in result["questions"])
    assert run("profile", "form.csv")[0]["questions"] == result["questions"]


def test_the_options_say_that_blanks_are_unknown_values(run):
    assert filled_columns(run("fill", "form.csv", "-o", "out.csv", "--estimate", "housing")[0]) == {"GPA", "Housing"}
    assert "Highest prize" in filled_columns(run("fill", "form.csv", "-o", "out.csv", "--estimate-all")[0])
    assert main(["profile", "form.csv", "--estimate", "Salary"]) == 2


def test_every_option_closes_its_question(tmp_path):
    start = open_round(forms.write(tmp_path / "form.csv"))
    for question in start.profile.questions:
        for option in question.options:
            left = answer(start, question, option).profile.questions
            assert (question.topic, question.columns) not in [(each.topic, each.columns) for each in left]


def test_an_accepted_reading_is_audited_with_what_it_replaced_and_replays(tmp_path):
    source = forms.write(tmp_path / "form.csv")
    start, typed = open_round(source), source.read_bytes()
    question = next(each for each in start.profile.questions if each.topic is Topic.VALUES)
    now = fill(answer(start, question, question.options[0]))
    save_spreadsheet(now, tmp_path / "out.csv")
    lines = csv.DictReader((tmp_path / "out.audit.csv").read_text("utf-8-sig").splitlines())
    verified = [line for line in lines if line["status"] == "verified"]
    assert len(verified) == len(forms.WITHOUT_DECIMAL_MARK)
    assert all(f"“{round(100 * float(line['value']))}”" in line["reason"] for line in verified)
    assert source.read_bytes() == typed
    save_project(now, tmp_path / "r.eduamvm")
    assert replay(open_round(tmp_path / "r.eduamvm")).differences == ()


def test_the_audit_has_every_answer(tmp_path):
    now = open_round(forms.write(tmp_path / "form.csv"), Settings(method="mean"))
    blanks = now.profile.columns[-1].missing
    now = revise(now, Message("Mean"), now.settings.with_column("Housing", meanings={"With family": "Owned"}))
    for words in ("Highest prize", "more than once"):
        question = next(each for each in now.profile.questions if words in str(each.text))
        now = answer(now, question, question.options[0])
    now = fill(now)
    lines = list(audit_lines(now.table, now.profile, now.filled))
    assert sum(line.column == "Highest prize" for line in lines) == blanks
    assert {(line.status, line.value) for line in lines if "“With family” means" in line.reason} == {
        ("verified", "Owned")
    }
    assert len({line.row for line in lines if "left out of the round" in line.reason}) == forms.REPEATS
