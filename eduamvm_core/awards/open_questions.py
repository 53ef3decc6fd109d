"""What the file's open questions can still do to a ranking, which goes by their safe answers meanwhile."""

import numpy as np

from eduamvm_core.base.arrays import Bools, Ints
from eduamvm_core.base.status import Status
from eduamvm_core.base.table import Table
from eduamvm_core.profiling.faults import Fault
from eduamvm_core.profiling.profile import Cause, Profile
from eduamvm_core.profiling.questions import Question, Topic

_MAY_MEAN_NONE = (Cause.MAYBE_NONE, Cause.SECTION, Cause.GROUP, Cause.NOT_DONE)


def may_mean_none(profile: Profile, j: int) -> Bools:
    """Return the cells of column `j` that one answer to an open question would all make "none"."""
    column, asked = profile.columns[j], np.zeros(len(profile), bool)
    for question in profile.questions:
        if j in question.columns and question.topic in (Topic.BLANKS, Topic.VALUES):
            asked[question.rows] = True
    empty = (column.states == Status.NIL) | (column.states == Status.NOT_APPLICABLE)
    if column.waits and column.waits.cause in _MAY_MEAN_NONE:
        empty |= column.blank
    empty[[row for row, suspect in column.suspects.items() if suspect.fault is Fault.WORD]] = True
    return np.asarray(asked & empty)


def held_back_rivals(table: Table, profile: Profile) -> int:
    """Count the rows that are held back and could take a place. A lone label has nothing to compete with."""
    return sum(sum(column.cell(row) is not None for column in table.columns) > 1 for row in profile.held_back)


def hanging_on_questions(profile: Profile, rivals: Ints, group: Ints, placed: Bools, past_the_last: Ints) -> Bools:
    """Return whose outcome turns on an open question.

    They are the holders who may be left out, as many reserves, and the holders whom their `rivals` would displace.
    `rivals` counts for each row those whom an answer could put ahead of it. `past_the_last` is its rank, counted from
    its group's last place.
    """
    may_leave = np.zeros(len(placed), bool)
    for question in profile.questions:
        if question.topic is Topic.ROWS:
            may_leave[[row for option in question.options for row in option.leave_out]] = True
    may_leave &= placed
    vacancies = np.bincount(group, may_leave)[group]
    return np.asarray(may_leave | np.where(placed, past_the_last > -rivals, past_the_last <= vacancies))


def could_change_places(question: Question, contending: Bools, open_cells: dict[int, Bools]) -> bool:
    """Say whether an answer could give a place to someone else.

    `contending` are the rows that hold a place or still may. `open_cells` has, for each column that the policy
    reads, the cells that can still change an outcome.
    """
    if question.topic in (Topic.ROWS, Topic.SHEETS):  # one that names columns asks about a table beside the list
        return not question.columns or not open_cells.keys().isdisjoint(question.columns)
    if question.topic is Topic.DUPLICATES:
        return bool(contending[question.rows].any())
    read = [open_cells[j] for j in question.columns if j in open_cells]
    # It is about how a whole column is read, what may be learned from, or known cells that another file contradicts.
    if not len(question.rows) or question.offered:
        return bool(read) and question.topic is Topic.VALUES
    return any(cells[question.rows].any() for cells in read)
