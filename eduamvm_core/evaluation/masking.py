"""The paper's two scenarios, laid over any table by hiding some of its known cells."""

from dataclasses import replace
from enum import StrEnum

import numpy as np

from eduamvm_core.base.arrays import Floats, Ints
from eduamvm_core.base.status import Status
from eduamvm_core.profiling.profile import ColumnProfile, Profile
from eduamvm_core.settings import Category, Rules


class Scenario(StrEnum):
    """The paper's two amounts of missing data: few gaps, and many."""

    LOW = "low"
    HIGH = "high"


class Masking(StrEnum):
    """How the cells to hide are chosen."""

    RANDOM = "random"
    DEPENDENT = "dependent"  # the chance of a blank follows another column, as when the well-off skip a question


# The means of the paper's Table 2, by category.
RATES = {
    Scenario.LOW: {Category.ACADEMIC: 0.08, Category.SOCIO_ECONOMIC: 0.14},
    Scenario.HIGH: {Category.ACADEMIC: 0.19, Category.SOCIO_ECONOMIC: 0.28},
}


def draw_mask(
    profile: Profile, columns: list[int], scenario: Scenario, masking: Masking, random: np.random.Generator
) -> dict[int, Ints]:
    """The rows to hide in each of `columns`."""
    mask = {}
    for j in columns:
        column = profile.columns[j]
        known = np.flatnonzero(column.states == Status.KNOWN)
        weights: Floats = np.ones(len(known))
        if masking is Masking.DEPENDENT and len(columns) > 1:
            driver = profile.columns[random.choice([other for other in columns if other != j])]
            weights = 0.1 + _percentile(driver.values[known])
        count = max(round(RATES[scenario][column.category] * len(known)), 1)
        mask[j] = random.choice(known, count, replace=False, p=weights / weights.sum())
    return mask


def masked(profile: Profile, mask: dict[int, Ints], scenario: Scenario, rules: Rules) -> Profile:
    """Return the profile with the mask's cells blank, and the scenario's severity whatever gaps it had already."""

    def hide(column: ColumnProfile, rows: Ints) -> ColumnProfile:
        values, states = column.values.copy(), column.states.copy()
        values[rows], states[rows] = np.nan, Status.BLANK
        severity = rules.severity(RATES[scenario][column.category])
        return replace(column, values=values, states=states, severity=severity, waits=None)  # these do hide a value

    return Profile(tuple(hide(column, mask[j]) if j in mask else column for j, column in enumerate(profile.columns)))


def _percentile(values: Floats) -> Floats:
    known = np.sort(values[~np.isnan(values)])
    middle = (np.searchsorted(known, values) + np.searchsorted(known, values, "right")) / (2 * max(len(known), 1))
    return np.where(np.isnan(values), 0.5, middle)
