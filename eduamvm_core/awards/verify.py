"""The list to verify: every cell that can still change an outcome, those that would settle the most places first."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple, overload

import numpy as np

from eduamvm_core.awards.allocation import OUT
from eduamvm_core.awards.draws import CELLS_AT_ONCE
from eduamvm_core.awards.ordering import sorted_by
from eduamvm_core.awards.ranking import Ranking, Verdict, alike_for_twins
from eduamvm_core.awards.simulation import AwardSimulation
from eduamvm_core.awards.tipping import Tipping, Tippings, tippings, usual_bar
from eduamvm_core.base.arrays import Bools, Floats, Ints
from eduamvm_core.base.messages import msg
from eduamvm_core.base.progress import SILENT, Progress, chunks
from eduamvm_core.base.status import Status

_PAIRINGS = 3
# How often a blank is taken to hide something worse than any draw, as when those below a minimum leave it empty. It
# puts a place that rests on such a cell after the real toss-ups, and before the long shots.
_WORSE_THAN_DRAWN = 0.15
_FINDING = msg("Finding what to verify")


@dataclass(frozen=True)
class Request:
    """One cell to ask for."""

    row: int  # of the table
    column: int
    decides: int  # the policy's column: the same one, or a formula that reads it
    status: Status  # of the cell that decides
    usefulness: float  # about the chance that asking for it changes the applicant's outcome
    tipping: Tipping | None  # of the cell that decides; None if that is a group or a tie, and no points


class _Cells(NamedTuple):
    """An entry in each array for each request."""

    rows: Ints
    columns: Ints
    decides: Ints
    statuses: Ints
    usefulness: Floats
    places: Ints  # among the tippings of the column that decides

    def at(self, chosen: slice | Ints) -> "_Cells":
        return _Cells._make(part[chosen] for part in self)


@dataclass(frozen=True, eq=False)
class Requests(Sequence[Request]):
    """Requests in order, kept in arrays, since a million applicants have hundreds of thousands."""

    _cells: _Cells
    turns: Ints  # how many other applicants are on the list before this one first is
    _tippings: dict[int, Tippings]

    def __len__(self) -> int:
        return len(self.turns)

    @overload
    def __getitem__(self, at: int) -> Request: ...
    @overload
    def __getitem__(self, at: slice | Ints) -> "Requests": ...
    def __getitem__(self, at: int | slice | Ints) -> "Request | Requests":
        if isinstance(at, slice | np.ndarray):
            return Requests(self._cells.at(at), self.turns[at], self._tippings)
        row, column, decides, status, usefulness, place = (part.item(at) for part in self._cells)
        tipping = self._tippings[decides][int(place)] if decides in self._tippings else None  # type: ignore[index]
        return Request(int(row), int(column), int(decides), Status(int(status)), usefulness, tipping)

    @property
    def rows(self) -> Ints:
        return self._cells.rows

    @property
    def columns(self) -> Ints:
        return self._cells.columns

    @property
    def applicants(self) -> int:
        return int(self.turns.max(initial=-1)) + 1


def cells_to_verify(simulation: AwardSimulation, ranking: Ranking, progress: Progress = SILENT) -> Requests:
    """List every open cell of the undecided applicants: the incomplete first, and the long shots last."""
    rules, draws = simulation.rules, simulation.draws
    at_most = 2 * ranking.chance * (1 - ranking.chance)
    open_cells, found = simulation.scores.ties.open_cells | simulation.scores.open_cells, {}
    parts: list[_Cells] = []
    for done, (j, own) in enumerate(open_cells.items()):
        rows = draws.columns[j].rows
        rows = rows[(own & ranking.undecided)[rows]]
        places: Ints = np.zeros(len(rows), int)
        usefulness: Floats
        if j not in rules.columns:
            usefulness = at_most[rows] * simulation.allocation.on_the_cut_off[rows]
        elif j == rules.group_by:
            usefulness = np.maximum(at_most[rows], _WORSE_THAN_DRAWN * ranking.chance[rows])
        else:
            share = progress.part(0, 0.9).part(done / len(open_cells), (done + 1) / len(open_cells))
            usefulness, places, found[j] = _scored(simulation, j, rows, share)
        usefulness, column = alike_for_twins(usefulness, draws.twin[rows]), np.full(len(rows), j)
        parts += _askable(
            simulation, j, _Cells(rows, column, column, draws.columns[j].status[rows], usefulness, places)
        )

    cells = _Cells._make(map(np.concatenate, zip(*parts, strict=True)))
    cells = cells._replace(usefulness=_with_whole_applicants(cells, at_most))
    verdicts = ranking.verdict[cells.rows]
    urgent = (cells.statuses > Status.ESTIMATED) & ranking.incomplete[cells.rows] & (verdicts != Verdict.IN)
    by_name = np.argsort(np.argsort([column.name for column in rules.profile.columns]))
    keys = [~urgent, ~is_pressing(verdicts), -cells.usefulness, ranking.rank[cells.rows], by_name[cells.columns]]
    cells = cells.at(sorted_by(keys, progress.part(0.9, 1), _FINDING))
    # A cell that two columns need is asked for once.
    cells = cells.at(np.sort(np.unique(cells.rows * len(by_name) + cells.columns, return_index=True)[1]))
    _, first, applicant = np.unique(cells.rows, return_index=True, return_inverse=True)
    return Requests(cells, np.argsort(np.argsort(first))[applicant], found)


def is_pressing(verdicts: Ints) -> Bools:
    """Return which verdicts are open. An applicant who is in or out is only a long shot."""
    return ~np.isin(verdicts, (Verdict.IN, Verdict.OUT))


def first_applicants(requests: Requests, count: int) -> Requests:
    """Return all that is wanted from the first so many applicants, so that nobody is asked twice."""
    return requests[np.argsort(requests.turns, kind="stable")[: np.count_nonzero(requests.turns < count)]]


def _with_whole_applicants(cells: _Cells, doubts: Floats) -> Floats:
    """Whoever is asked gives all their cells, so their most useful one counts for all the doubt about their place."""
    most = np.zeros(len(doubts))
    np.maximum.at(most, cells.rows, cells.usefulness)
    leads = cells.usefulness == most[cells.rows]
    return np.asarray(np.maximum(cells.usefulness, leads * doubts[cells.rows]))


def _askable(simulation: AwardSimulation, j: int, cells: _Cells) -> Iterator[_Cells]:
    """A formula's result cannot be answered, so the cells that it lacks are asked for in its place."""
    column = simulation.draws.columns[j].cells
    calculated = column.is_calculated[cells.rows]
    yield cells.at(np.flatnonzero(~calculated))
    for k, missing in column.missing_inputs.items():
        own = cells.at(np.flatnonzero(calculated & missing[cells.rows]))
        yield own._replace(columns=np.full(len(own.rows), k))


def _scored(simulation: AwardSimulation, j: int, rows: Ints, progress: Progress) -> tuple[Floats, Ints, Tippings]:
    """Each cell's usefulness, and its place among the tippings, which twins share."""
    usefulness, bar, certain = np.zeros(len(rows)), np.empty(len(rows)), np.empty(len(rows), bool)
    worth = simulation.scores.worth[j]
    worst = np.where(worth.surely_passes[rows], worth.lowest[rows], OUT)
    for some in chunks(len(rows), simulation.draws.count, progress, _FINDING, cells=CELLS_AT_ONCE):
        offered, needed = simulation.offered_and_needed(j, rows[some])
        wins = offered > needed
        flips = [(wins != (np.roll(offered, shift + 1, axis=1) > needed)).mean(axis=1) for shift in range(_PAIRINGS)]
        at_stake = (wins & (worst[some, None] <= needed)).mean(axis=1)
        usefulness[some] = np.maximum(np.mean(flips, axis=0), _WORSE_THAN_DRAWN * at_stake)
        bar[some], certain[some] = usual_bar(needed)
    _, first, family = np.unique(simulation.draws.twin[rows], return_index=True, return_inverse=True)
    return usefulness, family, tippings(simulation.rules.columns[j], bar[first], certain[first])
