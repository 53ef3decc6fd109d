"""State what a project of format 1 took for granted. Unlike a migration, this needs its table."""

from dataclasses import replace

import numpy as np
from msgspec import structs

from eduamvm_core.awards.columns import amounts, find_column, holds_numbers
from eduamvm_core.base.errors import UserError
from eduamvm_core.base.messages import msg
from eduamvm_core.base.progress import Progress
from eduamvm_core.dataset.dataset import Dataset, profiled
from eduamvm_core.profiling.profile import Profile
from eduamvm_core.results.round import Round
from eduamvm_core.settings import Settings
from eduamvm_core.settings.policy import Criterion

_PERCENTILES = ((2, 98), (0, 100))  # what an unset floor and cap meant; the second where the first coincide
_DIGITS = 5  # of the distance between the two, to which they were rounded
_OTHER_RULES = msg(
    "An earlier version ranked this project. Suspect cells, repeated applicants and blanks now count otherwise, "
    "so compare the awards with any list that you have published."
)


def with_verified_rows(dataset: Dataset, settings: Settings, progress: Progress) -> Dataset:
    """Return the dataset in which no row with a verified value is held back as a label, a total or a slip."""
    held_back = dataset.applicants[list(dataset.profile.held_back)].tolist()
    if not (kept := dataset.corrections.applicants.intersection(held_back)):
        return dataset
    corrections = replace(dataset.corrections, kept=kept)
    return profiled(dataset.source, dataset.as_read, dataset.roster, corrections, settings, progress)


def as_ranked(now: Round) -> Round:
    """Return a ranked round with each unset floor and cap stated, so that today's defaults move nobody's score."""
    policy = now.settings.policy
    policy = structs.replace(policy, criteria=tuple(_with_ends(each, now.profile) for each in policy.criteria))
    return replace(now, settings=structs.replace(now.settings, policy=policy), outcome_caveat=_OTHER_RULES)


def _with_ends(criterion: Criterion, profile: Profile) -> Criterion:
    try:
        column = profile.columns[find_column(profile, criterion.column)]
    except UserError:  # ranking will say so
        return criterion
    if criterion.points or criterion.bands or not holds_numbers(column):
        return criterion
    known = amounts(column, column.values[~np.isnan(column.values)])
    for percentiles in _PERCENTILES:
        ends = np.percentile(known, percentiles)
        low, high = (round(float(end), _DIGITS - int(np.log10(np.ptp(ends) or 1))) for end in ends)
        floor = low if criterion.floor is None else criterion.floor
        cap = high if criterion.cap is None else criterion.cap
        if floor < cap:
            return structs.replace(criterion, floor=floor, cap=cap)
    return criterion
