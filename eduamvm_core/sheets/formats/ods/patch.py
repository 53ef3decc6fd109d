"""Put edits into an OpenDocument spreadsheet, leaving all else in it as it was."""

import re
from bisect import bisect_left
from collections.abc import Iterable, Iterator, Mapping
from copy import deepcopy
from functools import lru_cache
from itertools import chain, islice, pairwise
from math import isfinite
from tempfile import SpooledTemporaryFile
from typing import IO, BinaryIO
from xml.sax.saxutils import escape, quoteattr

from lxml import etree

from eduamvm_core.base.messages import Message
from eduamvm_core.base.progress import SAVING, Progress
from eduamvm_core.base.table import Cell
from eduamvm_core.sheets import limits
from eduamvm_core.sheets.addresses import Area
from eduamvm_core.sheets.edits import (
    WIDTH_SAMPLE,
    AuditSheets,
    CellEdits,
    MarksEdits,
    changed_by,
    column_widths,
    rows_of_areas,
)
from eduamvm_core.sheets.formats.ods import markup
from eduamvm_core.sheets.formats.ods.book import OdsBook
from eduamvm_core.sheets.formats.ods.markup import repeats, tag
from eduamvm_core.sheets.formats.ods.ranges import widen_ranges
from eduamvm_core.sheets.formats.package import BLOCK, Element, PackageWriter, discard, parse, serialise
from eduamvm_core.sheets.formats.sorting import SortedRanges
from eduamvm_core.sheets.formulas import Names, stale_formulas
from eduamvm_core.sheets.grid import display

_UNWRITABLE = re.compile(r"[\x00-\x08\x0b-\x1f\ud800-\udfff\ufffe\uffff]")
_PLACEHOLDER = "eduamvm-rows"
_DECLARATIONS = " ".join(f'xmlns:{prefix}="{markup.NAMESPACES[prefix]}"' for prefix in ("office", "table", "text"))
_RESULT = [
    *(tag(f"office:{name}") for name in ("value-type", "value", "string-value", "boolean-value", "currency")),
    *(tag(name) for name in ("office:date-value", "office:time-value", "calcext:value-type")),
]


def patch_ods(
    book: OdsBook, file: BinaryIO, edits: Mapping[str, CellEdits], audit: AuditSheets, progress: Progress
) -> list[Message]:
    """Write a copy of a spreadsheet with the edits and the audit. Gives the notes for the user."""
    stale = stale_formulas(book.formulas, Names(book.sheets, book.defined), changed_by(edits), progress.cancel_only(0))
    with SpooledTemporaryFile(limits.PIECE_BYTES) as spool, PackageWriter(book.package, file) as writer:
        content = _Content(book, edits, stale, spool)
        content.patch(audit, progress.part(0, 0.8))
        writer.write("mimetype", [book.package.read("mimetype")], packed=False)  # the format wants it first
        writer.write(markup.CONTENT, content.xml(progress.cancel_only()))
        writer.copy_the_rest(progress.cancel_only())
    return content.notes


