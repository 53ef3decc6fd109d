"""What the menus and the main buttons do: ask what needs asking, then tell the document."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from msgspec.structs import replace
from PySide6.QtCore import QObject
from PySide6.QtWidgets import QMessageBox, QWidget

from eduamvm_core import __version__
from eduamvm_core.base.errors import UserError
from eduamvm_core.base.messages import msg, tr
from eduamvm_core.project.storage import SUFFIX
from eduamvm_core.round.actions import settings_from
from eduamvm_core.round.headings import lost_headings
from eduamvm_core.settings import ReadOptions, Settings
from eduamvm_core.settings.renaming import with_headings
from eduamvm_core.sheets.source import open_source
from eduamvm_gui.dialogs import files
from eduamvm_gui.dialogs.headings import HeadingsDialog
from eduamvm_gui.dialogs.reading import ReadingDialog
from eduamvm_gui.dialogs.rules import RulesDialog
from eduamvm_gui.document import Document
from eduamvm_gui.project_commands import ProjectCommands


class Commands(QObject):
    def __init__(self, window: QWidget, document: Document) -> None:
        super().__init__(window)
        self._window, self._document = window, document
        self.project = ProjectCommands(window, document)

    def browse(self) -> None:
        if path := files.choose_source(
            self._window, tr("Open"), tr("Spreadsheets and projects"), (*files.SPREADSHEETS, SUFFIX)
        ):
            self.open(path)

    def open(self, path: Path) -> None:
        if self.project.may_discard(partial(self.open, path)):
            self._document.open(path)

    def correct_reading(self) -> None:
        document = self._document

        def apply(options: ReadOptions) -> None:
            document.revise(msg("Change how the file is read"), replace(document.settings, reading=options))

        dialog = ReadingDialog(self._window, document.jobs, document.now.source, document.settings.reading)
        dialog.chosen.connect(apply)
        dialog.open()

    def help_to_open(self, path: Path) -> None:
        """For a file in which no table was found."""

        def ask() -> None:
            dialog = ReadingDialog(self._window, self._document.jobs, open_source(path), ReadOptions())
            dialog.chosen.connect(partial(self._document.open, path))
            dialog.open()

        self._explaining(ask)

    def edit_rules(self) -> None:
        dialog = RulesDialog(self._window, self._document.settings)
        dialog.chosen.connect(partial(self._document.revise, msg("Change the rules")))
        dialog.open()

    def load_settings(self) -> None:
        document = self._document

        def apply(saved: Settings, headings: dict[str, str]) -> None:
            settings = with_headings(saved, headings)
            document.revise(msg("Load settings"), settings, warning=lost_headings(document.now, settings).warning)

        def load(path: Path) -> None:
            saved = settings_from(path, document.settings)
            if (lost := lost_headings(document.now, saved)).likely and lost.free:
                dialog = HeadingsDialog(self._window, lost)
                dialog.chosen.connect(partial(apply, saved))
                dialog.open()
            else:
                apply(saved, {})

        if path := files.choose_source(
            self._window, tr("Load settings"), tr("Settings and projects"), (".json", SUFFIX)
        ):
            self._explaining(partial(load, path))

    def about(self) -> None:
        words = tr(
            "EDU-AMVM {version}\n\nFills the gaps in scholarship spreadsheets, offline. "
            "The published rules are those of Muhammad, Sutikno and Riadi (2026).",
            version=__version__,
        )
        QMessageBox.about(self._window, "EDU-AMVM", words)

    def _explaining(self, act: Callable[[], None]) -> None:
        try:
            act()
        except UserError as error:
            self._document.failed.emit(error.message)
