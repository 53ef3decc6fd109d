"""Bring verified answers into a fill that was made without them. Nothing is refitted.

Answers test their column's estimates, teach its other blanks, and settle or move the related blanks of the same rows.
"""

from collections.abc import Callable
from dataclasses import replace
from functools import cache, partial

import numpy as np

from eduamvm_core.base.arrays import Bools, Floats, Ints
from eduamvm_core.base.status import Status
from eduamvm_core.imputation.answer_checks import AnswerCheck
from eduamvm_core.imputation.answered_columns import (
    AnsweredColumn,
    AnsweredLevels,
    AnsweredNumbers,
    widened,
    with_chances,
)
from eduamvm_core.imputation.conditioning import conditioned, related_shifts
from eduamvm_core.imputation.fills import Deduced, Fills, LevelUncertainty, NumberUncertainty
from eduamvm_core.imputation.lessons import UNTESTED_DOUBT
from eduamvm_core.profiling.not_applicable import has_something
from eduamvm_core.profiling.profile import Profile

# A score that moves by less than this is left alone, so that an answer does not stir cells that it says nothing about.
_WORTH_MOVING = 0.1


def learn_from_answers(before: Profile, fills: Fills, after: Profile) -> Fills:
    """Return the fills of `after`, which is `before` with some answered cells known, given the `fills` of `before`."""
    answered = {
        j: rows
        for j, (old, new) in enumerate(zip(before.columns, after.columns, strict=True))
        if len(rows := np.flatnonzero(old.states != new.states))
    }
    if not answered:
        return fills
    rows = np.unique(np.concatenate(list(answered.values())))
    limits = {
        j: widened(own, _known(after.columns[fills.columns[j]].values[answered.get(fills.columns[j], [])]))
        for j, own in fills.constraints.limits.items()
    }
    left = _still_to_estimate(replace(fills, constraints=replace(fills.constraints, limits=limits)), after, rows)
    column_at = cache(partial(_answered_column, before, fills, after, left))
    tested = {j: column_at(j) for j in fills.estimated if j in answered and len(column_at(j).answers)}
    left = replace(left, checks=_checks(fills, after, tested))
    facts = left.facts(after)
    related = _given_related_columns(fills, np.isnan(fills.facts(before)), np.isnan(facts), tested)
    return _made_valid(_ruled_out(_taught(left, column_at, *related), after), facts)


def _still_to_estimate(fills: Fills, after: Profile, rows: Ints) -> Fills:
    """Without the answered cells, and with all that the relations settle in the answered `rows` deduced anew."""
    deduced = {
        column: cells.of(np.isnan(after.columns[column].values[cells.rows]) & ~_by_relation_in(rows, cells))
        for column, cells in fills.deduced.items()
    }
    columns = [after.columns[column] for column in fills.columns]
    values = replace(fills, deduced=deduced).facts(after)[rows]
    blank = np.array([(own.states[rows] == Status.BLANK) & own.estimated for own in columns], bool)
    used = fills.constraints.deduce(values, blank.reshape(-1, len(rows)).T)
    for j, column in enumerate(fills.columns):
        if fills.plan[column].fills and (follows := used[:, j] >= 0).any():
            new = Deduced(rows[follows], values[follows, j], used[follows, j])
            deduced[column] = new.joined(deduced[column]) if column in deduced else new

    estimated = {}
    for column, cells in fills.estimated.items():
        still = after.columns[column].states[cells.rows] == Status.BLANK
        if column in deduced:
            still &= ~np.isin(cells.rows, deduced[column].rows)
        if still.any():
            estimated[column] = cells if still.all() else cells.of(still)
    return replace(fills, estimated=estimated, deduced={j: cells for j, cells in deduced.items() if len(cells.rows)})


def _by_relation_in(rows: Ints, cells: Deduced) -> Bools:
    """The others were copied from other rows, which an answer in their own does not change."""
    return np.asarray(np.isin(cells.rows, rows) & (cells.relations >= 0))


def _answered_column(before: Profile, fills: Fills, after: Profile, left: Fills, column: int) -> AnsweredColumn:
    j = fills.columns.index(column)
    cells, own = fills.estimated[column], before.columns[column]
    values = after.columns[column].values[cells.rows]
    tested, answers = cells.of(~np.isnan(values)), _known(values)
    if own.kind.has_levels:
        return AnsweredLevels(own, tested, answers)
    return AnsweredNumbers(own, tested, answers, fills.constraints.limits[j], left.constraints.limits[j])


def _checks(fills: Fills, after: Profile, columns: dict[int, AnsweredColumn]) -> dict[int, AnswerCheck]:
    checks = {column: own.check() for column, own in columns.items()}
    for column, cells in fills.deduced.items():
        answers = after.columns[column].values[cells.rows]
        if count := len(_known(answers)):
            reading = after.columns[column].reading
            half_step = 0.5 if reading.levels else 10.0**-reading.decimals / 2
            wrong = int(np.count_nonzero(np.abs(answers - cells.values) > half_step))
            checks[column] = replace(checks.get(column, AnswerCheck()), deduced=count, deduced_wrongly=wrong)
    return dict(sorted(checks.items()))


