"""The part of a table that can be studied. The baseline needs undamaged data, so it is a block without gaps."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace

import numpy as np

from eduamvm_core.base.arrays import Bools, Floats, Ints
from eduamvm_core.base.errors import UserError
from eduamvm_core.base.messages import listing, msg
from eduamvm_core.base.progress import SILENT, Progress
from eduamvm_core.imputation.encoding import Encoding, canonical_rows
from eduamvm_core.profiling.profile import ColumnProfile, Profile
from eduamvm_core.study.design import MOST_ROWS

FEWEST_ROWS = 30
MOST_CLASSES = 10
CHOOSING = msg("Choosing the rows to study")


@dataclass(frozen=True)
class Scope:
    """What was used of a table, without its data."""

    table: str
    target: str
    categorical: bool
    features: tuple[str, ...]
    too_gappy: tuple[str, ...]
    unusable: tuple[str, ...]  # identifiers, dates, free text, constants, and sensitive columns unless allowed
    all_rows: int
    complete_rows: int
    rows: int


@dataclass(frozen=True, eq=False)
class StudyData:
    """The rows and columns without gaps on which a study runs."""

    scope: Scope
    features: Profile  # the target is not among them, so no method can learn from it
    target: Floats  # numbers, or classes counted from 0


def possible_targets(profile: Profile) -> list[str]:
    """Return the names of the columns that a study could predict."""
    columns = (profile.columns[j] for j in profile.usable)
    return [c.name for c in columns if _varies(c.values) and not _too_many_classes(c)]


def study_data(
    profile: Profile, target: str, most_rows: int = MOST_ROWS, table: str = "", progress: Progress = SILENT
) -> StudyData:
    """Choose the block without gaps from which to predict `target`, of at most `most_rows` rows."""
    return next(data_by_row_limit(profile, target, [most_rows], table, progress))


def data_by_row_limit(
    profile: Profile, target: str, row_limits: Iterable[int], table: str, progress: Progress
) -> Iterator[StudyData]:
    """Yield the block without gaps from which to predict `target`, cut to each limit in turn."""
    t = _find_target(profile, target)
    goal = profile.columns[t]
    labelled = np.flatnonzero(~np.isnan(goal.values))
    others = progress.over([j for j in profile.usable if j != t], CHOOSING)
    candidates = [j for j in others if _varies(profile.columns[j].values[labelled])]
    if not candidates:
        raise UserError(msg("There is no other usable column from which to predict “{target}”.", target=goal.name))
    gaps = np.array([np.isnan(profile.columns[j].values)[labelled] for j in candidates])
    kept, complete = _complete_block(gaps, goal.values[labelled])
    if len(complete) < FEWEST_ROWS:
        few = msg("The study needs {least} rows without gaps, and has {rows}.", least=FEWEST_ROWS, rows=len(complete))
        raise UserError(few)
    too_gappy = tuple(profile.columns[j].name for k, j in enumerate(candidates) if k not in kept)
    rest = [column.name for column in profile.columns if column is not goal and column.name not in too_gappy]

    # In the engine's own order of rows and columns, so that sorting the file changes nothing.
    whole = Profile(
        tuple(replace(profile.columns[j], applies_unless=None) for j in (t, *(candidates[k] for k in kept)))
    )
    whole = whole.of_rows(labelled[complete])
    order = canonical_rows(whole)
    for most_rows in row_limits:
        block = whole.of_rows(order[:most_rows])
        features = [block.columns[j] for j in Encoding(block).columns if j and _varies(block.columns[j].values)]
        truth, used = block.columns[0].values, {column.name for column in features}
        if not features or not _varies(truth):
            alike = msg("The rows without gaps are too much alike to predict “{target}” from.", target=goal.name)
            raise UserError(alike)
        distinct, classes = np.unique(truth, return_inverse=True)
        categorical = goal.kind.has_levels or len(distinct) == 2
        names = tuple(name for name in rest if name in used), too_gappy, tuple(n for n in rest if n not in used)
        scope = Scope(table, goal.name, categorical, *names, len(profile), len(complete), len(block))
        yield StudyData(scope, Profile(tuple(features)), classes.astype(float) if categorical else truth)


def _find_target(profile: Profile, name: str) -> int:
    names = [column.name for column in profile.columns]
    alike = [j for j, own in enumerate(names) if own.casefold() == name.strip().casefold()]
    if name not in names and not alike:
        raise UserError(msg("There is no column “{name}”. The columns are {all}.", name=name, all=listing(names)))
    t = names.index(name) if name in names else alike[0]
    column = profile.columns[t]
    if column.set_aside:
        raise UserError(msg("“{name}” cannot be the target. {why}", name=column.name, why=column.set_aside))
    if not _varies(column.values):
        raise UserError(msg("“{name}” is the same for everyone, so there is nothing to predict.", name=column.name))
    if _too_many_classes(column):
        raise UserError(
            msg("“{name}” has more than {most} different answers: too many to predict.", name=name, most=MOST_CLASSES)
        )
    return t


def _complete_block(gaps: Bools, target: Floats) -> tuple[list[int], Ints]:
    """Of `gaps` (columns, rows): drops the gappiest columns, as many as leaves the most cells in complete rows."""
    order = np.argsort(gaps.sum(axis=1), kind="stable")
    complete = ~np.logical_or.accumulate(gaps[order], axis=0)
    # An amount that only the winners have would leave only winners.
    predictable = [own.sum() >= FEWEST_ROWS and np.ptp(target[own]) > 0 for own in complete]
    # A lone column leaves the methods nothing to fill it from, so it wins only where two have too few rows.
    cells = np.where(predictable, complete.sum(axis=1) * np.arange(len(order)), 0)
    last = int(cells.argmax())
    return sorted(order[: last + 1].tolist()), np.flatnonzero(complete[last])


def _varies(values: Floats) -> bool:
    """The first rows nearly always tell, which spares the window a look at them all."""
    return any(np.fmin.reduce(some) < np.fmax.reduce(some) for some in (values[:1000], values))


def _too_many_classes(column: ColumnProfile) -> bool:
    return len(column.reading.levels) > MOST_CLASSES
