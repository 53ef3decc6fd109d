"""The XML of a worksheet, as a stream of rows in one plain spelling.

A tree of elements costs ten times as much as one pattern run over the text. The pattern accepts the
spelling that spreadsheet programs write, and nothing that it does not understand. Rows spelled any
other way go through lxml, which respells them or finds them damaged.
"""

import codecs
import re
from collections.abc import Iterable, Iterator
from functools import lru_cache
from math import isfinite
from typing import NamedTuple
from xml.sax.saxutils import escape

from lxml import etree

from eduamvm_core.base.table import Cell
from eduamvm_core.sheets import limits
from eduamvm_core.sheets.addresses import letters, parse_area
from eduamvm_core.sheets.formats.package import Element, parse
from eduamvm_core.sheets.grid import display

_ATTRIBUTES = r'(?: [\w:]+="[^"<>]*")* ?'
CELL = re.compile(
    r'<c r="([A-Z]{1,3})([1-9][0-9]{0,6})"([^<>/]*)(?:/>|>'
    r"(<f(?: [^<>]*)?(?:/>|(?<!/)>[^<]*</f>)|)"
    r'(?:(?:<v>|<is><t>|<is><t xml:space="preserve">|<v xml:space="preserve">)([^<]*)(?:</v>|</t></is>)'
    r"|<v ?/>|(<is[^<]*(?:<(?!/?c[ >]|!)[^<]*)*)|)</c>)"
)
ROW = re.compile(r'<row r="([0-9]+)"([^<>]*)(?<!/)>(.*?)</row>', re.DOTALL)
_HIDDEN_ROW = re.compile(r'<row r="([0-9]+)"[^<>]* hidden="(?:1|true)"')
_BETWEEN_CELLS = re.compile(rf'(?:<row r="[0-9]+"{_ATTRIBUTES}(?:/>|></row>|>c*</row>)\s*)*')
_CELL_ATTRIBUTES = re.compile(_ATTRIBUTES)
_ROOT = re.compile(r"<(?:([\w.-]+):)?(?:worksheet|macrosheet)\b[^<>]*>")
_UNWRITABLE = re.compile(r"[\x00-\x08\x0b-\x1f\ud800-\udfff\ufffe\uffff]|_(?=x[0-9A-Fa-f]{4}_)")


class Rows(NamedTuple):
    """A run of whole rows. Each list has an entry for every cell, None where the cell lacks that part."""

    xml: str
    letters: list[str]
    numbers: list[str]  # of the rows
    attributes: list[str]
    formulas: list[str | None]  # the whole <f> element
    values: list[str | None]
    rich_texts: list[str | None]  # the whole <is> element


