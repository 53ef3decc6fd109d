"""Whether gaps, errors and awards fall evenly on groups of applicants."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass

import numpy as np

from eduamvm_core.awards.columns import amounts, holds_numbers
from eduamvm_core.awards.decision import Decision
from eduamvm_core.base.arrays import Floats, Ints
from eduamvm_core.base.messages import Message, msg
from eduamvm_core.base.progress import SILENT, Progress
from eduamvm_core.base.status import Status
from eduamvm_core.imputation.engine import Engine
from eduamvm_core.imputation.fills import Fills
from eduamvm_core.profiling.profile import ColumnProfile, Profile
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
    """How gaps, errors and places fall on one group."""

    name: str | Message
    applicants: int
    share_missing: float  # of the cells that decide
    bias: Mapping[int, Bias]  # by column, where enough of the group's cells are known
    award_rate: float  # on the list as it stands
    expected_rate: float  # by their chances


@dataclass(frozen=True)
class Fairness:
    """The figures of all the groups that are compared."""

    column: int | None  # None for complete against incomplete applicants
    groups: tuple[GroupFigures, ...]
    suppressed: int  # groups too small to show by themselves
    sample: int | None  # the most known cells tried in a column, if that was not all of some column's


def try_known_cells(
    profile: Profile, settings: Settings, fills: Fills, columns: Iterable[int], progress: Progress = SILENT
) -> Trials:
    """Estimate known cells of the columns as if they were blank."""
    wanted = [column for column in columns if column in fills.estimated]
    if not wanted:
        return {}
    engine, trials = Engine(profile, settings), {}
    for column in progress.over(wanted, msg("Checking the estimates on known cells")):
        j = engine.position[column]
        unseen = engine.method(j, fills.plan[column].method).held_out
        answers = unseen if profile.columns[column].reading.levels else engine.encoding.in_units(j, unseen[:, 0])
        trials[column] = engine.row_order[engine.trial(j)], answers
        engine.release(j)
    return trials


def fairness(decision: Decision, trials: Trials, by: int | None = None, progress: Progress = SILENT) -> Fairness:
    """Compare the groups of the column `by`, or else complete applicants with the others."""
    ranking, rules = decision.ranking, decision.rules
    names: list[str | Message] = [msg("Complete"), msg("With blanks")]
    group: Ints = (ranking.open_cells > 0).astype(int)
    if by is not None:
        names, group = _groups(rules.profile.columns[by])
    present = ~decision.draws.absent
    sizes = np.bincount(group[present], minlength=len(names))
    small = (sizes > 0) & (sizes < SMALLEST_GROUP)
    names, group = [*names, msg("Small groups together")], np.where(small[group], len(names), group)

    sizes = np.bincount(group, present).astype(int)
    statuses = [decision.draws.columns[j].status for j in rules.columns]
    missing = np.mean([(own >= Status.ESTIMATED) & (own != Status.NOT_APPLICABLE) for own in statuses], axis=0)
    shares = np.array([np.bincount(group, own) for own in (missing * present, ranking.placed, ranking.chance)])
    tried = {j: trials[j] for j in rules.columns if j in trials and j != rules.group_by}
    errors = {j: (group[rows], _errors(decision, j, rows, answers)) for j, (rows, answers) in tried.items()}
    figures = []
    for g in progress.over(np.flatnonzero(sizes >= SMALLEST_GROUP).tolist(), msg("Comparing the groups")):
        bias = {j: found for j, (whose, own) in errors.items() if (found := _bias(own[whose == g]))}
        share_missing, placed, expected = (shares[:, g] / sizes[g]).tolist()
        figures.append(GroupFigures(names[g], int(sizes[g]), share_missing, bias, placed, expected))
    partly = [len(rows) for j, (rows, _) in tried.items() if len(rows) < rules.profile.columns[j].count(Status.KNOWN)]
    return Fairness(by, tuple(figures), int(small.sum()), max(partly, default=None))


def _groups(column: ColumnProfile) -> tuple[list[str | Message], Ints]:
    """Their names, and each row's."""
    known, show = np.sort(column.values[~np.isnan(column.values)]), column.reading.show
    tops = np.unique(known)
    names: list[str | Message]
    if column.reading.levels or len(tops) <= _MOST_VALUES:
        names = [show(value) for value in tops.tolist()]
    else:
        tops = np.unique(np.quantile(known, (0.25, 0.5, 0.75, 1), method="lower"))
        bottoms = known[[0, *np.searchsorted(known, tops[:-1], "right")]]
        names = [
            msg("{low} to {high}", low=show(low), high=show(high)) for low, high in zip(bottoms, tops, strict=True)
        ]
    return [*names, msg("Not given")], np.searchsorted(tops, column.values)  # NaN sorts last


def _errors(decision: Decision, j: int, rows: Ints, answers: Floats) -> Floats:
    rule = decision.rules.columns[j]
    column = rule.column
    if not column.reading.levels:
        return np.asarray(answers - column.values[rows])
    levels = np.arange(len(column.reading.levels), dtype=float)
    worth = amounts(column, levels) if holds_numbers(column) else rule.points(levels)
    return np.asarray(answers @ worth / answers.sum(axis=1) - worth[column.values[rows].astype(int)])


def _bias(errors: Floats) -> Bias | None:
    errors = errors[~np.isnan(errors)]  # of deduced cells
    if len(errors) < SMALLEST_GROUP:
        return None
    return Bias(float(errors.mean()), float(2 * errors.std(ddof=1) / np.sqrt(len(errors))))
