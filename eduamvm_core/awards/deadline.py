"""The outcome if no more answers come, by the policy's rule for cells that are still unanswered."""

from dataclasses import dataclass, replace

import numpy as np

from eduamvm_core.awards.allocation import OUT, Allocation, FixedScores
from eduamvm_core.awards.field import Field
from eduamvm_core.awards.scores import Scores, total
from eduamvm_core.awards.ties import LAST
from eduamvm_core.base.arrays import Bools, Floats
from eduamvm_core.base.progress import SILENT, Progress
from eduamvm_core.base.status import Status


@dataclass(frozen=True, eq=False)
class DeadlineOutcome:
    """Arrays have an entry for each of the table's rows."""

    score: Floats
    won: Bools
    tied: Bools  # for the last places, with nothing to part those who tie
    on_the_cut_off: Bools  # level in score across it, so that the tie-breaks count


def at_deadline(scores: Scores, field: Field, progress: Progress = SILENT) -> DeadlineOutcome:
    """Give a fund's awards once, by the scores at the deadline."""
    score, competes = deadline_scores(scores)
    ties = scores.ties.fixed(LAST, scores.rules.policy.deadline == "estimate")
    fixed = FixedScores(np.where(competes & ~field.at_deadline, score, OUT), field.group, ties)
    allocation = Allocation(fixed, field.awards_left(scores.rules.places), progress)
    won = (allocation.won > 0) | field.chosen
    return DeadlineOutcome(score, won, allocation.tied > 0, allocation.on_the_cut_off > 0)


def deadline_scores(scores: Scores) -> tuple[Floats, Bools]:
    """Return the scores and who competes, with every open cell at its worst, or at its estimate where that may stand.

    No estimate meets a condition or gives priority under either rule.
    """
    rules, stand = scores.rules, scores.rules.policy.deadline == "estimate"
    points, competes = [], ~scores.barred
    for j, rule in rules.columns.items():
        column, worth = scores.draws.columns[j], scores.worth[j]
        estimated = (column.status == Status.ESTIMATED) & stand
        points.append(worth.lowest.copy())
        points[-1][estimated] = replace(rule, leads=()).points(column.best[estimated])
        competes &= worth.surely_passes | (estimated & (not rule.conditions))
    return total(points), competes
