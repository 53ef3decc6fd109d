"""The applicants as a policy's columns see them, with plausible values for whatever is not known.

Drawing is the slow part, so one set of draws serves every policy on the same columns.
"""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import islice

import numpy as np

from eduamvm_core.awards.calculated import find_stale_results
from eduamvm_core.awards.cells import ColumnCells, calculated_cells, column_cells, with_disputes
from eduamvm_core.awards.columns import find_column
from eduamvm_core.awards.lot import lot_columns
from eduamvm_core.awards.open_questions import held_back_rivals
from eduamvm_core.awards.ordering import sorted_by
from eduamvm_core.awards.people import counted_rows
from eduamvm_core.base.arrays import Bools, Floats, Ints
from eduamvm_core.base.formula import Formula
from eduamvm_core.base.messages import msg
from eduamvm_core.base.progress import SILENT, Progress, chunks
from eduamvm_core.base.status import Status
from eduamvm_core.base.table import Column, Mark, Table
from eduamvm_core.calculation.evaluation import evaluate, input_column, pieces
from eduamvm_core.imputation.answer_checks import AnswerCheck
from eduamvm_core.imputation.draws import plausible_values
from eduamvm_core.imputation.duplicate_rows import fingerprints
from eduamvm_core.imputation.fills import Fills
from eduamvm_core.profiling.profile import ColumnProfile, Profile
from eduamvm_core.sheets.source import Source

ALL = slice(None)  # of the draws
CELLS_AT_ONCE = 1_000_000  # applicants times draws that are worked on together
_DRAWING = msg("Drawing plausible values")
_MOST_DRAWS, _FEWEST_DRAWS = 1000, 200
_CELLS = 10_000_000  # applicants times draws
_STRIDE = 7919  # a prime, which shuffles the draws
_LARGEST = 1e38  # that a draw can hold
_PROPOSAL_DOUBTED = 5  # a suspect cell has its proposed reading in all but one draw in so many
_NONE_TRIED = 5  # numbers that may mean none are all 0 in one draw of so many, which keeps open the places at stake


@dataclass(frozen=True, eq=False)
class ColumnDraws:
    """One column. A cell that was not filled is drawn too, so that others' chances allow for it."""

    cells: ColumnCells
    rows: Ints  # whose values are drawn
    # (rows, draws). Counted in steps of the column's precision, seven digits stay exact in half the memory.
    steps: Floats
    decimals: int

    @property
    def status(self) -> Ints:
        return self.cells.status

    @property
    def best(self) -> Floats:
        return self.cells.best

    @cached_property
    def place(self) -> Ints:
        """For each of the table's rows, where it is in `rows`, or -1."""
        place = np.full(len(self.best), -1, np.int32)
        place[self.rows] = np.arange(len(self.rows))
        return place

    def drawn(self, rows: Ints, which: slice = ALL) -> Floats:
        """Return a value for each row and draw, for rows whose values are drawn."""
        return _shifted(self.steps[self.place[rows], which], -self.decimals)

    def over(self, rows: Ints, which: slice = ALL) -> Floats:
        """Return a value for each row and draw, for any rows."""
        own = np.flatnonzero(self.place[rows] >= 0)
        drawn = self.drawn(rows[own], which)
        values = np.repeat(self.best[rows, None], drawn.shape[1], axis=1)
        values[own] = drawn
        return values

    def lines(self, rows: Ints) -> Floats:
        """Return a value for each row and draw, or just one for each row where none of them is drawn."""
        return self.over(rows) if (self.place[rows] >= 0).any() else self.best[rows, None]

    def at(self, rows: Ints, which: Ints) -> Floats:
        """Return each row's value in one draw. The two are broadcast together."""
        place, which = np.broadcast_arrays(self.place[rows], which)
        drawn = _shifted(self.steps[place, which], -self.decimals) if len(self.rows) else 0
        return np.where(place < 0, self.best[rows], drawn)

    def moved(self, change: float, low: float, high: float) -> "ColumnDraws":
        """Return the column with every draw moved by a share of its size, but not past the limits."""
        steps = np.abs(self.steps)
        steps *= change
        steps += self.steps
        return replace(self, steps=steps.clip(*_shifted(np.array([low, high]), self.decimals), out=steps))


