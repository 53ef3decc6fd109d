"""Fills into the schema and out again, checking every index on the way out."""

from collections.abc import Sequence
from dataclasses import asdict

import numpy as np
from msgspec import structs

from eduamvm_core.imputation.calibration import Spread
from eduamvm_core.imputation.constraints import Constraints, Limits
from eduamvm_core.imputation.fills import Deduced, Estimated, Fills, LevelUncertainty, NumberUncertainty, looked_up_by
from eduamvm_core.imputation.plan import MethodChoice
from eduamvm_core.imputation.relation import Relation
from eduamvm_core.project import schema
from eduamvm_core.project.schema import Array, checked, or_nan
from eduamvm_core.project.sentences import restored_sentence, stored_sentence


def stored_fills(fills: Fills) -> schema.Filled:
    columns = [
        schema.FilledColumn(
            str(choice.method),
            choice.rule_method,
            stored_sentence(choice.why),
            choice.open_to_test,
            dict(choice.evidence),
            _stored_estimates(fills.estimated[j]) if j in fills.estimated else None,
            schema.DeducedCells(d.rows, d.values, d.relations) if (d := fills.deduced.get(j)) else None,
        )
        for j, choice in enumerate(fills.plan)
    ]
    bounds = {
        int(j): schema.Bounds(
            limits.decimals, np.array([limits.seen, limits.reach, limits.possible], float), limits.steps
        )
        for j, limits in fills.constraints.limits.items()
    }
    relations = [schema.Equation(**asdict(relation)) for relation in fills.constraints.relations]
    return schema.Filled(columns, fills.columns, bounds, relations, fills.precision, fills.row_order)


def restored_fills(stored: schema.Filled, rows: int, levels: Sequence[int]) -> Fills:
    """Raises ValueError for fills that cannot be those of so many rows, and of columns with so many levels."""
    order, relations = stored.column_order, len(stored.relations)
    checked(np.array(order, int), "i", None, within=range(len(levels)))
    plan, estimated, deduced = [], {}, {}
    for j, (own, own_levels) in enumerate(zip(stored.columns, levels, strict=True)):
        evidence = tuple((method, or_nan(error)) for method, error in own.evidence.items())
        plan.append(MethodChoice(own.method, own.rule_method, restored_sentence(own.why), own.open_to_test, evidence))
        if own.estimated:
            order.index(j)
            estimated[j] = _restored_estimates(own.estimated, rows, len(levels), own_levels, relations)
        if cells := own.deduced:
            used = checked(
                cells.relations, "i", len(cells.rows), within=range(looked_up_by(len(levels) - 1), relations)
            )
            deduced[j] = Deduced(*_cells(cells.rows, cells.values, rows, own_levels), used)
    size = len(order) if estimated else None  # only estimates are drawn
    precision = checked(stored.precision, "f", size, size)
    if estimated and not np.isfinite(np.linalg.cholesky(np.stack([precision, precision.T]))).all():
        raise ValueError("a precision from which nothing can be drawn")
    row_order = checked(stored.row_order, "iu", None, within=range(rows))
    return Fills(tuple(plan), estimated, deduced, order, _constraints(stored), precision, row_order)


def _stored_estimates(cells: Estimated) -> schema.EstimatedCells:
    d = cells.uncertainty
    doubt: schema.Ranges | schema.Chances
    if isinstance(d, LevelUncertainty):
        doubt = schema.Chances(d.levels, d.chances, d.rank)
    else:
        s = d.spread
        doubt = schema.Ranges(d.low, d.high, d.centre, d.scale, s.edges, s.quantiles, s.marks, s.usual_doubt, s.slopes)
    return schema.EstimatedCells(cells.rows, cells.values, doubt, cells.drivers, cells.donors, cells.moved_by)


def _restored_estimates(
    cells: schema.EstimatedCells, rows: int, columns: int, levels: int, relations: int
) -> Estimated:
    count = len(cells.rows)
    if isinstance(cells.doubt, schema.Chances) != bool(levels):
        raise ValueError("ranges for a category, or chances for a number")
    return Estimated(
        *_cells(cells.rows, cells.values, rows, levels),
        _doubt(cells.doubt, count, levels),
        checked(cells.drivers, "i", count, None, within=range(-1, columns)),
        checked(cells.donors, "i", count, None, within=range(-1, rows)),
        checked(cells.moved_by, "i", count, within=range(-1, relations)),
    )


def _cells(rows: Array, values: Array, height: int, levels: int) -> tuple[Array, Array]:
    checked(rows, "iu", None, within=range(height))
    checked(values, "fi", len(rows), within=range(levels) if levels else None)
    if (rows[1:] <= rows[:-1]).any() or not np.isfinite(values).all():
        raise ValueError("cells out of order, or without a value")
    return rows, values


def _doubt(d: schema.Ranges | schema.Chances, count: int, levels: int) -> NumberUncertainty | LevelUncertainty:
    if isinstance(d, schema.Chances):
        likeliest = checked(d.levels, "iu", count, None, within=range(levels))
        return LevelUncertainty(likeliest, checked(d.chances, "f", *likeliest.shape), checked(d.rank, "iu", levels))
    low, high, centre, scale = (checked(each, "f", count) for each in (d.low, d.high, d.centre, d.scale))
    edges, marks, slopes = (checked(each, "f", None) for each in (d.edges, d.marks, d.slopes))
    quantiles = checked(d.quantiles, "f", len(edges) + 1, 199)
    return NumberUncertainty(low, high, centre, scale, Spread(edges, quantiles, marks, d.usual_doubt, slopes))


def _constraints(stored: schema.Filled) -> Constraints:
    checked(np.array(list(stored.bounds), int), "i", None, within=range(len(stored.column_order)))
    limits = {}
    for j, bounds in stored.bounds.items():
        seen, reach, possible = map(tuple, checked(bounds.ends, "f", 3, 2).tolist())
        limits[j] = Limits(bounds.decimals, seen, reach, possible, tuple(sorted(bounds.steps)))
    if any(len(r.columns) != len(r.weights) or not limits.keys() >= set(r.columns) for r in stored.relations):
        raise ValueError("a relation among columns that hold no numbers")
    relations = tuple(Relation(**structs.asdict(each)) for each in stored.relations)
    if any(r.shifts and not len(r.shifts) == len(r.columns) == 3 for r in relations):
        raise ValueError("a product that has not two factors")
    if any(r.scope and len(r.scope) != len(r.columns) for r in relations):
        raise ValueError("a scope for other columns than the relation's")
    if any(r.is_rounded and not 0 < r.slack[1] - r.slack[0] < np.inf for r in relations):
        raise ValueError("a rounding with no room")
    return Constraints(limits, relations)
