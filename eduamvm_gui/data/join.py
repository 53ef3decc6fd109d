"""Join another file: choose the key and the pairs of columns, beside a preview of what follows."""

from dataclasses import replace
from functools import partial
from pathlib import Path

from msgspec import structs
from PySide6.QtWidgets import QDialogButtonBox, QLineEdit, QMenu, QTabWidget, QWidget

from eduamvm_core.base.errors import UserError
from eduamvm_core.base.messages import Message, msg, tr
from eduamvm_core.base.shortening import short
from eduamvm_core.dataset.joining.joined import Joined
from eduamvm_core.dataset.other_files import Join, OtherFile
from eduamvm_core.round.joining import JoinPreview, joining_step, preview_join, with_join, without_join
from eduamvm_core.settings import ReadOptions
from eduamvm_core.sheets.source import open_source
from eduamvm_gui.data.join_columns import LONGEST_HEADING, JoinColumns
from eduamvm_gui.dialogs import files
from eduamvm_gui.dialogs.form import FormDialog
from eduamvm_gui.dialogs.reading import ReadingDialog
from eduamvm_gui.document import Document
from eduamvm_gui.widgets.basic import DropDown, button, check_box, row, stack, text
from eduamvm_gui.widgets.figures import ResultTableView

_SLOT = "join"


def join_a_file(window: QWidget, document: Document, path: Path | None = None) -> None:
    """Ask for a file unless one is given, and show what joining it would do."""
    if path := path or files.choose_source(window, tr("Join a file"), tr("Spreadsheets"), files.SPREADSHEETS):
        try:
            JoinDialog(window, document, OtherFile(open_source(path), Join())).open()
        except UserError as error:
            document.failed.emit(error.message)


class JoinedFilesMenu(QMenu):
    """Lists the joined files. Each opens its join, to be changed or removed."""

    def __init__(self, window: QWidget, document: Document) -> None:
        super().__init__(tr("Joined &files"), window)
        self._window, self._document = window, document
        self.setEnabled(False)
        document.changed.connect(self._list)

    def _list(self) -> None:
        self.clear()
        for joined in self._document.dataset.joins if self._document.dataset else ():
            self.addAction(joined.file.name.replace("&", "&&") + "…", partial(self._open, joined))
        self.setEnabled(not self.isEmpty())

    def _open(self, joined: Joined) -> None:
        JoinDialog(self._window, self._document, joined.file, joined).open()


