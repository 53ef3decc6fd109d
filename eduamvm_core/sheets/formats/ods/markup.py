"""The names in OpenDocument's XML, and its rows, cells and text."""

import re
from collections.abc import Iterator
from functools import cache

from lxml import etree

from eduamvm_core.sheets import limits
from eduamvm_core.sheets.formats.package import Element

CONTENT = "content.xml"
_OASIS = "urn:oasis:names:tc:opendocument:xmlns:{}:1.0"
NAMESPACES = {
    **{prefix: _OASIS.format(prefix) for prefix in ("office", "table", "text", "style")},
    "number": _OASIS.format("datastyle"),
    "fo": _OASIS.format("xsl-fo-compatible"),
    "calcext": "urn:org:documentfoundation:names:experimental:calc:xmlns:calcext:1.0",
}


@cache
def tag(name: str) -> str:
    """`table:name` as lxml spells it."""
    prefix, _, local = name.partition(":")
    return f"{{{NAMESPACES[prefix]}}}{local}"


TABLE, ROW, COLUMN = tag("table:table"), tag("table:table-row"), tag("table:table-column")
CELL, COVERED_CELL = tag("table:table-cell"), tag("table:covered-table-cell")
NAME, STYLE, FORMULA = tag("table:name"), tag("table:style-name"), tag("table:formula")
DEFAULT_STYLE = tag("table:default-cell-style-name")
ROWS_REPEATED, COLUMNS_REPEATED = tag("table:number-rows-repeated"), tag("table:number-columns-repeated")
VALUE_TYPE, VALUE = tag("office:value-type"), tag("office:value")
PARAGRAPH, SPACES = tag("text:p"), tag("text:s")
_CHARACTERS = {tag("text:tab"): "\t", tag("text:line-break"): "\n"}


def repeats(element: Element, attribute: str) -> int:
    """How many rows or columns an element stands for."""
    return max(1, int(element.get(attribute) or 1))


def is_in_sheet(element: Element) -> bool:
    """Whether an element belongs to a sheet. Tables also lie in linked data and in drawings."""
    table = element if element.tag == TABLE else next(element.iterancestors(TABLE))
    parent = table.getparent()
    return parent is not None and parent.tag == tag("office:spreadsheet")


def runs(row: Element) -> Iterator[tuple[int, int, Element]]:
    """Each cell element with its first column, and how many columns it stands for."""
    column = 0
    for cell in row.iterchildren(CELL, COVERED_CELL):
        length = repeats(cell, COLUMNS_REPEATED)
        yield column, length, cell
        column += length


def column_styles(column: Element, before: int) -> list[str]:
    """The style of cells that name none, for each column that the element stands for."""
    return [column.get(DEFAULT_STYLE, "")] * min(repeats(column, COLUMNS_REPEATED), limits.EXCEL_COLUMNS - before)


def text_of(cell: Element) -> str:
    """The text of a cell."""
    text = ""
    for paragraph in cell:
        if paragraph.tag == PARAGRAPH:
            text += "\n" + _text(paragraph)
            limits.check_unpacked(len(text), limits.MB)
    return text[1:]


def _text(element: Element) -> str:
    if element.tag == SPACES:
        return " " * min(repeats(element, tag("text:c")), limits.EXCEL_TEXT)
    text = _CHARACTERS.get(element.tag) or element.text or ""
    for child in element:
        text += _text(child) + (child.tail or "")
        limits.check_unpacked(len(text), limits.MB)
    return text


def excel_notation(formula: str) -> str:
    """`of:=SUM([$Sheet.A1:.B2])` as `SUM(Sheet!A1:B2)`, as far as references go."""

    def reference(match: re.Match[str]) -> str:
        if match[1] is None:
            return match[0]
        corners = re.findall(r"\$?('(?:[^']|'')*'|[^.:']*)\.([$A-Za-z0-9]+)", match[1])
        if not corners or "#" in re.sub("'[^']*'", "", match[1]):
            return " "  # another file, or a deleted cell
        sheets = ":".join(dict.fromkeys(sheet[1:-1] if sheet[0] == "'" else sheet for sheet, _ in corners if sheet))
        return (f"'{sheets}'!" if sheets else "") + ":".join(cell for _, cell in corners)

    body = re.sub(r"^\w+:=", "=", formula)
    return re.sub(r""""[^"]*"|\[((?:'[^']*'|[^\]'])*)\]""", reference, body)


def child(parent: Element, name: str, attributes: dict[str, str] | None = None) -> Element:
    """Add an element, whose name and attributes are spelled like `table:name`."""
    return etree.SubElement(parent, tag(name), {tag(key): value for key, value in (attributes or {}).items()})
