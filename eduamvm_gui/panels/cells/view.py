"""The grid, with the applicants' identifier frozen at its left."""

import numpy as np
from PySide6.QtCore import QItemSelectionModel, Qt, Signal
from PySide6.QtWidgets import QAbstractItemView, QHeaderView, QTableView, QWidget

from eduamvm_core.base.arrays import Bools
from eduamvm_core.base.messages import tr
from eduamvm_core.base.status import Status
from eduamvm_gui.panels.cells.model import CellModel
from eduamvm_gui.panels.cells.painter import CellPainter
from eduamvm_gui.theme import GAP
from eduamvm_gui.widgets.figures import RIGHT, Index
from eduamvm_gui.widgets.looks import SIGN_WIDTH

_WIDEST = 240
_MEASURED = 2000  # cells by which the columns' widths are judged


class _Grid(QTableView):
    def __init__(self, model: CellModel, selection: QItemSelectionModel, parent: QWidget | None = None) -> None:
        super().__init__(parent, cornerButtonEnabled=False)
        self.setModel(model)
        self.setSelectionModel(selection)
        self.setItemDelegate(CellPainter(model, selection, self))
        self.setTabKeyNavigation(False)
        self.setSelectionMode(QTableView.SelectionMode.ContiguousSelection)
        self.setHorizontalScrollMode(QTableView.ScrollMode.ScrollPerPixel)
        for header in (self.horizontalHeader(), self.verticalHeader()):
            # A header that can see the selection asks about every selected cell at each repaint.
            header.setSelectionModel(QItemSelectionModel(model, header))
        self.horizontalHeader().sectionPressed.disconnect()  # a click sorts, and selects no column
        self.horizontalHeader().setTextElideMode(Qt.TextElideMode.ElideRight)
        self.verticalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Fixed)
        self.verticalHeader().setDefaultSectionSize(self.fontMetrics().height() + GAP)
        self.verticalHeader().setDefaultAlignment(RIGHT)


