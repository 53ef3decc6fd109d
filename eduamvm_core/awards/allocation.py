"""Give each group's places to the highest scores, once for every draw. The order of the rows plays no part."""

from typing import NamedTuple, Protocol

import numpy as np

from eduamvm_core.awards.draws import CELLS_AT_ONCE
from eduamvm_core.base.arrays import Bools, Floats, Ints
from eduamvm_core.base.messages import msg
from eduamvm_core.base.progress import SILENT, Progress, chunks

OUT = -np.inf  # the score of someone who does not compete, and of a rival who does not exist
RANKING = msg("Ranking")


class Entrants(NamedTuple):
    """The rows that compete in a group in some draw, with their least and greatest score there."""

    rows: Ints
    least: Floats
    most: Floats


class Winners(NamedTuple):
    """Some rows, in order, and the draws in which each gets an award."""

    rows: Ints
    wins: Bools  # (rows, draws)


class Candidates(Protocol):
    """What an allocation asks about those who compete."""

    shape: tuple[int, int]  # rows and draws

    def entrants(self, group: int) -> Entrants:
        """Return those who compete in a group in some draw."""

    def standing(self, rows: Ints, group: int, which: slice) -> Floats:
        """Return the scores with which rows compete in a group in some draws, or `OUT`."""

    def tie_keys(self, rows: Ints, which: Ints) -> list[Floats]:
        """Return the keys that part equal scores, for each row in one draw. The higher wins."""


class FixedScores:
    """Candidates with one score each, of whom nothing is drawn."""

    def __init__(self, scores: Floats, groups: Ints, tie_keys: list[Floats]) -> None:
        self._scores, self._groups, self._tie_keys = scores, groups, tie_keys
        self.shape = len(scores), 1

    def entrants(self, group: int) -> Entrants:
        rows = np.flatnonzero((self._groups == group) & (self._scores > OUT))
        return Entrants(rows, self._scores[rows], self._scores[rows])

    def standing(self, rows: Ints, group: int, which: slice) -> Floats:
        return self._scores[rows, None]

    def tie_keys(self, rows: Ints, which: Ints) -> list[Floats]:
        return [key[rows] for key in self._tie_keys]


class Rivals:
    """One applicant at the edge of each group in each draw, by score and tie keys."""

    def __init__(self, places: Ints, draws: int, tie_keys: int) -> None:
        self.keys = np.full((1 + tie_keys, len(places), draws), OUT)
        self.keys[0, places == 0] = np.inf  # nobody can get into such a group

    @property
    def scores(self) -> Floats:
        """By group and draw."""
        return np.asarray(self.keys[0])

    def lead(self, keys: list[Floats], groups: Ints) -> Ints:
        """Return 1 where a score and tie keys beat the rival's in a draw, 0 where they equal them, and else -1."""
        at, lead = groups * self.keys.shape[2] + np.arange(self.keys.shape[2]), np.zeros((), np.int8)
        for own, rivals in zip(keys[::-1], self.keys[::-1], strict=True):
            rival = rivals.take(at)
            lead = np.where(own == rival, lead, np.where(own > rival, np.int8(1), np.int8(-1)))
        return np.where(keys[0] == OUT, np.int8(-1), lead)


