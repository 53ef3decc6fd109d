"""What the self-test does. A step starts something, and yields the check to make once the worker has finished."""

from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

import numpy as np
from msgspec.structs import replace
from PySide6.QtCore import QCoreApplication, QSettings
from PySide6.QtGui import QImage
from PySide6.QtWidgets import QApplication

from eduamvm_core.base.languages import LANGUAGES
from eduamvm_core.base.messages import Message, speak, spoken, tr
from eduamvm_core.base.resources import SAMPLE
from eduamvm_core.methods.registry import METHODS
from eduamvm_core.round.outputs import save_report
from eduamvm_core.settings import Calculation, Panel, Strategy
from eduamvm_core.settings.policy import Criterion, Policy
from eduamvm_core.sheets.changes import suffixes
from eduamvm_core.study.data import study_data
from eduamvm_core.study.design import StudyDesign
from eduamvm_core.study.experiment import run_study
from eduamvm_core.study.result import Study
from eduamvm_gui import preferences
from eduamvm_gui.dialogs.guide import GUIDES, Guide
from eduamvm_gui.main_window import MainWindow
from eduamvm_gui.self_test import made_up

Checks = Iterator[Callable[[], object]]

_STEP = Message("")
_SIGNATURES = {".png": b"\x89PNG", ".svg": b"<?xml", ".pdf": b"%PDF"}


def _open(window: MainWindow, folder: Path) -> Checks:
    window.welcome.sample_button.click()
    yield partial(_shows, window, SAMPLE)
    yield lambda: not window.windowIcon().pixmap(32).isNull()


def _fill(window: MainWindow, folder: Path) -> Checks:
    window.header.buttons["fill"].click()
    yield partial(_is_filled, window)


def _evaluate(window: MainWindow, folder: Path) -> Checks:
    window.tabs.setCurrentWidget(window.results)
    yield lambda: window.results.evaluation and window.results.trust.model().rowCount()


def _chart(window: MainWindow, folder: Path) -> Checks:
    chart = window.results.charts["degradation"]
    chart.picture.grab()  # which asks for the drawing even if the window is covered
    yield lambda: not chart.picture.image.isNull()
    for suffix in _SIGNATURES:
        path = folder / f"chart{suffix}"
        chart.export(path)
        yield partial(_is_written, path)


def _save(window: MainWindow, folder: Path) -> Checks:
    yield from _save_and_reopen(window, folder / "filled.xlsx")


def _formats(window: MainWindow, folder: Path) -> Checks:
    document = window.document

    def skip_evaluation() -> None:  # which would follow each fill
        window.jobs.cancel("evaluation")

    document.changed.connect(skip_evaluation)
    for path in made_up.in_every_format(folder):
        document.open(path)
        yield partial(_shows, window, path)
        yield (
            lambda: document.dataset and [column.name for column in document.dataset.table.columns] == made_up.HEADINGS
        )
        yield from _fill_by(window, "mean")
        assert document.dataset
        assert document.dataset.table.layout
        yield from _save_and_reopen(window, folder / f"filled {path.name}{suffixes(document.dataset.table.layout)[0]}")
    document.changed.disconnect(skip_evaluation)


def _calculation(window: MainWindow, folder: Path) -> Checks:
    """The formula's parser is imported only once there is a formula."""
    document, path = window.document, made_up.as_csv(folder)
    document.open(path)
    yield partial(_shows, window, path)
    panel, twice = Panel("Panel", ("Credits", "Distance")), Calculation("Twice", "IF([Panel]>0,[Panel]*2,0)")
    document.revise(_STEP, document.settings.with_panel(panel).with_calculation(twice))
    yield lambda: document.now.profile.columns[-1].name == twice.name
    score, result = (column.values for column in document.now.profile.columns[-2:])
    yield lambda: np.isfinite(score).any() and np.allclose(result, 2 * score, equal_nan=True)


def _methods(window: MainWindow, folder: Path) -> Checks:
    document, path = window.document, made_up.as_csv(folder)
    document.open(path)
    yield partial(_shows, window, path)
    for method in METHODS:
        yield from _fill_by(window, method)
    document.revise(_STEP, replace(document.settings, method=None, strategy=Strategy.PUBLISHED))
    yield partial(_is_filled, window)


def _diagnostics(window: MainWindow, folder: Path) -> Checks:
    window.show_page(window.diagnostics)
    yield lambda: window.diagnostics.diagnosis


