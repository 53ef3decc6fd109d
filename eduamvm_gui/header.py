"""Open, Fill and Save, with the next step stressed, and one sentence on where things stand."""

from PySide6.QtCore import QEvent, QSize
from PySide6.QtWidgets import QWidget

from eduamvm_core.base.messages import tr
from eduamvm_core.reports.summary import fill_summary, gaps_summary
from eduamvm_gui import theme
from eduamvm_gui.document import Document
from eduamvm_gui.menus import Menus
from eduamvm_gui.widgets.activity import Activity
from eduamvm_gui.widgets.basic import OneLine, button, row, with_role


class Header(QWidget):
    """The Open, Fill and Save buttons, with a sentence on the blanks and any work in progress."""

    def __init__(self, document: Document, menus: Menus) -> None:
        super().__init__()
        self._document, self._look = document, object()
        self._actions = {"open": menus.open, "fill": menus.fill, "save": menus.save}
        names = {"open": tr("Open"), "fill": tr("Fill"), "save": tr("Save")}
        self.buttons = {step: button(f" {names[step]}", action.trigger) for step, action in self._actions.items()}
        for each in self.buttons.values():
            each.setIconSize(QSize(20, 20))
        self.standing, self.activity = OneLine(role="strong"), Activity(document.jobs)
        self.standing.setContentsMargins(theme.GAP, 0, 0, 0)
        self.setLayout(row(*self.buttons.values(), self.standing, self.activity))

    def refresh(self) -> None:
        """Bring the buttons and the sentence up to date, and stress the next step."""
        dataset, fills = self._document.dataset, self._document.fills
        for step, each in self.buttons.items():
            each.setEnabled(self._actions[step].isEnabled())
            each.setVisible(dataset is not None)
        next_step = "save" if self._document.has_unsaved_cells and fills else "fill"
        look = (dataset, fills, next_step, theme.current(), self.buttons[next_step].isEnabled())
        if look == self._look:
            return
        self._look, palette = look, theme.current()
        for step, each in self.buttons.items():
            stressed = step == next_step and each.isEnabled()
            with_role(each, "primary" * stressed).setIcon(
                theme.icon(step, palette.on_accent if stressed else palette.text)
            )
        if dataset:
            self.standing.setText(str(fill_summary(dataset.profile, fills) if fills else gaps_summary(dataset.profile)))

    def changeEvent(self, event: QEvent) -> None:
        if event.type() == QEvent.Type.StyleChange:
            self.refresh()