class SheetStream:
    """A sheet's XML, read a run of rows at a time.

    Iterating gives the rows. `head` is the XML before them; `tail`, once they are through, the XML after.
    """

    def __init__(self, blocks: Iterator[bytes]) -> None:
        self._texts = _decoded(blocks)
        self._pending = ""
        while not (start := re.search(r"<([\w.-]+:)?sheetData\s*(/?)>", self._pending)):
            self._read_more()
        self._prefix = start[1] or ""
        self.head = re.sub(r"^<\?xml[^>]*>", "", self._pending[: start.start()])
        self._pending = (f"</{self._prefix}sheetData>" if start[2] else "") + self._pending[start.end() :]
        root = _ROOT.search(self.head)
        if not root or "<!DOCTYPE" in self.head:
            raise ValueError("not a worksheet")
        self._root = root[0]
        if self._prefix and " xmlns=" not in self._root:
            namespace = re.findall(rf"""xmlns:{re.escape(self._prefix[:-1])}=("[^"]*"|'[^']*')""", self._root)[0]
            self.head = self.head.replace(self._root, f"{self._root[:-1]} xmlns={namespace}>", 1)
        self.tail = ""
        self._last_row = 0

    def __iter__(self) -> Iterator[Rows]:
        row_end, data_end = f"</{self._prefix}row>", f"</{self._prefix}sheetData>"
        while data_end not in self._pending:
            whole, end, self._pending = self._pending.rpartition(row_end)
            if end:
                yield self._rows(whole + end)
            self._read_more()
        last, _, self.tail = self._pending.partition(data_end)
        yield self._rows(last)
        tail, size = [self.tail], 0
        for text in self._texts:
            tail.append(text)
            limits.check_unpacked(size := size + len(text), limits.PIECE_BYTES)
        self.tail = "".join(tail)

    def surroundings(self) -> Element:
        """The sheet without its rows."""
        return parse(self.head + self.tail)

    def _read_more(self) -> None:
        text = next(self._texts, None)
        if text is None:
            raise ValueError("the sheet is cut short")
        self._pending += text
        limits.check_unpacked(len(self._pending), limits.PIECE_BYTES // 4)

    def _rows(self, xml: str) -> Rows:
        if self._prefix:
            xml = xml.replace(f"<{self._prefix}", "<").replace(f"</{self._prefix}", "</")
        rows = _split(xml) or _split(self._respelled(xml))
        if not rows:
            raise ValueError("unknown markup among the cells")
        if last := rows.xml.rpartition('<row r="')[2]:
            self._last_row = int(last.partition('"')[0])
        return rows

    def _respelled(self, xml: str) -> str:
        declarations = " ".join(re.findall(r"""xmlns:[\w.-]+=(?:"[^"]*"|'[^']*')""", self._root))
        data = parse(f"<sheetData {declarations}>{xml}</sheetData>")
        etree.strip_elements(data, "extLst", etree.PI)
        number = self._last_row
        for row in data:
            number = int(row.get("r") or number + 1)
            _put_first(row, str(number))
            column = -1
            for cell in row:
                column = parse_area(address).left if (address := cell.get("r")) else column + 1
                _put_first(cell, f"{letters(column)}{number}")
        for element in data.iter():
            element.tail = None
            if element.tag not in ("t", "v", "f"):
                element.text = None
        return etree.tostring(data, encoding="unicode").partition(">")[2].removesuffix("</sheetData>")


def attributes(xml: str) -> dict[str, str]:
    """The attributes in a tag."""
    return dict(re.findall(r'([\w:]+)="([^"]*)"', xml))


def hidden_rows(rows: Rows) -> list[int]:
    """Return the rows that are hidden or filtered out, counted from 0."""
    return [int(number) - 1 for number in _HIDDEN_ROW.findall(rows.xml)] if ' hidden="' in rows.xml else []


def text_of(xml: str) -> str:
    """The text that the content of an element stands for."""
    return _unescaped(parse(f"<t>{xml}</t>").text or "" if "&" in xml or "\r" in xml else xml)


def string_of(item: Element) -> str:
    """The text of a shared or inline string, without its phonetic guides."""
    if len(item) == 1 and item[0].tag.endswith("}t"):
        return _unescaped(item[0].text or "")
    return _unescaped("".join(run.text or "" for run in item.findall("{*}t") + item.findall("{*}r/{*}t")))


def row_xml(number: int, cells: Iterable[tuple[str, str]]) -> str:
    """The XML of a row's cells, from the letters of each one's column and its `cell_xml`."""
    row = str(number)
    return "".join([f'<c r="{column}{row}"{xml}' for column, xml in cells if xml])


@lru_cache(4096, typed=True)
def cell_xml(cell: Cell, style: int = 0) -> str:
    """All that follows a cell's address. Text is written as a string, so it can never be taken for a formula."""
    look = f' s="{style}"' if style else ""
    if isinstance(cell, bool):
        return f'{look} t="b"><v>{cell:d}</v></c>'
    if cell is None or cell == "":
        return look and f"{look}/>"
    if not isinstance(cell, str):
        return f"{look}><v>{display(cell)}</v></c>" if isfinite(cell) else cell_xml(None, style)
    text = cell[: limits.EXCEL_TEXT]
    if "_x" in text or not text.isprintable():
        text = _UNWRITABLE.sub(lambda match: f"_x{ord(match[0]):04X}_", text)
    start = "<t>" if cell == cell.strip() else '<t xml:space="preserve">'
    return f'{look} t="inlineStr"><is>{start}{escape(text)}</t></is></c>'


def _unescaped(text: str) -> str:
    if "_x" not in text:
        return text
    return re.sub("_x(?![Dd][89A-Fa-f])([0-9A-Fa-f]{4})_", lambda match: chr(int(match[1], 16)), text)


def _decoded(blocks: Iterable[bytes]) -> Iterator[str]:
    decoder = None
    for block in blocks:
        wide = block.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
        decoder = decoder or codecs.getincrementaldecoder("utf-16" if wide else "utf-8-sig")()
        yield decoder.decode(block)


def _split(xml: str) -> Rows | None:
    parts = CELL.split(xml)
    step = CELL.groups + 1
    rows = Rows(xml, *(parts[group::step] for group in range(1, step)))
    plain = _BETWEEN_CELLS.fullmatch("c".join(parts[::step])) and all(
        map(_CELL_ATTRIBUTES.fullmatch, set(rows.attributes))
    )
    return rows if plain else None


def _put_first(element: Element, address: str) -> None:
    others = [(name, value) for name, value in element.items() if name != "r"]
    element.attrib.clear()
    for name, value in [("r", address), *others]:
        element.set(name, value)
