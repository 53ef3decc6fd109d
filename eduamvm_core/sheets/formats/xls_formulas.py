"""The formulas of an Excel 97-2003 sheet. xlrd gives only their results, and does not say which cells have one."""

import struct
from collections.abc import Iterator
from typing import Any, NamedTuple

from xlrd.formula import FMLA_TYPE_CELL, FMLA_TYPE_SHARED, decompile_formula  # type: ignore[import-untyped]

from eduamvm_core.sheets.formulas import UNKNOWN

_FORMULA, _SHARED, _BEGIN, _END = 0x0006, 0x04BC, 0x0809, 0x000A  # kinds of record, from Excel 5 on
_TOKENS_AT, _SHARED_TOKENS_AT = 20, 8  # where in a record the tokens' length stands, and then the tokens


class FormulaCell(NamedTuple):
    """A cell that has a formula, still in the file's tokens."""

    row: int
    column: int
    tokens: bytes  # after two bytes of length
    shared: bool

    def text(self, book: Any) -> str:
        """Return the formula in Excel's notation, or one that could read anything if it cannot be made out."""
        kind = FMLA_TYPE_SHARED if self.shared else FMLA_TYPE_CELL
        try:
            length = int.from_bytes(self.tokens[:2], "little")
            text = decompile_formula(book, self.tokens[2:], length, kind, self.row, self.column)
        except Exception:  # xlrd fails in many ways on tokens that it does not know
            return UNKNOWN
        return text if text and "?" not in text and "SHARED FMLA" not in text else UNKNOWN


def formula_cells(book: Any, sheet: int) -> list[FormulaCell]:
    """Return the formula cells of one sheet of an xlrd book."""
    cells: list[FormulaCell] = []
    shared = {}
    for kind, data in _records(book.mem, book._sh_abs_posn[sheet]) if book.biff_version >= 50 else ():
        if kind == _FORMULA:
            row, column = struct.unpack_from("<HH", data)
            cells.append(FormulaCell(row, column, data[_TOKENS_AT:], False))
        elif cells:  # it follows the first cell that shares it, and all such cells hold the same pointer
            shared[cells[-1].tokens] = data[_SHARED_TOKENS_AT:]
    return [cell._replace(tokens=shared[cell.tokens], shared=True) if cell.tokens in shared else cell for cell in cells]


def _records(stream: bytes, at: int) -> Iterator[tuple[int, bytes]]:
    """A sheet's formula records. A chart on it begins and ends a stream of its own inside the sheet's."""
    depth = 0
    while at + 4 <= len(stream):
        kind, length = struct.unpack_from("<HH", stream, at)
        at += 4 + length
        if kind in (_FORMULA, _SHARED):
            yield kind, stream[at - length : at]
        elif kind in (_BEGIN, _END) and (depth := depth + (1 if kind == _BEGIN else -1)) <= 0:
            return
