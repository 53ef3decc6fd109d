"""The rows in view. Sorting and filtering only change an array of the table's rows."""

from collections.abc import Callable, Mapping
from math import prod
from typing import TypeVar

import numpy as np
from PySide6.QtCore import QAbstractTableModel, Qt

from eduamvm_core.base.arrays import Bools, Ints
from eduamvm_core.base.errors import UserError
from eduamvm_core.base.messages import Message, msg, sentences
from eduamvm_core.base.status import Status
from eduamvm_core.round.actions import typed_corrections
from eduamvm_gui.document import Document
from eduamvm_gui.panels.cells.content import Content
from eduamvm_gui.panels.cells.lookup import FINDING, SORTING, matches, sorted_rows
from eduamvm_gui.widgets.basic import tip
from eduamvm_gui.widgets.figures import LEFT, NO_PARENT, RIGHT, Index
from eduamvm_gui.widgets.looks import NAMES

T = TypeVar("T")
Sieve = Callable[[Content], Bools]

_SLOT = "table"
_AT_ONCE = 100_000  # cells that the window can sort or search itself without a pause that shows
_ADDING_A_LEVEL = msg("To add a new answer, select the column on the Check tab and choose “What its answers mean”.")
_Role = Qt.ItemDataRole
_READ_ONLY = Qt.ItemFlag.ItemIsEnabled | Qt.ItemFlag.ItemIsSelectable
_EDITABLE = _READ_ONLY | Qt.ItemFlag.ItemIsEditable


