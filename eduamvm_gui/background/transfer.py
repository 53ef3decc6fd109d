"""Pass a value between processes a slice at a time, since pickling a large table in one go takes seconds.

Sending and receiving are generators that pause between messages. Arrays and bytes travel apart from the pickle that
holds them together. An array or an immutable value that the other side has just lent goes back as a reference, so it
is not copied, and a part of a round that a job left alone comes back as the very same object.
"""

import io
import pickle
from collections.abc import Generator, Sequence
from math import prod
from multiprocessing.connection import Connection
from typing import Any, Literal, NamedTuple, TypeVar

import numpy as np
from numpy.typing import NDArray

T = TypeVar("T")
Steps = Generator[None, None, T]
Bulk = NDArray[Any] | bytes

_SMALL = 256  # items that stay in the pickle. A wide table has thousands of arrays, so this is few
_SLICE = 32_768  # items in a message: milliseconds, even of text


class _Label(NamedTuple):
    shape: tuple[int, ...]
    dtype: np.dtype[Any] | None = None  # None for bytes
    order: Literal["C", "F"] = "C"


class _Packer(pickle.Pickler):
    def __init__(self, file: io.BytesIO, borrowed: Sequence[Any]) -> None:
        super().__init__(file)
        self.bulk = list(borrowed)
        self._places = {id(part): place for place, part in enumerate(borrowed)}
        self.immutables: dict[int, object] = {}  # those that travel inside the pickle

    def persistent_id(self, part: Any) -> int | None:
        if id(part) not in self._places:
            if (part.size if type(part) is np.ndarray else len(part) if type(part) is bytes else 0) > _SMALL:
                self._places[id(part)] = len(self.bulk)
                self.bulk.append(part)
            elif (kind := getattr(type(part), "__dataclass_params__", None)) and kind.frozen and not kind.eq:
                self.immutables[id(part)] = part
        return self._places.get(id(part))


class _Unpacker(pickle.Unpickler):
    bulk: Sequence[Any]

    def persistent_load(self, place: int) -> Any:
        return self.bulk[place]


def send(pipe: Connection, value: object, borrowed: Sequence[Any] = ()) -> Steps[list[Any]]:
    """Send a value. Returns what it has lent, for receiving the answer."""
    frame = io.BytesIO()
    packer = _Packer(frame, borrowed)
    packer.dump(value)
    immutables = list(packer.immutables.values())
    packer.dump(immutables)  # as references into the first pickle
    lent = packer.bulk[len(borrowed) :]
    labels = [_label(part) for part in lent]
    pipe.send((frame.getvalue(), labels))
    for part, label in zip(lent, labels, strict=True):
        flat = part if isinstance(part, bytes) else part.reshape(-1, order=label.order)
        for start in range(0, len(flat), _SLICE):
            yield
            pipe.send(flat[start : start + _SLICE])
    return [*lent, *immutables]


def receive(pipe: Connection, lent: Sequence[Any] = ()) -> Steps[tuple[Any, list[Any]]]:
    """Receive a value, pausing before each message. Returns it, and what it has borrowed for sending the answer."""
    yield
    frame, labels = pipe.recv()
    borrowed = []
    for label in labels:
        borrowed.append((yield from _receive_bulk(pipe, label)))
    unpacker = _Unpacker(io.BytesIO(frame))
    unpacker.bulk = [*lent, *borrowed]
    return unpacker.load(), [*borrowed, *unpacker.load()]


def at_once(steps: Steps[T]) -> T:
    """Run a transfer without pausing."""
    try:
        while True:
            next(steps)
    except StopIteration as end:
        result: T = end.value
        return result


def _label(part: Bulk) -> _Label:
    if isinstance(part, bytes):
        return _Label((len(part),))
    return _Label(part.shape, part.dtype, "F" if np.isfortran(part) else "C")


def _receive_bulk(pipe: Connection, label: _Label) -> Steps[Bulk]:
    starts = range(0, prod(label.shape), _SLICE)
    if label.dtype is None:
        data = io.BytesIO()
        for _ in starts:
            yield
            data.write(pipe.recv())
        return data.getvalue()
    flat = np.empty(starts.stop, label.dtype)
    for start in starts:
        yield
        flat[start : start + _SLICE] = pipe.recv()
    return flat.reshape(label.shape, order=label.order)
