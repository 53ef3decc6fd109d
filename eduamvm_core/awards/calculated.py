"""Formula cells that cannot be trusted. A stored result took the row's blanks as zeros, and knows no later answer."""

from collections.abc import Iterable

import numpy as np

from eduamvm_core.base.arrays import Bools, Ints
from eduamvm_core.base.progress import Progress
from eduamvm_core.base.status import Status
from eduamvm_core.base.table import Mark, Table
from eduamvm_core.profiling.profile import Profile
from eduamvm_core.settings import ReadOptions
from eduamvm_core.sheets.addresses import Area
from eduamvm_core.sheets.edits import CellEdits, rows_of_areas
from eduamvm_core.sheets.formats.ods.book import OdsBook
from eduamvm_core.sheets.formats.opening import explaining_damage, open_book
from eduamvm_core.sheets.formats.xlsx.book import XlsxBook
from eduamvm_core.sheets.formats.xlsx.results import stale_results
from eduamvm_core.sheets.formulas import Names, stale_formulas
from eduamvm_core.sheets.source import Source


def calculated_from_gaps(
    source: Source, table: Table, profile: Profile, columns: Iterable[int], progress: Progress
) -> dict[int, Bools]:
    """For those of `columns` that have formulas, the rows whose formula reads a gap."""
    formulas = {j: table.columns[j].marks & Mark.FORMULA.value > 0 for j in columns}
    formulas = {j: rows for j, rows in formulas.items() if rows.any()}
    if not formulas or not table.layout or not table.layout.sheet:
        return {}
    sheet, changed, any_gap = table.layout.sheet, {}, np.zeros(len(table), bool)
    for cells, column in zip(table.columns, profile.columns, strict=True):
        gap = np.isin(column.states, (Status.BLANK, Status.SUSPECT)) | (cells.marks & Mark.VERIFIED.value > 0)
        changed[sheet, cells.position] = table.row_numbers[gap] - 1
        any_gap |= gap
    with explaining_damage(source):
        areas = _stale_areas(source, sheet, changed, progress)
    stale = rows_of_areas(areas or [])
    doubtful = {}
    for j, rows in formulas.items():
        # =B2/MAX(B:B) reads everyone's gaps, but only the applicant's own turn into a zero.
        reads_gap = [table.columns[j].position in stale.get(row - 1, ()) for row in table.row_numbers.tolist()]
        doubtful[j] = rows & any_gap & (areas is None or np.array(reads_gap))
    return doubtful


def _stale_areas(
    source: Source, sheet: str, changed: dict[tuple[str, int], Ints], progress: Progress
) -> list[Area] | None:
    """None where the format's formulas cannot be read."""
    book = open_book(source, ReadOptions())
    if isinstance(book, XlsxBook):
        return stale_results(book, list(book.sheets), CellEdits(sheet, {}, changed, {}), progress)[0].get(sheet, [])
    if isinstance(book, OdsBook):
        return stale_formulas(book.formulas, Names(book.sheets, book.defined), changed, progress).get(sheet, [])
    return None
