"""The table, with the selected cell below it and its columns beside it."""

import numpy as np
from PySide6.QtCore import QModelIndex, Signal
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QWidget

from eduamvm_core.awards.ranking import Verdict
from eduamvm_core.base.messages import tr
from eduamvm_gui.document import Document
from eduamvm_gui.panels.cells.model import CellModel
from eduamvm_gui.panels.cells.tools import CellTools
from eduamvm_gui.panels.cells.view import CellView
from eduamvm_gui.panels.columns import ColumnsPanel
from eduamvm_gui.panels.inspector import Inspector
from eduamvm_gui.tabs.awards.session import Session
from eduamvm_gui.theme import GAP
from eduamvm_gui.widgets.basic import OneLine, button, row, stack, with_side_panel
from eduamvm_gui.widgets.looks import Legend


class TableTab(QWidget):
    """Shows the applicants' cells, with the inspector below and the columns' cards beside them."""

    reading_questioned = Signal()

    def __init__(self, document: Document) -> None:
        super().__init__()
        self._document, self.model = document, CellModel(document)
        self._was_filled = False
        self.view, self.columns = CellView(self.model), ColumnsPanel(document)
        self.inspector, self.understood = Inspector(self.model, self.view), OneLine(role="muted")
        self.tools = CellTools(document, self.model, self.view)
        self.change_reading = button(tr("Change…"), self.reading_questioned.emit, "link")
        self.next_blank = button(tr("Next marked cell"), self.view.go_to_next_marked, "link")

        left = QWidget()
        layout = stack(
            row(self.understood, self.change_reading),
            self.tools,
            self.view,
            row(Legend(), None, self.next_blank),
            self.inspector,
            gap=GAP - 2,
        )
        layout.setStretch(2, 1)
        left.setLayout(layout)
        self.setLayout(with_side_panel(left, self.columns, [850, 390]))

        self.view.heading_clicked.connect(self.model.cycle_sorting)
        self.columns.column_chosen.connect(self._reveal)
        self.view.selectionModel().currentRowChanged.connect(self._select)
        document.changed.connect(self._refresh)

    def follow_awards(self, session: Session) -> None:
        """Feed the filter on places that depend on an estimate. Nothing is ranked until it is chosen."""

        def ask() -> None:
            if self.tools.filter.value == "depends":
                session.follow()

        def tell() -> None:
            self.tools.set_depending(
                np.isin(session.words.decision.ranking.verdict, (Verdict.DEPENDS, Verdict.PROVISIONAL))
                if session.words
                else None
            )

        self.tools.filter.activated.connect(ask)
        self._document.changed.connect(ask)
        session.changed.connect(tell)

    def showEvent(self, event: QShowEvent) -> None:
        self._follow_selection()

    def _follow_selection(self) -> None:
        row, cell = self._document.selected, self.view.current_cell()
        if row is None:
            self._select()
        elif row not in self.model.rows:  # the user's filter stays
            self.view.setCurrentIndex(QModelIndex())
        elif not cell or cell[0] != row:
            self.view.go_to(row, cell[1] if cell else 0)

    def _select(self) -> None:
        """The grid also moves out of sight, as when its filter follows a change. That is nobody's choice."""
        if self.isVisible() and (cell := self.view.current_cell()):
            self._document.selection.select(self._document.dataset, cell[0])

    def _refresh(self) -> None:
        if (dataset := self._document.dataset) and dataset.table.layout:
            self.understood.setText(str(dataset.table.layout.summary))
        if self.isVisible() and self.view.current_cell():  # another sheet may have put someone else under the highlight
            self._follow_selection()
        fills, here = self._document.fills, self.view.currentIndex()
        untouched = here.row() <= 0 and here.column() <= 0 and not self.model.sieve and not self.model.sorting
        if fills and fills.estimated and untouched and not self._was_filled:  # show what the inspector is for
            self.view.go_to(*min((int(part.rows[0]), j) for j, part in fills.estimated.items()))
            self.view.setFocus()
        self._was_filled = fills is not None

    def _reveal(self, column: int) -> None:
        self.view.scrollTo(self.model.index(max(self.view.rowAt(0), 0), column))
