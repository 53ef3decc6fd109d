"""Two checks on a ranking: what if the blanks are not like the rest, and is it even-handed?"""

from functools import partial

from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QSpinBox, QWidget

from eduamvm_core.awards.columns import can_be_used
from eduamvm_core.awards.decision import Decision
from eduamvm_core.awards.fairness import Fairness, Trials, fairness, try_known_cells
from eduamvm_core.awards.what_if import USUAL_CHANGE, WhatIf, shiftable_columns, what_if
from eduamvm_core.base.messages import msg, tr
from eduamvm_core.reports.awards import AwardWords
from eduamvm_core.reports.fairness import fairness_table
from eduamvm_gui.tabs.awards.applicant_list import ApplicantList
from eduamvm_gui.tabs.awards.session import Session
from eduamvm_gui.theme import GAP
from eduamvm_gui.widgets.basic import DropDown, row, stack, text, tip

_CHOICE_WIDTH = 260


class Check(QWidget):
    """Worked out only while it is in view."""

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self._words: AwardWords | None = None
        self.sentence, self.view = text(role="strong"), ApplicantList(session)
        self.setContentsMargins(0, GAP, 0, 0)
        session.changed.connect(self._follow)

    def showEvent(self, event: QShowEvent) -> None:
        self._follow()

    def _follow(self) -> None:
        words = self._session.words
        if words and words is not self._words and self.isVisible() and not self._session.working:
            self._words = words
            self._start(words)

    def _start(self, words: AwardWords) -> None:
        raise NotImplementedError


class WhatIfPage(Check):
    """Shows the outcomes that change if one column's blanks are really higher or lower."""

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.column = DropDown([], name=tr("Column"))
        self.column.setMaximumWidth(_CHOICE_WIDTH)
        self.change = QSpinBox(minimum=1, maximum=100, singleStep=10, suffix="%")
        self.change.setKeyboardTracking(False)
        self.change.setValue(round(100 * USUAL_CHANGE))
        self.change.setAccessibleName(tr("Change"))
        self.way = DropDown([(1, tr("higher than estimated")), (-1, tr("lower than estimated"))], name=tr("Direction"))
        self._controls = QWidget()
        suppose = text(tr("Suppose the blanks in"), wrap=False), self.column, text(tr("are really"), wrap=False)
        self._controls.setLayout(row(*suppose, self.change, self.way, None))
        self._controls.setToolTip(tip(tr("People may leave a cell blank because of its value. No test can show that.")))
        layout = stack(self._controls, self.sentence, self.view, None)
        layout.setStretchFactor(self.view, 1000)
        self.setLayout(layout)
        for signal in (self.column.activated, self.change.valueChanged, self.way.activated):
            signal.connect(self._suppose)

    def _start(self, words: AwardWords) -> None:
        columns = shiftable_columns(words.decision)
        self.column.offer((j, words.decision.rules.profile.columns[j].label) for j in columns)
        self._controls.setVisible(bool(columns))
        if columns:
            self._suppose()
        else:
            self.sentence.setText(tr("No number that the policy uses is blank, so there is nothing to suppose."))
            self.view.hide()

    def _suppose(self) -> None:
        session, change = self._session, self.way.value * self.change.value() / 100
        if not (decision := session.with_draws) or not self._words or session.words is not self._words:
            return  # the next ranking starts it
        self.sentence.setText(tr("Ranking…"))
        self.view.hide()
        arguments, done = (decision, self.column.value, change), partial(self._show, self._words)
        session.document.jobs.start(
            "what if", msg("Ranking"), what_if, *arguments, done=done, cancelled=self.sentence.clear
        )

    def _show(self, words: AwardWords, case: WhatIf) -> None:
        table = words.what_if_table(case, case.changed)
        self.sentence.setText(table.title)
        self.view.show_table(table)
        self.view.setVisible(bool(table.rows))


class FairnessPage(Check):
    """Compares gaps, errors and places between groups of applicants."""

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._trials: tuple[object, Trials] = None, {}  # with the draws that they are for
        self.grouping, self.caption = DropDown([], name=tr("Groups to compare")), text(role="muted")
        self.grouping.setMaximumWidth(_CHOICE_WIDTH)
        self.grouping.activated.connect(self._compare)
        top = row(self.sentence, text(tr("Compare"), wrap=False), self.grouping)
        top.setStretch(0, 1)
        layout = stack(top, self.view, self.caption)
        layout.setStretchFactor(self.view, 1)
        self.setLayout(layout)

    def _start(self, words: AwardWords) -> None:
        document, draws, profile = self._session.document, words.decision.draws, words.decision.rules.profile
        columns = [(j, column.label) for j, column in enumerate(profile.columns) if can_be_used(column)]
        self.grouping.offer([(None, tr("Complete and with blanks")), *columns])
        self._compare()
        if self._trials[0] is not draws:

            def tried(trials: Trials) -> None:
                self._trials = draws, trials
                self._compare()

            arguments = profile, document.settings, document.fills, list(draws.columns)
            doing = msg("Checking the estimates on known cells")
            document.jobs.start("fairness", doing, try_known_cells, *arguments, done=tried)

    def _compare(self) -> None:
        assert self._words
        decision, (draws, trials) = self._words.decision, self._trials
        arguments = decision, trials if draws is decision.draws else {}, self.grouping.value
        doing, done = msg("Comparing the groups"), partial(self._show, decision)
        self._session.document.jobs.start("groups", doing, fairness, *arguments, done=done, quiet=True)

    def _show(self, decision: Decision, compared: Fairness) -> None:
        table = fairness_table(decision, compared)
        self.sentence.setText(table.title)
        self.view.show_table(table)
        self.caption.setText(table.caption)
        self.caption.setVisible(bool(table.caption))
