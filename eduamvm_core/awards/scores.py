"""Score the applicants in every draw. Matrices have a row for each applicant and a column for each draw.

Everyone's score in every draw would take gigabytes, so scores are worked out a piece at a time, wherever needed.
"""

import numpy as np

from eduamvm_core.awards.allocation import OUT, RANKING, Entrants
from eduamvm_core.awards.draws import ALL, CELLS_AT_ONCE, ColumnDraws, Draws
from eduamvm_core.awards.field import Field
from eduamvm_core.awards.scoring import ColumnRules, ScoringRules, Worth
from eduamvm_core.awards.ties import TieKeys
from eduamvm_core.base.arrays import Bools, Floats, Ints
from eduamvm_core.base.progress import SILENT, Progress, chunks
from eduamvm_core.base.status import Status

DECIMALS = 10  # of a score, so that sums which differ only by rounding are a tie
MARGIN = 10.0 ** (1 - DECIMALS)  # a lead that rounding cannot explain
RANGE = (0.05, 0.95)


class Scores:
    """The applicants' scores and eligibility under a policy. It knows nothing of places.

    A cell is open if its worth has to be drawn, and unfilled if it is open and has no estimate.
    """

    def __init__(
        self, draws: Draws, rules: ScoringRules, progress: Progress = SILENT, field: Field | None = None
    ) -> None:
        self.draws, self.rules, self.ties = draws, rules, TieKeys(draws, rules)
        self.shape = len(draws.twin), draws.count
        self.open_cells = {j: open_cells(draws, j, rule) for j, rule in rules.columns.items()}
        self.unfilled = {j: own & (draws.columns[j].status > Status.ESTIMATED) for j, own in self.open_cells.items()}
        self.worth = {
            j: _worth(draws.columns[j], rules.columns[j])
            for j in progress.part(0, 0.05).over(list(rules.columns), RANKING)
        }
        self.ineligible = ~np.all([own.may_pass for own in self.worth.values()], axis=0) & ~draws.absent
        self.barred = self.ineligible | draws.absent | (field.excused if field else False)
        self._taken = field.taken if field else ()
        self.share_taken = np.zeros(len(self.barred))  # of the draws, in which an earlier fund has them
        for winners in self._taken:
            self.share_taken[winners.rows] += winners.wins.mean(axis=1)
        # With all of an applicant's own open cells at their worst, and at their best.
        sure = np.all([own.surely_passes for own in self.worth.values()], axis=0) & ~self.barred
        self.lowest = np.where(sure, total([own.lowest for own in self.worth.values()]), OUT)
        self.highest = np.where(self.barred, OUT, total([own.highest for own in self.worth.values()]))
        self._known = total([np.where(self.open_cells[j], 0, own.lowest) for j, own in self.worth.items()], False)

        # An unfilled cell counts at its lowest in the expected points, and as drawn in the range.
        self.points = {j: own.lowest.copy() for j, own in self.worth.items() if rules.columns[j].gives_points}
        self.low, self.high = self._known.round(DECIMALS), self._known.round(DECIMALS)
        self._least_drawn, self._most_drawn = (np.where(self.barred, OUT, self.low) for _ in range(2))
        if rules.group_by is not None:  # for each group and each applicant whose group is drawn: are they ever in it?
            self._drawn_into = np.zeros((len(rules.places), len(draws.columns[rules.group_by].rows)), bool)
        doubtful = np.flatnonzero(np.any(list(self.open_cells.values()), axis=0))
        for some in chunks(len(doubtful), draws.count, progress.part(0.05, 1), RANKING, cells=CELLS_AT_ONCE):
            self._summarise(doubtful[some])

    @property
    def sometimes_eligible(self) -> Bools:
        """Those who meet the conditions in some draw, without the help of an unfilled cell."""
        stopped = [self.unfilled[j] & ~own.surely_passes for j, own in self.worth.items()]
        return np.asarray((self._most_drawn > OUT) & ~np.any(stopped, axis=0))

    def drawn(
        self, rows: Ints, which: slice = ALL, cautious: bool = False, means: dict[int, Floats] | None = None
    ) -> tuple[Floats, Ints]:
        """Return the scores in some draws, and on how many columns each fails a condition.

        If `cautious`, unfilled cells count at their worst. `means` is given the mean points of the estimated cells.
        """
        count = len(range(self.draws.count)[which])
        scores = np.repeat(self._known[rows, None], count, axis=1)
        failures = np.repeat(self.barred[rows, None].astype(np.uint8), count, axis=1)
        for j, rule in self.rules.columns.items():
            at_worst = self.unfilled[j][rows] & cautious
            scores[at_worst] += self.worth[j].lowest[rows[at_worst], None]
            failures[at_worst] += ~self.worth[j].surely_passes[rows[at_worst], None]
            own = np.flatnonzero(self.open_cells[j][rows] & ~at_worst)
            values = self.draws.columns[j].drawn(rows[own], which)
            if rule.gives_points:
                scores[own] += (points := rule.points(values))
                if means:
                    estimated = ~self.unfilled[j][rows[own]]
                    means[j][rows[own[estimated]]] = points.mean(axis=1)[estimated]
            if rule.conditions:
                failures[own] += ~rule.passes(values)
        return scores.round(DECIMALS, out=scores), failures

    def groups(self, rows: Ints, which: slice = ALL) -> Ints:
        """Return each row's group in some draws."""
        if self.rules.group_by is None:
            return np.zeros((len(rows), 1), int)
        return self.draws.columns[self.rules.group_by].over(rows, which).astype(int)

    def entrants(self, group: int) -> Entrants:
        """Return those who compete in a group in some draw."""
        possible = self._most_drawn > OUT
        if self.rules.group_by is not None:
            column = self.draws.columns[self.rules.group_by]
            member = column.best == group
            member[column.rows] = self._drawn_into[group]
            possible &= member
        rows = np.flatnonzero(possible)
        return Entrants(rows, np.where(self.share_taken[rows], OUT, self._least_drawn[rows]), self._most_drawn[rows])

    def standing(self, rows: Ints, group: int, which: slice) -> Floats:
        """Return the scores with which rows compete in a group in some draws."""
        scores, failures = self.drawn(rows, which)
        scores[(failures > 0) | (self.groups(rows, which) != group)] = OUT
        for winners in self._taken:
            own = np.flatnonzero(np.isin(rows, winners.rows))
            scores[own] = np.where(winners.wins[np.searchsorted(winners.rows, rows[own]), which], OUT, scores[own])
        return scores

    def tie_keys(self, rows: Ints, which: Ints) -> list[Floats]:
        """Return the keys that part equal scores, for each row in one draw."""
        return self.ties.drawn(rows, which)

    def _summarise(self, rows: Ints) -> None:
        scores, failures = self.drawn(rows, means=self.points)
        scores.sort(axis=1)
        self.low[rows], self.high[rows] = (scores[:, int(level * self.draws.count)] for level in RANGE)
        self._least_drawn[rows] = np.where(failures.any(axis=1), OUT, scores[:, 0])
        self._most_drawn[rows] = np.where(failures.all(axis=1), OUT, scores[:, -1])
        if self.rules.group_by is not None:
            groups, own = self.groups(rows), self.open_cells[self.rules.group_by][rows]
            self._least_drawn[rows[own]] = OUT
            self._drawn_into[groups[own], self.draws.columns[self.rules.group_by].place[rows[own], None]] = True