def _given_related_columns(
    fills: Fills, blank_before: Bools, blank: Bools, tested: dict[int, AnsweredColumn]
) -> tuple[Ints, Floats, Floats]:
    """The rows in which answers bear on other columns; and there, the mean and the spread of each cell's score."""
    shifts, untested, bearing = np.zeros(blank.shape[1]), np.ones(blank.shape[1]), np.zeros(len(blank), bool)
    for column, own in tested.items():
        j, bearing[own.tested.rows] = fills.columns.index(column), True
        shifts[j] = own.lesson.mean_score if abs(own.lesson.mean_score) > _WORTH_MOVING else 0
        untested[j] = min(own.lesson.doubt / UNTESTED_DOUBT, 1) ** 2
    shifted = blank[:, shifts != 0].any(axis=1) & (blank.sum(axis=1) > 1)
    rows = np.flatnonzero(bearing | shifted)

    scores, variances = np.full(blank[rows].shape, np.nan), np.zeros(blank[rows].shape)
    for column, own in tested.items():
        cells = np.searchsorted(rows, own.tested.rows), fills.columns.index(column)
        scores[cells], variances[cells] = own.spans.mean_and_variance()
    lean, width = conditioned(fills.precision, (blank_before & bearing[:, None])[rows], scores, variances)
    # Parts have to follow their total, say. A column listens to others as far as its own answers leave it in doubt.
    borrowed = untested * related_shifts(fills.precision, (blank & shifted[:, None])[rows], shifts)
    return rows, lean + width * borrowed, width


def _taught(
    fills: Fills, column_at: Callable[[int], AnsweredColumn], rows: Ints, leans: Floats, widths: Floats
) -> Fills:
    """Carry the lessons, and what related columns say in some `rows`, into the cells that are still estimated."""
    estimated, moved = dict(fills.estimated), {}
    worth_moving = (np.abs(leans) > _WORTH_MOVING) | (widths < 1 - _WORTH_MOVING)
    for column, cells in fills.estimated.items():
        j = fills.columns.index(column)
        _, here, there = np.intersect1d(cells.rows, rows, assume_unique=True, return_indices=True)
        here, there = here[worth_moving[there, j]], there[worth_moving[there, j]]
        if len(here):
            moved[column] = cells.rows[here]
        if len(here) or fills.is_taught(column):
            lean, width = np.zeros(len(cells.rows)), np.ones(len(cells.rows))
            lean[here], width[here] = leans[there, j], widths[there, j]
            estimated[column] = column_at(column).taught(cells, lean, width)
    return replace(fills, estimated=estimated, moved_by_related=moved)


def _ruled_out(fills: Fills, after: Profile) -> Fills:
    """Whoever turns out to have a wage is employed."""
    estimated = dict(fills.estimated)
    for column in after.columns:
        rule = column.applies_unless
        if rule and (cells := estimated.get(rule.by)) and isinstance(own := cells.uncertainty, LevelUncertainty):
            closed = has_something(column)[cells.rows, None] & np.isin(own.levels, rule.values)
            estimated[rule.by] = with_chances(cells, own.chances * np.where(closed, 1e-9, 1))
    return replace(fills, estimated=estimated)


def _made_valid(fills: Fills, facts: Floats) -> Fills:
    """With the numbers' values and ranges true to their columns and relations again."""
    constraints, estimated = fills.constraints, dict(fills.estimated)
    numbers = {
        j: (cells, cells.uncertainty)
        for j, column in enumerate(fills.columns)
        if (cells := estimated.get(column)) and isinstance(cells.uncertainty, NumberUncertainty)
    }
    related = {j for relation in constraints.relations for j in relation.columns}
    numbers = {j: (cells, own) for j, (cells, own) in numbers.items() if own.reshaping or j in related}
    raw = {j: (cells.rows, cells.values if own.reshaping else own.centre) for j, (cells, own) in numbers.items()}
    values = facts.copy()
    for j, moved_by in constraints.settle(values, raw).items():
        (cells, own), different = numbers[j], len(np.unique(_known(facts[:, j])))
        final = values[cells.rows, j]
        low, high = constraints.valid_ranges(j, facts, cells.rows, own.low, own.high, different)
        own = replace(own, low=np.minimum(low, final), high=np.maximum(high, final))
        estimated[fills.columns[j]] = replace(cells, values=final, uncertainty=own, moved_by=moved_by)
    return replace(fills, estimated=estimated)


def _known(values: Floats) -> Floats:
    return values[~np.isnan(values)]
