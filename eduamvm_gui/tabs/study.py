"""Which method least disturbs a model trained on the filled table: the advice, then the charts, then the rankings."""

import time
from functools import partial

from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QComboBox, QWidget

from eduamvm_core.base.errors import UserError
from eduamvm_core.base.messages import Message, msg, tr
from eduamvm_core.charts.study import completeness_chart
from eduamvm_core.methods.registry import label
from eduamvm_core.reports.study import conclusion, duration, how_measured, study_tables, what_was_used
from eduamvm_core.study.aggregation import deciding_context, recommend
from eduamvm_core.study.data import CHOOSING, StudyData, possible_targets, study_data
from eduamvm_core.study.design import StudyDesign
from eduamvm_core.study.experiment import check, run_study
from eduamvm_core.study.names import model_name
from eduamvm_core.study.result import Study
from eduamvm_core.study.timing import QUICK, estimated_seconds, kept_quick, quick_study_data
from eduamvm_core.study.trial import filling_with
from eduamvm_gui.document import Document
from eduamvm_gui.theme import GAP
from eduamvm_gui.widgets.basic import DropDown, OneLine, button, frame, row, scrolling, stack, text, tip, with_role
from eduamvm_gui.widgets.chart import Chart
from eduamvm_gui.widgets.figures import TableBrowser

_SLOT, _PREPARING = "study", "study rows"
FULL = StudyDesign()
_ENOUGH_TO_JUDGE = 0.05  # the share of the work from which its own pace is a better guide than the estimate