class CellView(_Grid):
    """The grid of applicants, with their identifier frozen at its left.

    Rows given to it and by it are the table's, wherever sorting has put them.
    """

    heading_clicked = Signal(int)
    row_is_hidden = Signal()  # by a filter, which whoever set it should lift

    def __init__(self, model: CellModel) -> None:
        selection = QItemSelectionModel(model, model)
        self.frozen: _Grid | None = None
        super().__init__(model, selection)
        self._model, self._frozen_column = model, -1
        self._fitted_to: object = None
        self._was_at: tuple[int, int] | None = None
        self.setAccessibleName(tr("Applicants"))
        self.frozen = frozen = _Grid(model, selection, self)  # lies over the first column, and does not scroll sideways
        frozen.setAccessibleName(tr("Identifiers"))
        frozen.setFocusProxy(self)
        frozen.setEditTriggers(QTableView.EditTrigger.NoEditTriggers)
        frozen.setStyleSheet("QTableView { border-width: 0 1px 0 0; }")
        frozen.verticalHeader().hide()
        frozen.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        frozen.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        for grid, other in ((self, frozen), (frozen, self)):
            grid.verticalScrollBar().valueChanged.connect(other.verticalScrollBar().setValue)
            grid.horizontalHeader().sectionClicked.connect(self.heading_clicked)
        frozen.horizontalHeader().sectionResized.connect(self._follow_frozen_width)
        model.modelAboutToBeReset.connect(self._note_place)
        model.modelReset.connect(self._lay_out)

    def current_cell(self) -> tuple[int, int] | None:
        """Return the table's row and column of the selected cell, or None."""
        return self._model.cell_at(self.currentIndex()) if self.currentIndex().isValid() else None

    def columns_in_view(self) -> list[int]:
        """Return the table's columns as they are seen from left to right."""
        return [self.horizontalHeader().logicalIndex(place) for place in range(self._model.columnCount())]

    def go_to(self, row: int, column: int) -> None:
        """Select a cell and scroll to it, lifting any filter that hides its row."""
        if row not in self._model.rows:
            self.row_is_hidden.emit()
        self.setCurrentIndex(self._model.index(int(np.argmax(self._model.rows == row)), column))
        self.scrollTo(self.currentIndex())

    def go_to_next(self, wanted: Bools) -> bool:
        """Select the next wanted cell, across, down and round from the top. Return False if none is in view."""
        rows, columns, here = self._model.rows, self.columns_in_view(), self.currentIndex()
        places = np.flatnonzero(np.asarray(wanted.any(axis=1))[rows])
        for place in np.roll(places, -np.searchsorted(places, here.row()))[:2].tolist():
            after = columns.index(here.column()) + 1 if place == here.row() else 0
            if found := [j for j in columns[after:] if wanted[rows[place], j]]:
                self.go_to(int(rows[place]), found[0])
                return True
        if len(places):  # only the current row has any
            self.go_to(int(rows[places[0]]), next(j for j in columns if wanted[rows[places[0]], j]))
        return bool(len(places))

    def go_to_next_marked(self) -> None:
        """Select the next cell that is anything but plainly known."""
        if self._model.content:
            self.go_to_next(self._model.content.statuses != Status.KNOWN.value)
            self.setFocus()

    def scrollTo(
        self, index: Index, hint: QAbstractItemView.ScrollHint = QAbstractItemView.ScrollHint.EnsureVisible
    ) -> None:
        bar, before = self.horizontalScrollBar(), self.horizontalScrollBar().value()
        super().scrollTo(index, hint)
        if index.column() == self._frozen_column:
            bar.setValue(before)
        elif self._frozen_column >= 0:
            bar.setValue(bar.value() - max(self.columnWidth(self._frozen_column) - self.visualRect(index).left(), 0))

    def updateGeometries(self) -> None:
        super().updateGeometries()
        if self.frozen:
            area, top = self.viewport().geometry(), self.frameWidth()
            self.frozen.horizontalHeader().setFixedHeight(self.horizontalHeader().height())
            self.frozen.setGeometry(
                area.left(), top, self.columnWidth(self._frozen_column) + 1, area.bottom() + 1 - top
            )

    def _follow_frozen_width(self, column: int, before: int, width: int) -> None:
        if column == self._frozen_column and width:
            self.setColumnWidth(column, width)
            self.updateGeometries()

    def _note_place(self) -> None:
        self._was_at = self.current_cell()

    def _lay_out(self) -> None:
        content = self._model.content
        assert content
        assert self.frozen
        subject = content.dataset.source, content.shape, content.outline
        if subject == self._fitted_to:  # only sorted or filtered
            if self._was_at and not self._model.sorting and self._was_at[0] in self._model.rows:
                self.go_to(*self._was_at)
            return
        self._fitted_to, header = subject, self.horizontalHeader()
        identifier = next(iter(content.dataset.profile.naming.columns), None)  # or else the name
        self._frozen_column = -1 if identifier is None else identifier
        measure, rows = (
            self.fontMetrics().horizontalAdvance,
            range(min(content.shape[0], 40, _MEASURED // self._model.columnCount() + 1)),
        )
        for j, column in enumerate(content.dataset.profile.columns):
            header.moveSection(header.visualIndex(j), j)
            cells = max((measure(content.shown(row, j)) + SIGN_WIDTH for row in rows), default=0)
            widest = max(min(measure(f"{column.label} ↑"), 2 * _WIDEST), min(cells, _WIDEST), 48)  # a label stays whole
            self.frozen.setColumnHidden(j, j != identifier)
            (self.frozen if j == identifier else self).setColumnWidth(j, widest + 2 * GAP + 4)
        if identifier is not None:
            header.moveSection(identifier, 0)
            self.setColumnWidth(identifier, self.frozen.columnWidth(identifier))
        self.frozen.setVisible(identifier is not None)
        self.updateGeometries()
