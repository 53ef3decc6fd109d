"""Give the places to the highest scores, once for every draw."""

import numpy as np

from eduamvm_core.awards.draws import CELLS_AT_ONCE
from eduamvm_core.awards.scores import RANKING, Scores
from eduamvm_core.base.arrays import Floats, Ints
from eduamvm_core.base.progress import SILENT, Progress, chunks

_NOBODY = -1


class Allocation:
    """Who gets each group's places in each draw. It knows nothing of criteria."""

    def __init__(self, scores: Scores, places: Ints, progress: Progress = SILENT) -> None:
        self._scores, self._places, draws, count = scores, places, scores.draws, len(scores.expected)
        self.wins = np.zeros((count, draws.count), bool)
        self.tied = np.zeros(count)  # the share of draws in which a tie-break decides
        # For each group and draw: the last applicant in and the first one out, and their scores.
        self.rivals = np.full((len(places), draws.count, 2), _NOBODY)
        self.rival_scores = np.full(self.rivals.shape, -np.inf)
        awarding = np.flatnonzero(places).tolist()
        for done, group in enumerate(awarding):
            self._award(group, progress.part(done / len(awarding), (done + 1) / len(awarding)))

    def cut_offs(self, group: int) -> Floats:
        """The lowest winning score, in the draws that give away all of a group's places."""
        return np.asarray(self.rival_scores[group, self.rivals[group, :, 0] != _NOBODY, 0])

    def _award(self, group: int, progress: Progress) -> None:
        """Only those who can be the last one in or the first one out are looked at draw by draw."""
        rows, places = self._scores.entrants(group), int(self._places[group])
        worst, best = self._scores.worst[rows], self._scores.best[rows]
        surely_in = worst > _nth_highest(best, places)
        self.wins[rows[surely_in]] = True
        near = rows[~surely_in & (best >= _nth_highest(worst, places + 1))]
        for which in chunks(self._scores.draws.count, len(near), progress, RANKING, cells=CELLS_AT_ONCE):
            self._award_among(near, group, places - int(surely_in.sum()), which)

    def _award_among(self, rows: Ints, group: int, places: int, draws: slice) -> None:
        scores, failures = self._scores.drawn(rows, draws)
        scores[(failures > 0) | (self._scores.groups(rows, draws) != group)] = -np.inf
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
        order = np.lexsort([*self._scores.tie_keys(rows[who], draws.start + which)[::-1], -by_draw[which, who], which])
        which, who = which[order], who[order]
        past_the_last = np.arange(len(which)) - np.searchsorted(which, which) + 1 - places + above.sum(axis=1)[which]
        self.wins[rows[who[past_the_last <= 0]], draws.start + which[past_the_last <= 0]] = True
        for side in (0, 1):
            draw, rival = which[past_the_last == side], who[past_the_last == side]
            self.rivals[group, draws.start + draw, side] = rows[rival]
            self.rival_scores[group, draws.start + draw, side] = by_draw[draw, rival]
        self.tied[rows] += np.bincount(who, (first_out == last_in)[which, 0], len(rows)) / self._scores.draws.count


def _nth_highest(scores: Floats, n: int) -> float:
    return float(np.partition(scores, -n)[-n]) if len(scores) >= n else -np.inf
