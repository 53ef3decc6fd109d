"""Find an identifier or a name that looks like an amount or an answer because each person has several rows."""

from collections.abc import Sequence
from itertools import islice

import numpy as np

from eduamvm_core.base.arrays import Ints
from eduamvm_core.base.status import Status
from eduamvm_core.base.table import Table
from eduamvm_core.profiling.distinct_values import DistinctValues
from eduamvm_core.profiling.headings import Hint, hints
from eduamvm_core.profiling.naming import choose_naming, counts_rows, holds_names
from eduamvm_core.profiling.profile import ColumnProfile
from eduamvm_core.profiling.rows.groups import (
    FEWEST_PEOPLE,
    MOST_OCCASIONS_UNNAMED,
    MOSTLY_EQUAL,
    Comparison,
    neighbours,
)
from eduamvm_core.settings import Kind, Settings

_SOMETHING_ELSE = {Hint.GROUP, Hint.COUNT, Hint.MONEY, Hint.SCORE, Hint.GPA, Hint.PERCENT, Hint.AGE, Hint.MEASURE}
_NEARLY_ALL = 0.9
_ROUND = 0.5  # the share of different numbers that end in 0, from which they are amounts
_MOST_TRIED = 8  # columns from the left, since each is held against all the others


def recurring_keys(
    table: Table, answers: Sequence[DistinctValues], columns: Sequence[ColumnProfile], settings: Settings
) -> dict[int, Kind]:
    """Return the columns whose cells show them to say who a row is about, each with the kind to read it as."""
    if settings.blanks_are_gaps or settings.naming:
        return {}
    naming = choose_naming(table, columns)
    if naming.identifier is not None and not counts_rows(table.columns[naming.identifier]):
        return {}
    comparison = Comparison(answers, columns)
    plausible = (j for j, c in enumerate(columns) if j not in naming.columns and _may_be_key(c, answers[j], settings))
    tried = {j: _keys(comparison, j) for j in islice(plausible, _MOST_TRIED)}
    proven = [j for j, keys in tried.items() if comparison.are_occasions(keys, j)]
    names = naming.names[:1] or tuple(j for j in proven if holds_names(table.columns[j]))[:1]
    found = {j: Kind.TEXT for j in names if j in proven}
    for name in names:
        # A person's income goes with their name as well as their number does, but does not stand beside it.
        proven = [j for j in proven if j != name and j <= name + 1 and _go_together(comparison, tried[j], name)]
    if proven:  # people share their figures more often than their numbers, and of equals the number stands first
        most = max(tried[j].max() for j in proven)
        found[next(j for j in proven if tried[j].max() >= _NEARLY_ALL * most)] = Kind.IDENTIFIER
    return found


def _may_be_key(column: ColumnProfile, answers: DistinctValues, settings: Settings) -> bool:
    own = settings.column(column.name)
    if own.kind or own.blanks == "estimate" or column.sensitive or hints(column.name) & _SOMETHING_ELSE:
        return False
    known = column.count(Status.KNOWN)
    if known < _NEARLY_ALL * column.applicants:
        return False
    if not max(FEWEST_PEOPLE, known / MOST_OCCASIONS_UNNAMED) <= np.count_nonzero(answers.counts) < known:
        return False
    return _look_given_out(column) if column.kind is Kind.INTEGER else column.kind in (Kind.CATEGORY, Kind.TEXT)


def _look_given_out(column: ColumnProfile) -> bool:
    """Bare numbers that are not round, and that either count people off or are nearly all of one length."""
    numbers, style = np.unique(column.values[~np.isnan(column.values)]), column.reading.style
    if style.prefix or style.suffix or not len(numbers) or numbers[0] < 0:
        return False
    lengths = np.log10(np.maximum(numbers, 1)).astype(int)
    one_length = np.bincount(lengths).max() >= _NEARLY_ALL * len(numbers)
    counted_off = np.ptp(numbers) < 2 * len(numbers)
    return bool((one_length or counted_off) and np.mean(numbers % 10 == 0) < _ROUND)


def _keys(comparison: Comparison, j: int) -> Ints:
    cells = comparison.cells(j)
    return np.where(np.isnan(cells), -1, np.unique(cells, return_inverse=True)[1])


def _go_together(comparison: Comparison, keys: Ints, name: int) -> bool:
    """Whether the rows of a key mostly have one name, as those of a household have not."""
    return bool(np.mean(comparison.gaps(name, neighbours(keys).sample()) == 0) >= MOSTLY_EQUAL)
