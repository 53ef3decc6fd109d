"""Find the relations that every known row obeys: a total and its parts, or one column never above another."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from itertools import permutations

import numpy as np

from eduamvm_core.base.arrays import Bools, Floats, Ints
from eduamvm_core.imputation.relation import Relation
from eduamvm_core.imputation.rounded_relations import known_rows, products, rounded_sum
from eduamvm_core.methods.normal import Normal

_SAMPLE = 600
_MOST_PARTS = 14
_SPARE_ROWS = 4  # different rows, beyond those that any columns could be made to fit
_SPARE_FOR_A_SUM = 2  # a plain sum is much harder to hit by accident
_MOST_EQUATIONS = 60
_SURPRISE = 3.0  # rows that would break an inequality if the two columns were unrelated
_EXACT = 1e-8
_WELL_PREDICTED = 5  # a column's variance over what the others leave of it, from which it may be a rounded total
_ACCIDENT = 0.05  # the chance below which totals that ignore their blanks are no coincidence
_CUT_OFF = 0.001  # the chance below which it is none that all the rows at one end have a blank
_FAR = 2  # times the span of the rows that showed a relation, by which a row lies far outside them


def find_relations(values: Floats, steps: Mapping[int, float]) -> tuple[Relation, ...]:
    """Returns the relations among the number columns whose precision `steps` gives.

    The first rows of `values` are a random sample.
    """
    steps = {j: step for j, step in steps.items() if len(np.unique(known_rows(values[:_SAMPLE], [j]))) > 1}
    found = [
        each
        for each in (*_equations(values, steps), *products(values, steps))
        if _is_general(each, values, list(steps))
    ]
    sums = {frozenset(each.columns): each for each in found if not each.is_rounded and not each.shifts}
    equations = _with_consequences(list(sums.values()))
    # A part may pass for a rounded result of its total and the other parts. The finest rounding says most.
    for relation in sorted(found, key=lambda each: np.ptp(each.slack) / np.nanstd(values[:_SAMPLE, each.columns[0]])):
        if not any(set(old.columns) <= set(relation.columns) for old in equations):
            equations.append(relation)
    return (*equations, *_inequalities(values, list(steps)))


def _equations(values: Floats, steps: Mapping[int, float]) -> Iterator[Relation]:
    columns = list(steps)
    if len(columns) < 2:
        return
    sample = values[:_SAMPLE, columns]
    sample = (sample - np.nanmean(sample, axis=0)) / np.nanstd(sample, axis=0)
    complete = sample[~np.isnan(sample).any(axis=1)]
    # The normal only nominates the likeliest parts. Known cells alone confirm them.
    precision = Normal(complete if len(complete) > 5 * len(columns) else sample, rounds=10).precision
    if len(complete) >= len(columns) + _SPARE_FOR_A_SUM:  # a few complete rows show an exact relation sharply
        sharp = np.linalg.inv(np.cov(complete.T) + _EXACT * np.eye(len(columns)))
        precision = np.where(np.diag(sharp)[:, None] > 1e-3 / _EXACT, sharp, precision)
    for k in np.flatnonzero(np.diag(precision) > 2):
        likeliest = [k, *(i for i in np.argsort(-np.abs(precision[k]), kind="stable") if i != k)][: 1 + _MOST_PARTS]
        sizes = range(2, 1 + _longest_dependent(sample[:, likeliest]))
        sets = ([columns[i] for i in likeliest[:size]] for size in sizes)
        related = next((some for some in sets if _null_vector(known_rows(values[:_SAMPLE], some)) is not None), None)
        relation = _confirmed(values, _fewest(known_rows(values[:_SAMPLE], related), related)) if related else None
        if not relation and precision[k, k] > _WELL_PREDICTED:
            relation = rounded_sum(values, values[:_SAMPLE], [columns[i] for i in likeliest], steps[columns[k]])
        if relation:
            yield relation


def _is_general(relation: Relation, values: Floats, columns: list[int]) -> bool:
    """False if it was seen only where some other column is blank, as the mean of two reviewers out of three is."""
    known = ~np.isnan(values[: 10 * _SAMPLE, columns])
    witnesses = ~np.isnan(values[: 10 * _SAMPLE, relation.columns]).any(axis=1)
    never_with = ~known[witnesses].any(axis=0)
    return bool(np.prod(1 - known[:, never_with].mean(axis=0)) ** witnesses.sum() >= _ACCIDENT / len(columns))


def skips_blanks(relation: Relation, values: Floats) -> bool:
    """Returns whether more totals ignore their blank parts than would by chance, as a spreadsheet's formulas do."""
    from scipy.special import bdtrc

    cells = values[:, relation.columns]
    passed = np.count_nonzero(relation.passes_over(cells)) if relation.exact else 0
    if not passed:
        return False
    complete, blanks = known_rows(values[:_SAMPLE], relation.columns), np.isnan(cells[~np.isnan(cells[:, 0])])
    each_hidden = (np.where(np.arange(cells.shape[1]) == k, np.nan, complete) for k in range(cells.shape[1]))
    chances = [np.count_nonzero(relation.passes_over(hidden)) / max(len(hidden), 1) for hidden in each_hidden]
    chance = np.average(chances, weights=blanks.sum(axis=0))
    return bool(bdtrc(passed - 1, np.count_nonzero(blanks.any(axis=1)), chance) < _ACCIDENT)


def scope_of(relation: Relation, values: Floats) -> tuple[tuple[float, float], ...]:
    """Returns for each column the ends within which a rate or a product is known to hold: a fee may have a cap.

    A plain sum or an average holds at any size, and has none.
    """
    plain_sum = not relation.shifts and len(relation.columns) > 2 and (np.abs(relation.weights) == 1).all()
    cells = values[:, relation.columns]
    complete = np.asarray(~np.isnan(cells).any(axis=1))
    if not relation.exact or plain_sum or relation.is_average or not complete.any():
        return ()
    return tuple((-_upper_end(-own, complete), _upper_end(own, complete)) for own in cells.T)


