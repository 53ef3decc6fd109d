"""Add and remove the earlier years that are learned from, and see what each gives."""

from dataclasses import replace
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QDialog, QDialogButtonBox, QPushButton, QWidget

from eduamvm_core.base.messages import msg, tr
from eduamvm_core.dataset.earlier_rows import earlier_files
from eduamvm_core.dataset.other_files import OtherFile
from eduamvm_core.project.storage import SUFFIX
from eduamvm_core.reports.earlier_years import earlier_summary
from eduamvm_core.round.earlier_year import LEARN, earlier_file, with_earlier_file
from eduamvm_gui.dialogs import files
from eduamvm_gui.document import Document
from eduamvm_gui.theme import GAP
from eduamvm_gui.widgets.banner import Banner
from eduamvm_gui.widgets.basic import button, clear, frame, row, scrolling, stack, text

_READING = "earlier-year"


class EarlierYearsDialog(QDialog):
    """Each addition and removal is a step of its own, which can be undone."""

    def __init__(self, parent: QWidget, document: Document) -> None:
        super().__init__(parent)
        self._document = document
        self.setWindowTitle(tr("Learn from an earlier year"))
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        about = tr(
            "A short list is filled better with last year’s beside it. Only known and verified values are used, and "
            "only for the columns in which they prove to help: after filling, each column’s reason says so. "
            "Last year’s people are never filled, ranked or named."
        )
        self.add = button(tr("Add a spreadsheet or project…"), self._choose)
        self.remove: list[QPushButton] = []
        self.banner, self._working = Banner(), text(tr("Working…"), "muted", wrap=False)
        self._cards, content = stack(), QWidget()
        content.setLayout(stack(self._cards, None))
        buttons = QDialogButtonBox(QDialogButtonBox.StandardButton.Close)
        buttons.rejected.connect(self.reject)
        foot = row(self.add, self._working, None, buttons)
        self.setLayout(stack(text(about), scrolling(content), self.banner, foot, gap=GAP + 4, margin=2 * GAP))
        self.resize(680, 420)
        document.changed.connect(self._show_years)
        document.jobs.changed.connect(self._show_work)
        self.finished.connect(lambda: document.jobs.cancel(_READING))
        self._show_years()

    def _show_years(self) -> None:
        now = self._document.now
        clear(self._cards)
        self.remove = []
        for file, year in zip(earlier_files(now.corrections), now.profile.earlier, strict=True):
            self.remove.append(button(tr("Remove"), partial(self._remove, file)))
            line = row(text(earlier_summary(now.profile, year)), stack(self.remove[-1], None), margin=GAP)
            line.setStretch(0, 1)
            self._cards.addWidget(frame(line))
        if not self.remove:
            self._cards.addWidget(text(tr("No earlier year is learned from."), "muted"))
        self._show_work()

    def _show_work(self) -> None:
        working = self._document.busy or self._document.jobs.is_running(_READING)
        self._working.setVisible(working)
        for each in (self.add, *self.remove):
            each.setEnabled(not working)

    def _choose(self) -> None:
        kinds = tr("Spreadsheets and projects")
        if path := files.choose_source(self, tr("Learn from an earlier year"), kinds, (*files.SPREADSHEETS, SUFFIX)):
            self.banner.hide()
            doing, now = msg("Opening {file}", file=path.name), self._document.now
            self._document.jobs.start(_READING, doing, earlier_file, now, path, done=self._add, failed=self.banner.warn)

    def _add(self, file: OtherFile) -> None:
        self._document.revise(LEARN, corrections=with_earlier_file(self._document.corrections, file))

    def _remove(self, file: OtherFile) -> None:
        corrections = self._document.corrections
        others = tuple(own for own in corrections.files if own != file)
        self._document.revise(
            msg("Stop learning from {file}", file=file.name), None, replace(corrections, files=others)
        )


def edit_earlier_years(window: QWidget, document: Document) -> None:
    """Open the dialog for the round's earlier years."""
    EarlierYearsDialog(window, document).open()
