"""The window's end of one worker. No call here waits for the worker, or lasts longer than its turn."""

import multiprocessing
import time
from collections.abc import Sequence
from contextlib import suppress
from enum import Enum, auto
from typing import Any

from eduamvm_gui.background.transfer import Bulk, Steps, receive, send
from eduamvm_gui.background.worker import Order, Reply, serve

News = tuple[Reply, Any]

_TURN = 0.012  # seconds of passing slices before the window has its turn again
_GRACE = 0.8  # seconds that a cancelled job has to tidy up before its process is killed


class Phase(Enum):
    """How far a worker is with a job."""

    IDLE = auto()
    KNOCKING = auto()  # the worker may be loading a library, and writing to its full pipe would block
    SENDING = auto()
    WORKING = auto()
    RECEIVING = auto()


class WorkerLink:
    """Starts one worker process, and exchanges jobs and results with it.

    `advance` raises EOFError or OSError once the worker has died.
    """

    def __init__(self, libraries: Sequence[str]) -> None:
        context = multiprocessing.get_context("spawn")
        self._pipe, theirs = context.Pipe()
        self.process = context.Process(target=serve, args=(theirs, libraries), daemon=True)
        self.process.start()
        theirs.close()
        self.phase = Phase.IDLE
        self._steps: Steps[Any]
        self._lent: list[Bulk] = []
        self._deadline: float | None = None

    @property
    def transferring(self) -> bool:
        """Whether a job or its result is on its way through the pipe."""
        return self.phase in (Phase.SENDING, Phase.RECEIVING)

    @property
    def overdue(self) -> bool:
        """Whether a cancelled job has used up its time to stop."""
        return self._deadline is not None and time.monotonic() > self._deadline

    def begin(self, request: object) -> None:
        """Start handing a job to the idle worker."""
        self.phase, self._steps = Phase.KNOCKING, send(self._pipe, request)
        self._order(Order.LISTEN)

    def cancel(self) -> None:
        """Ask the worker to give up its job, and start the time that it has for that."""
        self._deadline = time.monotonic() + _GRACE
        if self.phase is Phase.WORKING:
            self._order(Order.CANCEL)

    def advance(self) -> News | None:
        """Carry the exchange on for one turn, and return the worker's progress or result if one has come."""
        until = time.monotonic() + _TURN
        while self.phase is not Phase.IDLE and (left := until - time.monotonic()) > 0:
            if self.phase is not Phase.SENDING and not self._pipe.poll(left if self.transferring else 0):
                break
            if news := self._pass_a_slice() if self.transferring else self._hear():
                return news
        return None

    def kill(self) -> None:
        """Kill the process without waiting for it, since giving back gigabytes takes a while."""
        self.process.kill()
        self._pipe.close()

    def _order(self, order: Order) -> None:
        with suppress(OSError):  # its death shows at the next `advance`
            self._pipe.send(order)

    def _hear(self) -> News | None:
        reply, value = self._pipe.recv()
        if reply is Reply.LISTENING:
            self.phase = Phase.SENDING
        elif reply is Reply.DONE:
            self.phase, self._steps = Phase.RECEIVING, receive(self._pipe, self._lent)
            next(self._steps)
        else:
            return (reply, value) if reply is Reply.PROGRESS else self._end(reply, value)
        return None

    def _pass_a_slice(self) -> News | None:
        try:
            next(self._steps)
        except StopIteration as end:
            if self.phase is Phase.RECEIVING:
                return self._end(Reply.DONE, end.value[0])
            self.phase, self._lent = Phase.WORKING, end.value
            if self._deadline:
                self._order(Order.CANCEL)
        return None

    def _end(self, reply: Reply, value: Any) -> News:
        self.phase, self._lent, self._deadline = Phase.IDLE, [], None
        return reply, value
