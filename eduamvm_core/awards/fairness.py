"""Whether gaps, errors and awards fall evenly on groups of applicants."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass

import numpy as np

from eduamvm_core.arrays import Bools, Floats, Ints
from eduamvm_core.awards.decision import Decision
from eduamvm_core.awards.pool import Basis
from eduamvm_core.awards.rubric import amounts, holds_numbers
from eduamvm_core.imputation.engine import Engine
from eduamvm_core.imputation.fills import Fills
from eduamvm_core.messages import Message, msg
from eduamvm_core.profiling.profile import ColumnProfile, Profile
from eduamvm_core.progress import SILENT, Progress
from eduamvm_core.settings import Settings

SMALLEST_GROUP = 10
_MOST_VALUES = 12  # a number column with more is cut into quarters

# By column: known rows, and what its method answers for them unseen, as a number or as the chance of each level.
Trials = Mapping[int, tuple[Ints, Floats]]


@dataclass(frozen=True)
class Bias:
    """Estimate minus truth on known cells: in the column's units, or in points where it holds words."""

    mean: float
    margin: float  # twice the standard error


@dataclass(frozen=True)
class GroupFigures:
    name: str | Message
    applicants: int
    share_missing: float  # of the cells that decide
    bias: Mapping[int, Bias]  # by column, where enough of the group's cells are known
    award_rate: float  # on the list as it stands
    expected_rate: float  # by their chances


@dataclass(frozen=True)
class Fairness:
    column: int | None  # None for complete against incomplete applicants
    groups: tuple[GroupFigures, ...]
    suppressed: int  # groups too small to show by themselves


def try_known_cells(
    profile: Profile, settings: Settings, fills: Fills, columns: Iterable[int], progress: Progress = SILENT
) -> Trials:
    wanted = [column for column in columns if column in fills.estimated]
    if not wanted:
        return {}
    engine, trials = Engine(profile, settings), {}
    for column in progress.over(wanted, msg("Checking the estimates on known cells")):
        j = engine.position[column]
        unseen = engine.method(j, fills.plan[column].method).held_out
        answers = unseen if profile.columns[column].reading.levels else engine.encoding.in_units(j, unseen[:, 0])
        trials[column] = engine.row_order[engine.training.trial(j)], answers
    return trials


def fairness(decision: Decision, trials: Trials, by: int | None = None) -> Fairness:
    if by is None:
        gappy = decision.ranking.open_cells > 0
        groups: list[tuple[str | Message, Bools]] = [(msg("Complete"), ~gappy), (msg("With blanks"), gappy)]
    else:
        groups = _groups(decision.rubric.profile.columns[by])
    shown = [group for group in groups if group[1].sum() >= SMALLEST_GROUP]
    small = [members for _, members in groups if 0 < members.sum() < SMALLEST_GROUP]
    if np.sum(small) >= SMALLEST_GROUP:
        shown.append((msg("Small groups together"), np.any(small, axis=0)))
    errors = {j: _errors(decision, j, *trials[j]) for j in decision.rubric.measures if j in trials}
    errors = {j: own for j, own in errors.items() if j != decision.rubric.group_by}
    return Fairness(by, tuple(_figures(decision, errors, *group) for group in shown), len(small))


def _groups(column: ColumnProfile) -> list[tuple[str | Message, Bools]]:
    values, show = column.values, column.reading.show
    different = np.unique(values[~np.isnan(values)])
    groups: list[tuple[str | Message, Bools]] = []
    if column.reading.levels or len(different) <= _MOST_VALUES:
        groups += [(show(value), values == value) for value in different.tolist()]
    else:
        quarter = np.searchsorted(np.nanquantile(values, (0.25, 0.5, 0.75), method="lower"), values)
        for members in ((quarter == q) & ~np.isnan(values) for q in range(4)):
            if members.any():
                ends = msg("{low} to {high}", low=show(values[members].min()), high=show(values[members].max()))
                groups.append((ends, members))
    return [*groups, (msg("Not given"), np.isnan(values))]


def _errors(decision: Decision, j: int, rows: Ints, answers: Floats) -> Floats:
    """For every row; NaN where it was not tried."""
    measure = decision.rubric.measures[j]
    column, errors = measure.column, np.full(len(measure.column.values), np.nan)
    if column.reading.levels:
        levels = np.arange(len(column.reading.levels), dtype=float)
        worth = amounts(column, levels) if holds_numbers(column) else measure.points(levels)
        errors[rows] = answers @ worth / answers.sum(axis=1) - worth[column.values[rows].astype(int)]
    else:
        errors[rows] = answers - column.values[rows]
    return errors


def _figures(decision: Decision, errors: Mapping[int, Floats], name: str | Message, members: Bools) -> GroupFigures:
    ranking, bias = decision.ranking, {}
    for j, own in errors.items():
        tried = own[members & ~np.isnan(own)]
        if len(tried) >= SMALLEST_GROUP:
            bias[j] = Bias(float(tried.mean()), float(2 * tried.std(ddof=1) / np.sqrt(len(tried))))
    bases = np.array([decision.pool.columns[j].basis[members] for j in decision.rubric.measures])
    missing = float(((bases >= Basis.ESTIMATED) & (bases != Basis.NOT_APPLICABLE)).mean())
    rates = float(ranking.placed[members].mean()), float(ranking.chance[members].mean())
    return GroupFigures(name, int(members.sum()), missing, bias, *rates)
