"""What the papers say of the office, and what the lists say of each applicant."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QGridLayout, QLineEdit, QListWidget, QListWidgetItem, QPlainTextEdit, QSpinBox, QWidget

from eduamvm_core.base.messages import tr
from eduamvm_core.profiling.profile import Profile
from eduamvm_core.settings.papers import FORMS, SIZES, Papers, Signatory
from eduamvm_gui.dialogs.form import FormDialog
from eduamvm_gui.theme import GAP
from eduamvm_gui.widgets.basic import DropDown, check_box, row, stack, text

_SIGNATURES = 4  # rows on offer; a settings file may hold more
_HEADING_LINES = 4


def _field(value: str, name: str, hint: str = "") -> QLineEdit:
    field = QLineEdit(value, placeholderText=hint)
    field.setAccessibleName(name)
    return field


class PapersDialog(FormDialog):
    """Edits the settings for papers. All but the number and the date are kept for next year too."""

    def __init__(self, parent: QWidget, title: str, profile: Profile, papers: Papers) -> None:
        super().__init__(parent, title)
        self.setMinimumWidth(920)
        self.serves_as = DropDown(FORMS.items(), papers.form, tr("Serves as"))
        self.paper = DropDown(SIZES.items(), papers.size, tr("Paper size"))
        self.heading = QPlainTextEdit("\n".join(papers.heading), tabChangesFocus=True)
        self.heading.setPlaceholderText(tr("The office’s name and address, a line each"))
        self.heading.setFixedHeight((_HEADING_LINES + 1) * self.fontMetrics().lineSpacing())
        by_hand = tr("Leave empty to write it by hand")
        self.subject = _field(papers.subject, tr("Scholarship"), tr("the scholarship and its year"))
        self.number = _field(papers.number, tr("Document number"), by_hand)
        self.town, self.date = _field(papers.town, tr("Town"), tr("Town")), _field(papers.date, tr("Date"), by_hand)
        self.currency = _field(papers.currency, tr("Currency"), tr("printed before each amount, such as Rp or $"))
        self.reserves = QSpinBox(maximum=max(9999, papers.reserves), value=papers.reserves)
        self.form.addRow(tr("Serves as"), self.serves_as)
        self.form.addRow(tr("Paper size"), self.paper)
        self.form.addRow(tr("Office’s heading"), self.heading)
        self.form.addRow(tr("Scholarship"), self.subject)
        self.form.addRow(tr("Document number"), self.number)
        self.form.addRow(tr("Town and date"), row(self.town, self.date))
        self.form.addRow(tr("Currency"), self.currency)
        self.form.addRow(tr("Reserves listed"), self.reserves)
        self.form.addRow(tr("Signed by"), self._signature_rows(papers.signatories))
        self._add_columns(profile, papers)

    def _signature_rows(self, people: tuple[Signatory, ...]) -> QGridLayout:
        grid, names = QGridLayout(), (tr("Position"), tr("Name"), tr("Staff number"))
        grid.setSpacing(GAP // 2)
        self.signatories: list[list[QLineEdit]] = []
        for i, person in enumerate([*people, *[Signatory()] * (_SIGNATURES - len(people))]):
            values = person.role, person.name, person.staff_number
            self.signatories.append([_field(value, name, name) for value, name in zip(values, names, strict=True)])
            for j, field in enumerate(self.signatories[-1]):
                grid.addWidget(field, i, j)
        return grid

    def _add_columns(self, profile: Profile, papers: Papers) -> None:
        self.columns, self.blind = QListWidget(), check_box(tr("Blind review: the identifier only"), papers.blind)
        self.columns.setAccessibleName(tr("Further columns"))
        self.columns.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        offered = [column for j, column in enumerate(profile.columns) if j not in profile.naming.columns]
        self._names = [column.name for column in offered]
        for column in offered:
            item = QListWidgetItem(" ".join(column.label.split()), self.columns)
            item.setCheckState(Qt.CheckState.Checked if column.name in papers.carried else Qt.CheckState.Unchecked)
        self.columns.setDisabled(papers.blind)
        self.blind.toggled.connect(self.columns.setDisabled)
        how = tr(
            "The decision, the ranked list and the request sheet give the identifier, the name, and what you tick."
        )
        self.body.addLayout(stack(text(how), self.columns, self.blind), 1)
        self.body.setStretch(0, 2)

    def value(self) -> Papers:
        people = (Signatory(*(field.text().strip() for field in fields)) for fields in self.signatories)
        ticked = (self.columns.item(i).checkState() == Qt.CheckState.Checked for i in range(len(self._names)))
        return Papers(
            size=self.paper.value,
            form=self.serves_as.value,
            heading=tuple(filter(None, map(str.strip, self.heading.toPlainText().splitlines()))),
            subject=self.subject.text().strip(),
            number=self.number.text().strip(),
            town=self.town.text().strip(),
            date=self.date.text().strip(),
            currency=self.currency.text().strip(),
            signatories=tuple(person for person in people if person != Signatory()),
            reserves=self.reserves.value(),
            carried=tuple(name for name, wanted in zip(self._names, ticked, strict=True) if wanted),
            blind=self.blind.isChecked(),
        )
