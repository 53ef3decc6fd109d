"""Bring an earlier year's numbers to this year's scale, where inflation or other units have moved them."""

import numpy as np

from eduamvm_core.base.arrays import Floats

# A small year's own mean is rough, and biased by who left blanks, so only a plain difference is believed.
_PLAIN = 3.0  # standard errors
_FEWEST = 5  # known cells, with which a change of units can be that plain
_WIDER = 1.5  # times the spread, below which a difference in it does no harm

UNCHANGED = (1.0, 0.0)


def drift(then: Floats, now: Floats) -> tuple[float, float] | None:
    """Return the factor and the shift that turn earlier values into this year's, or None if that cannot be told.

    A factor alone is tried first, since it keeps 0 at 0.
    """
    then, now = (np.sort(values[~np.isnan(values)]) for values in (then, now))
    if min(len(then), len(now)) < _FEWEST or then[0] == then[-1] or now[0] == now[-1]:
        return None
    if _alike(then, now):
        return UNCHANGED
    if min(then.min(), now.min()) >= 0 and _alike(then * (factor := float(now.mean() / then.mean())), now):
        return factor, 0.0
    factor = 1.0 if _alike(then - then.mean(), now - now.mean()) else float(now.std() / then.std())
    return factor, float(now.mean() - factor * then.mean())


def _alike(then: Floats, now: Floats) -> bool:
    """In their ranks, and in the ranks of their distances from the middle, so that no outlier decides."""
    distances = (np.abs(values - values.mean()) for values in (then, now))
    spread_differs = abs(np.log(now.std() / then.std())) > np.log(_WIDER) and _rank_gap(*distances) > _PLAIN
    return _rank_gap(then, now) <= _PLAIN and not spread_differs


def _rank_gap(one: Floats, other: Floats) -> float:
    """Mann and Whitney's statistic, in standard errors."""
    both = np.sort(np.concatenate([one, other]))
    ranks = [both.searchsorted(values) + both.searchsorted(values, "right") for values in (one, other, both)]
    error = ranks[2].std() * np.sqrt(1 / len(one) + 1 / len(other))
    return float(abs(ranks[0].mean() - ranks[1].mean()) / (error + 1e-12))
