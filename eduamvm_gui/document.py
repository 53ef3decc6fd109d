"""The open file, the user's decisions about it, and what follows from them.

Each state is an immutable snapshot, so undo only has to put an earlier one back.
"""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject, Signal
from PySide6.QtGui import QUndoStack

from eduamvm_core import use_cases
from eduamvm_core.base.messages import Message, msg, sentences
from eduamvm_core.evaluation.result import Evaluation
from eduamvm_core.imputation.fills import Fills
from eduamvm_core.imputation.plan import Plan
from eduamvm_core.profiling.typed import Verified
from eduamvm_core.project import Entry, Project, is_project, load_project, save_project
from eduamvm_core.results.history import entry, opening, saving
from eduamvm_core.round.newer_export import Merged, merge_export
from eduamvm_core.selection.rules import plan_by_rules
from eduamvm_core.settings import ReadOptions, Settings
from eduamvm_core.sheets.changes import Saved
from eduamvm_core.round.actions import Opened
from eduamvm_gui.background.jobs import Jobs
from eduamvm_gui.project_file import ProjectFile
from eduamvm_gui.snapshots import PendingChange, Snapshot, Step, changes, for_fills, for_profile

_WORK, _SAVE = "document", "save"
_UNDO_CELLS = 30_000_000  # that snapshots may hold between them


