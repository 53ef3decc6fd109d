"""Add the columns that are worked out from others. They follow the table's own, and are never saved into its file."""

from dataclasses import replace

import numpy as np
from msgspec import structs

from eduamvm_core.base.errors import UserError
from eduamvm_core.base.messages import msg
from eduamvm_core.base.table import ADDED, Column, Table
from eduamvm_core.dataset.panel import panel_column
from eduamvm_core.profiling.levels import level_key
from eduamvm_core.profiling.profile import ColumnProfile, Profile
from eduamvm_core.settings import Settings


def with_derived(profile: Profile, settings: Settings) -> Profile:
    """Return the profile with its derived columns worked out afresh. Without any, it is the very same object."""
    if any(column.derived_from for column in profile.columns):
        profile = replace(profile, columns=tuple(column for column in profile.columns if not column.derived_from))
    for panel in settings.panels:
        profile = _with_column(profile, panel_column(profile, panel))
    return profile


def without_derived(settings: Settings) -> Settings:
    """Return the settings for a table that may still lack the joined columns that others are worked out from."""
    return structs.replace(settings, panels=())


def with_derived_cells(table: Table, profile: Profile) -> Table:
    """Return the table with a column of cells for each derived column of the profile that it lacks."""
    more = tuple(map(_cells, profile.columns[len(table.columns) :]))
    return replace(table, columns=table.columns + more) if more else table


def _with_column(profile: Profile, column: ColumnProfile) -> Profile:
    if level_key(column.name) in {level_key(other.name) for other in profile.columns}:
        raise UserError(msg("There is already a column called {name}.", name=column.name))
    return replace(profile, columns=(*profile.columns, column))


def _cells(column: ColumnProfile) -> Column:
    rows = len(column.values)
    return Column(column.name, ADDED, column.values, np.full(rows, -1), np.empty(0, object), np.zeros(rows, np.uint8))
