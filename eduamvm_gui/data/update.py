"""Show what a newer export would change before it does, and offer to join a file that is another table."""

from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QDialogButtonBox, QPlainTextEdit, QWidget

from eduamvm_core.base.messages import Message, tr
from eduamvm_core.results.round import Round
from eduamvm_core.round.newer_export import Updated
from eduamvm_gui.data.join import join_a_file
from eduamvm_gui.dialogs.form import FormDialog
from eduamvm_gui.document import Document
from eduamvm_gui.widgets.basic import button, stack, text


def update_from(window: QWidget, document: Document, path: Path, any_table: bool = False) -> None:
    """Work an update out, and ask whether to apply it."""
    before = document.now
    document.preview_update(path, any_table, lambda found: UpdateDialog(window, document, before, path, found).open())


class UpdateDialog(FormDialog):
    """`found` is the updated round, or why the file is no newer export."""

    def __init__(
        self, window: QWidget, document: Document, before: Round, path: Path, found: Updated | Message
    ) -> None:
        super().__init__(window, tr("Update from {file}", file=path.name))
        self.proceed = self.buttons.button(QDialogButtonBox.StandardButton.Ok)
        join = partial(join_a_file, window, document, path)
        if isinstance(found, Updated):
            self.summary, self.details = (
                text(found.summary, "strong"),
                QPlainTextEdit(readOnly=True, tabChangesFocus=True),
            )
            self.details.setAccessibleName(tr("Details"))
            self.details.setPlainText("\n".join(map(str, found.round.history[-1].details[1:])))
            self.body.addLayout(stack(self.summary, self.details), 1)
            self.proceed.setText(tr("Update"))
            self.chosen.connect(lambda _: document.update_to(before, found))
            self.other, instead = button(tr("Join it instead…"), self.reject), join
            self.resize(860, 520)
        else:
            self.summary = text(found)
            self.body.addWidget(self.summary, 1)
            self.proceed.setText(tr("Join it…"))
            self.chosen.connect(lambda _: join())
            self.other = button(tr("Replace the table with it…"), self.reject)
            instead = partial(update_from, window, document, path, any_table=True)
        self.other.clicked.connect(lambda: instead())
        self.buttons.addButton(self.other, QDialogButtonBox.ButtonRole.ResetRole)
        self.proceed.setFocus()

    def value(self) -> None:
        return None
