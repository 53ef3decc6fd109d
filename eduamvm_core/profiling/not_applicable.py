"""Blanks that do not apply: no wage for those who are not employed."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import cached_property

import numpy as np

from eduamvm_core.base.arrays import Bools, Floats, Ints
from eduamvm_core.base.messages import msg
from eduamvm_core.base.progress import Progress
from eduamvm_core.base.status import Status
from eduamvm_core.profiling.headings import Hint, hints
from eduamvm_core.profiling.profile import AppliesUnless, ColumnProfile

_MOST_GROUPS = 30
_MOST_LEVELS, _USUAL_GROUP = 200, 5  # more groups are tried where they are named, as schools are, and not tiny
_EXCEPTIONS = 0.02  # a few who answered although it does not apply to them
_FALSE_ALARMS = 1e-3  # for each column, over all the groups tried
_EXPECTED = 0.05  # the same for pay by employment, which a short list could not prove otherwise
_LIKELY = 0.01  # the same where the user is asked, so that a false alarm costs only a question
_MOST_ASKED = 0.1  # such false alarms in a whole table, however wide
_MOSTLY_BLANK = 0.6  # of a group, for its blanks to be no mere neglect
_ANSWERED_ANYWAY = 0.1  # of a group to which a column seems not to apply
_FEW_ANYWAY = 3  # as many are allowed in a small group too
_STANDING_OUT = 3  # times the column's usual odds of a blank
_MINORITY = 0.5  # of those who answered, at most, in the one group that has all the blanks
_TAILS = (0.05, 0.1, 0.2)  # the shares of applicants at each end of an amount among whom a cut-off would show
_CUT_OFF = 0.85  # the share of those who are then blank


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
        # A sensitive column can make another wait, but no cell's reason may give away its answer.
        self._may_decide = np.array([not columns[j].set_aside for j, _, _ in groups], bool)
        self._is_work = np.array([Hint.WORK in self._hints[j] for j, _, _ in groups], bool)
        _, self._starts, which, counts = np.unique(self._by, return_index=True, return_inverse=True, return_counts=True)
        self._deciders, self._alternatives = len(counts), counts[which]
        self._decided = np.array([_bits(~np.isnan(columns[j].values)) for j in self._by[self._starts].tolist()])
        self._likely = min(_LIKELY, _MOST_ASKED / max(len(columns), 1))
        rows = max((len(column.states) for column in columns.values()), default=0)
        self._log_factorials = np.append(0, np.log(np.arange(1, rows + 1)).cumsum())

    def certain_rule(self, target: int, *, zeros_count: bool) -> AppliesUnless | None:
        """Returns the groups to which a column does not apply, where each is proof enough by itself."""
        column = self._columns[target]
        totals = column.count(Status.BLANK), column.count(Status.KNOWN)
        if totals[0] < 4 or not self._deciders:
            return None
        have = self._count(has_something(column), slice(None))
        silent = np.flatnonzero((have <= _EXCEPTIONS * self._sizes) & (self._by != target) & self._may_decide)
        blanks, answered = self._answering(column, silent)
        chances = self._log_chance(blanks, answered, *totals)
        is_silent = blanks > answered
        if zeros_count and (zeros := totals[1] - np.count_nonzero(has_something(column))):
            # Of those to whom it does not apply, half may type 0. That tells too, once their blanks stand out.
            stands_out = (chances < np.log(_LIKELY)) & (blanks * totals[1] > _STANDING_OUT * answered * totals[0])
            chances += stands_out * (answered - have[silent]) * np.log(zeros / totals[1])
            is_silent |= stands_out
        is_silent &= have[silent] <= _EXCEPTIONS * blanks
        silent, chances = silent[is_silent], chances[is_silent]
        expected = self._is_work[silent] & (Hint.PAY in self._hints[target])
        thresholds = np.where(expected, _EXPECTED, _FALSE_ALARMS / self._deciders) / self._alternatives[silent]
        sure = silent[chances < np.log(thresholds)]
        found = [self._rule_by(j, column, silent, sure) for j in np.unique(self._by[sure]).tolist()]
        best = max(found, key=lambda pair: (pair[0], self._columns[pair[1].by].name.casefold()), default=None)
        return best[1] if best and best[0] else None

    def likely_rule(self, target: int) -> AppliesUnless | None:
        """Returns the groups to which a column seems not to apply: taken together, all but a few left it blank."""
        groups = self._mostly_blank(target, self._columns[target])
        if not self._may_decide[groups].any():
            return None
        blanks, answers = (int(counts.sum()) for counts in self._answering(self._columns[target], groups))
        anyway = self._count(has_something(self._columns[target]), groups).sum()
        if anyway > max(_ANSWERED_ANYWAY * (blanks + answers), min(_FEW_ANYWAY, blanks / 2)):
            return None
        return AppliesUnless(int(self._by[groups[0]]), tuple(self._values[groups].tolist()), certain=False)

    def blanks_follow(self, target: int, column: ColumnProfile) -> int | None:
        """Returns a column that tells who left this one blank, less the blanks that are known not to apply."""
        if len(groups := self._mostly_blank(target, column)):
            return int(self._by[groups[0]])
        confined = self._confined_by(target, column)
        return self._cut_off_by(column) if confined is None else confined

    def _confined_by(self, target: int, column: ColumnProfile) -> int | None:
        """A column that sets apart a minority, outside which nobody left this one blank."""
        if (blanks := column.count(Status.BLANK)) < _FEW_ANYWAY or not self._deciders:
            return None
        by, members = self._minorities
        inside, answers = (_overlap(members, column.states == state) for state in (Status.BLANK, Status.KNOWN))
        chances = self._log_chance(inside, answers, blanks, column.count(Status.KNOWN))
        chances[(inside < (1 - _EXCEPTIONS) * blanks) | (answers > _MINORITY * column.count(Status.KNOWN))] = 0
        chances[by == target] = 0
        return int(by[chances.argmin()]) if chances.min() < np.log(_FALSE_ALARMS / len(by)) else None

    def _cut_off_by(self, column: ColumnProfile) -> int | None:
        """An amount at one end of which nearly everyone left this column blank."""
        if column.share_missing < _CUT_OFF * _TAILS[0] or not self._tails[0]:
            return None
        by, members = self._tails
        blanks, answers = (_overlap(members, column.states == state) for state in (Status.BLANK, Status.KNOWN))
        chances = self._log_chance(blanks, answers, column.count(Status.BLANK), column.count(Status.KNOWN))
        chances[blanks < _CUT_OFF * (blanks + answers)] = 0
        return by[chances.argmin()] if chances.min() < np.log(self._likely / len(by)) else None

    def _mostly_blank(self, target: int, column: ColumnProfile) -> Ints:
        """The groups of one other column that mostly left this one blank while the rest mostly answered, or none."""
        if column.count(Status.BLANK) < _FEW_ANYWAY or not self._deciders:
            return np.empty(0, int)
        # Only among those who answered the deciding column, whose own blanks may go with this one's.
        totals = [_overlap(self._decided, column.states == state) for state in (Status.BLANK, Status.KNOWN)]
        blanks, answers = self._answering(column, slice(None))
        silent = (blanks > _MOSTLY_BLANK * (blanks + answers)) & (self._by != target)
        blanks, answers, chosen = (np.add.reduceat(silent * each, self._starts) for each in (blanks, answers, 1))
        # Any set of a column's groups could have been the silent one.
        offered = self._alternatives[self._starts]
        chances = self._log_chance(blanks, answers, *totals) + self._log_choose(offered, chosen) + np.log(offered)
        chances[totals[0] - blanks > totals[1] - answers] = 0
        deciders = self._by[self._starts]
        # Two who said yes prove little by their number, but a yes or no that tells exactly who answered is enough.
        is_exact = (offered == 2) & (blanks == totals[0]) & (answers == 0) & (totals[0] > totals[1])
        is_exact &= -self._log_choose(totals[0] + totals[1], totals[1]) < np.log(_EXPECTED)
        chances[~is_exact & (chances >= np.log(self._likely / self._deciders))] = np.inf
        if np.isinf(chances.min()):
            return np.empty(0, int)
        best = min(deciders[chances == chances.min()].tolist(), key=lambda j: self._columns[j].name)
        return np.flatnonzero(silent & (self._by == best))

    @cached_property
    def _minorities(self) -> tuple[Ints, Ints]:
        """Each group, and those who answered each column: the column, and their bits."""
        gappy = sorted(
            (j for j, column in self._columns.items() if column.missing), key=lambda j: self._columns[j].name
        )
        answering = [_bits(self._columns[j].states == Status.KNOWN) for j in gappy]
        return np.append(self._by, gappy).astype(int), np.vstack([self._members, *answering])

    @cached_property
    def _tails(self) -> tuple[list[int], Ints]:
        """The applicants at each end of each amount: the column, and their bits."""
        by, members = [], []
        for j, column in sorted(self._columns.items(), key=lambda pair: pair[1].name):
            if column.kind.is_numeric and column.count(Status.KNOWN):
                for low, high in np.nanquantile(column.values, [(tail, 1 - tail) for tail in _TAILS]):
                    by += [j, j]
                    members += [_bits(column.values <= low), _bits(column.values >= high)]
        return by, np.array(members)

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

    def _answering(self, column: ColumnProfile, groups: Ints | slice) -> tuple[Ints, Ints]:
        """How many of each group left the column blank, and how many answered."""
        return self._count(column.states == Status.BLANK, groups), self._count(column.states == Status.KNOWN, groups)

    def _count(self, rows: Bools, groups: Ints | slice) -> Ints:
        return _overlap(self._members[groups], rows)

    def _log_chance(self, blanks: Ints, answers: Ints, all_blanks: int | Ints, all_answers: int | Ints) -> Floats:
        """That a group drawn at random holds just these."""
        ways = self._log_choose(all_blanks, blanks) + self._log_choose(all_answers, answers)
        return ways - self._log_choose(all_blanks + all_answers, blanks + answers)

    def _log_choose(self, n: int | Ints, k: Ints) -> Floats:
        return np.asarray(self._log_factorials[n] - self._log_factorials[k] - self._log_factorials[n - k])


def with_rule(column: ColumnProfile, rule: AppliesUnless | None, columns: Sequence[ColumnProfile]) -> ColumnProfile:
    """Returns the column with the blanks that the rule covers marked as not applicable."""
    if not rule:
        return column
    # Where the deciding cell is itself unknown, a value would be invented on top of a guess.
    by = columns[rule.by].values
    closed = (column.states == Status.BLANK) & (np.isin(by, rule.values) | np.isnan(by))
    return replace(column, applies_unless=rule, states=np.where(closed, np.uint8(Status.NOT_APPLICABLE), column.states))


def has_something(column: ColumnProfile) -> Bools:
    """The known cells, less the zeros that some type where a question does not apply."""
    known: Bools = column.states == Status.KNOWN
    return known & (column.values != 0) if column.kind.is_numeric else known


def _group_values(column: ColumnProfile) -> Floats:
    values = np.unique(column.values[~np.isnan(column.values)])
    if column.kind.has_levels and len(values) <= min(_MOST_LEVELS, column.count(Status.KNOWN) / _USUAL_GROUP):
        return values
    # Among many values, only "none at all" can be a reason.
    return values if len(values) <= _MOST_GROUPS else values[(values == 0) & column.kind.is_numeric]


def _overlap(members: Ints, rows: Bools) -> Ints:
    """How many of the rows each group has."""
    return np.asarray(np.bitwise_count(members & _bits(rows)).sum(axis=1, dtype=int))


def _bits(rows: Bools) -> Ints:
    """64 rows to a number."""
    return np.packbits(np.append(rows, np.zeros(-len(rows) % 64, bool))).view(np.uint64)
