"""The table itself. Cells are served straight from the document's arrays."""

import numpy as np
from PySide6.QtCore import QAbstractTableModel, Qt
from PySide6.QtGui import QColor, QPainter, QPen
from PySide6.QtWidgets import QHeaderView, QStyle, QStyledItemDelegate, QStyleOptionViewItem, QTableView

from eduamvm_core.arrays import Ints
from eduamvm_core.errors import UserError
from eduamvm_core.imputation.fills import Fills, place_of
from eduamvm_core.messages import tr
from eduamvm_core.profiling.profile import State
from eduamvm_core.profiling.verified import checked_cell
from eduamvm_core.table import Mark
from eduamvm_core.use_cases import Opened
from eduamvm_gui import theme
from eduamvm_gui.document import Document
from eduamvm_gui.widgets.basic import tip
from eduamvm_gui.widgets.figures import LEFT, NO_PARENT, RIGHT, Index
from eduamvm_gui.widgets.looks import NAMES, SIGN_WIDTH, Look, paint_look

_Role = Qt.ItemDataRole
_READ_ONLY = Qt.ItemFlag.ItemIsEnabled | Qt.ItemFlag.ItemIsSelectable
_LOOK_OF_STATE = {
    State.KNOWN: Look.KNOWN,
    State.BLANK: Look.BLANK,
    State.NOT_APPLICABLE: Look.NOT_APPLICABLE,
    State.SUSPECT: Look.SUSPECT,
    State.NIL: Look.KNOWN,
    State.LOCKED: Look.KNOWN,
}
_WIDEST = 260


class CellModel(QAbstractTableModel):
    def __init__(self, document: Document) -> None:
        super().__init__(document)
        self._document = document
        self.opened: Opened | None = None
        self.fills: Fills | None = None
        self.looks: Ints = np.empty((0, 0), np.uint8)
        document.changed.connect(self._follow)

    def rowCount(self, parent: Index = NO_PARENT) -> int:
        return len(self.looks)

    def columnCount(self, parent: Index = NO_PARENT) -> int:
        return int(self.looks.shape[1])

    def look(self, row: int, column: int) -> Look:
        return Look(int(self.looks[row, column]))

    def shown(self, row: int, column: int) -> str:
        assert self.opened
        cells, reading = self.opened.table.columns[column], self.opened.profile.columns[column].reading
        for part in (self.fills.estimated.get(column), self.fills.deduced.get(column)) if self.fills else ():
            if part and (place := place_of(part, row)) is not None:
                return reading.show(float(part.values[place]))
        cell = None if cells.marks[row] & Mark.ESTIMATE.value else cells.cell(row)
        if isinstance(cell, float):
            return reading.show(cell) if reading.kind.is_numeric and np.isfinite(cell) else f"{cell:.15g}"
        return "" if cell is None else str(cell).upper() if isinstance(cell, bool) else " ".join(cell.split())

    def alignment(self, column: int) -> Qt.AlignmentFlag:
        return RIGHT if self.opened and self.opened.profile.columns[column].kind.is_numeric else LEFT

    def data(self, index: Index, role: int = _Role.DisplayRole) -> object:
        row, column = index.row(), index.column()
        if role == _Role.DisplayRole:
            return self.shown(row, column)
        if role == _Role.EditRole:  # an estimate must not become a fact by a slip of the Enter key
            return self.shown(row, column) if self.look(row, column) is Look.VERIFIED else ""
        if role == _Role.AccessibleDescriptionRole:
            return str(NAMES.get(self.look(row, column), ""))
        return None

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = _Role.DisplayRole) -> object:
        if not self.opened or role not in (_Role.DisplayRole, _Role.ToolTipRole, _Role.TextAlignmentRole):
            return None
        if orientation == Qt.Orientation.Vertical:
            return int(self.opened.table.row_numbers[section]) if role == _Role.DisplayRole else None
        if role == _Role.TextAlignmentRole:
            return self.alignment(section)
        name = self.opened.table.columns[section].name
        return name if role == _Role.DisplayRole else tip(name)

    def flags(self, index: Index) -> Qt.ItemFlag:
        """Known cells never change; any other can be given its true value."""
        if not index.isValid() or self.look(index.row(), index.column()) is Look.KNOWN:
            return _READ_ONLY
        assert self.opened
        formula = self.opened.table.columns[index.column()].marks[index.row()] & (Mark.FORMULA | Mark.COVERED).value
        return _READ_ONLY if formula else _READ_ONLY | Qt.ItemFlag.ItemIsEditable

    def setData(self, index: Index, value: object, role: int = _Role.EditRole) -> bool:
        assert self.opened
        column = self.opened.profile.columns[index.column()]
        key = int(self.opened.table.row_numbers[index.row()]), column.name
        verified = {other: cell for other, cell in self._document.verified.items() if other != key}
        try:
            if typed := str(value).strip():
                verified[key] = checked_cell(column, typed)
        except UserError as error:
            self._document.failed.emit(error.message)
            return False
        self._document.revise(tr("Enter a true value"), verified=verified)
        return True

    def _follow(self) -> None:
        opened, fills = self._document.opened, self._document.fills
        if not opened or (opened is self.opened and fills is self.fills):
            return
        looks = _looks(opened, fills)
        same_sheet = self.opened and opened.source is self.opened.source and looks.shape == self.looks.shape
        if not same_sheet:
            self.beginResetModel()
        self.opened, self.fills, self.looks = opened, fills, looks
        if same_sheet:  # which keeps the selection and the scroll position
            self.dataChanged.emit(self.index(0, 0), self.index(len(looks) - 1, looks.shape[1] - 1))
            self.headerDataChanged.emit(Qt.Orientation.Horizontal, 0, looks.shape[1] - 1)
        else:
            self.endResetModel()


