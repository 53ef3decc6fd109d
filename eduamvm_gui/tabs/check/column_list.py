"""The one list of which columns are estimated and which are learned from, with the means to say more about each."""

from collections.abc import Callable, Mapping

from msgspec.structs import asdict, replace
from PySide6.QtCore import QAbstractTableModel, Qt
from PySide6.QtWidgets import QHeaderView, QTableView, QWidget

from eduamvm_core.base.errors import UserError
from eduamvm_core.base.messages import msg, tr
from eduamvm_core.base.shortening import short_labels
from eduamvm_core.profiling.profile import ColumnProfile
from eduamvm_core.round.actions import estimating, learning_from, shortening
from eduamvm_gui.dialogs.meanings import MeaningsDialog
from eduamvm_gui.dialogs.naming import NamingDialog
from eduamvm_gui.document import Document
from eduamvm_gui.theme import GAP
from eduamvm_gui.widgets.basic import button, stack, text, tip
from eduamvm_gui.widgets.figures import LEFT, NO_PARENT, Index
from eduamvm_gui.widgets.flow import FlowLayout

NAME, ESTIMATED, LEARNED = range(3)
_LETTERS = range(60, 19, -4)  # of a name, from what a wide list holds to what still says something
_Role, _Flag = Qt.ItemDataRole, Qt.ItemFlag


class _Model(QAbstractTableModel):
    """A row for each of the table's columns."""

    def __init__(self, document: Document) -> None:
        super().__init__(document)
        self._document = document
        self.columns: tuple[ColumnProfile, ...] = ()
        self._labels: list[str] = []
        self._fits: Callable[[str], bool] = bool
        self._awaited: dict[tuple[int, int], bool] = {}  # ticks that show while their effect is being worked out
        self._headings = tr("Column"), tr("Estimated"), tr("Learned from")
        document.changed.connect(self._follow)

    def rowCount(self, parent: Index = NO_PARENT) -> int:
        return len(self.columns)

    def columnCount(self, parent: Index = NO_PARENT) -> int:
        return len(self._headings)

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = _Role.DisplayRole) -> object:
        if orientation != Qt.Orientation.Horizontal:
            return None
        if role == _Role.ToolTipRole:
            return {
                ESTIMATED: tip(tr("Fill writes estimates into this column’s blanks.")),
                LEARNED: tip(tr("This column helps to estimate the blanks in other columns.")),
            }.get(section)
        return {_Role.DisplayRole: self._headings[section], _Role.TextAlignmentRole: LEFT}.get(_Role(role))

    def flags(self, index: Index) -> Qt.ItemFlag:
        usual = _Flag.ItemIsEnabled | _Flag.ItemIsSelectable
        if index.column() == NAME:
            return usual | _Flag.ItemIsEditable
        return usual | _Flag.ItemIsUserCheckable if self.columns[index.row()].could_be_used else usual

    def data(self, index: Index, role: int = _Role.DisplayRole) -> object:
        column = self.columns[index.row()]
        if index.column() == NAME:
            if role == _Role.ToolTipRole:
                return tip(column.name)
            if role == _Role.EditRole:
                return " ".join(column.label.split())
            return self._labels[index.row()] if role == _Role.DisplayRole else None
        if role == _Role.CheckStateRole and column.could_be_used:
            ticked = column.estimated if index.column() == ESTIMATED else column.learned_from
            ticked = self._awaited.get((index.row(), index.column()), ticked)
            return Qt.CheckState.Checked if ticked else Qt.CheckState.Unchecked
        return "–" if role == _Role.DisplayRole and not column.could_be_used else None

    def setData(self, index: Index, value: object, role: int = _Role.EditRole) -> bool:
        column, ticked = self.columns[index.row()], value in (Qt.CheckState.Checked, Qt.CheckState.Checked.value)
        if index.column() == NAME:
            try:
                self.change(column, shortening(self._document.now.profile, column, str(value)))
            except UserError as error:
                self._document.failed.emit(error.message)
                return False
        else:
            settings_for = estimating if index.column() == ESTIMATED else learning_from
            self.change(column, settings_for(column, self._document.settings.column(column.name), ticked))
            if self._document.busy:
                self._awaited[index.row(), index.column()] = ticked
                self.dataChanged.emit(index, index)
        return True

    def change(self, column: ColumnProfile, changes: Mapping[str, object]) -> None:
        """Change one column's settings, as one undoable step."""
        settings = self._document.settings.with_column(column.name, **changes)
        self._document.revise(msg("Change {column}", column=column.label), settings)

    def fit_labels(self, fits: Callable[[str], bool]) -> None:
        """Cut the names until they fit. The view would cut off their ends, which may be all that tells two apart."""
        self._fits = fits
        if self.columns:
            self._show(self.columns)

    def _show(self, columns: tuple[ColumnProfile, ...]) -> None:
        self._take(columns)
        self.dataChanged.emit(self.index(0, 0), self.index(len(columns) - 1, LEARNED))

    def _take(self, columns: tuple[ColumnProfile, ...]) -> None:
        self.columns, names = columns, [column.short_name or column.name for column in columns]
        cuts = (short_labels(names, most) for most in _LETTERS)
        self._labels = next((own for own in cuts if all(map(self._fits, own))), short_labels(names, _LETTERS[-1]))

    def _follow(self) -> None:
        columns = self._document.round.profile.columns if self._document.round else ()
        settled = bool(self._awaited) and not self._document.busy
        if settled:
            self._awaited = {}
        if len(columns) != len(self.columns):
            self.beginResetModel()
            self._take(columns)
            self.endResetModel()
        elif settled or columns is not self.columns:
            self._show(columns)


