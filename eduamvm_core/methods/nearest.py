"""Pick the smallest few from each row of a matrix of distances."""

from functools import partial

import numpy as np

from eduamvm_core.base.arrays import Floats, Ints
from eduamvm_core.base.progress import chunks

# Distances are held for few enough rows at a time to stay in the processor's cache.
cache_sized = partial(chunks, cells=250_000, fewest=16)


def smallest(distances: Floats, count: int) -> Ints:
    """Return the positions of each row's `count` least distances, nearest first, and overwrite `distances`.

    Equal distances go to the earlier position. Each position is written over the last bits of its distance, which are
    rounding noise anyway. Partitioning those integers is several times faster than `argpartition`.
    """
    keys = np.maximum(distances, 0, out=distances).view(f"i{distances.itemsize}")
    low_bits = (1 << distances.shape[1].bit_length()) - 1
    keys &= ~low_bits
    keys |= np.arange(distances.shape[1], dtype=keys.dtype)
    keys.partition(count - 1, axis=1)
    positions: Ints = np.sort(keys[:, :count], axis=1) & low_bits
    return positions
