"""Unsaved work, kept as a project in the program's own folder until it is saved or given up.

Each window has a folder with a lock in it. A folder whose lock's owner is dead was left by a crash.
"""

import secrets
import shutil
from collections.abc import Iterator
from contextlib import suppress
from datetime import datetime
from pathlib import Path

from PySide6.QtCore import QLockFile, QObject, QTimer
from PySide6.QtWidgets import QMessageBox, QWidget

from eduamvm_core.base.messages import Message, msg, tr
from eduamvm_core.project.storage import write_project
from eduamvm_gui.dialogs.question import ask
from eduamvm_gui.document import Document

_SLOT = "recovery"
_PAUSE = 1500  # milliseconds from a change to the copy, so that a burst of changes is written once


class RecoveryFolder:
    """The locked folder that holds one window's recovery copy."""

    def __init__(self, folder: Path) -> None:
        self.folder, self.project, self.label = folder, folder / "work.eduamvm", folder / "name.txt"
        self._lock = QLockFile(f"{folder}.lock")
        self._lock.setStaleLockTime(0)  # a lock's age says nothing: a round takes weeks

    def claim(self) -> bool:
        """Take the folder's lock, and return False if a running window holds it."""
        return self._lock.tryLock(0)

    def release(self) -> None:
        """Give up the lock, and leave the folder for a later start."""
        self._lock.unlock()

    def remove(self) -> None:
        """Delete the folder with its copy, and give up the lock."""
        shutil.rmtree(self.folder, ignore_errors=True)
        self.release()


class Recovery(QObject):
    """Keeps a copy of unsaved work, and offers it after a crash."""

    def __init__(self, window: QWidget, document: Document, folder: Path) -> None:
        super().__init__(window)
        self._window, self._document, self._folder = window, document, folder
        self.own_folder: RecoveryFolder | None = None
        self._written: object = None
        self._warned = False
        self._timer = QTimer(self, singleShot=True, interval=_PAUSE)
        self._timer.timeout.connect(self._write)
        document.changed.connect(self._follow)
        document.jobs.changed.connect(self._follow)

    def offer(self) -> bool:
        """Ask about each crashed window's work, the latest first, and return whether one is being recovered."""
        for copy, name, when in self._abandoned():
            question = tr(
                "EDU-AMVM did not close properly. Your unsaved work on {file} was kept at {when}.",
                file=name,
                when=f"{when:%Y-%m-%d %H:%M}",
            )
            answer = ask(self._window, question, tr("Recover it"), tr("Discard it"), tr("Decide later"))
            if answer is QMessageBox.ButtonRole.AcceptRole:
                self._recover(copy)
                return True
            if answer is QMessageBox.ButtonRole.DestructiveRole:
                copy.remove()
            copy.release()
        return False

    def clear(self) -> None:
        """Delete this window's copy. Call it only while nothing is being written."""
        self._timer.stop()
        if self.own_folder:
            self.own_folder.remove()
        self.own_folder = self._written = None

    def _abandoned(self) -> Iterator[tuple[RecoveryFolder, str, datetime]]:
        found = []
        for copy in map(RecoveryFolder, self._folder.glob("*/")):
            if not copy.claim():
                continue
            try:
                when = datetime.fromtimestamp(copy.project.stat().st_mtime).astimezone()
                found.append((copy, copy.label.read_text("utf-8", "replace"), when))
            except FileNotFoundError:  # the crash came before the first copy was whole
                copy.remove()
            except OSError:
                copy.release()
        return iter(sorted(found, key=lambda each: each[2], reverse=True))

    def _recover(self, copy: RecoveryFolder) -> None:
        def adopt() -> None:  # rather than delete, so that there is never a moment without a copy
            self.clear()
            self.own_folder = copy
            self._document.said.emit(msg("Your work is back. To keep it, choose Save project in the File menu."))

        self._document.recover(copy.project, adopt)

    def _follow(self) -> None:
        document = self._document
        if document.jobs.is_running(_SLOT):
            return
        if not document.has_unsaved_work:
            self.clear()
        elif self._state != self._written and not self._timer.isActive():
            self._timer.start()

    @property
    def _state(self) -> object:
        return self._document.round, self._document.version

    def _write(self) -> None:
        project, self._written = self._document.to_store, self._state
        copy = self.own_folder = self.own_folder or RecoveryFolder(self._folder / secrets.token_hex(8))
        with suppress(OSError):  # writing the project then fails too, and says why
            self._folder.mkdir(mode=0o700, parents=True, exist_ok=True)
            copy.claim()  # before its folder exists, or another window could take that for abandoned
            copy.folder.mkdir(exist_ok=True)
            copy.label.write_text(self._document.name, "utf-8", "replace")
        doing, arguments = msg("Saving the project"), (project, copy.project)
        self._document.jobs.start(_SLOT, doing, write_project, *arguments, done=bool, failed=self._warn, quiet=True)

    def _warn(self, why: Message) -> None:
        if not self._warned:
            self._warned = True
            self._document.failed.emit(
                msg("No copy can be kept in case of a crash, so save the project often. {why}", why=why)
            )
