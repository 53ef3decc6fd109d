"""A small table, such as the weights of a score, that touches the list and so was read as more of its columns."""

from collections.abc import Iterator, Sequence
from itertools import takewhile

import numpy as np

from eduamvm_core.base.messages import listing, msg
from eduamvm_core.base.table import Table
from eduamvm_core.profiling.distinct_values import DistinctValues
from eduamvm_core.profiling.profile import ColumnProfile
from eduamvm_core.profiling.questions import Option, Question, Topic
from eduamvm_core.settings import Kind, Settings

BESIDE = msg("This looks like part of another table beside the list, so it is neither filled nor learned from.")

_LONGEST = 30  # rows of a key or a table of weights
_SHARE = 0.5  # of the list's rows, that it reaches at most
_SOLID = 0.6  # of the rows that it spans hold something; answers that few give are scattered


def about_side_tables(
    table: Table, distinct: Sequence[DistinctValues], columns: Sequence[ColumnProfile], settings: Settings
) -> Iterator[Question]:
    """Ask about the columns at either edge that are filled in only one short run of rows, with labels in it."""

    def longest(j: int) -> float:
        return min(_LONGEST, _SHARE * columns[j].asked)

    def is_short(j: int) -> bool:
        return settings.column(columns[j].name).kind is None and 0 < distinct[j].counts.sum() <= longest(j)

    orders = [list(part.columns) for part in table.parts] or [list(range(len(table.in_source.columns)))]
    edges = [edge for order in orders for edge in (order, order[::-1])]
    for block in dict.fromkeys(tuple(sorted(takewhile(is_short, edge))) for edge in edges):
        if not 1 < len(block) < max(map(len, orders)):
            continue
        rows = np.flatnonzero(np.any([distinct[j].of_row >= 0 for j in block], axis=0))
        span = rows[-1] - rows[0] + 1
        if (
            1 < span <= longest(block[0])
            and len(rows) >= _SOLID * span
            and any(_holds_labels(distinct[j]) for j in block)
        ):
            text = msg(
                "{columns} are filled in only from row {first} to row {last}. Are they another table beside the list?",
                columns=listing(columns[j].name for j in block),
                first=table.row_name(rows[0]),
                last=table.row_name(rows[-1]),
            )
            options = (
                Option(msg("Yes: leave them alone"), columns={j: {"kind": Kind.TEXT} for j in block}),
                Option(msg("No: they belong to the applicants"), columns={j: {"kind": columns[j].kind} for j in block}),
            )
            yield Question(Topic.ROWS, text, options, block, rows, len(block) * len(rows))


def _holds_labels(distinct: DistinctValues) -> bool:
    words = distinct.counts[~distinct.is_number]
    return bool(words.sum() > distinct.counts.sum() / 2 and words.max() == 1)
