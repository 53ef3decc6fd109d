"""Who changed what, and when. Entries are only ever added: an undo is one more."""

import getpass
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from datetime import datetime

import msgspec

from eduamvm_core.base.messages import Message, listing, msg
from eduamvm_core.base.rulings import RULING_WORDS
from eduamvm_core.dataset.corrections import Correction, Corrections, rows_of
from eduamvm_core.dataset.dataset import Dataset
from eduamvm_core.dataset.other_files import WINNERS, Join
from eduamvm_core.results.setting_words import setting_name, setting_value
from eduamvm_core.settings import Settings
from eduamvm_core.sheets.grid import display


@dataclass(frozen=True)
class Entry:
    """One step of the history."""

    when: datetime  # with the offset of the place where it happened
    who: str
    what: Message
    details: tuple[Message, ...] = ()


def entry(what: Message, details: Iterable[Message] = ()) -> Entry:
    """An entry made now, by whoever is logged in."""
    try:
        who = getpass.getuser()
    except (OSError, KeyError, ImportError):  # an account without a name
        who = ""
    return Entry(datetime.now().astimezone().replace(microsecond=0), who, what, tuple(details))


def correction_changes(before: Corrections, after: Corrections, datasets: Sequence[Dataset]) -> Iterator[Message]:
    """A line for each correction that differs. Applicants are named as in the first of `datasets` that has them."""
    keys = sorted(
        key for key in before.cells.keys() | after.cells.keys() if before.cells.get(key) != after.cells.get(key)
    )
    out, kept = before.left_out ^ after.left_out, after.kept - before.kept - before.left_out
    ruled = {applicant for applicant, _ in before.rulings.items() ^ after.rulings.items()}
    names = _names({key.applicant for key in keys} | out | kept | ruled, datasets)
    for key in keys:
        old, new = before.cells.get(key), after.cells.get(key)
        if old is None or new is None or old.value != new.value:
            yield _cell_change(names[key.applicant], key.column, old, new)
    for applicant in sorted(out):
        if applicant in after.left_out:
            yield msg("{who} is left out.", who=names[applicant])
        else:
            yield msg("{who} is no longer left out.", who=names[applicant])
    yield from (msg("{who} is kept as an applicant.", who=names[applicant]) for applicant in sorted(kept))
    for applicant in sorted(ruled):
        if ruling := after.rulings.get(applicant):
            yield msg("{who}: {decision}", who=names[applicant], decision=ruling.words)
        else:
            was = RULING_WORDS[before.rulings[applicant].kind]
            yield msg("{who}: “{decision}” is taken back.", who=names[applicant], decision=was)
    staying = {(file.digest, type(file.use)) for file in after.files}
    gone = [file for file in before.files if (file.digest, type(file.use)) not in staying]
    yield from (msg("{file} is no longer used.", file=file.name) for file in gone)
    for file in (file for file in after.files if file not in before.files):
        yield msg("{file} is used.", file=file.name)
        if isinstance(file.use, Join) and (by := file.use.key):
            ours, theirs = by.ours or listing(by.our_names), by.theirs or listing(by.their_names)
            yield msg("Applicants are matched by {ours}, which is its {theirs}.", ours=ours, theirs=theirs)
            for pair in file.use.pairs:
                about = {"ours": pair.ours, "theirs": pair.theirs, "winner": WINNERS[pair.wins]}
                yield msg("{ours} is its {theirs}. Where they disagree: {winner}.", **about)


def applicant_in(dataset: Dataset, row: int) -> Message:
    """Name an applicant as the history does. A line about them has this as its parameter `who`."""
    name, number = " · ".join(filter(None, dataset.identity.cells(row))), dataset.table.row_name(row)
    return msg("Row {row} ({name})", row=number, name=name) if name else msg("Row {row}", row=number)


def lines_about(history: Sequence[Entry], dataset: Dataset, row: int) -> Iterator[tuple[Entry, Message]]:
    """Yield the lines of history about one applicant.

    Rows move with a newer export, so the name is enough unless someone else has it too.
    """
    theirs, person = applicant_in(dataset, row).params, dataset.profile.person
    namesakes = person != person[row]
    for j in dataset.profile.naming.columns:
        column = dataset.table.columns[j]
        namesakes &= column.cells(slice(None)) == column.cell(row)
    telling = list(theirs) if namesakes.any() or "name" not in theirs else ["name"]
    for step in history:
        for line in step.details:
            who = line.params.get("who")
            if isinstance(who, Message) and all(str(who.params.get(key)) == str(theirs[key]) for key in telling):
                yield step, line


def _names(applicants: set[int], datasets: Sequence[Dataset]) -> dict[int, Message]:
    names = dict.fromkeys(applicants, msg("Someone who is not in the table"))
    for dataset in datasets[::-1] if applicants else ():
        for applicant, row in rows_of(applicants, dataset.applicants).items():
            names[applicant] = applicant_in(dataset, row)
    return names


def _cell_change(who: Message, column: str, old: Correction | None, new: Correction | None) -> Message:
    about = {"who": who, "column": column}
    if new is None:
        return msg("{who}, {column}: “{old}” is no longer verified.", old=display(old and old.value), **about)
    if new.value is None:
        return msg("{who}, {column}: made blank.", **about)
    if old is None:
        return msg("{who}, {column}: verified as “{new}”.", new=display(new.value), **about)
    return msg(
        "{who}, {column}: verified as “{new}”, in place of “{old}”.",
        old=display(old.value),
        new=display(new.value),
        **about,
    )


def settings_changes(before: Settings, after: Settings) -> Iterator[Message]:
    """A line for each setting that differs, in the window's words."""
    old, new = (dict(_leaves(msgspec.to_builtins(settings) | {"answers": None})) for settings in (before, after))
    for path in new | old:
        setting = setting_name(path)
        was, now = (setting_value(path, own[path]) if path in own else None for own in (old, new))
        if path not in old:
            yield msg("{setting}: set to {new}.", setting=setting, new=now)
        elif path not in new:
            yield msg("{setting}: no longer {old}.", setting=setting, old=was)
        elif old[path] != new[path]:
            yield msg("{setting}: changed from {old} to {new}.", setting=setting, old=was, new=now)


def _leaves(value: object, path: tuple[str, ...] = ()) -> Iterator[tuple[tuple[str, ...], object]]:
    if isinstance(value, dict):
        for key, part in value.items():
            yield from _leaves(part, (*path, key))
    elif isinstance(value, list | tuple) and value and isinstance(value[0], dict):
        names: list[str] = []  # by column, so that removing one criterion does not seem to change the next
        for number, part in enumerate(value, 1):
            naming = "column" if "column" in part else "name"
            name = part.get(naming) or str(number)
            names.append(f"{name} ({number})" if name in names else name)
            yield from _leaves({key: own for key, own in part.items() if key != naming}, (*path, names[-1]))
    elif value not in (None, (), [], ""):
        yield path, value
