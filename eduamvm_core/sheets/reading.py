"""Read the table out of a file."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np
from msgspec import structs

from eduamvm_core.base.errors import UserError
from eduamvm_core.base.messages import Message, msg, sentences
from eduamvm_core.base.progress import SILENT, Progress
from eduamvm_core.base.table import Layout, Mark, Table
from eduamvm_core.settings import ReadOptions
from eduamvm_core.sheets import limits
from eduamvm_core.sheets.addresses import Area
from eduamvm_core.sheets.audit import storage as audit
from eduamvm_core.sheets.combining import base_of, combined, not_read
from eduamvm_core.sheets.detect.sheet import SheetSearch
from eduamvm_core.sheets.detect.summary import about_estimates, summarise
from eduamvm_core.sheets.detect.surroundings import surroundings
from eduamvm_core.sheets.earlier import Earlier
from eduamvm_core.sheets.formats.csv import DelimitedBook
from eduamvm_core.sheets.formats.opening import explaining_damage, open_book
from eduamvm_core.sheets.grid import Book
from eduamvm_core.sheets.marks.finding import find_marked_table
from eduamvm_core.sheets.marks.writing import columns_beside
from eduamvm_core.sheets.ours import marked_sheets
from eduamvm_core.sheets.row_formulas import with_row_formulas
from eduamvm_core.sheets.source import Source

AUTOMATIC = ReadOptions()
PREVIEW_COLUMNS = 200


class _SheetRead(NamedTuple):
    table: Table
    estimates: int  # of an earlier save
    doubts: list[Message]  # on those that were not found again


def read_table(source: Source, options: ReadOptions = AUTOMATIC, progress: Progress = SILENT) -> Table:
    """The table of a file, in which the estimates of earlier saves have `Mark.ESTIMATE`."""
    progress = progress.forwards_only()
    with explaining_damage(source):
        book = open_book(source, options, progress.part(0, 0.1))
        audits = audit.audit_sheets(book, progress.cancel_only(0.1))
        sheet, like_sheets = _choose_sheet(book, options, audits, progress.cancel_only(0.1))
    if options.all_sheets and book.format != "csv":
        return _read_all(source, book, audits, sheet, options, progress.part(0.1, 1))
    return _read_sheet(source, book, audits, sheet, options, progress.part(0.1, 1), like_sheets).table


def _read_all(
    source: Source, book: Book, audits: list[str], sheet: str, options: ReadOptions, progress: Progress
) -> Table:
    """A range is for `sheet` alone. A row of headings is tried on the others, which may have theirs elsewhere."""
    others = [other for other in book.sheets if other != sheet and other not in audits]

    def read(name: str, own: ReadOptions, done: int) -> _SheetRead:
        base = base_of(name, book.sheets)
        taken = [number - base for number in options.rows_taken] + list(options.rows_taken if name == sheet else ())
        share = progress.part(done / (len(others) + 1), (done + 1) / (len(others) + 1))
        return _read_sheet(source, book, audits, name, structs.replace(own, rows_taken=tuple(taken)), share)

    found = {sheet: read(sheet, options, 0)}
    lead, search = found[sheet].table, SheetSearch(book, others, progress.cancel_only())
    assert lead.layout
    headings = [column.name for column in lead.columns]
    tried = dict.fromkeys([ReadOptions(header_row=options.header_row, header_depth=options.header_depth), AUTOMATIC])
    for done, other in enumerate(others, 1):
        with explaining_damage(source):
            own = search.options_for(other, headings, tried)
        if own is not None:
            found[other] = read(other, own, done)
    unread = [other for other in others if other not in found]
    if len(found) == 1:
        return replace(lead, layout=replace(lead.layout, summary=sentences([lead.layout.summary, *not_read(unread)])))
    said = about_estimates(sum(each.estimates for each in found.values()), 0)
    said += [msg("{sheet}: {doubt}", sheet=name, doubt=doubt) for name, each in found.items() for doubt in each.doubts]
    return combined([found[name].table for name in book.sheets if name in found], lead, unread, said)


def _read_sheet(
    source: Source,
    book: Book,
    audits: list[str],
    sheet: str,
    options: ReadOptions,
    progress: Progress,
    like_sheets: tuple[str, ...] = (),
) -> _SheetRead:
    with explaining_damage(source):
        grid = book.grid(sheet, progress.part(0, 0.8))
    audited = bool(audits or source.audit_beside)
    grid, found, columns, marks = find_marked_table(grid, options, progress.part(0.8, 0.9), audited=audited)
    limits.check_size(len(grid.rows), len(grid.columns), with_marks=False)
    row_numbers = grid.rows[found.rows] + 1
    with explaining_damage(source):
        own_audits = audit.audit_sheets_of(sheet, book, audits, [column.name for column in columns])
        own_audit = audit.EarlierAudit(source, book, own_audits)
        earlier = Earlier(grid, found.rows, columns, marks, own_audit, progress.part(0.9, 1))
        for j, rows in earlier.estimates.items():
            columns[j].marks[rows] |= Mark.ESTIMATE.value
        columns = with_row_formulas(columns, book, sheet, grid, row_numbers, progress.cancel_only(1))
    estimates = sum(map(len, earlier.estimates.values()))

    shown = (grid.rows[found.heading_rows] + 1).tolist()
    headings = range(shown[0], shown[-1] + 1) if shown else range(row_numbers[0], row_numbers[0])
    area = Area(int(row_numbers[0]) - 1, columns[0].position, int(row_numbers[-1]) - 1, columns[-1].position)
    text = book if isinstance(book, DelimitedBook) else None
    summary = summarise(found, sheet, headings, area, estimates, earlier.lost_in_audit)
    layout = Layout(
        format=book.format,
        sheet=None if text else sheet,
        sheets=() if text else book.sheets,
        header_row=headings.start,
        header_depth=len(headings),
        cell_range=str(area),
        encoding=text.encoding if text else None,
        separator=text.separator if text else None,
        summary=sentences([summary, *earlier.doubts()]) if earlier.doubts() else summary,
        surroundings=surroundings(grid, found, like_sheets),
        marks_columns=tuple(column.cells.position for column in marks),
        columns_beside=columns_beside(grid, area._replace(top=headings.start - 1)),
    )
    doubts = [*about_estimates(0, earlier.lost_in_audit), *earlier.doubts()]
    return _SheetRead(Table(columns, row_numbers, layout), estimates, doubts)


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
    """The sheets of a workbook. A text file has none."""
    if source.is_text:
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
        filled = [sheet for sheet in others if audit.is_audited(sheet, audits)]
        if not filled and len(others) > 1:
            filled = marked_sheets(book, others, progress)
        search = SheetSearch(book, others, progress)
        chosen = search.likeliest(filled or others)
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
