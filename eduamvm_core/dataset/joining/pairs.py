"""Propose which of a joined file's columns is which of the table's, from their headings and agreeing values."""

import re
from dataclasses import replace

import numpy as np

from eduamvm_core.base.headings import likely_headings
from eduamvm_core.base.table import Table
from eduamvm_core.dataset.joining.comparing import Comparison, compare
from eduamvm_core.dataset.joining.linking import Link, offer
from eduamvm_core.dataset.joining.other_table import OtherTable
from eduamvm_core.dataset.other_files import Key, Pair
from eduamvm_core.profiling.profile import ColumnProfile, Profile

_SAMPLE = 1000  # matched rows
# How far beyond chance two columns have to agree: 0 is as strangers do, and 1 is in every cell.
_SAME_HEADING, _LIKE_HEADING, _ANY_HEADING = 0.3, 0.6, 0.8
_FEWEST = 5  # cells that both know, below which only the heading speaks
_COINCIDENCE = 1e-6  # that columns with unlike headings agree so often by chance
_NEAR = 0.5  # deviations, within which a self-reported figure usually lies of the true one


def propose_pairs(table: Table, profile: Profile, other: OtherTable, key: Key, linked: Link) -> tuple[Pair, ...]:
    """Pair the columns that hold the same thing. Each is in one pair at most."""
    ours = {c.name: j for j, c in enumerate(table.columns) if c.name not in (key.ours, *key.our_names)}
    theirs = {c.name: k for k, c in enumerate(other.table.columns) if c.name not in (key.theirs, *key.their_names)}
    rows = np.flatnonzero(linked.rows >= 0)
    rows = rows[:: 1 + len(rows) // _SAMPLE]
    sample, likely, scored = profile.of_rows(rows), likely_headings(theirs, ours), []
    cells = {j: table.columns[j].of_rows(rows) for j in ours.values()}
    for their_name, k in theirs.items():
        offered, their_column = offer(other, k, replace(linked, rows=linked.rows[rows])).cells, other.profile.columns[k]
        for name, j in ours.items():
            same, alike = _letters(name) == _letters(their_name), likely.get(their_name) == name
            if same or alike or _could_be_same(sample.columns[j], their_column):
                comparison = compare(cells[j], sample.columns[j], offered, their_column.reading)
                if score := _score(comparison, sample.columns[j], same, alike):
                    scored.append((-score, j, k, Pair(name, their_name)))
    pairs: dict[int, Pair] = {}
    for _, _, k, pair in sorted(scored, key=lambda each: each[:3]):
        if k not in pairs and pair.ours not in (taken.ours for taken in pairs.values()):
            pairs[k] = pair
    return tuple(pairs[k] for k in sorted(pairs))


def _letters(heading: str) -> str:
    return re.sub(r"[\W_]", "", heading.casefold())


def _could_be_same(ours: ColumnProfile, theirs: ColumnProfile) -> bool:
    return ours.kind is theirs.kind or (ours.kind.is_numeric and theirs.kind.is_numeric)


def _score(comparison: Comparison, column: ColumnProfile, same_heading: bool, like_heading: bool) -> float:
    """0 where they are not to be paired."""
    both = comparison.both
    known = replace(comparison, ours=comparison.ours[both], theirs=comparison.theirs[both])
    count, agreeing = len(known.ours), int(known.agrees_with(known.ours).sum())
    bonus = float(same_heading) + like_heading / 10
    if count < _FEWEST:
        return bonus if same_heading and (agreeing or count < 2) else 0
    values, counts = np.unique(known.ours, return_counts=True)
    chance = float(counts @ (known.theirs == values[:, None]).mean(axis=1)) / count
    beyond_chance = (agreeing / count - chance) / (1 - chance) if chance < 1 else 0
    if same_heading:
        gap = np.median(np.abs(known.ours - known.theirs))
        near = column.kind.is_numeric and gap <= _NEAR * known.ours.std()
        fits = beyond_chance >= _SAME_HEADING or near or agreeing >= _ANY_HEADING * count
    elif like_heading:
        fits = beyond_chance >= _LIKE_HEADING
    else:
        fits = beyond_chance >= _ANY_HEADING and chance**agreeing < _COINCIDENCE
    return max(beyond_chance, 0) + bonus if fits else 0
