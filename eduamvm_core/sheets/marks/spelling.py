"""How marks are written in a cell: `Income ≈ 2.310.000; GPA ≈ 3.1`. This is a file format, and never translated."""

import re
import zlib
from collections.abc import Iterable
from functools import lru_cache
from itertools import count

from eduamvm_core.base.table import Cell
from eduamvm_core.sheets.exports import quoted, unguarded
from eduamvm_core.sheets.grid import display

SIGN, PLAIN_SIGN = "≈", "~"
BETWEEN = "; "

_HEADING = "Estimated"
_ANY_HEADING = re.compile(rf"\s*{_HEADING}(?: \([0-9]+\))?\s*", re.IGNORECASE)
# Ours, and what a spreadsheet makes of ≈ when it saves or opens a CSV file in an older encoding.
_SIGNS = f"(?:[{SIGN}{PLAIN_SIGN}?\u02dc\u00c5\u00f7]|{SIGN.encode().decode('cp1252')})"
_QUOTED = r'"(?:[^"]|"")*+"'
_PIECE = re.compile(rf'\s*+(({_QUOTED}|[^;"][^;]*?) {_SIGNS} ({_QUOTED}|[^;]*[^;\s])(?=\s*+(?:;|\Z))|[^;]*[^;\s])')
_NEEDS_QUOTES = re.compile(rf"""^[=+\-@'"]|;|(?:^| ){_SIGNS}(?: |$)""")
_LONGEST = 80  # characters of a heading or an answer: a form's question can run to a paragraph


def is_heading(text: str) -> bool:
    """Whether a save could have given its column of marks this heading."""
    return bool(_ANY_HEADING.fullmatch(text))


def free_heading(taken: Iterable[str]) -> str:
    """`Estimated`, or `Estimated (2)` and so on where that is taken."""
    used = {name.casefold() for name in taken}
    choices = (f"{_HEADING} ({i})" if i > 1 else _HEADING for i in count(1))
    return next(choice for choice in choices if choice.casefold() not in used)


def label(cell: Cell) -> str:
    """A heading or a value as a mark gives it: on one line, and if it is long, its start and a checksum of it all."""
    text = " ".join(unguarded(display(cell)).split())
    if len(text) <= _LONGEST:
        return text
    checksum = f"...{zlib.crc32(text.casefold().encode(errors='replace')):08x}"
    return text[: _LONGEST - len(checksum)] + checksum


@lru_cache(4096, typed=True)
def spelled(cell: Cell) -> str:
    """The label, in quotes if it could be taken for a formula or for a part of the notation."""
    text = label(cell)
    is_negative_number = text.startswith("-") and not isinstance(cell, str)
    return quoted(text) if _NEEDS_QUOTES.search(text) and not is_negative_number else text


def pieces(text: str) -> list[tuple[str, str, str]]:
    """What stands between a cell's semicolons, each with its heading and value. Both are empty if it is no mark."""
    found: list[tuple[str, str, str]] = _PIECE.findall(text)
    return [(whole, _unquoted(name), _unquoted(value)) for whole, name, value in found] if '"' in text else found


def has_marks(text: str) -> bool:
    """Whether any part of a text is written like a mark."""
    return any(name for _, name, _ in pieces(text))


def _unquoted(text: str) -> str:
    return text[1:-1].replace('""', '"') if len(text) > 1 and text[0] == text[-1] == '"' else text
