"""The list to verify, and the two ways for answers to come in: typed, or merged from a request sheet."""

from functools import partial

import numpy as np
from PySide6.QtGui import QHideEvent, QShowEvent
from PySide6.QtWidgets import QDialogButtonBox, QLineEdit, QPlainTextEdit, QSpinBox, QWidget

from eduamvm_core.awards.verify import Request, Requests
from eduamvm_core.base.errors import UserError
from eduamvm_core.base.messages import msg, plural, sentences, tr
from eduamvm_core.dataset.corrections import CellKey
from eduamvm_core.dataset.dataset import Dataset
from eduamvm_core.dataset.request_sheet import ReturnedAnswers, read_answers
from eduamvm_core.reports.award_summary import left_unasked
from eduamvm_core.reports.awards import AwardWords
from eduamvm_core.round.outputs import save_requests
from eduamvm_core.sheets.grid import display
from eduamvm_gui.dialogs import files
from eduamvm_gui.dialogs.form import FormDialog
from eduamvm_gui.saving import save_output
from eduamvm_gui.tabs.awards.applicant_list import ApplicantList
from eduamvm_gui.tabs.awards.session import Session
from eduamvm_gui.theme import GAP
from eduamvm_gui.widgets.basic import OneLine, button, row, stack, text, tip, with_role

_MOST_MISMATCHES = 1000


