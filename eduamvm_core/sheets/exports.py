"""Plain new files of rows, in which users' text is never a formula."""

import codecs
import re
from collections.abc import Iterable, Iterator, Mapping
from itertools import islice
from pathlib import Path
from tempfile import SpooledTemporaryFile
from typing import BinaryIO

from eduamvm_core.base.progress import SAVING, SILENT, Progress
from eduamvm_core.base.table import Cell
from eduamvm_core.sheets.atomic import write_atomically
from eduamvm_core.sheets.formats.xlsx.new import write_tables
from eduamvm_core.sheets.grid import display
from eduamvm_core.sheets.limits import MB

# What Excel would calculate: a sign starts a formula unless a plain number, or nothing but dashes, follows.
_FORMULA = re.compile(r"'*\s*(?:[=@]|[-+](?!-*\s*\Z|[0-9.,]+(?:[eE][-+]?[0-9]+)?%?\Z))")


def write_xlsx(destination: Path, sheets: Mapping[str, Iterable[Iterable[Cell]]]) -> None:
    """Write a workbook, in which the first row of each sheet is its headings."""
    with write_atomically(destination) as file:
        write_tables(file, sheets.items() or [("", [])])


def write_csv(destination: Path, rows: Iterable[Iterable[Cell]], progress: Progress = SILENT) -> None:
    """Write a CSV file. The rows report their own progress; `progress` is for what follows them."""
    with write_atomically(destination, progress) as file:
        write_csv_to([file], rows, progress)


def write_csv_to(files: list[BinaryIO], rows: Iterable[Iterable[Cell]], progress: Progress) -> None:
    """Write the same rows to each file. The `csv` module is slow for an audit's sentences, so it is not used."""
    write_lines_to(files, (",".join(map(_field, row)) for row in rows), progress)


def write_lines_to(files: list[BinaryIO], lines: Iterator[str], progress: Progress) -> None:
    """Write UTF-8, with a byte-order mark where the text needs one: without it Excel misreads accents."""
    is_ascii = True
    with SpooledTemporaryFile(16 * MB) as spool:  # the mark comes first, and the last row may be the one to need it
        while some := list(islice(lines, 2000)):
            text = "\r\n".join([*some, ""])
            is_ascii &= text.isascii()
            spool.write(text.encode(errors="replace"))
        for file in files:
            file.write(b"" if is_ascii else codecs.BOM_UTF8)
            spool.seek(0)
            while block := spool.read(MB):
                progress.report(1, SAVING)
                file.write(block)


def _field(cell: Cell) -> str:
    if not isinstance(cell, str):
        return display(cell)
    text = cell if cell[:1].isalnum() else guarded(cell)
    needs_quotes = "," in text or '"' in text or "\n" in text or "\r" in text
    return quoted(text) if needs_quotes else text


def quoted(text: str) -> str:
    """A text in quotes, with its own quotes doubled."""
    return '"' + text.replace('"', '""') + '"'


def guarded(text: str) -> str:
    """A text with an apostrophe in front, if Excel would take it for a formula."""
    return f"'{text}" if _FORMULA.match(text) else text


def unguarded(text: str) -> str:
    """A text without the apostrophe that `guarded` gave it."""
    return text[1:] if text.startswith("'") and _FORMULA.match(text) else text
