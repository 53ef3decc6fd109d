"""The commands that concern the project: save it, update it, show its history, and ask before it is lost."""

from collections.abc import Callable
from pathlib import Path

from PySide6.QtCore import QObject
from PySide6.QtWidgets import QMessageBox, QWidget

from eduamvm_core.base.messages import msg, tr
from eduamvm_core.project import SUFFIX
from eduamvm_gui.dialogs import files
from eduamvm_gui.dialogs.history import HistoryDialog
from eduamvm_gui.dialogs.question import ask
from eduamvm_gui.document import Document

_Role = QMessageBox.ButtonRole
Then = Callable[[], object] | None


class ProjectCommands(QObject):
    def __init__(self, window: QWidget, document: Document) -> None:
        super().__init__(window)
        self._window, self._document = window, document

    def save(self, then: Then = None) -> None:
        home = self._document.home
        if not home:
            self.save_as(then)
            return
        answer = _Role.DestructiveRole
        if home.was_changed_elsewhere:  # a project on a shared drive may be open on two desks
            question = tr("{file} has been changed elsewhere since you opened or saved it.", file=home.path.name)
            answer = ask(self._window, question, tr("Save under another name…"), tr("Overwrite it"), tr("Go back"))
        if answer is _Role.DestructiveRole:
            self._save_to(home.path, then)
        elif answer is _Role.AcceptRole:
            self.save_as(then)

    def save_as(self, then: Then = None) -> None:
        if path := files.choose_destination(
            self._window, tr("Save project"), Path(self._document.name).stem, (SUFFIX,)
        ):
            self._save_to(path, then)

    def may_discard(self, retry: Then = None) -> bool:
        """Saving takes time, so that answer is a no for now, and `retry` follows the save."""
        if self._document.saving:
            self._document.failed.emit(msg("A save is still running. Wait for it, or cancel it, and then try again."))
            return False
        if not self._document.has_unsaved_work:
            return True
        question = tr(
            "Your work on {file} has not been saved. A project keeps all of it, so that you can carry on later.",
            file=self._document.name,
        )
        answer = ask(self._window, question, tr("Save project"), tr("Discard it"), tr("Go back"))
        if answer is _Role.AcceptRole:
            self.save(retry)
        return answer is _Role.DestructiveRole

    def update(self) -> None:
        title = tr("Update from a newer export")
        if path := files.choose_source(self._window, title, tr("Spreadsheets"), files.SPREADSHEETS):
            self._document.update_from(path, self.show_history)

    def show_history(self) -> None:
        HistoryDialog(self._window, self._document.history).open()

    def _save_to(self, path: Path, then: Then) -> None:
        def saved() -> None:
            files.remember(path)
            if then:
                then()

        self._document.save_project(path, saved)
