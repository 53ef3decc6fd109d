"""Edit a round's calculated columns: the settings that some drafts give, and a preview of one of them."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np
from msgspec import structs

from eduamvm_core.base.brackets import headings_in, renamed
from eduamvm_core.base.errors import UserError
from eduamvm_core.base.messages import Message, listing, msg, sentences, tr
from eduamvm_core.base.progress import SILENT, Progress
from eduamvm_core.base.shortening import short, short_labels
from eduamvm_core.base.status import Status
from eduamvm_core.dataset.derived import with_derived, with_derived_cells
from eduamvm_core.imputation.calculated import with_calculated
from eduamvm_core.profiling.profile import Profile
from eduamvm_core.profiling.typed import column_named
from eduamvm_core.reports.result_table import ResultTable
from eduamvm_core.results.round import Round
from eduamvm_core.settings import Calculation, Settings
from eduamvm_core.settings.renaming import with_headings
from eduamvm_core.sheets.grid import display

_ROWS_SHOWN = 100
_LETTERS = 22  # of a heading or a cell


class Draft(NamedTuple):
    """A calculated column as it is being typed."""

    name: str = ""
    formula: str = ""  # with short names, where columns have them
    stored_as: str | None = None  # its name in the settings, if it is there yet


class Preview(NamedTuple):
    """The first results of a formula, beside the cells that they come from."""

    table: ResultTable
    summary: Message
    warnings: tuple[Message, ...]


def drafts_of(profile: Profile, settings: Settings) -> list[Draft]:
    """Return the calculated columns for editing."""
    labels = {column.name: column.label for column in profile.columns}
    return [
        Draft(own.name, renamed(own.formula, lambda n: labels.get(n, n)), own.name) for own in settings.calculations
    ]


def with_drafts(profile: Profile, settings: Settings, drafts: Sequence[Draft]) -> Settings:
    """Return the settings with just these calculated columns. A new name is carried into formulas and the policy.

    Headings are stored in place of short names, which the user may yet change.
    """
    drafts = [draft._replace(name=draft.name.strip()) for draft in drafts if (draft.name + draft.formula).strip()]
    if not all(draft.name for draft in drafts):
        raise UserError(msg("Give the column a name."))
    new_names = {draft.stored_as: draft.name for draft in drafts if draft.stored_as}
    if used := [own.name for own in settings.calculations if own.name in settings.policy.columns - new_names.keys()]:
        raise UserError(msg("The award policy uses {columns}. Take it out of the policy first.", columns=listing(used)))
    names = {column.label: column.name for column in profile.columns} | new_names | {d.name: d.name for d in drafts}
    calculations = tuple(Calculation(d.name, renamed(d.formula.strip(), lambda n: names.get(n, n))) for d in drafts)
    return structs.replace(with_headings(settings, new_names), calculations=calculations)


def preview_calculation(now: Round, settings: Settings, name: str, progress: Progress = SILENT) -> Preview | None:
    """Work out all the calculated columns of some settings, and show the one of this name, if there is one."""
    profile = with_derived(now.profile, now.table, settings)
    formula = next((own.formula for own in settings.calculations if own.name == name), None)
    if formula is None:
        return None
    own_columns = sum(not column.derived_from for column in profile.columns)
    table = with_derived_cells(replace(now.table, columns=now.table.columns[:own_columns]), profile)
    fills = now.fills and with_calculated(profile, replace(now.fills, calculated={}), settings.seed)
    after = replace(now, dataset=replace(now.dataset, table=table, profile=profile), fills=fills)
    shown = list(dict.fromkeys(column_named(profile, heading) for heading in (name, *headings_in(formula))))
    rows = profile.applicants_among(np.arange(len(profile)))[:_ROWS_SHOWN]
    cells = [list(map(table.row_name, rows.tolist())), *(_texts(after, j, rows.tolist()) for j in shown)]
    headings = [tr("Row"), *short_labels([profile.columns[j].label for j in shown], _LETTERS)]
    lines = [list(line) for line in zip(*cells, strict=True)]
    notes = tuple(note.text for note in profile.columns[shown[0]].notes)
    return Preview(ResultTable(tr("Preview"), headings, lines, 0), _summary(after, shown[0]), notes)


def _texts(now: Round, j: int, rows: list[int]) -> list[str]:
    column, statuses, values = now.profile.columns[j], now.statuses(j), now.profile.columns[j].values.copy()
    if now.fills:
        for part in now.fills.parts(j):
            values[part.rows] = part.values
    words = {Status.CALCULATED: tr("not known yet"), Status.NOT_APPLICABLE: tr("does not apply")}
    return [
        "≈ " * int(statuses[row] == Status.ESTIMATED) + column.reading.show(float(values[row]))
        if not np.isnan(values[row])
        else words.get(Status(statuses[row])) or short(display(now.table.columns[j].cell(row)), _LETTERS)
        for row in rows
    ]


def _summary(now: Round, j: int) -> Message:
    counts = np.bincount(now.statuses(j), minlength=len(Status))
    parts = [msg("Known: {count:,}.", count=int(counts[: Status.ESTIMATED].sum()))]
    if counts[Status.ESTIMATED]:
        parts.append(msg("Estimated: {count:,}.", count=int(counts[Status.ESTIMATED])))
    if counts[Status.CALCULATED]:
        parts.append(msg("Waiting for a cell that is not known: {count:,}.", count=int(counts[Status.CALCULATED])))
    return sentences(parts)
