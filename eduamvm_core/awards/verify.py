"""The list to verify: every cell that can still change an outcome, those that would settle the most places first."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple, overload

import numpy as np

from eduamvm_core.awards.allocation import OUT
from eduamvm_core.awards.draws import CELLS_AT_ONCE
from eduamvm_core.awards.funds import Contest
from eduamvm_core.awards.ordering import sorted_by
from eduamvm_core.awards.ranking import Ranking, Verdict, alike_for_twins
from eduamvm_core.awards.simulation import AwardSimulation
from eduamvm_core.awards.through_formulas import FormulaInput, reaching_inputs
from eduamvm_core.awards.tipping import Tipping, Tippings, tippings, usual_bar
from eduamvm_core.base.arrays import Bools, Floats, Ints
from eduamvm_core.base.messages import msg
from eduamvm_core.base.progress import SILENT, Progress, chunks
from eduamvm_core.base.status import Status

_PAIRINGS = 3
_NO_TIPPING = -1
# How often a blank is taken to hide something worse than any draw, as when those below a minimum leave it empty. It
# puts a place that rests on such a cell after the real toss-ups, and before the long shots.
_WORSE_THAN_DRAWN = 0.15
_FINDING = msg("Finding what to verify")


@dataclass(frozen=True)
class Request:
    """One cell to ask for."""

    row: int  # of the table
    column: int
    decides: int  # the policy's column: the same one, or a group, a tie-break or a stored result that reads it
    status: Status  # of the cell that decides
    usefulness: float  # about the chance that asking for it changes the applicant's outcome
    tipping: Tipping | None  # of the cell that decides; None if that is a group, a tie, a date or free text
    fund: int = 0  # whose award the tipping is about


class _Cells(NamedTuple):
    """An entry in each array for each request."""

    rows: Ints
    columns: Ints
    decides: Ints
    statuses: Ints
    usefulness: Floats
    places: Ints  # among the tippings of the column that decides
    funds: Ints

    def at(self, chosen: slice | Ints) -> "_Cells":
        return _Cells._make(part[chosen] for part in self)


@dataclass(frozen=True, eq=False)
class Requests(Sequence[Request]):
    """Requests in order, kept in arrays, since a million applicants have hundreds of thousands."""

    _cells: _Cells
    turns: Ints  # how many other applicants are on the list before this one first is
    _tippings: list[dict[int, Tippings]]  # by fund and column

    def __len__(self) -> int:
        return len(self.turns)

    @overload
    def __getitem__(self, at: int) -> Request: ...
    @overload
    def __getitem__(self, at: slice | Ints) -> "Requests": ...
    def __getitem__(self, at: int | slice | Ints) -> "Request | Requests":
        if isinstance(at, slice | np.ndarray):
            return Requests(self._cells.at(at), self.turns[at], self._tippings)
        row, column, decides, status, usefulness, place, fund = (part.item(at) for part in self._cells)
        tipping = self._tippings[fund][decides][int(place)] if place != _NO_TIPPING else None  # type: ignore[index]
        return Request(int(row), int(column), int(decides), Status(int(status)), usefulness, tipping, int(fund))

    @property
    def rows(self) -> Ints:
        return self._cells.rows

    @property
    def columns(self) -> Ints:
        return self._cells.columns

    @property
    def applicants(self) -> int:
        return int(self.turns.max(initial=-1)) + 1


def _fund_cells(
    simulation: AwardSimulation, ranking: Ranking, progress: Progress
) -> tuple[_Cells, dict[int, Tippings]]:
    rules, draws = simulation.rules, simulation.draws
    parts, found = _scored_cells(simulation, ranking.undecided, progress)
    at_most = 2 * ranking.chance * (1 - ranking.chance)
    for j, own in (simulation.scores.ties.open_cells | simulation.scores.open_cells).items():
        rows = draws.columns[j].rows
        rows = rows[(own & ranking.undecided)[rows]]
        if j == rules.group_by:
            parts += _askable(simulation, j, rows, np.maximum(at_most[rows], _WORSE_THAN_DRAWN * ranking.chance[rows]))
        elif j not in rules.columns:
            parts += _askable(simulation, j, rows, at_most[rows] * simulation.allocation.on_the_cut_off[rows])

    cells = _Cells._make(map(np.concatenate, zip(*parts, strict=True)))
    return cells._replace(usefulness=_with_whole_applicants(cells, at_most)), found


def _of_one_fund_each(cells: _Cells, ranking: Ranking, columns: int) -> _Cells:
    """A cell that several funds need speaks of the award that the applicant holds, or else of the one most at stake."""
    holds = np.array([fund.placed for fund in ranking.funds])[cells.funds, cells.rows]
    cells = cells.at(np.lexsort([-cells.usefulness, ~holds]))
    _, first, cell = np.unique(cells.rows * columns + cells.columns, return_index=True, return_inverse=True)
    most = np.zeros(len(first))
    np.maximum.at(most, cell, cells.usefulness)
    return cells._replace(usefulness=most[cell]).at(np.flatnonzero(cells.funds == cells.funds[first][cell]))


def cells_to_verify(contests: Sequence[Contest], ranking: Ranking, progress: Progress = SILENT) -> Requests:
    """List every open cell of the undecided applicants: the incomplete first, and the long shots last."""
    rules, parts, found = contests[0][0].rules, [], []
    for f, contest in enumerate(contests):
        cells, own = _fund_cells(*contest, progress.part(0, 0.9).part(f / len(contests), (f + 1) / len(contests)))
        parts.append(cells._replace(funds=cells.funds + f))
        found.append(own)
    cells = _Cells._make(map(np.concatenate, zip(*parts, strict=True)))
    if len(contests) > 1:
        cells = _of_one_fund_each(cells, ranking, len(rules.profile.columns))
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


def _scored_cells(
    simulation: AwardSimulation, among: Bools, progress: Progress
) -> tuple[list[_Cells], dict[int, Tippings]]:
    """The open cells that give points or eligibility, themselves or through formulas, and their tippings by column."""
    rules, draws, through = simulation.rules, simulation.draws, reaching_inputs(simulation)
    wanted = {j: own for j, own in simulation.scores.open_cells.items() if j != rules.group_by}
    # A calculated cell is asked for only where it is blank, as a panel's score is for someone whom nobody read.
    wanted = {
        j: own & ~(draws.columns[j].cells.is_calculated & bool(rules.columns[j].column.formula))
        for j, own in wanted.items()
    }
    wanted |= {k: own.wanted for k, own in through.items()}
    parts, found = list[_Cells](), {}
    for done, (j, own) in enumerate(wanted.items()):
        rows = draws.columns[j].rows
        rows, reach = rows[(own & among)[rows]], through.get(j)
        share = progress.part(done / len(wanted), (done + 1) / len(wanted))
        usefulness, bar, certain = _scored(simulation, j, reach, rows, share)
        _, first, family = np.unique(draws.twin[rows], return_index=True, return_inverse=True)  # twins share a tipping
        if not reach:
            found[j] = tippings(rules.columns[j], bar[first], certain[first])
        elif len(rows) and reach.has_tippings:
            found[j] = reach.tippings(rows[first], bar[first], certain[first])
        parts += _askable(simulation, j, rows, usefulness, family if j in found else None)
    return parts, found


def _askable(
    simulation: AwardSimulation, j: int, rows: Ints, usefulness: Floats, places: Ints | None = None
) -> Iterator[_Cells]:
    """A formula's result cannot be answered, so the cells that it lacks are asked for in its place."""
    draws, own_column = simulation.draws, np.full(len(rows), j)
    column, usefulness = draws.columns[j].cells, alike_for_twins(usefulness, draws.twin[rows])
    places = np.full(len(rows), _NO_TIPPING) if places is None else places
    cells = _Cells(rows, own_column, own_column, column.status[rows], usefulness, places, np.zeros(len(rows), int))
    calculated = column.is_calculated[rows]
    yield cells.at(np.flatnonzero(~calculated))
    for k, missing in column.missing_inputs.items():
        own = cells.at(np.flatnonzero(calculated & missing[rows]))
        statuses = draws.columns[k].status[own.rows] if simulation.rules.profile.columns[j].formula else own.statuses
        yield own._replace(columns=np.full(len(own.rows), k), statuses=statuses)


