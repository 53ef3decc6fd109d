"""Find the stored results in a workbook that fills make stale: of formulas, and in charts."""

from collections.abc import Iterator, Mapping
from itertools import compress

from eduamvm_core.base.progress import SAVING, Progress
from eduamvm_core.sheets.addresses import Area, parse_area, position
from eduamvm_core.sheets.edits import CellEdits, changed_by
from eduamvm_core.sheets.formats.package import Element, discard
from eduamvm_core.sheets.formats.xlsx.book import CONTENT_TYPES, XlsxBook, links, result_area
from eduamvm_core.sheets.formats.xlsx.markup import attributes, text_of
from eduamvm_core.sheets.formulas import UNKNOWN, Dependencies, Formula, NamedTable, Names, stale_formulas

_CHARTS = ":charts"  # no sheet can have this name, so charts can pose as one, with a row for each series


def stale_results(
    book: XlsxBook, sheets: list[str], edits: Mapping[str, CellEdits], progress: Progress
) -> tuple[dict[str, list[Area]], dict[str, Element]]:
    """The stale areas of each sheet, and the chart parts from which stale values have been taken."""
    charts = {
        part: book.package.tree(part)
        for entry in book.package.tree(CONTENT_TYPES)
        if entry.get("ContentType", "").endswith("drawingml.chart+xml")
        and (part := entry.get("PartName", "").lstrip("/")) in book.package
    }
    series = [
        (part, reference)
        for part, root in charts.items()
        for reference in root.iter("{*}numRef", "{*}strRef", "{*}multiLvlStrRef")
    ]

    def formulas() -> Iterator[Formula]:
        for i, sheet in enumerate(sheets):
            yield from sheet_formulas(book, sheet, progress.part(i / len(sheets), (i + 1) / len(sheets)))
        for i, (_, reference) in enumerate(series):
            # A chart names this workbook as [0].
            yield Formula(_CHARTS, Area(i, 0, i, 0), (reference.findtext("{*}f") or "").replace("[0]!", ""))

    stale = stale_formulas(formulas(), _names(book), changed_by(edits), progress)
    edited = {}
    for area in stale.pop(_CHARTS, []):
        part, reference = series[area.top]
        for point in list(reference.iter("{*}pt")):
            discard(point)
            edited[part] = charts[part]
    return stale, edited


def dependencies_of_xlsx(book: XlsxBook, progress: Progress) -> Dependencies:
    """Return what each formula of a workbook's cells reads."""
    return Dependencies((each for sheet in book.sheets for each in sheet_formulas(book, sheet, progress)), _names(book))


def _names(book: XlsxBook) -> Names:
    names = Names([*book.sheets, _CHARTS])
    for defined in book.root.iterfind("{*}definedNames/{*}definedName"):
        names.defined[defined.get("name", "").lower()].append(defined.text or "")
    for sheet, part in book.sheet_parts.items():
        for link in links(book.package, part).values():
            if link.kind == "table":
                table = book.package.tree(link.part)
                columns = [column.get("name", "").lower() for column in table.iter("{*}tableColumn")]
                names.tables[table.get("displayName", "").lower()] = NamedTable(
                    sheet, parse_area(table.get("ref", "")), columns
                )
    return names


def sheet_formulas(book: XlsxBook, sheet: str, progress: Progress) -> Iterator[Formula]:
    """Yield the formulas in a sheet's cells."""
    if not _may_have_formulas(book, sheet, progress.cancel_only(0)):
        return
    shared: dict[str, tuple[str, int, int]] = {}
    for rows in book.stream(sheet, progress, SAVING):
        for letters, number, xml in compress(
            zip(rows.letters, rows.numbers, rows.formulas, strict=True), rows.formulas
        ):
            row, column = int(number) - 1, position(letters)
            start, _, content = str(xml).partition(">")
            text, top, left = text_of(content.removesuffix("</f>")), row, column
            if ' t="shared"' in start:
                group = attributes(start).get("si", "")
                if text:
                    shared[group] = text, row, column
                text, top, left = shared.get(group, (UNKNOWN, row, column))
            area = result_area(start) or Area(row, column, row, column)
            yield Formula(sheet, area, text or UNKNOWN, (row - top, column - left))


def _may_have_formulas(book: XlsxBook, sheet: str, progress: Progress) -> bool:
    """A look at the bytes, many times faster than reading the cells. Every formula has a closing tag or a type."""
    edge = b""
    for block in book.package.blocks(book.sheet_parts[sheet], progress, SAVING):
        text = edge + block
        if b"f>" in text or b"dataTable" in text or b"\0" in text:
            return True
        edge = block[-16:]
    return False
