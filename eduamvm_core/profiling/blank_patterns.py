"""Blanks that several columns have by design: a section that some skip, or work shared out or not done."""

from collections.abc import Iterator, Mapping, Sequence

import numpy as np

from eduamvm_core.base.arrays import Bools, Floats, Ints
from eduamvm_core.base.status import Status
from eduamvm_core.profiling.profile import ColumnProfile

NOTICEABLE = 0.1  # with a smaller share blank, nearly everyone has a value, and its blanks are taken for gaps
_TOGETHER = 0.7  # the correlation of two columns' blanks from which they are one section
_ALWAYS_TOGETHER = 0.9  # the same where nearly everyone has a value
_RARE, _FEWEST_SKIPPING = 0.03, 6  # a share and a number of applicants, below which even that is put down to haste
_SURE = 4.0  # standard errors, which chance rarely reaches even over hundreds of pairs
_STEADY = 0.5  # the variance of a row's count of blanks, as a share of what unrelated blanks would give
_MOST_SHARING = 60  # columns among which work is shared out
_ONE_EACH = 1.1  # values of an applicant in a set of columns, on average: one, and now and then another
_PILED_UP = 1.5  # the same variance, from which blanks pile up on some applicants
_PILED_SURE = 3.0  # standard errors: a table has only a few families of like columns
_FEWEST_TASKS = 3
_LACKING_MORE = 0.5  # deviations of a row's count of blanks
_CELLS_AT_ONCE = 4_000_000


