"""Find, filter, copy and paste, as controls above the table and as actions for the Edit menu."""

from collections.abc import Callable
from itertools import product

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtGui import QAction, QGuiApplication, QKeySequence
from PySide6.QtWidgets import QLineEdit, QWidget

from eduamvm_core.base.arrays import Bools
from eduamvm_core.base.errors import UserError
from eduamvm_core.base.messages import msg, tr
from eduamvm_core.base.status import Status
from eduamvm_gui.document import Document
from eduamvm_gui.panels.cells import clipboard
from eduamvm_gui.panels.cells.content import Content
from eduamvm_gui.panels.cells.model import CellModel, Sieve
from eduamvm_gui.panels.cells.view import CellView
from eduamvm_gui.widgets.basic import DropDown, OneLine, row

_Key = QKeySequence.StandardKey
_HOLDING_A_VALUE = (Status.KNOWN, Status.VERIFIED, Status.SUSPECT, Status.NIL)


class CellTools(QWidget):
    """The filter and the search box above the table, and the actions on its selected cells."""

    def __init__(self, document: Document, model: CellModel, view: CellView) -> None:
        super().__init__()
        self._document, self._model, self._view = document, model, view
        self._depending: Bools | None = None
        self._sieves: dict[str, Sieve] = {
            "incomplete": lambda content: content.rows_with(Status.BLANK, Status.ESTIMATED, Status.DEDUCED),
            "estimated": lambda content: content.rows_with(Status.ESTIMATED),
            "suspect": lambda content: content.rows_with(Status.SUSPECT),
            "left out": lambda content: content.rows_with(Status.LEFT_OUT),
            "verified": lambda content: content.rows_with(Status.VERIFIED),
            "depends": self._depends,
        }
        names = {
            None: tr("All applicants"),
            "incomplete": tr("Incomplete"),
            "estimated": tr("With an estimate"),
            "suspect": tr("With a suspect cell"),
            "verified": tr("With a verified cell"),
            "left out": tr("Left out"),
            "depends": tr("Award depends on an estimate"),
        }
        self.filter, self.count = DropDown(names.items(), name=tr("Show")), OneLine(role="muted")
        self.search = QLineEdit(placeholderText=tr("Find"), clearButtonEnabled=True)
        self.search.setAccessibleName(tr("Find"))
        self.search.setFixedWidth(200)
        self.setLayout(row(self.filter, self.count, self.search))

        self.copy = self._action(tr("&Copy"), _Key.Copy, self._copy)
        self.paste = self._action(tr("&Paste as true values"), _Key.Paste, self._paste)
        self.edit_actions = [
            self.copy,
            self.paste,
            self._action(tr("&Take back true values"), _Key.Delete, self._clear),
            self._action(tr("Make &blank"), "Ctrl+Delete", self._blank),
            self._action(tr("&Leave applicants out, or take them back"), "Ctrl+-", self._leave_out),
            self._action(tr("&Find"), _Key.Find, self._start_search),
            self._action(tr("&Next marked cell"), "F3", lambda _: view.go_to_next_marked()),
            self._action(tr("&Sort by this column"), "Ctrl+Shift+L", self._sort),
        ]
        view.setContextMenuPolicy(Qt.ContextMenuPolicy.ActionsContextMenu)
        self.filter.activated.connect(self._choose_filter)
        self.search.returnPressed.connect(self._find_next)
        view.row_is_hidden.connect(self._show_all)
        model.modelReset.connect(self._show_count)

    def set_depending(self, rows: Bools | None) -> None:
        """Take note of the rows whose place depends on an estimate; None while there is no ranking."""
        changed, self._depending = not np.array_equal(rows, self._depending), rows  # type: ignore[arg-type]
        if changed and self.filter.value == "depends":
            self._model.sift(self._depends)

    def _action(self, words: str, key: QKeySequence.StandardKey | str, act: Callable[[Content], None]) -> QAction:
        def run() -> None:
            try:
                if self._model.content and self.isVisible():
                    act(self._model.content)
            except UserError as error:
                self._document.failed.emit(error.message)

        action = QAction(words, self)
        action.setShortcut(QKeySequence(key))
        action.triggered.connect(run)
        self._view.addAction(action)
        return action

    def _depends(self, content: Content) -> Bools:
        rows = self._depending
        return rows if rows is not None and len(rows) == content.shape[0] else np.zeros(content.shape[0], bool)

    def _choose_filter(self) -> None:
        self._model.sift(self._sieves.get(self.filter.value))

    def _show_all(self) -> None:
        self.filter.choose(None)
        self._choose_filter()

    def _show_count(self) -> None:
        assert self._model.content
        if not self._model.sieve:
            self.filter.choose(None)
        shown = tr("{shown:,} of {all:,} rows", shown=len(self._model.rows), all=self._model.content.shape[0])
        if self.filter.value == "depends" and self._depending is None:
            shown = tr("This needs a filled table, and a policy on the Awards tab.")
        self.count.setText(shown if self.filter.value else "")

    def _sort(self, content: Content) -> None:
        if cell := self._view.current_cell():
            self._model.cycle_sorting(cell[1], lambda: self._view.setCurrentIndex(self._model.index(0, cell[1])))

    def _start_search(self, content: Content) -> None:
        self.search.setFocus()
        self.search.selectAll()

    def _find_next(self) -> None:
        def go(cells: Bools) -> None:
            if not self._view.go_to_next(cells):
                self.count.setText(tr("“{text}” is not in the rows shown.", text=sought))

        self._show_count()
        if (sought := self.search.text()).strip():
            self._model.find(sought, go)

    def _selected(self) -> tuple[list[int], list[int]]:
        """The table's rows and columns, in the order that they are seen in."""
        blocks = list(self._view.selectionModel().selection())  # type: ignore[call-overload]
        if not blocks:
            return [], []
        rows = self._model.rows[min(block.top() for block in blocks) : max(block.bottom() for block in blocks) + 1]
        columns = [j for j in self._view.columns_in_view() if any(b.left() <= j <= b.right() for b in blocks)]
        clipboard.check_size(len(rows) * len(columns))
        return rows.tolist(), columns

    def _copy(self, content: Content) -> None:
        rows, columns = self._selected()
        if rows:
            QGuiApplication.clipboard().setMimeData(clipboard.copied(content, rows, columns))

    def _paste(self, content: Content) -> None:
        (rows, columns), data = self._selected(), QGuiApplication.clipboard().mimeData()
        if not rows or not data or not (lines := clipboard.pasted(data)):
            return
        in_view, top = self._view.columns_in_view(), int(np.argmax(self._model.rows == rows[0]))
        rows, columns = self._model.rows[top : top + len(lines)].tolist(), in_view[in_view.index(columns[0]) :]
        if len(rows) < len(lines) or len(columns) < max(map(len, lines)):
            raise UserError(msg("What you copied does not fit in the table from this cell on."))
        cells = {
            (r, j): words for r, line in zip(rows, lines, strict=True) for j, words in zip(columns, line, strict=False)
        }
        self._model.enter(msg("Paste"), {cell: words for cell, words in cells.items() if words.strip()})

    def _clear(self, content: Content) -> None:
        cells = dict.fromkeys(product(*self._selected()), "")
        corrected = self._document.corrections.cells
        if cells and not any(content.dataset.key(*cell) in corrected for cell in cells):
            raise UserError(
                msg("Delete only takes back what you entered. To empty a known cell, choose Edit > Make blank.")
            )
        self._model.enter(msg("Take back true values"), cells)

    def _blank(self, content: Content) -> None:
        cells = [cell for cell in product(*self._selected()) if content.status(*cell) in _HOLDING_A_VALUE]
        self._model.enter(msg("Make blank"), dict.fromkeys(cells))

    def _leave_out(self, content: Content) -> None:
        rows, corrections = self._selected()[0], self._document.corrections
        applicants = content.dataset.applicants[rows].tolist()
        if all(content.status(row, 0) is Status.LEFT_OUT for row in rows):
            self._document.revise(msg("Take applicants back"), corrections=corrections.with_applicants(kept=applicants))
        else:
            self._document.revise(
                msg("Leave applicants out"), corrections=corrections.with_applicants(left_out=applicants)
            )
