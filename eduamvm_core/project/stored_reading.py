"""Read a project's table so that its stored fills fit, where this version would read it otherwise or ask first.

The settings are not touched, so the next fill starts from today's reading.
"""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from msgspec import structs

from eduamvm_core.base.arrays import Ints
from eduamvm_core.base.messages import Message, msg, plural, sentences
from eduamvm_core.base.progress import Progress
from eduamvm_core.base.status import Status
from eduamvm_core.dataset.answered import answered_profile
from eduamvm_core.dataset.dataset import Dataset, profiled
from eduamvm_core.imputation.fills import Fills
from eduamvm_core.profiling.levels import level_key
from eduamvm_core.profiling.profile import ColumnProfile, Reading
from eduamvm_core.profiling.rows.wording import example_rows, examples, quoted
from eduamvm_core.settings import Kind, Settings

Labels = tuple[str, ...]  # the answers that a stored value of 0, 1, ... stands for; none in a column of numbers

_COLUMNS_NAMED = 5


def read_for_fills(
    dataset: Dataset, settings: Settings, fills: Fills, labels: Sequence[Labels], new_rows: Ints, progress: Progress
) -> Dataset:
    """Return the dataset in which each filled cell is a blank of a column that has the stored kind and answers.

    It is the very same one if that holds already. `new_rows` are those that the stored table lacked.
    """
    today = dataset

    def again(told: Settings) -> Dataset:
        return profiled(today.source, today.as_read, today.roster, today.corrections, told, progress)

    filled = [fills.of_column(j)[0] for j in range(len(labels))]
    told = settings
    if taken := np.intersect1d(np.concatenate(filled), list(today.unanswered.held_back)).astype(int).tolist():
        numbers = (*settings.reading.rows_taken, *today.table.row_numbers[taken].tolist())
        told = structs.replace(settings, reading=structs.replace(settings.reading, rows_taken=numbers))
        dataset = again(told)

    columns = dataset.unanswered.columns
    misread = [j for j in _relied_on(fills, columns, settings) if not _can_hold(columns[j], labels[j])]
    for j in misread:
        told = told.with_column(columns[j].name, **_as_stored(columns[j], labels[j]))
    if misread:
        dataset = again(told)

    columns = dataset.unanswered.columns
    closed = [j for j, own in enumerate(columns) if not _takes_fills(own, filled[j], fills.plan[j].fills)]
    if closed:
        opened = tuple(_opened(own, filled[j], settings) if j in closed else own for j, own in enumerate(columns))
        unanswered = replace(dataset.unanswered, columns=opened)
        dataset = replace(dataset, unanswered=unanswered, profile=answered_profile(unanswered, dataset.table, settings))
    if dataset is today and not len(new_rows):
        return today
    return replace(dataset, read_as_stored=_notice(today, sorted({*misread, *closed}), taken, new_rows.tolist()))


def levels_today(reading: Reading, labels: Labels) -> list[int | None]:
    """Return each stored answer's place among a column's levels, or None if it has none."""
    spelled = {key: i for i, level in enumerate(reading.levels) for key in (level_key(level.label), *level.keys)}
    named = {level.label: i for i, level in enumerate(reading.levels)}
    return [named.get(label, spelled.get(level_key(label))) for label in labels]


def _relied_on(fills: Fills, columns: Sequence[ColumnProfile], settings: Settings) -> list[int]:
    """How the other columns are read changes no fill and no score."""
    related = {fills.columns[j] for relation in fills.constraints.relations for j in relation.columns}
    scored = {j for j in fills.columns if columns[j].name in settings.policy.columns}
    return sorted({*fills.estimated, *fills.deduced, *related, *scored})


def _can_hold(column: ColumnProfile, labels: Labels) -> bool:
    return None not in levels_today(column.reading, labels) if labels else column.kind.is_numeric


def _as_stored(column: ColumnProfile, labels: Labels) -> dict[str, object]:
    if not labels:
        return {"kind": Kind.NUMBER}
    return {"levels": labels} if column.kind.has_levels else {"levels": labels, "kind": Kind.CATEGORY}


def _takes_fills(column: ColumnProfile, rows: Ints, by_a_method: bool) -> bool:
    """A column that waits may still hold cells that were copied from other rows."""
    return not len(rows) or bool((column.states[rows] == Status.BLANK).all() and (column.estimated or not by_a_method))


def _opened(column: ColumnProfile, rows: Ints, settings: Settings) -> ColumnProfile:
    """The column with these cells as blanks to estimate. It teaches other columns no more than it did."""
    values, states = column.values.copy(), column.states.copy()
    values[rows], states[rows] = np.nan, Status.BLANK
    column = replace(
        column,
        values=values,
        states=states,
        set_aside=None,
        waits=None,
        may_teach=column.learned_from,
        applies_unless=column.applies_unless if (states == Status.NOT_APPLICABLE).any() else None,
        suspects={row: suspect for row, suspect in column.suspects.items() if states[row] == Status.SUSPECT},
        notes=column.notes if np.array_equal(states, column.states) else (),
    )
    return replace(column, severity=settings.rules.severity(column.share_missing))


def _notice(today: Dataset, columns: list[int], held_back: list[int], new_rows: list[int]) -> Message:
    parts = [msg("The fills are those that the project was saved with.")]
    if columns:
        names = examples([today.profile.columns[j].label for j in columns], quoted, _COLUMNS_NAMED)
        parts.append(msg("A new fill would treat {columns} otherwise, or ask first.", columns=names))
    if held_back:
        text = plural(
            "{count:,} filled row may be misread, or no applicant: {rows}.",
            "{count:,} filled rows may be misread, or no applicants: {rows}.",
            len(held_back),
            rows=example_rows(today.table, held_back),
        )
        parts.append(text)
    if new_rows:
        text = plural(
            "{count:,} applicant was overlooked then, and has no fills: {rows}.",
            "{count:,} applicants were overlooked then, and have no fills: {rows}.",
            len(new_rows),
            rows=example_rows(today.table, new_rows),
        )
        parts.append(text)
    return sentences(parts)