class _Content:
    """The styles come before the rows that turn out to need them.

    So rows wait in a spool, and placeholders keep their place in the small tree that remains.
    """

    def __init__(
        self, book: OdsBook, edits: Mapping[str, CellEdits], stale: dict[str, list[Area]], spool: IO[bytes]
    ) -> None:
        self._book, self._edits, self._spool = book, edits, spool
        self._stale = {sheet: rows_of_areas(areas) for sheet, areas in stale.items()}
        self._touched = {sheet: sorted(rows) for sheet, rows in self._stale.items()}
        self._touched |= {sheet: sorted({*own.cells, *self._stale.get(sheet, ())}) for sheet, own in edits.items()}
        self._sheet = ""  # whose rows are being patched
        self._starts: list[int] = []  # in the spool, of the rows of each placeholder
        self._root = etree.Element("unread")
        self._row = 0
        self._column_styles: list[str] = []
        self._inherited: dict[bytes, bytes] = {}
        self.notes: list[Message] = []

    def patch(self, audit: AuditSheets, progress: Progress) -> None:
        last = None
        tags = [markup.ROW, markup.COLUMN, markup.TABLE]
        for element in self._book.package.elements(markup.CONTENT, tags, progress, SAVING):
            if not markup.is_in_sheet(element):
                continue
            if element.tag == markup.COLUMN:
                self._column_styles += markup.column_styles(element, len(self._column_styles))
            elif element.tag == markup.ROW:
                self._take_row(element, audit.old)
            else:
                self._row, self._column_styles = 0, []
                if element.get(markup.NAME) in audit.old:
                    discard(element)
                else:
                    last = element
        if last is None:
            raise ValueError("no sheets")
        self._root = last.getroottree().getroot()
        last.addnext(self._placeholder())
        for sheet, own in self._edits.items():
            if own.marks:
                self._make_room(next(last.iterancestors()), sheet, own.marks)
        for name, rows in audit.new:
            self._spool.writelines(map(str.encode, self._table(name, rows)))
        styles = self._root.find(tag("office:automatic-styles"))
        if styles is None:
            self._root.findall(tag("office:body"))[0].addprevious(
                styles := etree.Element(tag("office:automatic-styles"))
            )
        styles.extend(list(self._book.styles.added))

    def xml(self, progress: Progress) -> Iterator[bytes]:
        first, *pieces = re.split(rf"<\?{_PLACEHOLDER} ?\?>".encode(), serialise(self._root))
        yield first
        end = self._spool.tell()
        self._spool.seek(0)
        for (start, stop), piece in zip(pairwise([*self._starts, end]), pieces, strict=True):
            for at in progress.over(range(start, stop, BLOCK), SAVING):
                yield self._spool.read(min(BLOCK, stop - at))
            yield piece

    def _make_room(self, spreadsheet: Element, sheet: str, marks: MarksEdits) -> None:
        table = next(each for each in spreadsheet.iterchildren(markup.TABLE) if each.get(markup.NAME) == sheet)
        ranges = SortedRanges(marks, lambda: self._book.grid(sheet))
        widen_ranges(spreadsheet, sheet, ranges)
        self.notes += ranges.notes
        for position in marks.added:
            if (column := _column_at(table, position)) is not None:
                column.set(markup.STYLE, self._book.styles.column(marks.width))

    def _placeholder(self) -> Element:
        self._starts.append(self._spool.tell())
        return etree.PI(_PLACEHOLDER)

    def _take_row(self, row: Element, dropped: tuple[str, ...]) -> None:
        self._sheet = sheet = next(row.iterancestors(markup.TABLE)).get(markup.NAME, "")
        if sheet not in dropped:
            previous = row.getprevious()
            if previous is None or isinstance(previous.tag, str):
                row.addprevious(self._placeholder())  # unless these rows carry on from one
            edited = self._edits[sheet].cells if sheet in self._edits else {}
            stale = self._stale.get(sheet, {})
            height = repeats(row, markup.ROWS_REPEATED)
            rows = self._touched.get(sheet, [])
            touched = [
                at - self._row for at in rows[bisect_left(rows, self._row) : bisect_left(rows, self._row + height)]
            ]
            parts = _isolate(row, markup.ROWS_REPEATED, touched)
            for offset, part in parts.items():
                if self._row + offset in edited or self._row + offset in stale:
                    self._patch_row(
                        part, self._row + offset, edited.get(self._row + offset, {}), stale.get(self._row + offset, [])
                    )
                self._spool.write(self._without_declarations(part))
            self._row += height
            for part in parts.values():
                discard(part)
        discard(row)

    def _without_declarations(self, row: Element) -> bytes:
        """lxml repeats the document's namespaces on each row, which would double the file."""
        start, _, rest = etree.tostring(row, encoding="UTF-8", with_tail=False).partition(b">")
        if start not in self._inherited:
            own = start
            for prefix, namespace in row.getroottree().getroot().nsmap.items():
                own = own.replace(f' xmlns:{prefix}="{namespace}"'.encode(), b"")
            self._inherited = {start: own}
        return self._inherited[start] + b">" + rest

    def _patch_row(self, row: Element, number: int, edited: dict[int, Cell], stale: list[int]) -> None:
        wanted = sorted({*edited, *stale})
        runs = list(markup.runs(row))
        width = runs[-1][0] + runs[-1][1] if runs else 0
        if wanted[-1] >= width:
            length = wanted[-1] + 1 - width
            runs.append((width, length, etree.SubElement(row, markup.CELL, {markup.COLUMNS_REPEATED: str(length)})))
        for start, length, run in runs:
            if own := wanted[bisect_left(wanted, start) : bisect_left(wanted, start + length)]:
                offsets = [column - start for column in own]
                cells = _isolate(run, markup.COLUMNS_REPEATED, offsets)
                for offset in offsets:
                    _empty(cells[offset])
                    if start + offset in edited:
                        style = self._own_style(row, cells[offset], start + offset, number)
                        self._fill(cells[offset], style, start + offset, edited[start + offset])

    def _own_style(self, row: Element, cell: Element, column: int, number: int) -> str:
        if (like := self._edits[self._sheet].styled_like(number, column)) != column:
            column, cell = like, next(run for start, length, run in markup.runs(row) if like < start + length)
        inherited = self._column_styles[column] if column < len(self._column_styles) else ""
        return cell.get(markup.STYLE) or row.get(markup.DEFAULT_STYLE) or inherited

    def _fill(self, cell: Element, own: str, column: int, value: Cell) -> None:
        styles = self._book.styles
        look = self._edits[self._sheet].look(column, value, styles.look(own))
        filled = _cell_element(value, percent="%" in look.number_format)
        cell.attrib.update(dict(filled.items()))
        cell.extend(map(deepcopy, filled))
        cell.set(markup.STYLE, styles.variant(own, look) or "Default")

    def _table(self, name: str, rows: Iterable[Iterable[Cell]]) -> Iterator[str]:
        styles, rest = self._book.styles, iter(rows)
        first = [list(row) for row in islice(rest, WIDTH_SAMPLE)]
        yield f"<table:table {_DECLARATIONS} table:name={quoteattr(name)}>"
        for width in column_widths(first).values():
            yield f'<table:table-column table:style-name="{styles.column(width)}"/>'
        bold = f'<table:table-cell table:style-name="{styles.bold()}"'
        for i, row in enumerate(chain(first, rest)):
            cells = "".join(map(_cell_xml, row))
            yield f"<table:table-row>{cells if i else cells.replace('<table:table-cell', bold)}</table:table-row>"
        yield "</table:table>"


