"""One line on what was taken as the table, and what was left out."""

from eduamvm_core.base.messages import Message, listing, msg, plural, sentences
from eduamvm_core.sheets.addresses import Area
from eduamvm_core.sheets.detect.rows import RowRole
from eduamvm_core.sheets.detect.table import Found


def summarise(found: Found, sheet: str, headings: range, area: Area, estimates: int, lost: int) -> Message:
    """Say what was read and what was left out. `headings` are rows as a spreadsheet shows them."""
    size = {
        "rows": plural("{count:,} row", "{count:,} rows", len(found.rows)),
        "columns": plural("{count:,} column", "{count:,} columns", len(found.columns)),
        "range": str(area),
        "headings": _headings(headings),
    }
    if sheet:
        parts = [msg("Read {rows} and {columns} from {range} of sheet “{sheet}”, {headings}.", sheet=sheet, **size)]
    else:
        parts = [msg("Read {rows} and {columns} from {range}, {headings}.", **size)]
    if left_out := _left_out(found):
        parts.append(msg("Left out {things}.", things=listing(left_out)))
    return sentences([*parts, *about_estimates(estimates, lost)])


def about_estimates(estimates: int, lost: int) -> list[Message]:
    """Say how many estimates of an earlier save were found, and how many of the audit's were not."""
    parts = []
    if estimates:
        parts.append(
            plural(
                "{count:,} cell is an estimate from an earlier save.",
                "{count:,} cells are estimates from an earlier save.",
                estimates,
            )
        )
    if lost:
        parts.append(
            plural(
                "{count:,} estimate in the audit could not be traced, because rows or headings have changed.",
                "{count:,} estimates in the audit could not be traced, because rows or headings have changed.",
                lost,
            )
        )
    return parts


def _headings(rows: range) -> Message:
    if len(rows) > 1:
        return msg("with headings in rows {first}-{last}", first=rows[0], last=rows[-1])
    return msg("with headings in row {row}", row=rows[0]) if rows else msg("without headings")


def _left_out(found: Found) -> list[Message]:
    rows = found.left_out
    things = [
        plural("{count:,} row above the table", "{count:,} rows above the table", found.titles),
        plural("{count:,} row of repeated headings", "{count:,} rows of repeated headings", rows[RowRole.HEADING]),
        plural("{count:,} section label", "{count:,} section labels", rows[RowRole.LABEL]),
        plural("{count:,} row of totals", "{count:,} rows of totals", rows[RowRole.TOTAL]),
        plural("{count:,} row of notes", "{count:,} rows of notes", rows[RowRole.NOTE]),
        plural("{count:,} row of another table", "{count:,} rows of another table", rows[RowRole.OTHER_TABLE]),
        plural("{count:,} cell beside the table", "{count:,} cells beside the table", found.cells_beside),
    ]
    return [thing for thing in things if thing.params["count"]]
