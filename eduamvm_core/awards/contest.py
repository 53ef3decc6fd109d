"""Award the places once for every draw. Matrices have a row for each applicant and a column for each draw."""

from dataclasses import dataclass

import numpy as np

from eduamvm_core.arrays import Bools, Floats, Ints
from eduamvm_core.awards.pool import Basis, Pool
from eduamvm_core.awards.rubric import Rubric, amounts

DECIMALS = 10  # of a score, so that sums which differ only by rounding are a tie
_MARGIN = 10.0 ** (1 - DECIMALS)
_NOBODY = -1


@dataclass(frozen=True, eq=False)
class Part:
    """What one column gives to the applicants whose cell is open: estimated, or not filled at all."""

    rows: Ints
    points: Floats
    passes: Bools


class Contest:
    def __init__(self, pool: Pool, rubric: Rubric) -> None:
        self.pool, self.rubric = pool, rubric
        self.every_draw = np.arange(pool.draws)
        self.parts: dict[int, Part] = {}
        count = len(pool.twin)
        settled_score, self.surely_failed = np.zeros(count), np.zeros(count, bool)
        for j in rubric.measures:
            self._add_column(j, settled_score)
        self.scores = np.repeat(settled_score[:, None], pool.draws, axis=1)
        self._failures = np.repeat(self.surely_failed[:, None], pool.draws, axis=1).astype(np.uint8)
        for part in self.parts.values():
            self.scores[part.rows] += part.points
            self._failures[part.rows] += ~part.passes
        self.scores.round(DECIMALS, out=self.scores)

        self.wins = np.zeros(self.scores.shape, bool)
        self.tied = np.zeros(count)  # the share of draws in which a tie-break decides
        # For each group and draw: the last applicant in, and the first one out.
        self._rivals = np.full((len(rubric.places), pool.draws, 2), _NOBODY)
        for group, places in enumerate(rubric.places.tolist()):
            if places:
                self._award(group, places)

    def cut_offs(self, group: int) -> Floats:
        """The lowest winning score, in the draws that give away all of a group's places."""
        last = self._rivals[group, :, 0]
        return np.asarray(self.scores[last, self.every_draw][last != _NOBODY])

    def groups(self, rows: Ints) -> Ints:
        if self.rubric.group_by is None:
            return np.zeros((len(rows), 1), int)
        return self.pool.columns[self.rubric.group_by].at(rows[:, None], self.every_draw).astype(int)

    def tie_keys(self, rows: Ints, which: Ints) -> list[Floats]:
        """In the order in which they apply. The lower key wins."""
        columns = self.rubric.profile.columns
        return [
            amounts(columns[j], self.pool.columns[j].at(rows, which)) * (-1 if better == "higher" else 1)
            for j, better in self.rubric.tie_breaks
        ]

    def needed(self, j: int, cells: Ints) -> Floats:
        """The points from column `j` above which some of its open cells win, all else being as it was drawn."""
        part = self.parts[j]
        rows, which = part.rows[cells], self.every_draw
        groups = self.groups(rows)
        rivals = self._rivals[groups, which, self.wins[rows].astype(int)]
        ahead = rows[:, None] < rivals
        for own, other in zip(
            self.tie_keys(rows[:, None], which)[::-1], self.tie_keys(rivals, which)[::-1], strict=True
        ):
            ahead = np.where(own == other, ahead, own < other)
        bar = np.where(rivals == _NOBODY, -np.inf, self.scores[rivals, which] + np.where(ahead, -_MARGIN, _MARGIN))
        barred = (self._failures[rows] > ~part.passes[cells]) | (self.rubric.places[groups] == 0)
        return np.where(barred, np.inf, bar - self.scores[rows] + part.points[cells])

    def _add_column(self, j: int, settled_score: Floats) -> None:
        column, measure = self.pool.columns[j], self.rubric.measures[j]
        settled = column.basis < Basis.ESTIMATED
        settled_score[settled] += measure.points(column.best[settled])
        self.surely_failed[settled] |= ~measure.passes(column.best[settled])
        if stated := measure.not_applicable:
            exempt = column.basis == Basis.NOT_APPLICABLE
            settled_score[exempt] += stated[0]
            self.surely_failed[exempt] |= not stated[1]
        still_open = column.open_cells(measure)[column.rows]
        drawn = column.drawn if still_open.all() else column.drawn[still_open]
        self.parts[j] = Part(column.rows[still_open], measure.points(drawn), measure.passes(drawn))

    def _standing(self, group: int) -> tuple[Ints, Floats]:
        """Those who may be in a group, and their scores in the draws in which they compete in it."""
        possible = ~self.surely_failed
        if self.rubric.group_by is not None:
            column = self.pool.columns[self.rubric.group_by]
            possible &= (column.best == group) | (column.basis >= Basis.ESTIMATED)
        rows = np.flatnonzero(possible)
        standing = self.scores[rows]
        standing[(self._failures[rows] > 0) | (self.groups(rows) != group)] = -np.inf
        return rows, standing

    def _award(self, group: int, places: int) -> None:
        rows, standing = self._standing(group)
        if len(rows) > places:  # whoever is always below that many others can be neither in nor the first one out
            near = standing.max(axis=1) >= np.partition(standing.min(axis=1), -places - 1)[-places - 1]
            rows, standing = rows[near], standing[near]
        if len(rows) < places:
            self.wins[rows] |= standing > -np.inf
            return
        by_draw = np.full((self.pool.draws, len(rows) + 1), -np.inf)
        by_draw[:, :-1] = standing.T
        parted = np.partition(by_draw, -places - 1, axis=1)
        first_out, last_in = parted[:, [-places - 1]], parted[:, -places:].min(axis=1, keepdims=True)
        above = by_draw > last_in
        self.wins[rows] |= above[:, :-1].T

        # Only those at the very edge have to be put in order.
        which, who = np.nonzero(~above & (by_draw >= first_out) & (by_draw > -np.inf))
        order = np.lexsort([*self.tie_keys(rows[who], which)[::-1], -by_draw[which, who], which])
        which, who = which[order], rows[who[order]].astype(np.intp)
        past_the_last = np.arange(len(which)) - np.searchsorted(which, which) + 1 - places + above.sum(axis=1)[which]
        self.wins[who[past_the_last <= 0], which[past_the_last <= 0]] = True
        for side in (0, 1):
            self._rivals[group, which[past_the_last == side], side] = who[past_the_last == side]
        self.tied += np.bincount(who, (first_out == last_in)[which, 0], len(self.tied)) / self.pool.draws
