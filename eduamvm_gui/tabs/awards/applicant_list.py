"""A list of applicants whose highlighted line is the window's selected applicant."""

import numpy as np
from PySide6.QtCore import QModelIndex
from PySide6.QtGui import QShowEvent

from eduamvm_core.dataset.dataset import Dataset
from eduamvm_core.reports.result_table import ResultTable
from eduamvm_gui.tabs.awards.lists import ListView
from eduamvm_gui.tabs.awards.session import Session


class ApplicantList(ListView):
    """Selecting a line selects its applicant everywhere, and a list that lacks them highlights nobody."""

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session, self._selection = session, session.document.selection
        self._rows = np.empty(0, int)
        self._dataset: Dataset | None = None  # whose rows those are: the list may outlast its ranking
        self.selectionModel().currentRowChanged.connect(self._select)

    def show_table(self, table: ResultTable) -> None:
        """Show a table whose lines are about the applicants that it names."""
        self._rows, self._dataset = np.asarray(table.applicants, int), self._session.ranked
        super().show_table(table)
        self._follow()

    def showEvent(self, event: QShowEvent) -> None:
        super().showEvent(event)
        self._follow()

    def _select(self, line: QModelIndex) -> None:
        if self.isVisible() and 0 <= line.row() < len(self._rows):
            self._selection.select(self._dataset, int(self._rows[line.row()]))

    def _follow(self) -> None:
        row, here = self._selection.row_in(self._dataset), self.currentIndex().row()
        lines = np.flatnonzero(self._rows == row).tolist()
        if here not in lines:
            self.setCurrentIndex(self.model().index(lines[0], 0) if lines else QModelIndex())