class VerifyPage(QWidget):
    """The list to verify, with a box for an answer and the buttons of the request sheet."""

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self._words: AwardWords | None = None
        self._cell: CellKey | None = None  # of the chosen line, by a name that stays true when rows and columns move
        self.view, self.answer, self.note = ApplicantList(session), QLineEdit(), OneLine()
        self.answer.setFixedWidth(120)
        self.answer.setPlaceholderText(tr("True value"))
        self.answer.setAccessibleName(tr("True value"))
        self.answer.returnPressed.connect(self._enter)
        self.enter = button(tr("Enter"), self._enter)
        self.count, self._ask = QSpinBox(), text(tr("Applicants to ask"), wrap=False)
        self.count.setAccessibleName(tr("Applicants to ask"))
        self.count.setToolTip(tip(tr("How many applicants go on the request sheet, from the top of this list.")))
        self.request = button(tr("Request sheet…"), self._export)
        self.merge = button(tr("Merge answers…"), self._merge)
        controls = row(self.answer, self.enter, None, self._ask, self.count, self.request, self.merge)
        self.setLayout(stack(self.view, self.note, controls, gap=GAP // 2))
        self.view.selectionModel().currentRowChanged.connect(self._name_the_cell)
        self.view.model().modelReset.connect(self._name_the_cell)
        self.view.activated.connect(lambda: self.answer.setFocus())
        session.changed.connect(self._refresh)

    def hideEvent(self, event: QHideEvent) -> None:
        self.answer.clear()  # another applicant may be selected meanwhile

    def showEvent(self, event: QShowEvent) -> None:
        if not self._chosen:  # the list is there to be worked through from its top
            self.view.go_to(None)

    @property
    def _chosen(self) -> Request | None:
        place = self.view.position
        return self._words.decision.requests[place] if self._words and place is not None else None

    def _refresh(self) -> None:
        words = self._session.words
        if words and words is not self._words:
            self._show(words)
        self.request.setEnabled(bool(words and words.decision.requests) and not self._session.working)

    def _show(self, words: AwardWords) -> None:
        # A half-typed answer must stay with its applicant when the list changes under it.
        requests = words.decision.requests
        place = self._place_of(self._cell, requests) if self._cell and self.answer.text() else None
        answered = not self._words or self._words.table is not words.table
        self._words = words
        self.view.show_table(words.request_table(requests))
        if place is not None or answered:  # after an answer, the most useful request comes next
            self.view.go_to(place)
        if place is None or place != self.view.position:  # a search may hide its line
            self.answer.clear()
        self.count.setRange(1, max(requests.applicants, 1))
        self.count.setValue(words.decision.worth_asking)
        for part in (self.answer, self.enter, self._ask, self.count):
            part.setVisible(bool(requests))
        self._name_the_cell()

    def _place_of(self, cell: CellKey, requests: Requests) -> int | None:
        dataset = self._session.ranked
        assert dataset
        theirs = np.flatnonzero(dataset.applicants[requests.rows] == cell.applicant).tolist()
        return next((k for k in theirs if dataset.key(requests.rows[k], requests.columns[k]) == cell), None)

    def _name_the_cell(self) -> None:
        request, words, dataset = self._chosen, self._words, self._session.ranked
        self._cell = dataset.key(request.row, request.column) if request and dataset else None
        if request and words:
            who, column = words.identity.label(request.row), words.decision.rules.profile.columns[request.column].label
            self.note.setText(tr("{applicant}, {column}:", applicant=who, column=column))
        elif words and words.decision.requests:
            self.note.setText(tr("Select a line to type its true value:"))
        else:
            self.note.setText(tr("Nothing needs verifying: no blank changes who gets an award."))

    def _enter(self) -> None:
        request, words, typed = self._chosen, self._words, self.answer.text().strip()
        if not request or not words or not typed:
            self.answer.setFocus()
            return
        dataset, column = self._session.ranked, words.decision.rules.profile.columns[request.column]
        assert dataset
        try:
            key, correction = (
                dataset.key(request.row, request.column),
                dataset.correction(request.row, request.column, typed),
            )
        except UserError as error:
            self._session.document.failed.emit(error.message)
            self.answer.selectAll()
            return
        self.answer.clear()
        self.view.selectRow(self.view.currentIndex().row() + 1)
        who = words.identity.label(request.row)
        news = msg(
            "{column} of {applicant} is verified as {value}.",
            column=column.label,
            applicant=who,
            value=display(correction.value),
        )
        self._session.verify(msg("Enter a true value"), {key: correction}, news)

    def _export(self) -> None:
        if path := files.choose_destination(self, tr("Request sheet"), tr("request sheet"), (".xlsx", ".csv")):
            news = msg("Saved {file}. Type the answers under “True value”, then choose Merge answers.", file=path.name)
            words, count = self._session.words, self.count.value()
            if words and (warning := left_unasked(words.decision, count)):
                news = sentences([news, warning])
            arguments = path, words, count
            save_output(self, self._session.document, save_requests, *arguments, rename=self._export, news=news)

    def _merge(self) -> None:
        document = self._session.document
        path = files.choose_source(self, tr("Merge answers"), tr("Spreadsheets"), files.SPREADSHEETS)
        if path and (dataset := document.dataset):
            doing, done = msg("Reading the answers"), partial(self._review, dataset)
            document.jobs.start("answers", doing, read_answers, path, dataset, done=done)

    def _review(self, dataset: Dataset, answers: ReturnedAnswers) -> None:
        document = self._session.document
        if not document.dataset or document.dataset.source is not dataset.source:
            return
        if answers.mismatches:
            dialog = MismatchDialog(self, answers)
            dialog.chosen.connect(self._take)
            dialog.open()
        else:
            self._take(answers)

    def _take(self, answers: ReturnedAnswers) -> None:
        document = self._session.document
        known = document.corrections.cells
        if new := {key: own for key, own in answers.cells.items() if key not in known or known[key].value != own.value}:
            news = plural(
                "{count:,} answer is now a verified cell.", "{count:,} answers are now verified cells.", len(new)
            )
            self._session.verify(msg("Merge answers"), new, news)
        else:
            document.failed.emit(msg("That sheet has no new answers under “True value”."))


class MismatchDialog(FormDialog):
    """Lists the lines of a request sheet that do not fit, and offers to take the rest."""

    def __init__(self, parent: QWidget, answers: ReturnedAnswers) -> None:
        super().__init__(parent, tr("Merge answers"))
        self._answers, self.lines = answers, QPlainTextEdit(readOnly=True)
        shown, count = answers.mismatches[:_MOST_MISMATCHES], len(answers.mismatches)
        more = [plural("And {count:,} more.", "And {count:,} more.", count - len(shown))] if count > len(shown) else []
        self.lines.setPlainText("\n".join(map(str, [*shown, *more])))
        self.lines.setMinimumWidth(560)
        left_out = plural(
            "{count:,} line does not fit the table, and is left out.",
            "{count:,} lines do not fit the table, and are left out.",
            count,
        )
        self.form.addRow(text(left_out, "strong"))
        self.form.addRow(self.lines)
        take = with_role(self.buttons.button(QDialogButtonBox.StandardButton.Ok), "primary")
        take.setText(str(plural("Take {count:,} answer", "Take {count:,} answers", len(answers.cells))))
        take.setEnabled(bool(answers.cells))

    def value(self) -> ReturnedAnswers:
        return self._answers
