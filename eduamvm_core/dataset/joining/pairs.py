"""Propose which of a joined file's columns is which of the table's, from their headings and agreeing values."""

import re
from collections import Counter
from dataclasses import replace

import numpy as np

from eduamvm_core.base.arrays import Floats
from eduamvm_core.base.headings import is_short_for, likely_headings
from eduamvm_core.base.table import Table
from eduamvm_core.dataset.joining.comparing import Comparison, compare
from eduamvm_core.dataset.joining.linking import Link, offer
from eduamvm_core.dataset.joining.other_table import OtherTable, find_column
from eduamvm_core.dataset.other_files import Key, Pair
from eduamvm_core.profiling.profile import ColumnProfile, Profile

_SAMPLE = 1000  # matched rows
# How far beyond chance two columns have to agree: 0 is as strangers do, and 1 is in every cell.
_SAME_HEADING, _LIKE_HEADING, _ANY_HEADING = 0.3, 0.6, 0.8
_FEWEST = 5  # cells that both know, below which only the heading speaks
_COINCIDENCE = 1e-6  # that columns with unlike headings agree so often by chance
_NEAR = 0.5  # deviations, within which a self-reported figure usually lies of the true one
_SAME_UNITS = 1.25  # the most that one's usual figure is of the other's. Months and years, or currencies, differ more
_ONE_SIDED = 0.2  # of the cells, by which those above may outnumber those below. A total exceeds its part more often
_USUAL = 5, 95  # percentiles of a column, between which the middle of a few more of its values lies
_FEWEST_TO_REFUSE = 10  # different values, from which two columns do not hold the same ones by chance
_SAME_VALUES = 0.95  # of the cells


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
                if not is_short_for(their_name, name) and not same and _one_sided(comparison, profile.columns[j]):
                    continue
                if score := _score(comparison, profile.columns[j], same, alike):
                    scored.append((-score, j, k, Pair(name, their_name)))
    pairs: dict[int, Pair] = {}
    for _, _, k, pair in sorted(scored, key=lambda each: each[:3]):
        if k not in pairs and pair.ours not in (taken.ours for taken in pairs.values()):
            pairs[k] = pair
    return tuple(pairs[k] for k in sorted(pairs))


def shuffled_column(table: Table, profile: Profile, other: OtherTable, linked: Link) -> str | None:
    """A heading under which both lists hold the same values, but for other people, as after a renumbering."""
    for k, theirs in enumerate(other.table.columns):
        if (j := find_column(table, theirs.name)) is None:
            continue
        offered = offer(other, k, linked).cells
        comparison = compare(table.columns[j], profile.columns[j], offered, other.profile.columns[k].reading)
        ours = Counter((known := _known(comparison)).ours.tolist())
        same_values = (ours & Counter(comparison.theirs.tolist())).total() >= _SAME_VALUES * ours.total()
        if len(ours) >= _FEWEST_TO_REFUSE and same_values and known.agrees_with(known.ours).mean() < _SAME_HEADING:
            return theirs.name
    return None


def _known(comparison: Comparison) -> Comparison:
    both = comparison.both
    return replace(comparison, ours=comparison.ours[both], theirs=comparison.theirs[both])


def _one_sided(comparison: Comparison, column: ColumnProfile) -> bool:
    """As the parents' income is to the father's: often equal, and otherwise always more."""
    known = _known(comparison)
    signs = np.sign(known.theirs - known.ours)[~known.agrees_with(known.ours)]
    return column.kind.is_numeric and bool(abs(signs.sum()) >= max(_FEWEST, _ONE_SIDED * len(known.ours)))


def _in_other_units(known: Comparison) -> bool:
    """Zeros say nothing, since they agree in any units."""
    telling = (known.ours != 0) & (known.theirs != 0)
    ratios = known.theirs[telling] / known.ours[telling]
    return len(ratios) > 0 and not 1 / _SAME_UNITS <= np.median(ratios) <= _SAME_UNITS


def _would_blend_in(offered: Floats, column: ColumnProfile) -> bool:
    """Whether values look like the column's own, for a file that has little but the cells that are blank here."""
    ours, theirs = (own[~np.isnan(own)] for own in (column.values, offered))
    if column.kind.is_numeric:
        ours, theirs = ours[ours != 0], theirs[theirs != 0]
    if len(ours) < _FEWEST or not len(theirs):
        return True
    if column.kind.has_levels:
        return bool(np.median(theirs >= 0))  # an answer that the column lacks is below 0
    low, high = np.percentile(ours, _USUAL if len(theirs) >= _FEWEST else (0, 100))
    return bool(low / _SAME_UNITS <= np.median(theirs) <= high * _SAME_UNITS or low <= np.median(theirs) <= high)


def _letters(heading: str) -> str:
    return re.sub(r"[\W_]", "", heading.casefold())


def _could_be_same(ours: ColumnProfile, theirs: ColumnProfile) -> bool:
    return ours.kind is theirs.kind or (ours.kind.is_numeric and theirs.kind.is_numeric)


def _score(comparison: Comparison, column: ColumnProfile, same_heading: bool, like_heading: bool) -> float:
    """0 where they are not to be paired."""
    known = _known(comparison)
    count, agreeing = len(known.ours), int(known.agrees_with(known.ours).sum())
    bonus = float(same_heading) + like_heading / 10
    if count < _FEWEST:
        return bonus if same_heading and (agreeing or count < 2) and _would_blend_in(comparison.theirs, column) else 0
    if column.kind.is_numeric and _in_other_units(known):
        return 0
    values, counts = np.unique(known.ours, return_counts=True)
    chance = float(counts @ (known.theirs == values[:, None]).mean(axis=1)) / count
    beyond_chance = (agreeing / count - chance) / (1 - chance) if chance < 1 else 0
    if same_heading:
        gap = np.median(np.abs(known.ours - known.theirs))
        near = column.kind.is_numeric and gap <= _NEAR * known.ours.std()
        # Where nearly everyone has one answer, any two columns mostly agree. Only a few exceptions are slips.
        nearly_all = agreeing >= _ANY_HEADING * count and (
            count - agreeing < _FEWEST or agreeing >= _SAME_VALUES * count
        )
        fits = beyond_chance >= _SAME_HEADING or near or nearly_all
    elif like_heading:
        fits = beyond_chance >= _LIKE_HEADING
    else:
        fits = beyond_chance >= _ANY_HEADING and chance**agreeing < _COINCIDENCE
    return max(beyond_chance, 0) + bonus if fits else 0