class Document(QObject):
    """`opened` and `fills` stay the same objects while they hold, so `is` tells a tab whether to redo its work."""

    changed = Signal()
    replaced = Signal()  # another file was opened; `changed` follows
    failed = Signal(object)  # Message
    open_failed = Signal(object, object)  # Message, Path
    said = Signal(object)  # Message: good news

    def __init__(self, jobs: Jobs, drawing: Jobs, parent: QObject | None = None) -> None:
        """Charts have a worker of their own, `drawing`, so that none waits for a long job."""
        super().__init__(parent)
        self.jobs, self.drawing, self.undo = jobs, drawing, QUndoStack(self)
        self._now: Snapshot | None = None
        self._saved: Snapshot | None = None
        self._wish: PendingChange | None = None
        self._measured: tuple[Opened, int, Evaluation] | None = None  # with the table and seed that it is of
        self._stored: Project | None = None  # as it was opened
        self._kept: object = None  # the version that its project holds, or True for recovered work
        self.history: tuple[Entry, ...] = ()
        self.home: ProjectFile | None = None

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
    def evaluation(self) -> Evaluation | None:
        measured = self._measured
        return measured[2] if measured and measured[:2] == (self.opened, self.settings.seed) else None

    @property
    def name(self) -> str:
        return self.home.path.name if self.home else self.opened.source.path.name if self.opened else ""

    @property
    def project(self) -> Project | None:
        """With a change that is still being worked out, and then without the results that it makes stale."""
        now, wish = self._now, self._wish
        if not now:
            return None
        if wish:
            history = (*self.history, entry(wish.step, changes(now, wish)))
            return Project(now.opened, wish.settings, wish.verified, history=history)
        project = Project(now.opened, now.settings, now.verified, now.fills, self.evaluation, history=self.history)
        if (stored := self._stored) and now.fills is stored.fills:
            awards = stored.awards if now.settings == stored.settings else None
            return replace(project, awards=awards, program=stored.program)
        return project

    @property
    def version(self) -> object:
        """Differs after every change."""
        return self._now, len(self.history), self._wish

    @property
    def has_unsaved_cells(self) -> bool:
        """Whether the spreadsheet has yet to be saved with the fills and verified values."""
        now, saved = self._now, self._saved
        if not now or not (now.verified or (now.fills and now.fills.total)):
            return False
        return not saved or saved.fills is not now.fills or saved.verified != now.verified

    @property
    def has_unsaved_work(self) -> bool:
        """Without a project, a saved spreadsheet is enough, unless there are settings that it cannot hold."""
        if self._kept:
            return self._kept != self.version
        pending = bool(self._now and self.verified != self._now.verified)
        return self.has_unsaved_cells or pending or self.settings != Settings(reading=self.settings.reading)

    def open(self, path: Path, reading: ReadOptions | None = None) -> None:
        """A spreadsheet or a project. What was open stays open until the new file has been read."""
        if is_project(path):
            home = ProjectFile(path)
            self._load(path, load_project, done=lambda project: self._adopt(project, home))
            return
        settings = Settings(reading=reading or ReadOptions())

        def opened(result: Opened) -> None:
            self._adopt(Project(result, settings, history=(opening(path, settings),)))

        self._load(path, use_cases.open_file, settings, done=opened)

    def recover(self, path: Path, then: Callable[[], object]) -> None:
        def recovered(project: Project) -> None:
            self._adopt(replace(project, history=(*project.history, entry(msg("Recover unsaved work")))), unsaved=True)
            then()

        self._load(path, load_project, done=recovered)

    def fill(self) -> None:
        self._pursue(PendingChange(msg("Fill"), self.settings, self.verified, filled=True))

    def revise(
        self,
        step: Message,
        settings: Settings | None = None,
        verified: Verified | None = None,
        warning: Message | None = None,
    ) -> None:
        """One undoable step. A filled table is filled again, so that what is shown always follows from what is set."""
        wish = PendingChange(
            step,
            settings or self.settings,
            self.verified if verified is None else verified,
            self._wish.filled if self._wish else self.fills is not None,
        )
        if (wish.settings, wish.verified) != (self.settings, self.verified):
            self._pursue(wish, warning)

    def update_from(self, path: Path, then: Callable[[], object]) -> None:
        """Go over to a newer export, as one undoable step."""
        now, step = self._now, msg("Update from {file}", file=path.name)
        assert now

        def arrived(merged: Merged) -> None:
            new = merged.project
            after = Snapshot(new.opened, new.settings, new.verified, new.fills)
            if self._now is not now:
                self.failed.emit(msg("Something was changed during the update, so it was not applied. Try again."))
                return
            self.undo.push(Step(step, now, after, self._restore, (merged.summary, *merged.details)))
            (self.failed if merged.needs_a_look else self.said).emit(merged.summary)
            then()

        self.jobs.start(_WORK, msg("Opening {file}", file=path.name), merge_export, self.project, path, done=arrived)

    def keep_evaluation(self, opened: Opened, seed: int, asked_for: bool, evaluation: Evaluation) -> None:
        """The quick check that follows a fill is nobody's change, so it makes no history."""
        self._measured = opened, seed, evaluation
        if asked_for:
            self.history += (entry(msg("Measure accuracy")),)
        self.changed.emit()

    def save(self, destination: Path) -> None:
        now = self._now
        assert now
        assert now.fills

        def saved(result: Saved) -> None:
            self._saved = now
            self.history += (saving(destination),)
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

    def save_project(self, destination: Path, then: Callable[[], object]) -> None:
        version, first = self.version, self.history[:1]

        def saved(_: None) -> None:
            if self.history[:1] == first:  # or another file was opened meanwhile
                self._kept, self.home = version, ProjectFile(destination)
            self.changed.emit()
            self.said.emit(msg("Saved {file}.", file=destination.name))
            then()

        self.jobs.start(_SAVE, msg("Saving the project"), save_project, self.project, destination, done=saved)

    def _load(self, path: Path, work: Callable[..., object], *arguments: object, done: Callable[..., object]) -> None:
        def failed(message: Message) -> None:
            self.changed.emit()
            self.open_failed.emit(message, path)

        self._wish, doing = None, msg("Opening {file}", file=path.name)
        self.jobs.start(_WORK, doing, work, path, *arguments, done=done, failed=failed, cancelled=self._give_up)

    def _adopt(self, project: Project, home: ProjectFile | None = None, unsaved: bool = False) -> None:
        opened = project.opened
        self.undo.clear()
        self.undo.setUndoLimit(max(3, _UNDO_CELLS // (len(opened.table) * len(opened.table.columns))))
        self._now, self._saved = Snapshot(opened, project.settings, project.verified, project.fills), None
        self._measured = (opened, project.settings.seed, project.evaluation) if project.evaluation else None
        self._stored, self.history = project, project.history
        self._kept = self.version if home else unsaved
        self.home = None if project.caveat else home  # saving over it would lose the results that were left out
        self.replaced.emit()
        self.changed.emit()
        if project.caveat:
            self.failed.emit(project.caveat)

    def _restore(self, snapshot: Snapshot, event: Entry) -> None:
        self._now, self.history = snapshot, (*self.history, event)
        if self._wish:
            self.jobs.cancel(_WORK)
        self.changed.emit()

    def _pursue(self, wish: PendingChange, warning: Message | None = None) -> None:
        now = self._now
        assert now
        same_profile = for_profile(wish.settings) == for_profile(now.settings) and wish.verified == now.verified
        same_fills = same_profile and for_fills(wish.settings) == for_fills(now.settings)

        def arrived(result: tuple[Opened | None, Fills | None]) -> None:
            opened, fills = result
            if opened:  # share the bytes, which came back from the worker as a copy
                opened = replace(opened, source=now.opened.source)
            self._wish = None
            after = Snapshot(opened or now.opened, wish.settings, wish.verified, fills)
            self.undo.push(Step(wish.step, now, after, self._restore))
            if warning:  # after the step, which clears the banner
                self.failed.emit(warning)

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
