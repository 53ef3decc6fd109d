"""Show the corner of a sheet, and which of it would be taken for the table."""

from dataclasses import dataclass

from eduamvm_core.base.by_sheet import by_sheet
from eduamvm_core.base.errors import UserError
from eduamvm_core.base.messages import Message
from eduamvm_core.base.progress import SILENT, Progress
from eduamvm_core.settings import ReadOptions
from eduamvm_core.sheets.reading import preview, read_table, sheet_names
from eduamvm_core.sheets.source import Source


@dataclass(frozen=True)
class Preview:
    """The corner of a sheet, and which of it was taken for the table. Rows are numbered from 1."""

    sheets: tuple[str, ...]
    cells: list[list[str]]
    understood: Message  # or why no table was found
    positions: frozenset[int] = frozenset()
    heading_rows: range = range(0)
    data_rows: frozenset[int] = frozenset()


def preview_source(source: Source, options: ReadOptions, progress: Progress = SILENT) -> Preview:
    """Read a source with these options, whether or not they find a table."""
    sheets, cells = sheet_names(source), preview(source, options)
    try:
        table = read_table(source, options, progress)
    except UserError as error:
        return Preview(sheets, cells, error.message)
    shown = next(own.table for own in by_sheet(table) if own.table.sheet == table.sheet)
    layout = table.layout
    assert layout
    positions = frozenset(column.position for column in shown.columns)
    headings = range(layout.header_row, layout.header_row + layout.header_depth)
    return Preview(
        sheets, cells, layout.summary, positions, headings, frozenset(shown.row_numbers[: len(cells)].tolist())
    )
