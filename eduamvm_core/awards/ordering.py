"""Sort many applicants by several keys, a key at a time, so that Cancel is heard."""

from collections.abc import Sequence

import numpy as np

from eduamvm_core.base.arrays import Bools, Floats, Ints
from eduamvm_core.base.messages import Message
from eduamvm_core.base.progress import Progress


def sorted_by(keys: Sequence[Floats | Ints | Bools], progress: Progress, doing: Message) -> Ints:
    """Return the order by the first key, then by the next, and at last by position."""
    order = np.arange(len(keys[0]))
    for key in progress.over(keys[::-1], doing):
        order = order[np.argsort(key[order], kind="stable")]
    return order
