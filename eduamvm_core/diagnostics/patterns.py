"""Where the blanks lie in the sheet, and which go together."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from eduamvm_core.base.arrays import Bools, Floats, Ints
from eduamvm_core.base.status import Status
from eduamvm_core.base.table import Layout, name_numbered
from eduamvm_core.profiling.profile import Profile

_BANDS = 300
_PATTERNS = 10


@dataclass(frozen=True, eq=False)
class Map:
    """The share of blanks in each band of neighbouring rows, as (column, band)."""

    first_rows: list[str]  # of each band, by name
    blank: Floats
    not_applicable: Floats


@dataclass(frozen=True)
class Pattern:
    """A set of columns that are blank together, and in how many rows."""

    columns: tuple[int, ...]  # the table's columns that are blank
    rows: int


def cells_in(profile: Profile, columns: Sequence[int], state: Status) -> Bools:
    """Return which cells of these columns have a status, as (row, column)."""
    return np.array([profile.columns[j].states == state for j in columns], bool).reshape(-1, len(profile)).T


def map_of(profile: Profile, row_numbers: Ints, layout: Layout | None) -> Map:
    """Cut the table into bands of rows, and count the blanks in each."""
    edges = np.linspace(0, len(profile), min(len(profile), _BANDS) + 1).round().astype(int)
    blank, not_applicable = (
        np.array([np.add.reduceat(c.states == state, edges[:-1], dtype=int) for c in profile.columns]) / np.diff(edges)
        for state in (Status.BLANK, Status.NOT_APPLICABLE)
    )
    return Map([name_numbered(number, layout) for number in row_numbers[edges[:-1]].tolist()], blank, not_applicable)


def alike(blank: Bools) -> tuple[Ints, Ints, Ints]:
    """Group rows by their blanks: the first row of each pattern, each row's pattern, and each pattern's size."""
    packed = np.ascontiguousarray(np.packbits(blank, axis=1))
    keys = packed.view(f"V{packed.shape[1]}").ravel()
    return np.unique(keys, return_index=True, return_inverse=True, return_counts=True)[1:]


def commonest_patterns(blank: Bools, columns: Sequence[int]) -> tuple[Pattern, ...]:
    """Return the commonest patterns among the rows that have a blank."""
    blank = blank[blank.any(axis=1)]
    if not len(blank):
        return ()
    first, _, sizes = alike(blank)
    chosen = np.lexsort([blank[first].sum(axis=1), -sizes])[:_PATTERNS]
    return tuple(Pattern(tuple(np.compress(blank[first[k]], columns).tolist()), int(sizes[k])) for k in chosen)