class BlankPatterns:
    """Compares the unexplained blanks of every two columns, among the given rows."""

    def __init__(self, columns: Mapping[int, ColumnProfile], unexplained: Sequence[Bools], rows: Bools) -> None:
        self._columns, self._rows = columns, max(int(np.count_nonzero(rows)), 1)
        fewest = min(NOTICEABLE * self._rows, max(_RARE * self._rows, _FEWEST_SKIPPING))
        self._blanks = {j: unexplained[j][rows] for j, column in columns.items() if column.count(Status.BLANK)}
        blanks = {j: own for j, own in self._blanks.items() if fewest <= np.count_nonzero(own) < self._rows}
        self._gappy = np.array(sorted(blanks, key=lambda j: columns[j].name), int)
        self._scales = np.array([_scale(columns[j]) for j in self._gappy.tolist()]).reshape(-1, 2)
        self._is_noticeable = np.array([blanks[j].mean() >= NOTICEABLE for j in self._gappy.tolist()], bool)
        self._scales[~self._is_noticeable] = np.nan
        both = np.zeros((len(blanks), len(blanks)))
        step = _CELLS_AT_ONCE // max(len(blanks), 1)
        for start in range(0, self._rows if blanks else 0, step):
            some = np.array([blanks[j][start : start + step] for j in self._gappy.tolist()], np.float32)
            both += some @ some.T / self._rows
        self._covariance = both - np.outer(both.diagonal(), both.diagonal())

    def sections(self) -> Iterator[tuple[int, ...]]:
        """Yields each set of columns that the same applicants left blank."""
        spread = np.sqrt(self._covariance.diagonal())
        least = np.where(np.outer(self._is_noticeable, self._is_noticeable), _TOGETHER, _ALWAYS_TOGETHER)
        least = np.maximum(least, _SURE / np.sqrt(self._rows))
        linked = self._covariance >= least * np.outer(spread, spread)
        unplaced = linked.sum(axis=1) > 1
        while unplaced.any():
            members = linked[unplaced.argmax()]
            while ((wider := linked[members].any(axis=0)) != members).any():
                members = wider
            unplaced &= ~members
            yield self._named(np.flatnonzero(members))

    def shared_out(self) -> Iterator[tuple[int, ...]]:
        """Yields each set of like columns of which applicants have a steady few, such as two of five reviewers.

        Like sets of which applicants have just one each are one set: its first readers and its second readers.
        """
        scales, free = self._scales, np.isfinite(self._scales[:, 1])
        pools: dict[int, list[int]] = {}  # by their first column
        for seed in range(len(free)):
            if free[seed] and len(members := self._steadiest(seed, free & _are_alike(scales, scales[seed]))):
                free[members] = False
                if sum(1 - self._blanks[j].mean() for j in self._named(members)) > _ONE_EACH:
                    yield self._named(members)
                else:
                    first = next((other for other in pools if _are_alike(scales[other], scales[seed])), seed)
                    pools.setdefault(first, []).extend(members)
        yield from (self._named(np.array(pool)) for pool in pools.values())

    def not_done(self) -> Iterator[tuple[int, ...]]:
        """Yields each set of like columns whose blanks pile up on some applicants, as in a teacher's mark book."""
        free = np.isfinite(self._scales[:, 1])
        while free.any():
            families = [(free & _are_alike(self._scales, scale), scale) for scale in self._scales[free][:_MOST_SHARING]]
            family, scale = max(families, key=lambda pair: pair[0].sum())
            free &= ~family
            shared = self._covariance[np.ix_(family, family)]
            piling = shared.sum() / shared.trace()
            if len(shared) >= _FEWEST_TASKS and piling >= _PILED_UP and self._surprise(piling) > _PILED_SURE**2 / 2:
                yield tuple(sorted({*self._named(np.flatnonzero(family)), *self._joining(family, scale)}))

    def _joining(self, family: Bools, scale: Floats) -> Iterator[int]:
        """The like columns, however few their blanks, that were left by those who lack much of the family."""
        lacking = np.sum([self._blanks[j] for j in self._gappy[family].tolist()], axis=0)
        for j, blanks in self._blanks.items():
            is_alike = blanks.any() and _are_alike(_scale(self._columns[j]), scale)
            if is_alike and lacking[blanks].mean() > lacking.mean() + _LACKING_MORE * lacking.std():
                yield j

    def _surprise(self, variance_ratio: float) -> float:
        """How unlikely unrelated blanks are to give this variance of a row's count, as a logarithm."""
        return float(-self._rows / 2 * (np.log(max(variance_ratio, 1e-9)) + 1 - variance_ratio))

    def _steadiest(self, seed: int, candidates: Bools) -> Ints:
        """Adds columns while that steadies the count of blanks in a row. Returns none unless it gets steady."""
        members, variances = [seed], self._covariance.diagonal()
        shared, variance, unrelated = self._covariance[seed].copy(), variances[seed], variances[seed]
        choices = np.count_nonzero(candidates)
        while len(members) < _MOST_SHARING:
            candidates[members[-1]] = False
            shares = np.where(candidates, (variance + variances + 2 * shared) / (unrelated + variances), np.inf)
            best = int(shares.argmin())
            if shares[best] >= variance / unrelated:
                break
            members.append(best)
            variance, unrelated = variance + variances[best] + 2 * shared[best], unrelated + variances[best]
            shared += self._covariance[best]
        # The more columns there were to choose from, the steadier a set can be by chance.
        surprise = self._surprise(variance / unrelated)
        chance = _SURE**2 / 2 + len(members) * np.log(choices / len(members))
        return np.array(members if variance <= _STEADY * unrelated and surprise > chance else [], int)

    def _named(self, places: Ints) -> tuple[int, ...]:
        return tuple(sorted(self._gappy[places].tolist()))


def _are_alike(scales: Floats, scale: Floats) -> Bools:
    (middles, spreads), (middle, spread) = scales.T, scale
    return np.asarray(
        (np.abs(middles - middle) <= spreads + spread) & (spreads <= 2 * spread) & (spread <= 2 * spreads)
    )


def _scale(column: ColumnProfile) -> Floats:
    """The mean and the deviation of a column of marks or amounts."""
    if column.set_aside or not column.kind.is_numeric:
        return np.full(2, np.nan)
    return np.array([np.nanmean(column.values), np.nanstd(column.values)])
