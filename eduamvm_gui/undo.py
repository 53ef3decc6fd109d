"""One undoable step between two states of a round."""

from collections.abc import Callable

from PySide6.QtGui import QUndoCommand

from eduamvm_core.base.messages import msg
from eduamvm_core.results.history import Entry, entry
from eduamvm_core.results.round import Round
from eduamvm_core.round.changes import differences


class Step(QUndoCommand):
    """An undoable change from one state of a round to another.

    Doing, undoing and redoing it each make an entry for the history. `after` ends with the first of those.
    """

    def __init__(self, before: Round, after: Round, restore: Callable[[Round, Entry], None]) -> None:
        self._what = after.history[-1].what
        super().__init__(str(self._what).replace("&", "&&"))
        self._before, self._after, self._restore = before, after, restore
        self._first: Entry | None = after.history[-1]

    def redo(self) -> None:
        first, self._first = self._first, None
        again = msg("Redo: {step}", step=self._what)
        self._restore(self._after, first or entry(again, differences(self._before, self._after)))

    def undo(self) -> None:
        undone = msg("Undo: {step}", step=self._what)
        self._restore(self._before, entry(undone, differences(self._after, self._before)))
