"""Carry a round over to a newer export of its spreadsheet, and say what changed."""

from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path

from msgspec import structs

from eduamvm_core.base.errors import UserError
from eduamvm_core.base.headings import likely_headings
from eduamvm_core.base.messages import Message, msg, plural, sentences
from eduamvm_core.base.progress import SILENT, Progress
from eduamvm_core.base.table import Table
from eduamvm_core.dataset.comparison import Export, match_rows
from eduamvm_core.dataset.corrections import CellKey, Correction, Corrections, rows_of
from eduamvm_core.dataset.dataset import Dataset, profiled, read_dataset
from eduamvm_core.dataset.derived import without_derived
from eduamvm_core.profiling.typed import typed_cell
from eduamvm_core.reports.export_changes import export_changes
from eduamvm_core.reports.joins import join_summary
from eduamvm_core.results.history import settings_changes
from eduamvm_core.results.round import Round
from eduamvm_core.round.changes import fill_blanks, noted, with_fills
from eduamvm_core.round.joining import carried_joins
from eduamvm_core.round.lock import refuse_if_closed
from eduamvm_core.settings import ReadOptions, Settings
from eduamvm_core.sheets.grid import display
from eduamvm_core.sheets.source import Source, open_source


@dataclass(frozen=True, eq=False)
class Updated:
    """A round on its newer export. The last entry of its history lists the changes, what needs a look first."""

    round: Round
    summary: Message
    needs_a_look: bool


class AnotherTable(UserError):
    """A file lacks most of the round's columns, so it is likelier one to join than a newer export."""


def preview_update(before: Round, path: Path, any_table: bool, progress: Progress = SILENT) -> Updated | Message:
    """`update_from` for a front that asks first. For another table it returns why that is no newer export."""
    try:
        return update_from(before, path, progress, any_table=any_table)
    except AnotherTable as error:
        return error.message


def update_from(before: Round, path: Path, progress: Progress = SILENT, *, any_table: bool = False) -> Updated:
    """Go over to a newer export. Corrections and joins follow, and a table that was filled is filled again."""
    refuse_if_closed(before)
    plain, comparing, bare = before.dataset, progress.cancel_only(0.2), before.settings
    if plain.joins:
        bare = without_derived(bare)
    if before.corrections or plain.read_as_stored:
        plain = profiled(plain.source, plain.as_read, plain.roster, Corrections(), bare, progress.part(0, 0.05))
    old = Export(plain, comparing)
    dataset, settings = _read_like(old, open_source(path), bare, progress.part(0.05, 0.2))
    settings = structs.replace(before.settings, reading=settings.reading)
    if not any_table:
        _refuse_another_table(plain.as_read, dataset.as_read, path)
    new = Export(dataset, comparing)
    if not (pairs := match_rows(old, new, comparing)):
        raise UserError(
            msg(
                "None of the applicants in {file} is in this table. For a new round, open that file and load "
                "this round's settings.",
                file=path.name,
            )
        )
    corrections, troubles = _carried(Export(before.dataset, comparing), old, new, pairs)
    files, about_joins = carried_joins(corrections.files, old, new, pairs)
    corrections, troubles = replace(corrections, files=files), [*about_joins, *troubles]
    summary, details = export_changes(old, new, pairs, comparing)
    if before.corrections.cells:
        count = len(corrections.cells)
        summary.append(plural("{count:,} verified value was kept.", "{count:,} verified values were kept.", count))
    if troubles:
        summary.append(
            plural("{count:,} correction needs a look.", "{count:,} corrections need a look.", len(troubles))
        )
    roster = plain.roster.moved(plain.table, dataset.table, pairs)
    if corrections:
        dataset = profiled(dataset.source, dataset.as_read, roster, corrections, settings, progress.part(0.2, 0.3))
    after = Round(replace(dataset, roster=roster), settings, before.history)
    if before.fills:
        after = with_fills(after, fill_blanks(dataset.unanswered, settings, progress.part(0.3, 1)))
    joins = (join_summary(dataset, joined) for joined in dataset.joins)
    lines = sentences(summary), *troubles, *joins, *details, *settings_changes(before.settings, settings)
    return Updated(noted(after, msg("Update from {file}", file=path.name), lines), lines[0], bool(troubles))


