"""A question about work that could be lost."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QMessageBox, QWidget

_Role = QMessageBox.ButtonRole


def ask(parent: QWidget, question: str, keep: str, discard: str, neither: str) -> QMessageBox.ButtonRole:
    """Ask whether to keep or discard work, and return the button's role. Enter keeps, and Escape does neither."""
    box = QMessageBox(QMessageBox.Icon.Question, "EDU-AMVM", question, parent=parent)
    box.setTextFormat(Qt.TextFormat.PlainText)
    box.setDefaultButton(box.addButton(keep, _Role.AcceptRole))
    box.addButton(discard, _Role.DestructiveRole)
    box.addButton(neither, _Role.RejectRole)
    box.exec()
    box.deleteLater()
    return box.buttonRole(box.clickedButton())
