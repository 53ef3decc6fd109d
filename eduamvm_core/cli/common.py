"""What the subcommands share: the options for reading a spreadsheet, progress, and the shape of a result."""

import argparse
import sys
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import reduce
from pathlib import Path
from typing import Any

from msgspec.structs import replace

from eduamvm_core.base.messages import Message, msg, tr
from eduamvm_core.base.progress import Progress
from eduamvm_core.cli.joins import add_join_options, with_joins
from eduamvm_core.dataset.derived import without_derived
from eduamvm_core.profiling.typed import column_named
from eduamvm_core.project.storage import is_project
from eduamvm_core.reports.earlier_years import earlier_summary
from eduamvm_core.reports.joins import join_summary
from eduamvm_core.results.round import Round
from eduamvm_core.round.actions import open_round, revise, settings_from
from eduamvm_core.round.closing import reopen_round
from eduamvm_core.round.earlier_year import learn_from
from eduamvm_core.round.headings import lost_headings
from eduamvm_core.settings import Calculation, Panel, Settings


@dataclass(frozen=True)
class Outcome:
    """What a command prints."""

    data: dict[str, Any]  # for --json
    text: str


def whole_number(least: int, most: int = 2**31) -> Callable[[str], int]:
    """Make a parser for an option that takes a whole number from `least` to `most`."""

    def parse(text: str) -> int:
        if not text.isdecimal() or not least <= int(text) <= most:
            raise argparse.ArgumentTypeError(tr("needs a whole number from {least} to {most}", least=least, most=most))
        return int(text)

    return parse


def comma_list(text: str) -> tuple[str, ...]:
    """The different words of an option such as knn,mice."""
    return tuple(dict.fromkeys(word.strip().lower() for word in text.split(",")))


def _panel(text: str) -> Panel:
    name, _, columns = text.partition("=")
    if not name.strip() or not columns:
        raise argparse.ArgumentTypeError(tr("needs a name, =, and the reviewers’ columns with ; between them"))
    return Panel(name.strip(), tuple(column.strip() for column in columns.split(";") if column.strip()))


def _calculation(text: str) -> Calculation:
    name, _, formula = text.partition("=")
    if not name.strip() or "[" in name or not formula.strip():
        raise argparse.ArgumentTypeError(tr("needs a name, =, and a formula, such as Per head=[Income]/[Members]"))
    return Calculation(name.strip(), formula.strip())


def add_reading_options(parser: argparse.ArgumentParser) -> None:
    """Add FILE, and the options on how it is read."""
    add = parser.add_argument
    add("file", type=Path, metavar="FILE", help=tr("an xlsx, xlsm, xls, ods, CSV or TSV file, or a project"))
    add("--sheet", help=tr("the sheet that holds the table"))
    add("--all-sheets", action="store_true", help=tr("read every sheet that has the table’s headings, as one table"))
    add("--header-row", type=whole_number(1), metavar="N", help=tr("the first row of headings"))
    add("--range", metavar="A2:G99", help=tr("the data below the headings"))
    add("--encoding", help=tr("of a CSV file, such as cp1251"))
    add("--decimal", choices=(".", ","), metavar="MARK", help=tr("the decimal mark, where 1.500 could mean two things"))
    add("--settings", type=Path, metavar="FILE", help=tr("a settings file as the window saves it, or a project"))
    add("--seed", type=whole_number(0), metavar="N", help=tr("for everything random (default: 42)"))
    add("--use-sensitive", action="store_true", help=tr("fill and learn from sex, ethnicity and the like"))
    unknown = tr("its blanks are unknown values: estimate them, and learn from the column")
    add("--estimate", action="append", default=[], metavar="COL", help=unknown)
    panel = tr("one score from several reviewers’ columns")
    add("--panel", action="append", default=[], type=_panel, metavar="NAME=COL;COL", help=panel)
    earlier = tr("an earlier year’s spreadsheet or project, learned from but neither filled nor ranked")
    add("--learn-from", action="append", default=[], type=Path, metavar="FILE", help=earlier)
    calculate = tr("a column from a formula in Excel’s syntax, with headings in brackets")
    add("--calculate", action="append", default=[], type=_calculation, metavar="NAME=FORMULA", help=calculate)
    add_join_options(parser)
    add("--estimate-all", action="store_true", help=tr("the same for every column that awaits an answer"))


