"""What passes between the window and a worker arrives whole, in slices, and is not sent back."""

import pickle
from collections import deque

import numpy as np
import pytest

from eduamvm_gui.background.transfer import at_once, receive, send


class Pipe(deque):
    def send(self, message):
        self.append(pickle.dumps(message))

    def recv(self):
        return pickle.loads(self.popleft())


GRID = np.arange(300_000.0).reshape(1000, 300)


@pytest.mark.parametrize(
    "array",
    [GRID, GRID.T, GRID[::3, 5:], GRID[:0], GRID[0, :5], GRID > 7, GRID.astype(str).astype(object), np.array(3.5)],
)
def test_an_array_arrives_as_it_was(array):
    pipe = Pipe()
    at_once(send(pipe, {"array": array}))
    arrived = at_once(receive(pipe))[0]["array"]
    np.testing.assert_array_equal(arrived, array, strict=True)
    assert not pipe


def test_no_message_is_large_and_each_has_its_own_step():
    pipe, data = Pipe(), np.random.default_rng(0).bytes(3_000_000)
    pauses = len([*send(pipe, (GRID, data, data))])
    assert pauses + 1 == len(pipe)
    assert max(map(len, pipe)) < 300_000
    (_, first, second), _ = at_once(receive(pipe))
    assert first == data
    assert first is second


def test_what_was_lent_comes_back_as_itself():
    pipe = Pipe()
    lent = at_once(send(pipe, GRID))
    copy, borrowed = at_once(receive(pipe))
    at_once(send(pipe, (copy, copy[0] + 1), borrowed))
    assert sum(map(len, pipe)) < 5000
    (same, new), _ = at_once(receive(pipe, lent))
    assert same is GRID
    assert new[0] == 1
