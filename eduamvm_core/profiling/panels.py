"""Tell which columns are a panel's, and propose one where columns look like it."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import count

from eduamvm_core.base.messages import msg, tr
from eduamvm_core.base.status import Status
from eduamvm_core.profiling.blank_patterns import BlankPatterns
from eduamvm_core.profiling.levels import level_key
from eduamvm_core.profiling.profile import Cause, ColumnProfile, Profile
from eduamvm_core.settings import Panel, Settings


def is_a_reviewers(column: ColumnProfile, settings: Settings) -> bool:
    """Return whether a panel names the column."""
    keys = {level_key(column.name), level_key(column.label)}
    return any(level_key(name) in keys for panel in settings.panels for name in panel.columns)


def reviewers_columns(profile: Profile) -> set[int]:
    """Return the columns that a panel names, and those that look like reviewers' whatever was said of their blanks."""
    columns = profile.columns
    patterns = BlankPatterns(dict(enumerate(columns)), [c.blank for c in columns], columns[0].states != Status.LEFT_OUT)
    return set().union(*patterns.shared_out(), *(column.derived_from for column in columns if column.is_panel))


def without_reviewers(profile: Profile, reviewers: set[int]) -> Profile:
    """Return the profile for a paper that leaves the office.

    A reviewer's name is in their column's heading, and in each formula that uses the column.
    """
    columns = list(profile.columns)
    for j, column in enumerate(profile.columns):
        if j in reviewers:
            columns[j] = replace(column, short_name=tr("a reviewer’s mark"))
        elif reviewers.intersection(column.derived_from):
            columns[j] = replace(column, set_aside=msg("Worked out from the reviewers’ marks."))
    return replace(profile, columns=tuple(columns))


def proposed_panel(columns: Sequence[ColumnProfile], settings: Settings, among: Sequence[int] = ()) -> Panel:
    """Return a panel under a free name: of the given columns, or else of the first whose work was shared out."""
    taken = {level_key(column.name) for column in columns} | {level_key(panel.name) for panel in settings.panels}
    names = (tr("Panel score") + (f" {number}" if number > 1 else "") for number in count(1))
    shared_out = (c.waits.columns for c in columns if c.waits and c.waits.cause is Cause.SHARED_OUT)
    reviewers = tuple(columns[j].name for j in among or next(shared_out, ()))
    return Panel(next(name for name in names if level_key(name) not in taken), reviewers)
