"""Give a panel's score a formula, so that a mark in doubt is drawn and asked for like any cell under a formula."""

from dataclasses import replace
from functools import partial, reduce

import numpy as np

from eduamvm_core.base.formula import Formula, Step
from eduamvm_core.base.status import Status
from eduamvm_core.calculation.terms import Steps
from eduamvm_core.dataset.panel import fit_panel
from eduamvm_core.profiling.profile import ColumnProfile, Profile
from eduamvm_core.settings import Panel


def with_panel_formula(score: ColumnProfile, profile: Profile, panel: Panel) -> ColumnProfile:
    """Return the score as it is where all its marks are known, and as their average less the leans where one is not."""
    fit, steps = fit_panel(profile, panel), Steps()
    suspect = np.array([profile.columns[j].states == Status.SUSPECT for j in fit.columns])
    in_doubt, given = np.asarray(suspect.any(axis=0)), suspect | ~np.isnan(fit.marks.T)
    marks = (
        steps.do("if", steps.fixed(own), steps.add(Step("cell", column=j)), steps.fixed(0))
        for j, own in zip(fit.columns, suspect, strict=True)
    )
    rest = np.nansum(fit.marks, axis=1) - fit.leans @ given
    total = reduce(partial(steps.do, "+"), marks, steps.fixed(rest))
    average = steps.do("/", total, steps.fixed(np.maximum(given.sum(axis=0), 1)))
    rounded = steps.do("round", average, steps.fixed(score.reading.decimals))
    result = steps.do("if", steps.fixed(in_doubt), rounded, steps.fixed(score.values))
    states = np.where(in_doubt, np.uint8(Status.CALCULATED), score.states)
    return replace(score, states=states, formula=Formula("", steps.leading_to(result)))
