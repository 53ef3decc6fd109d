"""Labels, buttons and layouts in the house style. Qt reads labels and tips as HTML unless told not to, so use these."""

import html
from collections.abc import Callable, Iterable
from typing import Any, TypeVar

from PySide6.QtCore import Qt
from PySide6.QtGui import QPainter, QPaintEvent, QWheelEvent
from PySide6.QtWidgets import (
    QBoxLayout,
    QCheckBox,
    QComboBox,
    QFrame,
    QHBoxLayout,
    QLabel,
    QLayout,
    QPushButton,
    QScrollArea,
    QSizePolicy,
    QSplitter,
    QVBoxLayout,
    QWidget,
)

from eduamvm_gui.theme import GAP

W = TypeVar("W", bound=QWidget)
Item = QWidget | QLayout | None  # None is a stretch


def with_role(widget: W, role: str) -> W:
    """Choose one of the looks in `theme`."""
    if widget.property("role") != role:
        widget.setProperty("role", role)
        widget.style().polish(widget)
    return widget


def text(words: object = "", role: str = "", wrap: bool = True) -> QLabel:
    """Make a label that shows its words as plain text."""
    label = QLabel(str(words), textFormat=Qt.TextFormat.PlainText, wordWrap=wrap)
    return with_role(label, role)


def tip(words: object) -> str:
    """Escape words for a tooltip, so that they wrap and are never read as HTML."""
    return f"<p>{html.escape(str(words))}</p>"


def button(words: object, clicked: Callable[[], object], role: str = "") -> QPushButton:
    """Make a button that calls `clicked` without arguments."""
    made = QPushButton(str(words).replace("&", "&&"), autoDefault=False)
    made.setFocusPolicy(Qt.FocusPolicy.TabFocus)
    made.clicked.connect(lambda: clicked())
    if role == "link":
        made.setCursor(Qt.CursorShape.PointingHandCursor)
    return with_role(made, role)


def check_box(words: object, checked: bool = False) -> QCheckBox:
    """Make a check box whose words are shown as they are."""
    made = QCheckBox(str(words).replace("&", "&&"))
    made.setChecked(checked)
    return made


def row(*items: Item, gap: int = GAP, margin: int = 0) -> QBoxLayout:
    """Lay items out from left to right. None is a stretch."""
    return _filled(QHBoxLayout(), items, gap, margin)


def stack(*items: Item, gap: int = GAP, margin: int = 0) -> QBoxLayout:
    """Lay items out from top to bottom. None is a stretch."""
    return _filled(QVBoxLayout(), items, gap, margin)


def frame(layout: QLayout, role: str = "card") -> QFrame:
    """Put a layout in a frame with one of the theme's looks."""
    made = QFrame()
    made.setLayout(layout)
    return with_role(made, role)


def scrolling(content: QWidget) -> QScrollArea:
    """Put a widget in an area that scrolls up and down only."""
    area = QScrollArea(widgetResizable=True)
    area.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
    area.setWidget(content)
    return area


def with_side_panel(main: QWidget, panel: QWidget, widths: list[int]) -> QBoxLayout:
    """Lay out a tab's main part and its side panel, with a divider that can be dragged."""
    splitter = QSplitter(childrenCollapsible=False, handleWidth=GAP + 4)
    splitter.addWidget(main)
    splitter.addWidget(panel)
    splitter.setStretchFactor(0, 1)
    splitter.setSizes(widths)
    whole = row(splitter)
    whole.setContentsMargins(0, GAP, 0, 0)
    return whole


def clear(layout: QLayout) -> None:
    """Empty a layout, and delete its widgets."""
    while item := layout.takeAt(0):
        if widget := item.widget():
            widget.hide()
            widget.deleteLater()
        elif inner := item.layout():
            clear(inner)


class OneLine(QLabel):
    """A label that ends in an ellipsis rather than widening the window, and shows the whole on hover."""

    def __init__(self, words: str = "", role: str = "") -> None:
        super().__init__(textFormat=Qt.TextFormat.PlainText)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        self.setText(words)
        with_role(self, role)

    def setText(self, words: str) -> None:
        super().setText(" ".join(words.split()))

    def paintEvent(self, event: QPaintEvent) -> None:
        inside = self.contentsRect()  # all that Qt repaints when the text changes
        shown = self.fontMetrics().elidedText(self.text(), Qt.TextElideMode.ElideRight, inside.width())
        self.setToolTip("" if shown == self.text() else tip(self.text()))
        with QPainter(self) as painter:
            painter.drawText(inside, self.alignment(), shown)


class DropDown(QComboBox):
    """A drop-down of (value, label) pairs."""

    def __init__(self, options: Iterable[tuple[object, object]], chosen: object = None, name: str = "") -> None:
        super().__init__()
        self._values: list[object] = []
        self.offer(options)
        self.setAccessibleName(name)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.choose(chosen)

    @property
    def value(self) -> Any:
        """The value of the chosen option."""
        return self._values[self.currentIndex()]

    def offer(self, options: Iterable[tuple[object, object]]) -> None:
        """Replace the options, keeping the chosen value if it is still among them."""
        before, pairs = self.value if self._values else None, list(options)
        self._values = [value for value, _ in pairs]
        self.clear()
        self.addItems([str(label) for _, label in pairs])
        self.choose(before)

    def choose(self, value: object) -> None:
        """Select the option with this value, or the first if none has it."""
        self.setCurrentIndex(self._values.index(value) if value in self._values else 0)

    def wheelEvent(self, event: QWheelEvent) -> None:
        event.ignore()  # scrolling a panel must not change a setting


def _filled(layout: QBoxLayout, items: Iterable[Item], gap: int, margin: int) -> QBoxLayout:
    layout.setSpacing(gap)
    layout.setContentsMargins(margin, margin, margin, margin)
    for item in items:
        if item is None:
            layout.addStretch(1)
        elif isinstance(item, QLayout):
            layout.addLayout(item)
        else:
            layout.addWidget(item, 1 if isinstance(item, OneLine) and isinstance(layout, QHBoxLayout) else 0)
    return layout
