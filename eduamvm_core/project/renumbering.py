"""Carry stored results over to the rows and levels of the table as it is read today."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from eduamvm_core.awards.ranking import Verdict
from eduamvm_core.base.arrays import Floats, Ints
from eduamvm_core.imputation.fills import Fills, LevelUncertainty
from eduamvm_core.profiling.profile import Profile
from eduamvm_core.project.stored_reading import Labels, levels_today
from eduamvm_core.results.round import AwardOutcome


def fills_in_rows(fills: Fills, rows: Ints, new_rows: Ints) -> Fills:
    """Return the fills with each stored row in its place among `rows`. The `new_rows` have none."""
    if not len(new_rows):
        return fills
    or_none = np.append(rows, -1)
    return replace(
        fills,
        estimated={j: replace(c, rows=rows[c.rows], donors=or_none[c.donors]) for j, c in fills.estimated.items()},
        deduced={j: replace(c, rows=rows[c.rows]) for j, c in fills.deduced.items()},
        row_order=np.append(rows[fills.row_order], new_rows),
    )


def outcome_in_rows(outcome: AwardOutcome, rows: Ints, new_rows: Ints) -> AwardOutcome:
    """Return the outcome in which the `new_rows` come last, as incomplete."""
    order, nothing = np.argsort(np.append(rows, new_rows)), np.zeros(len(new_rows), int)
    return AwardOutcome(
        np.append(outcome.rank, len(rows) + 1 + np.arange(len(new_rows)))[order],
        np.append(outcome.chance, nothing)[order],
        np.append(outcome.verdict, nothing + Verdict.INCOMPLETE)[order],
        np.append(outcome.placed, nothing > 0)[order],
        np.append(outcome.fund, nothing)[order],
    )


def fills_in_levels(fills: Fills, labels: Sequence[Labels], profile: Profile) -> Fills:
    """Return the fills with each answer numbered as in the profile. Raises ValueError for one that it lacks."""
    estimated, deduced = dict(fills.estimated), dict(fills.deduced)
    for j in estimated.keys() | deduced.keys():
        reading = profile.columns[j].reading
        found = levels_today(reading, labels[j])
        if found == list(range(len(reading.levels))):
            continue
        if not found or None in found:
            raise ValueError("an answer that its column cannot hold")
        levels = np.array(found, np.int32)
        if copied := deduced.get(j):
            deduced[j] = replace(copied, values=_renumbered(copied.values, levels))
        if (cells := estimated.get(j)) and isinstance(own := cells.uncertainty, LevelUncertainty):
            rank = np.full(len(reading.levels), len(levels))
            rank[levels] = own.rank
            chances = LevelUncertainty(levels[own.levels], own.chances, rank.argsort(kind="stable").argsort())
            estimated[j] = replace(cells, values=_renumbered(cells.values, levels), uncertainty=chances)
    return replace(fills, estimated=estimated, deduced=deduced)


def _renumbered(values: Floats, levels: Ints) -> Floats:
    return np.asarray(levels[values.astype(int)], float)
