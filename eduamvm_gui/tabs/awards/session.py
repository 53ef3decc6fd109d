"""Keeps a decision in step with the document: draws when the data or the columns change, and otherwise only ranks."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import Any

from msgspec import structs
from PySide6.QtCore import QObject, Signal

from eduamvm_core.awards.decision import Decision, decide
from eduamvm_core.awards.draws import Draws, draw_applicants
from eduamvm_core.dataset.identity import Identity
from eduamvm_core.awards.scoring import ScoringRules
from eduamvm_core.base.errors import UserError
from eduamvm_core.base.messages import Message, msg
from eduamvm_core.profiling.typed import Verified
from eduamvm_core.reports.awards import AwardWords
from eduamvm_core.settings.policy import Policy
from eduamvm_core.sheets.atomic import refuse_to_overwrite
from eduamvm_core.round.actions import Opened
from eduamvm_gui.document import Document

_SLOT = "awards"


@dataclass(frozen=True)
class _Drawn:
    subject: object  # what it was drawn from
    draws: Draws
    light: Draws  # for all that is shown, so that no view keeps an old gigabyte of draws alive


class Session(QObject):
    changed = Signal()

    def __init__(self, document: Document, parent: QObject) -> None:
        super().__init__(parent)
        self.document = document
        self.words: AwardWords | None = None  # the latest decision, which stays in view while the next is worked out
        self.trouble: Message | None = None
        self._asked: object = None
        self._news: tuple[Verified, Message] | None = None
        self._drawn: _Drawn | None = None
        document.replaced.connect(self._forget)

    @property
    def working(self) -> bool:
        return self.document.busy or self.document.jobs.is_running(_SLOT)

    @property
    def with_draws(self) -> Decision | None:
        """The decision in view, unless its draws are being replaced."""
        if self.words and self._drawn and self.words.decision.draws is self._drawn.light:
            return replace(self.words.decision, draws=self._drawn.draws)
        return None

    def follow(self) -> None:
        document = self.document
        asked = document.opened, document.fills, document.settings.policy
        if document.opened and not document.busy and asked != self._asked:
            self._asked = None
            document.jobs.cancel(_SLOT)
            self._asked, self.trouble = asked, None
            try:
                self._start(document.opened, document.settings.policy)
            except UserError as error:
                self._fail(error.message)
        self.changed.emit()

    def retry(self) -> None:
        self._asked = None
        if self.document.fills:
            self.follow()
        else:
            self.document.fill()

    def set_policy(self, step: Message, policy: Policy) -> None:
        self.document.revise(step, structs.replace(self.document.settings, policy=policy))

    def verify(self, step: Message, cells: Verified, news: Message) -> None:
        """The floors and caps in use are stored with the answers, which so cannot move anyone else's score."""
        document, settings = self.document, self.document.settings
        if self.words and not self.working:
            settings = structs.replace(settings, policy=self.words.decision.rules.policy)
        self._news = cells, news  # told after the step, which clears the banner, and only if it is not cancelled
        document.revise(step, settings, {**document.verified, **cells})

    def save(self, slot: str, export: Callable[..., None], path: Path, *more: object, news: Message) -> None:
        document = self.document
        assert document.opened
        try:
            refuse_to_overwrite(document.opened.source.path, path)
        except UserError as error:
            document.failed.emit(error.message)
            return
        if self.words:
            arguments = path, self.words, *more
            document.jobs.start(slot, msg("Saving"), export, *arguments, done=lambda _: document.said.emit(news))

    def _start(self, opened: Opened, policy: Policy) -> None:
        fills, seed = self.document.fills, self.document.settings.seed
        rules = ScoringRules(opened.profile, policy) if policy.criteria else None
        if not rules or not fills:
            self.words = None
            return
        subject = opened, fills, policy.columns

        def rank(drawn: _Drawn) -> None:
            self._drawn = drawn
            self._run(msg("Ranking"), decide, drawn.draws, rules, done=partial(self._show, opened, drawn.light, rules))

        def keep(draws: Draws) -> None:
            rank(_Drawn(subject, draws, draws.without_draws()))

        if self._drawn and self._drawn.subject == subject:
            rank(self._drawn)
        else:
            self._drawn = None
            arguments = opened.source, opened.table, opened.profile, fills, policy.columns, seed
            self._run(msg("Drawing plausible values"), draw_applicants, *arguments, done=keep)

    def _run(self, doing: Message, work: Callable[..., Any], *arguments: Any, done: Callable[[Any], object]) -> None:
        self.document.jobs.start(_SLOT, doing, work, *arguments, done=done, failed=self._fail, cancelled=self._stop)

    def _show(self, opened: Opened, draws: Draws, rules: ScoringRules, decision: Decision) -> None:
        light = replace(decision, draws=draws, rules=rules)
        self.words = AwardWords(light, opened.table, Identity(opened.table, opened.profile))
        self.changed.emit()
        if self._news and not self.document.busy:
            (cells, news), self._news = self._news, None
            if cells.items() <= self.document.verified.items():
                self.document.said.emit(news)

    def _stop(self) -> None:
        if self._asked:  # by the user, and not for newer work
            self._fail(None)

    def _fail(self, trouble: Message | None) -> None:
        self.words, self.trouble = None, trouble
        self.changed.emit()

    def _forget(self) -> None:
        self.words = self._drawn = self._news = None
