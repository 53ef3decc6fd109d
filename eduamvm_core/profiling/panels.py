"""Tell which columns are a panel's, and propose one where columns look like it."""

from collections.abc import Sequence
from itertools import count

from eduamvm_core.base.messages import tr
from eduamvm_core.profiling.levels import level_key
from eduamvm_core.profiling.profile import Cause, ColumnProfile
from eduamvm_core.settings import Panel, Settings


def is_a_reviewers(column: ColumnProfile, settings: Settings) -> bool:
    """Return whether a panel names the column."""
    keys = {level_key(column.name), level_key(column.label)}
    return any(level_key(name) in keys for panel in settings.panels for name in panel.columns)


def proposed_panel(columns: Sequence[ColumnProfile], settings: Settings, among: Sequence[int] = ()) -> Panel:
    """Return a panel under a free name: of the given columns, or else of the first whose work was shared out."""
    taken = {level_key(column.name) for column in columns} | {level_key(panel.name) for panel in settings.panels}
    names = (tr("Panel score") + (f" {number}" if number > 1 else "") for number in count(1))
    shared_out = (c.waits.columns for c in columns if c.waits and c.waits.cause is Cause.SHARED_OUT)
    reviewers = tuple(columns[j].name for j in among or next(shared_out, ()))
    return Panel(next(name for name in names if level_key(name) not in taken), reviewers)
