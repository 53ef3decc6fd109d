"""How each sort of cell is marked. Each has a sign as well as a colour, and the legend is drawn by the same code."""

from enum import IntEnum

from PySide6.QtCore import QRect, Qt
from PySide6.QtGui import QBrush, QColor, QPainter, QPaintEvent
from PySide6.QtWidgets import QWidget

from eduamvm_core.messages import Message, msg
from eduamvm_core.palette import Palette
from eduamvm_gui import theme
from eduamvm_gui.widgets.basic import row, text

SIGN_WIDTH = 18


class Look(IntEnum):
    KNOWN = 0
    BLANK = 1
    ESTIMATED = 2
    DEDUCED = 3
    VERIFIED = 4
    SUSPECT = 5
    NOT_APPLICABLE = 6


NAMES: dict[Look, Message] = {
    Look.BLANK: msg("Blank"),
    Look.ESTIMATED: msg("Estimated"),
    Look.DEDUCED: msg("Deduced"),
    Look.VERIFIED: msg("Verified"),
    Look.SUSPECT: msg("Suspect"),
    Look.NOT_APPLICABLE: msg("Does not apply"),
}
_SIGNS = {Look.ESTIMATED: "≈", Look.DEDUCED: "=", Look.VERIFIED: "✓", Look.SUSPECT: "!", Look.NOT_APPLICABLE: "×"}


def paint_look(painter: QPainter, cell: QRect, look: Look, palette: Palette) -> None:
    if look is Look.BLANK:
        painter.fillRect(cell, theme.tint(palette.muted, 0.07, palette))
        painter.fillRect(cell, QBrush(theme.tint(palette.muted, 0.5, palette), Qt.BrushStyle.BDiagPattern))
    elif look is not Look.KNOWN:
        ink = {
            Look.ESTIMATED: palette.caution,
            Look.DEDUCED: palette.accent,
            Look.VERIFIED: palette.good,
            Look.SUSPECT: palette.bad,
        }.get(look, palette.muted)
        # Estimates are the yellow that they will have in the saved workbook.
        painter.fillRect(cell, theme.tint("#ffc400" if look is Look.ESTIMATED else ink, 0.2, palette))
        painter.setPen(QColor(ink))
        painter.drawText(
            QRect(cell.x(), cell.y(), SIGN_WIDTH, cell.height()), Qt.AlignmentFlag.AlignCenter, _SIGNS[look]
        )


class Swatch(QWidget):
    def __init__(self, look: Look) -> None:
        super().__init__()
        self._look = look
        self.setFixedSize(SIGN_WIDTH, SIGN_WIDTH)

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            paint_look(painter, self.rect(), self._look, theme.current())


class Legend(QWidget):
    def __init__(self) -> None:
        super().__init__()
        entries = (
            row(Swatch(look), text(name, "muted", wrap=False), gap=theme.GAP // 2) for look, name in NAMES.items()
        )
        self.setLayout(row(*entries, gap=theme.GAP * 3 // 2))
