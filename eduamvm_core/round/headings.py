"""Fit saved settings to this year's headings."""

from dataclasses import dataclass

from eduamvm_core.base.brackets import headings_in
from eduamvm_core.base.headings import likely_headings
from eduamvm_core.base.messages import Message, listing, msg, sentences
from eduamvm_core.profiling.levels import level_key
from eduamvm_core.results.round import Round
from eduamvm_core.settings import Settings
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


def lost_headings(now: Round, settings: Settings) -> LostHeadings:
    """Return what the settings name in vain, with likely matches. Nothing is renamed until the user agrees."""
    headings = [column.name for column in now.profile.columns if not column.derived_from]
    named = named_headings(settings)
    also_known = {level_key(own.short_name) for own in settings.columns.values() if own.short_name}
    # A formula finds a column in any capitals and spaces.
    in_formulas = {level_key(name) for own in settings.calculations for name in headings_in(own.formula)}
    also_known |= in_formulas & {level_key(column.name) for column in now.profile.columns}
    lost = [name for name in named if name not in headings and level_key(name) not in also_known]
    free = tuple(heading for heading in headings if heading not in named)
    likely = likely_headings(lost, free)
    return LostHeadings({name: likely.get(name) for name in lost}, free)
