"""News in the window itself, in place of a pop-up."""

from collections.abc import Callable

from PySide6.QtWidgets import QFrame, QToolButton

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
        layout = row(self.label, self._offers, self._close, margin=theme.GAP)
        layout.setStretch(0, 1)
        self.setLayout(layout)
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