def _refuse_another_table(old: Table, new: Table, path: Path) -> None:
    kept = len(likely_headings((column.name for column in old.columns), (column.name for column in new.columns)))
    if kept <= len(old.columns) / 2:
        raise AnotherTable(
            msg(
                "{file} has only {kept:,} of this table’s {all:,} columns, so it seems to be another table and no "
                "newer export. Joining it keeps this table, and adds what the file knows of its applicants.",
                file=path.name,
                kept=kept,
                all=len(old.columns),
            )
        )


def _read_like(old: Export, source: Source, settings: Settings, progress: Progress) -> tuple[Dataset, Settings]:
    """As the old file was read, if that finds the same columns. Row numbers do not carry over: people come and go."""
    unnumbered = structs.replace(settings.reading, cell_range=None, rows_taken=(), rows_passed=())
    alike = structs.replace(settings, reading=unnumbered)
    afresh = structs.replace(
        settings, reading=ReadOptions(all_sheets=unnumbered.all_sheets, decimal=unnumbered.decimal)
    )
    if alike != afresh:
        with suppress(UserError):
            dataset = read_dataset(source, alike, progress=progress)
            if sum(column.name in old.places for column in dataset.table.columns) > len(old.places) / 2:
                return dataset, alike
    return read_dataset(source, afresh, progress=progress), afresh


def _carried(true: Export, old: Export, new: Export, pairs: dict[int, int]) -> tuple[Corrections, list[Message]]:
    """The corrections that still have a place, and what needs a look. `true` is `old` with its corrections."""
    corrections = true.dataset.corrections
    rows = rows_of(corrections.applicants, old.dataset.applicants)
    matched = {applicant for applicant, row in rows.items() if row in pairs}
    cells: dict[CellKey, Correction] = {}
    joined = {column.name for own in true.dataset.joins for column in own.columns} - new.places.keys()
    troubles = [
        msg(
            "{who} was left out, but could not be matched. Check that they are not back.",
            who=old.identity.label(rows[a]),
        )
        for a in sorted(corrections.left_out & rows.keys() - matched)
    ]
    rulings = {applicant: own for applicant, own in corrections.rulings.items() if applicant in matched}
    troubles += [
        msg(
            "{who} could not be matched, so this decision no longer holds: {decision}",
            who=old.identity.label(rows[applicant]),
            decision=corrections.rulings[applicant].words,
        )
        for applicant in sorted(corrections.rulings.keys() & rows.keys() - matched)
    ]
    for key, correction in sorted(corrections.cells.items()):
        row, name = rows.get(key.applicant), key.column
        who = msg("Someone who is not in the table") if row is None else old.identity.label(row)
        about = {"who": who, "column": name, "value": display(correction.value)}
        if row is None or row not in pairs:
            troubles.append(
                msg("{who}: {column} was verified as “{value}”, but the applicant could not be matched.", **about)
            )
        elif name in joined:
            cells[key] = correction
        elif name not in new.places or name not in old.places:
            troubles.append(msg("{who}: {column} was verified as “{value}”, but the column is gone.", **about))
        elif why := new.dataset.why_locked(pairs[row], new.places[name]):
            troubles.append(
                msg("{who}: {column} was verified as “{value}”, which was not kept. {why}", why=why, **about)
            )
        else:
            at, meant = pairs[row], true.meanings(name)[row]
            cells[key] = _respelled(correction, meant, new, name)
            if new.meanings(name)[at] not in ("", meant, old.meanings(name)[row]):
                troubles.append(
                    msg(
                        "{who}: {column} was verified as “{value}”, but the newer export says “{other}”. "
                        "The verified value was kept.",
                        other=new.text(at, name),
                        **about,
                    )
                )
    left_out, kept = corrections.left_out & matched, corrections.kept & matched
    return Corrections(cells, left_out, kept, corrections.files, rulings), troubles


def _respelled(correction: Correction, meant: float | str, new: Export, name: str) -> Correction:
    """The newer file may write its numbers in another way."""
    column = new.dataset.profile.columns[new.places[name]]
    with suppress(UserError):
        if isinstance(meant, float) and column.kind.is_numeric:
            return correction._replace(value=typed_cell(column, meant))
    return correction
