"""Apply a round's joins. Further columns come first, and true values once the table has been profiled with them."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np

from eduamvm_core.base.arrays import Bools, Floats, Ints
from eduamvm_core.base.progress import Progress
from eduamvm_core.base.table import ADDED, Column, Origin, Table
from eduamvm_core.dataset.corrections import CellKey, Correction, Corrections
from eduamvm_core.dataset.joining.comparing import compare
from eduamvm_core.dataset.joining.linking import Link, link, offer
from eduamvm_core.dataset.joining.other_table import Places, find_column, other_table, their_column
from eduamvm_core.dataset.joining.true_values import Fate, Paired, decide
from eduamvm_core.dataset.other_files import Join, OtherFile
from eduamvm_core.profiling.levels import level_key
from eduamvm_core.profiling.profile import Profile
from eduamvm_core.settings import Kind, Settings

YES, NO = "Yes", "No"  # in every language, since policies name them


@dataclass(frozen=True, eq=False)
class Brought:
    """A further column, and where its cells are in the joined file."""

    cells: Column
    places: Places
    rows: Ints


@dataclass(frozen=True, eq=False)
class Joined:
    """What one join does to the table."""

    file: OtherFile
    use: Join
    sheet: str
    unread_sheets: tuple[str, ...]  # others with the same headings
    link: Link
    presence: Column | None  # says of everyone whether they are in the file
    brought: tuple[Brought, ...]
    paired: tuple[Paired, ...] = ()

    @property
    def columns(self) -> tuple[Column, ...]:
        """Those that it adds."""
        return *(own.cells for own in self.brought), *filter(None, [self.presence])

    def origin(self, row: int, name: str) -> Origin | None:
        """Where a cell of a further column was read from, if it is one of this join's."""
        for own in self.brought:
            if own.cells.name == name and own.rows[row] >= 0:
                return own.places.origin(int(own.rows[row]))
        return None

    def true_values(self, applicants: Ints) -> Iterator[tuple[CellKey, Correction]]:
        """The cells that it writes. Those for blanks are answers, and so test the estimates."""
        for own in self.paired:
            rows, column = own.rows(Fate.FILLS, Fate.REPLACES), own.pair.ours
            parts = applicants[rows], own.written, own.offer.rows[rows], own.fates[rows] == Fate.FILLS
            for applicant, cell, row, fills in zip(*(part.tolist() for part in parts), strict=True):
                yield CellKey(applicant, column), Correction(cell, own.places.origin(row), fills)


def link_files(table: Table, files: Iterable[OtherFile], progress: Progress) -> tuple[Joined, ...]:
    """Find the applicants in each joined file, and the columns that it brings."""
    joins, taken = [], [column.name for column in table.columns]

    def named(cells: Column, name: str, file: OtherFile) -> Column:
        taken.append(free_name(name, file.name, taken))
        return replace(cells, name=taken[-1], group="")

    for file in files:
        if not isinstance(use := file.use, Join) or not use.key:
            continue
        other = other_table(file, progress)
        linked, brought, presence = link(table, other, use.key, file.name, progress), [], None
        for further in use.further:
            j = their_column(other.table, further.theirs, file.name)
            own = offer(other, j, linked)
            brought.append(Brought(named(own.cells, further.name, file), other.places(j, file.name), own.rows))
        sheet, layout = other.table.sheet, other.table.layout
        unread = layout.surroundings.like_sheets if layout and not layout.parts else ()
        if use.presence:
            # Unless the user chose the sheet, whoever is not on it may well be on the next.
            unsure = ~linked.present if unread and not use.reading.sheet else linked.unsure
            presence = named(_yes_or_no(linked.present, unsure), use.presence, file)
        joins.append(Joined(file, use, sheet, unread, linked, presence, tuple(brought)))
    return tuple(joins)


def free_name(name: str, file: str, taken: Iterable[str]) -> str:
    """A further column's name, with its file's added if another column has it."""
    keys = set(map(level_key, taken))
    while level_key(name) in keys:
        name = f"{name} ({file})"
    return name


def with_further_columns(table: Table, joins: Sequence[Joined]) -> Table:
    """The table with the columns that its joins add."""
    more = tuple(column for joined in joins for column in joined.columns)
    return replace(table, columns=table.columns + more) if more else table


def with_presence_settings(settings: Settings, joins: Sequence[Joined]) -> Settings:
    """The settings by which a policy can ask for yes or no, even where everyone has the same."""
    for column in filter(None, (joined.presence for joined in joins)):
        own = settings.column(column.name)
        settings = settings.with_column(
            column.name, kind=own.kind or Kind.CATEGORY, levels=(YES, NO), learn=bool(own.learn), sensitive=False
        ).with_column(column.name, blanks="leave", always_applies=True)
    return settings


def with_pairs(joins: Sequence[Joined], table: Table, profile: Profile) -> tuple[Joined, ...]:
    """The joins with their paired columns compared. A value that an earlier join wrote counts as the table's."""
    standing: dict[int, Floats] = {}

    def pairs_of(joined: Joined) -> Iterator[Paired]:
        other = other_table(joined.file)
        for pair in joined.use.pairs:
            if (j := find_column(table.in_source, pair.ours)) is None:
                continue
            k = their_column(other.table, pair.theirs, joined.file.name)
            cells, column, offered = table.columns[j], profile.columns[j], offer(other, k, joined.link)
            comparison = compare(cells, column, offered.cells, other.profile.columns[k].reading)
            before = standing.get(j, comparison.ours)
            fates, written = decide(cells, column, offered, comparison, before, pair.wins)
            standing[j] = np.where(np.isin(fates, (Fate.FILLS, Fate.REPLACES)), comparison.theirs, before)
            places = other.places(k, joined.file.name)
            yield Paired(pair.with_ours(cells.name), j, places, offered, comparison, fates, written)

    return tuple(replace(joined, paired=tuple(pairs_of(joined))) for joined in joins)


def with_true_values(corrections: Corrections, joins: Sequence[Joined], applicants: Ints) -> Corrections:
    """The user's corrections, laid over the true values of the joins."""
    cells = dict(each for joined in joins for each in joined.true_values(applicants))
    # A join fills a corrected cell only where its value was taken out. It then replaces that, and answers no blank.
    cells |= {
        key: cells[key]._replace(is_answer=False) if own.value is None and key in cells else own
        for key, own in corrections.cells.items()
    }
    return replace(corrections, cells=cells) if cells != corrections.cells else corrections


def _yes_or_no(present: Bools, unsure: Bools) -> Column:
    """Blank for those who may be in the file, so that no condition is passed on a doubt."""
    rows = len(present)
    texts = np.array([NO, YES], object)
    codes = np.where(unsure, -1, present).astype(np.int32)
    column = Column("", ADDED, np.full(rows, np.nan), codes, texts, np.zeros(rows, np.uint8))
    return column.of_rows(np.arange(rows))
