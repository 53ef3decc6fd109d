"""Puts the parts of the window together."""

from functools import partial
from pathlib import Path

from PySide6.QtCore import QMimeData, QSettings
from PySide6.QtGui import QCloseEvent, QDragEnterEvent, QDropEvent
from PySide6.QtWidgets import QMainWindow, QStackedWidget, QTabWidget, QWidget

from eduamvm_core.messages import Message, msg, tr
from eduamvm_gui.commands import Commands
from eduamvm_gui.dialogs import files
from eduamvm_gui.document import Document
from eduamvm_gui.header import Header
from eduamvm_gui.jobs import Jobs
from eduamvm_gui.menus import Menus
from eduamvm_gui.tabs.awards.tab import AwardsTab
from eduamvm_gui.tabs.diagnostics import DiagnosticsTab
from eduamvm_gui.tabs.results import ResultsTab
from eduamvm_gui.tabs.study import StudyTab
from eduamvm_gui.tabs.table import TableTab
from eduamvm_gui.theme import GAP
from eduamvm_gui.welcome import Welcome
from eduamvm_gui.widgets.banner import Banner
from eduamvm_gui.widgets.basic import stack


class MainWindow(QMainWindow):
    def __init__(self) -> None:
        super().__init__()
        self.jobs = Jobs(self)
        self.document = document = Document(self.jobs, self)
        self.commands = Commands(self, document)

        self.tabs = QTabWidget()
        self.table, self.results = TableTab(document), ResultsTab(document)
        self.tabs.addTab(self.table, tr("Table"))
        self.tabs.addTab(self.results, tr("Results"))
        self.diagnostics = DiagnosticsTab(document)
        self.tabs.addTab(self.diagnostics, tr("Diagnostics"))
        self.awards, self.study = AwardsTab(document), StudyTab(document)
        self.tabs.addTab(self.awards, tr("Awards"))
        self.tabs.addTab(self.study, tr("Study"))
        self.table.follow_awards(self.awards.session)

        self.menus = Menus(self, document, self.commands, self.table.tools.edit_actions)
        self.header, self.banner, self.welcome = Header(document, self.menus), Banner(), Welcome()
        self._pages, centre = QStackedWidget(), QWidget()
        self._pages.addWidget(self.welcome)
        self._pages.addWidget(self.tabs)
        layout = stack(self.header, self.banner, self._pages, gap=GAP // 2)
        layout.setContentsMargins(GAP + 4, GAP, GAP + 4, GAP + 4)
        layout.setStretch(2, 1)
        centre.setLayout(layout)
        self.setCentralWidget(centre)
        self.setAcceptDrops(True)
        self.resize(1240, 760)
        self.restoreGeometry(QSettings().value("geometry", b""))  # type: ignore[arg-type]
        self._connect()
        self._refresh()

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        if _dropped(event.mimeData()):
            event.acceptProposedAction()

    def dropEvent(self, event: QDropEvent) -> None:
        if path := _dropped(event.mimeData()):
            event.acceptProposedAction()
            self.commands.open(path)

    def closeEvent(self, event: QCloseEvent) -> None:
        if self.document.saving:
            self.banner.warn(msg("A save is still running. Wait for it, or cancel it, before you close the window."))
        if self.document.saving or not self.commands.may_discard():
            event.ignore()
            return
        QSettings().setValue("geometry", self.saveGeometry())
        self.jobs.shut_down()

    def _connect(self) -> None:
        document = self.document
        self.welcome.browse.connect(self.commands.browse)
        self.welcome.chosen.connect(self.commands.open)
        self.table.reading_questioned.connect(self.commands.correct_reading)
        self.jobs.changed.connect(self._refresh)
        self.jobs.failed.connect(self.banner.warn)
        document.undo.indexChanged.connect(self.banner.hide)
        document.changed.connect(self._refresh)
        document.replaced.connect(self._show_new_file)
        document.failed.connect(self.banner.warn)
        document.open_failed.connect(self._explain_failure)
        document.said.connect(self.banner.say)

    def _refresh(self) -> None:
        opened = self.document.opened
        self.setWindowTitle(f"{opened.source.path.name}[*] – EDU-AMVM" if opened else "EDU-AMVM[*]")
        self.setWindowModified(self.document.has_unsaved_work)
        self.menus.refresh()
        self.header.refresh()

    def _show_new_file(self) -> None:
        assert self.document.opened
        files.remember(self.document.opened.source.path)
        self.banner.hide()
        self._pages.setCurrentWidget(self.tabs)
        self.tabs.setCurrentWidget(self.table)
        self.table.view.setFocus()

    def _explain_failure(self, why: Message, path: Path) -> None:
        offer = tr("Show the file…"), partial(self.commands.help_to_open, path)
        self.banner.warn(why, offer if path.is_file() and path.stat().st_size else None)


def _dropped(data: QMimeData) -> Path | None:
    return next((Path(url.toLocalFile()) for url in data.urls() if url.isLocalFile()), None)
