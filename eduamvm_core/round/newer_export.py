"""Carry a round over to a newer export of its spreadsheet, and say what changed."""

from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

import numpy as np
from msgspec import structs

from eduamvm_core.base.errors import UserError
from eduamvm_core.base.messages import Message, listing, msg, plural, sentences
from eduamvm_core.base.progress import SILENT, Progress
from eduamvm_core.base.table import Cell
from eduamvm_core.profiling.typed import checked_cell
from eduamvm_core.dataset.comparison import COMPARING, Export, match_rows, other_rows
from eduamvm_core.results.round import Project
from eduamvm_core.settings import ReadOptions, Settings
from eduamvm_core.sheets.grid import display
from eduamvm_core.sheets.source import Source, open_source
from eduamvm_core.round.actions import Opened, fill_blanks, profile_again, read_source

_LISTED = 1000  # of each kind of change. What happens to verified values is always listed in full


@dataclass(frozen=True, eq=False)
class Merged:
    project: Project  # without a history: that is the caller's to add to
    summary: Message
    details: tuple[Message, ...]  # what needs a look comes first
    needs_a_look: bool


def merge_export(project: Project, path: Path, progress: Progress = SILENT) -> Merged:
    """A table that was filled is filled again."""
    now = project.opened
    if project.verified:
        now = profile_again(now.source, now.as_read, project.settings, {}, progress.part(0, 0.05))
    comparing = progress.cancel_only(0.2)
    old = Export(now, None, comparing)
    opened, settings = _read_like(old, open_source(path), project.settings, progress.part(0.05, 0.2))
    new = Export(opened, old.identifier, comparing)
    pairs = match_rows(old, new, comparing)
    if not pairs:
        raise UserError(
            msg(
                "None of the applicants in {file} is in this table. For a new round, open that file and load "
                "this round's settings.",
                file=path.name,
            )
        )
    verified, troubles = _carry_verified(project, old, new, pairs, comparing)
    summary, details = _compare(old, new, pairs, comparing)
    if project.verified:
        kept = plural("{count:,} verified value was kept.", "{count:,} verified values were kept.", len(verified))
        summary.append(kept)
    if troubles:
        summary.append(
            plural("{count:,} verified value needs a look.", "{count:,} verified values need a look.", len(troubles))
        )
    if verified:
        opened = profile_again(opened.source, opened.as_read, settings, verified, progress.part(0.2, 0.3))
    fills = fill_blanks(opened.profile, settings, progress.part(0.3, 1)) if project.fills else None
    return Merged(Project(opened, settings, verified, fills), sentences(summary), (*troubles, *details), bool(troubles))


def _read_like(old: Export, source: Source, settings: Settings, progress: Progress) -> tuple[Opened, Settings]:
    """As the old file was read, if that finds the same columns. A fixed range would cut off the late applicants."""
    alike = structs.replace(settings, reading=structs.replace(settings.reading, cell_range=None))
    afresh = structs.replace(settings, reading=ReadOptions(decimal=settings.reading.decimal))
    if alike != afresh:
        with suppress(UserError):
            opened = read_source(source, alike, {}, progress)
            if sum(column.name in old.places for column in opened.table.columns) > len(old.places) / 2:
                return opened, alike
    return read_source(source, afresh, {}, progress), afresh


def _carry_verified(
    project: Project, old: Export, new: Export, pairs: dict[int, int], progress: Progress
) -> tuple[dict[tuple[int, str], Cell], list[Message]]:
    verified: dict[tuple[int, str], Cell] = {}
    troubles, true = [], Export(project.opened, old.identifier, progress)
    rows = {number: row for row, number in enumerate(old.opened.table.row_numbers.tolist())}
    for (number, name), cell in sorted(project.verified.items()):
        row = rows.get(number, -1)
        who = old.identity.label(row) if row >= 0 else msg("Row {row}", row=number)
        about = {"who": who, "column": name, "value": display(cell)}
        if row not in pairs:
            troubles.append(
                msg("{who}: {column} was verified as “{value}”, but the applicant could not be matched.", **about)
            )
        elif name not in new.places or name not in old.places:
            troubles.append(msg("{who}: {column} was verified as “{value}”, but the column is gone.", **about))
        else:
            at, meant = pairs[row], true.meanings(name)[row]
            verified[int(new.opened.table.row_numbers[at]), name] = _respelled(cell, meant, new, name)
            if new.meanings(name)[at] not in ("", meant, old.meanings(name)[row]):
                troubles.append(
                    msg(
                        "{who}: {column} was verified as “{value}”, but the newer export says “{other}”. "
                        "The verified value was kept.",
                        other=new.text(at, name),
                        **about,
                    )
                )
    return verified, troubles


