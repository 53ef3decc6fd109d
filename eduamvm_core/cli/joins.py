"""The options that join other files. Those after a --join belong to it."""

import argparse
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from msgspec import structs

from eduamvm_core.base.errors import UserError
from eduamvm_core.base.messages import msg, tr
from eduamvm_core.base.progress import Progress
from eduamvm_core.dataset.dataset import Dataset
from eduamvm_core.dataset.joining.other_table import other_table, their_column
from eduamvm_core.dataset.other_files import Further, Join, OtherFile, Pair, Winner
from eduamvm_core.results.round import Round
from eduamvm_core.round.actions import revise
from eduamvm_core.round.joining import joining_step, our_column, proposed, renewed, with_join
from eduamvm_core.settings import ReadOptions
from eduamvm_core.sheets.source import open_source


@dataclass
class _Wanted:
    path: Path
    sheet: str | None = None
    all_sheets: bool = False
    key: tuple[str, str] | None = None
    wins: str | None = None
    pair: list[tuple[str, str]] = field(default_factory=list)


class _OfLastJoin(argparse.Action):
    def __call__(self, parser: argparse.ArgumentParser, space: Any, value: Any, option: str | None = None) -> None:
        if not space.join:
            parser.error(tr("{option} has to follow a --join", option=option))
        last, name = space.join[-1], self.dest.removeprefix("join_")
        setattr(last, name, [*last.pair, value] if name == "pair" else self.const or value)


def add_join_options(parser: argparse.ArgumentParser) -> None:
    """Add --join, and the options that overrule what it proposes."""
    add, headings = parser.add_argument, "OURS=THEIRS"
    about = tr("take true values and further columns from another file, by identifier")
    add("--join", action="append", default=[], type=lambda text: _Wanted(Path(text)), metavar="FILE", help=about)
    add("--join-sheet", action=_OfLastJoin, metavar="SHEET", help=tr("the sheet of that file"))
    about = tr("Read every sheet that has these headings, as one table")
    add("--join-all-sheets", action=_OfLastJoin, nargs=0, const=True, help=about)
    add("--join-key", action=_OfLastJoin, type=_two, metavar=headings, help=tr("the columns that say who is who"))
    about = tr("two columns that hold the same thing; =THEIRS keeps theirs apart")
    add("--join-pair", action=_OfLastJoin, type=_two, metavar=headings, help=about)
    winners = [each.value for each in Winner if each is not Winner.UNDECIDED]
    about = tr("whose value counts where the two disagree; suspects: theirs, for our suspect cells only")
    add("--join-wins", action=_OfLastJoin, choices=winners, help=about)


def with_joins(now: Round, wanted: list[_Wanted], progress: Progress) -> Round:
    """The round with these files joined. A project's join of a file of the same name gives way."""
    names = [own.path.name for own in {each.path.resolve(): each for each in wanted}.values()]
    if twice := next((name for name in names if names.count(name) > 1), None):
        raise UserError(msg("Two of the files to be joined are both called {file}. Rename one.", file=twice))
    for own in wanted:
        file = OtherFile(open_source(own.path), Join(ReadOptions(sheet=own.sheet, all_sheets=own.all_sheets)))
        again = None if own.key or file.use != Join() else renewed(now.dataset, file, progress)
        file = _as_told(now.dataset, again or proposed(now.dataset, file, own.key, progress=progress), own)
        now = revise(now, joining_step(file), corrections=with_join(now.corrections, file), progress=progress)
    return now


def _as_told(dataset: Dataset, file: OtherFile, wanted: _Wanted) -> OtherFile:
    assert isinstance(file.use, Join)
    table, pairs, further = other_table(file).table, list(file.use.pairs), list(file.use.further)
    for our_heading, their_heading in wanted.pair:
        ours = our_heading and dataset.table.columns[our_column(dataset, our_heading)].name
        theirs = table.columns[their_column(table, their_heading, file.name)].name
        apart = [pair for pair in pairs if pair.ours == ours or pair.theirs == theirs]
        pairs = [pair for pair in pairs if pair not in apart]
        further += [Further(pair.theirs, pair.theirs) for pair in apart]
        if ours:
            pairs.append(Pair(ours, theirs))
            further = [own for own in further if own.theirs != theirs]
    if wanted.wins:
        pairs = [structs.replace(pair, wins=Winner(wanted.wins)) for pair in pairs]
    return OtherFile(file.source, structs.replace(file.use, pairs=tuple(pairs), further=tuple(further)))


def _two(text: str) -> tuple[str, str]:
    """A heading without = stands for both."""
    ours, equals, theirs = text.rpartition("=")
    return (ours if equals else theirs).strip(), theirs.strip()
