"""A first page, and others that lie one step further in."""

from functools import partial

from PySide6.QtWidgets import QPushButton, QStackedWidget, QWidget

from eduamvm_gui.widgets.basic import button, row, stack


class FurtherPages(QWidget):
    """Shows a first page above a line of links to further pages, and on those a link back."""

    def __init__(self, first: QWidget, lead: QWidget, back: str) -> None:
        super().__init__()
        self._first, self._pages = first, QStackedWidget()
        self.links: dict[QWidget, QPushButton] = {}
        self.back = button(f"‹ {back}", partial(self.show_page, None), "link")
        self._links = row(self.back, None, lead)
        self._pages.addWidget(first)
        self.setLayout(stack(self._pages, self._links, gap=4))
        self.show_page(None)

    def add(self, page: QWidget, name: str) -> None:
        """Add a further page, with a link to it."""
        self._pages.addWidget(page)
        self.links[page] = button(name, partial(self.show_page, page), "link")
        self._links.addWidget(self.links[page])

    def show_page(self, page: QWidget | None) -> None:
        """Show a further page, or with None the first."""
        self._pages.setCurrentWidget(page or self._first)
        self.back.setVisible(page is not None)
        for each, link in self.links.items():
            link.setEnabled(each is not page)
