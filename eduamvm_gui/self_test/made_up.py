"""A small made-up table, written in each format that the program reads."""

import shutil
import zipfile
from pathlib import Path

import numpy as np
import xlsxwriter

from eduamvm_core.base.resources import RESOURCES
from eduamvm_core.sheets.formats.ods.markup import NAMESPACES
from eduamvm_core.sheets.source import OLE_SIGNATURE

Rows = list[list[str | float]]  # with "" for a blank

HEADINGS = ["GPA", "Credits", "Income", "Dependants", "Distance", "Résidence"]
XLS = RESOURCES / "made-up.xls"  # the program cannot write this format, so packaging/make_sample.py does
_APPLICANTS = 80


def in_every_format(folder: Path) -> list[Path]:
    """Put the table in the folder in each format but xlsx, which the sample is."""
    writers = {"tsv": _write_tsv, "xlsm": _write_xlsm, "ods": _write_ods}
    for suffix, write in writers.items():
        write(folder / f"made-up.{suffix}", made_up_rows())
    return [
        as_csv(folder),
        *(folder / f"made-up.{suffix}" for suffix in writers),
        Path(shutil.copyfile(XLS, folder / XLS.name)),
    ]


def as_csv(folder: Path) -> Path:
    """Put the table in the folder as a CSV file, the way a European Excel saves it."""
    path = folder / "made-up.csv"
    path.write_text(_delimited(made_up_rows(), ";"), "cp1252")
    return path


def made_up_rows() -> Rows:
    """Return the headings and the applicants, the same every time."""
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
