"""Plausible values for the estimated cells.

Each cell is drawn from its own calibrated spread, and a Gaussian copula makes one applicant's blanks move
together as their columns do. Draws are as valid as fills: they keep to precision, range and relations.
"""

from collections.abc import Iterable, Iterator

import numpy as np

from eduamvm_core.arrays import Floats, Ints
from eduamvm_core.imputation.fills import Fills, LevelDoubt, NumberDoubt
from eduamvm_core.methods.normal import batches_of
from eduamvm_core.profiling.profile import Profile


def draws(
    profile: Profile, fills: Fills, seed: int, columns: Iterable[int] | None = None
) -> Iterator[dict[int, Floats]]:
    """Endless draws. Each gives, for the estimated ones among `columns`, a value for each of `Estimated.rows`."""
    from scipy.special import ndtr

    estimated = {j: fills.estimated[column] for j, column in enumerate(fills.columns) if column in fills.estimated}
    asked = {j for j in estimated if columns is None or fills.columns[j] in set(columns)}
    drawn = sorted(_with_related(fills, asked) & estimated.keys())
    known = np.array([profile.columns[column].values for column in fills.columns]).reshape(-1, len(profile)).T
    for j, column in enumerate(fills.columns):
        if deduced := fills.deduced.get(column):
            known[deduced.rows, j] = deduced.values

    # Only the rows with something to draw, in the engine's order, so that sorting the sheet changes no draw.
    wanted = np.zeros(len(known), bool)
    for j in drawn:
        wanted[estimated[j].rows] = True
    rows = fills.row_order[wanted[fills.row_order]]
    place = np.zeros(len(known), int)
    place[rows] = np.arange(len(rows))
    known, at = known[rows], {j: place[estimated[j].rows] for j in drawn}
    factors = [(some, blanks, _correlating(fills.precision, blanks)) for some, blanks in batches_of(np.isnan(known))]

    random, normal = np.random.default_rng(seed), np.zeros(known.shape, np.float32)
    while True:
        for some, blanks, factor in factors:
            noise = random.standard_normal(blanks.shape, np.float32)
            normal[some[:, None], blanks] = np.einsum("rij,rj->ri", factor, noise)
        raw = {j: _at_level(estimated[j].doubt, ndtr(normal[at[j], j])) for j in drawn}
        numbers = {j: (at[j], raw[j]) for j in drawn if j in fills.constraints.limits}
        fills.constraints.settle(known, numbers, drawn=True)
        for j in numbers:
            raw[j], known[at[j], j] = known[at[j], j], np.nan
        yield {fills.columns[j]: raw[j] for j in asked}


def _with_related(fills: Fills, columns: set[int]) -> set[int]:
    related = columns.union(*(r.columns for r in fills.constraints.relations if columns.intersection(r.columns)))
    return columns if related == columns else _with_related(fills, related)


def _correlating(precision: Floats, blanks: Ints) -> Floats:
    """For each row, the matrix that turns independent normals into ones that correlate as its blanks do."""
    factor = np.linalg.cholesky(np.linalg.inv(precision[blanks[:, :, None], blanks[:, None, :]]))
    return np.asarray((factor / np.linalg.norm(factor, axis=2, keepdims=True)).astype(np.float32))


def _at_level(doubt: NumberDoubt | LevelDoubt, level: Floats) -> Floats:
    if isinstance(doubt, NumberDoubt):
        return doubt.centre + doubt.scale * doubt.spread.miss(doubt.centre, level)
    order = np.argsort(doubt.rank[doubt.levels], axis=1)
    running = np.take_along_axis(doubt.chances, order, axis=1).cumsum(axis=1)
    chosen = (running[:, :-1] < level[:, None] * running[:, -1:]).sum(axis=1)
    cells = np.arange(len(level))
    return np.asarray(doubt.levels[cells, order[cells, chosen]].astype(float))
