"""Add, change and remove the columns that formulas give, with a picker and a live preview."""

from functools import partial

from PySide6.QtCore import QEvent, QObject, Qt, QTimer
from PySide6.QtGui import QKeyEvent, QTextCursor
from PySide6.QtWidgets import QLineEdit, QListWidget, QListWidgetItem, QPlainTextEdit, QWidget

from eduamvm_core.base.brackets import bracketed
from eduamvm_core.base.errors import UserError
from eduamvm_core.base.messages import Message, msg, sentences, tr
from eduamvm_core.calculation.functions import FUNCTIONS
from eduamvm_core.reports.result_table import ResultTable
from eduamvm_core.round.calculating import Draft, Preview, drafts_of, preview_calculation, with_drafts
from eduamvm_core.settings import Settings
from eduamvm_gui.dialogs.form import FormDialog
from eduamvm_gui.document import Document
from eduamvm_gui.widgets.basic import button, row, stack, text, tip
from eduamvm_gui.widgets.figures import ResultTableView

_SLOT = "calculation preview"
_PAUSE = 300  # milliseconds without typing, after which the preview is worked out
_INSERTS = Qt.ItemDataRole.UserRole


def edit_calculations(window: QWidget, document: Document) -> None:
    """Open the dialog for the round's calculated columns."""
    dialog = CalculationsDialog(window, document)
    dialog.chosen.connect(partial(document.revise, msg("Change the calculated columns")))
    dialog.open()


class CalculationsDialog(FormDialog):
    """Hands back the settings, once all their formulas have been worked out."""

    def __init__(self, parent: QWidget, document: Document) -> None:
        super().__init__(parent, tr("Calculated columns"))
        self._document = document
        self._drafts = drafts_of(document.now.profile, document.settings) or [Draft()]
        self._pause = QTimer(self, singleShot=True, interval=_PAUSE)
        self.list, self.columns, self.functions = map(_list, (self.windowTitle(), tr("Columns"), tr("Functions")))
        self.add, self.remove = button(tr("Add"), self._add), button(tr("Remove"), self._remove)
        self.name = QLineEdit(placeholderText=tr("Income per head"))
        self.formula = QPlainTextEdit(placeholderText=tr("[Income]/([Dependants]+1)"), tabChangesFocus=True)
        self.preview, self.summary = ResultTableView(), text(role="muted")
        for name, function in FUNCTIONS.items():
            _offer(self.functions, f"{name}: {function.about}", f"{name}()", function.example)
        self._lay_out()
        self._pause.timeout.connect(self._work_out)
        self.name.textEdited.connect(self._edited)
        self.formula.textChanged.connect(self._edited)
        self.list.currentRowChanged.connect(self._select)
        for picker in (self.columns, self.functions):
            picker.itemClicked.connect(self._insert)
            picker.installEventFilter(self)
        self.finished.connect(self._stop)
        self._list_drafts(0)

    def value(self) -> Settings:
        """Return the settings with the calculated columns as they are typed."""
        return with_drafts(self._document.now.profile, self._document.settings, self._drafts)

    def accept(self) -> None:
        """Close once every formula has been worked out without a fault."""
        self._work_out(accepting=True)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        """Enter in a picker inserts its item, and does not close the dialog."""
        enter = isinstance(event, QKeyEvent) and event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter)
        if enter and event.type() == QEvent.Type.KeyPress and isinstance(watched, QListWidget):
            if item := watched.currentItem():
                self._insert(item)
            return True
        return False

    def _lay_out(self) -> None:
        self.list.setFixedWidth(190)
        self.formula.setFixedHeight(4 * self.fontMetrics().height())
        for picker in (self.columns, self.functions):
            picker.setFixedHeight(9 * self.fontMetrics().height())
        self.body.insertLayout(0, stack(self.list, row(self.add, self.remove)))
        self.body.setStretch(1, 1)
        self.form.addRow(tr("Name"), self.name)
        self.form.addRow(tr("Formula"), self.formula)
        self.form.addRow(tr("Click to insert"), row(self.columns, self.functions))
        self.form.addRow(tr("Preview"), stack(self.preview, self.summary))
        self.resize(1000, 600)

    def _list_drafts(self, chosen: int) -> None:
        self.list.clear()
        self.list.addItems([draft.name or tr("New column") for draft in self._drafts])
        self.list.setCurrentRow(chosen)

    def _select(self, place: int) -> None:
        if place < 0:
            return
        draft, stored = self._drafts[place], {own.name for own in self._document.now.settings.calculations}
        self.name.setText(draft.name)
        self.formula.setPlainText(draft.formula)
        self.formula.moveCursor(QTextCursor.MoveOperation.End)
        self.columns.clear()
        labels = [column.label for column in self._document.now.profile.columns if column.name not in stored]
        for label in (*labels, *(other.name for other in self._drafts if other.name and other.name != draft.name)):
            _offer(self.columns, " ".join(label.split()), bracketed(label), label)
        (self.formula if draft.name else self.name).setFocus()

    def _add(self) -> None:
        self._drafts.append(Draft())
        self._list_drafts(len(self._drafts) - 1)

    def _remove(self) -> None:
        del self._drafts[self.list.currentRow()]
        self._drafts = self._drafts or [Draft()]
        self._list_drafts(len(self._drafts) - 1)

    def _insert(self, item: QListWidgetItem) -> None:
        self.formula.insertPlainText(item.data(_INSERTS))
        if item.listWidget() is self.functions:
            self.formula.moveCursor(QTextCursor.MoveOperation.Left)
        self.formula.setFocus()

    def _edited(self) -> None:
        place = self.list.currentRow()
        self._drafts[place] = self._drafts[place]._replace(name=self.name.text(), formula=self.formula.toPlainText())
        self.list.item(place).setText(self.name.text() or tr("New column"))
        self._stop()
        self._pause.start()

    def _work_out(self, accepting: bool = False) -> None:
        self._stop()
        if self.name.text() and not self.formula.toPlainText() and not accepting:  # it is yet to be typed
            self._show(False, None)
            return
        try:
            arguments = self._document.now, self.value(), self.name.text().strip()
        except UserError as error:
            self._refuse(error.message)
            return
        done, doing = partial(self._show, accepting), msg("Calculating")
        self._document.jobs.start(
            _SLOT, doing, preview_calculation, *arguments, done=done, failed=self._refuse, quiet=True
        )

    def _show(self, accepting: bool, preview: Preview | None) -> None:
        self.preview.show_table(preview.table if preview else ResultTable("", (), ()))
        self.summary.setText(str(preview.summary) if preview else "")
        self.banner.hide()
        if accepting:
            super().accept()
        elif preview and preview.warnings:
            self.banner.warn(sentences(preview.warnings))

    def _refuse(self, why: Message) -> None:
        self._show(False, None)
        self.banner.warn(why)

    def _stop(self) -> None:
        self._pause.stop()
        self._document.jobs.cancel(_SLOT)


def _list(name: str) -> QListWidget:
    made = QListWidget()
    made.setAccessibleName(name)
    made.ensurePolished()  # or its first items would be laid out without the theme's spacing
    made.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
    return made


def _offer(picker: QListWidget, words: str, inserts: str, about: str) -> None:
    item = QListWidgetItem(words, picker)
    item.setData(_INSERTS, inserts)
    item.setToolTip(tip(about))
