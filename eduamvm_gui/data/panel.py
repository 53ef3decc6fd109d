"""Make one score out of several reviewers' columns, and show how each reviewer leans."""

from functools import partial

import numpy as np
from msgspec import structs
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QDialogButtonBox, QLineEdit, QListWidget, QListWidgetItem, QWidget

from eduamvm_core.base.errors import UserError
from eduamvm_core.base.messages import msg, tr
from eduamvm_core.dataset.derived import check_name_is_free
from eduamvm_core.dataset.panel import fit_panel
from eduamvm_core.profiling.levels import level_key
from eduamvm_core.profiling.panels import proposed_panel
from eduamvm_core.profiling.typed import column_named
from eduamvm_core.reports.panel import lean_table, score_table
from eduamvm_core.results.round import Round
from eduamvm_core.settings import Panel, Settings
from eduamvm_core.settings.renaming import with_headings
from eduamvm_gui.dialogs.form import FormDialog
from eduamvm_gui.document import Document
from eduamvm_gui.tabs.awards.lists import ListView
from eduamvm_gui.widgets.basic import DropDown, stack, text

_HEADING = Qt.ItemDataRole.UserRole


def edit_panel(window: QWidget, document: Document) -> None:
    """Open the dialog that adds, changes or removes a panel."""
    dialog = PanelDialog(window, document.now)
    dialog.chosen.connect(partial(document.revise, msg("Change the panel of reviewers")))
    dialog.open()


class PanelDialog(FormDialog):
    """Hands back the settings with the panel as it was ticked."""

    def __init__(self, parent: QWidget, now: Round) -> None:
        super().__init__(parent, tr("Panel of reviewers"))
        self._now, self._removing = now, False
        self.which = DropDown([*((panel, panel.name) for panel in now.settings.panels), (None, tr("A new panel"))])
        self.which.setCurrentIndex(0)
        self.name, self.columns = QLineEdit(), QListWidget()
        self.columns.setAccessibleName(tr("Reviewers’ columns"))
        self.columns.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.columns.setFixedWidth(280)
        for column in now.profile.columns:
            if column.kind.is_numeric and not column.derived_from:
                QListWidgetItem(" ".join(column.label.split()), self.columns).setData(_HEADING, column.name)
        self.form.addRow(tr("Panel"), self.which)
        self.form.setRowVisible(self.which, bool(now.settings.panels))
        self.form.addRow(tr("Name of the score"), self.name)
        self.form.addRow(self.columns)
        self.summary, self.caution, self.leans, self.scores = text(role="strong"), text(), ListView(), ListView()
        self.body.addLayout(stack(self.summary, self.caution, self.leans, self.scores), 1)
        self.remove = self.buttons.addButton(tr("Remove the panel"), QDialogButtonBox.ButtonRole.ActionRole)
        self.remove.clicked.connect(self._remove)
        self.resize(980, 560)
        self._choose()
        self.which.activated.connect(self._choose)
        self.columns.itemChanged.connect(self._preview)

    def value(self) -> Settings:
        settings, stored = self._now.settings, self.which.value
        others = structs.replace(settings, panels=tuple(each for each in settings.panels if each != stored))
        if self._removing:
            return others
        if not (panel := self._ticked()).name:
            raise UserError(msg("Give the score a name."))
        fit_panel(self._now.profile, panel)
        if not stored or level_key(panel.name) != level_key(stored.name):
            check_name_is_free(self._now.profile, panel.name)
        return with_headings(others, {stored.name: panel.name} if stored else {}).with_panel(panel)

    def _items(self) -> list[QListWidgetItem]:
        return [self.columns.item(i) for i in range(self.columns.count())]

    def _ticked(self) -> Panel:
        ticked = (item.data(_HEADING) for item in self._items() if item.checkState() == Qt.CheckState.Checked)
        return Panel(self.name.text().strip(), tuple(ticked))

    def _choose(self) -> None:
        panel = self.which.value or proposed_panel(self._now.profile.columns, self._now.settings)
        self.name.setText(panel.name)
        self.remove.setVisible(self.which.value is not None)
        profile = self._now.profile
        headings = {profile.columns[column_named(profile, name)].name for name in panel.columns}
        self.columns.blockSignals(True)
        for item in self._items():
            is_in = item.data(_HEADING) in headings
            item.setCheckState(Qt.CheckState.Checked if is_in else Qt.CheckState.Unchecked)
            if is_in:
                self.columns.scrollToItem(item)
        self.columns.blockSignals(False)
        self._preview()

    def _preview(self) -> None:
        panel, dataset = self._ticked(), self._now.dataset
        for part in (self.caution, self.leans, self.scores):
            part.setVisible(len(panel.columns) > 1)
        if len(panel.columns) < 2:
            self.summary.setText(tr("Tick the column of each reviewer."))
            return
        fit = fit_panel(dataset.profile, panel)
        table = lean_table(dataset.profile, fit)
        self.summary.setText(table.title)
        self.caution.setText(table.caption)
        self.caution.setVisible(bool(table.caption))
        self.leans.show_table(table)
        best_first = np.argsort(-fit.scores, kind="stable")[: np.count_nonzero(fit.readings)]
        self.scores.show_table(score_table(dataset.identity, fit, best_first))

    def _remove(self) -> None:
        self._removing = True
        self.accept()
