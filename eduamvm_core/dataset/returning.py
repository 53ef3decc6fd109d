"""Find the earlier rows that may be this year's applicants, who would vouch for their own cells in a trial.

A wrong guess only loses a row to learn from, so a likelihood is enough. `then` and `now` are (rows, shared columns).
"""

import numpy as np

from eduamvm_core.base.arrays import Bools, Floats, Ints

_UNCHANGED = 0.8  # the chance that a cell is the same in two rows of one person
_ODDS = 20  # in favour of one person, from which two rows are taken to be
_SLIPS = 0.1  # of the columns, in which two rows may differ and still be plainly one person's
_AS_OFTEN = 0.6  # and not 1, since a row with blanks has fewer cells by which to find its look-alikes
_CLOSE = 0.02  # standard deviations: the same number, after a change of units and rounding
_FEWEST_PAIRS = 8  # that can show identifiers to have been dealt afresh
_AS_STRANGERS = 0.85  # of the distance between strangers, from which pairs are no more alike than they
_COPIED = 0.95  # of this year's rows with a twin of their own, from which the earlier list may hold a copy


def same_people(their_keys: Ints, own_keys: Ints, then: Floats, now: Floats, numeric: Bools) -> Bools:
    """Return which earlier rows have the key of one of this year's, unless those pairs are as unlike as strangers.

    They are where each year's forms are numbered from A-001 again.
    """
    shared: Bools = np.isin(their_keys, own_keys) & (their_keys != 0)
    if shared.sum() < _FEWEST_PAIRS:
        return shared
    order = np.argsort(own_keys)
    partners = order[np.searchsorted(own_keys[order], their_keys[shared])]
    theirs, ours = _standardised(then, numeric)[shared], _standardised(now, numeric)[partners]

    def distance(turn: int) -> float:
        gaps = np.abs(theirs - np.roll(ours, turn, axis=0))
        return float(np.nansum(np.where(numeric, gaps, np.sign(gaps))) / max(np.count_nonzero(~np.isnan(gaps)), 1))

    strangers = np.mean([distance(turn) for turn in range(1, _FEWEST_PAIRS)])
    return shared & bool(distance(0) <= _AS_STRANGERS * strangers)


def look_alikes(then: Floats, now: Floats, numeric: Bools) -> Bools:
    """Return which earlier rows agree with one of this year's beyond chance (Fellegi and Sunter, 1969).

    Numbers agree as they stand, or as standardised within their own year. Rows that agree only in part may as well be
    neighbours or classmates, so they are kept if they would help this year's blanks as they help its trials.
    """
    evidence = np.zeros((len(then), len(now)), np.float32)
    twins, differing = np.ones(evidence.shape, bool), np.zeros(evidence.shape, np.int16)
    scaled_then, scaled_now = _standardised(then, numeric), _standardised(now, numeric)
    for j in range(then.shape[1]):
        agree = then[:, j, None] == now[:, j]
        agree |= np.abs(scaled_then[:, j, None].astype(np.float32) - scaled_now[:, j].astype(np.float32)) < _CLOSE
        known_then, known_now = ~np.isnan(then[:, j]), ~np.isnan(now[:, j])
        by_chance = np.clip(agree.sum(axis=0) / max(known_then.sum(), 1), 1e-9, _UNCHANGED)
        weights = np.log([_UNCHANGED / by_chance, (1 - _UNCHANGED) / (1 - by_chance)]).astype(np.float32)
        both = known_then[:, None] & known_now
        evidence += np.where(agree, *weights) * both
        differing += both & ~agree
        twins &= agree | ~known_now
    pairs = evidence > np.log(_ODDS * len(now))
    same = (pairs & (differing <= _SLIPS * then.shape[1])).any(axis=1) | _copies(twins[:, ~np.isnan(now).all(axis=1)])
    return np.asarray(same if _reach_blanks(pairs[~same], then[~same], now) else same | pairs.any(axis=1))


def _reach_blanks(pairs: Bools, then: Floats, now: Floats) -> bool:
    """Whether a blank has a look-alike who knows it about as often as a known cell of its column has."""
    blank = np.isnan(now)
    reached = pairs.T.astype(np.float32) @ ~np.isnan(then) > 0
    expected = (reached & ~blank).sum(axis=0) / np.maximum((~blank).sum(axis=0), 1) @ blank.sum(axis=0)
    return bool((reached & blank).sum() > _AS_OFTEN * expected)


def _copies(twins: Bools) -> Bools:
    """In a few coarse columns no one row stands out, but a twin of its own for nearly every row gives a copy away."""
    from scipy.sparse import csr_array
    from scipy.sparse.csgraph import maximum_bipartite_matching

    paired: Bools = maximum_bipartite_matching(csr_array(twins), perm_type="column") >= 0
    return paired & bool(paired.sum() >= _COPIED * twins.shape[1])


def _standardised(values: Floats, numeric: Bools) -> Floats:
    """Levels stay as they are."""
    scaled = values.copy()
    for j in np.flatnonzero(numeric & ~np.isnan(values).all(axis=0)):
        scaled[:, j] = (values[:, j] - np.nanmean(values[:, j])) / (np.nanstd(values[:, j]) or 1)
    return scaled
