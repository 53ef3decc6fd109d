"""The round that is open. The core's actions change it, in a worker; undo only has to put an earlier one back."""

from collections.abc import Callable
from pathlib import Path

from msgspec import structs
from PySide6.QtCore import QObject, Signal
from PySide6.QtGui import QUndoStack

from eduamvm_core.awards.decision import Decision
from eduamvm_core.base.messages import Message, msg, sentences
from eduamvm_core.dataset.corrections import Corrections
from eduamvm_core.dataset.dataset import Dataset
from eduamvm_core.evaluation.result import Evaluation
from eduamvm_core.imputation.fills import Fills
from eduamvm_core.project.storage import is_project
from eduamvm_core.results.history import Entry
from eduamvm_core.results.round import Round
from eduamvm_core.round.actions import FILL, open_project, open_round, with_evaluation
from eduamvm_core.round.changes import Change, apply, is_quick, moved_to, noted, unfinished, why_refused
from eduamvm_core.round.closing import close_round, reopen_round
from eduamvm_core.round.newer_export import Updated, preview_update
from eduamvm_core.round.outputs import saving_step
from eduamvm_core.round.papers import CHANGE
from eduamvm_core.round.sample import open_sample_round, sample_form
from eduamvm_core.settings import ReadOptions, Settings
from eduamvm_core.settings.papers import Papers
from eduamvm_gui.background.jobs import Jobs
from eduamvm_gui.selection import Selection
from eduamvm_gui.undo import Step

SAVE_SLOT = "save"
_WORK = "document"
_UNDO_CELLS = 30_000_000  # that earlier states may hold between them


