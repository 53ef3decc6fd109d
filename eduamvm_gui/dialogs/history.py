"""Who changed what and when, the latest first, with the details of the chosen entry."""

from collections.abc import Sequence

from PySide6.QtCore import QModelIndex, Qt
from PySide6.QtWidgets import QDialog, QDialogButtonBox, QPlainTextEdit, QWidget

from eduamvm_core.base.messages import tr
from eduamvm_core.reports.result_table import ResultTable
from eduamvm_core.results.history import Entry
from eduamvm_core.results.setting_words import in_plain_words
from eduamvm_gui.theme import GAP
from eduamvm_gui.widgets.basic import stack, text
from eduamvm_gui.widgets.figures import ResultTableView


class HistoryDialog(QDialog):
    """Lists a round's steps, the latest first, with the details of the selected one."""

    def __init__(self, parent: QWidget, history: Sequence[Entry]) -> None:
        super().__init__(parent)
        self.setWindowTitle(tr("History"))
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self._entries = history[::-1]
        self.entries, self.details = ResultTableView(), QPlainTextEdit(readOnly=True, tabChangesFocus=True)
        self.details.setAccessibleName(tr("Details"))
        self.details.setPlaceholderText(tr("There is no more to say about this step."))
        rows = [(f"{e.when.astimezone():%Y-%m-%d %H:%M:%S}", e.who, str(e.what)) for e in self._entries]
        self.entries.show_table(ResultTable(tr("History"), (tr("When"), tr("Who"), tr("What")), rows, text_columns=3))
        for column in (0, 1):
            self.entries.setColumnWidth(column, self.entries.columnWidth(column) + 3 * GAP)
        self.entries.horizontalHeader().setStretchLastSection(True)
        self.entries.selectionModel().currentRowChanged.connect(self._show)
        self.entries.selectRow(0)
        buttons = QDialogButtonBox(QDialogButtonBox.StandardButton.Close)
        buttons.rejected.connect(self.reject)
        layout = stack(self.entries, text(tr("Details"), "strong"), self.details, buttons, margin=2 * GAP)
        layout.setStretch(0, 2)
        layout.setStretch(2, 3)
        self.setLayout(layout)
        self.resize(860, 580)

    def _show(self, index: QModelIndex) -> None:
        self.details.setPlainText("\n".join(str(in_plain_words(line)) for line in self._entries[index.row()].details))
