"""The File menu's two reports. They are written in the background, from the document as it stands when asked."""

from collections.abc import Callable
from typing import Any

from PySide6.QtCore import QObject
from PySide6.QtWidgets import QWidget

from eduamvm_core.base.messages import msg, tr
from eduamvm_core.project.reporting import subject_of
from eduamvm_core.reports.pdf.writing import write_applicant_sheet, write_report
from eduamvm_gui.dialogs import files
from eduamvm_gui.document import Document


class Reporting(QObject):
    def __init__(self, window: QWidget, document: Document, selected: Callable[[], int | None]) -> None:
        super().__init__(window)
        self._window, self._document, self._selected = window, document, selected

    def committee(self) -> None:
        assert self._document.opened
        stem = tr("{name} report", name=self._document.opened.source.path.stem)
        self._write(tr("Report for the committee"), stem, write_report)

    def applicant(self) -> None:
        opened, row = self._document.opened, self._selected()
        assert opened
        if row is None:
            self._document.failed.emit(msg("First select the applicant’s row in the table."))
            return
        number = opened.table.row_numbers[row]
        title = tr("Sheet for the applicant in row {row}", row=number)
        self._write(title, tr("applicant in row {row}", row=number), write_applicant_sheet, row)

    def _write(self, title: str, stem: str, write: Callable[..., Any], *more: object) -> None:
        document, project = self._document, self._document.project
        assert project
        subject = subject_of(project)
        if path := files.choose_destination(self._window, title, stem, (".pdf",)):
            saved, doing = msg("Saved {file}.", file=path.name), msg("Writing the report")
            # A slot for each file, so that asking for the next applicant's sheet does not cancel this one.
            slot = f"report {path}"
            document.jobs.start(slot, doing, write, path, subject, *more, done=lambda _: document.said.emit(saved))
