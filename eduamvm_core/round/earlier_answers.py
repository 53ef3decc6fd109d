"""Carry the answers of an earlier round over to a new file, without losing those already given for it."""

import re
from collections.abc import Collection
from dataclasses import dataclass

from msgspec import structs

from eduamvm_core.base.messages import Message, msg
from eduamvm_core.profiling.levels import level_key
from eduamvm_core.settings import ColumnSettings, Settings

# The parts of a heading whose digits change from year to year: a hint in brackets, or the year itself.
_DATED = re.compile(r"\([^()]*\)|(?<!\d)20\d\d(?!\d)")


@dataclass(frozen=True)
class CarriedOver:
    """The settings that hold both rounds' answers, and a sentence for each heading that was taken for another."""

    settings: Settings
    reworded: tuple[Message, ...]


def carry_over(earlier: Settings, current: Settings, headings: Collection[str]) -> CarriedOver:
    """Lay the current settings over an earlier round's, for a table with these headings."""
    named = {*earlier.columns, *earlier.naming, *(name for given in earlier.answers for name in given.columns)}
    new_name = _reworded(named, headings)
    columns = {new_name.get(name, name): own for name, own in earlier.columns.items()}
    for name, own in current.columns.items():
        before = columns.get(name, ColumnSettings())
        decided = _decided(own) | {"meanings": before.meanings | own.meanings}
        columns[name] = structs.replace(before, **decided)
    answers = [
        structs.replace(given, columns=tuple(sorted(new_name.get(name, name) for name in given.columns)))
        for given in earlier.answers
    ]
    merged = _decided(current) | {
        "columns": columns,
        "answers": tuple(dict.fromkeys([*answers, *current.answers])),
        "naming": current.naming or tuple(new_name.get(name, name) for name in earlier.naming),
        "reading": current.reading,
    }
    notes = (msg("The answers on “{old}” were taken for “{new}”.", old=old, new=new) for old, new in new_name.items())
    return CarriedOver(structs.replace(earlier, **merged), tuple(notes))


def _decided(settings: Settings | ColumnSettings) -> dict[str, object]:
    """Return the fields that differ from the usual."""
    usual = type(settings)()
    return {name: value for name, value in structs.asdict(settings).items() if value != getattr(usual, name)}


def _reworded(earlier: Collection[str], headings: Collection[str]) -> dict[str, str]:
    """Find the new heading of each earlier one that is gone, where just one on each side has its wording."""
    gone = sorted(name for name in earlier if name not in headings)
    wordings = [*map(_wording, gone)]
    pairs = {}
    for name, wording in zip(gone, wordings, strict=True):
        alike = [heading for heading in headings if _wording(heading) == wording]
        if len(alike) == wordings.count(wording) == 1 and alike[0] not in earlier:
            pairs[name] = alike[0]
    return pairs


def _wording(heading: str) -> str:
    return level_key(_DATED.sub(lambda part: re.sub(r"\d", "0", part[0]), heading))
