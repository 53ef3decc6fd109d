"""A project opens as it was saved, or is refused in one sentence."""

import io
import json
import random
import zipfile
from dataclasses import replace
from pathlib import Path

import numpy as np
import openpyxl
import pytest
from msgspec import structs

from eduamvm_core.base.errors import UserError
from eduamvm_core.base.progress import SILENT
from eduamvm_core.imputation.engine import Engine
from eduamvm_core.project import archive, schema
from eduamvm_core.reports.audit import audit_lines
from eduamvm_core.reports.evaluation import evaluation_tables
from eduamvm_core.round.actions import fill, open_project
from eduamvm_core.round.outputs import save_project, save_spreadsheet
from eduamvm_core.round.ranking import award_outcome
from eduamvm_core.round.replay import replay
from eduamvm_core.settings import Kind, ReadOptions, load_settings
from eduamvm_core.settings.migrations import VERSION
from tests.project import rounds
from tests.project.rounds import verified_in

FORMATS = Path(__file__).parent / "formats"


@pytest.fixture(scope="module")
def project(tmp_path_factory):
    return rounds.finished(rounds.write(tmp_path_factory.mktemp("round") / "made-up.csv", rounds.applicants()))


@pytest.fixture(scope="module")
def saved(project, tmp_path_factory):
    path = tmp_path_factory.mktemp("saved") / "round.eduamvm"
    save_project(project, path)
    return path


def audit(project):
    return list(audit_lines(project.table, project.profile, project.fills))


def edited(saved, folder, change=None, parts=()):
    """A copy, with project.json changed in place by `change`, and some parts replaced."""
    with zipfile.ZipFile(saved) as old:
        contents = {name: old.read(name) for name in old.namelist()}
    manifest = json.loads(contents["project.json"])
    if change:
        change(manifest)
    with zipfile.ZipFile(folder / "edited.eduamvm", "w") as new:
        for name, data in (contents | {"project.json": json.dumps(manifest)} | dict(parts)).items():
            new.writestr(name, data)
    return folder / "edited.eduamvm"


def test_everything_comes_back_without_being_worked_out_again(project, saved, monkeypatch):
    monkeypatch.delattr(Engine, "__init__")
    back = open_project(saved)
    assert back.source.data == project.source.data
    assert (back.settings, verified_in(back), back.history) == (project.settings, verified_in(project), project.history)
    assert audit(back) == audit(project)
    assert {line.status for line in audit(back)} == {"estimated", "deduced", "verified", "left blank"}
    assert evaluation_tables(back.evaluation) == evaluation_tables(project.evaluation)
    assert back.outcome.placed.sum() == 10
    assert np.array_equal(back.outcome.chance, award_outcome(back, SILENT).chance)


@pytest.mark.parametrize("number", range(1, schema.FORMAT + 1))
def test_every_released_format_opens_with_its_results(number):
    back = open_project(FORMATS / f"{number}.eduamvm")
    assert back.caveat is None
    assert (structs.replace(back.settings, policy=rounds.POLICY), verified_in(back)) == (
        rounds.SETTINGS,
        rounds.VERIFIED,
    )
    assert [(c.column, c.better) for c in back.settings.policy.criteria] == [("GPA", "higher"), ("Income", "lower")]
    assert str(back.history[0].what) == "Open made-up.csv"
    assert back.fills.total == back.profile.missing == 26
    assert all(line.reason for line in audit(back))
    assert evaluation_tables(back.evaluation)
    assert back.outcome.placed.sum() == 10


def test_the_audit_beside_a_csv_file_travels_with_it(project, tmp_path):
    save_spreadsheet(project, tmp_path / "filled.csv")
    save_project(rounds.begun(tmp_path / "filled.csv", {}), tmp_path / "second.eduamvm")
    (tmp_path / "filled.audit.csv").unlink()
    assert open_project(tmp_path / "second.eduamvm").profile.missing >= 20


def test_a_table_with_nothing_to_estimate_opens_too(tmp_path):
    start = rounds.begun(rounds.write(tmp_path / "whole.csv", [r for r in rounds.applicants() if "" not in r]), {})
    save_project(fill(start), tmp_path / "whole.eduamvm")
    assert open_project(tmp_path / "whole.eduamvm").fills.total == 0


def test_a_failed_save_leaves_the_earlier_project(project, saved, monkeypatch):
    before = saved.read_bytes()
    monkeypatch.setattr(archive.limits, "UNPACKED_BYTES", 100)
    with pytest.raises(UserError, match="more than a project can"):
        save_project(project, saved, overwrite=True)
    assert saved.read_bytes() == before
    assert list(saved.parent.iterdir()) == [saved]


def test_one_that_unpacks_too_large_is_refused(saved, monkeypatch):
    monkeypatch.setattr(archive.limits, "UNPACKED_BYTES", 100)
    with pytest.raises(UserError, match="more than a project can"):
        open_project(saved)


def test_a_newer_format_asks_for_an_update(saved, tmp_path):
    with pytest.raises(UserError, match=r"newer EDU-AMVM \(version 9\.0\)"):
        open_project(edited(saved, tmp_path, lambda m: m.update(format=schema.FORMAT + 1, program="9.0", settings=0)))


def test_an_array_of_objects_or_another_source_is_damage(saved, tmp_path):
    objects = io.BytesIO()
    np.save(objects, np.array([{}], object))
    for parts in ({"arrays/0.npy": objects.getvalue()}, {"source": b"A,B\n1,2\n"}):
        with pytest.raises(UserError, match="damaged"):
            open_project(edited(saved, tmp_path, parts=parts))


