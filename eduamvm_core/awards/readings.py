"""Find whose place hangs on the luck of their readers, so that one more reading would be worth its trouble."""

from statistics import NormalDist

import numpy as np

from eduamvm_core.awards.decision import Decision
from eduamvm_core.base.arrays import Floats
from eduamvm_core.dataset.panel import PanelFit

_NEXT_MARKS = np.array([NormalDist().inv_cdf((k + 0.5) / 50) for k in range(50)])  # equally likely, in deviations


def chances_of_turning(decision: Decision, j: int, fit: PanelFit) -> Floats:
    """Return each row's chance that one more mark in panel column `j` takes them across the cut-off."""
    ranking, rule = decision.ranking, decision.rules.columns[j]
    values, chances = rule.column.values, np.zeros(len(ranking.score))
    competing = ~decision.draws.absent & ~ranking.ineligible & ~ranking.excused
    if not np.isfinite(fit.noise):
        return chances
    for group in range(len(decision.rules.groups)):
        rows = ranking.of_group(group)
        rows = rows[competing[rows]]
        winners, others = ranking.score[rows[ranking.placed[rows]]], ranking.score[rows[~ranking.placed[rows]]]
        if not len(winners) or not len(others):
            continue
        rows = rows[~np.isnan(values[rows])]
        readings, placed = fit.readings[rows], ranking.placed[rows]
        moves = fit.noise / np.sqrt(readings * (readings + 1))
        rest = ranking.score[rows] - rule.points(values[rows])
        for mark in _NEXT_MARKS:
            score = rest + rule.points(values[rows] + mark * moves)
            chances[rows] += np.where(placed, score < others.max(), score > winners.min()) / len(_NEXT_MARKS)
    return chances
