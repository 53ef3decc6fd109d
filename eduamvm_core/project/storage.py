"""Save a project, and open it again."""

from dataclasses import replace
from pathlib import Path

from msgspec import structs

from eduamvm_core import __version__
from eduamvm_core.base.errors import UserError
from eduamvm_core.base.messages import msg
from eduamvm_core.base.progress import SILENT, Progress
from eduamvm_core.project import schema
from eduamvm_core.project.archive import SAVING_PROJECT, read_archive, refusing_damage, write_archive
from eduamvm_core.results.history import Entry
from eduamvm_core.results.round import Project, award_outcome
from eduamvm_core.project.sentences import restored_sentence, stored_sentence, valid_text
from eduamvm_core.project.stored_results import stored_results, with_results
from eduamvm_core.settings import ReadOptions, Settings, load_settings
from eduamvm_core.round.actions import read_source

SUFFIX = ".eduamvm"


def is_project(path: Path) -> bool:
    return path.suffix.lower() == SUFFIX


def check_project_name(path: Path) -> None:
    if not is_project(path):
        raise UserError(msg("The name of a project has to end in {ending}.", ending=SUFFIX))


def save_project(project: Project, destination: Path, progress: Progress = SILENT) -> None:
    """With the award outcome, which is worked out here if the project lacks it."""
    check_project_name(destination)
    awards = project.awards or award_outcome(project, progress.part(0, 0.8))
    write_project(replace(project, awards=awards), destination, progress.part(0.8, 1), packed=True)


def write_project(project: Project, destination: Path, progress: Progress = SILENT, *, packed: bool = False) -> None:
    """Packing takes nine tenths of the time, which a copy that is made after every change cannot spare."""
    progress.report(0, SAVING_PROJECT)
    source = project.opened.source
    manifest = schema.Manifest(
        format=schema.FORMAT,
        program=__version__,
        source_name=valid_text(source.path.name),
        source_sha256=source.sha256,
        settings=project.settings,
        verified=[schema.VerifiedCell(row, column, value) for (row, column), value in project.verified.items()],
        history=[
            schema.Event(e.when, valid_text(e.who), stored_sentence(e.what), list(map(stored_sentence, e.details)))
            for e in project.history
        ],
        results=stored_results(project),
    )
    _completed(project, manifest)  # what would be refused as damaged must not replace a good file
    write_archive(destination, manifest, source, progress, packed=packed)


def load_project(path: Path, progress: Progress = SILENT) -> Project:
    """Reads the table out of the stored source. Nothing is filled or measured again."""
    manifest, source = read_archive(path, progress)
    verified = {(cell.row, cell.column): cell.value for cell in manifest.verified}
    opened = read_source(source, manifest.settings, verified, progress)
    with refusing_damage(path):
        return _completed(Project(opened, manifest.settings, verified), manifest)


def settings_from(path: Path) -> Settings:
    """From a settings file or a project. Where a project's table lay says nothing about another file."""
    if is_project(path):
        return structs.replace(read_archive(path)[0].settings, reading=ReadOptions())
    return load_settings(path)


def _completed(project: Project, manifest: schema.Manifest) -> Project:
    """With the stored history and results."""
    history = tuple(
        Entry(e.when, e.who, restored_sentence(e.what), tuple(map(restored_sentence, e.details)))
        for e in manifest.history
    )
    project = replace(project, history=history)
    return with_results(project, manifest.results) if manifest.results else project
