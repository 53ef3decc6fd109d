"""Blanks that do not apply: no wage for those who are not employed."""

from collections.abc import Mapping
from math import lgamma, log

import numpy as np

from eduamvm_core.arrays import Bools, Ints
from eduamvm_core.profiling.headings import Hint, hints
from eduamvm_core.profiling.profile import ColumnProfile, Gate, State

_MOST_GROUPS = 30
_EXCEPTIONS = 0.02  # a few who answered although it does not apply to them
_FALSE_ALARMS = 1e-3  # for each column, over all the groups tried
_EXPECTED = 0.05  # the same for pay by employment, which a short list could not prove otherwise


class GateFinder:
    """Looks for a group of applicants, named by another column, of whom none answered: too many for chance."""

    def __init__(self, columns: Mapping[int, ColumnProfile]) -> None:
        self._columns = columns
        self._groups: dict[int, tuple[list[float], Ints]] = {}
        for j, column in columns.items():
            values = np.unique(column.values[~np.isnan(column.values)])
            if len(values) > _MOST_GROUPS:  # then only "none at all" can be a reason
                values = values[(values == 0) & column.kind.is_numeric]
            if len(values):
                at = np.minimum(np.searchsorted(values, column.values), len(values) - 1)
                group = np.where(values[at] == column.values, at, len(values))
                self._groups[j] = values.tolist(), group.astype(np.uint8)
        self._hints = {j: hints(column.name) for j, column in columns.items()}

    def gate(self, target: int) -> Gate | None:
        column = self._columns[target]
        blank = np.flatnonzero(column.states == State.BLANK)
        if len(blank) < 4:
            return None
        rows = blank, np.flatnonzero(column.states == State.KNOWN), np.flatnonzero(has_something(column))
        found = [self._by(j, self._threshold(target, j), *rows) for j in self._groups if j != target]
        best = max(found, key=lambda pair: (pair[0], self._columns[pair[1].by].name.casefold()), default=None)
        return best[1] if best and best[0] else None

    def _threshold(self, target: int, j: int) -> float:
        expected = Hint.PAY in self._hints[target] and Hint.WORK in self._hints[j]
        return log((_EXPECTED if expected else _FALSE_ALARMS / len(self._groups)) / len(self._groups[j][0]))

    def _by(self, j: int, threshold: float, blank: Ints, known: Ints, having: Ints) -> tuple[int, Gate]:
        """The gate that column `j` would give, and how many blanks it explains."""
        values, group = self._groups[j]
        blanks, answered, have = (np.bincount(group[r], minlength=len(values) + 1)[:-1] for r in (blank, known, having))
        silent = np.flatnonzero((blanks > answered) & (have <= _EXCEPTIONS * blanks))
        sure = [g for g in silent if _log_chance(blanks[g], answered[g], len(blank), len(known)) < threshold]
        if sure:  # small groups, such as the retired, need less proof once the column is known to be the reason
            others = len(blank) - blanks[sure].sum()
            rate = (others + 1) / (others + len(known) - answered[sure].sum() + 1)
            sure = [g for g in silent if g in sure or rate ** blanks[g] < 0.02]
            # A real reason splits applicants cleanly. Groups that are nearly silent too show mere neglect.
            sizes = blanks + answered
            nearly_silent = set(np.flatnonzero((sizes >= 8) & (blanks > 0.7 * sizes))) - set(sure)
            sure = [] if rate > 0.5 or nearly_silent else sure
        return int(blanks[sure].sum()), Gate(j, tuple(values[g] for g in sure))


def has_something(column: ColumnProfile) -> Bools:
    """The known cells, less the zeros that some type where a question does not apply."""
    known: Bools = column.states == State.KNOWN
    return known & (column.values != 0) if column.kind.is_numeric else known


def _log_chance(blanks: int, answers: int, all_blanks: int, all_answers: int) -> float:
    """That a group drawn at random holds just these."""
    ways = _log_choose(all_blanks, blanks) + _log_choose(all_answers, answers)
    return ways - _log_choose(all_blanks + all_answers, blanks + answers)


def _log_choose(n: int, k: int) -> float:
    return lgamma(n + 1) - lgamma(k + 1) - lgamma(n - k + 1)
