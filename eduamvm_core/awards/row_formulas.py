"""Recover from a column's values the formula that made them: a weighted sum, alone or over or times another cell.

It serves where the file has lost its formulas, as a CSV file has, and to work out a result anew once an answer comes.
"""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import combinations
from typing import Literal

import numpy as np

from eduamvm_core.base.arrays import Bools, Floats

Columns = Mapping[int, Floats]  # by the table's column; NaN where a cell is not the file's own known number
Form = Literal["sum", "over", "times"]

_SAMPLE = 400  # rows that nominate a formula. All rows confirm it
_MOST_CANDIDATES = 14
_SPARE_ROWS = 8  # different rows, beyond those that any columns could be made to fit
_FINE = 20  # steps of its precision in a column's spread, from which its last digit may be a rounding
_MOST_BARE = 0.5  # of the results. Where more are 0 or a copy, that is the rule and no trace of a blank
_MOST_ZEROED = 4  # inputs, since every choice among them is tried
_EXACT = 1e-9  # of the column's spread
_DIGITS = (2, 4, 6, 12)  # to which fitted weights are rounded, fewest first, since people write round ones


@dataclass(frozen=True)
class RowFormula:
    """`weights` times the `terms`, plus `constant`; then over, or times, the column `by` plus `offset`."""

    form: Form
    terms: tuple[int, ...]
    weights: tuple[float, ...]
    constant: float
    by: int | None = None
    offset: float = 0.0
    tolerance: float = 0.0  # how far a stored result may be from it

    @property
    def inputs(self) -> tuple[int, ...]:
        return self.terms if self.by is None else (*self.terms, self.by)

    def results(self, columns: Columns) -> Floats:
        """Return the result in each row, or NaN where an input is lacking or it divides by zero."""
        results: Floats = self.constant + np.array(self.weights) @ np.array([columns[k] for k in self.terms])
        if self.by is None:
            return results
        by = columns[self.by] + self.offset
        return results * by if self.form == "times" else results / np.where(by == 0, np.nan, by)


def recover_formula(results: Floats, decimals: int, columns: Columns) -> RowFormula | None:
    """Return a formula of other columns that gives `results` in every row where all of them are known."""
    known = np.flatnonzero(~np.isnan(results))
    rows = known[:: 1 + len(known) // _SAMPLE]
    sample, spread, step = {k: own[rows] for k, own in columns.items()}, results[rows].std(), 10.0**-decimals
    tolerance = max(step * (spread > _FINE * step), _EXACT * spread)
    candidates = _candidates(results[rows], sample) if spread else []
    for form, by in _forms(candidates):
        terms = [k for k in candidates if k != by]
        if not (formula := _fitted(form, terms, by, results[rows], sample, tolerance)):
            continue
        # A subtotal has no gaps, so its parts are kept in its place.
        for spare in sorted(terms, key=lambda k: np.isnan(sample[k]).sum()):
            fewer = [k for k in formula.terms if k != spare]
            formula = _fitted(form, fewer, by, results[rows], sample, tolerance) or formula
        for rounded in _roundings(formula):
            if not (np.abs(rounded.results(columns) - results) > tolerance).any():
                return rounded
    return None


def recover_with_zeros(results: Floats, decimals: int, columns: Columns) -> tuple[RowFormula, dict[int, Bools]] | None:
    """Return a formula that holds but for rows where it took a known input for 0, and those rows by input.

    Such rows are sought among results that are 0 or a bare copy of another cell, and all have to be explained.
    """
    bare = np.any([results == 0, *(results == own for own in columns.values())], axis=0)
    if not 0 < bare.mean() <= _MOST_BARE:
        return None
    formula = recover_formula(np.where(bare, np.nan, results), decimals, columns)
    if not formula or not 1 < len(formula.inputs) <= _MOST_ZEROED:  # a copy with some zeros may well mean them
        return None
    unexplained = np.abs(formula.results(columns) - results) > formula.tolerance
    zeroed = {k: np.zeros(len(results), bool) for k in formula.inputs}
    for some in (some for count in range(len(zeroed)) for some in combinations(zeroed, count + 1)):
        as_zeros = formula.results({k: columns[k] * (k not in some) for k in zeroed})
        fits = unexplained & (np.abs(as_zeros - results) <= formula.tolerance)
        unexplained &= ~fits
        for k in some:
            zeroed[k] |= fits
    return None if unexplained.any() else (formula, zeroed)


def likeness(one: Floats, other: Floats) -> float:
    """Return the size of two columns' rank correlation, where both are known."""
    both = np.flatnonzero(~np.isnan(one + other))
    both = both[:: 1 + len(both) // _SAMPLE]
    ranks = np.array([np.searchsorted(np.sort(own[both]), own[both]) for own in (one, other)], float)
    return abs(float(np.corrcoef(ranks)[0, 1])) if ranks.any(axis=1).all() else 0.0


def _candidates(results: Floats, columns: Columns) -> list[int]:
    """The columns that go most with the results, as many as leave enough complete rows."""
    chosen: list[int] = []
    complete, alike = np.ones(len(results), bool), {k: likeness(results, own) for k, own in columns.items()}
    for k in sorted(filter(alike.get, columns), key=lambda k: -alike[k]):
        with_it = complete & ~np.isnan(columns[k])
        if len(chosen) < _MOST_CANDIDATES and len(np.unique(results[with_it])) >= len(chosen) + 1 + _SPARE_ROWS:
            chosen, complete = [*chosen, k], with_it
    return chosen


def _forms(candidates: Sequence[int]) -> Iterator[tuple[Form, int | None]]:
    yield "sum", None
    for k in candidates:
        yield "over", k
        yield "times", k


def _fitted(
    form: Form, terms: Sequence[int], by: int | None, results: Floats, columns: Columns, tolerance: float
) -> RowFormula | None:
    """Each form is linear in what is unknown: over D + d, the result times D is the sum less d times the result."""
    if not terms:
        return None
    other = np.ones(len(results)) if by is None else columns[by]
    parts = np.array([*(columns[k] for k in terms), np.ones(len(results))])
    parts = np.vstack([parts, -results]) if form == "over" else parts * other
    wanted = results * other if form == "over" else results
    complete = ~np.isnan(parts.sum(axis=0) + wanted)
    sizes = np.abs(parts[:, complete]).max(axis=1).clip(np.finfo(float).tiny)
    fit = (np.linalg.lstsq(parts[:, complete].T / sizes, wanted[complete])[0] / sizes).tolist()
    offset = fit.pop() if form == "over" else 0.0
    formula = RowFormula(form, tuple(terms), tuple(fit[:-1]), fit[-1], by, offset, tolerance)
    return formula if (np.abs(formula.results(columns) - results)[complete] <= tolerance).all() else None


def _roundings(formula: RowFormula) -> Iterator[RowFormula]:
    for digits in _DIGITS:
        weights = tuple(float(f"{weight:.{digits}g}") for weight in formula.weights)
        for constant in dict.fromkeys([0.0, float(f"{formula.constant:.{digits}g}")]):
            yield replace(formula, weights=weights, constant=constant, offset=round(formula.offset, digits))
