"""What the menus and the main buttons do: ask what needs asking, then tell the document."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from msgspec.structs import replace
from PySide6.QtCore import QObject
from PySide6.QtWidgets import QInputDialog, QMessageBox, QWidget

from eduamvm_core import __version__
from eduamvm_core.base.errors import UserError
from eduamvm_core.base.messages import listing, msg, tr
from eduamvm_core.project import SUFFIX, settings_from
from eduamvm_core.settings import ReadOptions
from eduamvm_core.sheets.atomic import write_atomically
from eduamvm_core.sheets.changes import suffixes
from eduamvm_core.sheets.source import open_source
from eduamvm_core.round.actions import export_completed
from eduamvm_gui.dialogs import files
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

    def save(self) -> None:
        opened = self._document.opened
        assert opened
        assert opened.table.layout
        stem = tr("{name} filled", name=opened.source.path.stem)
        path = files.choose_destination(self._window, tr("Save"), stem, suffixes(opened.table.layout))
        if path and self._document.fills:
            self._document.save(path)

    def export_completed(self) -> None:
        document, title = self._document, tr("Export completed tables")
        question = tr("For a statistician: how many tables, each with other plausible values?")
        count, accepted = QInputDialog.getInt(self._window, title, question, 20, 1, 1000)
        if accepted and (path := files.choose_destination(self._window, title, tr("completed tables"), (".csv",))):
            arguments = document.opened, document.fills, path, count, document.settings.seed
            done = msg("Saved {file}.", file=path.name)
            doing = msg("Drawing completed tables")
            document.jobs.start("export", doing, export_completed, *arguments, done=lambda _: document.said.emit(done))

    def correct_reading(self) -> None:
        document = self._document
        assert document.opened

        def apply(options: ReadOptions) -> None:
            # Verified cells are placed by row number, which means nothing on another sheet.
            other_sheet = options.sheet not in (document.settings.reading.sheet, layout and layout.sheet)
            settings = replace(document.settings, reading=options)
            document.revise(msg("Change how the file is read"), settings, {} if other_sheet else None)

        layout = document.opened.table.layout
        dialog = ReadingDialog(self._window, document.jobs, document.opened.source, document.settings.reading)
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

        def load(path: Path) -> None:  # where the table lies belongs to this file, not to the one they came from
            assert document.opened
            settings, warning = replace(settings_from(path), reading=document.settings.reading), None
            present = {column.name for column in document.opened.table.columns}
            if unknown := (settings.columns.keys() | settings.policy.columns) - present:
                warning = msg(
                    "The settings name columns that this file lacks: {names}.", names=listing(sorted(unknown))
                )
            document.revise(msg("Load settings"), settings, warning=warning)

        if path := files.choose_source(
            self._window, tr("Load settings"), tr("Settings and projects"), (".json", SUFFIX)
        ):
            self._explaining(partial(load, path))

    def save_settings(self) -> None:
        def save(path: Path) -> None:
            with write_atomically(path) as file:
                file.write(self._document.settings.to_json())
            self._document.said.emit(msg("Saved {file}.", file=path.name))

        if path := files.choose_destination(self._window, tr("Save settings"), tr("settings"), (".json",)):
            self._explaining(partial(save, path))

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
