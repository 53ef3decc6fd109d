"""Open a round, and take it a step further. Each step gives a new `Round`, and leaves the old one as it was."""

from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path

from msgspec import structs

from eduamvm_core.base.errors import UserError
from eduamvm_core.base.messages import Message, msg
from eduamvm_core.base.progress import SILENT, Progress
from eduamvm_core.dataset.corrections import CellKey, Correction, Corrections
from eduamvm_core.dataset.dataset import Dataset, read_dataset
from eduamvm_core.evaluation.experiment import evaluate
from eduamvm_core.evaluation.result import Design, Evaluation
from eduamvm_core.profiling.levels import level_key
from eduamvm_core.profiling.profile import ColumnProfile, Profile
from eduamvm_core.project.storage import is_project, read_project, stored_settings
from eduamvm_core.results.history import settings_changes
from eduamvm_core.results.round import Round
from eduamvm_core.round.changes import Change, apply, noted, with_fills
from eduamvm_core.settings import ColumnSettings, Settings, load_settings
from eduamvm_core.sheets.source import open_source

FILL = msg("Fill")


def open_round(path: Path, settings: Settings | None = None, progress: Progress = SILENT) -> Round:
    """Begin a round on a spreadsheet, read with these settings, or carry on with a project under its own."""
    if is_project(path):
        return open_project(path, progress)
    settings = settings or Settings()
    opened = Round(read_dataset(open_source(path), settings, progress=progress), settings)
    return noted(opened, msg("Open {file}", file=path.name), settings_changes(Settings(), settings))


def open_project(path: Path, progress: Progress = SILENT) -> Round:
    """Carry on with a stored round, whose results stand as they were saved."""
    stored = read_project(path, progress)
    return with_fills(stored, stored.first_fills) if stored.first_fills else stored


def fill(before: Round, progress: Progress = SILENT) -> Round:
    """Return the round with its blanks filled. Fills that it has already stand."""
    return before if before.fills else apply(before, Change(FILL, before.settings, before.corrections, True), progress)


def revise(
    before: Round,
    step: Message,
    settings: Settings | None = None,
    corrections: Corrections | None = None,
    progress: Progress = SILENT,
) -> Round:
    """Return the round under other settings or corrections. One that was filled stays so."""
    settings, corrections = settings or before.settings, before.corrections if corrections is None else corrections
    if (settings, corrections) == (before.settings, before.corrections):
        return before
    return apply(before, Change(step, settings, corrections, before.fills is not None), progress)


def measure(before: Round, design: Design, progress: Progress = SILENT) -> Evaluation:
    """Hide known cells, fill them again, and compare the methods."""
    return evaluate(before.dataset.unanswered, before.settings, design, progress)


def with_evaluation(now: Round, measured: Round, evaluation: Evaluation) -> Round:
    """The round with an evaluation that was made on an earlier state of it, if that still holds."""
    holds = now.dataset.unanswered is measured.dataset.unanswered and now.settings.seed == measured.settings.seed
    return replace(now, evaluation=evaluation) if holds else now


def typed_corrections(
    dataset: Dataset, typed: Mapping[tuple[int, int], str | float | None]
) -> dict[CellKey, Correction | None]:
    """Check true values, given by row and column: all of them or none. None blanks a cell; "" takes a value back."""
    cells: dict[CellKey, Correction | None] = {}
    for (row, j), value in typed.items():
        try:
            takes_back = isinstance(value, str) and not value.strip()
            cells[dataset.key(row, j)] = None if takes_back else dataset.correction(row, j, value)
        except UserError as error:
            number = dataset.table.row_name(row)
            raise UserError(msg("Row {row}: {why} Nothing was changed.", row=number, why=error.message)) from error
    return cells


def estimating(column: ColumnProfile, own: ColumnSettings, wanted: bool) -> dict[str, object]:
    """Return the column settings by which a column's blanks are estimated, or left."""
    if not wanted:
        return {"blanks": "leave"}
    return {"blanks": "estimate", "learn": bool(own.learn)} if column.set_aside else {"blanks": "estimate-if-applies"}


def learning_from(column: ColumnProfile, own: ColumnSettings, wanted: bool) -> dict[str, object]:
    """Return the column settings by which a column helps to estimate the others, or does not."""
    if wanted and column.set_aside:
        return {"learn": True, "sensitive": False, "blanks": own.blanks or "leave"}
    return {"learn": wanted}


def shortening(profile: Profile, column: ColumnProfile, typed: str) -> dict[str, object]:
    """Return the column settings that give it a short name. Refuse a name that another column goes by."""
    name = " ".join(typed.split())
    if name in ("", " ".join(column.name.split()), column.cut_heading):
        return {"short_name": None}
    others = (other for other in profile.columns if other.name != column.name)
    if any(level_key(name) in (level_key(other.name), level_key(other.label)) for other in others):
        raise UserError(msg("Another column is already called “{name}”.", name=name))
    return {"short_name": name}


def settings_from(path: Path, over: Settings | None = None) -> Settings:
    """The settings in a settings file or a project, laid over a round's own.

    Where a table lies belongs to its file, so a round keeps that, and a project does not lend it. The same goes for
    the decision's number and date, unless someone has written them into a settings file.
    """
    own = over or Settings()
    if is_project(path):
        stored = stored_settings(path)
        return structs.replace(stored, reading=own.reading, papers=stored.papers.dated_as(own.papers))
    settings = load_settings(path, over)
    if not (settings.papers.number or settings.papers.date):
        settings = structs.replace(settings, papers=settings.papers.dated_as(own.papers))
    return structs.replace(settings, reading=over.reading) if over else settings
