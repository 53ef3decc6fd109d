"""Score the applicants in every draw. Matrices have a row for each applicant and a column for each draw.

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


class Scores:
    """The applicants' scores and eligibility under a policy. It knows nothing of places."""

    def __init__(self, draws: Draws, rules: ScoringRules, progress: Progress = SILENT) -> None:
        self.draws, self.rules = draws, rules
        count = len(draws.twin)
        self.open_cells = {j: draws.columns[j].open_cells(rule) for j, rule in rules.columns.items()}
        self._settled_score, self.surely_failed = np.zeros(count), np.zeros(count, bool)
        for j in progress.part(0, 0.02).over(list(rules.columns), RANKING):
            self._add_settled_cells(j)

        self.expected, self.low, self.high = (self._settled_score.round(DECIMALS) for _ in range(3))
        # Over the draws. Not being eligible, or perhaps being in another group, counts as -inf.
        self.worst, self.best = (np.where(self.surely_failed, -np.inf, self.expected) for _ in range(2))
        doubtful = np.flatnonzero(np.any(list(self.open_cells.values()), axis=0))
        for some in chunks(len(doubtful), draws.count, progress.part(0.02, 1), RANKING, cells=CELLS_AT_ONCE):
            self._summarise(doubtful[some])

    def drawn(self, rows: Ints, which: slice = ALL) -> tuple[Floats, Ints]:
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

    def tie_key(self, j: int, better: str, values: Floats) -> Floats:
        """The lower key wins."""
        return amounts(self.rules.profile.columns[j], values) * (-1 if better == "higher" else 1)

    def tie_keys(self, rows: Ints, which: Ints) -> list[Floats]:
        return [self.tie_key(j, better, self.draws.columns[j].at(rows, which)) for j, better in self.rules.tie_breaks]

    def groups(self, rows: Ints, which: slice = ALL) -> Ints:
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
        scores, failures = self.drawn(rows)
        scores.sort(axis=1)
        self.expected[rows] = scores.mean(axis=1)
        self.low[rows], self.high[rows] = (scores[:, int(level * self.draws.count)] for level in RANGE)
        self.worst[rows] = np.where(failures.any(axis=1), -np.inf, scores[:, 0])
        self.best[rows] = np.where(failures.all(axis=1), -np.inf, scores[:, -1])
        if self.rules.group_by is not None:
            groups, own = self.groups(rows), self.open_cells[self.rules.group_by][rows]
            self.worst[rows[own]] = -np.inf
            self._drawn_into[groups[own], self.draws.columns[self.rules.group_by].place[rows[own], None]] = True

    @cached_property
    def _drawn_into(self) -> Bools:
        """For each group and each applicant whose group is drawn, whether they are ever in it."""
        assert self.rules.group_by is not None
        return np.zeros((len(self.rules.places), len(self.draws.columns[self.rules.group_by].rows)), bool)

    def entrants(self, group: int) -> Ints:
        """Those who compete in a group in some draw."""
        possible = self.best > -np.inf
        if self.rules.group_by is not None:
            column = self.draws.columns[self.rules.group_by]
            member = column.best == group
            member[column.rows] = self._drawn_into[group]
            possible &= member
        return np.flatnonzero(possible)
