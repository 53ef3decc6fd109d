"""The keys that part applicants of equal score: the tie-breaks in turn, and then the lot. The higher key wins."""

import numpy as np

from eduamvm_core.awards.columns import amounts
from eduamvm_core.awards.draws import Draws
from eduamvm_core.awards.lot import tickets
from eduamvm_core.awards.scoring import ScoringRules
from eduamvm_core.base.arrays import Floats, Ints
from eduamvm_core.base.status import Status

LAST, FIRST = -np.inf, np.inf


class TieKeys:
    """A policy's tie keys for a table's rows. Someone to whom a tie-break does not apply comes last by it."""

    def __init__(self, draws: Draws, rules: ScoringRules) -> None:
        self._draws, self._rules = draws, rules
        self._lot = [] if rules.policy.lot is None else [tickets(rules.policy.lot, draws.lot_columns)]
        statuses = {j: draws.columns[j].status for j, _ in rules.tie_breaks}
        self.open_cells = {
            j: (own >= Status.ESTIMATED) & (own != Status.NOT_APPLICABLE) & ~draws.absent for j, own in statuses.items()
        }

    def drawn(self, rows: Ints, which: Ints, cautious: bool = False) -> list[Floats]:
        """Return the keys of rows in draws, broadcast together. If `cautious`, a cell that is unfilled comes last."""
        keys = []
        for j, better in self._rules.tie_breaks:
            column = self._draws.columns[j]
            last = column.status[rows] > Status.ESTIMATED if cautious else column.status[rows] == Status.NOT_APPLICABLE
            keys.append(np.where(last, LAST, self._key(j, better, column.at(rows, which))))
        return [*keys, *(lot[rows] for lot in self._lot)]

    def fixed(self, unknown: float, estimates_stand: bool = False) -> list[Floats]:
        """Return every row's keys, with each cell that is not known coming `FIRST` or `LAST`."""
        keys = []
        for j, better in self._rules.tie_breaks:
            column = self._draws.columns[j]
            usable = column.status < Status.ESTIMATED + estimates_stand
            others = np.where(self.open_cells[j], unknown, LAST)
            keys.append(np.where(usable, self._key(j, better, np.nan_to_num(column.best)), others))
        return [*keys, *self._lot]

    def _key(self, j: int, better: str, values: Floats) -> Floats:
        return amounts(self._rules.profile.columns[j], values) * (1 if better == "higher" else -1)
