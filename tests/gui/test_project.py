"""Projects in the window: saving, history, newer exports, recovery, and what must never leave it."""

import json
import shutil
import subprocess
import sys

import pytest
from PySide6.QtCore import QUrl
from PySide6.QtGui import QFileOpenEvent
from PySide6.QtWidgets import QApplication, QSplitter

from eduamvm_core.base.messages import Message, msg
from eduamvm_core.round.actions import open_project
from eduamvm_gui import error_log
from eduamvm_gui.app import FinderFiles
from eduamvm_gui.data.update import UpdateDialog
from eduamvm_gui.dialogs import files
from eduamvm_gui.dialogs.history import HistoryDialog
from eduamvm_gui.main_window import MainWindow
from tests.project.rounds import verified_in, verifying
from tests.project.test_earlier_files import OLD, PREGNANT

VERIFIED = {(2, "Income"): "4321"}
PRIVATE = "A001 earns 4321"


def made_up(path, numbers):
    rows = [f"A{n + 1:03},{2 + n * 7 % 20 / 10},{1000 + n * 373 % 4000 if n % 6 else ''}" for n in numbers]
    path.write_text("\n".join(["Applicant ID,GPA,Income", *rows]))
    return path


@pytest.fixture
def working(user, tmp_path):
    """With one value verified, and nothing saved."""
    user.open(made_up(tmp_path / "round.csv", range(40)))
    user.document.revise(Message("Verify"), corrections=verifying(user.document.now, VERIFIED))
    user.settle()
    return user


def steps(document):
    return [str(entry.what) for entry in document.now.history]


def keep_records(window, folder):
    recovery = window.keep_records(folder)
    recovery._timer.setInterval(0)
    window.document.changed.emit()
    return recovery


def copies(folder):
    return list(folder.glob("recovery/*/work.eduamvm"))


def test_a_project_reopens_with_its_results_and_nothing_runs(working, tmp_path):
    user, window, document, path = working, working.window, working.document, tmp_path / "round.eduamvm"
    user.fill()
    user.until(lambda: window.results.evaluation)
    headline, total = window.results.headline.text(), document.fills.total
    user.save_project(path)
    assert not window.isWindowModified()
    assert files.recent_files()[0] == path

    user.open()
    user.open(path)
    assert not window.jobs.latest
    assert (verified_in(document.now), document.fills.total, window.results.headline.text()) == (
        VERIFIED,
        total,
        headline,
    )
    assert window.windowTitle().startswith("round.eduamvm")
    assert not window.isWindowModified()


def test_a_project_of_0_2_0_shows_its_fills_until_it_is_filled_again(user):
    window, document = user.window, user.document
    user.open(OLD / "round.eduamvm")
    for tab in range(window.tabs.count()):
        window.tabs.setCurrentIndex(tab)
        user.settle()
    assert document.fills.count(PREGNANT) > 0
    assert document.can_fill
    document.fill()
    user.settle()
    assert (document.fills.count(PREGNANT), document.can_fill) == (0, False)
    document.undo.undo()
    assert document.fills.count(PREGNANT) > 0


def test_history_tells_of_undo_and_redo_too(working):
    working.document.undo.undo()
    working.document.undo.redo()
    assert steps(working.document) == ["Open round.csv", "Verify", "Undo: Verify", "Redo: Verify"]
    working.window.menus.history.trigger()
    dialog = working.window.findChild(HistoryDialog)
    assert dialog.details.toPlainText() == "Row 2 (A001), Income: verified as “4321”."
    dialog.entries.selectRow(1)
    assert "no longer verified" in dialog.details.toPlainText()
    dialog.close()


def test_a_newer_export_shows_what_changed_and_can_be_undone(working, tmp_path):
    user, document = working, working.document
    user.fill()
    user.will_choose(made_up(tmp_path / "later.csv", range(42, -1, -1)))
    user.window.menus.update.trigger()
    user.settle()
    dialog = user.window.findChild(UpdateDialog)
    assert "A043 is new." in dialog.details.toPlainText()
    assert user.window.table.model.rowCount() == 40
    user.click(dialog.proceed)
    assert (verified_in(document.now), user.window.table.model.rowCount()) == ({(44, "Income"): "4321"}, 43)
    assert document.fills
    document.undo.undo()
    assert (verified_in(document.now), user.window.table.model.rowCount()) == (VERIFIED, 40)


def test_closing_offers_to_save_and_then_closes(working, tmp_path):
    user = working
    keep_records(user.window, tmp_path)
    user.until(lambda: copies(tmp_path))
    user.will_answer("Go back")
    assert not user.window.close()
    user.will_answer("Save project")
    user.will_choose(tmp_path / "kept.eduamvm")
    user.window.jobs.shut_down = lambda: None  # the next test wants the workers
    user.window.close()
    user.until(lambda: not user.window.isVisible())
    assert verified_in(open_project(tmp_path / "kept.eduamvm")) == VERIFIED
    assert not list((tmp_path / "recovery").iterdir())


