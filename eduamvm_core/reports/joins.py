"""What a join does, in words: who matched, who did not, and where the two sources disagree."""

from collections.abc import Iterator, Sequence
from itertools import islice
from typing import Any

import numpy as np

from eduamvm_core.base.arrays import Ints
from eduamvm_core.base.headings import likely_headings
from eduamvm_core.base.messages import Message, listing, msg, plural, sentences, tr
from eduamvm_core.base.status import Status
from eduamvm_core.base.table import SHEET_SPAN
from eduamvm_core.dataset.corrections import rows_of
from eduamvm_core.dataset.dataset import Dataset
from eduamvm_core.dataset.identity import Identity
from eduamvm_core.dataset.joining.comparing import meanings
from eduamvm_core.dataset.joining.joined import Joined
from eduamvm_core.dataset.joining.linking import Found
from eduamvm_core.dataset.joining.other_table import find_column, other_table
from eduamvm_core.dataset.joining.true_values import Fate, Paired
from eduamvm_core.profiling.rows.wording import examples
from eduamvm_core.reports.result_table import ResultTable
from eduamvm_core.sheets.grid import display

_MOST_LINES = 1000
_COLUMNS_NAMED = 6

_FOUND = {
    Found.BY_IDENTIFIER: msg("By identifier"),
    Found.BY_NAME: msg("By name alone"),
    Found.SEVERAL_ROWS: msg("Several rows could be theirs"),
    Found.OTHER_NAME: msg("The identifier is there under another name"),
    Found.NAMESAKE: msg("Several people have this name"),
    Found.NO_IDENTIFIER: msg("No identifier to go by"),
    Found.SHARED_IDENTIFIER: msg("Another applicant has the same identifier"),
    Found.NOT_THERE: msg("Not in the file"),
}
_DISAGREEMENTS = {
    Fate.DIFFERS_FROM_SUSPECT: msg("Stays, though it is suspect"),
    Fate.REPLACES: msg("Replaced"),
    Fate.DIFFERS: msg("Stays"),
    Fate.CORRECTED: msg("Your correction stays"),
    Fate.LOCKED: msg("Formulas, identifiers, dates and merged cells stay"),
    Fate.UNFIT: msg("The column cannot hold that value"),
    Fate.CONFLICTING: msg("The file’s rows for this applicant disagree"),
}


def join_summary(dataset: Dataset, joined: Joined) -> Message:
    """A few sentences on what a join does."""
    key, found = joined.use.key, joined.link.found[_in_round(dataset)]
    assert key
    parts = [
        msg(
            "{matched:,} of {all:,} rows were found in {file}, by {key}.",
            matched=int(np.count_nonzero(found <= Found.BY_NAME)),
            all=len(found),
            file=joined.file.name,
            key=key.theirs or listing(key.their_names),
        )
    ]
    counts = np.bincount(found, minlength=len(Found)).tolist()
    remarkable = [each for each in Found if counts[each] and each not in (Found.BY_IDENTIFIER, Found.NOT_THERE)]
    parts += [_count_of(_FOUND[each], counts[each]) for each in remarkable]
    if joined.unread_sheets:
        unread = msg(
            "Only its sheet {sheet} was read, though {others} may list more people.",
            sheet=joined.sheet,
            others=examples(joined.unread_sheets, str),
        )
        parts.append(unread)
    agreeing = []
    for own in joined.paired:
        if (_fates(dataset, own) > Fate.AGREES).any():
            parts += _about_pair(dataset, own)
        else:
            agreeing.append(own.pair.ours)
    if agreeing:
        parts.append(msg("Nothing is new or different in {names}.", names=examples(agreeing, str, _COLUMNS_NAMED)))
    parts += _kept_apart(dataset, joined)
    if names := [column.name for column in joined.columns]:
        parts.append(msg("New columns: {names}.", names=examples(names, str, _COLUMNS_NAMED)))
    return sentences(parts)


def join_data(dataset: Dataset) -> list[dict[str, Any]]:
    """The joins, as the commands' JSON gives them."""
    numbers, rows = dataset.table.row_numbers % SHEET_SPAN, _in_round(dataset)
    return [
        {
            "file": joined.file.name,
            "key": joined.use.key,
            "matched": np.count_nonzero(joined.link.rows[rows] >= 0),
            "unmatched": numbers[rows[joined.link.rows[rows] < 0]].tolist(),
            "pairs": [
                {
                    "ours": own.pair.ours,
                    "theirs": own.pair.theirs,
                    "wins": own.pair.wins,
                    "filled": np.count_nonzero((fates := _fates(dataset, own)) == Fate.FILLS),
                    "replaced": np.count_nonzero(fates == Fate.REPLACES),
                    "disagreeing": numbers[np.isin(fates, list(_DISAGREEMENTS))].tolist(),
                }
                for own in joined.paired
            ],
            "added": [column.name for column in joined.columns],
        }
        for joined in dataset.joins
    ]


