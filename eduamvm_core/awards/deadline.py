"""The outcome if no more answers come, by the policy's rule for cells that are still unanswered."""

from dataclasses import dataclass

import numpy as np

from eduamvm_core.awards.allocation import OUT, Allocation, FixedScores
from eduamvm_core.awards.scores import Scores, total
from eduamvm_core.awards.ties import LAST
from eduamvm_core.base.arrays import Bools, Floats, Ints
from eduamvm_core.base.progress import SILENT, Progress
from eduamvm_core.base.status import Status


@dataclass(frozen=True, eq=False)
class DeadlineOutcome:
    """Arrays have an entry for each of the table's rows."""

    score: Floats
    won: Bools
    tied: Bools  # for the last places, with nothing to part those who tie
    on_the_cut_off: Bools  # level in score across it, so that the tie-breaks count


def at_deadline(scores: Scores, groups: Ints, progress: Progress = SILENT) -> DeadlineOutcome:
    """Award the places once, with every open cell at its worst, or at its estimate where the policy lets that stand.

    No estimate meets a condition under either rule.
    """
    rules, stand = scores.rules, scores.rules.policy.deadline == "estimate"
    points, competes = [], ~scores.barred
    for j, rule in rules.columns.items():
        column, worth = scores.draws.columns[j], scores.worth[j]
        estimated = (column.status == Status.ESTIMATED) & stand
        points.append(worth.lowest.copy())
        points[-1][estimated] = rule.points(column.best[estimated])
        competes &= worth.surely_passes | (estimated & (not rule.conditions))
    score = total(points)
    fixed = FixedScores(np.where(competes, score, OUT), groups, scores.ties.fixed(LAST, stand))
    allocation = Allocation(fixed, rules.places, progress)
    return DeadlineOutcome(score, allocation.won > 0, allocation.tied > 0, allocation.on_the_cut_off > 0)
