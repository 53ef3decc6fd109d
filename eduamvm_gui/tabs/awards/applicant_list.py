"""A list of applicants that can be searched and sorted, and whose highlighted line is the selected applicant."""

from dataclasses import replace

import numpy as np
from PySide6.QtCore import QModelIndex, Qt
from PySide6.QtGui import QPainter, QPaintEvent, QShowEvent

from eduamvm_core.base.messages import msg, tr
from eduamvm_core.dataset.dataset import Dataset
from eduamvm_core.dataset.finding import name_index
from eduamvm_core.reports.award_lists import sort_key
from eduamvm_core.reports.awards import AwardWords
from eduamvm_core.reports.result_table import Lines, ResultTable
from eduamvm_gui.tabs.awards.lists import ListView
from eduamvm_gui.tabs.awards.session import Session


class ApplicantList(ListView):
    """Selecting a line selects its applicant everywhere, and a list that lacks them highlights nobody.

    A position counts the lines of the table that it was given, however they are sorted and whichever are hidden.
    """

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session, self._selection = session, session.document.selection
        self._table, self._sought = ResultTable("", (), ()), ""
        self._sorted: tuple[str, bool] | None = None  # by which heading, and whether descending
        self._positions = self._rows = np.empty(0, int)  # of each line in view
        self._dataset: Dataset | None = None  # whose rows those are: the list may outlast its ranking
        self._words: AwardWords | None = None
        self.selectionModel().currentRowChanged.connect(self._select)
        self.horizontalHeader().sectionClicked.connect(self._sort)

    @property
    def position(self) -> int | None:
        """The position of the highlighted line."""
        line = self.currentIndex().row()
        return int(self._positions[line]) if 0 <= line < len(self._positions) else None

    def go_to(self, position: int | None) -> None:
        """Highlight the line at a position, or else the first in view."""
        line = next(map(int, np.flatnonzero(self._positions == position)), 0)
        self.setCurrentIndex(self.model().index(line, 0))

    def show_table(self, table: ResultTable) -> None:
        """Show a table whose lines are about the applicants that it names."""
        self._table, self._dataset, self._words = table, self._session.ranked, self._session.words
        self._arrange()

    def search(self, typed: str) -> None:
        """Show only the applicants whose name or identifier holds these words."""
        self._sought = typed.strip()
        self._arrange(self.position)

    def showEvent(self, event: QShowEvent) -> None:
        super().showEvent(event)
        self._follow()

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        if self._sought and not self.model().rowCount():
            with QPainter(self.viewport()) as painter:
                nobody = tr("Nobody in this list matches “{typed}”.", typed=self._sought)
                painter.drawText(self.viewport().rect(), Qt.AlignmentFlag.AlignCenter, nobody)

    def _sort(self, column: int) -> None:
        """A heading sorts up, then down, and then gives the list its own order back."""
        if not len(self._table.applicants):
            return
        up, down = ((self._table.headings[column], descending) for descending in (False, True))
        self._sorted = down if self._sorted == up else None if self._sorted == down else up
        self._arrange(self.position)
        if up == self._sorted and not self.horizontalHeader().isSortIndicatorShown():
            self._session.document.failed.emit(msg("This list is too long to sort by {heading}.", heading=up[0]))

    def _arrange(self, keeping: int | None = None) -> None:
        """An applicant may have several lines, so the position to keep highlighted says which."""
        table, words, dataset = self._table, self._words, self._dataset
        rows, key = np.asarray(table.applicants, int), None
        if len(rows) != len(table.rows):  # its lines are about groups or reviewers, and are shown as they are
            self._positions = self._rows = rows
            super().show_table(table)
            return
        positions, header = np.arange(len(rows)), self.horizontalHeader()
        if words and dataset:
            if self._sorted and self._sorted[0] in table.headings:
                column, descending = table.headings.index(self._sorted[0]), self._sorted[1]
                if (key := sort_key(words, dataset, table, column)) is not None:
                    positions = np.argsort(-key if descending else key, kind="stable")
                    header.setSortIndicator(column, Qt.SortOrder(int(descending)))
            if self._sought:
                positions = positions[name_index(dataset).holding(self._sought)[rows[positions]]]
        header.setSortIndicatorShown(key is not None)
        self._positions, self._rows = positions, rows[positions]
        lines = Lines(positions, lambda at: list(table.rows[int(at)]))
        super().show_table(replace(table, rows=lines, applicants=self._rows))
        if keeping is not None and keeping in positions and rows[keeping] == self._selection.row_in(dataset):
            self.go_to(keeping)
        self._follow()

    def _select(self, line: QModelIndex) -> None:
        if self.isVisible() and 0 <= line.row() < len(self._rows):
            self._selection.select(self._dataset, int(self._rows[line.row()]))

    def _follow(self) -> None:
        row, here = self._selection.row_in(self._dataset), self.currentIndex().row()
        lines = np.flatnonzero(self._rows == row).tolist()
        if here not in lines:
            self.setCurrentIndex(self.model().index(lines[0], 0) if lines else QModelIndex())
