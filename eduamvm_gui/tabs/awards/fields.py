"""The small controls of the policy form."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import TypeVar, get_args

from PySide6.QtCore import QEvent, Qt
from PySide6.QtWidgets import QDoubleSpinBox, QLayout, QLineEdit, QMenu, QPushButton, QToolButton, QWidget

from eduamvm_core.awards.columns import has_order
from eduamvm_core.base.messages import tr
from eduamvm_core.profiling.profile import ColumnProfile
from eduamvm_core.profiling.typed import typed_number
from eduamvm_core.reports.policy import direction_by_example, show_number
from eduamvm_core.settings.policy import Direction
from eduamvm_gui import theme
from eduamvm_gui.widgets.basic import stack, tip, with_role

Part = TypeVar("Part")

_LONGEST_NAME = 480  # pixels


def spliced(parts: tuple[Part, ...], place: int | None, part: Part | None) -> tuple[Part, ...]:
    """Return the parts with one replaced. Without a place, the part is added. Without a part, the place is emptied."""
    at = len(parts) if place is None else place
    return *parts[:at], *([] if part is None else [part]), *parts[at + 1 :]


def block(*lines: QWidget | QLayout) -> QLayout:
    """Return the lines of one part of the policy."""
    return stack(*lines, gap=2, margin=theme.GAP - 2)


def remover(name: str, remove: Callable[[], object]) -> QToolButton:
    """Return the cross that takes a part out of the policy."""
    cross = QToolButton()
    cross.setIcon(theme.icon("close"))
    cross.setAccessibleName(tr("Remove {column}", column=name))
    cross.setToolTip(tip(cross.accessibleName()))
    cross.clicked.connect(lambda: remove())
    return cross


class ColumnButton(QPushButton):
    """Opens a menu of `columns`. If `directed`, one that has an order can be chosen only along with its direction."""

    def __init__(
        self, title: str, chosen: Callable[[ColumnProfile, Direction | None], object], directed: bool = False
    ) -> None:
        super().__init__(f"+ {title}", autoDefault=False)
        self.columns: Sequence[ColumnProfile] = ()
        self.choices, self._chosen, self._directed = QMenu(self), chosen, directed
        self.clicked.connect(self._offer)
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        with_role(self, "link")

    def _offer(self) -> None:
        self.choices.clear()
        for old in self.choices.findChildren(QMenu):
            old.deleteLater()
        for column in self.columns:
            if self._directed and has_order(column):
                menu = self.choices.addMenu(self._label(column.label))
                menu.aboutToShow.connect(partial(self._offer_directions, menu, column))
            else:
                self._add(self.choices, column.label, column, None)
        self.choices.popup(self.mapToGlobal(self.rect().bottomLeft()))

    def _offer_directions(self, menu: QMenu, column: ColumnProfile) -> None:
        menu.clear()
        for better in get_args(Direction):
            self._add(menu, direction_by_example(column, better), column, better)

    def _add(self, menu: QMenu, words: str, column: ColumnProfile, better: Direction | None) -> None:
        menu.addAction(self._label(words)).triggered.connect(lambda: self._chosen(column, better))

    def _label(self, words: str) -> str:
        short = self.fontMetrics().elidedText(" ".join(words.split()), Qt.TextElideMode.ElideMiddle, _LONGEST_NAME)
        return short.replace("&", "&&")


class WeightBox(QDoubleSpinBox):
    """A criterion's weight."""

    def __init__(self, weight: float, name: str) -> None:
        super().__init__(decimals=4, maximum=max(weight, 9999), singleStep=5 if weight > 5 else 0.1)
        self.setValue(weight)
        self.setKeyboardTracking(False)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setFixedWidth(72)
        self.setAccessibleName(name)
        self.setToolTip(tip(tr("The points that the best value earns. The worst earns none.")))

    def textFromValue(self, value: float) -> str:
        return f"{value:g}".replace(".", self.locale().decimalPoint())

    def wheelEvent(self, event: QEvent) -> None:
        event.ignore()  # scrolling the form must not change a weight


class LimitBox(QLineEdit):
    """A number written as its column's cells are."""

    def __init__(self, column: ColumnProfile, number: float | None) -> None:
        self._column, self._number = column, number
        self._shown = "" if number is None else show_number(column, number)
        super().__init__(self._shown)

    @property
    def value(self) -> float:
        """The number: exactly what it was, unless it has been changed. May raise `UserError`."""
        if self._number is not None and self.text() == self._shown:
            return self._number
        return typed_number(self._column, self.text())
