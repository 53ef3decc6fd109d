"""How many awards a fund has, and how they are shared among groups."""

from fractions import Fraction

import numpy as np

from eduamvm_core.awards.columns import by_level, need_levels
from eduamvm_core.base.arrays import Ints
from eduamvm_core.base.errors import UserError
from eduamvm_core.base.messages import msg
from eduamvm_core.profiling.profile import ColumnProfile, Profile
from eduamvm_core.settings.policy import Fund, Policy

_MOST_AWARDS = 10**9  # more than any table has rows, and few enough to add up


def number_of_awards(fund: Fund) -> int:
    """Return the fund's stated number, or as many whole awards as its budget pays for if that is fewer."""
    if fund.budget is None:
        return fund.places or 0
    if fund.amount is None:
        raise UserError(msg("A budget needs the amount of one award."))
    affordable = Fraction(str(fund.budget)) // Fraction(str(fund.amount))
    if not affordable:
        raise UserError(msg("The budget is less than one award."))
    return min(affordable, fund.places or _MOST_AWARDS)


def awards_by_group(profile: Profile, column: ColumnProfile, policy: Policy, fund: Fund) -> Ints:
    """Return each group's number of awards. A budget is for all groups together, so it is always shared."""
    need_levels(column)
    for name, places in policy.group_places.items():
        if not by_level(column, {name: places}):
            raise UserError(msg("{column} has no group called “{name}”.", column=column.label, name=name))
    own, number = by_level(column, policy.group_places), number_of_awards(fund)
    groups = range(len(column.reading.levels))
    if not policy.shared and fund.budget is None:
        return np.array([own.get(g, number) for g in groups], int)
    stated = np.array([own.get(g, 0) for g in groups], int)
    if stated.sum() > number:
        raise UserError(
            msg("The groups’ own numbers add up to {sum:,}, of {awards:,} in all.", sum=stated.sum(), awards=number)
        )
    sizes = group_sizes(profile, column)
    sizes[list(own)] = 0
    names = [level.label for level in column.reading.levels]
    return np.asarray(stated + in_proportion(number - int(stated.sum()), sizes, names))


def group_sizes(profile: Profile, column: ColumnProfile) -> Ints:
    """Count each group's applicants. Answers to blanks have no say, or one could take an award from another group."""
    stated = ~np.isnan(column.values)
    stated[list(column.answered)] = False
    members = np.unique([profile.person[stated], column.values[stated].astype(int)], axis=1)
    return np.bincount(members[1], minlength=len(column.reading.levels))


def in_proportion(number: int, sizes: Ints, names: list[str]) -> Ints:
    """Share by largest remainder. Among equal remainders the larger group comes first, and then the first by name."""
    if not sizes.any():
        return np.zeros(len(sizes), int)
    shares, remainders = np.divmod(number * sizes, sizes.sum())
    shares[np.lexsort([np.array(names), -sizes, -remainders])[: number - shares.sum()]] += 1
    return np.asarray(shares)
