"""Puts the tab together: one sentence, then the chart, then the lists, with the policy beside them."""

from functools import partial

from PySide6.QtCore import QSize, Signal
from PySide6.QtGui import QResizeEvent, QShowEvent
from PySide6.QtWidgets import QPlainTextEdit, QTabWidget, QWidget

from eduamvm_core.base.messages import msg, tr
from eduamvm_core.charts.awards import around_cut_off, cut_off_chart
from eduamvm_core.reports.award_lists import reserve_table, rulings_table
from eduamvm_core.reports.award_summary import at_the_deadline, cautions, conclusion, first_cautions
from eduamvm_core.reports.awards import AwardWords
from eduamvm_core.round.lock import why_locked
from eduamvm_core.round.outputs import save_ranking
from eduamvm_gui.dialogs import files
from eduamvm_gui.document import Document
from eduamvm_gui.saving import save_output
from eduamvm_gui.tabs.awards.applicant_list import ApplicantList
from eduamvm_gui.tabs.awards.checks import FairnessPage, WhatIfPage
from eduamvm_gui.tabs.awards.deciding import DecidingBar
from eduamvm_gui.tabs.awards.policy import PolicyForm
from eduamvm_gui.tabs.awards.reviewers import ReviewersPage
from eduamvm_gui.tabs.awards.session import Session
from eduamvm_gui.tabs.awards.verify import VerifyPage
from eduamvm_gui.theme import GAP
from eduamvm_gui.widgets.basic import DropDown, button, frame, row, scrolling, stack, text
from eduamvm_gui.widgets.chart import Chart

_CHART_HEIGHTS = (170, 380)
_CAUTION_LETTERS = 190  # two lines beside the button in a small window. The page of notes has the rest


class _Pages(QTabWidget):
    """Its pages scroll by themselves, so it asks for no more than its least height, whatever they hold."""

    def sizeHint(self) -> QSize:
        return self.minimumSize()

    def hasHeightForWidth(self) -> bool:
        return False


