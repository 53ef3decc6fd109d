"""The menu bar, and when each of its actions is available."""

from collections.abc import Callable
from functools import partial

from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import QMainWindow, QMenu

from eduamvm_core.base.messages import tr
from eduamvm_core.base.resources import SAMPLE
from eduamvm_core.base.shortening import short
from eduamvm_gui import preferences
from eduamvm_gui.commands import Commands
from eduamvm_gui.data.calculations import edit_calculations
from eduamvm_gui.data.earlier_years import edit_earlier_years
from eduamvm_gui.data.join import JoinedFilesMenu, join_a_file
from eduamvm_gui.data.panel import edit_panel
from eduamvm_gui.dialogs import files, notices
from eduamvm_gui.dialogs.guide import show_guide
from eduamvm_gui.document import Document
from eduamvm_gui.output_commands import OutputCommands

_Key = QKeySequence.StandardKey
_LONGEST_NAME = 50


class Menus:
    """Builds the menu bar, and holds the actions that the header's buttons share."""

    def __init__(
        self,
        window: QMainWindow,
        document: Document,
        commands: Commands,
        outputs: OutputCommands,
        table_actions: list[QAction],
    ) -> None:
        self._document, self._commands = document, commands
        bar = window.menuBar()
        file, edit = bar.addMenu(tr("&File")), bar.addMenu(tr("&Edit"))
        data, settings = bar.addMenu(tr("&Data")), bar.addMenu(tr("&Settings"))
        self._insert = partial(bar.insertMenu, settings.menuAction())
        self.open = _action(file, tr("&Open…"), commands.browse, _Key.Open)
        self._recent = file.addMenu(tr("Open &recent"))
        file.aboutToShow.connect(self._list_recent)
        _action(file, tr("Open the made-up sa&mple"), partial(commands.open, SAMPLE))
        _action(file, tr("Open the made-up round"), commands.open_sample_round)
        file.addSeparator()
        self.fill = _action(file, tr("&Fill"), document.fill, "Ctrl+R")
        self.save = _action(file, tr("&Save the spreadsheet…"), outputs.spreadsheet, _Key.Save)
        self.marks = file.addAction(tr("A&dd a column that marks the estimates"))
        self.marks.setCheckable(True)
        self.marks.setChecked(True)
        self.marks.toggled.connect(outputs.set_marks)
        self.save_project = _action(file, tr("Save &project"), commands.project.save, "Ctrl+Shift+S")
        self.save_project_as = _action(file, tr("Save pro&ject as…"), commands.project.save_as)
        file.addSeparator()
        self.update = _action(file, tr("&Update from a newer export…"), commands.project.update)
        self.history = _action(file, tr("&History…"), commands.project.show_history)
        file.addSeparator()
        self.decision = _action(file, tr("The decisio&n to sign…"), outputs.decision)
        self.report = _action(file, tr("Report for the &committee…"), outputs.committee_report)
        self.applicant_sheet = _action(file, tr("Sheet for the se&lected applicant…"), outputs.applicant_sheet)
        self.applicant_sheets = _action(file, tr("Sheets for applicants, in a &batch…"), outputs.applicant_sheets)
        document.selection.changed.connect(self._name_the_applicant)
        self._export = _action(file, tr("&Export completed tables…"), outputs.completed_tables)
        file.addSeparator()
        _action(file, tr("&Quit"), window.close, "Ctrl+Q").setMenuRole(QAction.MenuRole.QuitRole)

        self.undo = _action(edit, tr("&Undo"), document.take_back)
        self.undo.setShortcuts(_Key.Undo)
        redo = document.undo.createRedoAction(window, tr("&Redo"))
        redo.setShortcuts(_Key.Redo)
        edit.addAction(redo)
        edit.addSeparator()
        edit.addActions(table_actions)
        self.join = _action(data, tr("&Join a file…"), partial(join_a_file, window, document))
        self.joined = JoinedFilesMenu(window, document)
        data.addMenu(self.joined)
        self._need_a_file = [
            self.join,
            *table_actions,
            self.history,
            _action(data, tr("Learn from an &earlier year…"), partial(edit_earlier_years, window, document)),
            _action(data, tr("&Calculated columns…"), partial(edit_calculations, window, document)),
            _action(data, tr("&Panel of reviewers…"), partial(edit_panel, window, document)),
            _action(settings, tr("&Where the table is…"), commands.correct_reading),
            _action(settings, tr("&Rules and options…"), commands.edit_rules),
            _action(settings, tr("Papers and e&xports…"), outputs.edit_papers),
            _action(settings, tr("&Load settings…"), commands.load_settings),
            _action(settings, tr("&Save settings…"), outputs.settings),
        ]
        preferences.add_menus(settings, document.said.emit)
        help_menu = bar.addMenu(tr("&Help"))
        _action(help_menu, tr("User &guide"), partial(show_guide, window), _Key.HelpContents)
        if notices.NOTICES.exists():
            _action(help_menu, tr("Third-party &licences"), partial(notices.show_notices, window))
        _action(help_menu, tr("&About"), commands.about).setMenuRole(QAction.MenuRole.AboutRole)

    def add_before_settings(self, menu: QMenu) -> None:
        """Put a tab's own menu into the bar."""
        self._insert(menu)

    def refresh(self) -> None:
        """Enable the actions that the document's state allows, and name the step that Undo takes back."""
        document = self._document
        self.undo.setText(f"{tr('&Undo')} {document.last_step.replace('&', '&&')}".strip())
        self.undo.setEnabled(bool(document.last_step))
        for action in self._need_a_file:
            action.setEnabled(document.dataset is not None)
        self.fill.setEnabled(document.can_fill and not document.busy)
        for action in (self.save, self.decision, self.report, self.applicant_sheets, self._export):
            action.setEnabled(document.fills is not None and not document.busy and not document.saving)
        for action in (self.save_project, self.save_project_as, self.update):
            action.setEnabled(document.dataset is not None and not document.busy and not document.saving)
        self._name_the_applicant()

    def _name_the_applicant(self) -> None:
        row, words = self._document.selected, tr("Sheet for the se&lected applicant…")
        if row is not None:
            who = short(self._document.now.dataset.identity.label(row), _LONGEST_NAME).replace("&", "&&")
            words = tr("Sheet for app&licant {applicant}…", applicant=who)
        self.applicant_sheet.setText(words)
        self.applicant_sheet.setEnabled(row is not None and self.report.isEnabled())

    def _list_recent(self) -> None:
        self._recent.clear()
        for path in files.recent_files():
            _action(self._recent, path.name.replace("&", "&&"), partial(self._commands.open, path))
        self._recent.setEnabled(not self._recent.isEmpty())


def _action(menu: QMenu, words: str, act: Callable[[], object], key: QKeySequence.StandardKey | str = "") -> QAction:
    action = menu.addAction(words)
    action.setShortcut(QKeySequence(key))
    action.setMenuRole(QAction.MenuRole.NoRole)  # or macOS would move any "settings" to its own menu
    action.triggered.connect(lambda: act())
    return action
