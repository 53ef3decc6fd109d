"""The empty window: drop a file, open one, try the sample, or go back to a recent one."""

from functools import partial

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QLabel, QWidget

from eduamvm_core.base.messages import tr
from eduamvm_core.base.resources import SAMPLE
from eduamvm_gui import theme
from eduamvm_gui.dialogs import files
from eduamvm_gui.theme import GAP
from eduamvm_gui.widgets.basic import button, clear, frame, row, stack, text, tip


class Welcome(QWidget):
    """The page that offers ways to open a file while none is open."""

    browse = Signal()
    chosen = Signal(object)  # Path
    round_wanted = Signal()

    def __init__(self) -> None:
        super().__init__()
        logo, self._recent = QLabel(pixmap=theme.icon("app").pixmap(64)), stack(gap=2)
        self.open_button = button(tr("Open a spreadsheet…"), self.browse.emit, "primary")
        self.sample_button = button(tr("Try the made-up sample"), partial(self.chosen.emit, SAMPLE))
        self.round_button = button(tr("Try a made-up round"), self.round_wanted.emit)
        self.round_button.setToolTip(tip(tr("A form with questions to answer, a joined registry and a policy.")))
        labels = [
            logo,
            text(tr("Drop a spreadsheet of applicants here"), "hero"),
            text(
                tr("Its gaps are filled, you see how far to trust each value, and you get the same spreadsheet back.")
            ),
            text(tr("Excel, OpenDocument, CSV or a saved project. Nothing leaves this computer."), "muted"),
        ]
        for label in labels:
            label.setAlignment(Qt.AlignmentFlag.AlignCenter)
        buttons = row(None, self.open_button, self.sample_button, self.round_button, None, margin=GAP)
        inside = stack(None, *labels, buttons, self._recent, None, gap=GAP + 4, margin=4 * GAP)
        self.setLayout(stack(frame(inside, "drop"), margin=2 * GAP))

    def showEvent(self, event: QShowEvent) -> None:
        clear(self._recent)
        if recent := files.recent_files():
            self._recent.addLayout(row(None, text(tr("Recent"), "muted", wrap=False), None))
        for path in recent:
            link = button(path.name, partial(self.chosen.emit, path), "link")
            link.setToolTip(tip(path))
            self._recent.addLayout(row(None, link, None))
