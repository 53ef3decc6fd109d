"""Start the application."""

import os
import sys
import traceback
from pathlib import Path
from types import TracebackType

from PySide6.QtCore import QStandardPaths, QTimer
from PySide6.QtWidgets import QApplication

from eduamvm_core import __version__
from eduamvm_gui import preferences, theme
from eduamvm_gui.main_window import MainWindow
from eduamvm_gui.worker import unexpected


def create_app(arguments: list[str]) -> QApplication:
    app = QApplication(arguments)
    app.setOrganizationName("EDU-AMVM")
    app.setApplicationName("EDU-AMVM")
    app.setApplicationVersion(__version__)
    preferences.apply(app)
    app.setWindowIcon(theme.icon("app"))
    if getattr(sys, "frozen", False):  # PyInstaller would have matplotlib rebuild its font cache at each launch
        os.environ["MPLCONFIGDIR"] = QStandardPaths.writableLocation(QStandardPaths.StandardLocation.CacheLocation)
    return app


def run(arguments: list[str]) -> int:
    app = create_app(arguments)
    window = MainWindow()

    def stay_calm(kind: type[BaseException], error: BaseException, trace: TracebackType | None) -> None:
        traceback.print_exception(error)
        window.banner.warn(unexpected(error))

    sys.excepthook = stay_calm
    window.show()
    QTimer.singleShot(0, window.jobs.warm_up)
    if names := app.arguments()[1:]:
        window.document.open(Path(names[0]))
    return app.exec()