def _looks(opened: Opened, fills: Fills | None) -> Ints:
    of_state = np.array([_LOOK_OF_STATE[state] for state in State], np.uint8)
    looks = np.array([of_state[column.states] for column in opened.profile.columns])
    for j, cells in enumerate(opened.table.columns):
        looks[j, cells.marks & Mark.VERIFIED.value > 0] = Look.VERIFIED
        for look, parts in ((Look.ESTIMATED, fills.estimated), (Look.DEDUCED, fills.deduced)) if fills else ():
            if j in parts:
                looks[j, parts[j].rows] = look
    return looks.T


class _Painter(QStyledItemDelegate):
    def __init__(self, model: CellModel, parent: QTableView) -> None:
        super().__init__(parent)
        self._model = model

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        row, column, palette, cell = index.row(), index.column(), theme.current(), option.rect
        look, alignment = self._model.look(row, column), self._model.alignment(column)
        painter.save()
        paint_look(painter, cell, look, palette)
        signed = look not in (Look.KNOWN, Look.BLANK)
        inside = cell.adjusted(SIGN_WIDTH if signed else theme.GAP, 0, -theme.GAP, 0)
        font = painter.font()
        font.setItalic(look is Look.ESTIMATED)
        painter.setFont(font)
        painter.setPen(QColor(palette.text))
        words = painter.fontMetrics().elidedText(
            self._model.shown(row, column), Qt.TextElideMode.ElideRight, inside.width()
        )
        painter.drawText(inside, alignment, words)
        if option.state & QStyle.StateFlag.State_Selected:
            painter.setPen(QPen(QColor(palette.accent), 2))
            painter.drawRect(cell.adjusted(1, 1, -1, -1))
        painter.restore()


class CellView(QTableView):
    def __init__(self, model: CellModel) -> None:
        super().__init__(cornerButtonEnabled=False)
        self.setTabKeyNavigation(False)
        self._model = model
        self.setAccessibleName(tr("Applicants"))
        self.setModel(model)
        self.setItemDelegate(_Painter(model, self))
        self.setSelectionMode(QTableView.SelectionMode.SingleSelection)
        self.setHorizontalScrollMode(QTableView.ScrollMode.ScrollPerPixel)
        self.horizontalHeader().setTextElideMode(Qt.TextElideMode.ElideRight)
        self.horizontalHeader().setHighlightSections(False)
        self.verticalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Fixed)
        self.verticalHeader().setDefaultSectionSize(self.fontMetrics().height() + theme.GAP)
        self.verticalHeader().setDefaultAlignment(RIGHT)
        model.modelReset.connect(self._fit_columns)

    def go_to(self, row: int, column: int) -> None:
        self.setCurrentIndex(self._model.index(row, column))
        self.scrollTo(self.currentIndex())
        self.setFocus()

    def go_to_next_marked(self) -> None:
        """Reading across and then down, and round again from the top."""
        places, here = np.flatnonzero(self._model.looks != Look.KNOWN), self.currentIndex()
        if len(places):
            width = self._model.columnCount()
            after = np.searchsorted(places, here.row() * width + here.column(), "right")
            self.go_to(*divmod(int(places[after % len(places)]), width))

    def _fit_columns(self) -> None:
        measure, rows = self.fontMetrics().horizontalAdvance, range(min(self._model.rowCount(), 40))
        for column in range(self._model.columnCount()):
            heading = measure(str(self._model.headerData(column, Qt.Orientation.Horizontal)))
            widest = max(heading, *(measure(self._model.shown(row, column)) + SIGN_WIDTH for row in rows))
            self.setColumnWidth(column, min(max(widest, 48) + 3 * theme.GAP, _WIDEST))
