"""The cells whose true values would settle the most places."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import overload

import numpy as np

from eduamvm_core.awards.draws import CELLS_AT_ONCE
from eduamvm_core.awards.ordering import sorted_by
from eduamvm_core.awards.ranking import Ranking, Verdict, alike_for_twins
from eduamvm_core.awards.simulation import AwardSimulation
from eduamvm_core.awards.tipping import Tipping, Tippings, tippings, usual_bar
from eduamvm_core.base.arrays import Floats, Ints
from eduamvm_core.base.messages import msg
from eduamvm_core.base.progress import SILENT, Progress, chunks
from eduamvm_core.base.status import Status

_PAIRINGS = 3
_FINDING = msg("Finding what to verify")


@dataclass(frozen=True)
class Request:
    row: int  # of the table
    column: int
    status: Status
    usefulness: float  # the chance that two plausible values of this cell give the applicant different outcomes
    tipping: Tipping | None  # None for a cell that decides a group or a tie, and no points


@dataclass(frozen=True, eq=False)
class Requests(Sequence[Request]):
    """Kept in arrays, since a million applicants have hundreds of thousands."""

    rows: Ints
    columns: Ints
    statuses: Ints
    usefulness: Floats
    turns: Ints  # how many other applicants are on the list before this one first is
    places: Ints  # among its column's tippings
    tippings: dict[int, Tippings]

    def __len__(self) -> int:
        return len(self.rows)

    @overload
    def __getitem__(self, at: int) -> Request: ...
    @overload
    def __getitem__(self, at: slice | Ints) -> "Requests": ...
    def __getitem__(self, at: int | slice | Ints) -> "Request | Requests":
        if isinstance(at, slice | np.ndarray):
            arrays = self.rows[at], self.columns[at], self.statuses[at], self.usefulness[at], self.turns[at]
            return Requests(*arrays, self.places[at], self.tippings)
        j = int(self.columns[at])
        tipping = self.tippings[j][self.places[at]] if j in self.tippings else None
        return Request(int(self.rows[at]), j, Status(self.statuses[at]), float(self.usefulness[at]), tipping)

    @property
    def applicants(self) -> int:
        return int(self.turns.max(initial=-1)) + 1


def cells_to_verify(simulation: AwardSimulation, ranking: Ranking, progress: Progress = SILENT) -> Requests:
    """What makes an applicant incomplete comes first, and then the most useful."""
    rules, draws = simulation.rules, simulation.draws
    incomplete = ranking.verdict == Verdict.INCOMPLETE
    in_doubt = incomplete | ((ranking.chance > 0) & (ranking.chance < 1))
    at_most = 2 * ranking.chance * (1 - ranking.chance)
    deciding, found, parts = list(dict.fromkeys([*rules.columns, *dict(rules.tie_breaks)])), {}, []
    for done, j in enumerate(deciding):
        rows = draws.columns[j].rows
        rows = rows[(simulation.scores.open_cells[j] & in_doubt)[rows]] if j in rules.columns else rows
        places: Ints = np.zeros(len(rows), int)
        if j not in rules.columns:
            usefulness = at_most[rows] * simulation.allocation.tied[rows]
        elif j == rules.group_by:
            usefulness = at_most[rows]
        else:
            share = progress.part(0, 0.9).part(done / len(deciding), (done + 1) / len(deciding))
            usefulness, places, found[j] = _scored(simulation, j, rows, share)
        usefulness, statuses = alike_for_twins(usefulness, draws.twin[rows]), draws.columns[j].status[rows]
        urgent = (statuses > Status.ESTIMATED) & incomplete[rows] & (j in rules.columns)
        wanted = urgent | (usefulness > 0)
        parts.append([own[wanted] for own in (rows, np.full(len(rows), j), statuses, usefulness, places, urgent)])

    rows, columns, statuses, usefulness, places, urgent = map(np.concatenate, zip(*parts, strict=True))
    by_name = np.argsort(np.argsort([column.name for column in rules.profile.columns]))
    order = sorted_by([~urgent, -usefulness, ranking.rank[rows], by_name[columns]], progress.part(0.9, 1), _FINDING)
    _, first, applicant = np.unique(rows[order], return_index=True, return_inverse=True)
    turns = np.argsort(np.argsort(first))[applicant]
    return Requests(rows[order], columns[order], statuses[order], usefulness[order], turns, places[order], found)


def first_applicants(requests: Requests, count: int) -> Requests:
    """All that is wanted from the first so many applicants, so that nobody is asked twice."""
    return requests[np.argsort(requests.turns, kind="stable")[: np.count_nonzero(requests.turns < count)]]


def _scored(simulation: AwardSimulation, j: int, rows: Ints, progress: Progress) -> tuple[Floats, Ints, Tippings]:
    """Each cell's usefulness, and its place among the tippings, which twins share."""
    usefulness, bar, certain = np.empty(len(rows)), np.empty(len(rows)), np.empty(len(rows), bool)
    for some in chunks(len(rows), simulation.draws.count, progress, _FINDING, cells=CELLS_AT_ONCE):
        offered, needed = simulation.offered_and_needed(j, rows[some])
        wins = offered > needed
        flips = [(wins != (np.roll(offered, shift + 1, axis=1) > needed)).mean(axis=1) for shift in range(_PAIRINGS)]
        usefulness[some] = np.mean(flips, axis=0)
        bar[some], certain[some] = usual_bar(needed)
    _, first, family = np.unique(simulation.draws.twin[rows], return_index=True, return_inverse=True)
    return usefulness, family, tippings(simulation.rules.columns[j], bar[first], certain[first])
