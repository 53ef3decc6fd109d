"""Opens a window of its own, takes it through the steps, and stops at the first that fails."""

import os
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from PySide6.QtCore import QSettings
from PySide6.QtWidgets import QApplication

from eduamvm_core.base.errors import UserError
from eduamvm_core.base.messages import msg, speak, spoken
from eduamvm_core.study.design import StudyDesign
from eduamvm_core.study.extra import require_libraries
from eduamvm_gui.app import create_app, is_frozen
from eduamvm_gui.main_window import MainWindow
from eduamvm_gui.self_test.steps import STEPS, Checks

_PATIENCE = 300  # seconds for each check


def drive() -> tuple[list[str], list[str]]:
    """Work a window through every step, and return the names of those that passed and of those that were skipped."""
    skipped = [] if _can_study() else ["study"]
    steps = {name: step for name, step in STEPS.items() if name not in skipped}
    with tempfile.TemporaryDirectory() as folder, _own_window(Path(folder)) as window:
        faults: list[str] = []
        for jobs in (window.jobs, window.drawing):
            jobs.broke.connect(faults.append)
        sys.excepthook = lambda _kind, error, _trace: faults.append(repr(error))  # Qt would print it and carry on
        for name, step in steps.items():
            if not _all_hold(step(window, Path(folder)), window, faults):
                why = "\n".join(faults) or window.banner.label.text()
                raise UserError(msg("The self-test failed at “{step}”. {why}", step=name, why=why))
    return list(steps), skipped


def _can_study() -> bool:
    try:
        require_libraries(StudyDesign())
    except UserError:
        if is_frozen():  # an installer has no optional parts
            raise
        return False
    return True


@contextmanager
def _own_window(folder: Path) -> Iterator[MainWindow]:
    """Its preferences and recent files are kept in `folder`, and it keeps no recovery copy or log."""
    if sys.platform == "linux" and "DISPLAY" not in os.environ:
        os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
    QSettings.setDefaultFormat(QSettings.Format.IniFormat)
    QSettings.setPath(QSettings.Format.IniFormat, QSettings.Scope.UserScope, str(folder))
    language, hook = spoken(), sys.excepthook
    app = create_app(["eduamvm"])
    speak(language)
    window = MainWindow()
    window.show()
    try:
        yield window
    finally:
        window.jobs.shut_down()
        window.drawing.shut_down()
        app.processEvents()  # or Qt would write the preferences after their folder has gone
        speak(language)
        sys.excepthook = hook


def _all_hold(checks: Checks, window: MainWindow, faults: list[str]) -> bool:
    for holds in checks:
        deadline = time.monotonic() + _PATIENCE
        QApplication.processEvents()
        while (window.jobs.latest or window.drawing.latest) and time.monotonic() < deadline:
            time.sleep(0.002)
            QApplication.processEvents()
        if faults or not holds():
            return False
    return True
