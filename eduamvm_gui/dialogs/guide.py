"""The illustrated user guide, read from resources/guide. It stays open beside the work."""

from PySide6.QtCore import Qt, QUrl
from PySide6.QtGui import QTextBlock, QTextCursor
from PySide6.QtWidgets import QDialog, QListWidget, QTextBrowser, QWidget

from eduamvm_core.base.messages import spoken, tr
from eduamvm_core.base.resources import RESOURCES
from eduamvm_gui.theme import GAP
from eduamvm_gui.widgets.basic import row

GUIDES = RESOURCES / "guide"
_LISTED = (1, 2)  # the levels of the headings that the contents list


class Guide(QDialog):
    """Shows the user guide beside its table of contents."""

    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent)
        self.setWindowTitle(tr("User guide"))
        self.page, self.contents = QTextBrowser(openLinks=False), QListWidget()
        self.page.setAccessibleName(tr("User guide"))
        self.page.setSource(QUrl.fromLocalFile(GUIDES / spoken().code / "guide.md"))
        self.page.document().setDocumentMargin(2 * GAP)
        self._tasks = self._space_out()
        self.contents.setAccessibleName(tr("Contents"))
        self.contents.setFixedWidth(230)
        self.contents.setWordWrap(True)
        self.contents.addItems([task.text() for task in self._tasks])
        self.contents.currentRowChanged.connect(self._turn_to)
        self.setLayout(row(self.contents, self.page, margin=GAP))
        self.setWindowFlag(Qt.WindowType.WindowMaximizeButtonHint)
        self.resize(1060, 640)

    def _space_out(self) -> list[QTextBlock]:
        """Qt sets Markdown's headings tight against the text above. Returns those to list."""
        document = self.page.document()
        blocks = map(document.findBlockByNumber, range(document.blockCount()))
        tasks = [block for block in blocks if block.blockFormat().headingLevel() in _LISTED]
        for task in tasks:
            spaced = task.blockFormat()
            spaced.setTopMargin(3 * GAP)
            QTextCursor(task).setBlockFormat(spaced)
        return tasks

    def _turn_to(self, task: int) -> None:
        place = self.page.document().documentLayout().blockBoundingRect(self._tasks[task])
        self.page.verticalScrollBar().setValue(round(place.top()) - GAP)


def show_guide(window: QWidget) -> None:
    """Open the user guide, or bring it to the front."""
    guide = window.findChild(Guide) or Guide(window)
    guide.show()
    guide.activateWindow()