def join_tables(dataset: Dataset, joined: Joined) -> tuple[ResultTable, ...]:
    """The disagreements, the blanks that are filled, and who is in which list. Each has its first lines only."""
    other, link, rows = other_table(joined.file), joined.link, _in_round(dataset)
    theirs, identity = Identity(other.table, other.profile), dataset.identity
    fates = [(own, _fates(dataset, own)) for own in joined.paired]

    def who(row: int) -> list[str]:
        return [dataset.table.row_name(row), identity.label(row)]

    def cell(own: Paired, row: int, fate: Fate) -> list[str]:
        j = own.column
        ours = (dataset.table if fate is Fate.CORRECTED else dataset.as_read).columns[j].cell(row)
        if ours is None and fate in (Fate.DIFFERS, Fate.CONFLICTING):  # an earlier join has filled it
            ours = dataset.table.columns[j].cell(row)
        return [*who(row), dataset.profile.columns[j].label, display(ours), display(own.offer.cells.cell(row))]

    def cells(*wanted: Fate) -> list[tuple[Paired, int, Fate]]:
        return [(own, row, f) for f in wanted for own, each in fates for row in np.flatnonzero(each == f).tolist()]

    def table(title: Message, headings: Sequence[str], count: int, lines: Iterator[list[str]]) -> ResultTable:
        shown = list(islice(lines, _MOST_LINES))
        cut = tr("The first {shown:,} of {all:,} are shown.", shown=len(shown), all=count) * (count > len(shown))
        return ResultTable(tr("{title} ({count:,})", title=title, count=count), headings, shown, len(headings), cut)

    differing, filled, strangers = cells(*_DISAGREEMENTS), cells(Fate.FILLS), link.strangers
    # The doubtful come first among those who are not matched, and among those who are.
    unmatched, matched = rows[link.rows[rows] < 0], rows[link.rows[rows] >= 0]
    unmatched = unmatched[np.argsort(link.found[unmatched], kind="stable")]
    matched = matched[np.argsort(link.found[matched] != Found.BY_NAME, kind="stable")]
    applicant, there = [tr("Row"), tr("Applicant")], tr("Row in that file")
    values = [*applicant, tr("Column"), tr("This table"), tr("That file")]
    return (
        table(
            msg("Disagreements"),
            [*values, tr("What happens")],
            len(differing),
            ([*cell(*each), str(_DISAGREEMENTS[each[2]])] for each in differing),
        ),
        table(msg("Blanks filled"), values, len(filled), (cell(*each) for each in filled)),
        table(
            msg("Not matched"),
            [*applicant, tr("Why")],
            len(unmatched),
            ([*who(row), str(_FOUND[Found(link.found[row])])] for row in unmatched),
        ),
        table(
            msg("Matched"),
            [*applicant, there, tr("There"), tr("How")],
            len(matched),
            (
                [*who(row), other.table.row_name(at), theirs.label(at), str(_FOUND[Found(link.found[row])])]
                for row, at in zip(matched, link.rows[matched], strict=True)
            ),
        ),
        table(
            msg("Its unmatched rows"),
            [there, tr("There")],
            len(strangers),
            ([other.table.row_name(row), theirs.label(row)] for row in strangers),
        ),
    )


def _kept_apart(dataset: Dataset, joined: Joined) -> Iterator[Message]:
    """Name the further columns that a reader would expect to fill one of the table's."""
    numeric = {column.name for column in dataset.profile.columns if column.kind.is_numeric}
    unpaired = numeric - {own.pair.ours for own in joined.paired}
    further = {own.theirs: brought.cells.name for own, brought in zip(joined.use.further, joined.brought, strict=True)}
    likely = likely_headings(
        (theirs for theirs, name in further.items() if name in numeric),
        (column.name for column in dataset.as_read.columns if column.name in unpaired),
    )
    for theirs in further:
        if find_column(dataset.as_read, theirs) is not None:
            yield msg("Both have {column}, but the two are not taken as one column.", column=theirs)
        elif theirs in likely:
            yield msg("Its {theirs} is not taken to be the same as {ours}.", theirs=theirs, ours=likely[theirs])


def _in_round(dataset: Dataset) -> Ints:
    return np.flatnonzero(dataset.profile.columns[0].states != Status.LEFT_OUT)


def _fates(dataset: Dataset, own: Paired) -> Ints:
    """With the user's answers to blanks, which are laid over a join without applying it again."""
    said = [key.applicant for key in dataset.corrections.cells if key.column == own.pair.ours]
    rows, fates = np.array(list(rows_of(said, dataset.applicants).values()), int), own.fates.copy()
    if len(rows := rows[np.isin(fates[rows], (Fate.FILLS, Fate.REPLACES))]):
        now = meanings(dataset.table.columns[own.column], dataset.profile.columns[own.column])
        fates[rows] = np.where(own.comparison.agrees_with(now)[rows], Fate.AGREES, Fate.CORRECTED)
    return fates


def _about_pair(dataset: Dataset, own: Paired) -> Iterator[Message]:
    counts, column = np.bincount(_fates(dataset, own), minlength=len(Fate)), dataset.profile.columns[own.column].label
    filled = plural(
        "{column}: {count:,} blank gets its true value from {theirs}.",
        "{column}: {count:,} blanks get their true values from {theirs}.",
        counts[Fate.FILLS],
        column=column,
        theirs=own.pair.theirs,
    )
    yield (
        filled
        if counts[Fate.FILLS]
        else msg("{column}: compared with {theirs}.", column=column, theirs=own.pair.theirs)
    )
    if own.comparison.scale != 1:
        yield msg("Its numbers are in other units, and are multiplied by {scale:,.10g}.", scale=own.comparison.scale)
    if count := counts[Fate.REPLACES]:
        yield plural("{count:,} cell that disagrees is replaced.", "{count:,} cells that disagree are replaced.", count)
    if count := counts[[Fate.DIFFERS, Fate.DIFFERS_FROM_SUSPECT, Fate.CORRECTED, Fate.LOCKED, Fate.UNFIT]].sum():
        yield plural("{count:,} cell disagrees, and stays.", "{count:,} cells disagree, and stay.", count)
    if count := counts[Fate.CONFLICTING]:
        yield plural(
            "{count:,} applicant has rows there that contradict each other, and gets no value.",
            "{count:,} applicants have rows there that contradict each other, and get no value.",
            count,
        )


def _count_of(what: Message, count: int) -> Message:
    return msg("{what}: {count:,}.", what=what, count=count)
