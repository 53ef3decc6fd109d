"""A table of results whose columns share out the spare width, since its cells are sentences that must not touch."""

from PySide6.QtCore import QSize
from PySide6.QtGui import QResizeEvent

from eduamvm_core.reports.result_table import ResultTable
from eduamvm_gui.theme import GAP
from eduamvm_gui.widgets.figures import ResultTableView


class ListView(ResultTableView):
    """A result table that takes the width it is given."""

    def __init__(self) -> None:
        super().__init__()
        self._widths: list[int] = []

    def sizeHint(self) -> QSize:
        return self.minimumSizeHint()  # it scrolls by itself, so it must not make the page scroll

    def show_table(self, table: ResultTable) -> None:
        super().show_table(table)
        self._widths = [self.columnWidth(column) for column in range(len(table.headings))]
        self._spread()

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._spread()

    def _spread(self) -> None:
        spare = self.viewport().width() - sum(self._widths)
        for column, width in enumerate(self._widths):
            self.setColumnWidth(column, width + max(spare // len(self._widths), GAP // 2))
