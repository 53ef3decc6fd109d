"""Choose the columns that say who an applicant is."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QListWidget, QListWidgetItem, QWidget

from eduamvm_core.base.messages import tr
from eduamvm_core.profiling.profile import Profile
from eduamvm_gui.dialogs.form import FormDialog
from eduamvm_gui.widgets.basic import text


class NamingDialog(FormDialog):
    """Chooses the columns that name an applicant. None ticked leaves the choice to the program."""

    def __init__(self, parent: QWidget, profile: Profile) -> None:
        super().__init__(parent, tr("Who is who"))
        self._profile, self.list = profile, QListWidget()
        self.list.setAccessibleName(tr("Columns"))
        self.list.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        for j, column in enumerate(profile.columns):
            item = QListWidgetItem(" ".join(column.label.split()), self.list)
            item.setCheckState(Qt.CheckState.Checked if j in profile.naming.columns else Qt.CheckState.Unchecked)
        how = tr(
            "Tick the identifier and the name. They name each applicant on lists, and find them again in request "
            "sheets and newer exports."
        )
        self.form.addRow(text(how))
        self.form.addRow(self.list)

    def value(self) -> tuple[str, ...]:
        columns = enumerate(self._profile.columns)
        return tuple(column.name for j, column in columns if self.list.item(j).checkState() == Qt.CheckState.Checked)
