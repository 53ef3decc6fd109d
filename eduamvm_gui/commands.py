"""What the menus and the main buttons do: ask what needs asking, then tell the document."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from msgspec.structs import replace
from PySide6.QtCore import QObject
from PySide6.QtWidgets import QMessageBox, QWidget

from eduamvm_core import __version__
from eduamvm_core.base.errors import UserError
from eduamvm_core.base.messages import Message, msg, tr
from eduamvm_core.project.storage import SUFFIX
from eduamvm_core.round.actions import settings_from
from eduamvm_core.round.earlier_answers import carry_over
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
    """Opens files and changes the settings, after asking what needs asking."""

    def __init__(self, window: QWidget, document: Document) -> None:
        super().__init__(window)
        self._window, self._document = window, document
        self.project = ProjectCommands(window, document)

    def browse(self) -> None:
        """Ask for a spreadsheet or a project, and open it."""
        if path := files.choose_source(
            self._window, tr("Open"), tr("Spreadsheets and projects"), (*files.SPREADSHEETS, SUFFIX)
        ):
            self.open(path)

    def open(self, path: Path) -> None:
        """Open a file, once any unsaved work has been saved or given up."""
        if self.project.may_discard(partial(self.open, path)):
            self._document.open(path)

    def open_sample_round(self) -> None:
        """Open the made-up round, once any unsaved work has been saved or given up."""
        if self.project.may_discard(self.open_sample_round):
            self._document.open_sample_round()

    def correct_reading(self) -> None:
        """Ask where the table is, and read the open file again that way."""
        document = self._document

        def apply(options: ReadOptions) -> None:
            document.revise(msg("Change how the file is read"), replace(document.settings, reading=options))

        dialog = ReadingDialog(self._window, document.jobs, document.now.source, document.settings.reading)
        dialog.chosen.connect(apply)
        dialog.open()

    def help_to_open(self, path: Path) -> None:
        """Show a file in which no table was found, and open it as the user then describes it."""

        def ask() -> None:
            dialog = ReadingDialog(self._window, self._document.jobs, open_source(path), ReadOptions())
            dialog.chosen.connect(partial(self._document.open, path))
            dialog.open()

        self._explaining(ask)

    def edit_rules(self) -> None:
        """Open the dialog of rules and options."""
        dialog = RulesDialog(self._window, self._document.settings)
        dialog.chosen.connect(partial(self._document.revise, msg("Change the rules")))
        dialog.open()

    def load_settings(self) -> None:
        """Ask for a settings file or a project, and take over its settings."""
        document = self._document

        def load(path: Path) -> None:
            self._fitting(
                settings_from(path, document.settings), path, partial(self._take_over, msg("Load settings"), path)
            )

        self._with_settings_file(tr("Load settings"), load)

    def use_earlier_answers(self) -> None:
        """Ask for an earlier project or its settings, and add its answers to those that have been given."""
        document = self._document

        def add(path: Path, earlier: Settings) -> None:
            if (both := carry_over(earlier, document.settings)) == document.settings:
                document.said.emit(msg("{file} holds no further answers.", file=path.name))
            self._take_over(msg("Use the answers in {file}", file=path.name), path, both)

        def load(path: Path) -> None:
            self._fitting(settings_from(path), path, partial(add, path))

        self._with_settings_file(tr("Last year’s project or settings"), load)

    def _fitting(self, saved: Settings, path: Path, then: Callable[[Settings], None]) -> None:
        """Hand on the settings under this file's headings, once the user has said which is which."""
        if (lost := lost_headings(self._document.now, saved, path)).likely and lost.free:
            dialog = HeadingsDialog(self._window, lost)
            dialog.chosen.connect(lambda headings: then(with_headings(saved, headings)))
            dialog.open()
        else:
            then(saved)

    def _take_over(self, step: Message, path: Path, settings: Settings) -> None:
        self._document.revise(step, settings, warning=lost_headings(self._document.now, settings, path).warning)

    def about(self) -> None:
        """Show the program's version, and whose rules it follows."""
        words = tr(
            "EDU-AMVM {version}\n\nFills the gaps in scholarship spreadsheets, offline. "
            "The published rules are those of Muhammad, Sutikno and Riadi (2026).",
            version=__version__,
        )
        QMessageBox.about(self._window, "EDU-AMVM", words)

    def _with_settings_file(self, title: str, load: Callable[[Path], None]) -> None:
        if path := files.choose_source(self._window, title, tr("Settings and projects"), (".json", SUFFIX)):
            self._explaining(partial(load, path))

    def _explaining(self, act: Callable[[], None]) -> None:
        try:
            act()
        except UserError as error:
            self._document.failed.emit(error.message)
