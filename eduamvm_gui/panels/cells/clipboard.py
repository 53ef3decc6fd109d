"""Copy to Excel and paste from it. An estimate keeps its highlight on the way out, and cannot come back as a fact."""

import csv
import html
import io
from collections.abc import Sequence
from math import isnan

from PySide6.QtCore import QByteArray, QMimeData

from eduamvm_core.base.errors import UserError
from eduamvm_core.base.messages import msg
from eduamvm_core.base.status import Status
from eduamvm_core.sheets.changes import HIGHLIGHT
from eduamvm_core.sheets.exports import guarded, unguarded
from eduamvm_gui.panels.cells.content import Content

MOST_CELLS = 100_000
HOLDS_ESTIMATES = "application/x-eduamvm-estimates"
_PAGE = '<html xmlns:x="urn:schemas-microsoft-com:office:excel"><table><tr>{}</tr></table></html>'


def copied(content: Content, rows: Sequence[int], columns: Sequence[int]) -> QMimeData:
    """Return a block of cells for the clipboard, as tab-separated text and as an HTML table."""
    data, plain = QMimeData(), io.StringIO()
    shown = [[content.shown(row, j) for j in columns] for row in rows]
    csv.writer(plain, "excel-tab", lineterminator="\n").writerows([map(guarded, line) for line in shown])
    data.setText(plain.getvalue().removesuffix("\n"))
    lines = (
        "".join(_html_cell(content, row, j, words) for j, words in zip(columns, line, strict=True))
        for row, line in zip(rows, shown, strict=True)
    )
    data.setHtml(_PAGE.format("</tr><tr>".join(lines)))
    if (content.statuses[rows][:, columns] == Status.ESTIMATED.value).any():
        data.setData(HOLDS_ESTIMATES, QByteArray(b"1"))
    return data


def pasted(data: QMimeData) -> list[list[str]]:
    """Return the clipboard's block of cells as texts. Refuse one that holds estimates."""
    if data.hasFormat(HOLDS_ESTIMATES):
        raise UserError(msg("What you copied holds estimates, which cannot be pasted as true values."))
    check_size(data.text().count("\t") + data.text().count("\n"))
    try:
        return [[unguarded(cell) for cell in line] for line in csv.reader(io.StringIO(data.text()), "excel-tab")]
    except csv.Error as error:
        raise UserError(msg("What you copied is not a block of cells.")) from error


def check_size(cells: int) -> None:
    """Raise a `UserError` if these are too many cells to copy, paste or clear at once."""
    if cells > MOST_CELLS:
        raise UserError(msg("At most {most:,} cells can be copied, pasted or cleared at once.", most=MOST_CELLS))


def _html_cell(content: Content, row: int, column: int, words: str) -> str:
    value = content.value(row, column)
    style = f"background:#{HIGHLIGHT};font-style:italic;" * (content.status(row, column) is Status.ESTIMATED)
    if content.dataset.profile.columns[column].kind.is_numeric and not isnan(value):  # for Excel, then LibreOffice
        return f'<td style="{style}" x:num="{value!r}" sdval="{value!r}" sdnum="1033;">{html.escape(words)}</td>'
    return f"""<td style='{style}mso-number-format:"\\@"' sdnum="1033;0;@">{html.escape(guarded(words))}</td>"""
