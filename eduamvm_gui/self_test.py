"""Check this installation: open the real window, then open, fill, evaluate, chart and save the sample."""

import argparse
import os
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import TYPE_CHECKING

from eduamvm_core.cli.common import Outcome
from eduamvm_core.errors import UserError
from eduamvm_core.messages import msg, tr
from eduamvm_core.project import load_project
from eduamvm_core.resources import SAMPLE
from eduamvm_core.settings import Settings
from eduamvm_core.use_cases import open_file

if TYPE_CHECKING:
    from eduamvm_gui.main_window import MainWindow

_PATIENCE = 180  # seconds for each step


def describe(parser: argparse.ArgumentParser) -> None:
    """It has no options."""


def run(arguments: argparse.Namespace) -> Outcome:
    from eduamvm_gui.app import create_app
    from eduamvm_gui.main_window import MainWindow

    if sys.platform == "linux" and not os.environ.keys() & {"DISPLAY", "WAYLAND_DISPLAY"}:
        os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
    app, passed = create_app(["eduamvm"]), []
    window = MainWindow()
    window.show()
    try:
        with tempfile.TemporaryDirectory() as folder:
            for step, worked in _steps(window, Path(folder)):
                deadline = time.monotonic() + _PATIENCE
                while window.jobs.latest and time.monotonic() < deadline:
                    app.processEvents()
                    time.sleep(0.01)
                app.processEvents()
                if not worked():
                    raise UserError(
                        msg("The self-test failed at “{step}”. {why}", step=step, why=window.banner.label.text())
                    )
                passed.append(step)
    finally:
        window.jobs.shut_down()
    return Outcome({"passed": passed}, tr("The self-test passed: {steps}.", steps=", ".join(passed)))


def _steps(window: "MainWindow", folder: Path) -> Iterator[tuple[str, Callable[[], object]]]:
    """Each starts something, and yields the check to make once it has finished."""
    document = window.document
    window.welcome.sample_button.click()
    yield "open", lambda: document.opened and document.opened.source.path == SAMPLE
    window.header.buttons["fill"].click()
    yield "fill", lambda: document.fills and document.opened and document.fills.total == document.opened.profile.missing
    window.tabs.setCurrentWidget(window.results)
    yield "evaluate", lambda: window.results.evaluation
    charts = {
        folder / f"{name}.{kind}": chart
        for name, chart in window.results.charts.items()
        for kind in ("png", "svg", "pdf")
    }
    for path, chart in charts.items():
        chart.export(path)
    yield "chart", lambda: all(path.is_file() and path.stat().st_size > 1000 for path in charts)
    saved = folder / "filled.xlsx"
    document.save(saved)
    yield "save", lambda: saved.is_file() and any(c.marks.any() for c in open_file(saved, Settings()).table.columns)
    project = folder / "round.eduamvm"
    document.save_project(project, lambda: None)  # not by the menu, which would list it among the recent files
    yield "project", lambda: project.is_file() and load_project(project).evaluation
