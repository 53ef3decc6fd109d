"""Blanks whose value stands in another row: the same person's, or that of anyone with the same programme, say."""

from collections.abc import Iterator

import numpy as np

from eduamvm_core.base.arrays import Floats, Ints
from eduamvm_core.base.status import Status
from eduamvm_core.imputation.fills import SAME_PERSON, Deduced, looked_up_by
from eduamvm_core.profiling.profile import Cause, ColumnProfile, Profile
from eduamvm_core.settings import Kind, Settings

_SLIPS = 0.02  # the share of people whose rows may differ in a column that is constant, by slips of the pen
_RESUBMITTED = 0.1  # up to this share of rows, repeats are forms sent twice and not a row for each term
_PERSONS_SURPRISE = 3.0  # minus the logarithm of the chance that people's rows agree as they do
_LOOKUP_SURPRISE = 20.0  # the same for a lookup, since every pair of columns is tried
_WITNESSES = 3  # known rows with a key, before it gives its answer to others
_QUICK_ROWS = 100  # on which nearly every pair of columns shows that it is no lookup


class Repeats:
    """Learns which columns are constant for a person, and which answers are settled by another column's."""

    def __init__(self, profile: Profile, settings: Settings) -> None:
        columns = profile.columns
        wanted = [j for j, c in enumerate(columns) if _may_be_copied(c) and settings.column(c.name).use_relations]
        repeated = int(np.count_nonzero(profile.person != np.arange(len(profile))))
        self.are_few = repeated <= _RESUBMITTED * len(profile)
        self.constant = {
            j for j in (wanted if repeated else ()) if _is_constant(profile.person, columns[j].values, self.are_few)
        }
        self._lookups = list(_lookups(profile, [j for j in wanted if columns[j].kind is Kind.CATEGORY]))

    def cells(self, profile: Profile) -> dict[int, Deduced]:
        """Returns, by the table's column, the blanks that other rows settle."""
        sources = [(j, SAME_PERSON, _agreed(profile.person, profile.columns[j].values)[0]) for j in self.constant]
        sources += [(j, looked_up_by(key), answers) for j, key, answers in self._lookups]
        keys = [profile.person] * len(self.constant) + [_keys(profile.columns[key]) for _, key, _ in self._lookups]
        found: dict[int, Deduced] = {}
        for (j, source, answers), key in zip(sources, keys, strict=True):
            rows = np.flatnonzero((profile.columns[j].states == Status.BLANK) & ~np.isnan(answers[key]))
            if len(rows):
                new = Deduced(rows, answers[key[rows]], np.full(len(rows), source, np.int16))
                found[j] = found[j].joined(new) if j in found else new
        return found


def _may_be_copied(column: ColumnProfile) -> bool:
    """An answer or a code is never guessed, but nothing suggests that its blanks mean none."""
    return column.estimated or bool(column.waits and column.waits.cause in (Cause.ANSWER, Cause.CODE))


def _agreed(keys: Ints, values: Floats, size: int = 0) -> tuple[Floats, Ints]:
    """For each key, the value that its known rows agree on, or NaN; and how many those rows are."""
    known = ~np.isnan(values) & (keys >= 0)
    keys, values, size = keys[known], values[known], size or len(keys)
    agreed = np.full(size, np.nan)
    agreed[keys] = values
    agreed[keys[agreed[keys] != values]] = np.nan
    return agreed, np.bincount(keys, minlength=size)


def _surprise(agreed: Floats, counts: Ints, values: Floats) -> float:
    """Minus the logarithm of the chance that the rows of each key would agree as they do."""
    different, times = np.unique(values[~np.isnan(values)], return_counts=True)
    agreeing = ~np.isnan(agreed)
    return float(-(counts[agreeing] - 1) @ np.log(times[different.searchsorted(agreed[agreeing])] / times.sum()))


def _is_constant(person: Ints, values: Floats, resubmitted: bool) -> bool:
    agreed, counts = _agreed(person, values)
    differing = np.isnan(agreed[counts > 1])
    if differing.sum() > _SLIPS * len(differing):
        return False
    return resubmitted or _surprise(agreed, counts, values) >= _PERSONS_SURPRISE


def _lookups(profile: Profile, targets: list[int]) -> Iterator[tuple[int, int, Floats]]:
    """A column, the column that settles it in every known row, and the answer for each of that one's levels."""
    columns = profile.columns
    first = np.array([columns[j].values[:_QUICK_ROWS] for j in targets])
    settling = [k for k, column in enumerate(columns) if targets and column.learned_from and column.kind.has_levels]
    for k in sorted(settling, key=lambda k: columns[k].name):
        keys = _keys(columns[k])
        _, earliest, place = np.unique(keys[:_QUICK_ROWS], return_index=True, return_inverse=True)
        broken = ((np.abs(first - first[:, earliest[place]]) > 0) & (keys[:_QUICK_ROWS] >= 0)).any(axis=1)
        for j in set(np.array(targets)[~broken].tolist()) - {k}:
            agreed, counts = _agreed(keys, columns[j].values, len(columns[k].reading.levels) + 1)
            if (
                not np.isnan(agreed[counts > 0]).any()
                and _surprise(agreed, counts, columns[j].values) >= _LOOKUP_SURPRISE
            ):
                yield j, k, np.where(counts >= _WITNESSES, agreed, np.nan)


def _keys(column: ColumnProfile) -> Ints:
    """Each row's level, or -1, which finds the NaN after the last level's answer."""
    return np.nan_to_num(column.values, nan=-1).astype(int)
