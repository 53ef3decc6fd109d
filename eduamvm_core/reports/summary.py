"""The one sentence that says where a table stands."""

from eduamvm_core.base.messages import Message, msg, plural, sentences
from eduamvm_core.imputation.fills import Fills
from eduamvm_core.profiling.profile import Profile


def gaps_summary(profile: Profile) -> Message:
    """Say how many blanks there are, in how many columns."""
    if not profile.missing:
        return msg("This table has no blanks.")
    gappy = sum(column.missing > 0 for column in profile.columns)
    columns = plural("{count:,} column", "{count:,} columns", gappy)
    return plural("{count:,} blank in {columns}.", "{count:,} blanks in {columns}.", profile.missing, columns=columns)


def fill_summary(profile: Profile, fills: Fills) -> Message:
    """Say how many blanks were filled, how many of those were deduced, and how many stay."""
    if not profile.missing:
        return gaps_summary(profile)
    parts = [plural("{count:,} blank filled.", "{count:,} blanks filled.", fills.total)]
    if deduced := sum(len(part.rows) for part in fills.deduced.values()):
        parts.append(
            plural("{count:,} follows exactly from other cells.", "{count:,} follow exactly from other cells.", deduced)
        )
    if left := profile.missing - fills.total:
        parts.append(
            plural("{count:,} stays blank, with its reason.", "{count:,} stay blank, each with its reason.", left)
        )
    return sentences(parts)
