"""How far to trust each column, then the two charts. The paper's tables lie one step further in."""

from dataclasses import replace
from functools import partial

from PySide6.QtWidgets import QCheckBox, QWidget

from eduamvm_core.base.messages import Message, msg, tr
from eduamvm_core.charts.evaluation import EVALUATION_CHARTS
from eduamvm_core.evaluation.experiment import quick_design
from eduamvm_core.evaluation.masking import Masking
from eduamvm_core.evaluation.result import Design, Evaluation
from eduamvm_core.reports.evaluation import conclusion, evaluation_tables, how_measured
from eduamvm_core.reports.trust import column_trust, method_used, trust_summary, trust_table
from eduamvm_core.round.actions import measure
from eduamvm_gui.document import Document
from eduamvm_gui.theme import GAP
from eduamvm_gui.widgets.basic import button, row, scrolling, stack, text, tip
from eduamvm_gui.widgets.chart import Chart
from eduamvm_gui.widgets.figures import ResultTableView, TableBrowser
from eduamvm_gui.widgets.further import FurtherPages

_SLOT = "evaluation"
_COLUMNS_IN_VIEW = 6  # more would push the charts off a small screen


class ResultsTab(QWidget):
    """Measures and shows how accurate each method is on the open file."""

    def __init__(self, document: Document) -> None:
        super().__init__()
        self._document = document
        self._subject: object = None  # what the evaluation, shown or running, is of
        self._tried = False
        self._trouble: Message | None = None
        self.evaluation: Evaluation | None = None

        self.headline, self.detail = text(role="headline"), text(role="muted")
        self.full = button(tr("Run all 30 repeats"), partial(self._start, quick=False))
        self.quick = button(tr("Measure accuracy"), self._start, "primary")
        self.dependent = QCheckBox(tr("Gaps depend on other columns"))
        self.dependent.setToolTip(
            tip(tr("A harder test: some kinds of applicant lose their cells more often than others."))
        )
        self.dependent.clicked.connect(lambda: self._start())
        self.charts, self.tables = {name: Chart(document, name) for name in EVALUATION_CHARTS}, TableBrowser(None)
        self.trust, self.methods = ResultTableView(), text(role="strong")

        self._body, page = QWidget(), QWidget()
        self._body.setLayout(stack(self.trust, self.methods, row(*self.charts.values())))
        controls = row(self.detail, self.dependent, self.quick, self.full, gap=2 * GAP)
        controls.setStretch(0, 1)
        layout = stack(self.headline, controls, self._body, None)
        layout.setContentsMargins(0, GAP + 4, 0, 0)
        page.setLayout(layout)
        self.further = FurtherPages(scrolling(page), text(tr("In more depth:"), "muted", wrap=False), tr("Results"))
        self.further.add(self.tables, tr("The paper’s tables"))
        self.setLayout(stack(self.further))
        document.changed.connect(self._follow)

    def _follow(self) -> None:
        document = self._document
        if (subject := (document.dataset and document.dataset.unanswered, document.settings.seed)) != self._subject:
            self._subject, self._tried, self._trouble, self.evaluation = subject, False, None, None
            self.tables.show_tables([])
            document.jobs.cancel(_SLOT)
        if document.round and (evaluation := document.round.evaluation) and evaluation is not self.evaluation:
            self._tried = True
            self._show(evaluation)
        if document.fills and not self._tried:
            self._start(asked_for=False)
        self._refresh()

    def _start(self, quick: bool = True, asked_for: bool = True) -> None:
        document = self._document
        profile, self._tried, self._trouble = document.now.dataset.unanswered, True, None
        masking = Masking.DEPENDENT if self.dependent.isChecked() else Masking.RANDOM
        design = quick_design(profile) if quick else Design()
        design = replace(design, masking=masking, methods=tuple(dict.fromkeys([*design.methods, *self._in_use()])))
        document.jobs.start(
            _SLOT,
            msg("Measuring accuracy"),
            measure,
            document.now,
            design,
            done=partial(document.keep_evaluation, document.now, asked_for),
            failed=self._explain,
            cancelled=self._refresh,
        )
        self._refresh()

    def _in_use(self) -> list[str]:
        now = self._document.now
        return sorted({method_used(now.settings, own.name) for own in now.profile.columns if own.estimated})

    def _show(self, evaluation: Evaluation) -> None:
        self.evaluation = evaluation
        self.tables.show_tables(evaluation_tables(evaluation))
        for name, chart in self.charts.items():
            chart.show_chart(partial(EVALUATION_CHARTS[name], evaluation))
        self._refresh()

    def _explain(self, trouble: Message) -> None:
        self._trouble = trouble
        self._refresh()

    def _refresh(self) -> None:
        evaluation, running = self.evaluation, self._document.jobs.is_running(_SLOT)
        is_quick = bool(evaluation and evaluation.design.repeats < Design().repeats)
        self._body.setVisible(evaluation is not None)
        self.dependent.setVisible(evaluation is not None)
        is_measured = evaluation and set(self._in_use()) <= set(evaluation.design.methods)
        self.quick.setVisible(not is_measured and not running)
        self.further.links[self.tables].setVisible(evaluation is not None)
        self.full.setVisible(is_quick)
        self.full.setEnabled(not running)
        if evaluation:
            lines = column_trust(self._document.now, evaluation)
            self.trust.show_table(table := trust_table(lines))
            self.trust.pad_columns(4 * GAP)
            self.trust.fit_rows(_COLUMNS_IN_VIEW)
            self.trust.setVisible(bool(lines))
            self.methods.setText(conclusion(evaluation))
            headline, detail = trust_summary(lines), f"{how_measured(evaluation)} {table.caption}"
            detail = tr("A quick check. {how}", how=detail) if is_quick else detail
            if not running:
                self.dependent.setChecked(evaluation.design.masking is Masking.DEPENDENT)
        else:
            headline = (
                tr("Measuring how far to trust each column…")
                if running
                else tr("How far can the estimates be trusted?")
            )
            detail = tr("To find out, some known cells are hidden and filled again. Your table does not change.")
        self.headline.setText(headline)
        self.detail.setText(str(self._trouble or detail))
