"""What if those who left a cell blank differ from those who answered? No test on known cells can show that."""

from collections import Counter
from dataclasses import dataclass, replace

import numpy as np

from eduamvm_core.awards.decision import Decision
from eduamvm_core.awards.draws import calculated_draws
from eduamvm_core.awards.funds import give_out
from eduamvm_core.awards.ranking import Ranking
from eduamvm_core.base.arrays import Ints
from eduamvm_core.base.errors import UserError
from eduamvm_core.base.messages import msg
from eduamvm_core.base.progress import SILENT, Progress

USUAL_CHANGE = 0.3


@dataclass(frozen=True, eq=False)
class WhatIf:
    """The ranking with one column's plausible values moved."""

    column: int
    change: float  # 0.3 for 30% more
    ranking: Ranking
    changed: Ints  # the rows whose verdict or place differs, in the order of the real ranking
    places_moved: int


def shiftable_columns(decision: Decision) -> list[int]:
    """Return the number columns that count, even through a formula, and have blanks, those with the most first."""
    columns, counts = decision.rules.profile.columns, Counter[int]()
    for j in decision.rules.columns:
        deciding = decision.ranking.deciding[j]
        inputs = decision.draws.columns[j].cells.missing_inputs if columns[j].formula else {j: deciding}
        counts.update({k: np.count_nonzero(own & deciding) for k, own in inputs.items() if columns[k].kind.is_numeric})
    return sorted((j for j in counts if counts[j]), key=lambda j: -counts[j])


def what_if(decision: Decision, j: int, change: float, progress: Progress = SILENT) -> WhatIf:
    """Rank again on the same draws, moved, so that nothing but the change can alter a verdict."""
    draws, before, own = decision.draws, decision.ranking, decision.rules.profile.columns[j]
    if j not in shiftable_columns(decision):
        raise UserError(msg("{column} is not a number column of the policy that has blanks.", column=own.label))
    columns = draws.columns | {j: draws.columns[j].moved(change, *own.reading.possible)}
    for k, drawn in draws.columns.items():
        if (reader := decision.rules.profile.columns[k]).formula and j in reader.formula.inputs:
            columns[k] = calculated_draws(reader, drawn.cells, drawn.rows, columns, draws.count)
    moved = replace(draws, columns=columns)
    after, _ = give_out(moved, decision.rules, decision.rulings, progress)
    differs = (after.verdict != before.verdict) | (after.placed != before.placed)
    return WhatIf(j, change, after, before.order[differs[before.order]], int((before.placed & ~after.placed).sum()))
