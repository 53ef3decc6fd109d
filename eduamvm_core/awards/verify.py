"""The cells whose true values would settle the most places."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import repeat

import numpy as np

from eduamvm_core.arrays import Floats, Ints
from eduamvm_core.awards.contest import Contest
from eduamvm_core.awards.pool import Basis
from eduamvm_core.awards.ranking import Ranking, Verdict, alike_for_twins
from eduamvm_core.awards.tipping import Tipping, tippings

_PAIRINGS = 3


@dataclass(frozen=True)
class Request:
    row: int  # of the table
    column: int
    basis: Basis
    usefulness: float  # the chance that two plausible values of this cell give the applicant different outcomes
    tipping: Tipping | None  # None for a cell that decides a group or a tie, and no points


def cells_to_verify(contest: Contest, ranking: Ranking) -> tuple[Request, ...]:
    """What makes an applicant incomplete comes first, and then the most useful."""
    rubric, pool = contest.rubric, contest.pool
    incomplete = ranking.verdict == Verdict.INCOMPLETE
    in_doubt = incomplete | ((ranking.chance > 0) & (ranking.chance < 1))
    at_most = 2 * ranking.chance * (1 - ranking.chance)
    requests: list[Request] = []
    for j, part in contest.parts.items():
        cells = np.flatnonzero(in_doubt[part.rows])
        rows = part.rows[cells]
        if j == rubric.group_by:
            requests += _requests(contest, j, rows, at_most[rows])
        elif len(cells):
            requests += _scored(contest, j, cells)
    for j in {j for j, _ in rubric.tie_breaks} - contest.parts.keys():
        rows = pool.columns[j].rows
        requests += _requests(contest, j, rows, at_most[rows] * contest.tied[rows])

    def urgent(request: Request) -> bool:
        return request.basis > Basis.ESTIMATED and request.column in contest.parts and bool(incomplete[request.row])

    wanted = [request for request in requests if request.usefulness > 0 or urgent(request)]
    names, ranks = [column.name for column in rubric.profile.columns], ranking.rank.tolist()
    return tuple(sorted(wanted, key=lambda r: (not urgent(r), -r.usefulness, ranks[r.row], names[r.column])))


def first_applicants(requests: Sequence[Request], count: int) -> list[Request]:
    """All that is wanted from the first so many applicants, so that nobody is asked twice."""
    turn = {row: i for i, row in enumerate(dict.fromkeys(request.row for request in requests))}
    return sorted((request for request in requests if turn[request.row] < count), key=lambda r: turn[r.row])


def _scored(contest: Contest, j: int, cells: Ints) -> Iterator[Request]:
    part, needed = contest.parts[j], contest.needed(j, cells)
    rows, offered = part.rows[cells], np.where(part.passes[cells], part.points[cells], -np.inf)
    wins = offered > needed
    flips = [(wins != (np.roll(offered, shift + 1, axis=1) > needed)).mean(axis=1) for shift in range(_PAIRINGS)]
    _, first, family = np.unique(contest.pool.twin[rows], return_index=True, return_inverse=True)
    found = tippings(contest.rubric.measures[j], needed[first])
    return _requests(contest, j, rows, np.mean(flips, axis=0), [found[i] for i in family.tolist()])


def _requests(
    contest: Contest, j: int, rows: Ints, usefulness: Floats, found: Sequence[Tipping] | None = None
) -> Iterator[Request]:
    bases = map(Basis, contest.pool.columns[j].basis[rows].tolist())
    shared = alike_for_twins(usefulness, contest.pool.twin[rows]).tolist()
    return map(Request, rows.tolist(), repeat(j), bases, shared, found or repeat(None))
