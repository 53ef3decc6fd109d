"""Write a copy of a workbook with sheets added and removed."""

import posixpath
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, count, islice

from lxml import etree

from eduamvm_core.base.progress import Progress
from eduamvm_core.base.table import Cell
from eduamvm_core.sheets import limits
from eduamvm_core.sheets.addresses import Area, letters
from eduamvm_core.sheets.edits import WIDTH_SAMPLE, column_widths
from eduamvm_core.sheets.formats.package import Element, PackageWriter, discard, parse, serialise
from eduamvm_core.sheets.formats.xlsx.book import CONTENT_TYPES, XlsxBook, link_id, links_part
from eduamvm_core.sheets.formats.xlsx.markup import cell_xml, row_xml

_CONTENT_TYPE = "application/vnd.openxmlformats-officedocument.spreadsheetml.{}+xml"
# What the schema puts between <sheets> and <calcPr>.
_BEFORE_CALCULATION = ("{*}sheets", "{*}functionGroups", "{*}externalReferences", "{*}definedNames")
_TABLE = _CONTENT_TYPE.format("table")
_NAMING = ("name", "displayName")  # a table shares its name with no other, and with no defined name
_FILTER = "_xlnm._FilterDatabase"
_FROZEN = '<pane ySplit="1" topLeftCell="A2" activePane="bottomLeft" state="frozen"/>'


