"""The commands that concern the project: save it, update it, show its history, and ask before it is lost."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject
from PySide6.QtWidgets import QMessageBox, QWidget

from eduamvm_core.base.messages import msg, tr
from eduamvm_core.project.storage import SUFFIX
from eduamvm_core.results.round import Round
from eduamvm_core.round.outputs import save_project
from eduamvm_gui.data.update import update_from
from eduamvm_gui.dialogs import files
from eduamvm_gui.dialogs.history import HistoryDialog
from eduamvm_gui.dialogs.question import ask
from eduamvm_gui.document import SAVE_SLOT, Document
from eduamvm_gui.saving import save_output

_Role = QMessageBox.ButtonRole
Then = Callable[[], object] | None


class ProjectCommands(QObject):
    """Saves and updates the project, and asks before unsaved work is lost."""

    def __init__(self, window: QWidget, document: Document) -> None:
        super().__init__(window)
        self._window, self._document = window, document

    def save(self, then: Then = None) -> None:
        """Save the project, asking for a name if it has none, and call `then` once it is written."""
        if path := self._document.project_path:
            self.save_to(path, then)
        else:
            self.save_as(then)

    def save_as(self, then: Then = None) -> None:
        """Ask for a name, save the project under it, and call `then` once it is written."""
        if path := files.choose_destination(
            self._window, tr("Save project"), Path(self._document.name).stem, (SUFFIX,)
        ):
            self.save_to(path, then)

    def may_discard(self, retry: Then = None) -> bool:
        """Return whether the open work may be dropped, asking the user if it is unsaved.

        If they choose to save, the answer is no for now, and `retry` is called after the save.
        """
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
        """Ask for a newer export, go over to it, and show what changed."""
        title = tr("Update from a newer export")
        if path := files.choose_source(self._window, title, tr("Spreadsheets"), files.SPREADSHEETS):
            update_from(self._window, self._document, path)

    def show_history(self) -> None:
        """Open the list of all the steps that were taken."""
        HistoryDialog(self._window, self._document.now.history).open()

    def save_to(self, path: Path, then: Then = None) -> None:
        """Save the project under a name that has been chosen."""

        def saved(now: Round, _: None) -> None:
            self._document.project_saved(now, path)
            self._document.said.emit(msg("Saved {file}.", file=path.name))
            files.remember(path)
            if then:
                then()

        rename, doing = partial(self.save_as, then), msg("Saving the project")
        save_output(
            self._window, self._document, save_project, path, rename=rename, done=saved, doing=doing, slot=SAVE_SLOT
        )
