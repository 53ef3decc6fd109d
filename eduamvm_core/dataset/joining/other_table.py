"""The table of a joined file, and which of its cells are true values."""

from dataclasses import dataclass, replace

import numpy as np

from eduamvm_core.base.arrays import Bools
from eduamvm_core.base.errors import UserError
from eduamvm_core.base.messages import msg
from eduamvm_core.base.progress import SILENT, Progress
from eduamvm_core.base.status import Status
from eduamvm_core.base.table import Column, Mark, Origin, Table
from eduamvm_core.dataset.other_files import Join, OtherFile
from eduamvm_core.profiling.levels import level_key
from eduamvm_core.profiling.profile import Profile
from eduamvm_core.profiling.profiler import profile_table
from eduamvm_core.settings import ReadOptions, Settings
from eduamvm_core.sheets.formats.opening import explaining_damage, open_book
from eduamvm_core.sheets.reading import read_table
from eduamvm_core.sheets.source import Source
from eduamvm_core.sheets.stale_results import dependencies_of, gaps_read_in_table

_MOST_KEPT = 4  # tables, so that changing a setting does not read every joined file again


@dataclass(frozen=True, eq=False)
class Places:
    """Where in its file each cell of one column of a joined table is. It holds none of the cells."""

    file: str
    rows: Table  # without columns
    positions: dict[str, int]  # by sheet

    def origin(self, row: int) -> Origin | None:
        """The cell of a row of the joined table; None for the name of its sheet."""
        sheet, number = self.rows.place(row)
        return Origin(self.file, sheet, number, self.positions[sheet]) if sheet in self.positions else None


@dataclass(frozen=True, eq=False)
class OtherTable:
    """A joined file's cells. It is read by itself, whatever the round's settings say of the round's columns."""

    table: Table
    profile: Profile
    stale: dict[int, Bools]  # by column, the rows whose formula took a gap for a value

    def places(self, j: int, file: str) -> Places:
        """Where the cells of a column are, in the file of that name."""
        table = self.table
        positions = {part.sheet: part.columns[j].position for part in table.parts if j in part.columns}
        alone = {table.sheet: table.columns[j].position}
        return Places(file, replace(table, columns=()), positions if table.parts else alone)

    def true_cells(self, j: int) -> Column:
        """A column with only its true values. Numbers are stored as numbers, however they were written."""
        cells, column = self.table.columns[j], self.profile.columns[j]
        true = (column.states == Status.KNOWN) & ~self.stale.get(j, np.zeros(len(self.table), bool))
        marks = np.where(true, cells.marks & (Mark.DATE | Mark.BOOLEAN).value, 0).astype(np.uint8)
        numbers, codes = (column.values, -1) if column.kind.is_numeric else (cells.numbers, cells.text_codes)
        return replace(
            cells, numbers=np.where(true, numbers, np.nan), text_codes=np.where(true, codes, -1), marks=marks
        )


_kept: dict[object, OtherTable] = {}


def other_table(file: OtherFile, progress: Progress = SILENT) -> OtherTable:
    """Read and profile a joined file, unless this process has lately done so."""
    assert isinstance(file.use, Join)
    key = file.digest, file.source.audit_beside, file.use.reading
    if key not in _kept:
        table = read_table(file.source, file.use.reading, progress.part(0, 0.6))
        profile = profile_table(table, Settings(reading=file.use.reading), progress.part(0.6, 1))
        _kept[key] = OtherTable(table, profile, _stale(file.source, table, profile, progress.cancel_only()))
        if len(_kept) > _MOST_KEPT:
            del _kept[next(iter(_kept))]
    return _kept[key]


def find_column(table: Table, heading: str) -> int | None:
    """The column with a heading: exactly, or else in other capitals and spaces."""
    found = (
        j for key in (str, level_key) for j, column in enumerate(table.columns) if key(column.name) == key(heading)
    )
    return next(found, None)


def their_column(table: Table, heading: str, file: str) -> int:
    """The column of a joined file that has to be there."""
    if (j := find_column(table, heading)) is None:
        raise UserError(msg("{file} has no column called “{name}”.", file=file, name=heading))
    return j


def _stale(source: Source, table: Table, profile: Profile, progress: Progress) -> dict[int, Bools]:
    if not table.sheet or not any((column.marks & Mark.FORMULA.value).any() for column in table.columns):
        return {}
    gaps = {j: (c.states == Status.BLANK) | (c.states == Status.SUSPECT) for j, c in enumerate(profile.columns)}
    with explaining_damage(source):
        formulas = dependencies_of(open_book(source, ReadOptions()), progress)
        read = gaps_read_in_table(formulas, table, {j: gap for j, gap in gaps.items() if gap.any()}, progress)
    return {j: np.any(list(own.values()), axis=0) for j, own in read.items()}
