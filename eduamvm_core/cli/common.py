"""What the subcommands share: the options for reading a spreadsheet, progress, and the shape of a result."""

import argparse
import sys
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from msgspec.structs import replace

from eduamvm_core.base.errors import UserError
from eduamvm_core.base.messages import Message, listing, msg, tr
from eduamvm_core.base.progress import Progress
from eduamvm_core.project import Project, is_project, load_project, settings_from
from eduamvm_core.results.history import entry, opening, settings_changes
from eduamvm_core.settings import Settings
from eduamvm_core.round.actions import Opened, open_file, read_source


@dataclass(frozen=True)
class Outcome:
    data: dict[str, Any]  # for --json
    text: str


def whole_number(least: int, most: int = 2**31) -> Callable[[str], int]:
    def parse(text: str) -> int:
        if not text.isdecimal() or not least <= int(text) <= most:
            raise argparse.ArgumentTypeError(tr("needs a whole number from {least} to {most}", least=least, most=most))
        return int(text)

    return parse


def comma_list(text: str) -> tuple[str, ...]:
    return tuple(dict.fromkeys(word.strip().lower() for word in text.split(",")))


def add_reading_options(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("file", type=Path, metavar="FILE", help=tr("an xlsx, xlsm, xls, ods, CSV or TSV file, or a project"))
    add("--sheet", help=tr("the sheet that holds the table"))
    add("--header-row", type=whole_number(1), metavar="N", help=tr("the first row of headings"))
    add("--range", metavar="A2:G99", help=tr("the data below the headings"))
    add("--encoding", help=tr("of a CSV file, such as cp1251"))
    add("--decimal", choices=(".", ","), metavar="MARK", help=tr("the decimal mark, where 1.500 could mean two things"))
    add("--settings", type=Path, metavar="FILE", help=tr("a settings file as the window saves it, or a project"))
    add("--seed", type=whole_number(0), metavar="N", help=tr("for everything random (default: 42)"))
    add("--use-sensitive", action="store_true", help=tr("fill and learn from sex, ethnicity and the like"))


def given(**options: object) -> dict[str, object]:
    """Those that the user set."""
    return {name: value for name, value in options.items() if value is not None}


def opened_with_settings(arguments: argparse.Namespace) -> tuple[Opened, Settings]:
    project = project_from(arguments)
    return project.opened, project.settings


def project_from(arguments: argparse.Namespace) -> Project:
    """Options on the command line win over the settings file, and that wins over a project's own settings."""
    a, progress = arguments, console_progress()
    stored = load_project(a.file, progress) if is_project(a.file) else None
    settings = settings_from(a.settings) if a.settings else stored.settings if stored else Settings()
    if stored:  # its verified values are placed by how it was read
        settings = replace(settings, reading=stored.settings.reading)
    reading = given(sheet=a.sheet, header_row=a.header_row, cell_range=a.range, encoding=a.encoding, decimal=a.decimal)
    general = given(seed=a.seed, use_sensitive=a.use_sensitive or None)
    settings = replace(settings, reading=replace(settings.reading, **reading), **general)
    if stored:
        project = _with_settings(stored, settings, progress)
    else:
        project = Project(open_file(a.file, settings, progress), settings, history=(opening(a.file, settings),))
    opened = project.opened
    if unknown := settings.columns.keys() - {column.name for column in opened.table.columns}:
        warn(msg("The settings name columns that this file lacks: {names}.", names=listing(sorted(unknown))))
    for column in opened.profile.columns:
        for note in column.notes:
            if note.asks:
                warn(msg("{column}: {note}", column=column.name, note=note.text))
    return project


def _with_settings(stored: Project, settings: Settings, progress: Progress) -> Project:
    if stored.caveat:
        warn(stored.caveat)
    if settings == stored.settings:
        return stored
    if stored.verified and settings.reading.sheet != stored.settings.reading.sheet:
        raise UserError(msg("The project has verified values, so it cannot be read from another sheet."))
    history = (*stored.history, entry(msg("Load settings"), settings_changes(stored.settings, settings)))
    opened = read_source(stored.opened.source, settings, stored.verified, progress)
    return Project(opened, settings, stored.verified, history=history)


def warn(message: Message) -> None:
    print(message, file=sys.stderr)


def console_progress() -> Progress:
    """One line that rewrites itself on a terminal, and nothing in a log."""

    def show(fraction: float, doing: Message) -> None:
        print(f"{doing}: {fraction:.0%}".ljust(60), end="\r", file=sys.stderr, flush=True)

    return Progress(show if sys.stderr.isatty() else None)


def make_folder(path: Path) -> None:
    try:
        path.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise UserError(
            msg("The folder {folder} cannot be made: {cause}", folder=path, cause=error.strerror)
        ) from error
