"""One question, with a button for each answer and the rows that it is about."""

from functools import partial

from PySide6.QtCore import QEvent, QModelIndex, QObject, Signal
from PySide6.QtWidgets import QFrame

from eduamvm_core.base.messages import tr
from eduamvm_core.profiling.questions import Option, Question
from eduamvm_core.reports.questions import example_rows, examples
from eduamvm_core.results.round import Round
from eduamvm_gui.theme import GAP
from eduamvm_gui.widgets.basic import button, stack, text, tip, with_role
from eduamvm_gui.widgets.figures import ResultTableView
from eduamvm_gui.widgets.flow import FlowLayout

_ROWS_IN_VIEW = 6


class QuestionCard(QFrame):
    """Shows one question with a button for each answer. `last`, an earlier file's answer, is offered first."""

    answered = Signal(object)  # Option
    cell_chosen = Signal(int, int)  # the table's row and column

    def __init__(self, now: Round, question: Question, last: Option | None, expanded: bool) -> None:
        super().__init__()
        self._round, self.question = now, question
        self.rows: ResultTableView | None = None
        self.buttons = [
            button(tr("As last time: {answer}", answer=option.label), partial(self.answered.emit, option), "primary")
            if option is last
            else button(option.label, partial(self.answered.emit, option))
            for option in sorted(question.options, key=lambda option: option is not last)
        ]
        for each in self.buttons:
            each.installEventFilter(self)
        self.toggle = button(tr("Show the rows"), self._toggle, "link")
        self._layout = stack(text(question.text), FlowLayout(*self.buttons, self.toggle), margin=GAP + 4)
        self.setLayout(self._layout)
        with_role(self, "card")
        self.toggle.setVisible(len(question.rows) > 0)
        if expanded and len(question.rows):
            self._toggle()

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        """Drop the second half of a double click, which would answer the question that has just taken this place."""
        return event.type() == QEvent.Type.MouseButtonDblClick

    def _toggle(self) -> None:
        if self.rows:
            self.rows.setVisible(self.rows.isHidden())
        else:
            self.rows = self._examples()
            self._layout.addWidget(self.rows)
            self.rows.show()
        self.toggle.setText(tr("Show the rows") if self.rows.isHidden() else tr("Hide the rows"))

    def _examples(self) -> ResultTableView:
        view, table = ResultTableView(), examples(self._round.table, self._round.profile, self.question)
        view.show_table(table)
        view.setToolTip(tip(tr("Double-click a row to see it in the table.")))
        view.fit_rows(_ROWS_IN_VIEW)
        view.activated.connect(self._choose)
        return view

    def _choose(self, index: QModelIndex) -> None:
        row = int(example_rows(self._round.profile, self.question)[index.row()])
        self.cell_chosen.emit(row, next(iter(self.question.columns), 0))
