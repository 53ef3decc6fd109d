"""Add the columns that are worked out from others. They follow the table's own, and are never saved into its file."""

from collections.abc import Callable, Collection
from dataclasses import replace

import numpy as np
from msgspec import structs

from eduamvm_core.base.errors import UserError
from eduamvm_core.base.messages import msg
from eduamvm_core.base.table import ADDED, Column, Table
from eduamvm_core.calculation.binding import Binder, FormulaError, Written
from eduamvm_core.calculation.columns import calculated_column
from eduamvm_core.calculation.workbook import agrees, readable_formulas, reads_all_it_names, without_results, written_in
from eduamvm_core.dataset.panel import panel_column
from eduamvm_core.dataset.panel_formula import with_panel_formula
from eduamvm_core.profiling.levels import level_key
from eduamvm_core.profiling.profile import ColumnProfile, Profile, Reading
from eduamvm_core.settings import Category, Kind, Settings


def with_derived(profile: Profile, table: Table, settings: Settings) -> Profile:
    """Return the profile with its derived columns worked out afresh. Without any, it is the very same object."""
    if any(column.derived_from for column in profile.columns):
        profile = replace(profile, columns=tuple(column for column in profile.columns if not column.derived_from))
    formulas = {j: written_in(table.columns[j]) for j, column in enumerate(profile.columns) if column.formula}
    for panel in settings.panels:
        profile = _with_column(profile, with_panel_formula(panel_column(profile, panel), profile, panel))
    for calculation in settings.calculations:
        formulas[len(profile.columns)] = Written(calculation.formula)
        profile = _with_column(profile, _awaiting_results(calculation.name, profile, settings))
    if not formulas:
        return profile
    binder, columns = Binder(profile, table, formulas), list(profile.columns)
    for j, written in formulas.items():
        columns[j] = calculated_column(profile, table, j, bound := binder.bind(j))
        if not written.in_workbook:  # one that reads no values, such as ISANSWERED, is no less derived
            columns[j] = replace(columns[j], derived_from=bound.formula.inputs or (j,))
    return replace(profile, columns=tuple(columns))


def with_workbook_formulas(table: Table, settings: Settings, profiled: Callable[[Table], Profile]) -> Profile:
    """Profile a table, calculating each column of row formulas that can be. The others are read as they are stored."""
    taken = readable_formulas(table, settings)
    while True:
        profile = profiled(without_results(table, taken) if taken else table)
        columns = _taken_over(profile, table, taken)
        if columns.keys() == taken:
            break
        taken = frozenset(columns)
    if not taken:
        return profile
    return replace(profile, columns=tuple(columns.get(j, column) for j, column in enumerate(profile.columns)))


def without_derived(settings: Settings) -> Settings:
    """Return the settings for a table that may still lack the joined columns that others are worked out from."""
    return structs.replace(settings, panels=(), calculations=())


def with_derived_cells(table: Table, profile: Profile) -> Table:
    """Return the table with a column of cells for each derived column of the profile that it lacks."""
    more = tuple(map(_cells, profile.columns[len(table.columns) :]))
    return replace(table, columns=table.columns + more) if more else table


def check_name_is_free(profile: Profile, name: str) -> None:
    """Refuse a new column's name if a formula could take it for another column's."""
    if level_key(name) in {level_key(own) for other in profile.columns for own in (other.name, other.label)}:
        raise UserError(msg("There is already a column called {name}.", name=name))


def _taken_over(profile: Profile, table: Table, wanted: Collection[int]) -> dict[int, ColumnProfile]:
    binder, columns = Binder(profile, table, {j: written_in(table.columns[j]) for j in wanted}), {}
    for j in wanted:
        try:
            column = calculated_column(profile, table, j, binder.bind(j))
        except FormulaError:
            continue
        if reads_all_it_names(column, profile, wanted) and agrees(column, table.columns[j], profile, table):
            columns[j] = column
    return columns


def _with_column(profile: Profile, column: ColumnProfile) -> Profile:
    check_name_is_free(profile, column.name)
    return replace(profile, columns=(*profile.columns, column))


def _awaiting_results(name: str, profile: Profile, settings: Settings) -> ColumnProfile:
    """It holds the name, so that formulas can use each other in any order."""
    like = profile.columns[0]
    column = ColumnProfile(name, Reading(Kind.EMPTY), like.values, like.states, Category.ACADEMIC, False, False, None)
    return replace(column, short_name=settings.column(name).short_name)


def _cells(column: ColumnProfile) -> Column:
    rows, labels = len(column.values), [level.label for level in column.reading.levels]
    numbers = np.full(rows, np.nan) if labels else column.values
    codes = np.nan_to_num(column.values, nan=-1).astype(int) if labels else np.full(rows, -1)
    return Column(column.name, ADDED, numbers, codes, np.array(labels, object), np.zeros(rows, np.uint8))
