"""Who is left to compete for one fund, after the rulings and the funds before it."""

from dataclasses import dataclass

import numpy as np

from eduamvm_core.awards.allocation import Winners
from eduamvm_core.base.arrays import Bools, Ints


@dataclass(frozen=True, eq=False)
class Field:
    """Arrays have an entry for each of the table's rows."""

    group: Ints  # the likeliest, where it is not known
    chosen: Bools  # by the committee, for this fund
    excused: Bools  # does not compete: there is a ruling, or an earlier fund's award is theirs whatever is answered
    taken: tuple[Winners, ...]  # who gets an earlier fund's award in each draw
    on_the_list: Bools  # has an earlier fund's award as the list stands
    at_deadline: Bools  # has one at the deadline
    may_be_taken: Bools  # could get one, however unlikely
    questioned: Bools  # whether they get one turns on an open question

    def awards_left(self, places: Ints) -> Ints:
        """Return each group's awards less the committee's choices."""
        return np.asarray(np.maximum(places - np.bincount(self.group[self.chosen], minlength=len(places)), 0))
