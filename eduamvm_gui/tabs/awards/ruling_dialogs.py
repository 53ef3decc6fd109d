"""Ask for the reason of a decision on an applicant, and for that of reopening a round."""

from PySide6.QtWidgets import QDialogButtonBox, QLineEdit, QWidget

from eduamvm_core.base.errors import UserError
from eduamvm_core.base.messages import msg, tr
from eduamvm_core.base.rulings import RULING_WORDS, Ruling, RulingKind
from eduamvm_core.dataset.corrections import rows_of
from eduamvm_core.round.ruling import fund_names, ruling_on
from eduamvm_gui.dialogs.form import FormDialog
from eduamvm_gui.document import Document
from eduamvm_gui.widgets.basic import DropDown, text


def record(document: Document, applicant: int, ruling: Ruling | None) -> None:
    """Record a ruling on an applicant of the roster as one undoable step, or raise a `UserError`."""
    row = rows_of([applicant], document.now.dataset.applicants).get(applicant)
    if row is None:
        raise UserError(msg("This applicant is no longer in the table."))
    change = ruling_on(document.now, row, ruling, document.corrections)
    document.revise(change.step, corrections=change.corrections)


class RulingDialog(FormDialog):
    """Names the applicant and the decision, and records it on OK."""

    def __init__(self, parent: QWidget, document: Document, row: int, kind: RulingKind) -> None:
        super().__init__(parent, str(RULING_WORDS[kind]))
        now, chosen = document.now, kind is RulingKind.CHOSEN
        self._document, self._applicant, self._kind = document, int(now.dataset.applicants[row]), kind
        self.reason = QLineEdit(placeholderText=tr("Required") if chosen else tr("Optional"))
        self.fund = DropDown((name, name) for name in fund_names(now)) if chosen and fund_names(now) else None
        self.form.addRow(text(f"{RULING_WORDS[kind]}: {now.dataset.identity.label(row)}", "strong"))
        if chosen:
            effect = tr("They get an award whatever their rank, which leaves one fewer for the others.")
        else:
            effect = tr("They get no award. If they held one, the first reserve moves up.")
        self.form.addRow(text(effect, "muted"))
        if self.fund:
            self.form.addRow(tr("Fund"), self.fund)
        self.form.addRow(tr("Reason"), self.reason)
        self.buttons.button(QDialogButtonBox.StandardButton.Ok).setText(tr("Record it"))
        self.reason.setFocus()

    def value(self) -> None:
        ruling = Ruling(self._kind, self.reason.text(), self.fund.value if self.fund else "")
        record(self._document, self._applicant, ruling)


class ReopenDialog(FormDialog):
    """Reopens the round on OK."""

    def __init__(self, parent: QWidget, document: Document) -> None:
        super().__init__(parent, tr("Reopen the round"))
        self._document, self.reason = document, QLineEdit(placeholderText=tr("Required"))
        self.form.addRow(text(tr("The history will say who reopened the round, when and why.")))
        self.form.addRow(tr("Reason"), self.reason)
        self.buttons.button(QDialogButtonBox.StandardButton.Ok).setText(tr("Reopen the round"))
        self.reason.setFocus()

    def value(self) -> None:
        self._document.reopen_round(self.reason.text())
