"""Propose a join, show what it would do, and add it to a round, change it or take it away."""

from collections.abc import Iterable
from dataclasses import dataclass, replace

from msgspec import structs

from eduamvm_core.base.errors import UserError
from eduamvm_core.base.headings import likely_headings
from eduamvm_core.base.messages import Message, msg, sentences
from eduamvm_core.base.progress import SILENT, Progress
from eduamvm_core.base.table import Table
from eduamvm_core.dataset.comparison import Export
from eduamvm_core.dataset.corrections import Corrections
from eduamvm_core.dataset.dataset import Dataset, profiled
from eduamvm_core.dataset.derived import without_derived
from eduamvm_core.dataset.joining.joined import Joined, free_name
from eduamvm_core.dataset.joining.keys import key_of, propose_key
from eduamvm_core.dataset.joining.linking import link
from eduamvm_core.dataset.joining.other_table import OtherTable, find_column, other_table, their_column
from eduamvm_core.dataset.joining.pairs import propose_pairs, shuffled_column
from eduamvm_core.dataset.other_files import Further, Join, Key, OtherFile, Pair
from eduamvm_core.profiling.naming import counts_rows
from eduamvm_core.profiling.typed import column_named
from eduamvm_core.reports.joins import join_summary, join_tables
from eduamvm_core.reports.result_table import ResultTable
from eduamvm_core.results.round import Round
from eduamvm_core.settings import Kind

_MOSTLY_UNCHANGED = 0.8  # of the known cells of a column whose heading was only reworded


@dataclass(frozen=True, eq=False)
class JoinPreview:
    """A file's headings, and what joining it would do."""

    headings: tuple[str, ...]
    file: OtherFile  # with its join, which has no key if none was found
    summary: Message  # or why it cannot be joined
    tables: tuple[ResultTable, ...] = ()  # none if it cannot

    @property
    def presence(self) -> str:
        """The usual name of the column that says who is in the file."""
        return _presence(self.file)


def joining_step(file: OtherFile) -> Message:
    """The line of history for a join."""
    return msg("Join {file}", file=file.name)


def proposed(
    dataset: Dataset,
    file: OtherFile,
    chosen: tuple[str, str] | None = None,
    names: bool = True,
    progress: Progress = SILENT,
) -> OtherFile:
    """The file with a join proposed from the values. `chosen` is the key, as our heading and theirs.

    Without `names` they are not compared, for a file whose names are not the applicants'.
    """
    other, table, profile = other_table(file, progress), dataset.table.in_source, dataset.unanswered
    if chosen:
        ours, theirs = our_column(dataset, chosen[0]), their_column(other.table, chosen[1], file.name)
        key = key_of(table, profile, other, ours, theirs)
    else:
        key = propose_key(table, profile, other, file.name)
    if not names and key.ours:
        key = Key(key.ours, key.theirs)
    if not key.ours and not (key.our_names and key.their_names):
        raise UserError(msg("Choose the columns that say who is who."))
    linked = link(table, other, key, file.name, progress.cancel_only())
    pairs = propose_pairs(table, profile, other, key, linked)
    only_identifiers = not (chosen or pairs or (key.our_names and key.their_names))
    if only_identifiers and (column := shuffled_column(table, profile, other, linked)):
        raise UserError(
            msg(
                "{file} has this table’s values of {column}, but under other identifiers. {key} seems to have been "
                "numbered afresh, so it cannot say who is who.",
                file=file.name,
                column=column,
                key=key.theirs,
            )
        )
    earlier = {column.name for own in dataset.joins if own.file.name == file.name for column in own.columns}
    taken = [column.name for column in dataset.table.columns if column.name not in earlier]
    further = tuple(Further(name, free_name(name, file.name, taken)) for name in _further(other, key, pairs))
    presence = free_name(_presence(file), file.name, taken)
    assert isinstance(file.use, Join)
    return OtherFile(file.source, Join(file.use.reading, key, pairs, further, presence))


def our_column(dataset: Dataset, heading: str) -> int:
    """The column of the round's own file that a join is to use."""
    if (j := column_named(dataset.profile, heading)) >= len(dataset.as_read.in_source.columns):
        raise UserError(msg("{column} is not in this round’s own file, so a join cannot use it.", column=heading))
    return j


def renewed(dataset: Dataset, file: OtherFile, progress: Progress = SILENT) -> OtherFile | None:
    """A newer copy of a joined file under the same join, if it has the same name and headings."""
    for joined in dataset.joins:
        if joined.file.name == file.name:
            again, before = OtherFile(file.source, joined.use), other_table(joined.file, progress.cancel_only(0))
            if _headings(other_table(again, progress).table) == _headings(before.table):
                return again
    return None


