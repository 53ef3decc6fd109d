"""Find the relations that every known row obeys: a total and its parts, or one column never above another."""

from collections.abc import Iterator, Sequence
from itertools import permutations

import numpy as np

from eduamvm_core.arrays import Floats
from eduamvm_core.imputation.constraints import Relation
from eduamvm_core.methods.normal import Normal

_SAMPLE = 600
_MOST_PARTS = 14
_SPARE_ROWS = 4  # different rows, beyond those that any columns could be made to fit
_SURPRISE = 3.0  # rows that would break an inequality if the two columns were unrelated
_EXACT = 1e-8


def find_relations(values: Floats, columns: Sequence[int]) -> tuple[Relation, ...]:
    """Among these number columns of `values`, whose first rows are a random sample."""
    varying = [j for j in columns if len(np.unique(_known(values[:_SAMPLE], [j]))) > 1]
    equations = {frozenset(found.columns): found for found in _equations(values, varying)}
    return (*equations.values(), *_inequalities(values, varying))


def _equations(values: Floats, columns: list[int]) -> Iterator[Relation]:
    if len(columns) < 2:
        return
    sample = values[:_SAMPLE, columns]
    sample = (sample - np.nanmean(sample, axis=0)) / np.nanstd(sample, axis=0)
    complete = sample[~np.isnan(sample).any(axis=1)]
    # The normal only nominates the likeliest parts. Known cells alone confirm them.
    precision = Normal(complete if len(complete) > 5 * len(columns) else sample, rounds=10).precision
    for k in np.flatnonzero(np.diag(precision) > (20 if len(sample) > 50 else 3)):
        likeliest = [columns[i] for i in np.argsort(-np.abs(precision[k]), kind="stable") if i != k][:_MOST_PARTS]
        sets = ([columns[k], *likeliest[:size]] for size in range(1, len(likeliest) + 1))
        related = next((some for some in sets if _null_vector(_known(values[:_SAMPLE], some)) is not None), None)
        if related and (relation := _confirmed(values, _fewest(_known(values[:_SAMPLE], related), related))):
            yield relation


def _null_vector(rows: Floats) -> Floats | None:
    """Weights under which every row has the same sum, if the rows are enough to make that no accident."""
    rows = np.unique(rows, axis=0)
    if len(rows) < rows.shape[1] + _SPARE_ROWS or ((rows != np.median(rows, axis=0)).sum(axis=0) < 3).any():
        return None
    spread = rows.std(axis=0)
    _, sizes, axes = np.linalg.svd((rows - rows.mean(axis=0)) / spread, full_matrices=False)
    return axes[-1] / spread if sizes[-1] < _EXACT * sizes[0] else None


def _fewest(rows: Floats, columns: list[int]) -> list[int]:
    weights = _null_vector(rows)
    assert weights is not None
    return [j for j, part in zip(columns, np.abs(weights) * rows.std(axis=0), strict=True) if part > 1e-6]


def _confirmed(values: Floats, columns: list[int]) -> Relation | None:
    weights = _null_vector(_known(values[:_SAMPLE], columns))
    if weights is None:
        return None
    # The total is the column whose sign stands alone; of a pair, the larger.
    rows = _known(values, columns)
    alone = [np.count_nonzero(np.sign(weights) == sign) == 1 for sign in np.sign(weights)]
    total = max(range(len(columns)), key=lambda i: (alone[i], rows[:, i].mean()))
    order = [total, *(i for i in np.argsort(columns) if i != total)]
    weights = np.array([float(f"{weight:.13g}") for weight in weights[order] / weights[total]])
    weights = np.where(np.isclose(weights, np.round(weights, 6), rtol=1e-9, atol=0), np.round(weights, 6), weights)
    sums = rows[:, order] @ weights
    if np.ptp(sums) > 100 * _EXACT * rows[:, total].std():
        return None
    constant = float(np.round(np.median(sums), 6)) + 0.0
    return Relation(tuple(columns[i] for i in order), tuple(weights.tolist()), constant, exact=True)


def _inequalities(values: Floats, columns: list[int]) -> Iterator[Relation]:
    sample = values[:_SAMPLE].T.copy()
    for small, large in permutations(columns, 2):
        if (sample[small] > sample[large]).any():
            continue
        a, b = _known(values[: 10 * _SAMPLE], [small, large]).T
        surprising = len(a) and np.searchsorted(np.sort(b), a).sum() / len(a) >= _SURPRISE
        if surprising and not (values[:, small] > values[:, large]).any():
            yield Relation((small, large), (1.0, -1.0), 0.0, exact=False)


def _known(values: Floats, columns: list[int]) -> Floats:
    chosen = values[:, columns]
    return chosen[~np.isnan(chosen).any(axis=1)]
