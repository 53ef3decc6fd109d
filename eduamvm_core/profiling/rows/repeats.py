"""Ask which row to keep of those who are in the list more than once."""

from collections.abc import Iterator, Sequence

import numpy as np

from eduamvm_core.base.arrays import Floats, Ints
from eduamvm_core.base.messages import Message, msg, plural
from eduamvm_core.base.status import Status
from eduamvm_core.base.table import Table
from eduamvm_core.profiling.profile import ColumnProfile, Naming
from eduamvm_core.profiling.questions import Option, Question, Topic
from eduamvm_core.profiling.rows.people import People
from eduamvm_core.profiling.rows.timestamps import times_of
from eduamvm_core.profiling.rows.wording import examples, quoted, text_of
from eduamvm_core.settings import Kind, Settings


def about_repeats(
    table: Table, columns: Sequence[ColumnProfile], naming: Naming, people: People, settings: Settings
) -> Iterator[Question]:
    """Yield one question for all repeated applicants. A row for each term or the like is no repeat."""
    rows = np.flatnonzero(np.bincount(people.entry)[people.entry] > 1)
    if settings.keep_repeated_rows or not len(rows):
        return
    entry = people.entry[rows]
    firsts = np.unique(entry)

    def named(first: int) -> Message:
        numbers = examples(rows[entry == first].tolist(), table.row_name)
        return msg(
            "{name} in rows {rows}", name=quoted(text_of(table, first, naming.names or naming.columns)), rows=numbers
        )

    def keeping(label: Message, *merits: Floats | Ints) -> Option:
        """The last of `merits` counts most."""
        order = np.lexsort((*merits, entry))
        outdone = order[:-1][np.diff(entry[order]) == 0]
        return Option(label, leave_out=tuple(np.sort(rows[outdone]).tolist()))

    text = plural(
        "{count:,} applicant is in the list more than once: {names}. Which row should count?",
        "{count:,} applicants are in the list more than once: {names}. Which row of each should count?",
        len(firsts),
        names=examples(firsts.tolist(), named),
    )
    if dated := _timestamps(table, columns, rows, entry):
        name, times = dated
        latest, first = msg("The latest, by {column}", column=name), msg("The first, by {column}", column=name)
    else:
        times, latest, first = np.zeros(len(rows)), msg("The last in the list"), msg("The first in the list")
    filled = np.sum([~column.blank[rows] & (column.states[rows] != Status.LOCKED) for column in columns], axis=0)
    # A row without a time, such as a draft, is neither the latest nor the first.
    late, early = np.nan_to_num(times, nan=-np.inf), np.nan_to_num(-times, nan=-np.inf)
    options = (
        keeping(latest, rows, late),
        keeping(first, -rows, early),
        keeping(msg("The one with the fewest blanks"), rows, late, filled),
        Option(msg("All of them, as one applicant's"), general={"keep_repeated_rows": True}),
        Option(msg("All of them: these are different people"), keep=tuple(rows.tolist())),
    )
    yield Question(Topic.DUPLICATES, text, options, naming.columns, rows, (len(rows) - len(firsts)) * len(columns))


def _timestamps(table: Table, columns: Sequence[ColumnProfile], rows: Ints, entry: Ints) -> tuple[str, Floats] | None:
    """The column of dates that best tells a person's rows apart, as a date of birth does not, and its times."""
    later, firsts = rows != entry, rows.searchsorted(entry)
    best, most = None, float(later.sum()) / 2
    for cells, column in zip(table.columns, columns, strict=True):
        if column.kind in (Kind.DATE, Kind.TEXT, Kind.IDENTIFIER):
            times = times_of(cells, rows, column.kind is Kind.DATE)
            differing = np.count_nonzero(later & (times != times[firsts]) & ~np.isnan(np.fmax(times, times[firsts])))
            if differing > most:
                best, most = (column.name, times), float(differing)
    return best
