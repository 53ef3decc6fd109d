"""Tables of results."""

from collections.abc import Sequence

from PySide6.QtCore import QAbstractTableModel, QModelIndex, QPersistentModelIndex, Qt
from PySide6.QtWidgets import QFrame, QHeaderView, QListWidget, QTableView

from eduamvm_core.base.messages import tr
from eduamvm_core.reports.result_table import ResultTable
from eduamvm_gui.theme import GAP
from eduamvm_gui.widgets.basic import row, stack, text, tip, with_role

Index = QModelIndex | QPersistentModelIndex
NO_PARENT = QModelIndex()
LEFT = Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter
RIGHT = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter
_Role = Qt.ItemDataRole


class _Model(QAbstractTableModel):
    table = ResultTable("", (), ())

    def rowCount(self, parent: Index = NO_PARENT) -> int:
        return len(self.table.rows)

    def columnCount(self, parent: Index = NO_PARENT) -> int:
        return len(self.table.headings)

    def data(self, index: Index, role: int = _Role.DisplayRole) -> object:
        if role == _Role.TextAlignmentRole:
            return LEFT if index.column() < self.table.text_columns else RIGHT
        return self.table.rows[index.row()][index.column()] if role == _Role.DisplayRole else None

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = _Role.DisplayRole) -> object:
        if orientation != Qt.Orientation.Horizontal:
            return section + 1 if role == _Role.DisplayRole else None
        heading = self.table.headings[section]
        if role == _Role.ToolTipRole and heading in self.table.explanations:
            return tip(self.table.explanations[heading])
        if role == _Role.TextAlignmentRole:
            return LEFT if section < self.table.text_columns else RIGHT
        return heading.replace(", ", ",\n") if role == _Role.DisplayRole else None


class ResultTableView(QTableView):
    """A read-only grid for a `ResultTable`."""

    def __init__(self) -> None:
        super().__init__(wordWrap=False, showGrid=False)
        self.setTabKeyNavigation(False)
        self._model = _Model(self)
        self.setModel(self._model)
        self.setSelectionBehavior(QTableView.SelectionBehavior.SelectRows)
        self.setSelectionMode(QTableView.SelectionMode.SingleSelection)
        self.setHorizontalScrollMode(QTableView.ScrollMode.ScrollPerPixel)
        self.verticalHeader().hide()
        self.verticalHeader().setDefaultSectionSize(self.fontMetrics().height() + GAP)
        self.horizontalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Interactive)
        self.horizontalHeader().setResizeContentsPrecision(100)
        self.horizontalHeader().setHighlightSections(False)

    def show_table(self, table: ResultTable) -> None:
        """Show a table, with its columns as wide as their contents."""
        self._model.beginResetModel()
        self._model.table = table
        self._model.endResetModel()
        self.setAccessibleName(table.title)
        self.resizeColumnsToContents()

    def pad_columns(self, pixels: int) -> None:
        """Widen every column, for a small table that has room to spare."""
        for j in range(self._model.columnCount()):
            self.setColumnWidth(j, self.columnWidth(j) + pixels)

    def fit_rows(self, most: int) -> None:
        """Be as high as the rows, up to `most` of them, with room for a scroll bar."""
        rows = min(self._model.rowCount(), most) * self.verticalHeader().defaultSectionSize()
        self.setFixedHeight(rows + self.horizontalHeader().sizeHint().height() + 2 * GAP)


class TableBrowser(QFrame):
    """A list of tables, and the chosen one with its caption."""

    def __init__(self, height: int | None = 310) -> None:
        super().__init__()
        self._tables: Sequence[ResultTable] = ()
        self.titles, self.view, self._caption = QListWidget(), ResultTableView(), text(role="muted")
        self.titles.setWordWrap(True)
        self.titles.setAccessibleName(tr("Tables"))
        self.titles.setFixedWidth(360)
        self.titles.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.titles.currentRowChanged.connect(self._show)
        self.setLayout(row(self.titles, stack(self.view, self._caption), margin=GAP))
        if height:
            self.setFixedHeight(height)
        with_role(self, "card")

    def show_tables(self, tables: Sequence[ResultTable]) -> None:
        """List these tables, keeping the same place in the list selected."""
        chosen, self._tables = self.titles.currentRow(), tables
        self.titles.clear()
        self.view.show_table(_Model.table)
        self.titles.addItems([table.title for table in tables])
        self.titles.setCurrentRow(chosen if 0 <= chosen < len(tables) else 0)

    def _show(self, place: int) -> None:
        if 0 <= place < len(self._tables):
            self.view.show_table(self._tables[place])
            self._caption.setText(self._tables[place].caption)
            self._caption.setVisible(bool(self._tables[place].caption))
