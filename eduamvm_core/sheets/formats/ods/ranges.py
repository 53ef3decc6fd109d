"""Put the marks inside the ranges that an OpenDocument spreadsheet filters and sorts."""

import re

from lxml import etree

from eduamvm_core.sheets.addresses import Area, letters, parse_area
from eduamvm_core.sheets.formats.ods.markup import child, tag
from eduamvm_core.sheets.formats.package import Element
from eduamvm_core.sheets.formats.sorting import SortedRanges

_TARGET = tag("table:target-range-address")
_SHEET = r"\$?('(?:[^']|'')*'|[^.:']*)\."
_ADDRESS = re.compile(rf"{_SHEET}(\$?[A-Z]+\$?[0-9]+):{_SHEET}(\$?[A-Z]+\$?[0-9]+)")
_AFTER_RANGES = [tag(f"table:{name}") for name in ("data-pilot-tables", "consolidation", "dde-links")]


def widen_ranges(spreadsheet: Element, sheet: str, place: int, ranges: SortedRanges) -> None:
    """Widen the database ranges of a sheet, or add a filter if one is needed. `place` is the sheet's among all."""
    quoted = "'" + sheet.replace("'", "''") + "'"
    own_filter, has_filter = f"__Anonymous_Sheet_DB__{place}", False
    for element in spreadsheet.iter(tag("table:database-range")):
        has_filter |= element.get(tag("table:name")) == own_filter
        address = _ADDRESS.fullmatch(element.get(_TARGET, ""))
        if (
            address
            and address[1] in (sheet, quoted)
            and (area := ranges.widened(parse_area(":".join(address.group(2, 4)))))
        ):
            element.set(_TARGET, _address(quoted, area))
    if not has_filter and (area := ranges.new_filter()):
        attributes = {
            "table:name": own_filter,
            "table:target-range-address": _address(quoted, area),
            "table:display-filter-buttons": "true",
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
