"""Draws one cell."""

from PySide6.QtCore import QItemSelectionModel, QObject, Qt
from PySide6.QtGui import QColor, QPainter, QPen
from PySide6.QtWidgets import QStyle, QStyledItemDelegate, QStyleOptionViewItem

from eduamvm_core.base.status import Status
from eduamvm_gui import theme
from eduamvm_gui.panels.cells.model import CellModel
from eduamvm_gui.widgets.figures import Index
from eduamvm_gui.widgets.looks import SIGN_WIDTH, SIGNS, paint_look


class CellPainter(QStyledItemDelegate):
    """Draws a cell with the colour and sign of its status."""

    def __init__(self, model: CellModel, selection: QItemSelectionModel, parent: QObject) -> None:
        super().__init__(parent)
        self._model, self._selection = model, selection

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        content, at, palette, cell = self._model.content, self._model.cell_at(index), theme.current(), option.rect
        assert content
        status, font = content.status(*at), painter.font()
        painter.save()
        painter.fillRect(cell, QColor(palette.surface))  # over the style's own, opaque, selection
        paint_look(painter, cell, status, palette)
        if index == self._selection.currentIndex():
            painter.setPen(QPen(QColor(palette.accent), 2))
            painter.drawRect(cell.adjusted(1, 1, -1, -1))
        elif option.state & QStyle.StateFlag.State_Selected:
            wash = QColor(palette.accent)
            wash.setAlphaF(0.16)
            painter.fillRect(cell, wash)
        inside = cell.adjusted(SIGN_WIDTH if status in SIGNS else theme.GAP, 0, -theme.GAP, 0)
        font.setItalic(status is Status.ESTIMATED)
        font.setStrikeOut(status is Status.LEFT_OUT)
        painter.setFont(font)
        painter.setPen(QColor(palette.text))
        words = painter.fontMetrics().elidedText(content.shown(*at), Qt.TextElideMode.ElideRight, inside.width())
        painter.drawText(inside, self._model.alignment(index.column()), words)
        painter.restore()
