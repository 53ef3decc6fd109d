"""Work a project's results out again from its source and settings, and compare them with the stored ones."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from eduamvm_core.base.arrays import Bools, Floats
from eduamvm_core.base.errors import UserError
from eduamvm_core.base.messages import Message, msg, plural
from eduamvm_core.base.progress import SILENT, Progress
from eduamvm_core.dataset.dataset import profiled
from eduamvm_core.evaluation.result import Evaluation
from eduamvm_core.imputation.fills import NumberUncertainty
from eduamvm_core.results.round import AwardOutcome, Round
from eduamvm_core.round.actions import measure
from eduamvm_core.round.changes import fill_blanks, with_fills
from eduamvm_core.round.ranking import award_outcome

_DUST = 1e-6  # relative: another processor adds in another order


@dataclass(frozen=True, eq=False)
class Replay:
    """A round worked out afresh, and how it differs from the stored one."""

    round: Round
    differences: tuple[Message, ...]


def replay(stored: Round, progress: Progress = SILENT) -> Replay:
    """Fill again, and repeat the evaluation and the ranking if they were stored."""
    own, settings = stored.dataset, stored.settings
    if own.read_as_stored:
        own = profiled(own.source, own.as_read, own.roster, own.corrections, settings, progress.cancel_only(0))
    afresh = with_fills(
        replace(stored, dataset=own, closed=None), fill_blanks(own.unanswered, settings, progress.part(0, 0.4))
    )
    if stored.fills:
        differences = list(_fill_differences(stored, afresh))
    else:
        differences = [stored.caveat or msg("The project was saved before it was filled, so it holds no fills.")]
    if stored.evaluation:
        differences += _accuracy_differences(stored.evaluation, afresh, progress.part(0.4, 0.9))
    if stored.outcome:
        differences += _award_differences(stored.outcome, award_outcome(afresh, progress.part(0.9, 1)))
    return Replay(afresh, tuple(differences))


def _accuracy_differences(old: Evaluation, afresh: Round, progress: Progress) -> list[Message]:
    try:
        new = measure(afresh, old.design, progress).errors
    except UserError:  # every column that was measured may now wait for an answer
        new = np.empty(0)
    same = old.errors.shape == new.shape and not _differ(old.errors, new).any()
    return [] if same else [msg("The measured accuracy differs.")]


def _fill_differences(old: Round, new: Round) -> Iterator[Message]:
    table = old.table
    for j, column in enumerate(table.columns):
        if (before := old.plan[j].method) != (now := new.plan[j].method):
            yield msg("{column}: the method was {old}, and is now {new}.", column=column.name, old=before, new=now)
        rows = np.flatnonzero(_differ(_cells(old, j), _cells(new, j)).any(axis=0))
        if len(rows):
            yield plural(
                "{column}: {count:,} cell has another value or range, in row {row}.",
                "{column}: {count:,} cells have another value or range, the first in row {row}.",
                len(rows),
                column=column.name,
                row=table.row_name(rows[0]),
            )


def _cells(now: Round, j: int) -> Floats:
    """Each row's value and the ends of its range; for a category, the chance of the likeliest answer."""
    fills, cells = now.filled, np.full((3, len(now.table)), np.nan)
    rows, values = fills.of_column(j)
    cells[0, rows] = values
    if estimated := fills.estimated.get(j):
        uncertainty = estimated.uncertainty
        cells[1:, estimated.rows] = (
            (uncertainty.low, uncertainty.high)
            if isinstance(uncertainty, NumberUncertainty)
            else uncertainty.chances[:, 0]
        )
    return cells


def _award_differences(old: AwardOutcome, new: AwardOutcome | None) -> Iterator[Message]:
    if not new:
        yield msg("The award policy can no longer be applied.")
        return
    moved = (old.rank != new.rank) | (old.verdict != new.verdict) | (old.placed != new.placed) | (old.fund != new.fund)
    if count := np.count_nonzero(moved | _differ(old.chance, new.chance)):
        yield plural(
            "{count:,} applicant has another rank, chance or verdict.",
            "{count:,} applicants have another rank, chance or verdict.",
            count,
        )


def _differ(old: Floats, new: Floats) -> Bools:
    return ~np.isclose(old, new, rtol=_DUST, atol=1e-12, equal_nan=True)
