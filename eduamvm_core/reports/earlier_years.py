"""What is taken from each earlier year's file, in words."""

from eduamvm_core.base.messages import Message, listing, msg, plural, sentences
from eduamvm_core.dataset.earlier_rows import LONG_ENOUGH
from eduamvm_core.profiling.levels import level_key
from eduamvm_core.profiling.profile import EarlierRows, Profile
from eduamvm_core.profiling.rows.wording import examples, quoted

_COLUMNS_NAMED = 5


def earlier_summary(profile: Profile, year: EarlierRows) -> Message:
    """Return how many of a file's rows and columns can be learned from, and which headings were taken for which."""
    if len(profile) > LONG_ENOUGH:
        return msg(
            "{file} is not learned from: a list of over {rows:,} rows is long enough by itself.",
            file=year.file,
            rows=LONG_ENOUGH,
        )
    parts = [
        plural(
            "{file}: {rows:,} of {all:,} rows can be learned from, in {count:,} column.",
            "{file}: {rows:,} of {all:,} rows can be learned from, in {count:,} columns.",
            len(year.headings),
            file=year.file,
            rows=len(year.values),
            all=year.applicants,
        )
    ]
    if year.returning:
        returning = plural(
            "{count:,} row is left out, since it may be someone in this year’s list.",
            "{count:,} rows are left out, since they may be people in this year’s list.",
            year.returning,
        )
        parts.append(returning)
    names = ((old, profile.columns[j].name) for j, old in year.headings.items())
    if pairs := [msg("“{old}” as “{new}”", old=a, new=b) for a, b in names if level_key(a) != level_key(b)]:
        parts.append(msg("It takes {pairs}.", pairs=listing(pairs)))
    if year.unused:
        parts.append(msg("Not used: {columns}.", columns=examples(year.unused, quoted, _COLUMNS_NAMED)))
    return sentences(parts)
