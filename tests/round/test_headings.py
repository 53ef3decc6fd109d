"""Saved settings follow reworded headings, once the user agrees."""

import pytest

from eduamvm_core.base.headings import likely_headings
from eduamvm_core.settings import ColumnSettings, GivenAnswer, Panel, Settings
from eduamvm_core.settings.policy import Condition, Criterion, Policy, TieBreak
from eduamvm_core.settings.renaming import named_headings, with_headings


@pytest.mark.parametrize(
    ("old", "new"),
    [
        (["GPA (e.g. 3.50)"], ["GPA (e.g. 3.25)"]),
        (["Household income"], ["HOUSEHOLD_INCOME"]),
        (["Income"], ["Income (per month, in dollars)"]),
        (["Dependants"], ["Dependents"]),
        (["Father's income", "Mother's income"], ["Monthly father's income", "Monthly mother's income"]),
    ],
)
def test_a_reworded_heading_is_found_among_others(old, new):
    assert likely_headings(old, ["Phone", *new[::-1], "Essay title"]) == dict(zip(old, new, strict=True))


@pytest.mark.parametrize("new", [["Phone", "Essay title"], ["Father income", "Mother income"], []])
def test_nothing_is_proposed_where_none_or_two_fit(new):
    assert likely_headings(["Income"], new) == {}


def naming(name):
    policy = Policy(1, (Criterion(name), Criterion("Panel")), (Condition(name, value=1),), name, {}, (TieBreak(name),))
    return Settings(
        naming=(name,),
        columns={name: ColumnSettings(lower=0)},
        panels=(Panel("Panel", (name, "B")),),
        answers=(GivenAnswer("values", (name,), "None"),),
        policy=policy,
    )


def test_every_mention_of_a_heading_is_renamed():
    assert named_headings(naming("old")) == ["old", "B"]
    assert with_headings(naming("old"), {"old": "new"}) == naming("new")
