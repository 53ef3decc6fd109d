"""Make room for the marks in what surrounds a sheet's cells: its columns, its filter and its Excel tables."""

import re
from itertools import count

from lxml import etree

from eduamvm_core.base.messages import Message
from eduamvm_core.base.table import Mark
from eduamvm_core.sheets.addresses import Area, parse_area
from eduamvm_core.sheets.edits import MarksEdits
from eduamvm_core.sheets.formats.package import Element, parse
from eduamvm_core.sheets.formats.sorting import SortedRanges
from eduamvm_core.sheets.formats.xlsx.book import XlsxBook, links
from eduamvm_core.sheets.formats.xlsx.editor import Editor
from eduamvm_core.sheets.formats.xlsx.markup import attributes

COLUMN = re.compile(r"<(?:\w+:)?col\s[^<>]*>")
_WHOLE_COLUMN = re.compile(rf"{COLUMN.pattern}(?:\s*</(?:\w+:)?col>)?")
_RANGE = re.compile(r"""(<(?:\w+:)?(autoFilter|sortState|dimension)\b[^<>]*?\sref=["'])([^"']*)""")


class XlsxRanges:
    """Puts the marks inside a sheet's filter and Excel tables.

    The Excel tables are widened at once, since they may need headings. The filter follows the cells.
    """

    def __init__(self, book: XlsxBook, editor: Editor, sheet: str, ranges: SortedRanges) -> None:
        self._editor, self._sheet = editor, sheet
        self._ranges, self._marks = ranges, ranges.marks
        self.headings: dict[int, dict[int, str]] = {}  # by row and column: cells that the tables need
        parts = [link.part for link in links(book.package, book.sheet_parts[sheet]).values() if link.kind == "table"]
        tables = {part: book.package.tree(part) for part in parts}
        self._areas = [parse_area(table.get("ref", "")) for table in tables.values()]
        for part, table in tables.items():
            if self._widen(table):
                editor.replace_part(part, table)

    @property
    def notes(self) -> list[Message]:
        return self._ranges.notes

    def head(self, xml: str) -> str:
        """The XML before the cells, with the sheet's size and the widths of the new columns."""

        def size(match: re.Match[str]) -> str:
            area = _area(match[3])
            return f"{match[1]}{area._replace(right=max(area.right, self._marks.right))}" if area else match[0]

        xml = _RANGE.sub(size, xml)
        for position in self._marks.added:
            xml = _with_width(xml, position + 1, self._marks)
        return xml

    def tail(self, head: str, xml: str) -> str:
        """The XML after the cells, with a filter or an Excel table that takes in the marks."""

        def widen(match: re.Match[str]) -> str:
            area = _area(match[3])
            wider = area and self._free(area)
            if wider and match[2] == "autoFilter" and "customSheetView" not in xml[: match.start()]:
                self._editor.move_filter_name(self._sheet, wider)
            return f"{match[1]}{wider}" if wider else match[0]

        xml = _RANGE.sub(widen, xml)
        if self._marks.crowded and not any(area.overlaps(self._marks.table) for area in self._areas):
            if "autoFilter" not in xml and (table := self._new_table()):
                return _with_table(head, xml, self._editor.add_excel_table(self._sheet, *table))
            self._ranges.leave_touching()
        return xml

    def _new_table(self) -> tuple[Area, list[str], bool] | None:
        """An Excel table that keeps a sort from a side table: its range, its names, and whether it has headings.

        A filter would not: LibreOffice sorts whatever touches it.
        """
        area, grid = self._marks.table_with_marks, self._ranges.grid()
        names = self._names(area, [], has_headings=True)
        merged = [merge for merge in (*grid.merges, *grid.result_areas) if merge.overlaps(area)]
        if names and not merged and not any(map(str.isspace, names.values())):
            return area, list(names.values()), True
        area = area._replace(top=area.top + (self._marks.heading_row is not None))
        if any(merge.overlaps(area) for merge in merged):
            return None
        return area, [f"Column{i}" for i in range(1, area.right - area.left + 2)], False

    def _free(self, area: Area) -> Area | None:
        """The widened range, unless it would run into an Excel table, which Excel would call damage."""
        wider = self._ranges.widened(area)
        if wider and any(other.overlaps(wider._replace(left=area.right + 1)) for other in self._areas):
            self._ranges.leave_outside()
            return None
        return wider

    def _widen(self, table: Element) -> bool:
        area, columns = parse_area(table.get("ref", "")), table.findall("{*}tableColumns")[0]
        if not (wider := self._free(area)):
            return False
        taken = [column.get("name", "").casefold() for column in columns]
        has_headings = table.get("headerRowCount") != "0"
        names = self._names(wider._replace(left=area.right + 1), taken, has_headings=has_headings)
        if not names or table.get("tableType", "worksheet") != "worksheet":  # a query decides its own columns
            self._ranges.leave_outside()
            return False
        for number, name in enumerate(names.values(), max(int(column.get("id", 0)) for column in columns) + 1):
            etree.SubElement(columns, columns[0].tag, id=str(number), name=name)
        columns.set("count", str(len(columns)))
        for element in (table, *table.iter("{*}autoFilter", "{*}sortState")):
            if own := _area(element.get("ref", "")):
                element.set("ref", str(own._replace(right=wider.right)))
        if has_headings:
            self.headings.setdefault(area.top, {}).update(names)
        return True

    def _names(self, added: Area, taken: list[str], *, has_headings: bool) -> dict[int, str] | None:
        """A name for each added column. Excel wants them all different, and each as text in the table's top row."""
        if has_headings and self._marks.heading_row is None:
            return None
        names = {}
        for position in range(added.left, added.right + 1):
            name = self._marks.added.get(position, "")
            if has_headings and (not name or added.top != self._marks.heading_row):
                own = self._heading(added.top, position)
                if own is None:
                    return None
                name = own or name
            # Spaces satisfy Excel, and leave jottings without a heading, so that they stay out of the table.
            name = name or next(" " * i for i in count(1) if " " * i not in taken)
            if name.casefold() in taken:
                return None
            names[position] = name
            taken.append(name.casefold())
        return names

    def _heading(self, row: int, position: int) -> str | None:
        """The text of a cell. None if it holds anything but plain text."""
        grid = self._ranges.grid()
        cell = grid.block(Area(row, position, row, position))
        if not grid.codes[cell].size:
            return ""
        text = grid.text(cell[0].start, cell[1].start)
        is_plain = grid.marks[cell].item() == Mark(0) and (not text or grid.codes[cell].item() >= 0)
        return text if is_plain and text.isprintable() and "_x" not in text else None


