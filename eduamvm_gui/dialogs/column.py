"""Correct how one column is read."""

from msgspec.structs import replace
from PySide6.QtWidgets import QLineEdit, QListWidget, QWidget

from eduamvm_core.base.messages import tr
from eduamvm_core.base.numerals import NumberStyle
from eduamvm_core.profiling.levels import MOST_BANDS
from eduamvm_core.profiling.profile import ColumnProfile
from eduamvm_core.profiling.typed import typed_number
from eduamvm_core.settings import ColumnSettings, Kind
from eduamvm_core.settings.terms import term, title
from eduamvm_gui.dialogs.form import FormDialog
from eduamvm_gui.widgets.basic import DropDown, check_box, row, text


def decimal_choice(chosen: str | None) -> DropDown:
    """Make the drop-down that chooses a decimal mark."""
    return DropDown([(None, tr("Automatic")), (".", "1,234.56"), (",", "1.234,56")], chosen, tr("Number style"))


class ColumnDialog(FormDialog):
    """Edits one column's kind, order, bounds and ways of being blank."""

    def __init__(self, parent: QWidget, column: ColumnProfile, own: ColumnSettings) -> None:
        super().__init__(parent, column.label)
        self._column, self._own = column, own
        automatic = tr("Automatic") if own.kind else tr("Automatic: {kind}", kind=term(column.kind))
        self.kind = DropDown([(None, automatic), *((k, title(k)) for k in Kind if k is not Kind.EMPTY)], own.kind)
        self.order = QListWidget()
        self.order.setDragDropMode(QListWidget.DragDropMode.InternalMove)
        self.order.addItems([level.label for level in column.reading.levels[: MOST_BANDS + 1]])
        self.order.setMaximumHeight(150)
        self.decimal = decimal_choice(own.decimal)
        self.least, self.most = (
            QLineEdit(self._spelled(bound), placeholderText=tr("No limit")) for bound in (own.lower, own.upper)
        )
        self.own_markers = check_box(tr("Only these:"), own.blank_markers is not None)
        self.markers = QLineEdit("; ".join(own.blank_markers or ()), placeholderText="-; N/A; 999")
        self.markers.textEdited.connect(lambda: self.own_markers.setChecked(True))
        self.dashes = DropDown([(None, tr("Automatic")), ("blank", tr("Blank")), ("nil", tr("Zero"))], own.dashes)
        self.suspects = DropDown(
            [
                ("flag", tr("Flag and leave as typed")),
                ("blank", tr("Treat as blanks")),
                ("accept", tr("Accept as correct")),
            ],
            own.suspects,
        )
        self.merge = check_box(tr("Answers that differ in capitals or spaces are the same"), own.merge_spellings)
        self.applies = check_box(tr("It applies to everyone, so fill every blank"), own.always_applies)
        self.relations = check_box(tr("Keep to relations such as a total and its parts"), own.use_relations)
        self.sensitive = check_box(tr("Sensitive: never guessed, nor used to guess"), column.sensitive)

        self._bounds = row(self.least, text(tr("to"), wrap=False), self.most)
        self.form.addRow(tr("Kind"), self.kind)
        self.form.addRow(tr("Lowest first\n(drag to reorder)"), self.order)
        self.form.addRow(tr("Number style"), self.decimal)
        self.form.addRow(tr("Possible values"), self._bounds)
        self.form.addRow(tr("Texts that mean blank"), row(self.own_markers, self.markers))
        self.form.addRow(tr("A dash means"), self.dashes)
        self.form.addRow(tr("Codes and mistakes"), self.suspects)
        for box in (self.merge, self.relations, self.applies, self.sensitive):
            self.form.addRow(box)
        self.kind.currentIndexChanged.connect(self._show_what_applies)
        self._show_what_applies()

    def value(self) -> ColumnSettings:
        order = tuple(self.order.item(place).text() for place in range(self.order.count()))
        moved = order != tuple(level.label for level in self._column.reading.levels[: len(order)])
        markers = tuple(filter(None, map(str.strip, self.markers.text().split(";"))))
        sensitive = self.sensitive.isChecked()
        return replace(
            self._own,
            kind=self.kind.value,
            order=(order if moved else self._own.order) if self._kind is Kind.ORDERED else None,
            decimal=self.decimal.value,
            lower=self._number(self.least),
            upper=self._number(self.most),
            blank_markers=markers if self.own_markers.isChecked() else None,
            dashes=self.dashes.value,
            suspects=self.suspects.value,
            merge_spellings=self.merge.isChecked(),
            always_applies=self.applies.isChecked(),
            use_relations=self.relations.isChecked(),
            sensitive=self._own.sensitive if sensitive == self._column.sensitive else sensitive,
        )

    @property
    def _kind(self) -> Kind:
        return Kind(self.kind.value or self._column.kind)

    def _show_what_applies(self) -> None:
        self.form.setRowVisible(self.order, self._kind is Kind.ORDERED and 1 < self.order.count() <= MOST_BANDS)
        self.form.setRowVisible(self.merge, self._kind.has_levels)
        self.form.setRowVisible(self._bounds, self._kind.is_numeric)
        for field in (self.decimal, self.dashes, self.relations):
            self.form.setRowVisible(field, self._kind.is_numeric)
        self.adjustSize()

    def _spelled(self, bound: float | None) -> str:
        reading = self._column.reading
        return "" if bound is None else NumberStyle(reading.typed_decimal or ".").spell(bound / reading.text_scale)

    def _number(self, field: QLineEdit) -> float | None:
        return typed_number(self._column, field.text()) if field.text().strip() else None