def _upper_end(cells: Floats, complete: Bools) -> float:
    """The last value that showed a relation, if too many rows lie past it for chance; and else one far beyond."""
    shown = cells[complete]
    untested = 1 - len(shown) / np.count_nonzero(~np.isnan(cells))
    is_cut_off = untested ** np.count_nonzero(cells > shown.max()) < _CUT_OFF
    return float(shown.max() + (0 if is_cut_off else _FAR * np.ptp(shown)))


def _longest_dependent(sample: Floats) -> int:
    """How many of the first columns enough rows know together, or 0 if no equation holds among even that many."""
    together = np.logical_and.accumulate(~np.isnan(sample), axis=1)
    size = int(np.count_nonzero(together.sum(axis=0) >= np.arange(1, sample.shape[1] + 1) + _SPARE_FOR_A_SUM))
    if size < 2:
        return 0
    rows = sample[together[:, size - 1], :size]
    return size if np.linalg.matrix_rank(rows - rows.mean(axis=0), rtol=100 * _EXACT) < size else 0


def _null_vector(rows: Floats) -> Floats | None:
    """Weights under which every row has the same sum, if the rows are enough to make that no accident."""
    rows = np.unique(rows, axis=0)
    spare = len(rows) - rows.shape[1]
    if spare < _SPARE_FOR_A_SUM or ((rows != np.median(rows, axis=0)).sum(axis=0) < 3).any():
        return None
    spread = rows.std(axis=0)
    _, sizes, axes = np.linalg.svd((rows - rows.mean(axis=0)) / spread, full_matrices=False)
    weights: Floats = axes[-1] / spread
    signs = np.round(weights / np.abs(weights).max())
    convincing = spare >= _SPARE_ROWS or (np.abs(signs).sum() > 2 and np.allclose(rows @ signs, 0))
    return weights if convincing and sizes[-1] < _EXACT * sizes[0] else None


def _fewest(rows: Floats, columns: list[int]) -> list[int]:
    weights = _null_vector(rows)
    assert weights is not None
    return [j for j, part in zip(columns, np.abs(weights) * rows.std(axis=0), strict=True) if part > 1e-6]


def _confirmed(values: Floats, columns: list[int]) -> Relation | None:
    weights = _null_vector(known_rows(values[:_SAMPLE], columns))
    if weights is None:
        return None
    rows = known_rows(values, columns)
    relation = _equation(np.array(columns), weights, 0.0, rows.mean(axis=0))
    rows = known_rows(values, list(relation.columns))
    sums = rows @ relation.weights
    if np.ptp(sums) > 100 * _EXACT * rows[:, 0].std():
        return None
    return replace(relation, constant=float(np.round(np.median(sums), 6)) + 0.0)


def _equation(columns: Ints, weights: Floats, constant: float, sizes: Floats) -> Relation:
    """Solved for the total: the column whose sign stands alone, and of several, the largest by `sizes`."""
    alone = [np.count_nonzero(np.sign(weights) == sign) == 1 for sign in np.sign(weights)]
    total = max(range(len(columns)), key=lambda i: (alone[i], sizes[i]))
    order = [total, *(i for i in np.argsort(columns) if i != total)]
    constant = float(np.round(constant / weights[total], 6)) + 0.0
    weights = np.array([float(f"{weight:.13g}") for weight in weights[order] / weights[total]])
    weights = np.where(np.isclose(weights, np.round(weights, 6), rtol=1e-9, atol=0), np.round(weights, 6), weights)
    return Relation(tuple(columns[order].tolist()), tuple(weights.tolist()), constant, exact=True)


def _with_consequences(equations: list[Relation]) -> list[Relation]:
    """Adds what two equations say without a column that they share, such as a subtotal.

    Cells are deduced and settled by one equation at a time, which is enough only when these are spelled out.
    """
    for k, one in enumerate(equations):  # reaches the added ones too
        for other in equations[:k]:
            for shared in sorted(set(one.columns) & set(other.columns)):
                new = _eliminated(one, other, shared) if len(equations) < _MOST_EQUATIONS else None
                if new and not any(set(old.columns) <= set(new.columns) for old in equations):
                    equations.append(new)
    return equations


def _eliminated(one: Relation, other: Relation, shared: int) -> Relation | None:
    terms = np.zeros((2, max(*one.columns, *other.columns) + 1))
    terms[0, one.columns], terms[1, other.columns] = one.weights, other.weights
    ratio = terms[0, shared] / terms[1, shared]
    left = np.flatnonzero(~np.isclose(terms[0], ratio * terms[1], rtol=1e-7, atol=0))
    weights = (terms[0] - ratio * terms[1])[left]
    return _equation(left, weights, one.constant - ratio * other.constant, -np.abs(weights)) if len(left) > 1 else None


def _inequalities(values: Floats, columns: list[int]) -> Iterator[Relation]:
    sample = values[:_SAMPLE].T.copy()
    least, most = np.fmin.reduce(values[: 10 * _SAMPLE]), np.fmax.reduce(values[: 10 * _SAMPLE])
    for small, large in permutations(columns, 2):
        if most[small] <= least[large] or (sample[small] > sample[large]).any():
            continue
        a, b = known_rows(values[: 10 * _SAMPLE], [small, large]).T
        surprising = len(a) and np.searchsorted(np.sort(b), a).sum() / len(a) >= _SURPRISE
        if surprising and not (values[:, small] > values[:, large]).any():
            yield Relation((small, large), (1.0, -1.0), 0.0, exact=False)
