"""A label that is typed once at the top of its block, so that a blank below it means "as above"."""

from dataclasses import replace

import numpy as np

from eduamvm_core.base.arrays import Bools, Ints
from eduamvm_core.base.messages import msg, plural
from eduamvm_core.base.status import Status
from eduamvm_core.base.table import Column, Mark, Table
from eduamvm_core.profiling.distinct_values import DistinctValues
from eduamvm_core.profiling.profile import ColumnProfile
from eduamvm_core.profiling.questions import Option, Question, Topic
from eduamvm_core.profiling.rows.wording import example_rows
from eduamvm_core.settings import LEAVE_BLANK, Settings

WAITING = msg("A blank here may mean “the same as above”, so it is not guessed.")
COPIED = msg("Copied from above, since you said that a blank here means “the same as above”.")

_FEWEST_BLANKS = 4
_SHARE_BLANK = 0.4  # blocks of two rows leave half blank
_TYPED_AGAIN = 0.1  # of the labels may repeat the one before, as at the top of a page; answers do so far more often
_LABEL_COLUMNS = 3  # from the left, where labels stand; further right it takes more to suggest one
_LONG_BLOCKS = 0.7  # the share blank from which blocks average more than three rows
_MANY_BLOCKS = 8
_SINGLE_AMONG_LONG, _SINGLE_AMONG_SHORT = 0.4, 0.1  # of the blocks may have one row; by chance, half of short ones do


def about_labels(table: Table, j: int, distinct: DistinctValues, column: ColumnProfile) -> Question | None:
    """Ask whether the blanks of column `j` mean "as above", if they look so."""
    rows = np.flatnonzero(column.states != Status.LEFT_OUT) if column.missing >= _FEWEST_BLANKS else np.empty(0, int)
    if not len(rows) or column.missing < _SHARE_BLANK * len(rows):
        return None
    empty = _is_empty(distinct.column)[rows]
    labels = distinct.of_row[rows[~empty]]
    if empty[0] or empty.mean() < _SHARE_BLANK or (labels < 0).any() or not _look_like_labels(distinct, labels, j):
        return None
    if not _lie_in_blocks(empty):
        return None
    text = plural(
        "{column} is typed only once, with blanks below: {rows}. Does a blank mean “the same as above”?",
        "{column} is typed only {count:,} times, with blanks below: {rows}. Does a blank mean “the same as above”?",
        len(labels),
        column=column.name,
        rows=example_rows(table, rows[~empty].tolist(), [j]),
    )
    options = (
        Option(msg("Yes: copy it down"), columns={j: {"as_above": True}}),
        Option(msg("No: leave the blanks"), columns={j: {"as_above": False, "method": LEAVE_BLANK}}),
        Option(msg("No: they are blanks like any other"), columns={j: {"as_above": False}}),
    )
    return Question(Topic.BLANKS, text, options, (j,), rows[empty], int(empty.sum()))


def copied_down(table: Table, settings: Settings) -> Table:
    """Return the table with the empty cells filled from above, in each column whose settings say so."""
    if not any(own.as_above for own in settings.columns.values()):
        return table
    columns = (_copied(c, table) if settings.column(c.name).as_above else c for c in table.columns)
    return replace(table, columns=tuple(columns))


def _lie_in_blocks(empty: Bools) -> bool:
    """Short blocks look like scattered blanks, unless there are many and hardly any is of one row."""
    labels = np.flatnonzero(~empty)
    single = int(np.count_nonzero(np.diff(labels) == 1)) / len(labels)
    if empty.mean() >= _LONG_BLOCKS:
        return single <= _SINGLE_AMONG_LONG
    return len(labels) >= _MANY_BLOCKS and single <= _SINGLE_AMONG_SHORT


def _look_like_labels(distinct: DistinctValues, labels: Ints, j: int) -> bool:
    """Each differs from the one before. Amounts and remarks do too, so more is asked of numbers and free text."""
    if np.count_nonzero(labels[1:] == labels[:-1]) > _TYPED_AGAIN * len(labels):
        return False
    if distinct.is_number[labels].mean() > 1 / 2:  # years or classes, in order
        steps = np.sign(np.diff(distinct.numbers[labels]))
        whole = (distinct.numbers[labels] == distinct.numbers[labels].round()).all()
        in_order = whole and len(steps) and abs(steps.sum()) == len(steps)
        return bool(in_order and (j < _LABEL_COLUMNS or len(labels) >= _MANY_BLOCKS))
    return j < _LABEL_COLUMNS or len(labels) > 1


def _is_empty(column: Column) -> Bools:
    """A dash or "n/a" is an answer of its own, and a formula is never replaced."""
    spaces = np.append(np.fromiter(map(str.isspace, column.texts), bool, len(column.texts)), True)
    nothing = spaces[column.text_codes] & np.isnan(column.numbers)
    return np.asarray(nothing & (column.marks & (Mark.FORMULA | Mark.COVERED).value == 0))


def _copied(column: Column, table: Table) -> Column:
    """A label still counts for the rows below it when its own row is left out, but not on the next sheet.

    An estimate is never copied.
    """
    empty = _is_empty(column)
    source = np.maximum.accumulate(np.where(empty, -1, np.arange(len(empty))))
    for own in map(table.rows_from, table.parts):
        source[own][source[own] < own.start] = -1
    empty[list(table.left_out)] = False
    usable = column.marks[source] & (Mark.ESTIMATE | Mark.ERROR).value == 0
    rows = np.flatnonzero(empty & (source >= 0) & usable & (column.marks & Mark.VERIFIED.value == 0))
    numbers, codes, marks = column.numbers.copy(), column.text_codes.copy(), column.marks.copy()
    numbers[rows], codes[rows] = numbers[source[rows]], codes[source[rows]]
    marks[rows] = marks[source[rows]] & (Mark.DATE | Mark.BOOLEAN).value | Mark.VERIFIED.value
    return replace(column, numbers=numbers, text_codes=codes, marks=marks, copied=column.copied.union(rows.tolist()))