def _awards(window: MainWindow, folder: Path) -> Checks:
    policy = Policy(10, (Criterion("Income", 60, "lower"), Criterion("GPA", 40)))
    window.document.revise(_STEP, replace(window.document.settings, policy=policy))
    window.tabs.setCurrentWidget(window.awards)
    yield lambda: window.awards.session.words


def _study(window: MainWindow, folder: Path) -> Checks:
    """Both models and Boruta, on far less than the tab's quickest design."""
    document, design = window.document, StudyDesign(seeds=1, methods=("mean", "knn"))
    assert document.dataset
    studies: list[Study] = []
    work, subject = partial(run_study, keep_in=folder), study_data(document.dataset.profile, "GPA")
    window.jobs.start("self-test", _STEP, work, [subject], document.settings, design, done=studies.append)
    yield lambda: studies
    contexts = studies[0].contexts
    yield lambda: {context.model for context in contexts if context.selected} == set(design.models)
    yield lambda: all(np.isfinite(context.scores).all() for context in contexts)


def _report(window: MainWindow, folder: Path) -> Checks:
    now, report, sheet = window.document.now, folder / "report.pdf", folder / "sheet.pdf"
    window.jobs.start("self-test", _STEP, save_report, now, report, done=lambda _: None)
    yield partial(_is_written, report)
    window.jobs.start("self-test", _STEP, save_report, now, sheet, 0, done=lambda _: None)
    yield partial(_is_written, sheet)


def _languages(window: MainWindow, folder: Path) -> Checks:
    """Our words, Qt's, the worker's and the guide's all have to differ from one language to the next."""
    app, before, heard = QApplication.instance(), spoken(), []
    assert isinstance(app, QApplication)
    for language in LANGUAGES.values():
        QSettings().setValue("language", language.code)
        preferences.apply_language(app)
        window.outputs.spreadsheet_as(folder / f"{language.code}.csv")
        audit = folder / f"{language.code}.audit.csv"
        yield audit.is_file
        guide = Guide(window).page.toPlainText()
        heard.append((tr("Table"), QCoreApplication.translate("QPlatformTheme", "Cancel"), audit.read_bytes(), guide))
    speak(before)
    yield lambda: all(all(words) and len(set(words)) == len(LANGUAGES) for words in zip(*heard, strict=True))
    yield lambda: {QImage(str(picture)).isNull() for picture in GUIDES.rglob("*.png")} == {False}


def _project(window: MainWindow, folder: Path) -> Checks:
    document, path = window.document, folder / "round.eduamvm"
    fills = document.fills
    window.commands.project.save_to(path)
    yield path.is_file
    document.open(path)
    yield lambda: document.fills is not fills and _is_filled(window)


def _fill_by(window: MainWindow, method: str) -> Checks:
    document = window.document
    document.revise(_STEP, replace(document.settings, method=method, estimate_all=True))
    document.fill()
    yield lambda: _is_filled(window) and any(choice.method == method for choice in document.now.plan)


def _save_and_reopen(window: MainWindow, path: Path) -> Checks:
    document = window.document
    window.outputs.spreadsheet_as(path)
    yield path.is_file
    document.open(path)
    yield partial(_shows, window, path)
    yield lambda: document.dataset and any(column.marks.any() for column in document.dataset.table.columns)


def _shows(window: MainWindow, path: Path) -> bool:
    dataset = window.document.dataset
    return dataset is not None and dataset.source.path == path


def _is_filled(window: MainWindow) -> bool:
    dataset, fills = window.document.dataset, window.document.fills
    return dataset is not None and fills is not None and fills.total == dataset.profile.missing > 0


def _is_written(path: Path) -> bool:
    return path.is_file() and path.stat().st_size > 1000 and path.read_bytes().startswith(_SIGNATURES[path.suffix])


# Each goes on from where the one before it left the window.
STEPS: dict[str, Callable[[MainWindow, Path], Checks]] = {
    "open": _open,
    "fill": _fill,
    "evaluate": _evaluate,
    "chart": _chart,
    "save": _save,
    "formats": _formats,
    "calculation": _calculation,
    "methods": _methods,
    "diagnostics": _diagnostics,
    "awards": _awards,
    "study": _study,
    "report": _report,
    "languages": _languages,
    "project": _project,
}
