"""In a process of its own, as it makes its own application. test_project.py runs the whole of it."""

import json
import os
import subprocess
import sys

import pytest

SCRIPT = """
import sys
from eduamvm_gui.launch import command_line
from eduamvm_gui.self_test.steps import STEPS
for name in STEPS.keys() - {steps}:
    del STEPS[name]
{damage}
command_line()
"""
NO_CATBOOST = "sys.modules['catboost'] = None"


def self_test(steps, *options, damage=""):
    script = SCRIPT.format(steps=steps, damage=damage)
    return subprocess.run([sys.executable, "-c", script, "self-test", *options], capture_output=True, encoding="utf-8")


@pytest.mark.skipif(sys.platform != "linux", reason="only there can the user's folders be moved")
def test_it_leaves_nothing_of_its_own_behind(tmp_path, monkeypatch):
    for name in [name for name in os.environ if name.startswith("XDG_")]:
        monkeypatch.delenv(name)
    for name in ("HOME", "TMPDIR"):
        monkeypatch.setenv(name, str(tmp_path))
    assert self_test({"open", "fill", "languages", "project"}).returncode == 0
    left = {path.relative_to(tmp_path).parts[0] for path in tmp_path.rglob("*") if path.is_file()}
    assert left <= {".cache"}  # the lists of fonts


def test_without_its_libraries_the_study_is_said_to_be_skipped():
    assert json.loads(self_test({"study"}, "--json", damage=NO_CATBOOST).stdout) == {"passed": [], "skipped": ["study"]}
    assert "Studi dilewati" in self_test({"study"}, "--language", "id", damage=NO_CATBOOST).stdout


def test_a_frozen_program_fails_without_them():
    frozen = "from eduamvm_gui.self_test import driver; driver.is_frozen = lambda: True"
    done = self_test({"study"}, damage=f"{NO_CATBOOST}; {frozen}")
    assert done.returncode == 2
    assert "catboost" in done.stderr


def test_a_missing_translation_fails_it():
    damage = "from eduamvm_core.base import messages; messages.CATALOGUES = 'nowhere'"
    done = self_test({"open", "fill", "languages"}, damage=damage)
    assert done.returncode == 2
    assert "failed at “languages”" in done.stderr


def test_a_missing_parser_of_formulas_fails_it(tmp_path, monkeypatch):
    steps = {"calculation"}
    assert self_test(steps).returncode == 0
    (tmp_path / "lark.py").write_text("raise ImportError('no parser')")
    monkeypatch.setenv("PYTHONPATH", os.pathsep.join([str(tmp_path), *sys.path]))
    assert "failed at “calculation”" in self_test(steps).stderr


def test_an_error_in_the_window_fails_it():
    damage = "from eduamvm_gui.main_window import MainWindow; MainWindow._show_new_file = lambda _: 1 / 0"
    done = self_test({"open"}, damage=damage)
    assert done.returncode == 2
    assert "ZeroDivisionError" in done.stderr
