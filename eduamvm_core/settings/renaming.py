"""Carry settings over to a file whose headings have been reworded."""

from collections.abc import Callable, Mapping
from typing import TypeVar

from msgspec.structs import replace

from eduamvm_core.base.brackets import renamed
from eduamvm_core.settings import Settings
from eduamvm_core.settings.policy import Condition, Criterion, TieBreak

Part = TypeVar("Part", Criterion, Condition, TieBreak)


def named_headings(settings: Settings) -> list[str]:
    """Return the headings that the settings speak of, but for the columns that they make themselves."""
    named: list[str] = []

    def note(heading: str) -> str:
        named.append(heading)
        return heading

    _renamed(settings, note)
    made = {panel.name for panel in settings.panels} | {own.name for own in settings.calculations}
    return [heading for heading in dict.fromkeys(named) if heading not in made]


def with_headings(settings: Settings, headings: Mapping[str, str]) -> Settings:
    """Return the settings with each old heading replaced by its new one."""
    return _renamed(settings, lambda old: headings.get(old, old))


def _renamed(settings: Settings, new: Callable[[str], str]) -> Settings:
    def each(parts: tuple[Part, ...]) -> tuple[Part, ...]:
        return tuple(replace(part, column=new(part.column)) for part in parts)

    policy = settings.policy
    policy = replace(
        policy,
        criteria=each(policy.criteria),
        conditions=each(policy.conditions),
        funds=tuple(replace(fund, conditions=each(fund.conditions)) for fund in policy.funds),
        priority=each(policy.priority),
        tie_breaks=each(policy.tie_breaks),
        group_by=policy.group_by and new(policy.group_by),
    )
    return replace(
        settings,
        policy=policy,
        columns={new(name): own for name, own in settings.columns.items()},
        papers=replace(settings.papers, carried=tuple(map(new, settings.papers.carried))),
        naming=tuple(map(new, settings.naming)),
        panels=tuple(replace(panel, columns=tuple(map(new, panel.columns))) for panel in settings.panels),
        calculations=tuple(replace(own, formula=renamed(own.formula, new)) for own in settings.calculations),
        answers=tuple(replace(given, columns=tuple(sorted(map(new, given.columns)))) for given in settings.answers),
    )
