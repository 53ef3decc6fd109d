"""Put the marks inside the ranges that an OpenDocument spreadsheet filters and sorts."""

import re
from itertools import count

from lxml import etree

from eduamvm_core.sheets.addresses import Area, letters, parse_area
from eduamvm_core.sheets.formats.ods.markup import NAME, child, tag
from eduamvm_core.sheets.formats.package import Element
from eduamvm_core.sheets.formats.sorting import SortedRanges

_TARGET = tag("table:target-range-address")
_SHEET = r"\$?('(?:[^']|'')*'|[^.:']*)\."
_ADDRESS = re.compile(rf"{_SHEET}(\$?[A-Z]+\$?[0-9]+):{_SHEET}(\$?[A-Z]+\$?[0-9]+)")
_UNNAMED = "__Anonymous_Sheet_DB__"  # a sheet's own filter, which LibreOffice stretches over whatever touches it
_AFTER_RANGES = [tag(f"table:{name}") for name in ("data-pilot-tables", "consolidation", "dde-links")]


def widen_ranges(spreadsheet: Element, sheet: str, ranges: SortedRanges) -> None:
    """Widen the database ranges of a sheet. Where the marks touch a side table, add one that keeps a sort from it."""
    quoted, marks = "'" + sheet.replace("'", "''") + "'", ranges.marks
    names, is_fenced = set(), False
    for element in spreadsheet.iter(tag("table:database-range")):
        names.add(name := element.get(NAME, ""))
        address = _ADDRESS.fullmatch(element.get(_TARGET, ""))
        if address and address[1] in (sheet, quoted):
            area = parse_area(f"{address[2]}:{address[4]}")
            is_fenced |= area.overlaps(marks.table) and not name.startswith(_UNNAMED)
            if wider := ranges.widened(area):
                element.set(_TARGET, _address(quoted, wider))
    if marks.crowded and not is_fenced:
        attributes = {
            "table:name": next(f"List_{i}" for i in count(1) if f"List_{i}" not in names),
            "table:target-range-address": _address(quoted, marks.table_with_marks),
            "table:contains-header": str(marks.heading_row is not None).lower(),
        }
        child(_list_of_ranges(spreadsheet), "table:database-range", attributes)


def _address(sheet: str, area: Area) -> str:
    return f"{sheet}.{letters(area.left)}{area.top + 1}:{sheet}.{letters(area.right)}{area.bottom + 1}"


def _list_of_ranges(spreadsheet: Element) -> Element:
    listed = spreadsheet.find(tag("table:database-ranges"))
    if listed is None:
        listed = etree.SubElement(spreadsheet, tag("table:database-ranges"))
        if (following := next(spreadsheet.iterchildren(*_AFTER_RANGES), None)) is not None:
            following.addprevious(listed)
    return listed
