"""The open file, the user's decisions about it, and what follows from them.

Each state is an immutable snapshot, so undo only has to put an earlier one back.
"""

from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path

from msgspec import structs
from PySide6.QtCore import QObject, Signal
from PySide6.QtGui import QUndoCommand, QUndoStack

from eduamvm_core import use_cases
from eduamvm_core.imputation.fills import Fills
from eduamvm_core.messages import Message, msg, sentences, tr
from eduamvm_core.plan import Plan
from eduamvm_core.profiling.verified import Verified
from eduamvm_core.selection.rules import plan_by_rules
from eduamvm_core.settings import ColumnSettings, ReadOptions, Settings
from eduamvm_core.sheets.changes import Saved
from eduamvm_core.use_cases import Opened
from eduamvm_gui.jobs import Jobs

_WORK, _SAVE = "document", "save"
_UNDO_CELLS = 30_000_000  # that snapshots may hold between them


@dataclass(frozen=True, eq=False)
class Snapshot:
    opened: Opened
    settings: Settings
    verified: Verified = field(default_factory=dict)
    fills: Fills | None = None  # always made from the three above


@dataclass(frozen=True)
class _Wish:
    """A state that is being worked out."""

    settings: Settings
    verified: Verified
    filled: bool


class Document(QObject):
    """`opened` and `fills` stay the same objects while they hold, so `is` tells a tab whether to redo its work."""

    changed = Signal()
    replaced = Signal()  # another file was opened; `changed` follows
    failed = Signal(object)  # Message
    open_failed = Signal(object, object)  # Message, Path
    said = Signal(object)  # Message: good news

    def __init__(self, jobs: Jobs, parent: QObject | None = None) -> None:
        super().__init__(parent)
        self.jobs, self.undo = jobs, QUndoStack(self)
        self._now: Snapshot | None = None
        self._saved: Snapshot | None = None
        self._wish: _Wish | None = None

    @property
    def opened(self) -> Opened | None:
        return self._now.opened if self._now else None

    @property
    def fills(self) -> Fills | None:
        return self._now.fills if self._now else None

    @property
    def settings(self) -> Settings:
        """As the user last set them, even while their effect is being worked out."""
        state = self._wish or self._now
        return state.settings if state else Settings()

    @property
    def verified(self) -> Verified:
        state = self._wish or self._now
        return state.verified if state else {}

    @property
    def plan(self) -> Plan:
        if not self._now:
            return ()
        return self._now.fills.plan if self._now.fills else plan_by_rules(self._now.opened.profile, self._now.settings)

    @property
    def busy(self) -> bool:
        return self.jobs.is_running(_WORK)

    @property
    def saving(self) -> bool:
        return self.jobs.is_running(_SAVE)

    @property
    def has_unsaved_work(self) -> bool:
        now, saved = self._now, self._saved
        if not now or not (now.verified or (now.fills and now.fills.total)):
            return False
        return not saved or saved.fills is not now.fills or saved.verified != now.verified

    def open(self, path: Path, reading: ReadOptions | None = None) -> None:
        """What was open stays open until the new file has been read."""
        settings, self._wish = Settings(reading=reading or ReadOptions()), None

        def opened(result: Opened) -> None:
            self.undo.clear()
            self.undo.setUndoLimit(max(3, _UNDO_CELLS // (len(result.table) * len(result.table.columns))))
            self._now, self._saved = Snapshot(result, settings), None
            self.replaced.emit()
            self.changed.emit()

        def failed(message: Message) -> None:
            self.changed.emit()
            self.open_failed.emit(message, path)

        doing = msg("Opening {file}", file=path.name)
        self.jobs.start(
            _WORK, doing, use_cases.open_file, path, settings, done=opened, failed=failed, cancelled=self._give_up
        )

    def fill(self) -> None:
        self._pursue(tr("Fill"), _Wish(self.settings, self.verified, filled=True))

    def revise(self, step: str, settings: Settings | None = None, verified: Verified | None = None) -> None:
        """One undoable step. A filled table is filled again, so that what is shown always follows from what is set."""
        wish = _Wish(
            settings or self.settings,
            self.verified if verified is None else verified,
            self._wish.filled if self._wish else self.fills is not None,
        )
        if (wish.settings, wish.verified) != (self.settings, self.verified):
            self._pursue(step, wish)

    def save(self, destination: Path) -> None:
        now = self._now
        assert now
        assert now.fills

        def saved(result: Saved) -> None:
            self._saved = now
            news = msg(
                "Saved {file}. Filled cells are highlighted, and its audit sheet lists them.", file=destination.name
            )
            if audits := result.paths[1:]:
                news = msg(
                    "Saved {file}. Its estimates are listed in {audit}.", file=destination.name, audit=audits[0].name
                )
            self.changed.emit()
            self.said.emit(sentences([news, *result.notes]))

        self.jobs.start(_SAVE, msg("Saving"), use_cases.save_filled, now.opened, now.fills, destination, done=saved)

    def restore(self, snapshot: Snapshot) -> None:
        self._now = snapshot
        if self._wish:
            self.jobs.cancel(_WORK)
        self.changed.emit()

    def _pursue(self, step: str, wish: _Wish) -> None:
        now = self._now
        assert now
        same_profile = _for_profile(wish.settings) == _for_profile(now.settings) and wish.verified == now.verified
        same_fills = same_profile and _for_fills(wish.settings) == _for_fills(now.settings)

        def arrived(result: tuple[Opened | None, Fills | None]) -> None:
            opened, fills = result
            if opened:  # share the bytes, which came back from the worker as a copy
                opened = replace(opened, source=now.opened.source)
            self._wish = None
            self.undo.push(_Step(step, self, now, Snapshot(opened or now.opened, wish.settings, wish.verified, fills)))

        if same_profile and (not wish.filled or (same_fills and now.fills)):
            if self._wish:
                self.jobs.cancel(_WORK)
            arrived((None, now.fills))
            return
        self._wish = wish
        reread = wish.settings.reading != now.settings.reading
        work = partial(use_cases.revise, reread=reread, reprofile=not same_profile, refill=wish.filled)
        doing = msg("Filling") if wish.filled else msg("Profiling the columns")
        self.jobs.start(
            _WORK,
            doing,
            work,
            now.opened,
            wish.settings,
            wish.verified,
            done=arrived,
            failed=self._give_up,
            cancelled=self._give_up,
        )

    def _give_up(self, why: Message | None = None) -> None:
        self._wish = None
        self.changed.emit()
        if why:
            self.failed.emit(why)


class _Step(QUndoCommand):
    def __init__(self, text: str, document: Document, before: Snapshot, after: Snapshot) -> None:
        super().__init__(text.replace("&", "&&"))
        self._document, self._before, self._after = document, before, after

    def redo(self) -> None:
        self._document.restore(self._after)

    def undo(self) -> None:
        self._document.restore(self._before)


def _for_profile(settings: Settings) -> object:
    columns = {name: structs.replace(own, method=None) for name, own in settings.columns.items()}
    chosen = {name: own for name, own in columns.items() if own != ColumnSettings()}
    return settings.reading, settings.rules, settings.use_sensitive, chosen


def _for_fills(settings: Settings) -> object:
    return settings.strategy, settings.method, settings.fill_empty_rows, settings.seed, settings.columns
