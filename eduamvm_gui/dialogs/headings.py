"""Say which of this file's columns are the ones that saved settings know by other headings."""

from PySide6.QtWidgets import QWidget

from eduamvm_core.base.errors import UserError
from eduamvm_core.base.messages import msg, tr
from eduamvm_core.round.headings import LostHeadings
from eduamvm_gui.dialogs.form import FormDialog
from eduamvm_gui.widgets.basic import DropDown, scrolling, stack, text


class HeadingsDialog(FormDialog):
    """Hands back the new heading of each old one that has one."""

    def __init__(self, parent: QWidget, lost: LostHeadings) -> None:
        super().__init__(parent, tr("Which column is which?"))
        options = [(None, tr("Not in this file")), *((name, " ".join(name.split())) for name in lost.free)]
        self.choices = {old: DropDown(options, likely, old) for old, likely in lost.likely.items()}
        pairs = stack()
        for old, choice in self.choices.items():
            choice.setMinimumContentsLength(20)
            choice.setSizeAdjustPolicy(DropDown.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
            pairs.addLayout(stack(text(" ".join(old.split()), "strong"), choice, gap=2))
        pairs.addStretch(1)
        page = QWidget()
        page.setLayout(pairs)
        how = tr("The saved settings name headings that this file lacks. Check the column proposed for each.")
        self.form.addRow(text(how))
        self.form.addRow(scrolling(page))
        self.form.addRow(text(tr("If another file brought a column, leave it out here and join this year’s."), "muted"))
        self.resize(680, min(200 + 70 * len(self.choices), 560))

    def value(self) -> dict[str, str]:
        headings = {old: choice.value for old, choice in self.choices.items() if choice.value}
        chosen = list(headings.values())
        if twice := next((new for new in chosen if chosen.count(new) > 1), None):
            raise UserError(msg("{column} is chosen twice.", column=twice))
        return headings
