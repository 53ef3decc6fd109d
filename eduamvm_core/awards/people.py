"""One person competes once: choose the row that counts, and find where their other rows dispute it."""

from collections.abc import Collection

import numpy as np

from eduamvm_core.base.arrays import Floats, Ints
from eduamvm_core.base.status import Status
from eduamvm_core.profiling.profile import Profile

NOBODY = -1


def counted_rows(profile: Profile, statuses: Collection[Ints]) -> Ints:
    """Return for each row the one under which its person competes, or `NOBODY` for one left out or held back.

    Of a person's rows it is the one with answers, then the most complete in the policy's columns, then the last.
    """
    counted = np.arange(len(profile))
    counted[profile.columns[0].states == Status.LEFT_OUT] = NOBODY
    rows = np.flatnonzero((np.bincount(profile.person)[profile.person] > 1) & (counted != NOBODY))
    answered = np.sum([own[rows] == Status.VERIFIED for own in statuses], axis=0)
    known = np.sum([own[rows] < Status.ESTIMATED for own in statuses], axis=0)
    rows = rows[np.lexsort([rows, known, answered, profile.person[rows]])]
    people = profile.person[rows]
    counted[rows] = rows[np.searchsorted(people, people, "right") - 1]
    return counted


def disputes(counted: Ints, status: Ints, values: Floats) -> tuple[Ints, Floats]:
    """Return the counted rows whose known cell another row of theirs contradicts, and a row of the values given.

    Neither is believed, so that sending the form twice never pays. A verified value ends the dispute.
    """
    facts = status < Status.ESTIMATED
    others = np.flatnonzero(facts & (counted != NOBODY) & facts[counted] & (values != values[counted]))
    others = others[status[counted[others]] != Status.VERIFIED]
    others = others[np.argsort(counted[others], kind="stable")]
    rows, first, place = np.unique(counted[others], return_index=True, return_inverse=True)
    turn = np.arange(len(others)) - first[place] + 1
    given = np.repeat(values[rows, None], turn.max(initial=1) + 1, axis=1)
    given[place, turn] = values[others]
    return rows, np.sort(given, axis=1)
