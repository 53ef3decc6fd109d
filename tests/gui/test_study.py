"""The Study tab, with designs cut down so that they take a moment."""

from dataclasses import replace
from functools import partial

import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QLabel

from eduamvm_core.study import extra
from eduamvm_core.study.aggregation import recommend
from eduamvm_core.study.experiment import run_study
from eduamvm_gui.tabs import study as study_tab
from tests.core.tables import csv_of, with_gaps
from tests.study.tables import SMALL, marks


@pytest.fixture(autouse=True)
def small_designs(monkeypatch, tmp_path):
    """The work is done in another process, which has to be told where to keep its checkpoints."""
    monkeypatch.setattr(study_tab, "QUICK", SMALL)
    monkeypatch.setattr(study_tab, "FULL", replace(SMALL, seeds=500))
    monkeypatch.setattr(study_tab, "run_study", partial(run_study, keep_in=tmp_path / "scores"))


@pytest.fixture
def tab(user, tmp_path):
    table = with_gaps(marks(90), 0.05).rename(columns={"Final": "<b>Final</b>"})
    user.open(csv_of(tmp_path, table))
    bar, place = user.window.tabs.tabBar(), user.window.tabs.indexOf(user.window.results)
    user.qtbot.mouseClick(bar, Qt.MouseButton.LeftButton, pos=bar.tabRect(place).center())
    user.click(user.window.results.further.links[user.window.study])
    return user.window.study


def choose_last(user, choice):
    user.qtbot.keyClick(choice, Qt.Key.Key_End)
    user.until(lambda: not user.window.jobs.is_running("study rows"))


def test_choosing_a_target_says_what_will_be_used_and_how_long_it_takes(user, tab):
    assert not tab.start.isEnabled()
    choose_last(user, tab.target)
    assert tab.start.isEnabled()
    assert "“<b>Final</b>” is predicted from 6 columns" in tab.detail.text()
    assert "seconds" in tab.estimate.text()
    choose_last(user, tab.effort)
    assert "minutes" in tab.estimate.text()
    assert {label.textFormat() for label in tab.findChildren(QLabel)} == {Qt.TextFormat.PlainText}


def test_a_study_ends_in_advice_that_one_click_follows_and_another_file_forgets(user, tab, tmp_path):
    choose_last(user, tab.target)
    user.click(tab.start)
    user.until(lambda: tab.study)
    assert tab.headline.text().startswith("Fill with")
    assert all(chart.isVisible() for chart in tab.charts)
    assert tab.tables.view.model().rowCount() == 2

    user.click(tab.apply)
    user.settle()
    assert {user.document.now.plan[j].method for j in user.document.fills.estimated} == {recommend(tab.study).method}
    assert not tab.apply.isEnabled()
    user.document.open(csv_of(tmp_path, marks(seed=1), "other.csv"))
    user.settle()
    assert tab.study is None


def test_cancel_stops_a_study_and_keeps_its_scores(user, tab, tmp_path):
    for choice in (tab.target, tab.effort):
        choose_last(user, choice)
    user.click(tab.start)
    user.until(lambda: list(tmp_path.glob("scores/*.json")))
    assert "left" in tab.estimate.text()
    assert not tab.target.isEnabled()
    user.click(tab.cancel)
    assert "goes on from where it was" in tab.estimate.text()
    assert tab.start.isVisible()
    assert not user.window.jobs.latest


def test_a_missing_library_is_explained_before_anything_runs(user, tab, monkeypatch):
    monkeypatch.setattr(study_tab, "check", lambda *_: extra.require_libraries(replace(SMALL, models=("catboost",))))
    monkeypatch.setattr(extra, "find_spec", lambda name: None)
    choose_last(user, tab.target)
    assert tab.problem.isVisible()
    assert "pip install" in tab.problem.text()
    assert not tab.start.isEnabled()
