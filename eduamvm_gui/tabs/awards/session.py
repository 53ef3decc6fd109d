"""Keeps a decision in step with the document: draws when the data or the columns change, and otherwise only ranks."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

from msgspec import structs
from PySide6.QtCore import QObject, Signal

from eduamvm_core.awards.decision import Decision
from eduamvm_core.awards.draws import Draws
from eduamvm_core.base.errors import UserError
from eduamvm_core.base.messages import Message, msg
from eduamvm_core.dataset.corrections import CellKey, Correction
from eduamvm_core.dataset.dataset import Dataset
from eduamvm_core.reports.awards import AwardWords
from eduamvm_core.results.round import Round
from eduamvm_core.round.ranking import draw, in_words, rank, scoring_rules
from eduamvm_core.settings.policy import Policy
from eduamvm_gui.document import Document

_SLOT = "awards"


@dataclass(frozen=True)
class _Drawn:
    subject: object  # what it was drawn from
    draws: Draws
    light: Draws  # for all that is shown, so that no view keeps an old gigabyte of draws alive


class Session(QObject):
    """The latest ranking of the document, and the work on the next."""

    changed = Signal()

    def __init__(self, document: Document, parent: QObject) -> None:
        super().__init__(parent)
        self.document = document
        self.words: AwardWords | None = None  # the latest decision, which stays in view while the next is worked out
        self.ranked: Dataset | None = None  # whose rows it speaks of
        self.trouble: Message | None = None
        self._asked: object = None
        self._news: tuple[Mapping[CellKey, Correction], Message] | None = None
        self._drawn: _Drawn | None = None
        document.replaced.connect(self._forget)

    @property
    def working(self) -> bool:
        return self.document.busy or self.document.jobs.is_running(_SLOT)

    @property
    def is_current(self) -> bool:
        """Whether the latest ranking that was asked for is of the round as it stands."""
        return self._asked == self._subject

    @property
    def _subject(self) -> object:
        document = self.document
        return document.dataset, document.fills, document.settings.policy, document.round and document.round.closed

    @property
    def with_draws(self) -> Decision | None:
        """The decision in view, unless its draws are being replaced."""
        if self.words and self._drawn and self.words.decision.draws is self._drawn.light:
            return replace(self.words.decision, draws=self._drawn.draws)
        return None

    def follow(self) -> None:
        """Rank again if the data, the rulings, the fills or the policy have changed."""
        document = self.document
        asked = self._subject
        if document.dataset and not document.busy and asked != self._asked:
            self._asked = None
            document.jobs.cancel(_SLOT)
            self._asked, self.trouble = asked, None
            try:
                self._start(document.now)
            except UserError as error:
                self._fail(error.message)
        self.changed.emit()

    def retry(self) -> None:
        """Rank again after a failure, filling first if need be."""
        self._asked = None
        if self.document.fills:
            self.follow()
        else:
            self.document.fill()

    def set_policy(self, step: Message, policy: Policy) -> None:
        """Change the policy, as one step that can be undone."""
        self.document.revise(step, structs.replace(self.document.settings, policy=policy))

    def verify(self, step: Message, cells: Mapping[CellKey, Correction], news: Message) -> None:
        """Take in true values, and tell `news` once they have been ranked."""
        self._news = cells, news  # told after the step, which clears the banner, and only if it is not cancelled
        self.document.revise(step, corrections=self.document.corrections.with_cells(cells))

    def _start(self, now: Round) -> None:
        rules = scoring_rules(now) if now.settings.policy.criteria else None
        if not rules or not now.fills:
            self.words = None
            return
        subject = now.profile, now.fills, now.settings.policy.columns

        def award(drawn: _Drawn) -> None:
            self._drawn = drawn
            self._run(msg("Ranking"), rank, now, drawn.draws, done=partial(self._show, now, drawn.light))

        def keep(draws: Draws) -> None:
            award(_Drawn(subject, draws, draws.without_draws()))

        if self._drawn and self._drawn.subject == subject:
            award(self._drawn)
        else:
            self._drawn = None
            self._run(msg("Drawing plausible values"), draw, now, done=keep)

    def _run(self, doing: Message, work: Callable[..., Any], *arguments: Any, done: Callable[[Any], object]) -> None:
        self.document.jobs.start(_SLOT, doing, work, *arguments, done=done, failed=self._fail, cancelled=self._stop)

    def _show(self, now: Round, light: Draws, decision: Decision) -> None:
        self.words, self.ranked = in_words(now, replace(decision, draws=light)), now.dataset
        self.changed.emit()
        if self._news and not self.document.busy:
            (cells, news), self._news = self._news, None
            if cells.items() <= self.document.corrections.cells.items():
                self.document.said.emit(news)

    def _stop(self) -> None:
        if self._asked:  # by the user, and not for newer work
            self._fail(None)

    def _fail(self, trouble: Message | None) -> None:
        self.words, self.trouble = None, trouble
        self.changed.emit()

    def _forget(self) -> None:
        self.words = self.ranked = self._drawn = self._news = None
