"""Who changed what, and when. Entries are only ever added: an undo is one more."""

import getpass
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path

import msgspec

from eduamvm_core.base.messages import Message, msg
from eduamvm_core.profiling.typed import Verified
from eduamvm_core.settings import Settings
from eduamvm_core.sheets.grid import display


@dataclass(frozen=True)
class Entry:
    when: datetime  # with the offset of the place where it happened
    who: str
    what: Message
    details: tuple[Message, ...] = ()


def entry(what: Message, details: Iterable[Message] = ()) -> Entry:
    """Now, by whoever is logged in."""
    try:
        who = getpass.getuser()
    except (OSError, KeyError, ImportError):  # an account without a name
        who = ""
    return Entry(datetime.now().astimezone().replace(microsecond=0), who, what, tuple(details))


def opening(path: Path, settings: Settings) -> Entry:
    return entry(msg("Open {file}", file=path.name), settings_changes(Settings(), settings))


def saving(path: Path) -> Entry:
    return entry(msg("Save the filled spreadsheet as {file}", file=path.name))


def verified_changes(before: Verified, after: Verified) -> Iterator[Message]:
    for key in sorted(before.keys() | after.keys()):
        (row, column), old, new = key, display(before.get(key)), display(after.get(key))
        if key not in before:
            yield msg("Row {row}, {column}: verified as “{new}”.", row=row, column=column, new=new)
        elif key not in after:
            yield msg("Row {row}, {column}: “{old}” is no longer verified.", row=row, column=column, old=old)
        elif old != new:
            yield msg(
                "Row {row}, {column}: verified as “{new}”, in place of “{old}”.",
                row=row,
                column=column,
                old=old,
                new=new,
            )


def settings_changes(before: Settings, after: Settings) -> Iterator[Message]:
    """Settings are named as in a settings file."""
    old, new = (dict(_leaves(msgspec.to_builtins(settings))) for settings in (before, after))
    for path in new | old:
        setting = " › ".join(path)
        if path not in old:
            yield msg("{setting}: set to {new}.", setting=setting, new=new[path])
        elif path not in new:
            yield msg("{setting}: no longer {old}.", setting=setting, old=old[path])
        elif old[path] != new[path]:
            yield msg("{setting}: changed from {old} to {new}.", setting=setting, old=old[path], new=new[path])


def _leaves(value: object, path: tuple[str, ...] = ()) -> Iterator[tuple[tuple[str, ...], str]]:
    if isinstance(value, dict):
        for key, part in value.items():
            yield from _leaves(part, (*path, key))
    elif isinstance(value, list | tuple) and value and isinstance(value[0], dict):
        names: list[str] = []  # by column, so that removing one criterion does not seem to change the next
        for number, part in enumerate(value, 1):
            name = part.get("column", str(number))
            names.append(f"{name} ({number})" if name in names else name)
            yield from _leaves({key: own for key, own in part.items() if key != "column"}, (*path, names[-1]))
    elif value not in (None, (), []):
        yield path, value if isinstance(value, str) else msgspec.json.encode(value).decode()
