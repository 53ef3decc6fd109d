"""Little's (1988) test of whether values are missing completely at random.

Rows are grouped by which columns they lack. If blanks fall by chance, each group's means differ from the overall ones
only by sampling error:

    d² = Σ rows * (group's means - μ)ᵀ Σ⁻¹ (group's means - μ), over the columns that the group has,

with μ and Σ by maximum likelihood. That is χ² on (the groups' known columns, summed) - (columns) degrees of freedom.
"""

from dataclasses import dataclass, replace

import numpy as np

from eduamvm_core.base.arrays import Floats
from eduamvm_core.base.messages import Message, msg
from eduamvm_core.base.status import Status
from eduamvm_core.diagnostics.patterns import alike, cells_in
from eduamvm_core.methods.normal import Normal, batches_of
from eduamvm_core.profiling.profile import ColumnProfile, Profile

_ROWS_A_COLUMN = 10
_MOST_COLUMNS, _MOST_CELLS = 30, 200_000
_ROUNDS = 60
_SAME = 0.98  # a correlation at which one column only repeats another


@dataclass(frozen=True)
class LittlesTest:
    """The result of Little's test, and how much of the table it took in."""

    statistic: float
    freedom: int
    p: float
    rows: int
    columns: int
    patterns: int
    sampled: bool = False


class _LikeliestNormal(Normal):
    """Without the steadying noise that filling adds, which would widen Σ and so blunt the test."""

    def distances(self, points: Floats) -> Floats:
        """Squared, over each point's known coordinates: a blank at its expected value adds nothing."""
        centred = self._expect(points, list(batches_of(np.isnan(points))))[0] - self.mean
        return np.asarray(((centred @ self.precision) * centred).sum(axis=1))

    def _maximise(self, total: Floats, scatter: Floats, rows: int) -> tuple[Floats, Floats]:
        mean = total / max(rows, 1)
        return mean, np.linalg.inv(scatter / max(rows, 1) - np.outer(mean, mean) + 1e-6 * np.eye(len(mean)))


def littles_test(profile: Profile) -> LittlesTest | Message:
    """Run Little's test on the columns of numbers, or say why it cannot be run.

    Of a large table it takes the first rows, so they have to be in a random order.
    """
    columns = [j for j in profile.usable if _can_take_part(profile.columns[j])]
    if len(columns) < 2:
        return msg("it needs two columns of numbers that apply to everyone, each with ten known values")
    columns.sort(key=lambda j: (-profile.columns[j].count(Status.BLANK), profile.columns[j].name))
    columns = columns[: int(np.clip(len(profile) // _ROWS_A_COLUMN, 2, _MOST_COLUMNS))]
    known, blank = (cells_in(profile, columns, state) for state in (Status.KNOWN, Status.BLANK))
    # A suspect cell is neither known nor missing, so its row stays out.
    usable = np.flatnonzero((known | blank).all(axis=1) & known.any(axis=1))
    rows = usable[: _MOST_CELLS // len(columns)]
    if len(rows) < 2 * _ROWS_A_COLUMN:
        return msg("there are too few rows")
    points = _without_repeats([_normal_scores(profile.columns[j].values[rows]) for j in columns])
    test = littles_statistic(np.column_stack(points)) if len(points) > 1 else None
    if test:
        return replace(test, sampled=len(rows) < len(usable))
    return msg("no column of numbers has blanks that can be compared with another")


def littles_statistic(points: Floats) -> LittlesTest | None:
    """Work out Little's test, or return None if the patterns leave nothing to test.

    `points` is (row, column) with NaN for a blank, on a scale near 1.
    """
    from scipy.special import chdtrc

    points = points[~np.isnan(points).all(axis=1)]
    first, pattern, sizes = alike(np.isnan(points))
    freedom = int(np.count_nonzero(~np.isnan(points[first]))) - points.shape[1]
    if freedom < 1:
        return None
    means = np.column_stack([np.bincount(pattern, column) / sizes for column in points.T])
    statistic = float(sizes @ _LikeliestNormal(points, rounds=_ROUNDS).distances(means))
    return LittlesTest(statistic, freedom, float(chdtrc(freedom, statistic)), len(points), points.shape[1], len(sizes))


def _can_take_part(column: ColumnProfile) -> bool:
    """Not a column that applies only to some: who has it is no matter of chance, and yet nothing is missing."""
    known, blank = column.count(Status.KNOWN), column.count(Status.BLANK)
    plain = not column.count(Status.NOT_APPLICABLE) and known + blank > 0.8 * column.applicants
    return column.kind.is_numeric and plain and known >= _ROWS_A_COLUMN


def _normal_scores(values: Floats) -> Floats:
    """The test assumes bell-shaped columns. On raw incomes, one rich family in a rare pattern would decide it."""
    from scipy.special import ndtri

    known, scores = ~np.isnan(values), values.copy()
    _, which, counts = np.unique(values[known], return_inverse=True, return_counts=True)
    scores[known] = ndtri((np.cumsum(counts) - counts / 2) / max(counts.sum(), 1))[which]
    return scores


def _without_repeats(columns: list[Floats]) -> list[Floats]:
    """Constant columns and copies would make Σ singular."""

    def repeats(one: Floats, other: Floats) -> bool:
        both = ~np.isnan(one + other)
        if both.sum() < _ROWS_A_COLUMN:
            return False
        a, b = one[both] - one[both].mean(), other[both] - other[both].mean()
        return bool(abs(a @ b) > _SAME * np.sqrt((a @ a) * (b @ b)))

    kept: list[Floats] = []
    for column in columns:
        if np.nan_to_num(column).any() and not any(repeats(column, other) for other in kept):
            kept.append(column)
    return kept
