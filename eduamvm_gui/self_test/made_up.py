"""A small made-up table, written in each format that the program reads."""

import struct
import zipfile
from pathlib import Path

import numpy as np
import xlsxwriter

from eduamvm_core.sheets.formats.ods.markup import NAMESPACES
from eduamvm_core.sheets.source import OLE_SIGNATURE

Rows = list[list[str | float]]  # with "" for a blank

HEADINGS = ["GPA", "Credits", "Income", "Dependants", "Distance", "Résidence"]
_APPLICANTS = 80


def in_every_format(folder: Path) -> list[Path]:
    """Except xlsx, which the sample is."""
    writers = {"tsv": _write_tsv, "xlsm": _write_xlsm, "ods": _write_ods, "xls": _write_xls}
    for suffix, write in writers.items():
        write(folder / f"made-up.{suffix}", _rows())
    return [as_csv(folder), *(folder / f"made-up.{suffix}" for suffix in writers)]


def as_csv(folder: Path) -> Path:
    path = folder / "made-up.csv"
    path.write_text(_delimited(_rows(), ";"), "cp1252")
    return path


def _rows() -> Rows:
    random = np.random.default_rng(0)
    ability, means, far, luck, size = random.uniform(size=(5, _APPLICANTS))
    columns = [
        (2 + 1.5 * ability + 0.5 * luck).round(2),
        (40 + 60 * ability + 20 * size).round(),
        (1000 + 4000 * means).round(),
        (5 - 3 * means + 2 * size).round(),
        (1 + 30 * far).round(1),
        np.where(far + luck > 1, "Village", "Town"),
    ]
    rows: Rows = [list(row) for row in zip(*(column.tolist() for column in columns), strict=True)]
    for blank, row in enumerate(rows[1::2]):
        row[blank % len(HEADINGS)] = ""
    return [[*HEADINGS], *rows]


def _delimited(rows: Rows, separator: str) -> str:
    return "".join(separator.join(map(str, row)) + "\n" for row in rows)


def _write_tsv(path: Path, rows: Rows) -> None:
    path.write_text(_delimited(rows, "\t"), "utf-16")


def _write_xlsm(path: Path, rows: Rows) -> None:
    macros = path.with_suffix(".bin")  # any bytes will do: they are only ever copied
    macros.write_bytes(OLE_SIGNATURE)
    with xlsxwriter.Workbook(path) as book:
        book.add_vba_project(macros)
        sheet = book.add_worksheet()
        for number, row in enumerate(rows):
            sheet.write_row(number, 0, row)


def _write_ods(path: Path, rows: Rows) -> None:
    def cell(value: str | float) -> str:
        if isinstance(value, float):
            return f'<table:table-cell office:value-type="float" office:value="{value}"/>'
        text = f'<table:table-cell office:value-type="string"><text:p>{value}</text:p></table:table-cell>'
        return text if value else "<table:table-cell/>"

    names = " ".join(f'xmlns:{prefix}="{name}"' for prefix, name in NAMESPACES.items())
    table = "".join(f"<table:table-row>{''.join(map(cell, row))}</table:table-row>" for row in rows)
    with zipfile.ZipFile(path, "w") as package:
        package.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        package.writestr("META-INF/manifest.xml", "<manifest/>")
        package.writestr(
            "content.xml",
            f"<office:document-content {names}><office:automatic-styles/><office:body><office:spreadsheet>"
            f'<table:table table:name="List">{table}</table:table>'
            "</office:spreadsheet></office:body></office:document-content>",
        )


def _write_xls(path: Path, rows: Rows) -> None:
    """The fewest records of Excel 97's format that xlrd accepts. None of our libraries writes it."""

    def record(kind: int, body: bytes = b"") -> bytes:
        return struct.pack("<HH", kind, len(body)) + body

    def cell(row: int, column: int, value: str | float) -> bytes:
        if isinstance(value, float):
            return record(0x203, struct.pack("<3Hd", row, column, 0, value))
        return record(0x204, struct.pack("<4HB", row, column, 0, len(value), 0) + value.encode("latin-1"))

    def part(kind: int, records: bytes) -> bytes:
        return record(0x809, struct.pack("<2H12x", 0x600, kind)) + records + record(0x0A)

    def book(sheet_at: int) -> bytes:
        style, sheet = record(0xE0, bytes(20)), record(0x85, struct.pack("<I2xBx", sheet_at, 4) + b"List")
        return part(0x05, style + sheet)

    cells = (cell(r, c, value) for r, row in enumerate(rows) for c, value in enumerate(row) if value != "")
    path.write_bytes(_compound_file(book(len(book(0))) + part(0x10, b"".join(cells))))


def _compound_file(workbook: bytes) -> bytes:
    """A header, then sectors: the table that chains them, the directory, and a workbook of 4 to 63 kB."""
    sector, free, end, table = 512, -1, -2, -3
    count = -(-len(workbook) // sector)

    def entry(name: str, kind: int, child: int, start: int, size: int) -> bytes:
        fields = name.encode("utf-16-le"), 2 * len(name) + 2, kind, free, free, child, start, size
        return struct.pack("<64sHBx3i36xiQ", *fields)

    header = OLE_SIGNATURE + b"\xa1\xb1\x1a\xe1"
    header += struct.pack("<16x5H10x", 0x3E, 3, 0xFFFE, 9, 6)  # the version, the byte order and the sizes of sectors
    header += struct.pack("<2i4x6i", 1, 1, 4096, end, 0, end, 0, 0)  # where the directory and the table are
    chains = struct.pack(f"<{count + 2}i", table, end, *range(3, count + 2), end)
    directory = entry("Root Entry", 5, 1, end, 0) + entry("Workbook", 2, free, 2, len(workbook))
    sectors = header.ljust(sector, b"\xff"), chains.ljust(sector, b"\xff"), directory.ljust(sector, b"\0")
    return b"".join(sectors) + workbook.ljust(count * sector, b"\0")