class StudyTab(QWidget):
    """Runs a study, and shows which method least disturbs a model trained on the filled table."""

    def __init__(self, document: Document) -> None:
        super().__init__()
        self._document = document
        self._about: object = None  # the data that the choices and the study belong to
        self._subject: StudyData | None = None  # of the chosen target and effort
        self._trouble: Message | None = None
        self._first_seen: tuple[float, float] | None = None  # a time, and how far the running study was then
        self._stopped = False
        self.study: Study | None = None

        self.target = DropDown([], name=tr("Column to predict"))
        self.target.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        self.target.setMinimumContentsLength(20)
        self.effort = DropDown([(QUICK, tr("Quick")), (FULL, tr("Full"))], name=tr("Quick or Full"))
        self.effort.setToolTip(
            tip(
                tr("Quick uses up to 2 seeds. Full uses 16 and more rows, and repeats it all on the four best columns.")
            )
        )
        for choice in (self.target, self.effort):
            choice.activated.connect(self._prepare)
        self.start = button(tr("Run the study"), self._start, "primary")
        self.cancel = button(tr("Cancel"), partial(document.jobs.cancel, _SLOT))
        self.estimate = OneLine(role="muted")
        self.headline, self.detail, self.problem = text(role="headline"), text(role="muted"), text()
        self.apply = button("", self._fill, "primary")
        self.context = DropDown([], name=tr("Model in the charts"))
        self.context.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToContents)
        self.context.activated.connect(self._show_charts)
        self.charts = [Chart(document, tr("study performance"), 300), Chart(document, tr("study uncertainty"), 300)]
        self.tables = TableBrowser(390)
        self._lay_out()
        document.changed.connect(self._follow)
        document.jobs.changed.connect(self._show_time)

    def showEvent(self, event: QShowEvent) -> None:
        if not self._subject and not self._document.jobs.is_running(_PREPARING):
            self._prepare()

    def _lay_out(self) -> None:
        self._body, page = QWidget(), QWidget()
        actions = row(self.apply, None, text(tr("Charts for"), "muted", wrap=False), self.context)
        self._body.setLayout(stack(actions, row(*self.charts), self.tables))
        asking = text(tr("Column to predict"), wrap=False), self.target, self.effort
        controls = row(*asking, self.start, self.cancel, self.estimate)
        self._problem_frame = frame(row(self.problem, margin=GAP), "bad-news")
        layout = stack(controls, self._problem_frame, self.headline, self.detail, self._body, None, gap=GAP + 4)
        layout.setContentsMargins(0, GAP + 4, 0, 0)
        page.setLayout(layout)
        self.setLayout(stack(scrolling(page)))

    @property
    def _running(self) -> bool:
        return self._document.jobs.is_running(_SLOT)

    def _follow(self) -> None:
        dataset = self._document.dataset
        if dataset and (about := (dataset, self._document.settings.seed)) != self._about:
            self._about, self._subject, self.study = about, None, None
            for slot in (_SLOT, _PREPARING):
                self._document.jobs.cancel(slot)
            self.target.offer([(None, tr("Choose…")), *((name, name) for name in possible_targets(dataset.profile))])
            if self.isVisible():  # otherwise it can wait
                self._prepare()
        self._refresh()

    def _prepare(self) -> None:
        self._subject, self._trouble, self._stopped = None, None, False
        jobs = self._document.jobs
        jobs.cancel(_PREPARING)
        if (dataset := self._document.dataset) and self.target.value is not None:
            work = quick_study_data if self.effort.value is QUICK else study_data
            arguments = dataset.profile, self.target.value
            jobs.start(_PREPARING, CHOOSING, work, *arguments, done=self._take, failed=self._explain, quiet=True)
        elif self.target.count() == 1:
            self._trouble = msg("This table has no column that a model could predict.")
        self._refresh()

    def _take(self, subject: StudyData) -> None:
        try:
            check([subject], self.effort.value)
            self._subject = subject
        except UserError as error:
            self._trouble = error.message
        self._refresh()

    def _design(self, subject: StudyData) -> StudyDesign:
        return kept_quick(QUICK, [subject]) if self.effort.value is QUICK else FULL

    def _start(self) -> None:
        assert self._subject
        self.study, self._trouble, self._first_seen, self._stopped = None, None, None, False
        self._document.jobs.start(
            _SLOT,
            msg("Starting the study"),
            run_study,
            [self._subject],
            self._document.settings,
            self._design(self._subject),
            done=self._show,
            failed=self._explain,
            cancelled=self._note_stop,
        )
        self._refresh()

    def _show(self, study: Study) -> None:
        self.study = study
        self.context.offer((context, model_name(context)) for context in study.contexts)
        self.context.choose(deciding_context(study))
        self.tables.show_tables(study_tables(study))
        self._show_charts()
        self._refresh()

    def _show_charts(self) -> None:
        assert self.study
        performance, *_, uncertainty = self.study.measures
        for chart, measure in zip(self.charts, (performance, uncertainty), strict=True):
            chart.show_chart(partial(completeness_chart, self.study, self.context.value, measure))

    def _explain(self, trouble: Message) -> None:
        self._trouble = trouble
        self._refresh()

    def _note_stop(self) -> None:
        self._stopped = True
        self._refresh()

    def _fill(self) -> None:
        assert self.study
        document = self._document
        document.revise(
            msg("Use the recommended method"), filling_with(document.settings, recommend(self.study).method)
        )
        if not document.fills:
            document.fill()

    def _refresh(self) -> None:
        study, running = self.study, self._running
        for choice in (self.target, self.effort):
            choice.setEnabled(not running)
        self.start.setVisible(not running)
        self.start.setEnabled(self._subject is not None)
        with_role(self.start, "" if study else "primary")
        self.cancel.setVisible(running)
        self._body.setVisible(study is not None)
        if study:
            headline, detail = conclusion(study), how_measured(study)
            self._offer(recommend(study).method)
        else:
            headline = tr("Studying each method…") if running else tr("Will you build a model on the filled table?")
            detail = tr(
                "To find the method that disturbs a model least, known cells are hidden and filled by each. A model "
                "trained on the result is compared with one trained on undamaged data. Your table does not change."
            )
            if self._subject:
                detail += f"\n\n{what_was_used(self._subject.scope)}"
        self.headline.setText(headline)
        self.detail.setText(detail)
        self.problem.setText(str(self._trouble or ""))
        self._problem_frame.setVisible(self._trouble is not None)
        self._show_time()

    def _offer(self, method: str) -> None:
        document, name = self._document, label(method)
        in_use = document.fills is not None and filling_with(document.settings, method) == document.settings
        self.apply.setEnabled(not in_use)
        self.apply.setText(tr("Filled with “{name}”", name=name) if in_use else tr("Fill with “{name}”", name=name))

    def _show_time(self) -> None:
        if not self._subject:
            self.estimate.setText(str(CHOOSING) if self._document.jobs.is_running(_PREPARING) else "")
            return
        whole = estimated_seconds(self._subject, self._design(self._subject))
        if job := self._document.jobs.job(_SLOT):
            left = duration(self._seconds_left(job.fraction, whole))
            self.estimate.setText(tr("{done:.0%} done, {time} left.", done=job.fraction, time=left))
        elif self._stopped:
            self.estimate.setText(tr("Stopped. Run it again, and it goes on from where it was."))
        else:
            self.estimate.setText(tr("Takes {time}.", time=duration(whole)))

    def _seconds_left(self, fraction: float, whole: float) -> float:
        if fraction and not self._first_seen:  # a resumed study starts part of the way along
            self._first_seen = time.monotonic(), fraction
        if self._first_seen and (seen := fraction - self._first_seen[1]) > _ENOUGH_TO_JUDGE:
            whole = (time.monotonic() - self._first_seen[0]) / seen
        return whole * (1 - fraction)
