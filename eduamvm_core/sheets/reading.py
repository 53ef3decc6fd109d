"""Read the table out of a file."""

from functools import partial

import numpy as np

from eduamvm_core.base.errors import UserError
from eduamvm_core.base.messages import msg
from eduamvm_core.base.progress import READING, SILENT, Progress
from eduamvm_core.base.table import Column, Layout, Mark, Table
from eduamvm_core.settings import ReadOptions
from eduamvm_core.sheets.addresses import Area
from eduamvm_core.sheets.audit import storage as audit
from eduamvm_core.sheets.audit.reopening import Recognised, recognise
from eduamvm_core.sheets.detect.sheet import SheetSearch
from eduamvm_core.sheets.detect.summary import summarise
from eduamvm_core.sheets.detect.surroundings import surroundings
from eduamvm_core.sheets.detect.table import find_table
from eduamvm_core.sheets.formats.csv import DelimitedBook
from eduamvm_core.sheets.formats.opening import explaining_damage, open_book
from eduamvm_core.sheets.grid import Book
from eduamvm_core.sheets.source import OLE_SIGNATURE, ZIP_SIGNATURE, Source

AUTOMATIC = ReadOptions()
PREVIEW_COLUMNS = 200


def read_table(source: Source, options: ReadOptions = AUTOMATIC, progress: Progress = SILENT) -> Table:
    progress = progress.forwards_only()
    with explaining_damage(source):
        book = open_book(source, options, progress.part(0, 0.1))
        audits = audit.audit_sheets(book, progress.cancel_only(0.1))
        sheet, like_sheets = _choose_sheet(book, options, audits, progress.cancel_only(0.1))
        grid = book.grid(sheet, progress.part(0.1, 0.8))
    found = find_table(grid, options, progress.cancel_only(0.8))
    columns = tuple(
        grid.column(found.rows, column, *heading)
        for column, heading in zip(progress.part(0.8, 0.9).over(found.columns, READING), found.headings, strict=True)
    )
    row_numbers = grid.rows[found.rows] + 1
    with explaining_damage(source):
        own_audits = audit.audit_sheets_of(sheet, book, audits, [column.name for column in columns])
        claims = audit.EarlierAudit(source, book, own_audits).claims(progress.part(0.9, 1))
    recognised = recognise(claims, columns, row_numbers, partial(grid.highlighted, found.rows), progress.cancel_only())
    estimates = _mark_estimates(columns, recognised)

    shown = (grid.rows[found.heading_rows] + 1).tolist()
    headings = range(shown[0], shown[-1] + 1) if shown else range(row_numbers[0], row_numbers[0])
    area = Area(int(row_numbers[0]) - 1, columns[0].position, int(row_numbers[-1]) - 1, columns[-1].position)
    text = book if isinstance(book, DelimitedBook) else None
    layout = Layout(
        format=book.format,
        sheet=None if text else sheet,
        sheets=() if text else book.sheets,
        header_row=headings.start,
        header_depth=len(headings),
        cell_range=str(area),
        encoding=text.encoding if text else None,
        separator=text.separator if text else None,
        summary=summarise(found, sheet, headings, area, estimates, recognised.lost),
        surroundings=surroundings(grid, found, like_sheets),
    )
    return Table(columns, row_numbers, layout)


def preview(source: Source, options: ReadOptions = AUTOMATIC, rows: int = 60) -> list[list[str]]:
    """The sheet from A1 as plain text, in rows of equal length, whether or not it holds a table."""
    with explaining_damage(source):
        book = open_book(source, options, lenient=True)
        grid = book.grid(_choose_sheet(book, options, audit.audit_sheets(book), SILENT)[0], first_rows=rows)
    corner = grid.block(Area(0, 0, rows - 1, PREVIEW_COLUMNS - 1))
    held = (grid.codes[corner] >= 0) | ~np.isnan(grid.numbers[corner])
    places = np.argwhere(held & (grid.marks[corner] & Mark.COVERED.value == 0)).tolist()
    texts = {(int(grid.rows[row]), int(grid.columns[column])): grid.text(row, column) for row, column in places}
    height, width = np.max([*texts, (-1, -1)], axis=0) + 1
    return [[texts.get((row, column), "") for column in range(width)] for row in range(height)]


def sheet_names(source: Source) -> tuple[str, ...]:
    if not source.data.startswith((ZIP_SIGNATURE, OLE_SIGNATURE)):
        return ()
    with explaining_damage(source):
        return open_book(source, AUTOMATIC).sheets


def _choose_sheet(
    book: Book, options: ReadOptions, audits: list[str], progress: Progress
) -> tuple[str, tuple[str, ...]]:
    """The sheet to read and, unless the user named it, the others that hold the same table."""
    if not book.sheets:
        raise UserError(msg("There is nothing to read: the workbook has no sheet of cells."))
    if options.sheet is None or book.format == "csv":
        others = [sheet for sheet in book.sheets if sheet not in audits] or list(book.sheets)
        # A sheet that was filled before is the one that the user means.
        search = SheetSearch(book, others, progress)
        chosen = search.likeliest([sheet for sheet in others if audit.is_audited(sheet, audits)] or others)
        return chosen, search.like(chosen)
    if options.sheet in book.sheets:
        return options.sheet, ()
    for sheet in book.sheets:
        if sheet.strip().casefold() == options.sheet.strip().casefold():
            return sheet, ()
    raise UserError(
        msg(
            "There is no sheet called {name}. The sheets are: {sheets}.",
            name=options.sheet,
            sheets=", ".join(book.sheets),
        )
    )


def _mark_estimates(columns: tuple[Column, ...], recognised: Recognised) -> int:
    for j, traced in recognised.columns.items():
        columns[j].marks[traced.rows[traced.estimated]] |= Mark.ESTIMATE.value
    return sum(int(np.count_nonzero(column.marks & Mark.ESTIMATE.value)) for column in columns)
