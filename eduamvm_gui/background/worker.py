"""The background process. It never imports Qt, and the window can kill it without losing anything."""

import gc
import importlib
import signal
import time
from collections.abc import Callable, Sequence
from contextlib import suppress
from enum import Enum, auto
from multiprocessing.connection import Connection
from typing import Any

from eduamvm_core.base.errors import UserError
from eduamvm_core.base.languages import Language
from eduamvm_core.base.messages import Message, msg, speak
from eduamvm_core.base.progress import Cancelled, Progress
from eduamvm_gui.background.transfer import at_once, receive, send
from eduamvm_gui.error_log import outline

OUT_OF_MEMORY = msg("The computer ran out of memory. Nothing was lost.")
_REPORT_EVERY = 0.05


class Order(Enum):
    """What the window tells a worker."""

    LISTEN = auto()  # for a parcel with a job
    CANCEL = auto()


class Reply(Enum):
    """What a worker tells the window."""

    LISTENING = auto()
    PROGRESS = auto()
    DONE = auto()  # a parcel with the result follows
    STOPPED = auto()
    FAILED = auto()
    BROKE = auto()


def serve(window: Connection, libraries: Sequence[str]) -> None:
    """Run jobs until the window has gone. `libraries` are loaded while idle, so that the first job need not wait."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    to_load = list(libraries)
    with suppress(EOFError, OSError):  # the window has gone
        while True:
            while to_load and not window.poll():
                importlib.import_module(to_load.pop(0))
            if window.recv() is Order.LISTEN:  # or a cancellation came too late
                _answer(window)
                gc.collect()  # fitted methods refer to each other, and would keep the table in memory


def _answer(window: Connection) -> None:
    window.send((Reply.LISTENING, None))
    request, borrowed = at_once(receive(window))
    reply, value = _run(window, *request)
    if reply is Reply.DONE:
        window.send((reply, None))
        at_once(send(window, value, borrowed))
    else:
        window.send((reply, value))


def _run(
    window: Connection, language: Language, function: Callable[..., Any], arguments: tuple[Any, ...]
) -> tuple[Reply, Any]:
    speak(language)
    reported = 0.0

    def listen(fraction: float, doing: Message) -> None:
        nonlocal reported
        if time.monotonic() > reported + _REPORT_EVERY:
            reported = time.monotonic()
            if window.poll():  # nothing but a cancellation arrives during a job
                raise Cancelled
            window.send((Reply.PROGRESS, (fraction, doing)))

    try:
        return Reply.DONE, function(*arguments, progress=Progress(listen))
    except Cancelled:
        return Reply.STOPPED, None
    except UserError as error:
        return Reply.FAILED, error.message
    except MemoryError:
        return Reply.FAILED, OUT_OF_MEMORY
    except Exception as error:
        return Reply.BROKE, (unexpected(error), outline(error))


def unexpected(error: BaseException) -> Message:
    """Word an unexpected error for the user, by its kind alone."""
    return msg("Something unexpected went wrong ({kind}). Nothing was lost.", kind=type(error).__name__)