class AwardsTab(QWidget):
    """The policy, and the ranking that it gives."""

    questions_wanted = Signal()
    decision_wanted = Signal()

    def __init__(self, document: Document) -> None:
        super().__init__()
        self._document, self.session = document, Session(document, self)
        self._shown: AwardWords | None = None
        self._at_the_deadline = ""
        self.headline, self.detail, self.caution = text(role="headline"), text(role="muted"), text()
        self.to_questions = button(tr("Answer the questions"), self.questions_wanted.emit)
        warning = row(self.caution, self.to_questions, margin=GAP)
        warning.setStretch(0, 1)
        self._caution_box = frame(warning, "question")
        self._closed = text(role="strong")
        self.to_sign = button(tr("The decision to sign") + "…", self.decision_wanted.emit, "primary")
        self.start = button("", self.session.retry, "primary")
        self.export = button(tr("Export the list…"), self._export)
        self.group = DropDown([], name=tr("Group shown"))
        self.group.setMaximumWidth(200)
        self.group.activated.connect(self._show_group)
        self.chart = Chart(document, tr("awards"))

        self.policy, self.ranking = PolicyForm(self.session), ApplicantList(self.session)
        self.verify, self.what_if = VerifyPage(self.session), WhatIfPage(self.session)
        self.fairness, self.pages = FairnessPage(self.session), _Pages()
        self.reviewers = ReviewersPage(self.session)
        self.reserves, self.decisions = ApplicantList(self.session), ApplicantList(self.session)
        self.deciding = DecidingBar(self.session)
        self.notes = QPlainTextEdit(readOnly=True)
        self.notes.setAccessibleName(tr("Notes"))
        self.pages.addTab(self.verify, tr("To verify"))
        self.pages.addTab(self.ranking, tr("Ranking"))
        self.pages.addTab(self.reserves, tr("Reserves"))
        self.pages.addTab(self.decisions, tr("Decisions"))
        self.pages.addTab(self.reviewers, tr("Reviewers"))
        self.pages.addTab(self.what_if, tr("What if"))
        self.pages.addTab(self.fairness, tr("Fairness"))
        self.pages.addTab(self.notes, tr("Notes"))
        self.pages.setMinimumHeight(200)
        self.deciding.serve(self.pages.findChildren(ApplicantList))
        self.deciding.search.textChanged.connect(self._search_all_groups)

        top, page = row(self.headline, self.group, self.export, self.to_sign), QWidget()
        top.setStretch(0, 1)
        results = stack(
            top,
            self.detail,
            self._closed,
            self._caution_box,
            row(self.start, None),
            self.chart,
            self.deciding,
            self.pages,
            None,
        )
        results.setStretchFactor(self.pages, 1000)  # the last stretch counts only while there are no lists
        page.setLayout(results)
        layout = row(scrolling(page), self.policy, gap=GAP + 4)
        layout.setContentsMargins(0, GAP, 0, 0)
        self.setLayout(layout)
        document.changed.connect(self._follow)
        document.jobs.changed.connect(self._refresh)
        self.session.changed.connect(self._refresh)

    def showEvent(self, event: QShowEvent) -> None:
        self._follow()

    def resizeEvent(self, event: QResizeEvent) -> None:
        least, most = _CHART_HEIGHTS
        self.chart.setFixedHeight(min(max(self.height() * 3 // 10, least), most))

    def _follow(self) -> None:
        """Nothing is drawn or ranked for a tab that nobody is looking at."""
        if self.isVisible():
            self.policy.follow()
            self.session.follow()

    def _refresh(self) -> None:
        words, working = self.session.words, self.session.working
        if words and words is not self._shown:
            self._show(words)
        self._shown = words
        for part in (self.export, self.chart, self.pages):
            part.setVisible(words is not None)
        self.export.setEnabled(not working)
        locked = why_locked(self._document.now) if self._document.round else None
        self.deciding.setVisible(bool(words or locked))
        self.policy.fields.setEnabled(not locked)
        self._closed.setText(str(locked or ""))
        self._closed.setVisible(bool(locked))
        self.to_sign.setVisible(bool(words and locked))
        self.group.setVisible(bool(words and words.decision.rules.group_by is not None))
        self.detail.setVisible(not words or (words.has_deadline and not locked))
        self._caution_box.setVisible(bool(words and self.caution.text()))
        ready = bool(self._document.settings.policy.criteria) and not self.session.trouble
        self.start.setVisible(ready and not words and not working)
        self.start.setText(tr("Rank") if self._document.fills else tr("Fill and rank"))
        if words:
            self.headline.setText(tr("Ranking again…") if working else conclusion(words.decision))
            self.detail.setText(self._at_the_deadline)
        elif self.session.trouble:
            self.headline.setText(tr("The policy cannot be applied yet."))
            self.detail.setText(str(self.session.trouble))
        else:
            self.headline.setText(tr("Ranking…") if ready and working else tr("Who gets an award?"))
            how = tr(
                "Every blank is given many plausible values, and the awards are given each time. You will see "
                "which awards are settled, which depend on missing data, and whom to ask for documents."
            )
            first = tr("Start on the right: say how many awards there are, and add what to rank by.")
            self.detail.setText(how if ready else f"{first}\n\n{how}")

    def _show(self, words: AwardWords) -> None:
        decision, before = words.decision, self._shown
        if not before or before.decision.rules.groups != decision.rules.groups:
            self.group.offer(enumerate(decision.rules.groups))
            self.group.choose(decision.most_open_group)
        if not before:
            if decision.requests and self.isVisible():  # or the user has gone on to choose someone elsewhere
                self._document.selection.select(self.session.ranked, int(decision.requests.rows[0]))
            elif self._document.now.closed and self.isVisible():  # it opens on its winners
                self._document.selection.select(self.session.ranked, int(decision.ranking.order[0]))
            self.pages.setCurrentWidget(self.verify if decision.requests else self.ranking)
        self._at_the_deadline = at_the_deadline(decision)
        notes, place = cautions(decision), self.pages.indexOf(self.notes)
        self.caution.setText(first_cautions(decision, _CAUTION_LETTERS))
        self.notes.setPlainText("\n".join(f"•  {note}" for note in notes))
        self.pages.setTabText(place, tr("Notes ({count})", count=len(notes)))
        self.pages.setTabVisible(place, bool(notes))
        has_panel = any(rule.column.is_panel and rule.criteria for rule in decision.rules.columns.values())
        self.pages.setTabVisible(self.pages.indexOf(self.reviewers), has_panel)
        self.to_questions.setVisible(bool(decision.open_questions))
        self.reserves.show_table(reserve_table(words))
        decided, place = rulings_table(words), self.pages.indexOf(self.decisions)
        self.decisions.show_table(decided)
        self.pages.setTabText(place, tr("Decisions ({count})", count=len(decided.rows)))
        self.pages.setTabVisible(place, bool(decided.rows))
        self._show_group()

    def _show_group(self) -> None:
        words, group = self.session.words, self.group.value
        assert words
        self._list_ranking()
        self.chart.show_chart(partial(cut_off_chart, around_cut_off(words.decision, group)))

    def _search_all_groups(self) -> None:
        if not self.group.isHidden():
            self._list_ranking()

    def _list_ranking(self) -> None:
        """Whoever is sought may be in another group than the one shown."""
        if words := self.session.words:
            ranking, absent = words.decision.ranking, words.decision.draws.absent
            rows = ranking.of_group(self.group.value)
            if self.deciding.search.text().strip():  # the row that counts comes before an earlier submission
                rows = ranking.order[absent[ranking.order].argsort(kind="stable")]
            self.ranking.show_table(words.ranking_table(rows, tr("Ranking")))

    def _export(self) -> None:
        if path := files.choose_destination(self, tr("Export the list"), tr("ranked list"), (".xlsx",)):
            news = msg("Saved {file}. Outcomes that rest on an estimate are marked.", file=path.name)
            save_output(self, self._document, save_ranking, path, self.session.words, rename=self._export, news=news)
