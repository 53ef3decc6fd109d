"""What a save writes: the filled cells, and the audit that accounts for every blank."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from eduamvm_core.arrays import Ints
from eduamvm_core.table import Cell


@dataclass(frozen=True, eq=False)
class ColumnChanges:
    column: int  # index into the table's columns
    rows: Ints  # indices into the table's rows, ascending
    cells: Sequence[Cell]  # text is written as text and a number as a number, as given


class AuditLine(NamedTuple):
    """One blank. The field names and the statuses are a file format, so they are never translated."""

    row: int  # as a spreadsheet shows it
    column: str
    status: str  # estimated, deduced, verified or left blank
    value: float | str | None  # a plain number, or a level
    low: float | None
    high: float | None
    method: str
    reason: str


@dataclass(frozen=True, eq=False)
class Changes:
    columns: tuple[ColumnChanges, ...]
    audit: Callable[[], Iterator[AuditLine]]  # lines are made as they are written: there may be millions
