"""Work a project's results out again from its source and settings, and compare them with the stored ones."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from eduamvm_core.base.arrays import Bools, Floats
from eduamvm_core.base.messages import Message, msg, plural
from eduamvm_core.base.progress import SILENT, Progress
from eduamvm_core.base.table import Table
from eduamvm_core.imputation.fills import Fills, NumberUncertainty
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
    afresh = with_fills(stored, fill_blanks(stored.dataset.unanswered, stored.settings, progress.part(0, 0.4)))
    if stored.fills:
        differences = list(_fill_differences(stored.table, stored.fills, afresh.filled))
    else:
        differences = [stored.caveat or msg("The project was saved before it was filled, so it holds no fills.")]
    if stored.evaluation:
        again = measure(stored, stored.evaluation.design, progress.part(0.4, 0.9))
        old, new = stored.evaluation.errors, again.errors
        if old.shape != new.shape or _differ(old, new).any():
            differences.append(msg("The measured accuracy differs."))
    if stored.outcome:
        differences += _award_differences(stored.outcome, award_outcome(afresh, progress.part(0.9, 1)))
    return Replay(afresh, tuple(differences))


def _fill_differences(table: Table, old: Fills, new: Fills) -> Iterator[Message]:
    for j, column in enumerate(table.columns):
        if (before := old.plan[j].method) != (now := new.plan[j].method):
            yield msg("{column}: the method was {old}, and is now {new}.", column=column.name, old=before, new=now)
        rows = np.flatnonzero(_differ(_cells(old, j, len(table)), _cells(new, j, len(table))).any(axis=0))
        if len(rows):
            yield plural(
                "{column}: {count:,} cell has another value or range, in row {row}.",
                "{column}: {count:,} cells have another value or range, the first in row {row}.",
                len(rows),
                column=column.name,
                row=int(table.row_numbers[rows[0]]),
            )


def _cells(fills: Fills, j: int, count: int) -> Floats:
    """Each row's value and the ends of its range; for a category, the chance of the likeliest answer."""
    cells = np.full((3, count), np.nan)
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
    moved = (old.rank != new.rank) | (old.verdict != new.verdict) | (old.placed != new.placed)
    if count := np.count_nonzero(moved | _differ(old.chance, new.chance)):
        yield plural(
            "{count:,} applicant has another rank, chance or verdict.",
            "{count:,} applicants have another rank, chance or verdict.",
            count,
        )


def _differ(old: Floats, new: Floats) -> Bools:
    return ~np.isclose(old, new, rtol=_DUST, atol=1e-12, equal_nan=True)
