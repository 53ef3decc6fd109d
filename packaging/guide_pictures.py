"""Take the user guide's pictures of the real window with the made-up data, in every language, and the README's."""

import os
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path

from PIL import Image
from PySide6.QtCore import QSettings, Qt
from PySide6.QtWidgets import QApplication, QWidget

from eduamvm_core.base.languages import LANGUAGES
from eduamvm_core.base.resources import SAMPLE
from eduamvm_core.round.answering import answering
from eduamvm_gui import preferences
from eduamvm_gui.app import create_app
from eduamvm_gui.dialogs.guide import GUIDES
from eduamvm_gui.main_window import MainWindow

WIDTH = 750  # of the guide's page
README_PICTURE = Path(__file__).parents[1] / "docs" / "window.png"


def scenes(window: MainWindow) -> Iterator[tuple[str, QWidget] | None]:
    """Each starts something, and yields what to take once that has finished."""
    document = window.document
    document.open(SAMPLE)
    yield "open", window.centralWidget()
    document.fill()
    yield "fill", window.centralWidget()
    window.tabs.setCurrentWidget(window.results)
    yield "trust", window.tabs
    document.open_sample_round()
    yield "check", window.tabs
    while questions := document.now.profile.questions:
        change = answering(document.now, questions[0], questions[0].options[0])
        document.revise(change.step, change.settings, change.corrections)
        yield None
    document.fill()
    yield None
    window.tabs.setCurrentWidget(window.awards)
    yield "awards", window.tabs


def settle(window: MainWindow) -> None:
    quiet_since = time.monotonic()
    while time.monotonic() < quiet_since + 1:
        QApplication.processEvents()
        time.sleep(0.01)
        if window.jobs.latest or not window.drawing.idle:
            quiet_since = time.monotonic()


def take(code: str) -> None:
    window = MainWindow()
    window.resize(1160, 680)  # small, so that its words can still be read on the page
    window.show()
    for scene in scenes(window):
        settle(window)
        if scene:
            name, widget = scene
            path = GUIDES / code / f"{name}.png"
            widget.grab().scaledToWidth(WIDTH, Qt.TransformationMode.SmoothTransformation).save(str(path))
            if (code, name) == ("en", "fill"):
                window.grab().save(str(README_PICTURE))
            # A palette keeps it small. The default way of choosing one loses the rare colours, such as green.
            picture = Image.open(path).convert("RGB").quantize(256, Image.Quantize.MAXCOVERAGE, kmeans=200)
            picture.save(path, optimize=True)
    window.jobs.shut_down()
    window.drawing.shut_down()
    window.hide()


def main() -> None:
    os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
    with tempfile.TemporaryDirectory() as folder:  # leave the developer's own preferences alone
        QSettings.setDefaultFormat(QSettings.Format.IniFormat)
        QSettings.setPath(QSettings.Format.IniFormat, QSettings.Scope.UserScope, folder)
        app = create_app(["eduamvm"])
        for code in LANGUAGES:
            QSettings().setValue("language", code)
            QSettings().setValue("appearance", "light")
            preferences.apply(app)
            take(code)


if __name__ == "__main__":
    main()
