"""What becomes of each column of a joined file: it is one of the table's, comes along, or is left out."""

from collections.abc import Sequence
from functools import partial

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QHeaderView, QTableWidget, QTableWidgetItem

from eduamvm_core.base.messages import tr
from eduamvm_core.base.shortening import short
from eduamvm_core.dataset.other_files import WINNERS, Further, Join, Pair
from eduamvm_gui.widgets.basic import DropDown

LONGEST_HEADING = 44  # letters
COMES_ALONG, LEFT_OUT = 1, 0  # beside our headings, as a column's use


class JoinColumns(QTableWidget):
    edited = Signal()

    def __init__(self, ours: Sequence[str]) -> None:
        super().__init__(0, 3)
        self._ours = ours
        self._names: dict[str, str] = {}  # of those that come along, or once did
        self.uses: dict[str, DropDown] = {}
        self.winners: dict[str, DropDown] = {}
        self.setAccessibleName(tr("The file’s columns"))
        self.setHorizontalHeaderLabels([tr("Its column"), tr("In this table"), tr("Where the two disagree")])
        self.horizontalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Stretch)
        self.verticalHeader().hide()
        self.setEditTriggers(QTableWidget.EditTrigger.NoEditTriggers)
        self.setSelectionMode(QTableWidget.SelectionMode.NoSelection)
        self.setTabKeyNavigation(False)

    @property
    def pairs(self) -> tuple[Pair, ...]:
        """The columns that hold the same as one of ours."""
        paired = {theirs: use.value for theirs, use in self.uses.items() if isinstance(use.value, str)}
        return tuple(Pair(ours, theirs, self.winners[theirs].value) for theirs, ours in paired.items())

    @property
    def further(self) -> tuple[Further, ...]:
        """The columns that come along."""
        along = [theirs for theirs, use in self.uses.items() if use.value == COMES_ALONG]
        return tuple(Further(theirs, self._names.get(theirs, theirs)) for theirs in along)

    def show_join(self, headings: Sequence[str], join: Join) -> None:
        """List a file's columns, less those of the key, as a join uses them."""
        key, pairs = join.key, {pair.theirs: pair for pair in join.pairs}
        along = {own.theirs: own.name for own in join.further}
        self._names |= along
        listed = [name for name in headings if name not in (key.theirs, *key.their_names)] if key else []
        if listed != list(self.uses):
            self._list(listed)
        for name in listed:
            pair = pairs.get(name)
            self.uses[name].choose(pair.ours if pair else COMES_ALONG if name in along else LEFT_OUT)
            self.winners[name].choose(pair and pair.wins)
            self.winners[name].setEnabled(pair is not None)

    def _list(self, headings: Sequence[str]) -> None:
        uses: list[tuple[object, str]] = [(COMES_ALONG, tr("A new column")), (LEFT_OUT, tr("Leave out"))]
        uses += [(name, tr("The same as {column}", column=short(name, LONGEST_HEADING))) for name in self._ours]
        self.uses = {name: DropDown(uses, name=name) for name in headings}
        self.winners = {name: DropDown(WINNERS.items(), name=tr("Where the two disagree")) for name in headings}
        self.setRowCount(len(headings))
        for place, name in enumerate(headings):
            self.setItem(place, 0, QTableWidgetItem(name))
            self.setCellWidget(place, 1, self.uses[name])
            self.setCellWidget(place, 2, self.winners[name])
            self.uses[name].activated.connect(partial(self._use_chosen, name))
            self.winners[name].activated.connect(lambda _: self.edited.emit())

    def _use_chosen(self, name: str, _: int) -> None:
        """A column of ours is paired only once, so the one that had it comes along instead."""
        chosen = self.uses[name].value
        for other, use in self.uses.items():
            if other != name and isinstance(chosen, str) and use.value == chosen:
                use.choose(COMES_ALONG)
        self.edited.emit()
