"""What differs between two exports of one list, in words."""

from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import islice

import numpy as np

from eduamvm_core.base.messages import Message, listing, msg, plural
from eduamvm_core.base.progress import Progress
from eduamvm_core.dataset.comparison import COMPARING, Export, compared_columns, shared_identifier

_LISTED = 1000  # of each kind of change


def export_changes(
    old: Export, new: Export, pairs: dict[int, int], progress: Progress
) -> tuple[list[Message], list[Message]]:
    """Describe what differs between two exports, as the sentences of a summary and the details.

    `pairs` has the new row of each old one that was matched.
    """
    gone, late = np.setdiff1d(np.arange(len(old)), list(pairs)), np.setdiff1d(np.arange(len(new)), list(pairs.values()))
    before, after = np.fromiter(pairs.keys(), int), np.fromiter(pairs.values(), int)
    order = np.argsort(after)
    before, after = before[order], after[order]
    names = compared_columns(old, new)
    differs = np.zeros((len(pairs), len(names)), bool)
    for j, name in enumerate(progress.over(names, COMPARING)):
        differs[:, j] = old.meanings(name)[before] != new.meanings(name)[after]
    changed = np.argwhere(differs)
    counts = (
        plural("{count:,} applicant is new.", "{count:,} applicants are new.", len(late)),
        plural("{count:,} applicant is no longer there.", "{count:,} applicants are no longer there.", len(gone)),
        plural("{count:,} cell has changed.", "{count:,} cells have changed.", len(changed)),
    )
    summary = [each for each in counts if each.params["count"]] or [msg("No applicant has changed.")]
    cells = (_cell_change(old, before[i], new, after[i], names[j]) for i, j in changed)
    identifier = shared_identifier(old, new)
    repeated = [text for text, count in Counter(new.texts(identifier)).items() if text and count > 1]
    details = [
        *_columns_changed(old, new),
        *_some(
            (msg("Several applicants have {heading} “{id}”.", heading=identifier, id=i) for i in repeated),
            len(repeated),
        ),
        *_some((msg("{who} is no longer there.", who=old.identity.label(row)) for row in gone), len(gone)),
        *_some((msg("{who} is new.", who=new.identity.label(row)) for row in late), len(late)),
        *_some(cells, len(changed)),
    ]
    return summary, details


def _cell_change(old: Export, a: int, new: Export, b: int, name: str) -> Message:
    about = {"who": new.identity.label(b), "column": name, "old": old.text(a, name), "new": new.text(b, name)}
    if old.meanings(name)[a] == "":
        return msg("{who}: {column} was blank, and is now “{new}”.", **about)
    if new.meanings(name)[b] == "":
        return msg("{who}: {column} was “{old}”, and is now blank.", **about)
    return msg("{who}: {column} was “{old}”, and is now “{new}”.", **about)


def _columns_changed(old: Export, new: Export) -> Iterator[Message]:
    if not shared_identifier(old, new):
        yield msg("The two files share no identifier, so applicants were matched by their names and other cells.")
    if lost := [name for name in old.places if name not in new.places]:
        yield msg("Columns that are gone: {names}.", names=listing(lost))
    if added := [name for name in new.places if name not in old.places]:
        yield msg("New columns: {names}.", names=listing(added))


def _some(lines: Iterable[Message], count: int) -> Iterator[Message]:
    yield from islice(lines, _LISTED)
    if count > _LISTED:
        yield plural("And {count:,} more like that.", "And {count:,} more like those.", count - _LISTED)