class CellModel(QAbstractTableModel):
    """Serves the table's cells to the grid, sorted and filtered. An index's row is a place in `rows`."""

    def __init__(self, document: Document) -> None:
        super().__init__(document)
        self._document = document
        self.content: Content | None = None
        self.rows: Ints = np.empty(0, int)
        self._order = self.rows  # of all the rows
        self._found: tuple[str, Bools] | None = None
        self.sorting: tuple[int, bool] | None = None  # the column, and whether descending
        self.sieve: Sieve | None = None
        document.changed.connect(self._follow)

    def rowCount(self, parent: Index = NO_PARENT) -> int:
        return len(self.rows)

    def columnCount(self, parent: Index = NO_PARENT) -> int:
        return len(self.content.dataset.table.columns) if self.content else 0

    def cell_at(self, index: Index) -> tuple[int, int]:
        """Return the table's row and column that an index shows."""
        return int(self.rows[index.row()]), index.column()

    def alignment(self, column: int) -> Qt.AlignmentFlag:
        """Return a column's alignment: right for numbers, and left for the rest."""
        return RIGHT if self.content and self.content.dataset.profile.columns[column].kind.is_numeric else LEFT

    def data(self, index: Index, role: int = _Role.DisplayRole) -> object:
        assert self.content
        if role == _Role.DisplayRole:
            return self.content.shown(*self.cell_at(index))
        if role == _Role.EditRole:  # an estimate must not become a fact by a slip of the Enter key
            return (
                self.data(index) if self.content.status(*self.cell_at(index)) in (Status.KNOWN, Status.VERIFIED) else ""
            )
        if role == _Role.AccessibleDescriptionRole:
            return str(NAMES.get(self.content.status(*self.cell_at(index)), ""))
        return None

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = _Role.DisplayRole) -> object:
        if not self.content or role not in (_Role.DisplayRole, _Role.ToolTipRole, _Role.TextAlignmentRole):
            return None
        table = self.content.dataset.table
        if orientation == Qt.Orientation.Vertical:
            in_view = role == _Role.DisplayRole and 0 <= section < len(self.rows)
            return table.row_name(self.rows[section]) if in_view else None
        if role == _Role.TextAlignmentRole:
            return self.alignment(section)
        column = self.content.dataset.profile.columns[section]
        arrow = {(section, False): " ↑", (section, True): " ↓"}.get(self.sorting or (-1, False), "")
        return column.label + arrow if role == _Role.DisplayRole else tip(column.name)

    def flags(self, index: Index) -> Qt.ItemFlag:
        locked = not self.content or not index.isValid() or self.content.is_locked(*self.cell_at(index))
        return _READ_ONLY if locked else _EDITABLE

    def setData(self, index: Index, value: object, role: int = _Role.EditRole) -> bool:
        return self.enter(msg("Enter a true value"), {self.cell_at(index): str(value)})

    def enter(self, step: Message, typed: Mapping[tuple[int, int], str | None]) -> bool:
        """Enter true values by row and column, all or none. "" takes one back; None blanks a cell."""
        content = self.content
        assert content
        new = {
            cell: words
            for cell, words in typed.items()
            if words is None or content.status(*cell) is not Status.KNOWN or words.strip() != content.shown(*cell)
        }
        try:
            cells = typed_corrections(content.dataset, new)
        except UserError as error:
            columns = content.dataset.profile.columns
            new_level = all(
                words and columns[j].kind.has_levels and not content.is_locked(row, j)
                for (row, j), words in new.items()
            )
            self._document.failed.emit(sentences([error.message, _ADDING_A_LEVEL]) if new_level else error.message)
            return False
        self._document.revise(step, corrections=self._document.corrections.with_cells(cells))
        return True

    def cycle_sorting(self, column: int, then: Callable[[], object] | None = None) -> None:
        """Sort by a column ascending, the next time descending, and then as in the file again."""
        assert self.content
        wanted = {(column, False): (column, True), (column, True): None}.get(
            self.sorting or (-1, False), (column, False)
        )

        def arrange(order: Ints) -> None:
            self.sorting, self._order = wanted, order
            self._arrange()
            if then:
                then()

        if wanted:
            self._look_up(SORTING, len(self._order), sorted_rows, self.content.column(column), wanted[1], done=arrange)
        else:
            self._document.jobs.cancel(_SLOT)
            arrange(np.arange(len(self._order)))

    def find(self, sought: str, then: Callable[[Bools], object]) -> None:
        """Work out which cells hold a text or number, and hand them to `then`."""
        content = self.content
        assert content

        def found(cells: Bools) -> None:
            if content is self.content:
                self._found = sought, cells
            then(cells)

        if self._found and self._found[0] == sought:
            then(self._found[1])
        else:
            columns = [content.column(j) for j in range(self.columnCount())]
            self._look_up(FINDING, prod(content.shape), matches, columns, sought, done=found)

    def sift(self, sieve: Sieve | None) -> None:
        """Show only the rows that pass a filter, or with None all of them."""
        self.sieve = sieve
        self._arrange()

    def _look_up(
        self, doing: Message, cells: int, work: Callable[..., T], *arguments: object, done: Callable[[T], object]
    ) -> None:
        if cells <= _AT_ONCE:
            done(work(*arguments))
        else:
            self._document.jobs.start(_SLOT, doing, work, *arguments, done=done)

    def _follow(self) -> None:
        dataset, fills, before = self._document.dataset, self._document.fills, self.content
        if not dataset or (before and dataset is before.dataset and fills is before.fills):
            return
        content, self._found = Content(self._document.now), None
        if before and dataset.source is before.dataset.source and content.shape == before.shape:
            self.content = content
            self._arrange(in_place=content.outline == before.outline)
        else:
            self._document.jobs.cancel(_SLOT)
            self.beginResetModel()
            self.content, self.sorting, self.sieve = content, None, None
            self.rows = self._order = np.arange(content.shape[0], dtype=np.int32)
            self.endResetModel()

    def _arrange(self, in_place: bool = False) -> None:
        """As in Excel, an edit does not sort again: the row would jump from under the user's hands."""
        if not self.content:
            return
        rows = self._order[self.sieve(self.content)[self._order]] if self.sieve else self._order
        if in_place and np.array_equal(rows, self.rows):
            self.dataChanged.emit(self.index(0, 0), self.index(len(rows) - 1, self.columnCount() - 1))
            self.headerDataChanged.emit(Qt.Orientation.Horizontal, 0, self.columnCount() - 1)
            return
        self.beginResetModel()
        self.rows = rows
        self.endResetModel()
