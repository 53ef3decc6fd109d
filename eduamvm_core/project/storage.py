"""Write a round as a project, and read it again."""

from dataclasses import replace
from pathlib import Path

import msgspec

from eduamvm_core import __version__
from eduamvm_core.base.progress import SILENT, Progress
from eduamvm_core.dataset.dataset import profiled
from eduamvm_core.dataset.other_files import Join, Use
from eduamvm_core.project import format_1, schema
from eduamvm_core.project.archive import SAVING_PROJECT, read_archive, read_manifest, refusing_damage, write_archive
from eduamvm_core.project.sentences import restored_sentence, stored_sentence, valid_text
from eduamvm_core.project.stored_applicants import (
    restored_corrections,
    restored_roster,
    stored_corrections,
    stored_files,
    stored_roster,
    stored_rulings,
)
from eduamvm_core.project.stored_results import stored_results, with_results
from eduamvm_core.results.history import Entry
from eduamvm_core.results.round import Closing, Round
from eduamvm_core.settings import Settings
from eduamvm_core.sheets.reading import read_table

SUFFIX = ".eduamvm"


def is_project(path: Path) -> bool:
    """Whether a file is named as a project."""
    return path.suffix.lower() == SUFFIX


def write_project(now: Round, destination: Path, progress: Progress = SILENT, *, packed: bool = False) -> None:
    """Write a round as it stands. Packing takes nine tenths of the time, which a recovery copy cannot spare."""
    progress.report(0, SAVING_PROJECT)
    closed = now.closed
    manifest = schema.Manifest(
        format=schema.FORMAT,
        program=__version__,
        source_name=valid_text(now.source.path.name),
        source_sha256=now.source.sha256,
        settings=msgspec.to_builtins(now.settings),
        roster=stored_roster(now.dataset.roster, now.corrections),
        issued=now.dataset.roster.issued,
        corrections=stored_corrections(now.corrections),
        left_out=sorted(now.corrections.left_out),
        kept=sorted(now.corrections.kept),
        history=_stored_history(now),
        results=stored_results(now),
        files=stored_files(now.corrections),
        rulings=stored_rulings(now.corrections),
        closed=schema.Closed(closed.when, valid_text(closed.who), closed.program, sorted(closed.awards))
        if closed
        else None,
    )
    _completed(now, manifest, progress.cancel_only(0))  # what would be refused as damaged must not replace a good file
    write_archive(destination, manifest, now.source, progress, packed=packed)


def read_project(path: Path, progress: Progress = SILENT) -> Round:
    """Read the table out of the stored source, and put the stored results beside it. Nothing is filled again."""
    manifest, source = read_archive(path, progress)
    settings = _settings_of(manifest, path)
    table = read_table(source, settings.reading, progress.part(0, 0.6))
    with refusing_damage(path):
        roster, corrections = (
            restored_roster(manifest, table.sheet).including(table),
            restored_corrections(manifest, path),
        )
    dataset = profiled(source, table, roster, corrections, settings, progress.part(0.6, 1))
    if manifest.format == 1:
        dataset = format_1.with_verified_rows(dataset, settings, progress.cancel_only())
    with refusing_damage(path):
        now = _completed(Round(dataset, settings), manifest, progress.cancel_only())
    return format_1.as_ranked(now) if manifest.format == 1 and now.outcome else now


def stored_settings(path: Path) -> Settings:
    """A project's settings, without reading its table."""
    return _settings_of(read_manifest(path), path)


def stored_joined_headings(path: Path) -> frozenset[str]:
    """The columns that a project's joins brought, without reading its table."""
    manifest = read_manifest(path)
    with refusing_damage(path):
        joins = [use for file in manifest.files if isinstance(use := msgspec.convert(file.use, Use), Join)]
    return frozenset(name for use in joins for name in (use.presence, *(own.name for own in use.further)) if name)


def holds_other_work(path: Path, now: Round) -> bool:
    """Whether saving a round over this project would lose anything.

    It would not if the round has grown out of the project, or if the project holds nothing made by hand that the round
    lacks, as when a command is repeated.
    """
    manifest = read_manifest(path)
    if manifest.history and manifest.history == _stored_history(now)[: len(manifest.history)]:
        return False
    theirs, ours, usual = _settings_of(manifest, path), now.settings, Settings()
    said = restored_corrections(manifest, path)
    used = [(file.digest, file.use) for file in now.corrections.files]
    by_hand = ("policy", "columns", "rules", "panels")
    return (
        manifest.source_sha256 != now.source.sha256
        or manifest.closed is not None
        or bool(replace(said, files=()))
        or any((stored.sha256, file.use) not in used for stored, file in zip(manifest.files, said.files, strict=True))
        or any(getattr(theirs, part) not in (getattr(ours, part), getattr(usual, part)) for part in by_hand)
    )


def _settings_of(manifest: schema.Manifest, path: Path) -> Settings:
    with refusing_damage(path):
        return msgspec.convert(manifest.settings, Settings)


def _stored_history(now: Round) -> list[schema.Event]:
    return [
        schema.Event(e.when, valid_text(e.who), stored_sentence(e.what), list(map(stored_sentence, e.details)))
        for e in now.history
    ]


def _completed(now: Round, manifest: schema.Manifest, progress: Progress) -> Round:
    """With the stored history, closing and results."""
    history = tuple(
        Entry(e.when, e.who, restored_sentence(e.what), tuple(map(restored_sentence, e.details)))
        for e in manifest.history
    )
    now = replace(now, history=history)
    if closed := manifest.closed:
        now = replace(now, closed=Closing(closed.when, closed.who, closed.program, frozenset(closed.awards)))
    return with_results(now, manifest.results, progress) if manifest.results else now
