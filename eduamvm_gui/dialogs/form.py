"""What the dialogs share: a form, a place for a complaint, and a value handed back only when it is valid."""

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QDialog, QDialogButtonBox, QFormLayout, QWidget

from eduamvm_core.base.errors import UserError
from eduamvm_gui.theme import GAP
from eduamvm_gui.widgets.banner import Banner
from eduamvm_gui.widgets.basic import row, stack


class FormDialog(QDialog):
    """A form that emits its `value` as `chosen` on OK, or stays open and says why the value is not valid."""

    chosen = Signal(object)

    def __init__(self, parent: QWidget, title: str) -> None:
        super().__init__(parent)
        self.setWindowTitle(title)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.setMinimumWidth(480)
        self.form, self.banner = QFormLayout(verticalSpacing=GAP, horizontalSpacing=2 * GAP), Banner()
        self.body = row(self.form, gap=2 * GAP)
        self.buttons = QDialogButtonBox(QDialogButtonBox.StandardButton.Ok | QDialogButtonBox.StandardButton.Cancel)
        self.buttons.accepted.connect(self.accept)
        self.buttons.rejected.connect(self.reject)
        self.setLayout(stack(self.body, self.banner, self.buttons, gap=GAP + 4, margin=2 * GAP))

    def value(self) -> object:
        """Return what the form holds, or raise a `UserError` that says what is wrong with it."""
        raise NotImplementedError

    def accept(self) -> None:
        try:
            value = self.value()
        except UserError as error:
            self.banner.warn(error.message)
        else:
            super().accept()
            self.chosen.emit(value)
