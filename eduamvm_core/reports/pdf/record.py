"""What an auditor needs to trace a report and make it again."""

import platform
from collections.abc import Iterator
from dataclasses import replace
from datetime import datetime
from importlib import import_module

import numpy as np

from eduamvm_core import __version__
from eduamvm_core.base.arrays import Ints
from eduamvm_core.base.messages import sentences, tr
from eduamvm_core.base.shortening import short
from eduamvm_core.base.table import Mark
from eduamvm_core.dataset.joining.joined import with_further_columns
from eduamvm_core.dataset.shown import known_text
from eduamvm_core.methods.registry import label
from eduamvm_core.reports.awards import NONE
from eduamvm_core.reports.pdf.blocks import Block, Facts, Role, Text
from eduamvm_core.reports.result_table import Lines, ResultTable
from eduamvm_core.results.history import Entry, settings_changes
from eduamvm_core.results.round import Round
from eduamvm_core.results.setting_words import in_plain_words
from eduamvm_core.settings import Settings
from eduamvm_core.sheets.shown import as_shown

MOST_LINES, _DETAILS_A_LINE = 1000, 4
_LIBRARIES = {"NumPy": "numpy", "SciPy": "scipy", "scikit-learn": "sklearn", "pandas": "pandas"}


def identification(now: Round) -> Facts:
    """Return the facts that tie a report to its source file, its time and the program's version."""
    return Facts(
        {
            tr("File"): short(now.source.path.name, 100),
            "SHA-256": now.source.sha256,
            **{
                tr("Joined file {number}", number=number): f"{short(own.file.name, 100)}, SHA-256 {own.file.digest}"
                for number, own in enumerate(now.dataset.joins, 1)
            },
            tr("Made"): tr(
                "{when}, by EDU-AMVM {version} with seed {seed}",
                when=_moment(datetime.now().astimezone()),
                version=__version__,
                seed=now.settings.seed,
            ),
        }
    )


def record(now: Round) -> Iterator[Block]:
    """Yield the report's last sections: the verified values, the history, and the versions and settings."""
    if (verified := _verified(now)).rows:
        yield Text(tr("Verified values"), Role.HEADING)
        yield at_most(verified)
    if now.history:
        yield Text(tr("History"), Role.HEADING)
        lines = [line for event in now.history for line in _event_lines(event)]
        yield at_most(ResultTable("", [tr("When"), tr("Who"), tr("What")], lines, 3))
    yield Text(tr("Versions and settings"), Role.HEADING)
    settings = now.settings
    libraries = [f"{name} {import_module(module).__version__}" for name, module in _LIBRARIES.items()]
    yield Facts(
        {
            tr("Program"): f"EDU-AMVM {__version__}, {platform.system()} {platform.machine()}",
            tr("Libraries"): ", ".join([f"Python {platform.python_version()}", *libraries]),
            tr("Seed"): str(settings.seed),
            tr("Method"): str(label(settings.method or settings.strategy)),
        }
    )
    usual = Settings(policy=settings.policy, papers=settings.papers)  # which show in the report itself
    if changed := [[str(line)] for line in settings_changes(usual, settings)]:
        yield at_most(ResultTable("", [tr("Settings that differ from the usual")], changed))


def at_most(table: ResultTable, lines: int = MOST_LINES) -> ResultTable:
    """Cut a table to so many lines, and say so in its caption."""
    if len(table.rows) <= lines:
        return table
    cut = tr("The first {shown:,} of {all:,} are shown.", shown=lines, all=len(table.rows))
    return replace(table, rows=[table.rows[i] for i in range(lines)], caption=f"{cut} {table.caption}".strip())


def _verified(now: Round) -> ResultTable:
    table, identity = now.table, now.dataset.identity
    before = with_further_columns(now.dataset.as_read, now.dataset.joins)
    marked = np.column_stack([column.marks & Mark.VERIFIED.value for column in table.columns])

    def line(cell: Ints) -> list[str]:
        row, j = cell.tolist()
        values = [as_shown(before.columns[j], row), known_text(table.columns[j], now.profile.columns[j], row)]
        return [table.row_name(row), identity.label(row), table.columns[j].name, *(own or NONE for own in values)]

    lines = Lines(np.argwhere(marked), line)
    return ResultTable("", [tr("Row"), tr("Applicant"), tr("Column"), tr("In the file"), tr("True value")], lines, 3)


def _event_lines(event: Entry) -> Iterator[list[str]]:
    """Details go a few to a line, since a cell cannot run over a page."""
    yield [_moment(event.when), event.who, str(event.what)]
    for start in range(0, len(event.details), _DETAILS_A_LINE):
        yield ["", "", str(sentences(map(in_plain_words, event.details[start : start + _DETAILS_A_LINE])))]


def _moment(when: datetime) -> str:
    return when.strftime("%Y-%m-%d %H:%M %z")
