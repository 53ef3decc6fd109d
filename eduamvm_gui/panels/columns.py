"""The side panel: the strategy, and a card for each column, those that need attention first."""

from collections.abc import Iterator
from functools import partial
from itertools import islice

from msgspec.structs import replace
from PySide6.QtCore import QEvent, QTimer, Signal
from PySide6.QtWidgets import QPushButton, QWidget

from eduamvm_core.base.messages import msg, tr
from eduamvm_core.methods.registry import label
from eduamvm_core.profiling.profile import Profile
from eduamvm_core.reports.answer_checks import explained_plan
from eduamvm_core.settings import Strategy
from eduamvm_core.settings.policy import Policy
from eduamvm_gui.document import Document
from eduamvm_gui.panels.column_card import ColumnCard
from eduamvm_gui.theme import GAP
from eduamvm_gui.widgets.basic import button, row, scrolling, stack, text

_FIRST_CARDS = 120  # more wait behind a link, so that a very wide table opens at once
_AT_A_TIME = 7  # cards made between events


class ColumnsPanel(QWidget):
    """Shows the choice of strategy, above a card for each column."""

    column_chosen = Signal(int)

    def __init__(self, document: Document) -> None:
        super().__init__()
        self._document, self._expanded, self._most = document, -1, _FIRST_CARDS
        self._shown: object = None
        self.cards: dict[int, ColumnCard] = {}
        self.strategies: dict[Strategy, QPushButton] = {}
        for strategy in Strategy:
            self.strategies[strategy] = button(label(strategy), partial(self._choose, strategy))
            self.strategies[strategy].setCheckable(True)
        self._about, self._list, content = text(role="muted"), stack(gap=GAP - 2), QWidget()
        content.setLayout(stack(self._list, None))
        self._area = scrolling(content)
        self.setLayout(stack(row(*self.strategies.values(), gap=GAP // 2), self._about, self._area))
        self.setMinimumWidth(340)
        self._to_place: Iterator[int] = iter(())
        self._placing = QTimer(self, singleShot=True, interval=5)
        self._placing.timeout.connect(self._place_some)
        document.replaced.connect(self._start_over)
        document.changed.connect(self._refresh)

    def expand(self, column: int) -> None:
        """Open one column's card and close the one that was open. -1 opens none."""
        before, self._expanded = self._expanded, column
        for j in {before, column} & self.cards.keys():
            old = self.cards[j]
            self._list.replaceWidget(old, self._card(j))
            if old.toggle.hasFocus():
                self.cards[j].toggle.setFocus()
            old.hide()
            old.deleteLater()
        QTimer.singleShot(30, self, self._reveal)  # once the new card has its size

    def changeEvent(self, event: QEvent) -> None:
        if event.type() == QEvent.Type.StyleChange:  # the icons take the theme's colour
            self._shown = None
            QTimer.singleShot(0, self, self._refresh)

    def _reveal(self) -> None:
        if card := self.cards.get(self._expanded):
            self._area.ensureWidgetVisible(card, 0, 0)

    def _start_over(self) -> None:
        self._expanded, self._most, self._shown = -1, _FIRST_CARDS, None
        self._area.verticalScrollBar().setValue(0)

    def _choose(self, strategy: Strategy) -> None:
        settings = replace(self._document.settings, strategy=strategy, method=None)
        self._document.revise(msg("Change the strategy"), settings)
        self._show_strategy()

    def _show_strategy(self) -> None:
        chosen, method = self._document.settings.strategy, self._document.settings.method
        for strategy, switch in self.strategies.items():
            switch.setChecked(strategy is chosen and not method)
        self._about.setText(
            tr("One method is set for the whole table: {method}.", method=label(method))
            if method
            else tr("Tries several methods on this file's known cells, and keeps the most accurate for each column.")
            if chosen is Strategy.TESTED
            else tr("Follows the EDU-AMVM paper's rule table, by each column's category and severity.")
        )

    def _refresh(self) -> None:
        self._show_strategy()
        document, dataset = self._document, self._document.dataset
        state = (dataset, document.fills, replace(document.settings, policy=Policy()), self._most)
        if dataset and state != self._shown:
            self._shown, self._plan, self.cards = state, explained_plan(document.now), {}
            self._to_place = self._place(self._widgets(dataset.profile))
            self._place_some()

    def _widgets(self, profile: Profile) -> Iterator[QWidget]:
        columns = profile.columns
        asked = {j for question in profile.questions for j in question.columns}
        asking = [j in asked for j in range(len(columns))]
        needy = [j for j, column in enumerate(columns) if column.missing or asking[j]]
        needy.sort(key=lambda j: (not asking[j], -columns[j].share_missing))
        others = [j for j, column in enumerate(columns) if not column.missing and not asking[j]]
        for j in (needy + others)[: self._most]:
            if others and j == others[0]:
                yield text(tr("Without blanks"), "muted")
            yield self._card(j)
        if len(columns) > self._most:
            yield button(tr("Show more columns"), self._show_more, "link")

    def _place(self, widgets: Iterator[QWidget]) -> Iterator[int]:
        """Each takes the place of an old one, so that the list neither flickers nor scrolls."""
        count = 0
        for count, widget in enumerate(widgets, 1):
            self._list.insertWidget(count - 1, widget)
            self._remove(count)
            yield count
        while self._remove(count):
            yield count

    def _place_some(self) -> None:
        if len([*islice(self._to_place, _AT_A_TIME)]) == _AT_A_TIME:
            self._placing.start()

    def _remove(self, place: int) -> bool:
        item = self._list.takeAt(place)
        if item and (widget := item.widget()):
            widget.hide()
            widget.deleteLater()
        return item is not None

    def _show_more(self) -> None:
        self._most += _FIRST_CARDS
        self._refresh()

    def _card(self, j: int) -> ColumnCard:
        assert self._document.dataset
        card = ColumnCard(self._document, self._document.dataset.profile.columns[j], self._plan[j], j == self._expanded)
        card.toggled.connect(partial(self._toggle, j))
        self.cards[j] = card
        return card

    def _toggle(self, j: int) -> None:
        self.expand(-1 if j == self._expanded else j)
        self.column_chosen.emit(j)
