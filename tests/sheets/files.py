"""Made-up files, and short ways to read and save them."""

import csv
import io
import random
import zipfile
from xml.sax.saxutils import escape

import numpy as np
import openpyxl

from eduamvm_core.base.table import Mark
from eduamvm_core.settings import ReadOptions
from eduamvm_core.sheets.changes import AuditLine, Changes, ColumnChanges
from eduamvm_core.sheets.formats.ods.markup import NAMESPACES
from eduamvm_core.sheets.reading import read_table
from eduamvm_core.sheets.saving import save
from eduamvm_core.sheets.source import open_source

HEADINGS = ["NIM", "Name", "Faculty", "GPA", "Credits", "Income"]
MAIN = "http://schemas.openxmlformats.org/spreadsheetml/2006/main"
SHEET = "xl/worksheets/sheet1.xml"


def applicants(count=12, seed=0):
    draw = random.Random(seed)
    return [
        [
            f"S{seed}{i:04}",
            f"{draw.choice(['Ana', 'Budi', 'Citra', 'Dewi'])} {''.join(draw.sample('abcdefghijklmnop', 6)).title()}",
            draw.choice(["Law", "Arts"]),
            draw.randint(200, 399) / 100,
            draw.randint(20, 140),
            draw.randint(10, 90) * 50_000,
        ]
        for i in range(count)
    ]


def csv_file(folder, rows, name="list.csv", **dialect):
    text = io.StringIO()
    csv.writer(text, **dialect).writerows(rows)
    return raw_file(folder, text.getvalue().encode(), name)


def raw_file(folder, data, name="list.csv"):
    (folder / name).write_bytes(data)
    return folder / name


def xlsx_file(folder, rows, merges=(), name="list.xlsx", before=None, edit=None):
    """`before` holds sheets that come first, by name; `edit` is given the sheet last of all."""
    book = openpyxl.Workbook()
    book.remove(book.active)
    for title, content in {**(before or {}), "List": rows}.items():
        sheet = book.create_sheet(title)
        for row in content:
            sheet.append(row)
    for area in merges:
        sheet.merge_cells(area)
    if edit:
        edit(sheet)
    book.save(folder / name)
    return folder / name


def ods_cell(cell):
    """Text that starts with < is the cell's own XML."""
    if cell is None:
        return "<table:table-cell/>"
    if not isinstance(cell, str):
        return f'<table:table-cell office:value-type="float" office:value="{cell}"/>'
    if cell.startswith("<table:"):
        return cell
    return f'<table:table-cell office:value-type="string"><text:p>{escape(cell)}</text:p></table:table-cell>'


def ods_file(folder, rows, name="list.ods", styles="", after=""):
    """A row that is text is the row's own XML."""
    body = "".join(
        row if isinstance(row, str) else f"<table:table-row>{''.join(map(ods_cell, row))}</table:table-row>"
        for row in rows
    )
    declarations = " ".join(f'xmlns:{prefix}="{uri}"' for prefix, uri in NAMESPACES.items())
    kind = "application/vnd.oasis.opendocument.spreadsheet"
    parts = {
        "mimetype": kind,
        "content.xml": f'<office:document-content {declarations} office:version="1.2" '
        'xmlns:of="urn:oasis:names:tc:opendocument:xmlns:of:1.2">'
        f"<office:automatic-styles>{styles}</office:automatic-styles><office:body><office:spreadsheet>"
        f'<table:table table:name="List"><table:table-column/>{body}</table:table>{after}'
        "</office:spreadsheet></office:body></office:document-content>",
        "META-INF/manifest.xml": '<m:manifest xmlns:m="urn:oasis:names:tc:opendocument:xmlns:manifest:1.0" '
        f'm:version="1.2"><m:file-entry m:full-path="/" m:media-type="{kind}"/>'
        '<m:file-entry m:full-path="content.xml" m:media-type="text/xml"/></m:manifest>',
    }
    return zip_file(folder / name, parts)


def zip_file(path, parts):
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as package:
        for name, content in parts.items():
            package.writestr(name, content)
    return path


def parts_of(path):
    with zipfile.ZipFile(path) as package:
        return {name: package.read(name) for name in package.namelist()}


def with_sheet_xml(folder, xml):
    path = xlsx_file(folder, [["x"]])
    return zip_file(path, parts_of(path) | {SHEET: xml})


def read(path, **options):
    return read_table(open_source(path), ReadOptions(**options))


def names(table):
    return [column.name for column in table.columns]


def rows_of(table):
    return [[column.cell(row) for column in table.columns] for row in range(len(table))]


def marked(table, mark=Mark.ESTIMATE):
    return {
        (int(table.row_numbers[row]), column.name)
        for column in table.columns
        for row in np.flatnonzero(column.marks & mark)
    }


def changes_for(table, fills, statuses=None, values=None, naming=()):
    """The first three are by row number and column name. `values` are the audit's, where they differ from the cells."""

    def status(place):
        return (statuses or {}).get(place, "left blank" if fills[place] is None else "estimated")

    numbers = table.row_numbers.tolist()
    columns = []
    for i, name in enumerate(names(table)):
        if own := sorted(row for row, column in fills if column == name):
            rows, estimated = np.array([numbers.index(r) for r in own]), [status((r, name)) == "estimated" for r in own]
            columns.append(ColumnChanges(i, rows, [fills[r, name] for r in own], np.array(estimated)))

    def audit():
        for place, cell in sorted(fills.items()):
            value = (values or {}).get(place, cell)
            yield AuditLine(*place, status(place), value, None, None, "knn", "Like its neighbours.")

    return Changes(tuple(columns), audit, *naming)


def fill(path, fills, name=None, statuses=None, values=None, *, marks=True, naming=(), **options):
    destination = path.with_name(name or f"filled{path.suffix}")
    table = read(path, **options)
    save(open_source(path), table, changes_for(table, fills, statuses, values, naming), destination, marks=marks)
    return destination