def _respelled(cell: Cell, meant: float | str, new: Export, name: str) -> Cell:
    """The newer file may write its numbers in another way."""
    column = new.opened.profile.columns[new.places[name]]
    with suppress(UserError):
        if isinstance(meant, float) and column.kind.is_numeric:
            return checked_cell(column, meant)
    return cell


def _compare(
    old: Export, new: Export, pairs: dict[int, int], progress: Progress
) -> tuple[list[Message], list[Message]]:
    """The summary's sentences, and the details."""
    gone, late = other_rows(old, pairs.keys()), other_rows(new, pairs.values())
    before, after = np.fromiter(pairs.keys(), int), np.fromiter(pairs.values(), int)
    order = np.argsort(after)
    before, after = before[order], after[order]
    names = sorted(name for name in old.places if name in new.places and not old.counts_rows(name))
    differs = np.zeros((len(pairs), len(names)), bool)
    for j, name in enumerate(progress.over(names, COMPARING)):
        differs[:, j] = old.meanings(name)[before] != new.meanings(name)[after]
    changed = np.argwhere(differs)
    counts = (
        plural("{count:,} applicant is new.", "{count:,} applicants are new.", len(late)),
        plural("{count:,} applicant is no longer there.", "{count:,} applicants are no longer there.", len(gone)),
        plural("{count:,} cell has changed.", "{count:,} cells have changed.", len(changed)),
    )
    summary = [each for each in counts if each.params["count"]] or [msg("No applicant has changed.")]
    cells = (_cell_change(old, before[i], new, after[i], names[j]) for i, j in changed)
    repeated = _repeated(new)
    details = [
        *_columns_changed(old, new),
        *_some(
            (msg("Several applicants have {heading} “{id}”.", heading=new.identifier, id=i) for i in repeated),
            len(repeated),
        ),
        *_some((msg("{who} is no longer there.", who=old.identity.label(row)) for row in gone), len(gone)),
        *_some((msg("{who} is new.", who=new.identity.label(row)) for row in late), len(late)),
        *_some(cells, len(changed)),
    ]
    return summary, details


def _cell_change(old: Export, a: int, new: Export, b: int, name: str) -> Message:
    about = {"who": new.identity.label(b), "column": name, "old": old.text(a, name), "new": new.text(b, name)}
    if old.meanings(name)[a] == "":
        return msg("{who}: {column} was blank, and is now “{new}”.", **about)
    if new.meanings(name)[b] == "":
        return msg("{who}: {column} was “{old}”, and is now blank.", **about)
    return msg("{who}: {column} was “{old}”, and is now “{new}”.", **about)


def _repeated(export: Export) -> list[str]:
    name = export.identifier
    counts = Counter(export.texts(name) if name else ())
    return [text for text, count in counts.items() if text and count > 1]


def _columns_changed(old: Export, new: Export) -> Iterator[Message]:
    if not old.identifier or old.identifier != new.identifier:
        yield msg("The two files share no identifier, so only applicants whose rows are unchanged could be matched.")
    if lost := [name for name in old.places if name not in new.places]:
        yield msg("Columns that are gone: {names}.", names=listing(lost))
    if added := [name for name in new.places if name not in old.places]:
        yield msg("New columns: {names}.", names=listing(added))


def _some(lines: Iterable[Message], count: int) -> Iterator[Message]:
    yield from islice(lines, _LISTED)
    if count > _LISTED:
        yield plural("And {count:,} more like that.", "And {count:,} more like those.", count - _LISTED)
