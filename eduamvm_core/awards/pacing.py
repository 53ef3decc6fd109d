"""Work on many applicants in pieces, so that memory stays small and Cancel is heard."""

from collections.abc import Iterator, Sequence

import numpy as np

from eduamvm_core.arrays import Bools, Floats, Ints
from eduamvm_core.messages import Message
from eduamvm_core.progress import Progress

_CELLS = 1_000_000


def pieces(count: int, width: int, progress: Progress, doing: Message) -> Iterator[slice]:
    """Of `count` items that each take `width` cells."""
    size = max(_CELLS // max(width, 1), 1)
    return (slice(start, min(start + size, count)) for start in progress.over(range(0, count, size), doing))


def sorted_by(keys: Sequence[Floats | Ints | Bools], progress: Progress, doing: Message) -> Ints:
    """The order by the first key, then by the next, and at last by position."""
    order = np.arange(len(keys[0]))
    for key in progress.over(keys[::-1], doing):
        order = order[np.argsort(key[order], kind="stable")]
    return order
