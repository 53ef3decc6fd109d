"""Where the blanks are and whether they look like chance: the conclusion, then the charts, then the figures."""

from functools import partial

from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QWidget

from eduamvm_core.base.messages import Message, msg, tr
from eduamvm_core.charts.diagnostics import distributions_chart, links_chart, map_chart, patterns_chart
from eduamvm_core.diagnostics.diagnosis import Diagnosis, diagnose
from eduamvm_core.reports.diagnostics import WHY_FILLS_DIFFER, conclusion, diagnostic_tables, explanation
from eduamvm_gui.document import Document
from eduamvm_gui.theme import GAP
from eduamvm_gui.widgets.basic import DropDown, button, row, scrolling, stack, text
from eduamvm_gui.widgets.chart import Chart
from eduamvm_gui.widgets.figures import TableBrowser

_SLOT = "diagnostics"
_HEIGHTS, _A_COLUMN = (270, 420), 18  # of the map, in pixels


class DiagnosticsTab(QWidget):
    """Shows where the blanks are, and whether they fall by chance."""

    def __init__(self, document: Document) -> None:
        super().__init__()
        self._document = document
        self._subject: object = None  # what the diagnosis, shown or running, is of
        self._trouble: Message | None = None
        self.diagnosis: Diagnosis | None = None

        self.headline, self.detail, self.note = text(role="headline"), text(role="muted"), text(role="muted")
        self.start = button(tr("Look at the blanks"), self._start, "primary")
        self.column = DropDown([], name=tr("Column to compare"))
        self.column.setFixedWidth(260)  # or it would keep the width of the first file's headings
        self._column_label = text(self.column.accessibleName(), "strong", wrap=False)
        self.column.activated.connect(self._show_column)
        self.charts = {name: Chart(document, name, 300) for name in ("map", "patterns", "predictors", "distribution")}
        self.tables, self._body, page = TableBrowser(), QWidget(), QWidget()

        charts, choosing = list(self.charts.values()), row(self.note, self._column_label, self.column)
        choosing.setStretch(0, 1)
        self._body.setLayout(stack(row(*charts[:2]), choosing, row(*charts[2:]), self.tables))
        layout = stack(self.headline, self.detail, row(self.start, None), self._body, None)
        layout.setContentsMargins(0, GAP + 4, 0, 0)
        page.setLayout(layout)
        self.setLayout(stack(scrolling(page)))
        document.changed.connect(self._follow)

    def showEvent(self, event: QShowEvent) -> None:
        self._follow()

    def _follow(self) -> None:
        """Nothing is worked out for a tab that nobody is looking at."""
        document = self._document
        if self.isVisible() and document.dataset and (document.dataset, document.fills) != self._subject:
            self._start()

    def _start(self) -> None:
        dataset, fills = self._document.dataset, self._document.fills
        assert dataset
        self._subject, self._trouble, self.diagnosis = (dataset, fills), None, None
        self._document.jobs.start(
            _SLOT,
            msg("Looking at the blanks"),
            diagnose,
            dataset.profile,
            dataset.table.row_numbers,
            fills,
            dataset.table.layout,
            done=self._show,
            failed=self._explain,
            cancelled=self._refresh,
        )
        self._refresh()

    def _show(self, diagnosis: Diagnosis) -> None:
        self.diagnosis = diagnosis
        if diagnosis.patterns:
            least, most = _HEIGHTS
            for name in ("map", "patterns"):
                self.charts[name].setFixedHeight(min(least + _A_COLUMN * max(len(diagnosis.blanks) - 6, 0), most))
            for name, chart in {"map": map_chart, "patterns": patterns_chart, "predictors": links_chart}.items():
                self.charts[name].show_chart(partial(chart, diagnosis))
            self.tables.show_tables(diagnostic_tables(diagnosis))
        self.charts["predictors"].setVisible(bool(diagnosis.links))
        for part in (self.charts["distribution"], self._column_label, self.column):
            part.setVisible(bool(diagnosis.comparisons))
        self.column.offer((comparison.name, comparison.name) for comparison in diagnosis.comparisons)
        if diagnosis.comparisons:
            self._show_column()
        unfilled = (
            "" if self._document.fills else tr("Fill the table to compare its filled values with the known ones.")
        )
        self.note.setText(str(WHY_FILLS_DIFFER) if diagnosis.comparisons else unfilled)
        self._refresh()

    def _show_column(self) -> None:
        assert self.diagnosis
        comparison = self.diagnosis.comparisons[self.column.currentIndex()]
        self.charts["distribution"].show_chart(partial(distributions_chart, [comparison]))

    def _explain(self, trouble: Message) -> None:
        self._trouble = trouble
        self._refresh()

    def _refresh(self) -> None:
        diagnosis, running = self.diagnosis, self._document.jobs.is_running(_SLOT)
        self._body.setVisible(bool(diagnosis and diagnosis.patterns))
        self.start.setVisible(not diagnosis and not running)
        waiting = tr("Looking at the blanks…") if running else tr("Do the blanks fall by chance?")
        self.headline.setText(conclusion(diagnosis) if diagnosis else waiting)
        self.detail.setText(explanation(diagnosis) if diagnosis else str(self._trouble or ""))
