"""The few things that a user asks for. The window and the command line are thin fronts over these."""

from dataclasses import dataclass
from itertools import islice
from pathlib import Path

from eduamvm_core.base.errors import UserError
from eduamvm_core.base.messages import Message
from eduamvm_core.base.progress import SILENT, Progress
from eduamvm_core.base.table import Table
from eduamvm_core.imputation.draws import plausible_values
from eduamvm_core.imputation.engine import Engine
from eduamvm_core.imputation.filling import fill
from eduamvm_core.imputation.fills import Fills
from eduamvm_core.profiling.profile import Profile
from eduamvm_core.profiling.profiler import profile_table
from eduamvm_core.profiling.verified import Verified, with_verified
from eduamvm_core.reports.audit import changes_of
from eduamvm_core.reports.completed import write_completed_tables
from eduamvm_core.selection.rules import plan_by_rules
from eduamvm_core.selection.tested import tested
from eduamvm_core.settings import ReadOptions, Settings
from eduamvm_core.sheets.changes import Saved
from eduamvm_core.sheets.reading import preview, read_table, sheet_names
from eduamvm_core.sheets.saving import save
from eduamvm_core.sheets.source import Source, open_source


@dataclass(frozen=True, eq=False)
class Opened:
    source: Source
    as_read: Table
    table: Table  # with the verified cells
    profile: Profile


@dataclass(frozen=True)
class Preview:
    """The corner of a sheet, and which of it was taken for the table. Rows are numbered from 1."""

    sheets: tuple[str, ...]
    cells: list[list[str]]
    understood: Message  # or why no table was found
    positions: frozenset[int] = frozenset()
    heading_rows: range = range(0)
    data_rows: frozenset[int] = frozenset()


def preview_source(source: Source, options: ReadOptions, progress: Progress = SILENT) -> Preview:
    sheets, cells = sheet_names(source), preview(source, options)
    try:
        table = read_table(source, options, progress)
    except UserError as error:
        return Preview(sheets, cells, error.message)
    layout = table.layout
    assert layout
    positions = frozenset(column.position for column in table.columns)
    headings = range(layout.header_row, layout.header_row + layout.header_depth)
    return Preview(
        sheets, cells, layout.summary, positions, headings, frozenset(table.row_numbers[: len(cells)].tolist())
    )


def open_file(path: Path, settings: Settings, progress: Progress = SILENT) -> Opened:
    return read_source(open_source(path), settings, {}, progress)


def read_source(source: Source, settings: Settings, verified: Verified, progress: Progress = SILENT) -> Opened:
    table = read_table(source, settings.reading, progress.part(0, 0.6))
    return profile_again(source, table, settings, verified, progress.part(0.6, 1))


def profile_again(
    source: Source, as_read: Table, settings: Settings, verified: Verified, progress: Progress = SILENT
) -> Opened:
    table = with_verified(as_read, verified)
    return Opened(source, as_read, table, profile_table(table, settings, progress))


def fill_blanks(profile: Profile, settings: Settings, progress: Progress = SILENT) -> Fills:
    return fill(Engine(profile, settings), plan_by_rules(profile, settings), tested, progress)


def revise(
    opened: Opened,
    settings: Settings,
    verified: Verified,
    reread: bool,
    reprofile: bool,
    refill: bool,
    progress: Progress,
) -> tuple[Opened | None, Fills | None]:
    """Redo the steps that a change calls for, in one go. None stands for a step that was not asked for."""
    first, new = progress.part(0, 0.2 if refill else 1), None
    if reread:
        new = read_source(opened.source, settings, verified, first)
    elif reprofile:
        new = profile_again(opened.source, opened.as_read, settings, verified, first)
    return new, fill_blanks((new or opened).profile, settings, progress.part(0.2 if new else 0, 1)) if refill else None


def save_filled(
    opened: Opened, fills: Fills, destination: Path, audit: Path | None = None, progress: Progress = SILENT
) -> Saved:
    changes = changes_of(opened.table, opened.profile, fills, progress.cancel_only(0))
    return save(opened.source, opened.table, changes, destination, progress, audit)


def export_completed(
    opened: Opened, fills: Fills, destination: Path, count: int, seed: int, progress: Progress = SILENT
) -> None:
    """`count` completed tables, for a statistician's multiple-imputation analysis."""
    each = islice(plausible_values(opened.profile, fills, seed), count)
    write_completed_tables(destination, opened.table, opened.profile, fills, each, count, progress)
