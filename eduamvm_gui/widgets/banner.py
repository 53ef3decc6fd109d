"""News in the window itself, in place of a pop-up."""

from collections.abc import Callable

from PySide6.QtCore import QEvent, QObject
from PySide6.QtWidgets import QFrame, QTabWidget, QToolButton, QWidget

from eduamvm_core.base.messages import Message, tr
from eduamvm_gui import theme
from eduamvm_gui.widgets.basic import button, clear, row, text, with_role


class Banner(QFrame):
    """A strip that shows one message until it is dismissed."""

    def __init__(self) -> None:
        super().__init__()
        self.label, self._offers, self._close = text(), row(), QToolButton()
        self._close.setAccessibleName(tr("Dismiss"))
        self._close.clicked.connect(self.hide)
        self._row = row(self.label, self._offers, self._close, margin=theme.GAP)
        self._row.setStretch(0, 1)
        self.setLayout(self._row)
        self.hide()

    def warn(self, message: Message, offer: tuple[str, Callable[[], object]] | None = None) -> None:
        """Show bad news, with an optional link given as its words and what it does."""
        self._show(message, "bad-news")
        if offer:
            self._offers.addWidget(button(*offer, "link"))

    def say(self, message: Message) -> None:
        """Show good news."""
        self._show(message, "good-news")

    def _show(self, message: Message, role: str) -> None:
        clear(self._offers)
        self.label.setText(str(message))
        self._close.setIcon(theme.icon("close"))
        with_role(self, role).show()


class FloatingBanner(Banner):
    """A banner that lies in the free room beside the tabs' names, so that nothing moves when it comes or goes."""

    def __init__(self, page: QWidget, tabs: QTabWidget) -> None:
        super().__init__()
        self._page, self._tabs = page, tabs
        self.setParent(page)
        self._row.setContentsMargins(theme.GAP, 2, 2, 2)
        page.installEventFilter(self)
        self.hide()

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.Resize:
            self._place()
        return False

    def event(self, event: QEvent) -> bool:
        if event.type() in (QEvent.Type.Show, QEvent.Type.LayoutRequest):
            self._place()
        return super().event(event)

    def _place(self) -> None:
        left = self._tabs.tabBar().sizeHint().width() + 2 * theme.GAP if self._tabs.isVisible() else 0
        width = self._page.width() - left
        self.setGeometry(left, 0, width, max(self._row.totalHeightForWidth(width), self._row.minimumSize().height()))
        self.raise_()
