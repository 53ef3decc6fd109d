"""What the program cannot know about a file, and asks. Until it is answered, it takes the safe reading."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import StrEnum

import numpy as np

from eduamvm_core.base.arrays import Ints
from eduamvm_core.base.messages import Message
from eduamvm_core.base.table import Cell


class Topic(StrEnum):
    """What a question is about. The values are those of the commands' JSON."""

    BLANKS = "blanks"
    VALUES = "values"
    ROWS = "rows"
    DUPLICATES = "duplicates"
    SHEETS = "sheets"


@dataclass(frozen=True, eq=False)
class Option:
    """One answer to a question, as the changes that it makes. Rows and columns are the table's.

    What would hold for next year's file too is a setting. What concerns one applicant is a correction.
    """

    label: Message
    columns: Mapping[int, Mapping[str, object]] = field(default_factory=dict)  # fields of `ColumnSettings`
    general: Mapping[str, object] = field(default_factory=dict)  # fields of `Settings`
    cells: Mapping[tuple[int, int], Cell] = field(default_factory=dict)  # by row and column; None blanks a cell
    leave_out: tuple[int, ...] = ()  # rows
    keep: tuple[int, ...] = ()  # rows that the user confirms as applicants, just as they are
    winner: tuple[str, str, str] | None = None  # a joined file's digest, its column, and whose values count


@dataclass(frozen=True, eq=False)
class Question:
    """One doubt about the file, which one answer settles for all its cells. Any of its options closes it."""

    topic: Topic
    text: Message  # with counts and examples; it stands alone, so it names its columns
    options: tuple[Option, ...]  # the likeliest first
    columns: tuple[int, ...] = ()
    rows: Ints = field(default_factory=lambda: np.empty(0, int))
    weight: float = 0.0  # about how many cells would be wrong or blank without an answer; the heaviest is asked first
    offered: Mapping[tuple[int, int], Cell] = field(default_factory=dict)  # what another file has for its cells
