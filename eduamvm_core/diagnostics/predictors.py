"""Which columns predict a blank: groups of applicants in which a column is blank more often than chance explains."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from eduamvm_core.base.arrays import Bools, Floats
from eduamvm_core.base.messages import Message, msg
from eduamvm_core.base.progress import Progress
from eduamvm_core.base.status import Status
from eduamvm_core.diagnostics.patterns import cells_in
from eduamvm_core.profiling.profile import ColumnProfile, Profile

CLEAR = 0.05
_FEWEST = 5  # blanks in a column, and applicants in a group
_MOST_LEVELS = 12
_PREDICTORS_A_COLUMN = 3


@dataclass(frozen=True)
class Predictor:
    """A group of applicants in which a column is blank more often than elsewhere."""

    column: int  # whose blanks are predicted
    by: int
    group: Message  # such as "GPA is at most 3.1"
    share: float  # blank in the group
    share_elsewhere: float
    p: float  # Fisher's exact test, times the number of groups tried (Bonferroni)


def find_links(profile: Profile, progress: Progress) -> tuple[Predictor, ...] | None:
    """Find the groups that predict a blank, the clearest first. None if there was nothing to compare."""
    from scipy.stats import hypergeom

    targets = [j for j, column in enumerate(profile.columns) if column.count(Status.BLANK) >= _FEWEST]
    if not targets or not profile.usable:
        return None
    blank, known = (cells_in(profile, targets, state).astype(np.float32) for state in (Status.BLANK, Status.KNOWN))
    asked, tried = blank + known, 0
    leads: list[tuple[float, int, int, Message, Floats]] = []
    for by in progress.over(profile.usable, msg("Looking for what predicts a blank")):
        if not (groups := list(_groups(profile.columns[by]))):
            continue
        members = np.array([~np.isnan(profile.columns[by].values), *(rows for _, rows in groups)], np.float32)
        sizes, blanks = (members @ asked).astype(float), (members @ blank).astype(float)
        counts = np.array(np.broadcast_arrays(sizes[0], blanks[0], sizes[1:], blanks[1:]))
        excess = _excess(counts)
        tried += int(np.count_nonzero(excess > -np.inf))
        for t, g in enumerate(excess.argmax(axis=0).tolist()):
            if excess[g, t] > 1.5:  # anything less cannot be clear, and the exact test is slow
                leads.append((excess[g, t], targets[t], by, groups[g][0], counts[:, g, t]))

    links: dict[int, list[Predictor]] = {j: [] for j in targets}
    clear = []
    for _, column, by, group, counts in sorted(leads, key=lambda lead: -lead[0]):
        rows, all_blank, size, own_blank = map(int, counts)
        if len(links[column]) < _PREDICTORS_A_COLUMN:
            p = float(hypergeom.sf(own_blank - 1, rows, all_blank, size) * tried)
            links[column].append(
                Predictor(column, by, group, own_blank / size, (all_blank - own_blank) / (rows - size), p)
            )
            clear += links[column][-1:] if p < CLEAR else []
    return tuple(clear) if tried else None


def _excess(counts: Floats) -> Floats:
    """A group's blanks above its fair share, in standard deviations; -inf where there is too little to compare."""
    rows, all_blank, size, own_blank = counts
    enough = np.minimum.reduce([size, rows - size, all_blank, rows - all_blank]) >= _FEWEST
    rate = all_blank / np.maximum(rows, 1)
    variance = size * rate * (1 - rate) * (rows - size) / np.maximum(rows - 1, 1)
    return np.where(enough, (own_blank - size * rate) / np.sqrt(np.maximum(variance, 1e-12)), -np.inf)


def _groups(column: ColumnProfile) -> Iterator[tuple[Message, Bools]]:
    """Each common answer; or the numbers on either side of each quartile, or of each value if there are few."""
    values, show, name = column.values, column.reading.show, column.label
    known = values[~np.isnan(values)]
    if column.kind.has_levels:
        for level in np.argsort(-np.bincount(known.astype(int)), kind="stable")[:_MOST_LEVELS]:
            yield msg("{column} is {test}", column=name, test=show(level)), values == level
    elif len(known):
        cuts = np.unique(known)[:-1]
        if len(cuts) >= _MOST_LEVELS:
            cuts = np.unique(np.minimum(np.quantile(known, (0.25, 0.5, 0.75), method="lower"), cuts[-1]))
        for cut in cuts.tolist():
            yield msg("{column} is at most {value}", column=name, value=show(cut)), values <= cut
            yield msg("{column} is above {value}", column=name, value=show(cut)), values > cut
