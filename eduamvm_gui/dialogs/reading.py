"""Correct where the table is and how it is written, beside a preview of the sheet."""

from itertools import product

from PySide6.QtGui import QFont
from PySide6.QtWidgets import QCheckBox, QLineEdit, QSpinBox, QTableWidget, QTableWidgetItem, QWidget

from eduamvm_core.base.messages import msg, tr
from eduamvm_core.round.preview import Preview, preview_source
from eduamvm_core.settings import ReadOptions
from eduamvm_core.sheets.addresses import letters
from eduamvm_core.sheets.source import Source
from eduamvm_gui import theme
from eduamvm_gui.background.jobs import Jobs
from eduamvm_gui.dialogs.column import decimal_choice
from eduamvm_gui.dialogs.form import FormDialog
from eduamvm_gui.widgets.basic import DropDown, stack, text

_SLOT = "preview"
_ENCODINGS = (
    "utf-8",
    "utf-16",
    "cp1252",
    "cp1250",
    "cp1251",
    "cp1253",
    "cp1254",
    "cp1256",
    "mac-roman",
    "shift-jis",
    "gb18030",
)


class ReadingDialog(FormDialog):
    """Edits where a file's table lies and how it is written, beside a preview of the result."""

    def __init__(self, parent: QWidget, jobs: Jobs, source: Source, options: ReadOptions) -> None:
        super().__init__(parent, tr("Where is the table?"))
        self._jobs, self._source, self._closed = jobs, source, False
        self._before = options
        automatic = tr("Automatic")
        self.sheet = DropDown([(options.sheet, options.sheet or automatic)])
        self.all_sheets = QCheckBox(tr("Read every sheet that has these headings, as one table"))
        self.all_sheets.setChecked(options.all_sheets)
        self.header_row = QSpinBox(maximum=2_000_000)
        self.header_row.setSpecialValueText(automatic)
        self.header_row.setKeyboardTracking(False)
        self.header_row.setValue(options.header_row or 0)
        self.header_depth = DropDown(
            [(None, automatic), (0, tr("None")), *((n, n) for n in range(1, 6))], options.header_depth
        )
        self.cell_range = QLineEdit(options.cell_range or "", placeholderText=automatic)
        encodings = dict.fromkeys(filter(None, (*_ENCODINGS, options.encoding)))
        self.encoding = DropDown([(None, automatic), *((name, name) for name in encodings)], options.encoding)
        separators = [(None, automatic), (",", tr("Comma")), (";", tr("Semicolon")), ("\t", tr("Tab")), ("|", "|")]
        self.separator, self.decimal = DropDown(separators, options.separator), decimal_choice(options.decimal)
        for name, field in (
            (tr("Sheet"), self.sheet),
            ("", self.all_sheets),
            (tr("Headings start in row"), self.header_row),
            (tr("Rows of headings"), self.header_depth),
            (tr("Range of the data"), self.cell_range),
            (tr("Encoding"), self.encoding),
            (tr("Separator"), self.separator),
            (tr("Number style"), self.decimal),
        ):
            self.form.addRow(name, field)

        self.grid, self.understood = QTableWidget(), text(tr("Reading…"), "muted")
        self.grid.setWordWrap(False)
        self.grid.setAccessibleName(tr("Preview"))
        self.grid.setEditTriggers(QTableWidget.EditTrigger.NoEditTriggers)
        self.grid.setSelectionMode(QTableWidget.SelectionMode.NoSelection)
        self.grid.verticalHeader().setDefaultSectionSize(self.fontMetrics().height() + theme.GAP)
        self.body.addLayout(stack(self.grid, self.understood), 1)
        self.resize(1040, 560)
        for choice in (self.sheet, self.header_depth, self.encoding, self.separator):
            choice.activated.connect(self._ask)
        self.all_sheets.toggled.connect(self._ask)
        self.header_row.valueChanged.connect(self._ask)
        self.cell_range.editingFinished.connect(self._ask)
        self._ask()

    def value(self) -> ReadOptions:
        same_rows = self._before if self.sheet.value == self._before.sheet else ReadOptions()
        return ReadOptions(
            sheet=self.sheet.value,
            all_sheets=self.all_sheets.isChecked(),
            header_row=self.header_row.value() or None,
            header_depth=self.header_depth.value,
            cell_range=self.cell_range.text().strip() or None,
            encoding=self.encoding.value,
            separator=self.separator.value,
            decimal=self.decimal.value,
            rows_taken=same_rows.rows_taken,
            rows_passed=same_rows.rows_passed,
        )

    def done(self, result: int) -> None:
        self._closed = True
        self._jobs.cancel(_SLOT)
        super().done(result)

    def _ask(self) -> None:
        if self._closed:
            return  # closing takes the focus from the range, which then asks once more
        doing = msg("Reading the sheet")
        self._jobs.start(
            _SLOT, doing, preview_source, self._source, self.value(), done=self._show, failed=self.banner.warn
        )

    def _show(self, preview: Preview) -> None:
        self.banner.hide()
        self.understood.setText(str(preview.understood))
        self.sheet.offer([(None, tr("Automatic")), *((name, name) for name in preview.sheets)])
        self.form.setRowVisible(self.sheet, bool(preview.sheets))
        self.form.setRowVisible(self.all_sheets, len(preview.sheets) > 1)
        for field in (self.encoding, self.separator):
            self.form.setRowVisible(field, not preview.sheets)

        width, palette, bold = max(map(len, preview.cells), default=0), theme.current(), QFont(self.font())
        bold.setBold(True)
        self.grid.clear()
        self.grid.setRowCount(len(preview.cells))
        self.grid.setColumnCount(width)
        self.grid.setHorizontalHeaderLabels([letters(position) for position in range(width)])
        for (row, cells), position in product(enumerate(preview.cells), range(width)):
            item = QTableWidgetItem(cells[position] if position < len(cells) else "")
            if position in preview.positions and row + 1 in preview.heading_rows:
                item.setFont(bold)
                item.setBackground(theme.tint(palette.accent, 0.22))
            elif position in preview.positions and row + 1 in preview.data_rows:
                item.setBackground(theme.tint(palette.accent, 0.07))
            else:
                item.setForeground(theme.tint(palette.muted, 0.8))
            self.grid.setItem(row, position, item)