class Editor:
    """Adds and removes the sheets and other parts of a workbook.

    Sheets are written as they are added; the small parts that list them follow in `finish`.
    """

    def __init__(self, book: XlsxBook, writer: PackageWriter) -> None:
        self._book, self._writer = book, writer
        self._types = book.package.tree(CONTENT_TYPES)
        self._links = book.package.tree(links_part(book.part))
        self._edited: dict[str, Element] = {}
        self._sheets = book.root.findall("{*}sheets")[0]
        # Strict workbooks spell their namespaces differently, so these are taken from the workbook itself.
        self._namespace = etree.QName(book.root).namespace
        self._id_name = next(name for name, _ in self._sheets[0].items() if str(name).endswith("}id"))
        self._link_namespace = etree.QName(self._id_name).namespace

    def add_table(self, name: str, rows: Iterable[Iterable[Cell]]) -> None:
        """Add a plain sheet, whose first row is bold and stays in view."""
        rest = iter(rows)
        first = [list(row) for row in islice(rest, WIDTH_SAMPLE)]
        bold, columns = self._book.styles.bold(), list(map(letters, range(limits.EXCEL_COLUMNS)))
        headings = [[cell_xml(cell, bold) for cell in row] for row in first[:1]]
        cells = chain(headings, (map(cell_xml, row) for row in chain(first[1:], rest)))
        xml = ((number, row_xml(number, zip(columns, row, strict=False))) for number, row in enumerate(cells, 1))
        self.add_sheet(name, xml, column_widths(first), frozen=True)

    def add_sheet(
        self,
        name: str,
        rows: Iterator[tuple[int, str]],
        widths: dict[int, int],
        merges: Sequence[Area] = (),
        *,
        frozen: bool = False,
        hidden: bool = False,
    ) -> None:
        """Add a sheet. Each row is its number and the XML of its cells. Widths are in characters."""

        def xml() -> Iterator[str]:
            yield f'<?xml version="1.0" encoding="UTF-8" standalone="yes"?>\n<worksheet xmlns="{self._namespace}">'
            if self._book.root.find("{*}bookViews") is not None:  # a sheet's view belongs to one of these
                yield f'<sheetViews><sheetView workbookViewId="0">{_FROZEN * frozen}</sheetView></sheetViews>'
            columns = "".join(
                f'<col min="{column + 1}" max="{column + 1}" width="{width}" customWidth="1"/>'
                for column, width in sorted(widths.items())
            )
            yield f"<cols>{columns}</cols><sheetData>" if columns else "<sheetData>"
            while some := list(islice(rows, 500)):
                limits.check_excel_rows(some[-1][0])
                yield "".join([f'<row r="{number}">{cells}</row>' for number, cells in some])
            merged = "".join(f'<mergeCell ref="{area}"/>' for area in merges)
            yield f"</sheetData><mergeCells>{merged}</mergeCells></worksheet>" if merged else "</sheetData></worksheet>"

        part, link = self._add_part("worksheets/sheet{}.xml", "worksheet")
        self._writer.write(part, map(str.encode, xml()))
        number = max((int(sheet.get("sheetId", 0)) for sheet in self._sheets), default=0) + 1
        entry = _append(self._sheets, "sheet", name=name, sheetId=str(number), state="hidden" if hidden else "visible")
        entry.set(self._id_name, link)

    def replace_part(self, part: str, root: Element) -> None:
        """Have `finish` write a small part anew."""
        self._edited[part] = root

    def move_filter_name(self, sheet: str, area: Area) -> None:
        """Give the new range of a sheet's filter to the hidden name that spreadsheets look it up by."""
        place = [entry.get("name") for entry in self._sheets].index(sheet)
        corners = f"${letters(area.left)}${area.top + 1}:${letters(area.right)}${area.bottom + 1}"
        for defined in self._book.root.iterfind(f"{{*}}definedNames/*[@name='{_FILTER}'][@localSheetId='{place}']"):
            defined.text = "'" + sheet.replace("'", "''") + f"'!{corners}"

    def add_excel_table(self, sheet: str, area: Area, names: list[str], has_headings: bool) -> Element:
        """Make a range an Excel table without a style. Gives the element by which its sheet has to list it."""
        package, sheet_links = self._book.package, links_part(self._book.sheet_parts[sheet])
        parts = [entry.get("PartName", "") for entry in self._types if entry.get("ContentType") == _TABLE]
        others = [package.tree(part) for part in parts if part in package]
        others += [own for part, own in self._edited.items() if f"/{part}" in parts]  # added for other sheets
        taken = {each.get(key, "").lower() for each in (*others, *self._book.root.iter()) for key in _NAMING}
        number = max((int(other.get("id", 0)) for other in others), default=0) + 1
        name = next(f"List_{i}" for i in count(number) if f"list_{i}" not in taken)
        table = parse(f'<table xmlns="{self._namespace}" id="{number}" name="{name}" displayName="{name}"/>')
        table.attrib.update({"ref": str(area), "headerRowCount": f"{has_headings:d}", "totalsRowShown": "0"})
        columns = _append(table, "tableColumns", count=str(len(names)))
        for i, own in enumerate(names, 1):
            _append(columns, "tableColumn", id=str(i), name=own)

        paths = (posixpath.join(posixpath.dirname(self._book.part), f"tables/table{i}.xml") for i in count(number))
        part = next(filter(self._writer.is_free, paths))
        no_links = f'<Relationships xmlns="{etree.QName(self._links).namespace}"/>'
        listed = package.tree(sheet_links) if sheet_links in package else parse(no_links)
        link = next(f"rId{i}" for i in count(1) if listed.find(f"*[@Id='rId{i}']") is None)
        _append(listed, "Relationship", Id=link, Type=f"{self._link_namespace}/table", Target=f"/{part}")
        _append(self._types, "Override", PartName=f"/{part}", ContentType=_TABLE)
        self._edited |= {part: table, sheet_links: listed}
        return etree.Element(etree.QName(self._namespace, "tablePart"), {str(self._id_name): link})

    def remove_sheet(self, name: str) -> None:
        """Remove a sheet, and the names that are local to it."""
        place, entry = next((i, entry) for i, entry in enumerate(self._sheets) if entry.get("name") == name)
        self._remove_part(link_id(entry))
        discard(entry)
        self._remove_parts("calcChain")  # it may list cells of that sheet, and Excel rebuilds it
        for defined in self._book.root.findall("{*}definedNames/{*}definedName[@localSheetId]"):
            scope = int(defined.get("localSheetId", 0))
            if scope == place:
                discard(defined)
            elif scope > place:
                defined.set("localSheetId", str(scope - 1))
        for names in self._book.root.findall("{*}definedNames"):
            if not len(names):
                discard(names)
        for view in self._book.root.iterfind("{*}bookViews/{*}workbookView"):
            view.attrib.pop("firstSheet", "")
            if (active := int(view.get("activeTab", 0))) > place:
                view.set("activeTab", str(active - 1))
            elif active == place:
                view.attrib.pop("activeTab", "")

    def remove_macros(self) -> None:
        """Make an xlsm workbook an xlsx one."""
        self._remove_parts("vbaProject")
        for entry in list(self._types):
            if "macroEnabled.main" in entry.get("ContentType", ""):
                entry.set("ContentType", _CONTENT_TYPE.format("sheet.main"))

    def recalculate_on_opening(self) -> None:
        """Ask the spreadsheet program to work out all formulas when it opens the file."""
        root = self._book.root
        settings = root.find("{*}calcPr")
        if settings is None:
            settings = _append(root, "calcPr")
            list(root.iterchildren(*_BEFORE_CALCULATION))[-1].addnext(settings)
        settings.set("fullCalcOnLoad", "1")

    def finish(self, progress: Progress) -> None:
        """Write the parts that list the others, and copy all that is unchanged."""
        book = self._book
        for view in book.root.iterfind("{*}bookViews/{*}workbookView"):
            if "activeTab" not in view.attrib and self._sheets[0].get("state", "visible") != "visible":
                shown = [i for i, sheet in enumerate(self._sheets) if sheet.get("state", "visible") == "visible"]
                view.set("activeTab", str(shown[0]))
        styles = book.styles_part or self._add_part("styles{}.xml", "styles")[0]
        edited = {styles: book.styles.root, book.part: book.root, links_part(book.part): self._links}
        for part, root in {CONTENT_TYPES: self._types, **edited, **self._edited}.items():
            self._writer.write(part, [serialise(root)])
        self._writer.copy_the_rest(progress)

    def _add_part(self, pattern: str, kind: str) -> tuple[str, str]:
        folder = posixpath.dirname(self._book.part)
        names = (pattern.format(i if i > 1 or kind == "worksheet" else "") for i in count(1))
        target = next(name for name in names if self._writer.is_free(posixpath.join(folder, name)))
        part = posixpath.join(folder, target)
        taken = {entry.get("Id") for entry in self._links} | set(self._book.links)
        link = next(f"rId{i}" for i in count(1) if f"rId{i}" not in taken)
        _append(self._links, "Relationship", Id=link, Type=f"{self._link_namespace}/{kind}", Target=target)
        _append(self._types, "Override", PartName=f"/{part}", ContentType=_CONTENT_TYPE.format(kind))
        return part, link

    def _remove_parts(self, kind: str) -> None:
        for link, target in self._book.links.items():
            if target.kind == kind:
                self._remove_part(link)

    def _remove_part(self, link: str) -> None:
        part = self._book.links[link].part
        self._writer.leave_out(part)
        self._writer.leave_out(links_part(part))
        for entry in [*self._links, *self._types]:
            if entry.get("Id") == link or entry.get("PartName") in (f"/{part}", f"/{links_part(part)}"):
                discard(entry)


def _append(parent: Element, tag: str, **attributes: str) -> Element:
    return etree.SubElement(parent, etree.QName(etree.QName(parent).namespace, tag), attributes)