def test_fills_from_which_nothing_could_be_drawn_are_damage(project, saved, tmp_path):
    negative = io.BytesIO()
    np.save(negative, -project.fills.precision)
    with pytest.raises(UserError, match="damaged"):
        open_project(
            edited(saved, tmp_path, lambda m: m["results"]["fills"].update(precision="x"), {"x": negative.getvalue()})
        )


@pytest.mark.parametrize(
    "template", ["{file.upper}", "{file[0]}", "{file!r}", "{file:>99999999}", "{file:{file}}", "{other}", "{}", "{"]
)
def test_a_stored_sentence_reaches_nothing_but_its_parameters(saved, tmp_path, template):
    with pytest.raises(UserError, match="damaged"):
        open_project(edited(saved, tmp_path, lambda m: m["history"][0]["what"].update(template=template)))


@pytest.mark.parametrize(
    ("column", "then", "now"),
    [
        ("Housing", {"order": ("Rented", "Owned")}, {}),
        ("Housing", {}, {"kind": "text"}),
        ("Housing", {}, {"blank_markers": ["Owned"]}),
        ("Books", {"kind": Kind.CATEGORY}, {}),
        ("Income", {}, {"kind": "identifier"}),
        ("Income", {}, {"sensitive": True}),
        ("Fees", {"blank_markers": (str(rounds.applicants()[1][4]),)}, {}),
    ],
)
def test_fills_outlast_a_change_in_how_a_column_is_read(tmp_path, column, then, now):
    """Other column settings in the file stand in for a later version's other reading."""
    settings = structs.replace(rounds.SETTINGS, method="knn").with_column(column, blanks="estimate", **then)
    project = fill(rounds.begun(rounds.write(tmp_path / "in.csv", rounds.applicants()), settings=settings))
    save_project(project, tmp_path / "p.eduamvm")
    path = edited(tmp_path / "p.eduamvm", tmp_path, lambda m: m["settings"]["columns"].update({column: now}))
    back = open_project(path)
    filled = [line for line in audit(project) if line.value is not None]
    assert column in {line.column for line in filled}
    assert [line for line in audit(back) if line.value is not None] == filled
    assert award_outcome(back).placed.sum() == 10


def test_fills_are_never_laid_over_another_sheet_of_the_same_shape(tmp_path):
    book = openpyxl.Workbook()
    for sheet, rows in ((book.active, rounds.applicants()), (book.create_sheet("Law"), rounds.applicants(121)[61:])):
        for row in (rounds.HEADINGS, *rows):
            sheet.append(row)
    book.save(tmp_path / "in.xlsx")
    settings = structs.replace(rounds.SETTINGS, reading=ReadOptions(sheet="Sheet"))
    save_project(fill(rounds.begun(tmp_path / "in.xlsx", {}, settings)), tmp_path / "p.eduamvm")
    back = open_project(
        edited(tmp_path / "p.eduamvm", tmp_path, lambda m: m["settings"]["reading"].update(sheet="Law"))
    )
    assert back.fills is None
    assert "reads the spreadsheet differently" in str(back.caveat)


def test_a_project_of_this_version_needs_no_other_reading(saved):
    back = open_project(saved)
    assert (back.dataset.read_as_stored, back.outcome_caveat) == (None, None)


def test_results_for_a_column_that_is_no_longer_found_are_left_out(saved, tmp_path):
    back = open_project(edited(saved, tmp_path, lambda m: m["results"]["columns"].append(["Gone", []])))
    assert (back.fills, verified_in(back)) == (None, rounds.VERIFIED)
    assert "reads the spreadsheet differently" in str(back.caveat)
    assert replay(back).differences == (back.caveat,)


def test_random_damage_is_refused_or_harmless(saved, tmp_path):
    chance, whole = random.Random(1), saved.read_bytes()

    def spoil(node):
        key = chance.choice(list(node) if isinstance(node, dict) else range(len(node)))
        if isinstance(node[key], dict | list) and node[key] and chance.random() < 0.9:
            spoil(node[key])
        else:
            node[key] = chance.choice([None, -1, 10**6, 0.5, "", "arrays/3.npy", [], {}])

    for turn in range(150):
        path = edited(saved, tmp_path, lambda m, turn=turn: spoil(m["results"] if turn % 2 else m))
        if turn % 5 == 0:
            at = chance.randrange(len(whole))
            path.write_bytes(whole[:at] + chance.randbytes(4) + whole[at + chance.choice([4, 400, len(whole)]) :])
        try:
            back = open_project(path)
            if back.fills:
                audit(back)
        except UserError:
            continue


def test_a_replay_is_identical_and_says_what_is_not(saved):
    back = open_project(saved)
    assert replay(back).differences == ()
    back.fills.estimated[2].values[0] += 1
    back.evaluation.errors[0] *= 2
    other = replace(back, outcome=replace(back.outcome, rank=back.outcome.rank[::-1]))
    cell, accuracy, awards = map(str, replay(other).differences)
    assert cell == "Income: 1 cell has another value or range, in row 9."
    assert "accuracy" in accuracy
    assert "another rank" in awards


def test_settings_of_every_released_version_load_and_a_newer_one_asks_for_an_update(tmp_path):
    for number in range(1, VERSION + 1):
        with zipfile.ZipFile(FORMATS / f"{number}.eduamvm") as project:
            stored = json.loads(project.read("project.json"))["settings"]
        (tmp_path / "s.json").write_text(json.dumps(stored))
        assert stored["version"] == number
        assert load_settings(tmp_path / "s.json") == rounds.SETTINGS
    (tmp_path / "s.json").write_text(json.dumps({"version": VERSION + 1}))
    with pytest.raises(UserError, match="newer EDU-AMVM"):
        load_settings(tmp_path / "s.json")
