"""Tell equal rows apart from the rest.

Rows that were entered twice would each vouch for their copy, and every method would seem never to err.
"""

import numpy as np

from eduamvm_core.base.arrays import Bools, Floats, Ints

_HARMLESS = 0.03  # a share of rows
_COLUMNS_TRIED = 3
_GOLDEN = np.uint64(0x9E3779B97F4A7C15)  # its multiples wrap round evenly


def fingerprints(standardised: Floats) -> Ints:
    """A hash of each row. Sorting by it shuffles the rows the same way whatever order they came in."""
    mixed = np.zeros(len(standardised), np.uint64)
    for column in standardised.T:
        mixed += np.nan_to_num(column, nan=np.inf, posinf=np.inf).astype(np.float32).view(np.uint32)
        for multiplier in (0xBF58476D1CE4E5B9, 0x94D049BB133111EB):
            mixed *= np.uint64(multiplier)
            mixed ^= mixed >> 31
    return mixed


def without_duplicates(standardised: Floats, prints: Ints, by_print: Ints) -> Ints:
    """Returns the rows to learn from, shuffled. `by_print` is those that may be, sorted by their `prints`.

    Of equal rows, one stays if they are copies and not look-alikes.
    """
    order, first = _spread_out(prints[by_print], by_print)
    share = 1 - len(first) / len(order)
    if len(order) < len(standardised):
        standardised = standardised[order]
    if share < _HARMLESS or _alike_by_chance(standardised) > share / 5:
        return order
    # Classmates may agree in every column too, but then a blank finds a twin that knows it as often as a known cell.
    blank = np.isnan(standardised)
    gappiest = np.argsort(-blank.sum(axis=0), kind="stable")[:_COLUMNS_TRIED]
    helped = np.concatenate([_has_twin(standardised, j)[blank[:, j]] for j in gappiest])
    return first if len(helped) and helped.mean() < share / 2 else order


def _spread_out(prints: Ints, rows: Ints) -> tuple[Ints, Ints]:
    """All the rows, and the first of each kind, from sorted fingerprints and their rows.

    Equal rows sort side by side, so a few kinds could make up a whole sample unless they were moved apart.
    """
    starts = np.flatnonzero(np.append(True, prints[1:] != prints[:-1]))
    turn = (np.arange(len(rows)) - np.repeat(starts, np.diff(starts, append=len(rows)))).astype(np.uint64)
    return rows[np.argsort(prints + turn * _GOLDEN, kind="stable")], rows[starts]


def _alike_by_chance(values: Floats) -> float:
    """How many others a row would equal in the most varied columns, if those were unrelated."""
    agreeing = sorted(np.sum((np.unique(column, return_counts=True)[1] / len(values)) ** 2) for column in values.T)
    return float(len(values) * np.prod(agreeing[:_COLUMNS_TRIED]))


def _has_twin(values: Floats, j: int) -> Bools:
    """Whether some row knows column `j` and is equal in all the others."""
    rest = fingerprints(np.delete(values, j, axis=1))
    return np.isin(rest, rest[~np.isnan(values[:, j])])
