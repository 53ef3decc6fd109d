"""A chart in the window's colours. A worker draws it, since matplotlib takes tenths of a second."""

from pathlib import Path

from PySide6.QtCore import QPoint, QRect, Qt
from PySide6.QtGui import QImage, QPainter, QPaintEvent
from PySide6.QtWidgets import QFrame, QSizePolicy, QWidget

from eduamvm_core.base.arrays import Ints
from eduamvm_core.base.messages import msg, tr
from eduamvm_core.charts.figures import Draw, picture_of
from eduamvm_core.round.outputs import save_chart
from eduamvm_gui import theme
from eduamvm_gui.background.jobs import Jobs
from eduamvm_gui.dialogs import files
from eduamvm_gui.document import Document
from eduamvm_gui.saving import save_output
from eduamvm_gui.widgets.basic import button, row, stack, with_role


class Picture(QWidget):
    """Shows a chart that a worker draws.

    Asks to be drawn only when it is painted, and shows its last image until the next arrives.
    """

    def __init__(self, drawing: Jobs) -> None:
        super().__init__()
        self._drawing, self._slot = drawing, str(id(self))
        self.draw: Draw | None = None
        self.image = QImage()
        self._asked: object = None

    def paintEvent(self, event: QPaintEvent) -> None:
        wanted = self.draw, theme.current(), (self.width(), self.height()), self.devicePixelRatioF()
        if self.draw and wanted != self._asked and not self._drawing.is_running(self._slot):
            self._asked = wanted
            self._drawing.start(self._slot, msg("Drawing the chart…"), picture_of, *wanted, done=self._show)
        with QPainter(self) as painter:
            if self.image.isNull():
                painter.setPen(theme.current().muted)
                painter.drawText(self.rect(), Qt.AlignmentFlag.AlignCenter, tr("Drawing the chart…"))
            else:
                painter.drawImage(QRect(QPoint(), self.size()), self.image)

    def forget(self) -> None:
        """Drop the chart and its image, and stop any drawing of it."""
        self._drawing.cancel(self._slot)
        self.draw, self.image, self._asked = None, QImage(), None

    def _show(self, drawn: tuple[Ints, str]) -> None:
        pixels, title = drawn
        self.image = QImage(pixels.data, pixels.shape[1], pixels.shape[0], QImage.Format.Format_RGBA8888).copy()
        self.setAccessibleName(title)
        self.update()


class Chart(QFrame):
    """A card that shows a chart, with a link to export it."""

    def __init__(self, document: Document, file_name: str, height: int = 330) -> None:
        super().__init__()
        self._document, self._file_name, self.picture = document, file_name, Picture(document.drawing)
        self.export_button = button(tr("Export…"), self._ask_to_export, "link")
        layout = stack(self.picture, row(None, self.export_button), gap=0, margin=theme.GAP // 2)
        layout.setStretch(0, 1)
        self.setLayout(layout)
        self.setFixedHeight(height)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        with_role(self, "card")
        document.replaced.connect(self.picture.forget)

    def show_chart(self, draw: Draw) -> None:
        """Show the chart that `draw` makes. It has to pickle, since a worker calls it."""
        self.picture.draw = draw
        self.picture.update()

    def export(self, path: Path) -> None:
        """Save the chart as a file."""
        save_output(self, self._document, save_chart, path, self.picture.draw, rename=self._ask_to_export)

    def _ask_to_export(self) -> None:
        if path := files.choose_destination(self, tr("Export the chart"), self._file_name, (".png", ".svg", ".pdf")):
            self.export(path)