def _with_table(head: str, tail: str, entry: Element) -> str:
    """The XML after a sheet's cells, with one more Excel table listed where the schema wants it."""
    root = parse(f"{head}<sheetData/>{tail}")
    listed = root.find("{*}tableParts")
    if listed is None:
        listed = etree.SubElement(root, etree.QName(etree.QName(entry).namespace, "tableParts"))
        root.extend(root.findall("{*}extLst"))
    listed.append(entry)
    listed.set("count", str(len(listed)))
    return re.split(r"<(?:\w+:)?sheetData/>", etree.tostring(root, encoding="unicode"), maxsplit=1)[1]


def _area(ref: str) -> Area | None:
    try:
        return parse_area(ref)
    except ValueError:
        return None


def _with_width(head: str, number: int, marks: MarksEdits) -> str:
    """`number` counts from 1. A run of columns that includes it is split, and keeps its style."""
    own = {"min": str(number), "max": str(number), "width": str(marks.width), "customWidth": "1"}
    start = end = None
    runs = [own]
    for match in _WHOLE_COLUMN.finditer(head):
        run = attributes(match[0])
        first, last = int(run.get("min", 0)), int(run.get("max", 0))
        if not first or not last:
            return head
        start = end = match.end() if last < number else match.start()
        if first <= number <= last:
            left, right = run | {"max": str(number - 1)}, run | {"min": str(number + 1)}
            runs, end = [left] * (first < number) + [run | own] + [right] * (number < last), match.end()
        if number <= last:
            break
    xml = "".join("<col" + "".join(f' {name}="{value}"' for name, value in run.items()) + "/>" for run in runs)
    if start is None:
        return head if re.search(r"<(?:\w+:)?cols\b", head) else f"{head}<cols>{xml}</cols>"
    return head[:start] + xml + head[end:]