def given(**options: object) -> dict[str, object]:
    """The options that the user set."""
    return {name: value for name, value in options.items() if value is not None}


def add_overwrite_option(parser: argparse.ArgumentParser) -> None:
    """Add the user's consent to what the guard would refuse."""
    about = tr("let an output replace a file that holds someone’s work")
    parser.add_argument("--overwrite", action="store_true", help=about)


def add_marks_option(parser: argparse.ArgumentParser) -> None:
    """Add the choice to save without the column that says which cells are estimates."""
    about = tr("leave out the column “Estimated”, by which estimates are recognised later")
    parser.add_argument("--no-marks", dest="marks", action="store_false", help=about)


def round_from(arguments: argparse.Namespace, reopen: str | None = None, **options: object) -> Round:
    """Open FILE. Options win over the settings file, and that wins over a project's own settings.

    `options` are further fields of the settings that a command has options for. `reopen` is the reason for
    reopening a closed project first.
    """
    a, progress = arguments, console_progress()
    stored = open_round(a.file, progress=progress) if is_project(a.file) else None
    if reopen is not None:
        stored = reopen_round(stored or open_round(a.file, progress=progress), reopen)
    settings = stored.settings if stored else Settings()
    if a.settings:
        settings = settings_from(a.settings, settings if stored else None)
    reading = given(sheet=a.sheet, header_row=a.header_row, cell_range=a.range, encoding=a.encoding, decimal=a.decimal)
    if a.all_sheets or a.sheet:
        reading["all_sheets"] = a.all_sheets
    general = given(seed=a.seed, use_sensitive=a.use_sensitive or None, estimate_all=a.estimate_all or None, **options)
    settings = replace(settings, reading=replace(settings.reading, **reading), **general)
    settings = reduce(Settings.with_calculation, a.calculate, reduce(Settings.with_panel, a.panel, settings))
    if stored and (caveat := stored.caveat or stored.outcome_caveat):
        warn(caveat)
    first = without_derived(settings) if a.join else settings
    now = (
        revise(stored, msg("Load settings"), first, progress=progress)
        if stored
        else open_round(a.file, first, progress)
    )
    now = revise(with_joins(now, a.join, progress), msg("Load settings"), settings, progress=progress)
    for joined in now.dataset.joins:
        warn(join_summary(now.dataset, joined))
    for name in a.estimate:  # only now are the headings known, which may be spelled a little otherwise
        settings = settings.with_column(now.table.columns[column_named(now.profile, name)].name, blanks="estimate")
    now = revise(now, msg("Choose what to estimate"), settings, progress=progress)
    now = _with_earlier_years(now, a.learn_from, progress)
    if now.table.layout and settings.reading.all_sheets:
        warn(now.table.layout.summary)  # it says which sheets were not read
    if now.dataset.read_as_stored:
        warn(now.dataset.read_as_stored)
    if lacking := lost_headings(now, settings, a.settings).warning:
        warn(lacking)
    _warn_of_formulas(now)
    for question in now.profile.questions:
        warn(question.text)
    if now.profile.questions:
        warn(
            msg(
                "What is in doubt is left as it is. Answer on the window’s Check tab and give the saved project as "
                "FILE, or name a column whose blanks are unknown values with --estimate."
            )
        )
    return now


def _with_earlier_years(before: Round, paths: list[Path], progress: Progress) -> Round:
    now = learn_from(before, paths, progress)
    for year in now.profile.earlier:
        warn(earlier_summary(now.profile, year))
    return now


def _warn_of_formulas(now: Round) -> None:
    for column in now.profile.columns:
        for note in column.notes if column.formula else ():
            warn(msg("{column}: {note}", column=column.label, note=note.text))


def saved_lines(paths: Iterable[Path]) -> list[str]:
    """A line for each file that was written."""
    return [tr("Saved {file}", file=path) for path in paths]


def warn(message: Message) -> None:
    """Say something on standard error, apart from the result."""
    print(message, file=sys.stderr)


def console_progress() -> Progress:
    """One line that rewrites itself on a terminal, and nothing in a log."""

    def show(fraction: float, doing: Message) -> None:
        print(f"{doing}: {fraction:.0%}".ljust(60), end="\r", file=sys.stderr, flush=True)

    return Progress(show if sys.stderr.isatty() else None)