class Document(QObject):
    """Holds the open `Round`, the change that is being worked out, and what has been saved."""

    changed = Signal()
    replaced = Signal()  # another file was opened; `changed` follows
    stepped = Signal()  # a step was done, undone or redone, and `last_step` has caught up
    failed = Signal(object)  # Message
    open_failed = Signal(object, object)  # Message, Path
    said = Signal(object)  # Message: good news

    def __init__(self, jobs: Jobs, drawing: Jobs, parent: QObject | None = None) -> None:
        """Begin with nothing open. Charts have their own worker, `drawing`, so that none waits for a long job."""
        super().__init__(parent)
        self.jobs, self.drawing, self.undo = jobs, drawing, QUndoStack(self)
        self.round: Round | None = None
        self.selection = Selection(self)
        self.project_path: Path | None = None  # that it came from, or was last saved to
        self._pending: Change | None = None
        self._in_spreadsheet: Round | None = None  # as last saved
        self._in_project: object = None  # the version that its project holds, or True for recovered work
        self.undo.indexChanged.connect(self.stepped)

    @property
    def now(self) -> Round:
        """The round, where one is known to be open."""
        assert self.round
        return self.round

    @property
    def dataset(self) -> Dataset | None:
        return self.round.dataset if self.round else None

    @property
    def fills(self) -> Fills | None:
        return self.round.fills if self.round else None

    @property
    def settings(self) -> Settings:
        """The settings as the user last set them, even while their effect is being worked out."""
        state = self._pending or self.round
        return state.settings if state else Settings()

    @property
    def corrections(self) -> Corrections:
        """The corrections as the user last made them, even while their effect is being worked out."""
        state = self._pending or self.round
        return state.corrections if state else Corrections()

    @property
    def selected(self) -> int | None:
        """The table's row of the selected applicant."""
        return self.selection.row_in(self.dataset)

    @property
    def busy(self) -> bool:
        """Whether a file is being opened, or a change worked out."""
        return self.jobs.is_running(_WORK)

    @property
    def saving(self) -> bool:
        """Whether the spreadsheet or the project is being written."""
        return self.jobs.is_running(SAVE_SLOT)

    @property
    def name(self) -> str:
        """The file name of the project, or else of the source."""
        return self.project_path.name if self.project_path else self.round.source.path.name if self.round else ""

    @property
    def to_store(self) -> Round:
        """The round with any change that is still being worked out, and then without the results."""
        return unfinished(self.now, self._pending) if self._pending else self.now

    @property
    def version(self) -> object:
        """A value that differs after every change, finished or not."""
        return self.round and self.round.history, self._pending

    @property
    def has_unsaved_cells(self) -> bool:
        """Whether the spreadsheet has yet to be saved with the fills and verified values."""
        now, saved = self.round, self._in_spreadsheet
        if not now or not (now.corrections.cells or now.dataset.joins or (now.fills and now.fills.total)):
            return False
        return not saved or saved.fills is not now.fills or saved.corrections.cells != now.corrections.cells

    @property
    def has_unsaved_work(self) -> bool:
        """Whether closing now would lose something.

        Without a project, a saved spreadsheet is enough, unless there are decisions that it cannot hold.
        """
        if self._in_project:
            return self._in_project != self.version
        pending = bool(self.round and self.corrections != self.round.corrections)
        decided = self.settings != Settings(reading=self.settings.reading) or bool(self.corrections.left_out)
        return self.has_unsaved_cells or pending or decided or bool(self.corrections.files or self.corrections.rulings)

    def open(self, path: Path, reading: ReadOptions | None = None) -> None:
        """Open a spreadsheet or a project. What was open stays open until the new file has been read."""
        settings, project = Settings(reading=reading or ReadOptions()), path if is_project(path) else None
        self._load(path, open_round, settings, done=lambda opened: self._adopt(opened, project))

    def open_sample_round(self) -> None:
        """Open the made-up round. Until it is changed, there is nothing in it to save."""

        def opened(sample: Round) -> None:
            self._adopt(sample)
            self._in_project = self.version
            self.changed.emit()
            self.said.emit(
                msg("A made-up round: a registry is joined and a policy is set. Answer, press Fill, then see Awards.")
            )

        self._load(sample_form(), open_sample_round, done=opened)

    def recover(self, path: Path, then: Callable[[], object]) -> None:
        """Open a recovery copy, as work that has not been saved."""

        def recovered(opened: Round) -> None:
            self._adopt(noted(opened, msg("Recover unsaved work")), unsaved=True)
            then()

        self._load(path, open_project, done=recovered)

    @property
    def can_fill(self) -> bool:
        """Whether there are no fills yet, or only stored ones that a new fill would not repeat."""
        now = self.round
        return now is not None and not now.closed and (not now.fills or bool(now.dataset.read_as_stored))

    def fill(self) -> None:
        """Fill the blanks, as one undoable step."""
        afresh = bool(self.dataset and self.dataset.read_as_stored)
        self._pursue(Change(FILL, self.settings, self.corrections, filled=True, afresh=afresh))

    def revise(
        self,
        step: Message,
        settings: Settings | None = None,
        corrections: Corrections | None = None,
        warning: Message | None = None,
    ) -> None:
        """Change the settings or the corrections, as one undoable step."""
        change = Change(
            step,
            settings or self.settings,
            self.corrections if corrections is None else corrections,
            self._pending.filled if self._pending else self.fills is not None,
        )
        if (change.settings, change.corrections) != (self.settings, self.corrections):
            self._pursue(change, warning)

    def set_papers(self, papers: Papers) -> None:
        """Change the settings for papers. A closed round allows that."""
        self.revise(CHANGE, structs.replace(self.settings, papers=papers))

    def close_round(self, decision: Decision) -> None:
        """Close the round on its ranking, or raise a `UserError`. Only reopening takes that back, so undo ends here."""
        self.round = close_round(self.now, decision)
        self.undo.clear()
        self.changed.emit()

    def reopen_round(self, reason: str) -> None:
        """Reopen the round, or raise a `UserError`."""
        self.round = reopen_round(self.now, reason)
        self.changed.emit()

    @property
    def last_step(self) -> str:
        """The name of the change that `take_back` would undo, or "" if there is none."""
        return str(self._pending.step) if self._pending else self.undo.undoText().replace("&&", "&")

    def take_back(self) -> None:
        """Undo the last change. If it is still being worked out, drop it, and leave the step before it alone."""
        if self._pending:
            self.jobs.cancel(_WORK)
        else:
            self.undo.undo()

    def preview_update(self, path: Path, any_table: bool, show: Callable[[Updated | Message], object]) -> None:
        """Work out what a newer export would change, and change nothing."""
        doing = msg("Opening {file}", file=path.name)
        self.jobs.start(_WORK, doing, preview_update, self.now, path, any_table, done=show)

    def update_to(self, before: Round, updated: Updated) -> None:
        """Go over to a newer export that was worked out from `before`, as one undoable step."""
        if (self.dataset, self.settings, self.now.closed) != (before.dataset, before.settings, before.closed):
            self.failed.emit(msg("Something was changed during the update, so it was not applied. Try again."))
            return
        self.undo.push(Step(self.now, updated.round, self._restore))
        (self.failed if updated.needs_a_look else self.said).emit(updated.summary)

    def keep_evaluation(self, measured: Round, asked_for: bool, evaluation: Evaluation) -> None:
        """Take in an evaluation. The quick check that follows a fill is nobody's change, so it makes no history."""
        self.round = with_evaluation(self.now, measured, evaluation)
        if asked_for:
            self.round = noted(self.round, msg("Measure accuracy"))
        self.changed.emit()

    def spreadsheet_saved(self, saved: Round, path: Path) -> None:
        """Note that this state of the round is now in a spreadsheet."""
        if self._is_open(saved):
            self._in_spreadsheet, self.round = saved, noted(self.now, saving_step(path))
        self.changed.emit()

    def project_saved(self, saved: Round, path: Path) -> None:
        """Note that this state of the round is now in a project."""
        if self._is_open(saved):
            self._in_project, self.project_path = (saved.history, None), path
        self.changed.emit()

    def _is_open(self, earlier: Round) -> bool:
        """Another file may have been opened during a save."""
        return self.now.history[:1] == earlier.history[:1]

    def _load(
        self, path: Path, work: Callable[..., Round], *arguments: object, done: Callable[[Round], object]
    ) -> None:
        def failed(message: Message) -> None:
            self.changed.emit()
            self.open_failed.emit(message, path)

        self._pending, doing = None, msg("Opening {file}", file=path.name)
        self.jobs.start(_WORK, doing, work, path, *arguments, done=done, failed=failed, cancelled=self._give_up)

    def _adopt(self, opened: Round, project: Path | None = None, unsaved: bool = False) -> None:
        self.undo.clear()
        self.undo.setUndoLimit(max(3, _UNDO_CELLS // (len(opened.table) * len(opened.table.columns))))
        self.round, self._in_spreadsheet = opened, None
        self._in_project = self.version if project else unsaved
        self.project_path = None if opened.caveat else project  # saving over it would lose what was left out
        self.selection.select()
        self.replaced.emit()
        self.changed.emit()
        if warnings := list(filter(None, (opened.caveat, opened.dataset.read_as_stored, opened.outcome_caveat))):
            self.failed.emit(sentences(warnings))

    def _restore(self, target: Round, event: Entry) -> None:
        self.round = moved_to(self.now, target, event)
        if self._pending:
            self.jobs.cancel(_WORK)
        self.changed.emit()

    def _pursue(self, change: Change, warning: Message | None = None) -> None:
        def arrived(after: Round) -> None:
            self._pending = None
            self.undo.push(Step(self.now, after, self._restore))
            if warning:  # after the step, which clears the banner
                self.failed.emit(warning)

        if why := why_refused(self.now, change):
            self._give_up(why)
            return
        if is_quick(self.now, change):
            if self._pending:
                self.jobs.cancel(_WORK)
            arrived(apply(self.now, change))
            return
        self._pending = change
        doing = msg("Filling") if change.filled else msg("Profiling the columns")
        self.jobs.start(
            _WORK, doing, apply, self.now, change, done=arrived, failed=self._give_up, cancelled=self._give_up
        )

    def _give_up(self, why: Message | None = None) -> None:
        self._pending = None
        self.changed.emit()
        if why:
            self.failed.emit(why)
