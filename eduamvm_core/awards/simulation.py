"""Award the places once for every draw. Matrices have a row for each applicant and a column for each draw.

Everyone's score in every draw would take gigabytes, so scores are worked out a piece at a time, wherever needed.
"""

from functools import cached_property

import numpy as np

from eduamvm_core.awards.columns import amounts
from eduamvm_core.awards.draws import ALL, CELLS_AT_ONCE, Draws
from eduamvm_core.awards.scoring import ScoringRules
from eduamvm_core.base.arrays import Bools, Floats, Ints
from eduamvm_core.base.messages import msg
from eduamvm_core.base.progress import SILENT, Progress, chunks
from eduamvm_core.base.status import Status

DECIMALS = 10  # of a score, so that sums which differ only by rounding are a tie
RANGE = (0.05, 0.95)
RANKING = msg("Ranking")
_MARGIN = 10.0 ** (1 - DECIMALS)
_NOBODY = -1


class AwardSimulation:
    def __init__(self, draws: Draws, rules: ScoringRules, progress: Progress = SILENT) -> None:
        self.draws, self.rules = draws, rules
        count = len(draws.twin)
        self.open_cells = {j: draws.columns[j].open_cells(rule) for j, rule in rules.columns.items()}
        self._settled_score, self.surely_failed = np.zeros(count), np.zeros(count, bool)
        for j in progress.part(0, 0.02).over(list(rules.columns), RANKING):
            self._add_settled_cells(j)

        self.expected, self.low, self.high = (self._settled_score.round(DECIMALS) for _ in range(3))
        # Over the draws. Not being eligible, or perhaps being in another group, counts as -inf.
        self._worst, self._best = (np.where(self.surely_failed, -np.inf, self.expected) for _ in range(2))
        doubtful = np.flatnonzero(np.any(list(self.open_cells.values()), axis=0))
        for some in chunks(len(doubtful), draws.count, progress.part(0.02, 0.5), RANKING, cells=CELLS_AT_ONCE):
            self._summarise(doubtful[some])

        self.wins = np.zeros((count, draws.count), bool)
        self.tied = np.zeros(count)  # the share of draws in which a tie-break decides
        # For each group and draw: the last applicant in and the first one out, and their scores.
        self._rivals = np.full((len(rules.places), draws.count, 2), _NOBODY)
        self._rival_scores = np.full(self._rivals.shape, -np.inf)
        awarding = np.flatnonzero(rules.places).tolist()
        for done, group in enumerate(awarding):
            self._award(group, progress.part(0.5, 1).part(done / len(awarding), (done + 1) / len(awarding)))

    def scores(self, rows: Ints, which: slice = ALL) -> tuple[Floats, Ints]:
        """And on how many columns each fails a condition."""
        draws = len(range(self.draws.count)[which])
        scores = np.repeat(self._settled_score[rows, None], draws, axis=1)
        failures = np.repeat(self.surely_failed[rows, None].astype(np.uint8), draws, axis=1)
        for j, rule in self.rules.columns.items():
            own = np.flatnonzero(self.open_cells[j][rows])
            values = self.draws.columns[j].drawn(rows[own], which)
            if rule.criteria:
                scores[own] += rule.points(values)
            if rule.conditions:
                failures[own] += ~rule.passes(values)
        return scores.round(DECIMALS, out=scores), failures

    def cut_offs(self, group: int) -> Floats:
        """The lowest winning score, in the draws that give away all of a group's places."""
        return np.asarray(self._rival_scores[group, self._rivals[group, :, 0] != _NOBODY, 0])

    def offered_and_needed(self, j: int, rows: Ints) -> tuple[Floats, Floats]:
        """The points that these open cells of column `j` give, and those above which they win, all else as drawn."""
        rule, values = self.rules.columns[j], self.draws.columns[j].drawn(rows)
        points, passes, groups = rule.points(values), rule.passes(values), self._groups(rows)
        scores, failures = self.scores(rows)
        rival = 2 * (groups * self.draws.count + np.arange(self.draws.count)) + self.wins[rows]
        ahead = rows[:, None] < self._rivals.take(rival)
        for (k, better), keys in zip(self.rules.tie_breaks[::-1], self._rival_keys[::-1], strict=True):
            own, other = self.tie_key(k, better, self.draws.columns[k].over(rows)), keys.take(rival)
            ahead = (own < other) | (ahead & (own == other))
        needed = self._rival_scores.take(rival) + (_MARGIN - 2 * _MARGIN * ahead) - scores + points
        barred = (failures > ~passes) | (self.rules.places[groups] == 0)
        return np.where(passes, points, -np.inf), np.where(barred, np.inf, needed)

    def tie_key(self, j: int, better: str, values: Floats) -> Floats:
        """The lower key wins."""
        return amounts(self.rules.profile.columns[j], values) * (-1 if better == "higher" else 1)

    def _tie_keys(self, rows: Ints, which: Ints) -> list[Floats]:
        return [self.tie_key(j, better, self.draws.columns[j].at(rows, which)) for j, better in self.rules.tie_breaks]

    @cached_property
    def _rival_keys(self) -> list[Floats]:
        return self._tie_keys(self._rivals, np.arange(self.draws.count)[:, None])

    def _groups(self, rows: Ints, which: slice = ALL) -> Ints:
        if self.rules.group_by is None:
            return np.zeros((len(rows), 1), int)
        return self.draws.columns[self.rules.group_by].over(rows, which).astype(int)

    def _add_settled_cells(self, j: int) -> None:
        column, rule = self.draws.columns[j], self.rules.columns[j]
        settled = column.status < Status.ESTIMATED
        self._settled_score[settled] += rule.points(column.best[settled])
        self.surely_failed[settled] |= ~rule.passes(column.best[settled])
        if stated := rule.not_applicable:
            exempt = column.status == Status.NOT_APPLICABLE
            self._settled_score[exempt] += stated[0]
            self.surely_failed[exempt] |= not stated[1]

    def _summarise(self, rows: Ints) -> None:
        scores, failures = self.scores(rows)
        scores.sort(axis=1)
        self.expected[rows] = scores.mean(axis=1)
        self.low[rows], self.high[rows] = (scores[:, int(level * self.draws.count)] for level in RANGE)
        self._worst[rows] = np.where(failures.any(axis=1), -np.inf, scores[:, 0])
        self._best[rows] = np.where(failures.all(axis=1), -np.inf, scores[:, -1])
        if self.rules.group_by is not None:
            groups, own = self._groups(rows), self.open_cells[self.rules.group_by][rows]
            self._worst[rows[own]] = -np.inf
            self._drawn_into[groups[own], self.draws.columns[self.rules.group_by].place[rows[own], None]] = True

    @cached_property
    def _drawn_into(self) -> Bools:
        """For each group and each applicant whose group is drawn, whether they are ever in it."""
        assert self.rules.group_by is not None
        return np.zeros((len(self.rules.places), len(self.draws.columns[self.rules.group_by].rows)), bool)

    def _entrants(self, group: int) -> Ints:
        """Those who compete in a group in some draw."""
        possible = self._best > -np.inf
        if self.rules.group_by is not None:
            column = self.draws.columns[self.rules.group_by]
            member = column.best == group
            member[column.rows] = self._drawn_into[group]
            possible &= member
        return np.flatnonzero(possible)

    def _award(self, group: int, progress: Progress) -> None:
        """Only those who can be the last one in or the first one out are looked at draw by draw."""
        rows, places = self._entrants(group), int(self.rules.places[group])
        worst, best = self._worst[rows], self._best[rows]
        surely_in = worst > _nth_highest(best, places)
        self.wins[rows[surely_in]] = True
        near = rows[~surely_in & (best >= _nth_highest(worst, places + 1))]
        for which in chunks(self.draws.count, len(near), progress, RANKING, cells=CELLS_AT_ONCE):
            self._award_among(near, group, places - int(surely_in.sum()), which)

    def _award_among(self, rows: Ints, group: int, places: int, draws: slice) -> None:
        scores, failures = self.scores(rows, draws)
        scores[(failures > 0) | (self._groups(rows, draws) != group)] = -np.inf
        if len(rows) < places:
            self.wins[rows, draws] |= scores > -np.inf
            return
        by_draw = np.full((scores.shape[1], len(rows) + 1), -np.inf)
        by_draw[:, :-1] = scores.T
        parted = np.partition(by_draw, -places - 1, axis=1)
        first_out, last_in = parted[:, [-places - 1]], parted[:, -places:].min(axis=1, keepdims=True)
        above = by_draw > last_in
        self.wins[rows, draws] |= above[:, :-1].T

        # Only those at the very edge have to be put in order.
        which, who = np.nonzero(~above & (by_draw >= first_out) & (by_draw > -np.inf))
        order = np.lexsort([*self._tie_keys(rows[who], draws.start + which)[::-1], -by_draw[which, who], which])
        which, who = which[order], who[order]
        past_the_last = np.arange(len(which)) - np.searchsorted(which, which) + 1 - places + above.sum(axis=1)[which]
        self.wins[rows[who[past_the_last <= 0]], draws.start + which[past_the_last <= 0]] = True
        for side in (0, 1):
            draw, rival = which[past_the_last == side], who[past_the_last == side]
            self._rivals[group, draws.start + draw, side] = rows[rival]
            self._rival_scores[group, draws.start + draw, side] = by_draw[draw, rival]
        self.tied[rows] += np.bincount(who, (first_out == last_in)[which, 0], len(rows)) / self.draws.count


def _nth_highest(scores: Floats, n: int) -> float:
    return float(np.partition(scores, -n)[-n]) if len(scores) >= n else -np.inf