class ColumnList(QWidget):
    """Lists the columns, with ticks for being estimated and learned from, and names that can be shortened."""

    def __init__(self, document: Document) -> None:
        super().__init__()
        self._document, self.model, self.view = document, _Model(document), QTableView(showGrid=False, wordWrap=False)
        self.view.setModel(self.model)
        self.view.setAccessibleName(tr("Columns"))
        self.view.setTabKeyNavigation(False)
        self.view.setSelectionMode(QTableView.SelectionMode.SingleSelection)
        self.view.verticalHeader().hide()
        self.view.verticalHeader().setDefaultSectionSize(self.fontMetrics().height() + GAP)
        header = self.view.horizontalHeader()
        header.setHighlightSections(False)
        header.setSectionResizeMode(NAME, QHeaderView.ResizeMode.Stretch)
        for section in (ESTIMATED, LEARNED):
            header.resizeSection(section, header.sectionSizeHint(section))
        header.sectionResized.connect(lambda *_: self.model.fit_labels(self._fits))
        self.why = text(role="muted")
        self.why.setAlignment(Qt.AlignmentFlag.AlignTop)
        self.why.setFixedHeight(3 * self.fontMetrics().lineSpacing() + 2)
        self.meanings = button(tr("What its answers mean…"), self._say_meanings)
        self.naming = button(tr("Who is who…"), self._choose_naming)
        layout = stack(self.view, self.why, FlowLayout(self.meanings, self.naming))
        layout.setStretch(0, 1)
        self.setLayout(layout)
        self.setMinimumWidth(340)
        self.view.selectionModel().currentChanged.connect(self._explain)
        document.changed.connect(self._explain)

    def _fits(self, label: str) -> bool:
        return self.view.fontMetrics().horizontalAdvance(label) <= self.view.columnWidth(NAME) - 2 * GAP

    @property
    def _chosen(self) -> int | None:
        return self.view.currentIndex().row() if self.view.currentIndex().isValid() else None

    def _explain(self) -> None:
        column = None if self._chosen is None else self.model.columns[self._chosen]
        self.meanings.setEnabled(column is not None and (column.kind.is_numeric or column.kind.has_levels))
        why = column and (column.set_aside or (column.waits and column.waits.why))
        how = tr(
            "Tick what may be estimated and learned from. Double-click a name to shorten it. "
            "Select a column to say what its answers mean."
        )
        self.why.setText(str(why or how))
        self.why.setToolTip(tip(why) if why else "")

    def _say_meanings(self) -> None:
        assert self._chosen is not None
        column, cells = self.model.columns[self._chosen], self._document.now.table.columns[self._chosen]
        dialog = MeaningsDialog(self.window(), column, cells, self._document.settings.column(column.name))
        dialog.chosen.connect(lambda own: self.model.change(column, asdict(own)))
        dialog.open()

    def _choose_naming(self) -> None:
        document, step = self._document, msg("Choose the columns that name an applicant")
        dialog = NamingDialog(self.window(), document.now.profile)
        dialog.chosen.connect(lambda names: document.revise(step, replace(document.settings, naming=names)))
        dialog.open()
