"""Puts the parts of the window together."""

from functools import partial
from pathlib import Path

from PySide6.QtCore import QMimeData, QSettings, QSize, QTimer
from PySide6.QtGui import QCloseEvent, QDragEnterEvent, QDropEvent
from PySide6.QtWidgets import QMainWindow, QSplitter, QStackedWidget, QTabWidget, QWidget

from eduamvm_core.base.messages import Message, tr
from eduamvm_core.project.storage import is_project
from eduamvm_gui import error_log
from eduamvm_gui.background.jobs import Jobs
from eduamvm_gui.background.worker import unexpected
from eduamvm_gui.commands import Commands
from eduamvm_gui.dialogs import files
from eduamvm_gui.document import Document
from eduamvm_gui.header import Header
from eduamvm_gui.menus import Menus
from eduamvm_gui.output_commands import OutputCommands
from eduamvm_gui.recovery import Recovery
from eduamvm_gui.tabs.awards.tab import AwardsTab
from eduamvm_gui.tabs.check.tab import CheckTab
from eduamvm_gui.tabs.diagnostics import DiagnosticsTab
from eduamvm_gui.tabs.results import ResultsTab
from eduamvm_gui.tabs.study import StudyTab
from eduamvm_gui.tabs.table import TableTab
from eduamvm_gui.theme import GAP
from eduamvm_gui.welcome import Welcome
from eduamvm_gui.widgets.banner import FloatingBanner
from eduamvm_gui.widgets.basic import stack

_FILLING = (
    "eduamvm_core.round.outputs",
    "scipy.linalg",
    "scipy.optimize",
    "scipy.stats",
    "sklearn.tree",
    "sklearn.cluster",
)
_DRAWING = ("matplotlib.figure", "matplotlib.backends.backend_agg")