def test_a_project_that_someone_else_saved_is_not_overwritten_unasked(working, tmp_path):
    path = tmp_path / "shared.eduamvm"
    working.save_project(path)
    path.write_bytes(b"theirs")
    working.will_answer("Go back")
    working.save_project(path)
    assert path.read_bytes() == b"theirs"


def test_work_left_by_a_crash_is_offered_but_not_that_of_an_open_window(working, tmp_path):
    user, folder = working, tmp_path / "data"
    recovery = keep_records(user.window, folder)
    user.until(lambda: copies(folder) and not user.window.jobs.is_running("recovery"))
    second = MainWindow()
    user.qtbot.addWidget(second)
    assert not second.keep_records(folder).offer()

    shutil.copytree(recovery.own_folder.folder, folder / "recovery" / "crashed")
    user.will_answer("Discard it")
    user.open()
    assert copies(folder) == [folder / "recovery" / "crashed" / "work.eduamvm"]
    user.will_answer("Decide later")
    assert not recovery.offer()
    user.will_answer("Recover it")
    assert recovery.offer()
    user.settle()
    assert verified_in(user.document.now) == VERIFIED
    assert user.document.has_unsaved_work
    user.save_project(tmp_path / "recovered.eduamvm")
    user.until(lambda: not copies(folder))


def test_last_years_project_lends_its_settings(working, tmp_path):
    user, document = working, working.document
    document.revise(
        Message("Change"), document.settings.with_column("Income", method="mean").with_column("Age", lower=16)
    )
    user.settle()
    user.save_project(tmp_path / "last year.eduamvm")
    user.open(made_up(tmp_path / "next.csv", range(50, 90)))
    user.will_choose(tmp_path / "last year.eduamvm")
    user.window.commands.load_settings()
    QApplication.activeModalWidget().accept()  # no column is the one that was called Age
    user.settle()
    assert (document.settings.column("Income").method, verified_in(document.now)) == ("mean", {})
    assert "lacks: Age" in user.window.banner.label.text()


def test_a_file_from_the_finder_opens_and_the_layout_is_remembered(user, tmp_path):
    event = QFileOpenEvent(QUrl.fromLocalFile(made_up(tmp_path / "round.csv", range(40))))
    assert FinderFiles(user.window).eventFilter(user.window, event)
    user.settle()
    splitter = user.window.table.findChild(QSplitter)
    splitter.setSizes([700, 560])
    user.window.jobs.shut_down = lambda: None
    user.window.close()
    second = MainWindow()
    user.qtbot.addWidget(second)
    assert second.table.findChild(QSplitter).saveState() == splitter.saveState()


def fail_with(words, progress):
    raise KeyError(words)


def test_the_log_says_where_an_error_was_but_nothing_about_applicants(user, tmp_path):
    window = user.window
    window.keep_records(tmp_path)
    window.jobs.start("test", msg("Filling"), fail_with, PRIVATE, done=print)
    user.until(lambda: not window.jobs.latest)
    with pytest.raises(ValueError, match="A001") as caught:
        float(PRIVATE)
    window.stay_calm(caught.value)
    log = (tmp_path / "errors.log").read_text()
    assert all(word in log for word in ("KeyError", "fail_with", "ValueError"))
    assert not any(word in log + window.banner.label.text() for word in PRIVATE.split())

    for _ in range(50):
        error_log.record(tmp_path / "errors.log", "window", "x" * 10_000)
    assert sum(path.stat().st_size for path in tmp_path.glob("*.log")) < 250_000


def test_a_whole_round_opens_no_network_connection(tmp_path, monkeypatch):
    """The hook is installed as Python starts, so the background processes have it too."""
    (tmp_path / "sitecustomize.py").write_text(
        "import pathlib, socket, sys\n"
        "seen = pathlib.Path(__file__).with_name('seen.txt')\n"
        "def note(line):\n"
        "    with seen.open('a') as file: print(line, file=file)\n"
        "def hook(event, arguments):\n"
        "    between_our_processes = event == 'socket.__new__' and arguments[1] == getattr(socket, 'AF_UNIX', None)\n"
        "    if event.startswith('socket.') and event != 'socket.gethostname' and not between_our_processes:\n"
        "        note(event)\n"
        "        raise RuntimeError(event)\n"
        "    if event == 'import' and arguments[0] == 'PySide6.QtNetwork': note(arguments[0])\n"
        "sys.addaudithook(hook)\n"
        "note('watching')\n"
    )
    monkeypatch.setenv("PYTHONPATH", str(tmp_path))
    script = "from eduamvm_gui.launch import command_line; command_line()"
    told = subprocess.check_output([sys.executable, "-c", script, "self-test", "--json"])
    assert json.loads(told)["passed"][-1] == "project"
    seen = (tmp_path / "seen.txt").read_text().split()
    assert set(seen) == {"watching"}
    assert len(seen) > 1