def with_join(corrections: Corrections, file: OtherFile) -> Corrections:
    """The corrections with a join, in the place of any join of a file of that name."""
    files = [file if isinstance(own.use, Join) and own.name == file.name else own for own in corrections.files]
    return replace(corrections, files=tuple(files if file in files else [*files, file]))


def without_join(corrections: Corrections, joined: Joined) -> Corrections:
    """The corrections without a join, and without what was said of the columns that it brought."""
    gone = {column.name for column in joined.columns}
    cells = {key: own for key, own in corrections.cells.items() if key.column not in gone}
    return replace(corrections, cells=cells, files=tuple(own for own in corrections.files if own != joined.file))


def preview_join(
    now: Round, file: OtherFile, chosen: tuple[str, str] | None = None, names: bool = True, progress: Progress = SILENT
) -> JoinPreview:
    """Show what a join would do. One without a key is proposed first, by the `chosen` key if there is one."""
    dataset, headings = now.dataset, _headings(other_table(file, progress.part(0, 0.5)).table)
    try:
        if isinstance(file.use, Join) and not file.use.key:
            again = None if chosen or file.use != Join() else renewed(dataset, file)
            file = again or proposed(dataset, file, chosen, names, progress.cancel_only(0.5))
        corrections, settings = with_join(now.corrections, file), without_derived(now.settings)
        after = profiled(dataset.source, dataset.as_read, dataset.roster, corrections, settings, progress.part(0.5, 1))
    except UserError as error:
        return JoinPreview(headings, file, error.message)
    joined = next(own for own in after.joins if own.file == file)
    said = [join_summary(after, joined)]
    if any(own.file.name == file.name and own.file.digest != file.digest for own in dataset.joins):
        said.insert(
            0, msg("It takes the place of the {file} that is joined now. To keep both, rename it.", file=file.name)
        )
    return JoinPreview(headings, file, sentences(said), join_tables(after, joined))


def carried_joins(
    files: Iterable[OtherFile], old: Export, new: Export, rows: dict[int, int]
) -> tuple[tuple[OtherFile, ...], list[Message]]:
    """The files with their joins moved to a newer export's headings, and what needs a look. `rows` are the matches."""
    table = new.dataset.as_read
    renamed, carried, troubles = likely_headings(_headings(old.dataset.as_read), _headings(table)), [], []

    def moved(pair: Pair) -> Pair:
        """A like heading may be another column's, so its cells have to bear it out."""
        if (heading := renamed.get(pair.ours, pair.ours)) == pair.ours:
            return pair
        cells = zip(old.meanings(pair.ours)[list(rows)], new.meanings(heading)[list(rows.values())], strict=True)
        same = [before == after for before, after in cells if "" not in (before, after)]
        return pair.with_ours(heading) if sum(same) >= _MOSTLY_UNCHANGED * len(same) else pair

    for file in files:
        if isinstance(use := file.use, Join) and (key := use.key):
            names = tuple(renamed.get(name, name) for name in key.our_names)
            key = structs.replace(key, ours=renamed.get(key.ours, key.ours), our_names=names)
            pairs = tuple(map(moved, use.pairs))
            for before, pair in zip(use.pairs, pairs, strict=True):
                about = {"file": file.name, "old": before.ours, "new": pair.ours}
                if find_column(table, pair.ours) is None:
                    troubles.append(msg("{file} gave true values for {old}, but the column is gone.", **about))
                elif pair != before:
                    troubles.append(msg("{file} gave true values for {old}, and now gives them for {new}.", **about))
            file = OtherFile(file.source, structs.replace(use, key=key, pairs=pairs))
        carried.append(file)
    return tuple(carried), troubles


def _presence(file: OtherFile) -> str:
    """In every language, since policies and scripts name it."""
    return f"In {file.name}"


def _headings(table: Table) -> tuple[str, ...]:
    return tuple(column.name for column in table.columns)


def _further(other: OtherTable, key: Key, pairs: Iterable[Pair]) -> list[str]:
    """The file's other columns, but for its numbering and the empty ones."""
    used = {key.theirs, *key.their_names, *(pair.theirs for pair in pairs)}
    return [
        cells.name
        for cells, column in zip(other.table.columns, other.profile.columns, strict=True)
        if cells.name not in used and column.kind is not Kind.EMPTY
        if not (column.kind is Kind.IDENTIFIER and counts_rows(cells))
    ]
