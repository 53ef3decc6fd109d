"""Lay the facts of earlier years under this year's columns and levels."""

from collections.abc import Hashable, Iterator, Sequence
from dataclasses import replace

import msgspec
import numpy as np

from eduamvm_core.base.arrays import Bools, Floats
from eduamvm_core.base.headings import likely_headings
from eduamvm_core.base.table import Table
from eduamvm_core.dataset.corrections import Corrections
from eduamvm_core.dataset.earlier_facts import FactColumn, Facts, facts_in, person_digests
from eduamvm_core.dataset.other_files import EarlierYear, OtherFile
from eduamvm_core.dataset.returning import look_alikes, same_people
from eduamvm_core.profiling.bands import band_of
from eduamvm_core.profiling.levels import level_key
from eduamvm_core.profiling.profile import ColumnProfile, EarlierRows, Level, Profile
from eduamvm_core.profiling.scales import ranks_on_a_scale

LONG_ENOUGH = 5000  # rows this year, above which a sample of earlier ones would add next to nothing
_SAME_ANSWERS = ("yes y ya iya true", "no n tidak false", "male m laki-laki l pria", "female f perempuan p wanita")
_MEANINGS = {word: words for words in _SAME_ANSWERS for word in words.split()}
_MOST_ON_A_SCALE = 40  # levels; comparing each with each is slow for hundreds of schools


def earlier_files(corrections: Corrections) -> list[OtherFile]:
    """Return the further files that are earlier years."""
    return [file for file in corrections.files if isinstance(file.use, EarlierYear)]


def with_earlier_rows(profile: Profile, table: Table, corrections: Corrections) -> Profile:
    """Return the profile with the rows of each earlier year. Without any, it is the very same object."""
    if not (files := earlier_files(corrections)):
        return profile
    return replace(profile, earlier=tuple(earlier_rows(file, table, profile) for file in files))


def earlier_rows(file: OtherFile, table: Table, profile: Profile) -> EarlierRows:
    """Return a file's facts in the columns that are learned from, less the people who are in this year's list too."""
    facts = facts_in(file)
    headings, columns = {}, {}
    for j, theirs, values in _matches(facts, profile):
        if profile.columns[j].learned_from:
            headings[j], columns[j] = theirs.name, values
    unused = tuple(name for name in facts.headings if name not in headings.values())
    if not columns or len(profile) > LONG_ENOUGH:
        return EarlierRows(file.name, facts.applicants, 0, headings, unused, np.empty((0, len(headings))))

    then, now = np.array(list(columns.values())).T, np.array([profile.columns[j].values for j in columns]).T
    numeric = np.array([profile.columns[j].kind.is_numeric for j in columns])
    returning = look_alikes(then, now, numeric)
    for earlier, own_keys in zip((facts.identifiers, facts.names), person_digests(table, profile), strict=True):
        returning |= same_people(np.array(earlier), own_keys, then, now, numeric)
    values = then[~returning & ~np.isnan(then).all(axis=1)]
    return EarlierRows(file.name, facts.applicants, int(returning.sum()), headings, unused, values)


def needed_facts(facts: Facts, profile: Profile) -> Facts:
    """Return the facts less the columns and answers that this year has no use for, so that no project holds them."""
    kept = [
        _only_cells(theirs, ~np.isnan(values))
        for j, theirs, values in _matches(facts, profile)
        if profile.columns[j].learned_from or not (profile.columns[j].sensitive or theirs.sensitive)
    ]
    names = {column.name for column in kept}
    return msgspec.structs.replace(facts, columns=kept, dropped=tuple(n for n in facts.headings if n not in names))


def _only_cells(column: FactColumn, wanted: Bools) -> FactColumn:
    """A level goes with its last cell, since it may be a name: a guardian's, say."""
    values = [value if keep else None for value, keep in zip(column.values, wanted, strict=True)]
    if not column.levels:
        return msgspec.structs.replace(column, values=values)
    used = sorted({int(value) for value in values if value is not None})
    places: dict[float | None, float] = {old: new for new, old in enumerate(used)}
    levels = tuple(column.levels[old] for old in used)
    return msgspec.structs.replace(column, levels=levels, values=list(map(places.get, values)))


def _matches(facts: Facts, profile: Profile) -> Iterator[tuple[int, FactColumn, Floats]]:
    """Each of this year's columns that the facts have values for, with their column and those values."""
    theirs = {column.name: column for column in facts.columns}
    places = {column.name: j for j, column in enumerate(profile.columns) if not column.derived_from}
    for old, new in likely_headings(facts.headings, places).items():
        own = profile.columns[places[new]]
        if old not in theirs or not (own.kind.is_numeric or own.kind.has_levels):
            continue
        # Leave to use a sensitive column is given for that column, and not for one with a like heading.
        allowed = own.sensitive or not theirs[old].sensitive or level_key(old) == level_key(new)
        if allowed and not np.isnan(values := _as_values_of(own, theirs[old])).all():
            yield places[new], theirs[old], values


def _as_values_of(own: ColumnProfile, earlier: FactColumn) -> Floats:
    """An answer that this year's column has no level for becomes unknown."""
    values = np.array(earlier.values, float)
    if own.kind.is_numeric and not earlier.levels:
        return values
    levels, known = earlier.levels, ~np.isnan(values)
    if not levels:
        numbers, values[known] = np.unique(values[known], return_inverse=True)
        levels = tuple(Level(f"{number:.15g}", number, (number,)) for number in numbers.tolist())
    if own.kind.is_numeric:
        meant = [level.keys[0] if isinstance(level.keys[0], float) else np.nan for level in levels]
    else:
        meant = _places_among(levels, own.reading.levels)
    values[known] = np.array(meant)[values[known].astype(int)]
    return values


def _places_among(earlier: Sequence[Level], levels: Sequence[Level]) -> list[float]:
    places: dict[Hashable, float] = {}
    for place, level in enumerate(levels):
        for meaning in _meanings(level):
            places[meaning] = place if places.get(meaning, place) == place else np.nan
    found = [next((places[each] for each in _meanings(level) if each in places), np.nan) for level in earlier]
    if max(len(earlier), len(levels)) > _MOST_ON_A_SCALE:
        return found
    return [_place_on_scale(level, levels) if np.isnan(at) else at for level, at in zip(earlier, found, strict=True)]


def _meanings(level: Level) -> list[Hashable]:
    """From the strictest: its spellings, the same ticks in any order, the same band, and the same word."""
    key = level_key(level.label)
    further: list[Hashable] = [frozenset(map(level_key, level.ticks)), band_of(key), _MEANINGS.get(key)]
    return [*level.keys, key, *filter(None, further)]


def _place_on_scale(earlier: Level, levels: Sequence[Level]) -> float:
    """The one level of the same rank, as “High” is for “Tinggi”."""
    key = level_key(earlier.label)
    ranks = [ranks_on_a_scale([key, level_key(level.label)], graded=False) for level in levels]
    same = [place for place, pair in enumerate(ranks) if pair and pair[0] == pair[1]]
    return same[0] if len(same) == 1 else np.nan
