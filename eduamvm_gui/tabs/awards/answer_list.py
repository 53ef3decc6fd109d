"""A control for each of a column's answers. There can be thousands, so they are made a batch at a time."""

from collections.abc import Callable, Sequence
from itertools import islice, pairwise
from typing import Generic, TypeVar

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QCheckBox, QLayout, QWidget

from eduamvm_core.profiling.profile import Level
from eduamvm_gui.widgets.basic import OneLine, row, scrolling, stack

W = TypeVar("W", bound=QWidget)

_BATCH = 60
_TALLEST = 300


class AnswerList(QWidget, Generic[W]):
    """A control for each of a column's answers, made a batch at a time."""

    def __init__(self, levels: Sequence[Level], make: Callable[[int, str], W]) -> None:
        """`make` is given an answer's index and label."""
        super().__init__()
        self._to_make = ((level.label, make(i, level.label)) for i, level in enumerate(levels))
        self._made: dict[str, W] = {}
        self._timer = QTimer(self, interval=5)
        self._timer.timeout.connect(self._add_batch)
        self._timer.start()
        self._batches, page = stack(), QWidget()
        page.setLayout(self._batches)
        self._add_batch()
        area = scrolling(page)
        area.setFixedHeight(min(page.sizeHint().height() + 2, _TALLEST))
        self.setLayout(stack(area))

    @property
    def controls(self) -> dict[str, W]:
        """All of them, by label."""
        while self._timer.isActive():
            self._add_batch()
        return self._made

    def _add_batch(self) -> None:
        if not (new := dict(islice(self._to_make, _BATCH))):
            self._timer.stop()
            return
        batch = QWidget()
        batch.setLayout(
            stack(*(own if isinstance(own, QCheckBox) else named(label, own) for label, own in new.items()))
        )
        self._batches.addWidget(batch)
        # A late control would otherwise come after the dialog's buttons.
        for first, second in pairwise([*islice(reversed(self._made.values()), 1), *new.values()]):
            self.setTabOrder(first, second)
        self._made |= new


def named(label: str, field: QWidget) -> QLayout:
    """Return a line with a field after its label."""
    field.setAccessibleName(label)
    field.setFixedWidth(140)
    return row(OneLine(label), field)