def _isolate(element: Element, attribute: str, offsets: list[int]) -> dict[int, Element]:
    """Split a repeated row or cell so that each offset has an element to itself. Gives the parts by offset."""
    length = repeats(element, attribute)
    if length == 1 or not offsets:
        return {0: element}
    cuts = sorted({0, length, *offsets, *(offset + 1 for offset in offsets)})
    parts = {start: deepcopy(element) if start else element for start in cuts[:-1]}
    for before, after in pairwise(parts.values()):
        before.addnext(after)
    for start, end in pairwise(cuts):
        parts[start].set(attribute, str(end - start))
        if end - start == 1:
            del parts[start].attrib[attribute]
    return parts


def _column_at(table: Element, position: int) -> Element | None:
    """An element for that column alone. None if the table describes no columns at all."""
    start, columns = 0, list(table.iter(markup.COLUMN))
    for column in columns:
        if position < (end := start + repeats(column, markup.COLUMNS_REPEATED)):
            return _isolate(column, markup.COLUMNS_REPEATED, [position - start])[position - start]
        start = end
    if not columns:
        return None
    last = next(each for each in (columns[-1], *columns[-1].iterancestors()) if each.getparent() is table)
    last.addnext(etree.Element(markup.COLUMN, {markup.COLUMNS_REPEATED: str(position + 1 - start)}))
    return _column_at(table, position)


def _empty(cell: Element) -> None:
    """Its formula, comment, style and validation stay."""
    for name in _RESULT:
        cell.attrib.pop(name, "")
    for paragraph in cell.findall(markup.PARAGRAPH):
        cell.remove(paragraph)


@lru_cache(4096, typed=True)
def _cell_element(cell: Cell, *, percent: bool) -> Element:
    return parse(f"<row {_DECLARATIONS}>{_cell_xml(cell, percent=percent)}</row>")[0]


@lru_cache(4096, typed=True)
def _cell_xml(cell: Cell, *, percent: bool = False) -> str:
    if isinstance(cell, str):
        return _string_xml(cell) if cell else "<table:table-cell/>"
    if cell is None or not isfinite(cell):
        return "<table:table-cell/>"
    text = display(cell)
    if isinstance(cell, bool):
        value = f'"boolean" office:boolean-value="{text.lower()}"'
    else:
        value = f'"{"percentage" if percent else "float"}" office:value="{text}"'
    return f"<table:table-cell office:value-type={value}><text:p>{text}</text:p></table:table-cell>"


def _string_xml(text: str) -> str:
    xml = escape(text if text.isprintable() else _UNWRITABLE.sub("", text))
    if xml != " ".join(xml.split()):
        xml = re.sub(r"(?<![^ \n\t]) | (?![^\n\t])", "<text:s/>", xml)  # other spaces would be run together
    xml = xml.replace("\t", "<text:tab/>").replace("\n", "</text:p><text:p>")
    return f'<table:table-cell office:value-type="string"><text:p>{xml}</text:p></table:table-cell>'
