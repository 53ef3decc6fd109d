"""A matplotlib chart in the window, in the window's colours."""

from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QEvent, Qt, Signal
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QFrame, QSizePolicy

from eduamvm_core.errors import UserError
from eduamvm_core.messages import msg, tr
from eduamvm_core.palette import LIGHT, Palette
from eduamvm_gui import theme
from eduamvm_gui.dialogs import files
from eduamvm_gui.widgets.basic import button, clear, row, stack, with_role

if TYPE_CHECKING:
    from matplotlib.figure import Figure

Draw = Callable[[Palette], "Figure"]


class Chart(QFrame):
    """Draws only when seen. `draw` should import its chart module itself, since matplotlib is slow to load."""

    failed = Signal(object)  # Message
    said = Signal(object)

    def __init__(self, file_name: str, height: int = 330) -> None:
        super().__init__()
        self._file_name, self._holder = file_name, stack()
        self._draw: Draw | None = None
        self._drawn_in: Palette | None = None
        self.export_button = button(tr("Export…"), self._ask_to_export, "link")
        layout = stack(self._holder, row(None, self.export_button), gap=0, margin=theme.GAP // 2)
        layout.setStretch(0, 1)
        self.setLayout(layout)
        self.setFixedHeight(height)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        with_role(self, "card")

    def show_chart(self, draw: Draw) -> None:
        self._draw, self._drawn_in = draw, None
        self._refresh()

    def export(self, path: Path) -> None:
        """In light colours, as for paper."""
        from eduamvm_core.charts.figures import save_figure

        assert self._draw
        try:
            save_figure(self._draw(LIGHT), path)
        except UserError as error:
            self.failed.emit(error.message)
        else:
            self.said.emit(msg("Saved {file}.", file=path.name))

    def showEvent(self, event: QShowEvent) -> None:
        self._refresh()

    def changeEvent(self, event: QEvent) -> None:
        super().changeEvent(event)
        if event.type() == QEvent.Type.StyleChange:
            self._refresh()

    def _refresh(self) -> None:
        if not self._draw or not self.isVisible() or self._drawn_in is theme.current():
            return
        from matplotlib.backends.backend_qtagg import FigureCanvasQTAgg

        self._drawn_in = theme.current()
        canvas = FigureCanvasQTAgg(self._draw(self._drawn_in))  # type: ignore[no-untyped-call]
        canvas.setAccessibleName(canvas.figure.get_suptitle())
        canvas.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)  # or it would swallow scrolling
        clear(self._holder)
        self._holder.addWidget(canvas)

    def _ask_to_export(self) -> None:
        if path := files.choose_destination(self, tr("Export the chart"), self._file_name, (".png", ".svg", ".pdf")):
            self.export(path)