class Allocation:
    """Who gets the places. It knows nothing of criteria. Arrays give, for each row, a share of the draws.

    If `recorded`, `winners` says who wins in each draw. Those who tie then take turns.
    """

    def __init__(
        self, candidates: Candidates, places: Ints, progress: Progress = SILENT, recorded: bool = False
    ) -> None:
        self.winners: list[Winners] = []
        self._recorded = recorded
        self._candidates, (rows, self._draws) = candidates, candidates.shape
        self.won = np.zeros(rows)  # outright
        self.tied = np.zeros(rows)  # for the last places, with nothing to part those who tie
        self.chance = np.zeros(rows)  # won, or an equal share of the places that are tied for
        self.on_the_cut_off = np.zeros(rows)  # level in score across it, so that the tie-breaks count
        tie_keys = len(candidates.tie_keys(np.empty(0, int), np.empty(0, int)))
        self.last_in, self.first_out = (Rivals(places, self._draws, tie_keys) for _ in range(2))
        awarding = np.flatnonzero(places).tolist()
        for done, group in enumerate(awarding):
            self._award(group, int(places[group]), progress.part(done / len(awarding), (done + 1) / len(awarding)))
        self.chance += self.won
        for counts in (self.won, self.tied, self.chance, self.on_the_cut_off):
            counts /= self._draws

    def _award(self, group: int, places: int, progress: Progress) -> None:
        """Only those who can be the last one in or the first one out are looked at draw by draw."""
        rows, least, most = self._candidates.entrants(group)
        surely_in = least > _nth_highest(most, places)
        self.won[rows[surely_in]] += self._draws
        near = rows[~surely_in & (most >= _nth_highest(least, places + 1))]
        if self._recorded:
            self.winners.append(Winners(rows[surely_in], np.broadcast_to(True, (surely_in.sum(), self._draws))))
            self.winners.append(Winners(near, np.zeros((len(near), self._draws), bool)))
        for which in chunks(self._draws, len(near), progress, RANKING, cells=CELLS_AT_ONCE):
            self._award_among(near, group, places - int(surely_in.sum()), which)

    def _award_among(self, rows: Ints, group: int, places: int, draws: slice) -> None:
        scores = self._candidates.standing(rows, group, draws)
        if len(rows) < places:
            self.won[rows] += (scores > OUT).sum(axis=1)
            if self._recorded:
                self.winners[-1].wins[:, draws] = scores > OUT
            return
        by_draw = np.full((scores.shape[1], len(rows) + 1), OUT)
        by_draw[:, :-1] = scores.T
        parted = np.partition(by_draw, -places - 1, axis=1)
        first_out, last_in = parted[:, [-places - 1]], parted[:, -places:].min(axis=1, keepdims=True)
        above = by_draw > last_in
        self.won[rows] += above[:, :-1].sum(axis=0)

        # Only those at the very edge have to be put in order.
        which, who = np.nonzero(~above & (by_draw >= first_out) & (by_draw > OUT))
        keys = np.array([by_draw[which, who], *self._candidates.tie_keys(rows[who], draws.start + which)])
        order = np.lexsort([*-keys[::-1], which])
        which, who, keys = which[order], who[order], keys[:, order]
        past_the_last = np.arange(len(which)) - np.searchsorted(which, which) + 1 - places + above.sum(axis=1)[which]
        tied = np.ones(len(which), bool)
        for side, rivals in enumerate((self.last_in, self.first_out)):
            rivals.keys[:, group, draws.start + which[past_the_last == side]] = keys[:, past_the_last == side]
            tied &= (keys == rivals.keys[:, group, draws.start + which]).all(axis=0)
        inside = past_the_last <= 0
        share = np.bincount(which, tied & inside) / np.maximum(np.bincount(which, tied), 1)
        self.won[rows] += np.bincount(who, inside & ~tied, len(rows))
        self.tied[rows] += np.bincount(who, tied, len(rows))
        self.chance[rows] += np.bincount(who, tied * share[which], len(rows))
        self.on_the_cut_off[rows] += np.bincount(who, (first_out == last_in)[which, 0], len(rows))
        if self._recorded:
            wins, ties = self.winners[-1].wins[:, draws], np.maximum(np.bincount(which, tied), 1)[which]
            has_the_turn = (past_the_last + draws.start + which) % ties < np.bincount(which, tied & inside)[which]
            wins[:] = above[:, :-1].T
            wins[who, which] = np.where(tied, has_the_turn, inside)


def _nth_highest(scores: Floats, n: int) -> float:
    return float(np.partition(scores, -n)[-n]) if len(scores) >= n else OUT
