"""Find totals that were rounded after they were worked out: averages, weighted marks, products and ratios."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace

import numpy as np

from eduamvm_core.base.arrays import Floats
from eduamvm_core.imputation.relation import Relation

_SPARE_ROWS = 6  # different rows, beyond one for each column: a rounded total is easier to hit by accident
_FINE = 2  # the least deviation of a total, in steps of its precision
_FINE_FOR_ONE = 10  # the same where it has one part: semesters are about credits / 18, but are not worked out so
_ROUNDING = 0.4  # in steps, the most deviation of a fit's misses; rounding alone gives 0.29
_OPEN = 1e-4  # in steps, what keeps an end out of the slack
_DUST = 1e-12  # relative: a smaller miss is no rounding
_TIES_SEEN = 3  # halves that were all rounded up, before the next is taken to be
_PAIRS = 800  # of columns, the most related, that are tried as two thirds of a product
_NEAR = 0.05  # the variance of a product's logarithm that its factors may leave unexplained
_MOST_TRIED = 60  # nominated products
_ROWS = 200  # on which they are nominated


def known_rows(values: Floats, columns: Sequence[int]) -> Floats:
    """Returns these columns, in the rows that know them all."""
    chosen = values[:, columns]
    return chosen[~np.isnan(chosen).any(axis=1)]


def rounded_sum(values: Floats, sample: Floats, columns: Sequence[int], step: float) -> Relation | None:
    """Returns the first column as a rounded sum of some of the next, the likeliest first, with plain weights."""
    for size in range(2, len(columns) + 1):
        rows = known_rows(sample, columns[:size])
        if len(rows) < size + _SPARE_ROWS:
            break
        centred = rows - rows.mean(axis=0)
        weights = np.linalg.lstsq(centred[:, 1:], centred[:, 0])[0]
        if np.std(centred[:, 0] - centred[:, 1:] @ weights) > _ROUNDING * step:
            continue
        needed = np.flatnonzero(np.abs(weights) * rows[:, 1:].std(axis=0) > _ROUNDING * step / 2)
        if not len(needed):
            break
        used, weights = (columns[0], *(columns[1 + k] for k in needed.tolist())), weights[needed]
        plain = (np.full(len(needed), 1 / len(needed)), *(np.round(weights * n) / n for n in (1, 10, 20, 100)))
        guesses = [*plain, *([[c] for c in _plain_factors(weights[0])] if len(needed) == 1 and weights[0] > 0 else [])]
        sums = (Relation(used, (1.0, *(-float(w) for w in guess)), 0.0, True) for guess in guesses if np.all(guess))
        if found := _first_that_holds(sums, values, step):
            return found
    return None


def products(values: Floats, steps: Mapping[int, float]) -> Iterator[Relation]:
    """Yields each column that is the product or the ratio of two others, one of which may count one more."""
    columns = [j for j in steps if np.nanmin(values[:, j]) >= 0]
    tried = set()
    for three, powers, shift in _nominated(values[:_ROWS, columns]) if len(columns) > 2 else ():
        own = [columns[k] for k in three]
        if (key := (frozenset(own), shift and own[2])) in tried:
            continue
        tried.add(key)
        for total in range(2 if shift else 3):
            parts = sorted({0, 1, 2} - {total}, key=lambda k: powers[k] * powers[total])
            order = tuple(own[k] for k in (total, *parts))
            weights = (1.0, *(-powers[k] * powers[total] for k in parts))
            bare = Relation(order, weights, 1.0, True, shifts=(0.0, *(shift * (k == 2) for k in parts)))
            if weights[1] > 0 and (found := _with_factor(bare, values, steps[order[0]])):
                yield found


def _nominated(sample: Floats) -> Iterator[tuple[tuple[int, int, int], tuple[float, ...], float]]:
    """Three columns whose logarithms nearly cancel: with the sign of each, and what is added to the last."""
    logs, shifted = np.log(np.where(sample > 0, sample, np.nan)), np.log(sample + 1)
    each = _centred(logs)[0]
    each /= np.linalg.norm(each, axis=0) + 1e-12
    first, second = np.triu_indices(sample.shape[1], 1)
    closest = np.argsort(-np.abs(each.T @ each)[first, second], kind="stable")[:_PAIRS]
    first, second = first[closest], second[closest]
    (ratios, has_ratio), (thirds, has_third) = map(
        _centred, (logs[:, first] - logs[:, second], np.hstack([logs, shifted]))
    )
    rows = np.maximum(has_ratio.T @ has_third, 1)
    mean_ratio, mean_third = ratios.T @ has_third / rows, has_ratio.T @ thirds / rows
    of_ratio, of_third = (
        (ratios**2).T @ has_third / rows - mean_ratio**2,
        has_ratio.T @ thirds**2 / rows - mean_third**2,
    )
    shared = ratios.T @ thirds / rows - mean_ratio * mean_third
    least = np.minimum(of_ratio, of_third)
    left = np.where(least > 1e-9, (of_ratio + of_third - 2 * np.abs(shared)) / np.maximum(least, 1e-9), np.inf)
    pairs, others = np.nonzero((left < _NEAR) & (rows > _SPARE_ROWS))
    for k in np.argsort(left[pairs, others], kind="stable")[:_MOST_TRIED]:
        shift, third = divmod(int(others[k]), sample.shape[1])
        if len(set(three := (int(first[pairs[k]]), int(second[pairs[k]]), third))) == 3:
            yield three, (1.0, -1.0, -float(np.sign(shared[pairs[k], others[k]]))), float(shift)


def _centred(values: Floats) -> tuple[Floats, Floats]:
    """With 0 for the unknown; and 1 for each known cell."""
    known = ~np.isnan(values)
    return np.nan_to_num(values - np.nansum(values, axis=0) / np.maximum(known.sum(axis=0), 1)), known.astype(float)


def _with_factor(bare: Relation, values: Floats, step: float) -> Relation | None:
    rows = known_rows(values[:_ROWS], bare.columns)
    rows = rows[(rows > 0).all(axis=1)]
    factors = _plain_factors(float(np.median(rows[:, 0] / bare.result(rows[:, 1:])))) if len(rows) else ()
    return _first_that_holds((replace(bare, constant=factor) for factor in factors), values, step)


def _plain_factors(factor: float) -> tuple[float, ...]:
    """What someone would have typed: 100 for a percentage, times 12, or divided by 12."""
    return 10.0 ** round(np.log10(factor)), float(f"{factor:.2g}"), 1 / float(f"{1 / factor:.2g}")


def _first_that_holds(relations: Iterable[Relation], values: Floats, step: float) -> Relation | None:
    """With the slack of its way of rounding, if every known row obeys it and the rows are enough to tell."""
    for relation in relations:
        rows = known_rows(values, relation.columns)
        misses = rows[:, 0] - relation.result(rows[:, 1:])
        # A column's precision suits nearly all of its cells, but its rounding has to suit every one.
        unit = next((step / n for n in (1, 10, 100, 1000) if _are_whole(rows[:, 0] / (step / n))), step)
        slack = (0.0, 0.0) if (np.abs(misses) <= _DUST * np.abs(rows[:, 0])).all() else _rounding(misses / unit)
        if slack and _is_no_accident(np.unique(rows[: 10 * _ROWS], axis=0), unit):
            return replace(relation, slack=(slack[0] * unit, slack[1] * unit))
    return None


def _are_whole(numbers: Floats) -> bool:
    return bool((np.abs(numbers - numbers.round()) < _OPEN).all())


def _rounding(misses: Floats) -> tuple[float, float] | None:
    """The ends, in steps, of the way of rounding that explains every miss: to the nearest, down, or up."""
    ways = [(-0.5, 0.5), (_OPEN - 1, 0.0), (0.0, 1 - _OPEN)]
    if np.count_nonzero(np.abs(misses - 0.5) < _OPEN) >= _TIES_SEEN:
        ways.insert(0, (_OPEN - 0.5, 0.5))
    return next(
        (way for way in ways if ((misses >= way[0] - _OPEN / 10) & (misses <= way[1] + _OPEN / 10)).all()), None
    )


def _is_no_accident(rows: Floats, step: float) -> bool:
    varied = ((rows != np.median(rows, axis=0)).sum(axis=0) >= 3).all()
    fine = rows[:, 0].std() >= step * (_FINE if rows.shape[1] > 2 else _FINE_FOR_ONE)
    return bool(varied and fine and len(rows) >= rows.shape[1] + _SPARE_ROWS)
