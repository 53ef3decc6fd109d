"""Make one score out of several reviewers' columns, and show how each reviewer leans."""

from PySide6.QtWidgets import QWidget

from eduamvm_gui.document import Document


def edit_panel(window: QWidget, document: Document) -> None:
    """Open the dialog for the round's panel."""
