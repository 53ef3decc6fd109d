"""Put the searches for headings, columns and rows together, under whatever the user has settled."""

from collections import Counter
from dataclasses import dataclass, replace

import numpy as np

from eduamvm_core.base.arrays import Ints
from eduamvm_core.base.errors import UserError
from eduamvm_core.base.messages import msg
from eduamvm_core.base.progress import READING, SILENT, Progress
from eduamvm_core.settings import ReadOptions
from eduamvm_core.sheets.addresses import Area, parse_area
from eduamvm_core.sheets.detect.columns import Heading, headings, table_columns
from eduamvm_core.sheets.detect.headings import DEEPEST, HeadingSearch
from eduamvm_core.sheets.detect.rows import RowRole, RowSearch
from eduamvm_core.sheets.detect.survey import Survey
from eduamvm_core.sheets.grid import Grid

_BLOCKS_ABOVE = 3  # small tables that may be passed over, each at the cost of a new search
_FAR_LONGER = 3  # times the rows of the table above it, which makes a later table the real one


@dataclass(frozen=True, eq=False)
class Found:
    """Where the table lies, and what around it was left out. Rows and columns are places in the grid."""

    heading_rows: list[int]
    rows: Ints
    columns: list[int]
    headings: list[Heading]
    titles: int  # rows left out above
    left_out: Counter[RowRole]  # and below the headings
    cells_beside: int
    unsure: tuple[int, ...] = ()  # rows left out below the headings that could be applicants


class NoTable(UserError):
    """The sheet could be read, but holds no rows of data where they were looked for."""


def find_table(grid: Grid, options: ReadOptions, progress: Progress = SILENT) -> Found:
    """Find the headings, columns and rows of a sheet's table, or raise `NoTable`."""
    survey = Survey(grid)
    progress.report(0, READING)
    used = np.flatnonzero(survey.own.any(axis=1))
    if not used.size:
        raise NoTable(msg("There is nothing to read: every cell is empty."))
    if options.cell_range:
        return _in_range(survey, used, options, _area(options.cell_range))
    found = _search(survey, used, options, progress)
    # A small block of figures may stand above the real table.
    for _ in range(_BLOCKS_ABOVE):
        following = found.left_out[RowRole.OTHER_TABLE]
        if following < _FAR_LONGER * len(found.rows) or options.header_row:
            break
        found = _search(survey, used[-following:], options, progress)
    return found


def _search(survey: Survey, used: Ints, options: ReadOptions, progress: Progress) -> Found:
    heading_rows, first = _heading_rows(survey, used, options)
    below = used[used >= first]
    if not below.size:
        raise _no_rows()
    columns = table_columns(survey, heading_rows, below)
    body = below[survey.own[:, columns].sum(axis=1)[below] > 0]
    if not body.size:
        raise _no_rows()
    search = RowSearch(survey, body, columns)
    roles = search.roles(used[used < first].tolist(), heading_rows, progress)
    other_table = body[roles == RowRole.OTHER_TABLE]
    unsure = search.unsure()
    taken = np.isin(survey.grid.rows[body[unsure]] + 1, options.rows_taken)
    roles[unsure[taken]] = RowRole.DATA
    rows = body[roles == RowRole.DATA]
    if not rows.size:
        raise _no_rows()
    left_out = Counter(map(RowRole, roles[roles != RowRole.DATA].tolist()))
    if left_out[RowRole.OTHER_TABLE]:
        left_out[RowRole.OTHER_TABLE] = int((below >= other_table[0]).sum() - (rows >= other_table[0]).sum())
    beside = int(np.delete(survey.own, columns, axis=1)[first:].sum())
    found = _found(survey, heading_rows, rows, columns, left_out, beside)
    return replace(found, unsure=tuple(body[unsure[~taken]].tolist()))


def _in_range(survey: Survey, used: Ints, options: ReadOptions, area: Area) -> Found:
    """Every row of the range that holds something is data: the user has said so."""
    row_span, column_span = survey.grid.block(area)
    rows = row_span.start + np.flatnonzero(survey.own[row_span, column_span].any(axis=1))
    if not rows.size:
        raise NoTable(msg("The range {range} is empty.", range=options.cell_range))
    if options.header_row:
        if options.header_row + (options.header_depth or 1) - 1 > area.top and options.header_depth != 0:
            raise UserError(msg("The range {range} must begin below the headings.", range=options.cell_range))
        heading_rows = [row for row in _heading_rows(survey, used, options)[0] if row < rows[0]]
    else:
        heading_rows = _headings_above(survey, used, int(rows[0]), options.header_depth)
    inside = range(column_span.start, column_span.stop)
    columns = [column for column in inside if survey.own[heading_rows, column].any() or survey.own[rows, column].any()]
    return _found(survey, heading_rows, rows, columns, Counter(), 0)


def _headings_above(survey: Survey, used: Ints, first: int, depth: int | None) -> list[int]:
    above = used[used < first]
    if depth is not None:
        return [int(row) for row in above[max(0, len(above) - depth) :]]
    for start in (max(0, len(above) - DEEPEST), 0):  # those nearest the range, or else the sheet's own
        if rows := [row for row in HeadingSearch(survey, used[start:]).find()[0] if row < first]:
            return rows
    return []


def _heading_rows(survey: Survey, used: Ints, options: ReadOptions) -> tuple[list[int], int]:
    """The rows of headings, and the first row that can be data."""
    places, depth = survey.grid.rows, options.header_depth
    if options.header_row is None:
        rows, first = HeadingSearch(survey, used).find()
        if depth is None:
            return rows, first
        top = rows[0] if rows else first
    else:
        top = int(places.searchsorted(min(options.header_row - 1, places[-1] + 1)))
        if top > used[-1] or (depth != 0 and (places[top] != options.header_row - 1 or top not in used)):
            raise NoTable(msg("Row {row} is empty, so it cannot hold the headings.", row=options.header_row))
        if depth is None:
            rows = HeadingSearch(survey, used[used >= top]).extended([top])
            return rows, rows[-1] + 1
    end = int(places.searchsorted(places[top] + depth))
    return list(range(top, end)), end


def _found(
    survey: Survey, heading_rows: list[int], rows: Ints, columns: list[int], left_out: Counter[RowRole], beside: int
) -> Found:
    naming = heading_rows
    if len(heading_rows) > 1:
        search = HeadingSearch(survey, rows)
        naming = [row for row in heading_rows if not search.numbers_columns(row, heading_rows[0])] or heading_rows
    titles = int(survey.own[: min([*heading_rows, rows[0]])].any(axis=1).sum())
    return Found(heading_rows, rows, columns, headings(survey, naming, columns), titles, left_out, beside)


def _area(cell_range: str) -> Area:
    try:
        return parse_area(cell_range)
    except ValueError as error:
        raise UserError(
            msg("{range} is not a range of cells. Write it as Excel does, such as A6:G245.", range=cell_range)
        ) from error


def _no_rows() -> NoTable:
    return NoTable(msg("No table was found: there are no rows of data below the headings."))
