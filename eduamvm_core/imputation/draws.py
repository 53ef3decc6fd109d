"""Plausible values for the estimated cells.

Each cell is drawn from its own calibrated spread, and a Gaussian copula makes one applicant's blanks move
together as their columns do. Draws are as valid as fills: they keep to precision, range and relations.
Those who left a column blank may all differ from their estimates, so each set of draws has a common shift of its own.
"""

from collections.abc import Callable, Collection, Iterator
from typing import Any

import numpy as np

from eduamvm_core.base.arrays import Bools, Floats, Ints
from eduamvm_core.base.messages import msg
from eduamvm_core.base.progress import SILENT, Progress
from eduamvm_core.imputation.conditioning import correlations
from eduamvm_core.imputation.fills import Fills, LevelUncertainty, NumberUncertainty
from eduamvm_core.imputation.scores import ReshapedNumbers
from eduamvm_core.methods.normal import batches_of
from eduamvm_core.profiling.profile import Profile


def plausible_values(
    profile: Profile,
    fills: Fills,
    seed: int,
    columns: Collection[int] | None = None,
    progress: Progress = SILENT,
    *,
    doubt_untested: bool = True,
) -> Iterator[dict[int, Floats]]:
    """Yield endless draws: for the estimated ones among `columns`, a value for each of `Estimated.rows`.

    `progress` covers the work before the first. Without `doubt_untested`, a column that no answer has tested is
    taken to be missing at random, as a statistician's analysis of completed tables assumes.
    """
    from scipy.special import ndtr

    estimated = {j: fills.estimated[column] for j, column in enumerate(fills.columns) if column in fills.estimated}
    asked = {j for j in estimated if columns is None or fills.columns[j] in columns}
    drawn = sorted(_with_related(fills, asked) & estimated.keys())
    known = fills.facts(profile)
    doubts = {j: estimated[j].shift_doubt * (doubt_untested or fills.is_taught(fills.columns[j])) for j in drawn}

    # Only the rows with something to draw, in the engine's order, so that sorting the sheet changes no draw.
    wanted = np.zeros(len(known), bool)
    for j in drawn:
        wanted[estimated[j].rows] = True
    rows = fills.row_order[wanted[fills.row_order]]
    place = np.zeros(len(known), int)
    place[rows] = np.arange(len(rows))
    known, at = known[rows], {j: place[estimated[j].rows] for j in drawn}
    blank = np.isnan(known)
    mixing, noises = _mixing(fills.precision, blank, at, progress), np.count_nonzero(blank)
    known = np.asfortranarray(known)  # it is read and written a column at a time

    random, quantiles = np.random.default_rng(seed), {j: _quantiles(estimated[j].uncertainty) for j in drawn}
    shifting = np.random.default_rng([seed, 2])
    while True:
        noise = random.standard_normal(noises, np.float32)
        shifts = shifting.standard_normal(len(fills.columns)).tolist()
        raw = {j: quantiles[j](ndtr(mixing[j] @ noise + doubts[j] * shifts[j])) for j in drawn}
        numbers = {j: (at[j], raw[j]) for j in drawn if j in fills.constraints.limits}
        fills.constraints.settle(known, numbers, drawn=True)
        for j in numbers:
            raw[j], known[at[j], j] = known[at[j], j], np.nan
        yield {fills.columns[j]: raw[j] for j in asked}


def _with_related(fills: Fills, columns: set[int]) -> set[int]:
    related = columns.union(*(r.columns for r in fills.constraints.relations if columns.intersection(r.columns)))
    return columns if related == columns else _with_related(fills, related)


def _mixing(precision: Floats, blank: Bools, cells: dict[int, Ints], progress: Progress) -> dict[int, Any]:
    """For the `cells` of each column, a sparse matrix that makes their normals from one independent normal a blank."""
    from scipy.sparse import csr_array

    parts: dict[int, list[tuple[Floats, Ints, Ints]]] = {j: [] for j in cells}
    start, total = 0, np.count_nonzero(blank)
    for some, blanks in batches_of(blank):
        progress.report(start / total, msg("Drawing plausible values"))
        factors, noises = _correlating(precision, blanks), start + np.arange(blanks.size).reshape(blanks.shape)
        start += blanks.size
        for j, own in parts.items():
            rows, place = np.nonzero(blanks == j)
            own.append((factors[rows, place].ravel(), some[rows].repeat(blanks.shape[1]), noises[rows].ravel()))
    mixing = {}
    for j, at in progress.cancel_only().over(list(cells.items()), msg("Drawing plausible values")):
        weights, *places = map(np.concatenate, zip(*parts.pop(j), strict=True))
        mixing[j] = csr_array((weights, tuple(places)), (len(blank), total))[at]
        mixing[j].eliminate_zeros()
    return mixing


def _correlating(precision: Floats, blanks: Ints) -> Floats:
    """For each row, the matrix that turns independent normals into ones that correlate as its blanks do."""
    return np.asarray(np.linalg.cholesky(correlations(precision, blanks)).astype(np.float32))


def _quantiles(uncertainty: NumberUncertainty | LevelUncertainty) -> Callable[[Floats], Floats]:
    """For a level from 0 to 1 in each cell, the value that so large a share of its plausible ones stay below."""
    if isinstance(uncertainty, NumberUncertainty):
        if uncertainty.reshaping:
            reshaped = ReshapedNumbers(uncertainty.scores(), uncertainty.reshaping)
            return lambda level: reshaped.at(level[:, None].astype(float))[:, 0]
        return lambda level: uncertainty.centre + uncertainty.scale * uncertainty.spread.miss(uncertainty.centre, level)
    order = np.argsort(uncertainty.rank[uncertainty.levels], axis=1)
    running = np.take_along_axis(uncertainty.chances, order, axis=1).cumsum(axis=1)
    levels, cells = np.take_along_axis(uncertainty.levels, order, axis=1), np.arange(len(order))
    below, whole = np.ascontiguousarray(running[:, :-1].T), running[:, -1]
    return lambda level: levels[cells, (below < level * whole).sum(axis=0)].astype(float)
