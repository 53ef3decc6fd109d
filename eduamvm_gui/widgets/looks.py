"""How each sort of cell is marked. Each has a sign as well as a colour, and the legend is drawn by the same code."""

from PySide6.QtCore import QRect, Qt
from PySide6.QtGui import QBrush, QColor, QPainter, QPaintEvent
from PySide6.QtWidgets import QWidget

from eduamvm_core.base.messages import Message, msg
from eduamvm_core.base.palette import Palette
from eduamvm_core.base.status import Status
from eduamvm_gui import theme
from eduamvm_gui.widgets.basic import row, text

SIGN_WIDTH = 18


NAMES: dict[Status, Message] = {
    Status.BLANK: msg("Blank"),
    Status.ESTIMATED: msg("Estimated"),
    Status.DEDUCED: msg("Deduced"),
    Status.VERIFIED: msg("Verified"),
    Status.SUSPECT: msg("Suspect"),
    Status.NOT_APPLICABLE: msg("Does not apply"),
    Status.LEFT_OUT: msg("Left out"),
}
SIGNS = {
    Status.ESTIMATED: "≈",
    Status.DEDUCED: "=",
    Status.VERIFIED: "✓",
    Status.SUSPECT: "!",
    Status.NOT_APPLICABLE: "×",
    Status.LEFT_OUT: "–",
}


def paint_look(painter: QPainter, cell: QRect, status: Status, palette: Palette) -> None:
    """Paint the background and the sign that mark a cell's status."""
    if status in (Status.BLANK, Status.CALCULATED):
        painter.fillRect(cell, theme.tint(palette.muted, 0.07, palette))
        painter.fillRect(cell, QBrush(theme.tint(palette.muted, 0.5, palette), Qt.BrushStyle.BDiagPattern))
    elif status in SIGNS:
        ink = {
            Status.ESTIMATED: palette.caution,
            Status.DEDUCED: palette.accent,
            Status.VERIFIED: palette.good,
            Status.SUSPECT: palette.bad,
        }.get(status, palette.muted)
        # Estimates are the yellow that they will have in the saved workbook.
        painter.fillRect(cell, theme.tint("#ffc400" if status is Status.ESTIMATED else ink, 0.2, palette))
        painter.setPen(QColor(ink))
        painter.drawText(
            QRect(cell.x(), cell.y(), SIGN_WIDTH, cell.height()), Qt.AlignmentFlag.AlignCenter, SIGNS[status]
        )


class Swatch(QWidget):
    """A small sample of how one status is marked."""

    def __init__(self, status: Status) -> None:
        super().__init__()
        self._status = status
        self.setFixedSize(SIGN_WIDTH, SIGN_WIDTH)

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            paint_look(painter, self.rect(), self._status, theme.current())


class Legend(QWidget):
    """A row that names each status beside its mark."""

    def __init__(self) -> None:
        super().__init__()
        entries = (
            row(Swatch(status), text(name, "muted", wrap=False), gap=theme.GAP // 2) for status, name in NAMES.items()
        )
        self.setLayout(row(*entries, gap=theme.GAP * 3 // 2))
