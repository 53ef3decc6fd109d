"""What a save writes: the filled cells, and the audit that accounts for every blank."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from eduamvm_core.base.arrays import Bools, Ints
from eduamvm_core.base.messages import Message
from eduamvm_core.base.table import Cell, Layout

HIGHLIGHT = "FFF2CC"  # pale yellow


@dataclass(frozen=True, eq=False)
class ColumnChanges:
    """The cells that a save writes into one column."""

    column: int  # index into the table's columns
    rows: Ints  # indices into the table's rows, ascending
    cells: Sequence[Cell]  # text is written as text and a number as a number, as given
    estimated: Bools | None = None  # for each cell, whether it gets a mark; None where none does


class AuditLine(NamedTuple):
    """One blank. The field names and the statuses are a file format, so they are never translated."""

    row: int  # as in `Table.row_numbers`; it is saved as a spreadsheet shows it
    column: str
    status: str  # estimated, deduced, verified or left blank
    value: float | str | None  # a plain number, or a level
    low: float | None
    high: float | None
    method: str
    reason: str


@dataclass(frozen=True, eq=False)
class Changes:
    """All that a save is asked to write. An earlier estimate that it does not change stays, and keeps its mark."""

    columns: tuple[ColumnChanges, ...]
    audit: Callable[[], Iterator[AuditLine]]  # lines are made as they are written: there may be millions
    identifier: tuple[int, ...] = ()  # the column that the audit takes an applicant's identifier from, if any
    names: tuple[int, ...] = ()  # and those that hold the name
    blanks: Mapping[int, Bools] = field(default_factory=dict)  # by column, the rows whose value is unknown


@dataclass(frozen=True)
class Saved:
    """What a save wrote."""

    paths: tuple[Path, ...]  # the destination, then any audit files
    notes: tuple[Message, ...] = ()  # what the user should know, such as what a change of format left behind


def suffixes(layout: Layout) -> tuple[str, ...]:
    """The formats that a source can be saved as, best first."""
    if layout.format == "csv":
        return (".tsv", ".xlsx", ".csv") if layout.separator == "\t" else (".csv", ".xlsx")
    return (f".{layout.format}", ".xlsx", ".csv") if layout.format in ("xlsm", "ods") else (".xlsx", ".csv")
