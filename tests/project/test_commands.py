"""Projects on the command line."""

import json

import pytest

from eduamvm_core.cli import main
from eduamvm_core.round.actions import open_project
from eduamvm_core.round.outputs import save_project
from tests.project import rounds
from tests.project.rounds import verified_in


@pytest.fixture
def run(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    save_project(rounds.begun(rounds.write(tmp_path / "in.csv", rounds.applicants())), tmp_path / "begun.eduamvm")

    def command(line, status=0):
        assert main([*line.split(), "--json"]) == status
        out, err = capsys.readouterr()
        return err if status else json.loads(out)

    return command


def test_a_replay_writes_the_same_spreadsheet_without_the_source(run, tmp_path):
    run("fill in.csv -o first.csv --seed 7 --project p.eduamvm")
    (tmp_path / "in.csv").unlink()
    assert run("replay p.eduamvm -o again.csv")["identical"] is True
    assert (tmp_path / "again.csv").read_bytes() == (tmp_path / "first.csv").read_bytes()


def test_a_project_stands_in_for_a_file_with_its_policy_and_verified_values(run, tmp_path):
    assert len(run("awards begun.eduamvm")["applicants"]) == 60
    run("fill begun.eduamvm -o out.csv --project begun.eduamvm")
    assert "4321" in (tmp_path / "out.csv").read_text().splitlines()[1]
    steps = [str(entry.what) for entry in open_project(tmp_path / "begun.eduamvm").history]
    assert steps == ["Open in.csv", "Verify", "Fill", "Save the filled spreadsheet as out.csv"]


def test_a_project_lends_next_year_its_settings_but_not_its_values(run, tmp_path):
    rounds.write(tmp_path / "next.csv", rounds.applicants(120)[60:])
    run("fill next.csv -o out.csv --settings begun.eduamvm --project next.eduamvm")
    project = open_project(tmp_path / "next.eduamvm")
    assert (project.settings, verified_in(project)) == (rounds.SETTINGS, {})


def test_bad_names_and_files_are_refused_before_anything_is_written(run, tmp_path):
    assert ".eduamvm" in run("fill in.csv -o out.csv --project in.csv", 2)
    assert "not an EDU-AMVM project" in run("replay in.csv -o out.csv", 2)
    assert "overwrite" in run("replay begun.eduamvm -o in.csv", 2)
    assert not (tmp_path / "out.csv").exists()
