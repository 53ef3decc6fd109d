"""What the user has said about particular applicants, or brought in other files. The source is never touched."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from itertools import count
from typing import NamedTuple

import numpy as np

from eduamvm_core.base.arrays import Ints
from eduamvm_core.base.rulings import Ruling
from eduamvm_core.base.table import Cell, Column, Mark, Origin, Table
from eduamvm_core.dataset.other_files import OtherFile
from eduamvm_core.sheets.detect.sheet import heading_key


class CellKey(NamedTuple):
    """Names a cell by its applicant and heading, wherever its row and column may move."""

    applicant: int  # their number in the roster
    column: str


class Correction(NamedTuple):
    """The true value of one cell."""

    value: Cell  # spelled like its neighbours; None says that the cell holds nothing true
    origin: Origin | None = None  # None if it was entered in the window
    is_answer: bool = False  # given for a blank: it tests the estimates, and is not learned from like a known cell


@dataclass(frozen=True)
class Corrections:
    """All that is laid over the source. What concerns someone who is not in the table waits unused."""

    cells: Mapping[CellKey, Correction] = field(default_factory=dict)
    left_out: frozenset[int] = frozenset()  # applicants who are not in the round
    kept: frozenset[int] = frozenset()  # those who were questioned, and confirmed as they are
    files: tuple[OtherFile, ...] = ()  # in the order in which they were added
    rulings: Mapping[int, Ruling] = field(default_factory=dict)  # by applicant; they change no cell and no fill

    def __bool__(self) -> bool:
        return bool(self.cells or self.left_out or self.kept or self.files or self.rulings)

    @property
    def applicants(self) -> frozenset[int]:
        """Everyone of whom something was said."""
        return self.left_out.union(self.kept, self.rulings, (key.applicant for key in self.cells))

    def with_cells(self, cells: Mapping[CellKey, Correction | None]) -> "Corrections":
        """Return these corrections with some more for cells. None takes one back."""
        merged = {**self.cells, **cells}
        return replace(self, cells={key: correction for key, correction in merged.items() if correction})

    def with_applicants(self, *, left_out: Iterable[int] = (), kept: Iterable[int] = ()) -> "Corrections":
        """These corrections, with some applicants taken out of the round and others confirmed or taken in again."""
        out, back = frozenset(left_out), frozenset(kept)
        return replace(self, left_out=(self.left_out | out) - back, kept=(self.kept - out) | back)

    def same_but_for_rulings(self, other: "Corrections") -> bool:
        """Whether both give the same table."""
        return replace(self, rulings=other.rulings) == other

    def without_answers(self, but: Iterable[CellKey] = ()) -> "Corrections":
        """Return these corrections without the answers to blanks, other than those in `but`.

        What remains is what changes the table that estimates are learned from.
        """
        staying = set(but)
        return replace(self, rulings={}, cells={k: c for k, c in self.cells.items() if not c.is_answer or k in staying})


def rows_of(wanted: Iterable[int], applicants: Ints) -> dict[int, int]:
    """The table's row of each wanted applicant who is in it."""
    rows = np.flatnonzero(np.isin(applicants, list(wanted)))
    return dict(zip(applicants[rows].tolist(), rows.tolist(), strict=True))


def under_headings_of(table: Table, applicants: Ints, corrections: Corrections) -> Corrections:
    """The corrections of the table's applicants under its headings, which another sheet may spell otherwise."""
    rows, names = rows_of(corrections.applicants, applicants), {column.name for column in table.columns}
    spellings = {heading_key(column.name): column.name for column in table.columns[::-1]}
    moved: dict[CellKey, Correction | None] = {}
    for key, correction in corrections.cells.items():
        new = key._replace(column=spellings.get(heading_key(key.column), key.column))
        if key.applicant in rows and key.column not in names and new not in corrections.cells:
            moved |= {key: None, new: correction}
    return corrections.with_cells(moved) if moved else corrections


def corrected(table: Table, applicants: Ints, corrections: Corrections) -> Table:
    """The table with the corrections laid over it."""
    rows = rows_of(corrections.applicants, applicants)
    by_column: dict[str, dict[int, Correction]] = defaultdict(dict)
    places = {column.name: j for j, column in enumerate(table.columns)}
    for (applicant, name), correction in corrections.cells.items():
        if applicant not in rows or name not in places:
            continue
        # A cell that has no place in its sheet must not become a blank, whose estimate could not be saved.
        if correction.value is not None or not table.lacks(rows[applicant], places[name]):
            by_column[name][rows[applicant]] = correction
    return replace(
        table,
        columns=tuple(_overlaid(c, by_column[c.name]) if c.name in by_column else c for c in table.columns),
        left_out=frozenset(rows[applicant] for applicant in corrections.left_out & rows.keys()),
        kept=frozenset(rows[applicant] for applicant in corrections.kept & rows.keys()),
    )


def _overlaid(column: Column, corrections: Mapping[int, Correction]) -> Column:
    numbers, codes, marks = column.numbers.copy(), column.text_codes.astype(np.int32), column.marks.copy()
    texts = dict(zip(column.texts.tolist(), count()))
    for row, (cell, *_) in sorted(corrections.items()):
        # Format 1 projects can hold a value for a formula. It counts, but the formula must survive a save.
        marks[row] = marks[row] & Mark.FORMULA.value | Mark.VERIFIED | (Mark.BOOLEAN if isinstance(cell, bool) else 0)
        if isinstance(cell, str | bool):
            text = cell if isinstance(cell, str) else str(cell).upper()
            numbers[row], codes[row] = np.nan, texts.setdefault(text, len(texts))
        else:
            numbers[row], codes[row] = np.nan if cell is None else cell, -1
    return replace(
        column,
        numbers=numbers,
        text_codes=codes,
        marks=marks,
        texts=np.array(list(texts), object),
        replaced={row: column.cell(row) for row in corrections if not column.marks[row] & Mark.ESTIMATE.value},
        origins={row: correction.origin for row, correction in corrections.items() if correction.origin},
    )