@dataclass(frozen=True, eq=False)
class Draws:
    """All that a ranking needs to know of the applicants."""

    columns: dict[int, ColumnDraws]  # by the table's column
    count: int
    twin: Ints  # for each row, the first one that nothing tells it from
    counted: Ints  # for each row, the one under which its person competes; NOBODY if it is left out
    rivals: int  # how many rows are held back that could take a place
    lot_columns: tuple[Column, ...]  # what a lot goes by
    answered: int  # how many applicants have a verified cell
    checks: dict[int, AnswerCheck]  # how the estimates of these columns fared against the answers

    @cached_property
    def absent(self) -> Bools:
        """The rows that do not compete: left out, or a person's other entry."""
        return np.asarray(self.counted != np.arange(len(self.counted)))

    def without_draws(self) -> "Draws":
        """Return all that a list or a table of figures needs, which is a small part of the whole."""
        return replace(
            self, columns={j: replace(own, steps=own.steps[:, :0].copy()) for j, own in self.columns.items()}
        )


def draw_applicants(
    source: Source,
    table: Table,
    profile: Profile,
    fills: Fills,
    names: Iterable[str],
    seed: int,
    progress: Progress = SILENT,
) -> Draws:
    """Draw plausible values for every cell of the named columns that is not known."""
    named = sorted({find_column(profile, name) for name in names})
    formulas = {j: formula for j in named if (formula := profile.columns[j].formula)}
    plain = {*named, *(k for formula in formulas.values() for k in formula.inputs)} - formulas.keys()
    columns, profile = sorted(plain, key=lambda j: profile.columns[j].name), _as_read_by(profile, formulas.values())
    count = int(np.clip(_CELLS // len(table), _FEWEST_DRAWS, _MOST_DRAWS))
    stale = find_stale_results(source, table, profile, fills, columns, progress.part(0, 0.02))
    cells = {j: column_cells(table, profile, fills, j, stale[j]) for j in columns}
    counted = counted_rows(profile, [own.status for own in cells.values()] or [profile.columns[0].states])
    cells = {j: with_disputes(own, counted) for j, own in cells.items()}
    results = {j: calculated_cells(profile, j, cells) for j in formulas}
    keys = [key for j, own in (cells | results).items() for key in _telling_apart(profile.columns[j], own)]
    keys += [np.nan_to_num(own) for formula in formulas.values() for own in formula.by_row]
    order, twin = _arrange(profile, fills, keys[::-1], progress.part(0.02, 0.08))

    random, drawn = np.random.default_rng([seed, 1]), {}
    for done, (j, own) in enumerate(cells.items()):
        share = progress.part(0.08, 0.1).part(done / len(cells), (done + 1) / len(cells))
        share.report(0, _DRAWING)
        filled, unfilled = order[own.status[order] == Status.ESTIMATED], order[own.status[order] > Status.ESTIMATED]
        rows, column = np.concatenate([filled, unfilled]), profile.columns[j]
        decimals = 0 if column.reading.levels else column.reading.decimals
        drawn[j] = ColumnDraws(own, rows, np.empty((len(rows), count), np.float32), decimals)
        _draw_unfilled(column, drawn[j], len(filled), random, share)

    if estimated := [j for j in columns if j in fills.estimated]:
        position = np.argsort(fills.row_order)
        turns = {j: np.argsort(position[fills.estimated[j].rows]) for j in estimated}
        turns = {j: own[cells[j].status[fills.estimated[j].rows[own]] == Status.ESTIMATED] for j, own in turns.items()}
        each = plausible_values(profile, fills, seed, estimated, progress.part(0.1, 0.2))
        for d, draw in enumerate(islice(each, count)):
            progress.report(0.2 + 0.8 * d / count, _DRAWING)
            for j, values in draw.items():
                drawn[j].steps[: len(turns[j]), d] = _shifted(values[turns[j]], drawn[j].decimals)
    for j, own in progress.cancel_only().over(list(results.items()), _DRAWING):
        drawn[j] = calculated_draws(profile.columns[j], own, order[own.status[order] >= Status.ESTIMATED], drawn, count)
    checks = {j: check for j, check in fills.checks.items() if j in drawn}
    rivals = held_back_rivals(table, profile)
    return Draws(drawn, count, twin, counted, rivals, lot_columns(table, profile), _answered(table), checks)


def calculated_draws(
    column: ColumnProfile, cells: ColumnCells, rows: Ints, inputs: Mapping[int, ColumnDraws], count: int
) -> ColumnDraws:
    """Work out a column's formula in each draw of its inputs.

    Where that gives no value, as after a division by zero, the known results at large stand in.
    """
    formula, decimals = column.formula, 0 if column.reading.levels else column.reading.decimals
    assert formula
    known = np.sort(column.values[~np.isnan(column.values)])
    at_large = known[np.arange(count) * _STRIDE % count * len(known) // count]
    steps = np.empty((len(rows), count), np.float32)
    for some in pieces(np.arange(len(rows)), count):
        values = evaluate(formula, {k: inputs[k].lines(rows[some]) for k in formula.inputs}, rows[some])
        steps[some] = _shifted(np.where(np.isnan(values), at_large, values), decimals).clip(-_LARGEST, _LARGEST)
    return ColumnDraws(cells, rows, steps, decimals)


def _as_read_by(profile: Profile, formulas: Iterable[Formula]) -> Profile:
    read = {k: input_column(profile, formula, k) for formula in formulas for k in formula.own_values}
    return replace(profile, columns=tuple(read.get(j, own) for j, own in enumerate(profile.columns)))


def _draw_unfilled(
    column: ColumnProfile, draws: ColumnDraws, first: int, random: np.random.Generator, progress: Progress
) -> None:
    """Fill the draws from row `first` on: from what the cell itself suggests, or else from the known cells at large."""
    known = draws.best[draws.status < Status.ESTIMATED]
    if not len(known):  # every formula read a gap
        known = column.values[~np.isnan(column.values)]
    known, rest, count = _shifted(np.sort(known), draws.decimals), draws.steps[first:], draws.steps.shape[1]
    for some in chunks(len(rest), count, progress, _DRAWING, cells=CELLS_AT_ONCE):
        rest[some] = random.choice(known, rest[some].shape)

    proposed = _shifted(_proposals(column)[draws.rows[first:], None], draws.decimals)
    np.copyto(rest, proposed, where=~np.isnan(proposed) & (np.arange(count) % _PROPOSAL_DOUBTED > 0), casting="unsafe")
    if not column.reading.levels:
        rest[draws.cells.maybe_none[draws.rows[first:]], ::_NONE_TRIED] = 0
    for narrowed in draws.cells.narrowed:
        order = np.argsort(draws.place[narrowed.rows])
        places, candidates = draws.place[narrowed.rows[order]], _shifted(narrowed.candidates[order], draws.decimals)
        if draws.status[narrowed.rows[0]] == Status.DISPUTED:
            picks = random.integers(candidates.shape[1], size=(len(places), count))
            draws.steps[places] = np.take_along_axis(candidates, picks, axis=1)
        else:
            within = np.clip(known[[0, -1]], candidates[:, :1], candidates[:, 1:])
            low, high = np.where(np.isfinite(candidates), candidates, within).T[:, :, None]
            draws.steps[places] = random.uniform(low, high, (len(places), count))


def _proposals(column: ColumnProfile) -> Floats:
    proposed = np.full(len(column.values), np.nan)
    proposed[list(column.suspects)] = [suspect.proposed for suspect in column.suspects.values()]
    return proposed


def _answered(table: Table) -> int:
    verified = np.zeros(len(table), bool)
    for column in table.columns:
        verified |= column.marks & Mark.VERIFIED.value > 0
    return int(verified.sum())


def _shifted(values: Floats, digits: int) -> Floats:
    """Times a power of ten. Dividing by 100 gives exactly the number that was typed; multiplying by 0.01 does not."""
    scale = np.multiply if digits > 0 else np.divide
    return np.asarray(scale(values, 10.0 ** abs(digits), dtype=float))


def _telling_apart(column: ColumnProfile, cells: ColumnCells) -> list[Floats | Ints]:
    """Keys in which two rows agree only if their cells are worth the same and are drawn alike."""
    keys: list[Floats | Ints] = [cells.status, np.nan_to_num(cells.best), cells.maybe_none.view(np.uint8)]
    if column.suspects:
        keys.append(np.nan_to_num(_proposals(column)))
    for narrowed in cells.narrowed:
        ends = np.zeros((narrowed.candidates.shape[1], len(cells.best)))
        ends[:, narrowed.rows] = narrowed.candidates.T
        keys += list(ends)
    return keys


def _arrange(profile: Profile, fills: Fills, own: list[Floats | Ints], progress: Progress) -> tuple[Ints, Ints]:
    """An order of the rows that does not depend on the sheet's, and each row's twin.

    The engine leaves rows that it cannot tell apart in the sheet's order, but the policy's `own` cells may part them.
    """
    progress.report(0, _DRAWING)
    seen = np.array([np.zeros(len(profile)), *(profile.columns[j].values for j in fills.columns)], np.float32)
    prints = fingerprints(seen.T)[fills.row_order]
    alike = np.empty(len(profile), int)
    alike[fills.row_order] = np.cumsum(np.append(True, prints[1:] != prints[:-1]))
    keys = [alike, *own]
    order = sorted_by(keys, progress, _DRAWING)
    starts = np.append(True, np.any([key[order][1:] != key[order][:-1] for key in keys], axis=0))
    twin = np.empty(len(order), int)
    twin[order] = order[starts][np.cumsum(starts) - 1]
    return order, twin
