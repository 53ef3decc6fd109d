"""The states of a document, and the undoable steps between them."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field

from msgspec import structs
from PySide6.QtGui import QUndoCommand

from eduamvm_core.base.messages import Message, msg
from eduamvm_core.imputation.fills import Fills
from eduamvm_core.profiling.typed import Verified
from eduamvm_core.results.history import Entry, entry, settings_changes, verified_changes
from eduamvm_core.settings import ColumnSettings, Settings
from eduamvm_core.round.actions import Opened


@dataclass(frozen=True, eq=False)
class Snapshot:
    opened: Opened
    settings: Settings
    verified: Verified = field(default_factory=dict)
    fills: Fills | None = None  # always made from the three above


@dataclass(frozen=True, eq=False)
class PendingChange:
    """A state that is being worked out."""

    step: Message
    settings: Settings
    verified: Verified
    filled: bool


class Step(QUndoCommand):
    """Doing, undoing and redoing it each make an entry for the history."""

    def __init__(
        self,
        what: Message,
        before: Snapshot,
        after: Snapshot,
        restore: Callable[[Snapshot, Entry], None],
        details: Iterable[Message] = (),
    ) -> None:
        super().__init__(str(what).replace("&", "&&"))
        self._what, self._before, self._after, self._restore = what, before, after, restore
        self._first: Entry | None = entry(what, [*details, *changes(before, after)])

    def redo(self) -> None:
        first, self._first = self._first, None
        again = msg("Redo: {step}", step=self._what)
        self._restore(self._after, first or entry(again, changes(self._before, self._after)))

    def undo(self) -> None:
        undone = msg("Undo: {step}", step=self._what)
        self._restore(self._before, entry(undone, changes(self._after, self._before)))


def changes(before: Snapshot, after: Snapshot | PendingChange) -> list[Message]:
    """Verified values are known by their rows, which cannot be compared between two exports."""
    same_rows = isinstance(after, PendingChange) or after.opened.source is before.opened.source
    verified = verified_changes(before.verified, after.verified) if same_rows else ()
    return [*verified, *settings_changes(before.settings, after.settings)]


def for_profile(settings: Settings) -> object:
    columns = {name: structs.replace(own, method=None) for name, own in settings.columns.items()}
    chosen = {name: own for name, own in columns.items() if own != ColumnSettings()}
    return settings.reading, settings.rules, settings.use_sensitive, chosen


def for_fills(settings: Settings) -> object:
    return settings.strategy, settings.method, settings.fill_empty_rows, settings.seed, settings.columns
