"""Puts the tab together: one sentence, then the questions, with the list of columns beside them."""

from functools import partial

from PySide6.QtCore import Signal
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QWidget

from eduamvm_core.base.messages import plural, tr
from eduamvm_core.profiling.questions import Option, Question
from eduamvm_core.reports.questions import questions_summary
from eduamvm_core.round.answering import answering, last_answer
from eduamvm_gui.document import Document
from eduamvm_gui.tabs.check.column_list import ColumnList
from eduamvm_gui.tabs.check.question_card import QuestionCard
from eduamvm_gui.theme import GAP
from eduamvm_gui.widgets.basic import OneLine, button, clear, row, scrolling, stack, text, with_side_panel

_MOST_CARDS = 30  # the rest follow as these are answered, so that a very wide table opens at once


class CheckTab(QWidget):
    """Asks what the program cannot know, the most consequential first."""

    cell_chosen = Signal(int, int)  # the table's row and column, for the Table tab to show
    earlier_answers_wanted = Signal()

    def __init__(self, document: Document) -> None:
        super().__init__()
        self._document, self._shown = document, object()
        self.cards: list[QuestionCard] = []
        self.headline, self.detail = text(role="headline"), text(role="muted")
        self.earlier = button(tr("Use last year’s answers…"), self.earlier_answers_wanted.emit, "link")
        self.columns, self._list = ColumnList(document), stack(gap=GAP)
        self._page, left = QWidget(), QWidget()
        self._page.setLayout(stack(self._list, None))
        self._area = scrolling(self._page)
        top = row(self.headline, self.earlier)
        top.setStretch(0, 1)
        self.last_step, self.undo = OneLine(role="muted"), button(tr("Undo"), document.take_back, "link")
        left.setLayout(stack(top, self.detail, self._area, row(self.last_step, self.undo)))
        self.setLayout(with_side_panel(left, self.columns, [820, 420]))
        document.changed.connect(self._follow)
        document.jobs.changed.connect(self._wait_for_answer)
        document.stepped.connect(self._wait_for_answer)

    def showEvent(self, event: QShowEvent) -> None:
        self._follow()

    def _follow(self) -> None:
        now = self._document.round
        if not now or not self.isVisible() or (now.profile, now.settings.answers) == self._shown:
            return
        self._shown, questions = (now.profile, now.settings.answers), now.profile.questions
        self.headline.setText(str(questions_summary(questions)))
        self.detail.setText(
            tr("You can fill and save without answering: what is in doubt is left as it is. Any answer can be undone.")
            if questions
            else tr(
                "The list on the right shows which columns are estimated, and which are learned from. To correct a "
                "cell, type over it on the Table tab. Right-click it there to make it blank or leave its applicant out."
            )
        )
        self.earlier.setVisible(bool(questions))
        clear(self._list)
        self.cards = [
            QuestionCard(now, question, last_answer(now.profile, now.settings, question), expanded=place == 0)
            for place, question in enumerate(questions[:_MOST_CARDS])
        ]
        for card in self.cards:
            card.answered.connect(partial(self._answer, card.question))
            card.cell_chosen.connect(self.cell_chosen)
            self._list.addWidget(card)
        if (more := len(questions) - _MOST_CARDS) > 0:
            self._list.addWidget(text(plural("And {count:,} more.", "And {count:,} more.", more), "muted"))
        self._make_room()
        self._wait_for_answer()

    def _make_room(self) -> None:
        """Size the page for its cards at once. Qt would first paint them squeezed into the old height."""
        for card in self.cards:
            card.show()
        self._page.resize(self._page.width(), max(self._page.heightForWidth(self._page.width()), self._area.height()))

    def _wait_for_answer(self) -> None:
        """An answer can change the other questions, so they wait until it has been worked out."""
        self._page.setEnabled(not self._document.busy)
        self.last_step.setText(self._document.last_step)
        self.undo.setEnabled(bool(self._document.last_step))

    def _answer(self, question: Question, option: Option) -> None:
        change = answering(self._document.now, question, option)
        self._document.revise(change.step, change.settings, change.corrections)