def open_cells(draws: Draws, j: int, rule: ColumnRules) -> Bools:
    """Return the cells whose worth has to be drawn: all that are not known, unless the policy says what they score."""
    status = draws.columns[j].status
    stated = (status == Status.NOT_APPLICABLE) & (rule.not_applicable is not None)
    return np.asarray((status >= Status.ESTIMATED) & ~stated & ~draws.absent)


def total(points: list[Floats], rounded: bool = True) -> Floats:
    """Add up each row's points from several columns."""
    score: Floats = np.sum(points, axis=0)
    return score.round(DECIMALS) if rounded else score


def _worth(column: ColumnDraws, rule: ColumnRules) -> Worth:
    worth = Worth(*(np.repeat(part, len(column.best)) for part in rule.worth_of_any()))  # type: ignore[arg-type]

    def put(rows: Bools | Ints, *parts: Floats | Bools | float) -> None:
        for whole, part in zip(worth, parts, strict=True):
            whole[rows] = part

    known = column.status < Status.ESTIMATED
    points, passes = rule.points(column.best[known]), rule.passes(column.best[known])
    put(known, points, points, passes, passes)
    put(column.status == Status.LEFT_OUT, 0, 0, False, False)
    if stated := rule.not_applicable:
        put(column.status == Status.NOT_APPLICABLE, stated[0], stated[0], stated[1], stated[1])
    for narrowed in column.cells.narrowed:
        put(narrowed.rows, *rule.worth_among(narrowed.candidates))
    return worth
