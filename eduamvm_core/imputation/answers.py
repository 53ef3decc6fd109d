"""Bring verified answers into a fill that was made without them. Nothing is refitted."""

from dataclasses import replace
from typing import TypeVar

from eduamvm_core.base.status import Status
from eduamvm_core.imputation.fills import Deduced, Estimated, Fills
from eduamvm_core.profiling.profile import Profile

Part = TypeVar("Part", Estimated, Deduced)


def learn_from_answers(before: Profile, fills: Fills, after: Profile) -> Fills:
    """Return the fills of `after`, which is `before` with some answered cells known, given the `fills` of `before`."""
    return replace(fills, estimated=_still_blank(fills.estimated, after), deduced=_still_blank(fills.deduced, after))


def _still_blank(parts: dict[int, Part], after: Profile) -> dict[int, Part]:
    left = {j: part.of(after.columns[j].states[part.rows] == Status.BLANK) for j, part in parts.items()}
    return {j: part for j, part in left.items() if len(part.rows)}