def _scored(
    simulation: AwardSimulation, j: int, reach: FormulaInput | None, rows: Ints, progress: Progress
) -> tuple[Floats, Floats, Bools]:
    """Each cell's usefulness, the points that it usually has to exceed, and whether it always has to."""
    usefulness, bar, certain = np.zeros(len(rows)), np.empty(len(rows)), np.empty(len(rows), bool)
    scores, moving, worst = simulation.scores, reach.moving if reach else [j], np.zeros(len(rows))
    for k in moving:
        least = np.where(scores.worth[k].surely_passes[rows], scores.worth[k].lowest[rows], OUT)
        worst += np.where(scores.open_cells[k][rows], least, 0)
    for some in chunks(len(rows), simulation.draws.count, progress, _FINDING, cells=CELLS_AT_ONCE):
        offered, needed = simulation.offered_and_needed(moving, rows[some])
        wins = offered > needed
        rolled = (np.roll(offered, shift + 1, axis=1) for shift in range(_PAIRINGS))
        otherwise = [reach.offered_otherwise(rows[some])] if reach else rolled
        flips = [(wins != (other > needed)).mean(axis=1) for other in otherwise]
        at_stake = (wins & (worst[some, None] <= needed)).mean(axis=1)
        usefulness[some] = np.maximum(np.mean(flips, axis=0), _WORSE_THAN_DRAWN * at_stake)
        bar[some], certain[some] = usual_bar(needed)
    return usefulness, bar, certain & (scores.share_taken[rows] == 0)
