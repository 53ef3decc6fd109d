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
from eduamvm_core.sheets.formats.package import Element, PackageWriter, discard, serialise
from eduamvm_core.sheets.formats.xlsx.book import CONTENT_TYPES, XlsxBook, link_id, links_part
from eduamvm_core.sheets.formats.xlsx.markup import cell_xml, row_xml

_CONTENT_TYPE = "application/vnd.openxmlformats-officedocument.spreadsheetml.{}+xml"
# What the schema puts between <sheets> and <calcPr>.
_BEFORE_CALCULATION = ("{*}sheets", "{*}functionGroups", "{*}externalReferences", "{*}definedNames")
_FILTER = "_xlnm._FilterDatabase"
_FROZEN = '<pane ySplit="1" topLeftCell="A2" activePane="bottomLeft" state="frozen"/>'


class Editor:
    """Sheets are written as they are added; the small parts that list them follow in `finish`."""

    def __init__(self, book: XlsxBook, writer: PackageWriter) -> None:
        self._book, self._writer = book, writer
        self._types = book.package.tree(CONTENT_TYPES)
        self._links = book.package.tree(links_part(book.part))
        self._sheets = book.root.findall("{*}sheets")[0]
        # Strict workbooks spell their namespaces differently, so these are taken from the workbook itself.
        self._namespace = etree.QName(book.root).namespace
        self._id_name = next(name for name, _ in self._sheets[0].items() if str(name).endswith("}id"))
        self._link_namespace = etree.QName(self._id_name).namespace

    def add_table(self, name: str, rows: Iterable[Iterable[Cell]]) -> None:
        """A plain sheet, whose first row is bold and stays in view."""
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
        filtered: Area | None = None,
    ) -> None:
        """Each row is its number and the XML of its cells. Widths are in characters."""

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
            yield f'</sheetData><autoFilter ref="{filtered}"/>' if filtered else "</sheetData>"
            yield f"<mergeCells>{merged}</mergeCells></worksheet>" if merged else "</worksheet>"

        part, link = self._add_part("worksheets/sheet{}.xml", "worksheet")
        self._writer.write(part, map(str.encode, xml()))
        number = max((int(sheet.get("sheetId", 0)) for sheet in self._sheets), default=0) + 1
        entry = _append(self._sheets, "sheet", name=name, sheetId=str(number), state="hidden" if hidden else "visible")
        entry.set(self._id_name, link)
        if filtered:
            self.name_filter(name, filtered)

    def name_filter(self, sheet: str, area: Area) -> None:
        """Record the range of a sheet's filter under the hidden name that spreadsheets look it up by."""
        root, place = self._book.root, str([entry.get("name") for entry in self._sheets].index(sheet))
        names = root.find("{*}definedNames")
        if names is None:
            before = list(root.iterchildren(*_BEFORE_CALCULATION))[-1]
            before.addnext(names := _append(root, "definedNames"))
        defined = names.find(f"*[@name='{_FILTER}'][@localSheetId='{place}']")
        if defined is None:
            defined = _append(names, "definedName", name=_FILTER, localSheetId=place, hidden="1")
        corners = f"${letters(area.left)}${area.top + 1}:${letters(area.right)}${area.bottom + 1}"
        defined.text = "'" + sheet.replace("'", "''") + f"'!{corners}"

    def remove_sheet(self, name: str) -> None:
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
        self._remove_parts("vbaProject")
        for entry in list(self._types):
            if "macroEnabled.main" in entry.get("ContentType", ""):
                entry.set("ContentType", _CONTENT_TYPE.format("sheet.main"))

    def recalculate_on_opening(self) -> None:
        root = self._book.root
        settings = root.find("{*}calcPr")
        if settings is None:
            settings = _append(root, "calcPr")
            list(root.iterchildren(*_BEFORE_CALCULATION))[-1].addnext(settings)
        settings.set("fullCalcOnLoad", "1")

    def finish(self, progress: Progress) -> None:
        book = self._book
        for view in book.root.iterfind("{*}bookViews/{*}workbookView"):
            if "activeTab" not in view.attrib and self._sheets[0].get("state", "visible") != "visible":
                shown = [i for i, sheet in enumerate(self._sheets) if sheet.get("state", "visible") == "visible"]
                view.set("activeTab", str(shown[0]))
        styles = book.styles_part or self._add_part("styles{}.xml", "styles")[0]
        edited = {styles: book.styles.root, book.part: book.root, links_part(book.part): self._links}
        for part, root in {CONTENT_TYPES: self._types, **edited}.items():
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
