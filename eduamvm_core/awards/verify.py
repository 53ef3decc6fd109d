"""The cells whose true values would settle the most places."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import overload

import numpy as np

from eduamvm_core.arrays import Floats, Ints
from eduamvm_core.awards.contest import Contest
from eduamvm_core.awards.pacing import pieces, sorted_by
from eduamvm_core.awards.pool import Basis
from eduamvm_core.awards.ranking import Ranking, Verdict, alike_for_twins
from eduamvm_core.awards.tipping import Tipping, Tippings, tippings, usual_bar
from eduamvm_core.messages import msg
from eduamvm_core.progress import SILENT, Progress

_PAIRINGS = 3
_FINDING = msg("Finding what to verify")


@dataclass(frozen=True)
class Request:
    row: int  # of the table
    column: int
    basis: Basis
    usefulness: float  # the chance that two plausible values of this cell give the applicant different outcomes
    tipping: Tipping | None  # None for a cell that decides a group or a tie, and no points


@dataclass(frozen=True, eq=False)
class Requests(Sequence[Request]):
    """Kept in arrays, since a million applicants have hundreds of thousands."""

    rows: Ints
    columns: Ints
    bases: Ints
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
            arrays = self.rows[at], self.columns[at], self.bases[at], self.usefulness[at], self.turns[at]
            return Requests(*arrays, self.places[at], self.tippings)
        j = int(self.columns[at])
        tipping = self.tippings[j][self.places[at]] if j in self.tippings else None
        return Request(int(self.rows[at]), j, Basis(self.bases[at]), float(self.usefulness[at]), tipping)

    @property
    def applicants(self) -> int:
        return int(self.turns.max(initial=-1)) + 1


def cells_to_verify(contest: Contest, ranking: Ranking, progress: Progress = SILENT) -> Requests:
    """What makes an applicant incomplete comes first, and then the most useful."""
    rubric, pool = contest.rubric, contest.pool
    incomplete = ranking.verdict == Verdict.INCOMPLETE
    in_doubt = incomplete | ((ranking.chance > 0) & (ranking.chance < 1))
    at_most = 2 * ranking.chance * (1 - ranking.chance)
    deciding, found, parts = list(dict.fromkeys([*rubric.measures, *dict(rubric.tie_breaks)])), {}, []
    for done, j in enumerate(deciding):
        rows = pool.columns[j].rows
        rows = rows[(contest.open_cells[j] & in_doubt)[rows]] if j in rubric.measures else rows
        places: Ints = np.zeros(len(rows), int)
        if j not in rubric.measures:
            usefulness = at_most[rows] * contest.tied[rows]
        elif j == rubric.group_by:
            usefulness = at_most[rows]
        else:
            share = progress.part(0, 0.9).part(done / len(deciding), (done + 1) / len(deciding))
            usefulness, places, found[j] = _scored(contest, j, rows, share)
        usefulness, bases = alike_for_twins(usefulness, pool.twin[rows]), pool.columns[j].basis[rows]
        urgent = (bases > Basis.ESTIMATED) & incomplete[rows] & (j in rubric.measures)
        wanted = urgent | (usefulness > 0)
        parts.append([own[wanted] for own in (rows, np.full(len(rows), j), bases, usefulness, places, urgent)])

    rows, columns, bases, usefulness, places, urgent = map(np.concatenate, zip(*parts, strict=True))
    by_name = np.argsort(np.argsort([column.name for column in rubric.profile.columns]))
    order = sorted_by([~urgent, -usefulness, ranking.rank[rows], by_name[columns]], progress.part(0.9, 1), _FINDING)
    _, first, applicant = np.unique(rows[order], return_index=True, return_inverse=True)
    turns = np.argsort(np.argsort(first))[applicant]
    return Requests(rows[order], columns[order], bases[order], usefulness[order], turns, places[order], found)


def first_applicants(requests: Requests, count: int) -> Requests:
    """All that is wanted from the first so many applicants, so that nobody is asked twice."""
    return requests[np.argsort(requests.turns, kind="stable")[: np.count_nonzero(requests.turns < count)]]


def _scored(contest: Contest, j: int, rows: Ints, progress: Progress) -> tuple[Floats, Ints, Tippings]:
    """Each cell's usefulness, and its place among the tippings, which twins share."""
    usefulness, bar, certain = np.empty(len(rows)), np.empty(len(rows)), np.empty(len(rows), bool)
    for some in pieces(len(rows), contest.pool.draws, progress, _FINDING):
        offered, needed = contest.offered_and_needed(j, rows[some])
        wins = offered > needed
        flips = [(wins != (np.roll(offered, shift + 1, axis=1) > needed)).mean(axis=1) for shift in range(_PAIRINGS)]
        usefulness[some] = np.mean(flips, axis=0)
        bar[some], certain[some] = usual_bar(needed)
    _, first, family = np.unique(contest.pool.twin[rows], return_index=True, return_inverse=True)
    return usefulness, family, tippings(contest.rubric.measures[j], bar[first], certain[first])
