"""Fit saved settings to this year's headings."""

from dataclasses import dataclass
from pathlib import Path

from eduamvm_core.base.brackets import headings_in
from eduamvm_core.base.headings import likely_headings
from eduamvm_core.base.messages import Message, listing, msg, sentences
from eduamvm_core.profiling.levels import level_key
from eduamvm_core.profiling.profile import ColumnProfile
from eduamvm_core.project.storage import is_project, stored_joined_headings
from eduamvm_core.results.round import Round
from eduamvm_core.settings import Settings
from eduamvm_core.settings.policy import Policy
from eduamvm_core.settings.renaming import named_headings


@dataclass(frozen=True)
class LostHeadings:
    """The headings that some settings name and a table lacks."""

    likely: dict[str, str | None]  # for each, the table's heading that has probably taken its place
    free: tuple[str, ...]  # the table's headings that the settings do not name

    @property
    def warning(self) -> Message | None:
        """A sentence that names them, if there are any."""
        if not self.likely:
            return None
        lacking = msg("The settings name columns that this file lacks: {names}.", names=listing(self.likely))
        guesses = [msg("“{old}” may now be “{new}”.", old=old, new=new) for old, new in self.likely.items() if new]
        return sentences([lacking, *guesses])


def lost_headings(now: Round, settings: Settings, saved_in: Path | None = None) -> LostHeadings:
    """Return what the settings name in vain, with likely matches. Nothing is renamed until the user agrees.

    If they were `saved_in` a project, a column that one of its joins brought has no match in this year's own file.
    """
    headings = [column.name for column in now.profile.columns if not column.derived_from]
    named = named_headings(settings)
    also_known = {level_key(own.short_name) for own in settings.columns.values() if own.short_name}
    # A formula finds a column in any capitals and spaces.
    in_formulas = {level_key(name) for own in settings.calculations for name in headings_in(own.formula)}
    also_known |= in_formulas & {level_key(column.name) for column in now.profile.columns}
    lost = [name for name in named if name not in headings and level_key(name) not in also_known]
    free = tuple(heading for heading in headings if heading not in named)
    joined = stored_joined_headings(saved_in) if lost and saved_in and is_project(saved_in) else frozenset()
    likely = likely_headings((name for name in lost if name not in joined), free)
    likely |= likely_headings(joined, (c.name for own in now.dataset.joins for c in own.columns if c.name in free))
    columns = {column.name: column for column in now.profile.columns}
    likely = {old: new for old, new in likely.items() if _could_serve(columns[new], old, settings.policy)}
    return LostHeadings({name: likely.get(name) for name in lost}, free)


def _could_serve(column: ColumnProfile, heading: str, policy: Policy) -> bool:
    """Whether a column holds any of the answers that the policy asks of that heading, if it asks for some."""
    asked = {answer for own in policy.all_conditions if own.column == heading for answer in own.among}
    asked |= {answer for own in policy.criteria if own.column == heading for answer in own.points}
    held = {answer for level in column.reading.levels for answer in (level.label, *level.ticks)}
    return not (asked and held) or not set(map(level_key, asked)).isdisjoint(map(level_key, held))
