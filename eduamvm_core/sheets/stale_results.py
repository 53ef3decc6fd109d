"""Which stored results of a table's formulas read a gap in their own row, in any format that has formulas."""

from collections import defaultdict
from collections.abc import Mapping, Sequence

import numpy as np

from eduamvm_core.base.arrays import Bools, Ints
from eduamvm_core.base.by_sheet import by_sheet
from eduamvm_core.base.progress import Progress
from eduamvm_core.base.table import Table
from eduamvm_core.sheets.addresses import Area
from eduamvm_core.sheets.formats.ods.book import OdsBook
from eduamvm_core.sheets.formats.xls import XlsBook
from eduamvm_core.sheets.formats.xlsx.book import XlsxBook
from eduamvm_core.sheets.formats.xlsx.results import dependencies_of_xlsx
from eduamvm_core.sheets.formulas import Dependencies, Names
from eduamvm_core.sheets.grid import Book


def dependencies_of(book: Book, progress: Progress) -> Dependencies:
    """Return what each of a book's formulas reads."""
    if isinstance(book, XlsxBook):
        return dependencies_of_xlsx(book, progress)
    if isinstance(book, OdsBook):
        return Dependencies(book.formulas, Names(book.sheets, book.defined))
    return Dependencies(book.formulas(progress) if isinstance(book, XlsBook) else (), Names(book.sheets))


def gaps_read(
    formulas: Dependencies, sheet: str, table: Table, gaps: Mapping[int, Bools], progress: Progress
) -> dict[int, dict[int, Bools]]:
    """Return, for each column with such formulas and each column with `gaps`, the rows where one reads the other.

    =B2/MAX(B:B) reads everyone's gaps, but only the applicant's own turns into a zero.
    """
    places = {column.position: j for j, column in enumerate(table.columns)}
    found: dict[int, dict[int, Bools]] = defaultdict(dict)
    for k, gap in gaps.items():
        changed = {(sheet, table.columns[k].position): table.row_numbers[gap] - 1}
        areas = np.array(formulas.stale(changed, progress).get(sheet, []), int).reshape(-1, 4)
        for left, right in np.unique(areas[:, 1::2], axis=0).tolist():
            own = areas[(areas[:, 1] == left) & (areas[:, 3] == right)]
            begun = np.searchsorted(np.sort(own[:, 0]), table.row_numbers)
            ended = np.searchsorted(np.sort(own[:, 2]), table.row_numbers - 1)
            for j in (places[position] for position in range(left, right + 1) if position in places):
                found[j][k] = found[j].get(k, False) | (gap & (begun > ended))
    return dict(found)


def gaps_read_in_table(
    formulas: Dependencies, table: Table, gaps: Mapping[int, Bools], progress: Progress
) -> dict[int, dict[int, Bools]]:
    """Return `gaps_read` for a table of any number of sheets."""
    found: dict[int, dict[int, Bools]] = defaultdict(lambda: defaultdict(lambda: np.zeros(len(table), bool)))
    for own, rows, columns, _ in by_sheet(table):
        own_gaps = {k: gaps[j][rows] for k, j in enumerate(columns) if j in gaps}
        for j, read in gaps_read(formulas, own.sheet, own, own_gaps, progress).items():
            for k, reading in read.items():
                found[columns[j]][columns[k]][rows] = reading
    return {j: dict(read) for j, read in found.items()}


def stale_in_a_copy(
    book: Book,
    tables: Sequence[tuple[Table, Mapping[int, Bools]]],
    changed: Mapping[tuple[str, int], Ints],
    progress: Progress,
) -> dict[str, list[Area]]:
    """Return, by sheet, the results that a copy without formulas has to leave out, or they would pass for facts.

    `tables` has each sheet's, with its blanks by column. In a table, those results are the ones that read a blank or
    an edit of their own row. Elsewhere, any that read an edit.
    """
    if not (formulas := dependencies_of(book, progress)):
        return {}
    stale = formulas.stale(changed, progress)
    for table, blanks in tables:
        sheet, rows = table.sheet, table.row_numbers - 1
        edited = {k: np.isin(rows, changed.get((sheet, c.position), ())) for k, c in enumerate(table.columns)}
        gaps, applicants = {k: own | blanks.get(k, False) for k, own in edited.items()}, set(rows.tolist())
        stale[sheet] = [area for area in stale.get(sheet, []) if area.top not in applicants]
        for j, read in gaps_read(formulas, sheet, table, gaps, progress).items():
            at = table.columns[j].position
            stale[sheet] += [Area(row, at, row, at) for row in rows[np.any(list(read.values()), axis=0)].tolist()]
    return {sheet: areas for sheet, areas in stale.items() if areas}
