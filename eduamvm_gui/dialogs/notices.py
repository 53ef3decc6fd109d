"""The licences of the libraries that a download carries."""

from PySide6.QtGui import QFontDatabase
from PySide6.QtWidgets import QDialog, QPlainTextEdit, QWidget

from eduamvm_core.base.messages import tr
from eduamvm_core.base.resources import RESOURCES
from eduamvm_gui.theme import GAP
from eduamvm_gui.widgets.basic import row

NOTICES = RESOURCES / "third-party-notices.txt"  # build.spec adds it. A checkout or a wheel carries no libraries


class Notices(QDialog):
    """Shows the licences of the libraries that a download carries."""

    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent)
        self.setWindowTitle(tr("Third-party licences"))
        self.page = QPlainTextEdit(NOTICES.read_text("utf-8"), readOnly=True)
        self.page.setAccessibleName(self.windowTitle())
        self.page.setFont(QFontDatabase.systemFont(QFontDatabase.SystemFont.FixedFont))
        self.setLayout(row(self.page, margin=GAP))
        self.resize(1060, 640)


def show_notices(window: QWidget) -> None:
    """Open the third-party licences."""
    (window.findChild(Notices) or Notices(window)).show()
