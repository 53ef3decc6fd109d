"""Plain new files of rows, in which users' text is never a formula."""

import csv
import io
import re
from collections.abc import Iterable, Mapping
from functools import lru_cache
from itertools import islice
from pathlib import Path
from typing import BinaryIO

from eduamvm_core.sheets.atomic import write_atomically
from eduamvm_core.sheets.grid import display
from eduamvm_core.sheets.xlsx.new import write_tables
from eduamvm_core.table import Cell

# What Excel would calculate: a sign starts a formula unless a plain number, or nothing but dashes, follows.
_FORMULA = re.compile(r"'*\s*(?:[=@]|[-+](?!-*\s*\Z|[0-9.,]+(?:[eE][-+]?[0-9]+)?%?\Z))")


def write_xlsx(destination: Path, sheets: Mapping[str, Iterable[Iterable[Cell]]]) -> None:
    """The first row of each sheet is its headings."""
    with write_atomically(destination) as file:
        write_tables(file, sheets.items() or [("", [])])


def write_csv(destination: Path, rows: Iterable[Iterable[Cell]]) -> None:
    with write_atomically(destination) as file:
        write_csv_to([file], rows)


def write_csv_to(files: list[BinaryIO], rows: Iterable[Iterable[Cell]]) -> None:
    """UTF-8 with a byte-order mark where the text needs one: without it Excel misreads accents."""
    remaining = iter(rows)
    blocks = []
    while some := list(islice(remaining, 2000)):
        text = io.StringIO()
        csv.writer(text).writerows([guarded(c) if isinstance(c, str) else display(c) for c in row] for row in some)
        blocks.append(text.getvalue().encode(errors="replace"))
    mark = b"" if all(block.isascii() for block in blocks) else "\ufeff".encode()
    for file in files:
        file.writelines([mark, *blocks])


@lru_cache(4096)
def guarded(text: str) -> str:
    return f"'{text}" if _FORMULA.match(text) else text


def unguarded(text: str) -> str:
    return text[1:] if text.startswith("'") and _FORMULA.match(text) else text