class JoinDialog(FormDialog):
    """Only a join that has been previewed as it stands can be accepted."""

    def __init__(self, parent: QWidget, document: Document, file: OtherFile, existing: Joined | None = None) -> None:
        super().__init__(parent, str(joining_step(file)))
        self._document, self._file, self._closed = document, file, False
        self._headings = [column.name for column in document.now.dataset.as_read.in_source.columns]
        self.ours = DropDown(_key_options(self._headings), name=tr("This table’s key"))
        self.theirs = DropDown(_key_options([]), name=tr("That file’s key"))
        self.names = check_box(tr("Names have to agree too"), True)
        self.columns = JoinColumns(self._headings)
        self.presence, self.presence_name = check_box(tr("Add a column that says who is in this file:")), QLineEdit()
        self.presence_name.setMinimumWidth(280)
        self.presence_name.setAccessibleName(self.presence.text())
        self.summary, self.lists = text(tr("Reading…")), QTabWidget(documentMode=True)
        self.join = self.buttons.button(QDialogButtonBox.StandardButton.Ok)
        self.join.setText(tr("Apply") if existing else tr("Join"))
        if existing:
            self.remove = button(tr("Remove this join"), partial(self._remove, existing))
            self.buttons.addButton(self.remove, QDialogButtonBox.ButtonRole.ResetRole)
        where = button(tr("Where its table is…"), self._correct_reading, "link")
        content = stack(
            row(
                text(tr("Match"), wrap=False),
                self.ours,
                text(tr("with its"), wrap=False),
                self.theirs,
                self.names,
                None,
                where,
            ),
            self.columns,
            row(self.presence, self.presence_name, None),
            self.summary,
            self.lists,
        )
        content.setStretchFactor(self.columns, 2)
        content.setStretchFactor(self.lists, 3)
        self.body.addLayout(content, 1)
        self.resize(1060, 660)
        for key in (self.ours, self.theirs):
            key.activated.connect(self._choose_key)
        self.names.clicked.connect(self._choose_names)
        self.presence.clicked.connect(self._edit)
        self.presence_name.editingFinished.connect(self._edit)
        self.columns.edited.connect(self._edit)
        self.chosen.connect(self._apply)
        self.ours.setFocus()  # or Cancel would take it, and Enter with it, while Join waits for the preview
        self._ask(file)

    def value(self) -> OtherFile:
        return self._edited()

    def done(self, result: int) -> None:
        self._closed = True
        self._document.jobs.cancel(_SLOT)
        super().done(result)

    @property
    def _use(self) -> Join:
        assert isinstance(self._file.use, Join)
        return self._file.use

    def _edited(self) -> OtherFile:
        presence = self.presence_name.text().strip() if self.presence.isChecked() else ""
        use = structs.replace(self._use, pairs=self.columns.pairs, further=self.columns.further, presence=presence)
        return replace(self._file, use=use)

    def _edit(self) -> None:
        if self._use.key and (edited := self._edited()) != self._file:
            self._ask(edited)

    def _choose_key(self) -> None:
        if self.ours.value and self.theirs.value:
            self._ask(replace(self._file, use=Join(self._use.reading)), (self.ours.value, self.theirs.value))

    def _choose_names(self) -> None:
        if self.names.isChecked():
            self._choose_key()
        elif self._use.key:
            chosen = self._use.key.ours, self._use.key.theirs
            self._ask(replace(self._file, use=Join(self._use.reading)), chosen, names=False)

    def _correct_reading(self) -> None:
        def read_again(options: ReadOptions) -> None:
            self._ask(replace(self._file, use=Join(options)))

        dialog = ReadingDialog(self, self._document.jobs, self._file.source, self._use.reading)
        dialog.chosen.connect(read_again)
        dialog.open()

    def _ask(self, file: OtherFile, chosen: tuple[str, str] | None = None, names: bool = True) -> None:
        if self._closed:
            return  # closing takes the focus from the name, which then asks once more
        self._file, document = file, self._document
        self.join.setEnabled(False)
        self.columns.setEnabled(bool(self._use.key))
        arguments = document.now, file, chosen, names
        document.jobs.start(
            _SLOT, msg("Comparing the two files"), preview_join, *arguments, done=self._show, failed=self._refuse
        )

    def _show(self, preview: JoinPreview) -> None:
        self._file = preview.file
        use, key = self._use, self._use.key
        self.theirs.offer(_key_options(preview.headings))
        if key:
            self.ours.choose(key.ours or key.our_names[0])
            self.theirs.choose(key.theirs or key.their_names[0])
            self.names.setChecked(bool(key.our_names or key.their_names))
        self.names.setEnabled(bool(key and key.ours))
        self.columns.show_join(preview.headings, use)
        self.columns.setEnabled(bool(key))
        self.presence.setChecked(bool(use.presence))
        self.presence_name.setText(use.presence or self.presence_name.text() or preview.presence)
        if not preview.tables:
            self._refuse(preview.summary)
            return
        self.banner.hide()
        self.summary.setText(str(preview.summary))
        self.lists.show()
        for place, table in enumerate(preview.tables):
            if not isinstance(view := self.lists.widget(place), ResultTableView):
                self.lists.addTab(view := ResultTableView(), "")
            view.show_table(table)
            self.lists.setTabText(place, table.title)
            self.lists.setTabToolTip(place, table.caption)
        self.join.setEnabled(True)
        self.join.setDefault(True)

    def _refuse(self, why: Message) -> None:
        self.summary.clear()
        self.lists.hide()
        self.banner.warn(why)

    def _apply(self, file: OtherFile) -> None:
        self._document.revise(joining_step(file), corrections=with_join(self._document.corrections, file))

    def _remove(self, joined: Joined) -> None:
        step = msg("Remove the join of {file}", file=joined.file.name)
        self.reject()
        self._document.revise(step, corrections=without_join(self._document.corrections, joined))


def _key_options(headings: list[str] | tuple[str, ...]) -> list[tuple[str | None, str]]:
    return [(None, tr("Choose a column")), *((name, short(name, LONGEST_HEADING)) for name in headings)]
