"""Somebody clicks whatever they see while jobs run, and workers die under them. Nothing breaks, and nothing is lost."""

import random
import shutil

import numpy as np
import pytest
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QAbstractButton, QApplication, QComboBox, QDialog, QInputDialog, QMessageBox, QTabWidget

from eduamvm_core.base.messages import msg
from eduamvm_core.base.resources import SAMPLE
from eduamvm_core.round.actions import open_round
from eduamvm_core.settings import Settings
from eduamvm_core.settings.policy import Criterion, Policy
from eduamvm_gui import theme
from eduamvm_gui.dialogs import files
from tests.gui.test_jobs import WORKING, report_for_ever

pytestmark = pytest.mark.usefixtures("nobody_is_asked")


@pytest.fixture
def nobody_is_asked(user, monkeypatch, tmp_path):
    monkeypatch.setattr(files, "choose_source", lambda *_: shutil.copy(SAMPLE, tmp_path / "list.xlsx"))
    monkeypatch.setattr(files, "choose_destination", lambda _, title, stem, endings: tmp_path / f"{stem}{endings[0]}")
    monkeypatch.setattr(QMessageBox, "exec", lambda box: box.buttons()[-1].click())
    monkeypatch.setattr(QMessageBox, "about", lambda *_: None)
    monkeypatch.setattr(QInputDialog, "getInt", lambda *_: (2, True))
    monkeypatch.setattr(QInputDialog, "getItem", lambda _, title, question, items, *more: (items[0], True))
    monkeypatch.setattr(files, "choose_folder", lambda *_: tmp_path)
    monkeypatch.setattr(theme, "apply", lambda *_: None)  # which would reach the other tests' windows


def choices(window):
    """All that a click can reach."""
    dialogs = [dialog for dialog in window.findChildren(QDialog) if dialog.isVisible()]
    reach = dialogs[-1] if dialogs else window

    def usable(kind):
        return [widget for widget in reach.findChildren(kind) if widget.isVisible() and widget.isEnabled()]

    def pick(box, place):
        box.setCurrentIndex(place)
        box.activated.emit(place)

    yield from (button.click for button in usable(QAbstractButton))
    for tabs in usable(QTabWidget):
        yield from (lambda t=tabs, i=i: t.setCurrentIndex(i) for i in [*range(tabs.count())] * 2)
    yield from (lambda b=box: pick(b, (b.currentIndex() + 1) % b.count()) for box in usable(QComboBox) if box.count())
    if dialogs:
        yield reach.reject
    else:
        actions = [action for action in window.findChildren(QAction) if action.isEnabled() and not action.menu()]
        yield from (action.trigger for action in actions if action.text() and "Quit" not in action.text())


@pytest.mark.parametrize("seed", range(2))
def test_clicking_everything_while_jobs_run(user, tmp_path, seed):
    window, faults, chance = user.window, [], random.Random(seed)
    for jobs in (window.jobs, window.drawing):
        jobs.broke.connect(faults.append)
    user.document.open(SAMPLE)
    user.settle()
    first, second = (column for column in user.document.dataset.profile.columns[2:4])
    policy = Policy(30, (Criterion(first.name, 1), Criterion(second.name, 1)))
    user.document.revise(msg("Load settings"), Settings(policy=policy))
    user.fill()
    for _ in range(150):
        if not window.jobs.latest:
            window.jobs.start("test", WORKING, report_for_ever, done=print)
        chance.choice([*choices(window)])()
        user.qtbot.wait(chance.choice([1, 1, 1, 60]))
    for dialog in window.findChildren(QDialog):
        dialog.reject()
    while job := window.jobs.latest:
        window.jobs.cancel(job.slot)
    QApplication.processEvents()
    assert faults == []
    user.document.fill()
    user.settle()
    assert user.document.fills


def test_a_worker_killed_during_a_fill_and_a_source_that_has_gone_lose_nothing(user, tmp_path):
    source, jobs = shutil.copy(SAMPLE, tmp_path / "mine.xlsx"), user.window.jobs
    user.document.open(source)
    user.settle()
    source.unlink()
    user.click(user.window.header.buttons["fill"])
    while not (busy := [worker for worker, job in jobs._workers.items() if job and job.fraction]):
        jobs._poll()
    busy[0].process.kill()
    user.settle()
    assert "stopped unexpectedly" in user.window.banner.label.text()
    assert user.document.fills is None
    user.fill()
    user.save(tmp_path / "filled.xlsx")
    saved = open_round(tmp_path / "filled.xlsx", Settings())
    for before, after in zip(user.document.dataset.profile.columns, saved.profile.columns, strict=True):
        np.testing.assert_array_equal(before.values, after.values)
