"""Say what a column's answers mean, and add answers that nobody has given yet."""

from contextlib import suppress

import numpy as np
from msgspec.structs import replace
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QHeaderView, QLineEdit, QTableWidget, QTableWidgetItem, QWidget

from eduamvm_core.base.messages import figure, tr
from eduamvm_core.base.status import Status
from eduamvm_core.base.table import Column
from eduamvm_core.profiling.profile import ColumnProfile
from eduamvm_core.profiling.typed import commonest_answers, spelled_meaning, typed_meaning
from eduamvm_core.settings import ColumnSettings, Meaning
from eduamvm_gui.dialogs.form import FormDialog
from eduamvm_gui.widgets.basic import text
from eduamvm_gui.widgets.looks import NAMES

TYPED, COUNT, READ_AS, MEANS, UNKNOWN = range(5)
_LISTED = 300


class MeaningsDialog(FormDialog):
    """Lists what was typed in a column, for the user to say what each answer means. No cell is changed."""

    def __init__(self, parent: QWidget, column: ColumnProfile, cells: Column, own: ColumnSettings) -> None:
        super().__init__(parent, tr("What the answers in {column} mean", column=column.label))
        self._column, self._own = column, own
        counts = dict.fromkeys(own.meanings, 0) | commonest_answers(cells, column, _LISTED)
        self._answers = list(counts)
        self.table = QTableWidget(len(counts), 5)
        self.table.setHorizontalHeaderLabels([tr("Typed"), tr("Cells"), tr("Now read as"), tr("Means"), tr("Unknown")])
        self.table.verticalHeader().hide()
        self.table.setWordWrap(False)
        self.table.setMinimumSize(680, 360)
        self.table.horizontalHeader().setSectionResizeMode(TYPED, QHeaderView.ResizeMode.Stretch)
        self.table.setEditTriggers(QTableWidget.EditTrigger.AllEditTriggers)
        for place, (typed, count) in enumerate(counts.items()):
            self._add_line(place, typed, count, _read_as(column, cells, typed))
        for part in (COUNT, READ_AS, UNKNOWN):
            self.table.resizeColumnToContents(part)
        self.levels = QLineEdit("; ".join(own.levels), placeholderText=tr("Separate them with ;"))
        how = tr(
            "Type what an answer stands for, such as 0, or tick it as unknown. The cells in your file do not change."
        )
        self.form.addRow(text(how))
        self.form.addRow(self.table)
        if column.kind.has_levels:
            self.form.addRow(tr("Other possible answers"), self.levels)

    def value(self) -> ColumnSettings:
        meanings: dict[str, Meaning] = {}
        for place, typed in enumerate(self._answers):
            means, unknown = self.table.item(place, MEANS), self.table.item(place, UNKNOWN)
            if unknown and unknown.checkState() == Qt.CheckState.Checked:
                meanings[typed] = None
            elif means and means.text().strip():
                meanings[typed] = typed_meaning(self._column, means.text())
        levels = tuple(filter(None, map(str.strip, self.levels.text().split(";"))))
        return replace(self._own, meanings=meanings, levels=levels)

    def _add_line(self, place: int, typed: str, count: int, read_as: str) -> None:
        meaning = self._own.meanings.get(typed, "")
        words = typed or tr("(blank)"), figure(count), read_as, spelled_meaning(self._column, meaning), ""
        items = [QTableWidgetItem(each) for each in words]
        for part in (TYPED, COUNT, READ_AS, UNKNOWN):
            items[part].setFlags(Qt.ItemFlag.ItemIsEnabled)
        if typed:
            items[UNKNOWN].setFlags(Qt.ItemFlag.ItemIsEnabled | Qt.ItemFlag.ItemIsUserCheckable)
            items[UNKNOWN].setCheckState(Qt.CheckState.Checked if meaning is None else Qt.CheckState.Unchecked)
        for part, item in enumerate(items):
            self.table.setItem(place, part, item)


def _read_as(column: ColumnProfile, cells: Column, typed: str) -> str:
    """Say what the program makes of the first cell that holds this answer."""
    if typed:
        holds = np.isin(cells.text_codes, np.flatnonzero(cells.texts == typed))
        with suppress(ValueError):
            holds |= cells.numbers == float(typed)
    else:
        holds = (cells.text_codes < 0) & np.isnan(cells.numbers)
    rows = np.flatnonzero(holds & (column.states != Status.LEFT_OUT))
    if not len(rows):
        return ""
    status, value = Status(column.states[rows[0]]), float(column.values[rows[0]])
    return str(NAMES.get(status, "")) if np.isnan(value) else column.reading.show(value)
