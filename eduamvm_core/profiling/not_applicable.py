"""Blanks that do not apply: no wage for those who are not employed."""

from collections.abc import Mapping

import numpy as np

from eduamvm_core.base.arrays import Bools, Floats, Ints
from eduamvm_core.base.messages import msg
from eduamvm_core.base.progress import Progress
from eduamvm_core.base.status import Status
from eduamvm_core.profiling.headings import Hint, hints
from eduamvm_core.profiling.profile import AppliesUnless, ColumnProfile

_MOST_GROUPS = 30
_EXCEPTIONS = 0.02  # a few who answered although it does not apply to them
_FALSE_ALARMS = 1e-3  # for each column, over all the groups tried
_EXPECTED = 0.05  # the same for pay by employment, which a short list could not prove otherwise


class NotApplicableFinder:
    """Looks for a group of applicants, named by another column, of whom none answered: too many for chance."""

    def __init__(self, columns: Mapping[int, ColumnProfile], progress: Progress) -> None:
        self._columns = columns
        groups = [
            (j, value, _bits(columns[j].values == value))
            for j in progress.over(list(columns), msg("Profiling the columns"))
            for value in _group_values(columns[j]).tolist()
        ]
        # An entry for each group, so that 2,000 columns do not take four million rounds of Python.
        self._by = np.array([j for j, _, _ in groups], int)
        self._values = np.array([value for _, value, _ in groups])
        self._members = np.array([members for _, _, members in groups])
        self._sizes = np.array([np.bitwise_count(members).sum() for members in self._members], int)
        self._hints = {j: hints(column.name) for j, column in columns.items()}
        self._is_work = np.array([Hint.WORK in self._hints[j] for j, _, _ in groups], bool)
        _, which, counts = np.unique(self._by, return_inverse=True, return_counts=True)
        self._deciders, self._alternatives = len(counts), counts[which]
        rows = max((len(column.states) for column in columns.values()), default=0)
        self._log_factorials = np.append(0, np.log(np.arange(1, rows + 1)).cumsum())

    def rule(self, target: int) -> AppliesUnless | None:
        column = self._columns[target]
        totals = column.count(Status.BLANK), column.count(Status.KNOWN)
        if totals[0] < 4 or not self._deciders:
            return None
        have = self._count(has_something(column), slice(None))
        silent = np.flatnonzero((have <= _EXCEPTIONS * self._sizes) & (self._by != target))
        blanks, answered = self._answering(column, silent)
        is_silent = (blanks > answered) & (have[silent] <= _EXCEPTIONS * blanks)
        silent, blanks, answered = silent[is_silent], blanks[is_silent], answered[is_silent]
        expected = self._is_work[silent] & (Hint.PAY in self._hints[target])
        thresholds = np.where(expected, _EXPECTED, _FALSE_ALARMS / self._deciders) / self._alternatives[silent]
        sure = silent[self._log_chance(blanks, answered, *totals) < np.log(thresholds)]
        found = [self._rule_by(j, column, silent, sure) for j in np.unique(self._by[sure]).tolist()]
        best = max(found, key=lambda pair: (pair[0], self._columns[pair[1].by].name.casefold()), default=None)
        return best[1] if best and best[0] else None

    def _rule_by(self, j: int, column: ColumnProfile, silent: Ints, sure: Ints) -> tuple[int, AppliesUnless]:
        """How many blanks column `j` would explain, and its rule."""
        groups = np.flatnonzero(self._by == j)
        blanks, answered = self._answering(column, groups)
        closed = np.isin(groups, sure)
        others = column.count(Status.BLANK) - blanks[closed].sum()
        rate = (others + 1) / (others + column.count(Status.KNOWN) - answered[closed].sum() + 1)
        # Small groups, such as the retired, need less proof once the column is known to be the reason.
        closed |= np.isin(groups, silent) & (rate**blanks < 0.02)
        # A real reason splits applicants cleanly. Groups that are nearly silent too show mere neglect.
        sizes = blanks + answered
        if rate > 0.5 or ((sizes >= 8) & (blanks > 0.7 * sizes) & ~closed).any():
            return 0, AppliesUnless(j, ())
        return int(blanks[closed].sum()), AppliesUnless(j, tuple(self._values[groups[closed]].tolist()))

    def _answering(self, column: ColumnProfile, groups: Ints) -> tuple[Ints, Ints]:
        """How many of each group left the column blank, and how many answered."""
        return self._count(column.states == Status.BLANK, groups), self._count(column.states == Status.KNOWN, groups)

    def _count(self, rows: Bools, groups: Ints | slice) -> Ints:
        return np.asarray(np.bitwise_count(self._members[groups] & _bits(rows)).sum(axis=1, dtype=int))

    def _log_chance(self, blanks: Ints, answers: Ints, all_blanks: int, all_answers: int) -> Floats:
        """That a group drawn at random holds just these."""
        ways = self._log_choose(all_blanks, blanks) + self._log_choose(all_answers, answers)
        return ways - self._log_choose(all_blanks + all_answers, blanks + answers)

    def _log_choose(self, n: int, k: Ints) -> Floats:
        return np.asarray(self._log_factorials[n] - self._log_factorials[k] - self._log_factorials[n - k])


def has_something(column: ColumnProfile) -> Bools:
    """The known cells, less the zeros that some type where a question does not apply."""
    known: Bools = column.states == Status.KNOWN
    return known & (column.values != 0) if column.kind.is_numeric else known


def _group_values(column: ColumnProfile) -> Floats:
    values = np.unique(column.values[~np.isnan(column.values)])
    # Among many values, only "none at all" can be a reason.
    return values if len(values) <= _MOST_GROUPS else values[(values == 0) & column.kind.is_numeric]


def _bits(rows: Bools) -> Ints:
    """64 rows to a number."""
    return np.packbits(np.append(rows, np.zeros(-len(rows) % 64, bool))).view(np.uint64)
