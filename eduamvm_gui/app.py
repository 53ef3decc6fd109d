"""Start the application."""

import os
import sys
from pathlib import Path

from PySide6.QtCore import QEvent, QObject, QStandardPaths, QTimer
from PySide6.QtGui import QFileOpenEvent
from PySide6.QtWidgets import QApplication

from eduamvm_core import __version__
from eduamvm_gui import preferences, theme
from eduamvm_gui.main_window import MainWindow


class FinderFiles(QObject):
    """Opens the files that macOS hands over as events, as it does on a double click."""

    def __init__(self, window: MainWindow) -> None:
        super().__init__(window)
        self._window = window

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if isinstance(event, QFileOpenEvent) and event.file():
            self._window.commands.open(Path(event.file()))
            return True
        return False


def is_frozen() -> bool:
    """Return whether this is a packaged download, and not a checkout or a wheel."""
    return hasattr(sys, "frozen")


def create_app(arguments: list[str]) -> QApplication:
    """Make the application, in the user's language and appearance."""
    app = QApplication(arguments)
    app.setOrganizationName("EDU-AMVM")
    app.setApplicationName("EDU-AMVM")
    app.setApplicationVersion(__version__)
    preferences.apply(app)
    app.setWindowIcon(theme.icon("app"))
    if is_frozen():  # for the workers too: a font list apart from any other matplotlib's
        os.environ["MPLCONFIGDIR"] = QStandardPaths.writableLocation(QStandardPaths.StandardLocation.CacheLocation)
    return app


def run(arguments: list[str]) -> int:
    """Show the window, offer any recovered work or open the named file, and return the exit code."""
    app = create_app(arguments)
    window = MainWindow()
    recovery = window.keep_records(
        Path(QStandardPaths.writableLocation(QStandardPaths.StandardLocation.AppLocalDataLocation))
    )
    sys.excepthook = lambda _kind, error, _trace: window.stay_calm(error)
    if sys.platform == "darwin":  # elsewhere the filter would only slow every event down
        app.installEventFilter(FinderFiles(window))
    window.show()
    QTimer.singleShot(0, window.jobs.warm_up)

    def begin() -> None:
        if not recovery.offer() and (names := app.arguments()[1:]):
            window.document.open(Path(names[0]))

    QTimer.singleShot(0, begin)
    return app.exec()
