"""The File menu's outputs: the spreadsheet, the settings, the papers and the completed tables."""

from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject
from PySide6.QtWidgets import QInputDialog, QWidget

from eduamvm_core.base.messages import Message, msg, sentences, tr
from eduamvm_core.base.shortening import as_file_name
from eduamvm_core.results.round import Round
from eduamvm_core.round import outputs, papers
from eduamvm_core.sheets.changes import Saved, suffixes
from eduamvm_gui.dialogs import files
from eduamvm_gui.dialogs.papers import PapersDialog
from eduamvm_gui.document import SAVE_SLOT, Document
from eduamvm_gui.saving import save_output


class OutputCommands(QObject):
    """Saves the File menu's outputs. Each asks for a name, and writes the round as it stands then."""

    def __init__(self, window: QWidget, document: Document) -> None:
        super().__init__(window)
        self._window, self._document = window, document
        self._marks = True  # not remembered between starts, since a file without marks is easier to misread
        self._save = partial(save_output, window, document)

    def spreadsheet(self) -> None:
        """Save the filled spreadsheet."""
        now = self._document.now
        assert now.table.layout
        stem = tr("{name} filled", name=now.source.path.stem)
        path = files.choose_destination(self._window, tr("Save"), stem, suffixes(now.table.layout))
        if path and self._document.fills:
            self.spreadsheet_as(path)

    def spreadsheet_as(self, path: Path) -> None:
        """Save the filled spreadsheet under a name that has been chosen."""
        save = partial(outputs.save_spreadsheet, marks=self._marks)
        self._save(save, path, rename=self.spreadsheet, done=self._announce, slot=SAVE_SLOT)

    def set_marks(self, wanted: bool) -> None:
        """Choose whether saved spreadsheets get the column `Estimated`."""
        self._marks = wanted

    def settings(self) -> None:
        """Save the settings and the policy."""
        if path := files.choose_destination(self._window, tr("Save settings"), tr("settings"), (".json",)):
            self._save(outputs.save_settings, path, rename=self.settings)

    def completed_tables(self) -> None:
        """Save plausible values for a statistician."""
        title = tr("Export completed tables")
        question = tr("For a statistician: how many tables, each with other plausible values?")
        count, accepted = QInputDialog.getInt(self._window, title, question, 20, 1, 1000)
        if accepted and (path := files.choose_destination(self._window, title, tr("completed tables"), (".csv",))):
            doing = msg("Drawing completed tables")
            self._save(outputs.save_completed, path, count, rename=self.completed_tables, doing=doing)

    def committee_report(self) -> None:
        """Save the report for the committee."""
        stem = tr("{name} report", name=self._document.now.source.path.stem)
        self._report(tr("Report for the committee"), stem, None)

    def applicant_sheet(self) -> None:
        """Save one page about the selected applicant."""
        if (row := self._document.selected) is not None:
            who = self._document.now.dataset.identity.label(row)
            self._report(tr("Sheet for {applicant}", applicant=who), as_file_name(who), row)

    def applicant_sheets(self) -> None:
        """Save a sheet for each applicant of a batch, into a folder."""
        title, batches = tr("Sheets for applicants"), {str(words): name for name, words in papers.BATCHES.items()}
        whose, accepted = QInputDialog.getItem(self._window, title, tr("A file each, for:"), list(batches), 0, False)
        if accepted and (folder := files.choose_folder(self._window, title)):
            self._save(
                papers.save_applicant_sheets,
                folder,
                batches[whose],
                rename=self.applicant_sheets,
                done=lambda _, paths: self._document.said.emit(papers.sheets_saved(paths, folder)),
            )

    def edit_papers(self) -> None:
        """Change what the papers and the exports say."""
        self._papers_dialog(tr("Papers and exports"))

    def decision(self) -> None:
        """Say what is still open; or else ask for the heading and the signatures, and save the decision."""

        def checked(still_open: Message | None) -> None:
            if still_open:
                self._document.failed.emit(still_open)
            else:
                self._papers_dialog(tr("The decision to sign")).chosen.connect(lambda _: self._save_decision())

        self._document.jobs.start("decision", msg("Ranking"), papers.what_is_open, self._document.now, done=checked)

    def _papers_dialog(self, title: str) -> PapersDialog:
        document = self._document

        dialog = PapersDialog(self._window, title, document.now.profile, document.settings.papers)
        dialog.chosen.connect(document.set_papers)
        dialog.open()
        return dialog

    def _save_decision(self) -> None:
        stem = tr("{name} decision", name=self._document.now.source.path.stem)
        if path := files.choose_destination(self._window, tr("The decision to sign"), stem, (".pdf", ".xlsx")):
            self._save(papers.save_decision, path, rename=self._save_decision)

    def _report(self, title: str, stem: str, row: int | None) -> None:
        if path := files.choose_destination(self._window, title, stem, (".pdf",)):
            again = partial(self._report, title, stem, row)
            self._save(outputs.save_report, path, row, rename=again, doing=msg("Writing the report"))

    def _announce(self, now: Round, saved: Saved) -> None:
        path, *audits = saved.paths
        news = msg("Saved {file}. Filled cells are highlighted, and its audit sheet lists them.", file=path.name)
        if audits:
            news = msg("Saved {file}. Its estimates are listed in {audit}.", file=path.name, audit=audits[0].name)
        self._document.spreadsheet_saved(now, path)
        self._document.said.emit(sentences([news, *saved.notes]))
