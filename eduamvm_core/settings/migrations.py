"""Bring stored settings up to today's format. Each step works on plain JSON, which no change to a class reaches."""

from collections.abc import Callable
from typing import Any

from eduamvm_core.base.errors import UserError
from eduamvm_core.base.messages import msg

Stored = dict[str, Any]


def _from_1(settings: Stored) -> Stored:
    """In version 1, to call a column's suspect cells or dashes blank was to have them filled."""
    columns = settings.get("columns")
    if not isinstance(columns, dict):
        return settings
    told = {
        name: {"blanks": "estimate-if-applies"} | own
        for name, own in columns.items()
        if isinstance(own, dict) and "blank" in (own.get("suspects"), own.get("dashes"))
    }
    return settings | {"columns": columns | told}


_STEPS: dict[int, Callable[[Stored], Stored]] = {1: _from_1}  # by the version that each takes
VERSION = len(_STEPS) + 1


def migrated(settings: Stored) -> Stored:
    """Settings of any released version as today's. Without a version they are taken to be the first's."""
    version = settings.get("version", 1)
    if isinstance(version, int) and version > VERSION:
        raise UserError(msg("They were saved by a newer EDU-AMVM. Update the program to use them."))
    while type(version) is int and version in _STEPS:
        settings, version = _STEPS[version](settings), version + 1
    return settings | {"version": version}
