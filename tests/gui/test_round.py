"""From the empty window to a saved file."""

import shutil
import subprocess
import sys

import openpyxl
import pytest
from PySide6.QtCore import QMimeData, QPointF, Qt, QUrl
from PySide6.QtGui import QAction, QDropEvent
from PySide6.QtWidgets import QLabel

from eduamvm_core.base.resources import SAMPLE
from eduamvm_core.base.status import Status
from eduamvm_gui.dialogs import files, notices
from eduamvm_gui.main_window import MainWindow


def test_the_sample_goes_from_one_click_to_a_saved_workbook(user, tmp_path):
    window = user.window
    user.click(window.welcome.sample_button)
    user.settle()
    blanks = window.table.model.content.statuses == Status.BLANK
    assert window.header.standing.text() == f"{blanks.sum()} blanks in 5 columns."
    assert not window.header.buttons["save"].isEnabled()

    user.fill()
    assert ((window.table.model.content.statuses == Status.ESTIMATED) == blanks).all()
    assert "9 times in 10" in window.table.inspector.trust.text()

    user.save(tmp_path / "filled.xlsx")
    data, audit = openpyxl.load_workbook(tmp_path / "filled.xlsx").worksheets
    assert "Made-up" in data["A1"].value
    assert all(None not in row[:-1] for row in data.iter_rows(min_row=4, values_only=True))
    assert audit.max_row == blanks.sum() + 1
    assert not window.isWindowModified()


def test_charts_follow_a_fill_and_the_full_run_is_one_click_away(user, tmp_path):
    results = user.window.results
    user.open()
    user.fill()
    user.window.tabs.setCurrentWidget(results)
    user.until(lambda: results.evaluation)
    assert results.detail.text().startswith("A quick check")
    user.until(lambda: not results.charts["radar"].picture.image.isNull())
    assert results.charts["radar"].picture.accessibleName().startswith("Errors with many gaps")
    for suffix, opening in ((".png", b"\x89PNG"), (".svg", b"<?xml"), (".pdf", b"%PDF")):
        user.will_choose(tmp_path / f"radar{suffix}")
        user.click(results.charts["radar"].export_button)
        user.until(lambda: not user.window.jobs.latest)
        assert (tmp_path / f"radar{suffix}").read_bytes().startswith(opening)

    user.click(results.full)
    user.until(lambda: results.evaluation.design.repeats == 30)
    assert not results.full.isVisible()
    assert "30 times" in results.detail.text()


def test_a_dropped_file_opens_and_is_remembered(user, tmp_path):
    path = shutil.copy(SAMPLE, tmp_path / "dropped.xlsx")
    data = QMimeData()
    data.setUrls([QUrl.fromLocalFile(path)])
    buttons = Qt.MouseButton.LeftButton, Qt.KeyboardModifier.NoModifier
    user.window.dropEvent(QDropEvent(QPointF(9, 9), Qt.DropAction.CopyAction, data, *buttons))
    user.settle()
    assert user.window.table.model.rowCount() == 300
    assert files.recent_files() == [path.resolve()]


def test_a_bad_file_is_explained_and_what_was_open_stays_open(user, tmp_path):
    user.open()
    opened = user.document.dataset
    (tmp_path / "cut short.xlsx").write_bytes(SAMPLE.read_bytes()[:2000])
    user.open(tmp_path / "cut short.xlsx")
    assert user.window.banner.isVisible()
    assert "damaged" in user.window.banner.label.text()
    assert user.document.dataset is opened


def test_a_failed_save_is_explained_and_the_work_stays_unsaved(user, tmp_path):
    user.open()
    user.fill()
    user.save(tmp_path / "no such folder" / "filled.xlsx")
    assert "filled.xlsx" in user.window.banner.label.text()
    assert user.window.banner.property("role") == "bad-news"
    assert user.document.has_unsaved_work


@pytest.mark.parametrize(("answer", "opens"), [("Go back", False), ("Discard it", True)])
def test_unsaved_fills_are_not_discarded_unasked(user, answer, opens):
    user.open()
    user.fill()
    user.will_answer(answer)
    user.open()
    assert (user.document.fills is None) == opens


def test_users_text_is_never_read_as_markup(user, tmp_path):
    heading = "Fee $_$ <b>paid</b> & due"
    rows = [f"{n % 7},{'' if n % 5 == 0 else n * 13 % 40}" for n in range(1, 60)]
    (tmp_path / "odd.csv").write_text("\n".join([f"Dependants,{heading}", *rows]))
    user.open(tmp_path / "odd.csv")
    user.fill()
    showing = [label for label in user.window.findChildren(QLabel) if heading in label.text()]
    assert len(showing) >= 2
    assert {label.textFormat() for label in showing} == {Qt.TextFormat.PlainText}
    assert "&lt;b&gt;" in user.window.table.model.headerData(1, Qt.Orientation.Horizontal, Qt.ItemDataRole.ToolTipRole)


def test_the_window_starts_without_the_heavy_libraries():
    heavy = "{'pandas', 'scipy', 'sklearn', 'matplotlib', 'catboost'}"
    script = f"import sys, eduamvm_gui.app; print(sorted({heavy} & set(sys.modules)))"
    assert subprocess.check_output([sys.executable, "-c", script], text=True).strip() == "[]"


def test_a_download_shows_its_libraries_licences(user, tmp_path, monkeypatch):
    monkeypatch.setattr(notices, "NOTICES", tmp_path / "notices.txt")
    notices.NOTICES.write_text("Qt <b>LGPL</b> ©", "utf-8")
    window = MainWindow()
    user.qtbot.addWidget(window)
    next(action for action in window.findChildren(QAction) if "licences" in action.text()).trigger()
    assert window.findChild(notices.Notices).page.toPlainText() == "Qt <b>LGPL</b> ©"