class MainWindow(QMainWindow):
    """The program's window: the menus, the header, the banner and the tabs, around one document."""

    def __init__(self) -> None:
        super().__init__()
        self.jobs, self.drawing = Jobs(3, _FILLING, self), Jobs(1, _DRAWING, self)
        self.document = document = Document(self.jobs, self.drawing, self)
        self.commands = Commands(self, document)
        self.recovery: Recovery | None = None
        self._log: Path | None = None

        self.tabs = QTabWidget()
        self.table, self.results = TableTab(document), ResultsTab(document)
        self.check = CheckTab(document)
        self.tabs.addTab(self.check, tr("Check"))
        self.tabs.addTab(self.table, tr("Table"))
        self.tabs.addTab(self.results, tr("Results"))
        self.diagnostics, self.study = DiagnosticsTab(document), StudyTab(document)
        self.results.further.add(self.diagnostics, tr("Diagnostics"))
        self.results.further.add(self.study, tr("Study"))
        self.awards = AwardsTab(document)
        self.tabs.addTab(self.awards, tr("Awards"))
        self.table.follow_awards(self.awards.session)

        self.outputs = OutputCommands(self, document)
        self.menus = Menus(self, document, self.commands, self.outputs, self.table.tools.edit_actions)
        self.awards.decision_wanted.connect(self.menus.decision.trigger)
        self.header, self.welcome = Header(document, self.menus), Welcome()
        self.menus.add_before_settings(self.awards.deciding.menu)
        self._pages, centre = QStackedWidget(), QWidget()
        self._pages.addWidget(self.welcome)
        self._pages.addWidget(self.tabs)
        self.banner = FloatingBanner(self._pages, self.tabs)
        layout = stack(self.header, self._pages, gap=GAP // 2)
        layout.setContentsMargins(GAP + 4, GAP, GAP + 4, GAP + 4)
        layout.setStretch(1, 1)
        centre.setLayout(layout)
        self.setCentralWidget(centre)
        self.setAcceptDrops(True)
        self.resize(QSize(1240, 760).boundedTo(self.screen().availableSize() - QSize(8, 32)))  # less its frame
        self.restoreGeometry(QSettings().value("geometry", b""))  # type: ignore[arg-type]
        for key, splitter in self._splitters():
            splitter.restoreState(QSettings().value(key, b""))  # type: ignore[arg-type]
        self._connect()
        self._refresh()

    def show_page(self, page: QWidget) -> None:
        """Bring a tab to the front, or one of the pages that lie further in on Results."""
        is_tab = self.tabs.indexOf(page) >= 0
        self.results.further.show_page(None if is_tab else page)
        self.tabs.setCurrentWidget(page if is_tab else self.results)

    def keep_records(self, folder: Path) -> Recovery:
        """Start keeping recovery copies and an error log in `folder`. Until then, the window writes neither."""
        self._log, self.recovery = folder / "errors.log", Recovery(self, self.document, folder / "recovery")
        return self.recovery

    def stay_calm(self, error: BaseException) -> None:
        """Log an unexpected error and tell the user of it, so that the program can go on."""
        error_log.record(self._log, "window", error_log.outline(error))
        self.banner.warn(unexpected(error))

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        if _dropped(event.mimeData()):
            event.acceptProposedAction()

    def dropEvent(self, event: QDropEvent) -> None:
        if path := _dropped(event.mimeData()):
            event.acceptProposedAction()
            self.commands.open(path)

    def closeEvent(self, event: QCloseEvent) -> None:
        if not self.commands.project.may_discard(partial(QTimer.singleShot, 0, self.close)):
            event.ignore()
            return
        QSettings().setValue("geometry", self.saveGeometry())
        for key, splitter in self._splitters():
            if self.document.dataset:  # or it has never been laid out
                QSettings().setValue(key, splitter.saveState())
        self.jobs.shut_down()
        self.drawing.shut_down()
        if self.recovery:
            self.recovery.clear()

    def _splitters(self) -> list[tuple[str, QSplitter]]:
        pages = filter(None, map(self.tabs.widget, range(self.tabs.count())))
        return [
            (f"splitters/{type(page).__name__}{i}", splitter)
            for page in pages
            for i, splitter in enumerate(page.findChildren(QSplitter))
        ]

    def _connect(self) -> None:
        document = self.document
        self.welcome.browse.connect(self.commands.browse)
        self.welcome.chosen.connect(self.commands.open)
        self.welcome.round_wanted.connect(self.commands.open_sample_round)
        self.table.reading_questioned.connect(self.commands.correct_reading)
        self.check.cell_chosen.connect(self._show_cell)
        self.check.earlier_answers_wanted.connect(self.commands.use_earlier_answers)
        self.awards.questions_wanted.connect(lambda: self.tabs.setCurrentWidget(self.check))
        self.menus.fill.triggered.connect(self._leave_check)
        self.jobs.changed.connect(self._refresh)
        for jobs in (self.jobs, self.drawing):
            jobs.broke.connect(lambda outlined: error_log.record(self._log, "background work", outlined))
            jobs.failed.connect(self.banner.warn)
        document.stepped.connect(self.banner.hide)
        document.stepped.connect(self._refresh)
        document.changed.connect(self._refresh)
        self.tabs.currentChanged.connect(self._refresh)
        document.replaced.connect(self._show_new_file)
        document.failed.connect(self.banner.warn)
        document.open_failed.connect(self._explain_failure)
        document.said.connect(self.banner.say)

    def _refresh(self) -> None:
        name = self.document.name
        self.setWindowTitle(f"{name}[*] – EDU-AMVM" if name else "EDU-AMVM[*]")
        self.setWindowModified(self.document.has_unsaved_work)
        self.menus.refresh()
        self.header.refresh()
        count = len(self.document.round.profile.questions) if self.document.round else 0
        self.tabs.setTabText(
            self.tabs.indexOf(self.check), tr("Check ({count})", count=count) if count else tr("Check")
        )
        if self.document.fills or self.tabs.currentWidget() not in (self.check, self.table):  # charts come next
            self.drawing.warm_up()

    def _show_new_file(self) -> None:
        document = self.document
        files.remember(document.project_path or document.now.source.path)
        self.banner.hide()
        self.results.further.show_page(None)
        self._pages.setCurrentWidget(self.tabs)
        if document.now.profile.questions and not document.fills:
            self.tabs.setCurrentWidget(self.check)
        else:
            self._show_cell()

    def _show_cell(self, *cell: int) -> None:
        self.tabs.setCurrentWidget(self.table)
        self.table.view.setFocus()
        if cell:
            self.table.view.go_to(*cell)

    def _leave_check(self) -> None:
        if self.tabs.currentWidget() is self.check:  # the fills appear in the table
            self._show_cell()

    def _explain_failure(self, why: Message, path: Path) -> None:
        offer = tr("Show the file…"), partial(self.commands.help_to_open, path)
        self.banner.warn(why, offer if not is_project(path) and path.is_file() and path.stat().st_size else None)


def _dropped(data: QMimeData) -> Path | None:
    return next((Path(url.toLocalFile()) for url in data.urls() if url.isLocalFile()), None)
