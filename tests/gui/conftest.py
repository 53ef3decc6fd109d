import pytest
from PySide6.QtCore import QLocale, QSettings, Qt
from PySide6.QtWidgets import QApplication, QMessageBox

from eduamvm_core.base.palette import LIGHT
from eduamvm_core.base.resources import SAMPLE
from eduamvm_gui import theme
from eduamvm_gui.dialogs import files
from eduamvm_gui.main_window import MainWindow

PATIENCE = 120_000


class User:
    """Works the window with real clicks, and waits as a person would."""

    def __init__(self, qtbot, window, monkeypatch):
        self.qtbot, self.window, self.document, self._monkeypatch = qtbot, window, window.document, monkeypatch

    def click(self, widget):
        assert widget.isVisible()
        assert widget.isEnabled()
        self.qtbot.mouseClick(widget, Qt.MouseButton.LeftButton)

    def until(self, condition):
        self.qtbot.waitUntil(lambda: bool(condition()), timeout=PATIENCE)
        QApplication.processEvents()  # Qt shows new widgets a moment later

    def settle(self):
        """Until the document has caught up. An evaluation may still be running."""
        self.until(lambda: not self.document.busy and not self.document.saving)

    def will_choose(self, path):
        """The answer to the next file dialogs."""
        self._monkeypatch.setattr(files, "choose_source", lambda *_: path)
        self._monkeypatch.setattr(files, "choose_destination", lambda *_: path)

    def open(self, path=SAMPLE):
        self.will_choose(path)
        self.click(self.window.header.buttons["open"] if self.document.dataset else self.window.welcome.open_button)
        self.settle()

    def fill(self):
        self.click(self.window.header.buttons["fill"])
        self.settle()

    def save(self, path):
        self.will_choose(path)
        self.click(self.window.header.buttons["save"])
        self.settle()

    def save_project(self, path):
        self.will_choose(path)
        self.window.menus.save_project.trigger()
        self.settle()

    def will_answer(self, words):
        """The button to press in the next questions."""
        self._monkeypatch.setattr(
            QMessageBox, "exec", lambda box: next(b for b in box.buttons() if b.text() == words).click()
        )


@pytest.fixture(scope="session")
def idle_workers(qapp, tmp_path_factory):
    """Starting a worker takes seconds, so each test hands its idle ones on to the next."""
    qapp.setOrganizationName("EDU-AMVM tests")
    QSettings.setDefaultFormat(QSettings.Format.IniFormat)
    QSettings.setPath(QSettings.Format.IniFormat, QSettings.Scope.UserScope, str(tmp_path_factory.mktemp("settings")))
    QLocale.setDefault(QLocale("en"))
    qapp.setStyle("Fusion")
    theme.apply(qapp, LIGHT)
    workers = {"jobs": {}, "drawing": {}}
    yield workers
    for worker in (*workers["jobs"], *workers["drawing"]):
        worker.kill()


@pytest.fixture
def user(qtbot, monkeypatch, idle_workers):
    QSettings().clear()
    monkeypatch.setattr(QMessageBox, "exec", lambda box: pytest.fail(f"Nobody answered: {box.text()}"))
    window = MainWindow()
    for name, workers in idle_workers.items():
        getattr(window, name)._workers = workers
    window.resize(1280, 720)
    window.show()
    yield User(qtbot, window, monkeypatch)
    while job := window.jobs.latest:
        window.jobs.cancel(job.slot)
    window.hide()
    qtbot.waitUntil(lambda: window.jobs.idle and window.drawing.idle, timeout=PATIENCE)
    for name in idle_workers:
        jobs = getattr(window, name)
        idle_workers[name], jobs._workers = jobs._workers, {}
    window.deleteLater()
    QApplication.clipboard().clear()  # offscreen, Qt would free what was copied after Python has ended, and crash
