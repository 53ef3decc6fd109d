"""The background process. It never imports Qt, and the window can kill it without losing anything."""

import importlib
import signal
import time
from collections.abc import Callable
from contextlib import suppress
from enum import Enum, auto
from multiprocessing.connection import Connection
from typing import Any

from eduamvm_core.errors import UserError
from eduamvm_core.languages import Language
from eduamvm_core.messages import Message, msg, speak
from eduamvm_core.progress import Cancelled, Progress
from eduamvm_gui.error_log import outline

# Loaded while idle, so that the first fill does not wait for them.
_WARM = ("eduamvm_core.use_cases", "scipy.linalg", "scipy.optimize", "scipy.stats", "sklearn.tree", "sklearn.cluster")
_REPORT_EVERY = 0.05

CANCEL = None  # the one request that is not a job


class Reply(Enum):
    READY = auto()
    PROGRESS = auto()
    DONE = auto()
    FAILED = auto()
    BROKE = auto()


def serve(window: Connection) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    to_load = list(_WARM)
    with suppress(EOFError, OSError):  # the window has gone
        window.send((Reply.READY, None))
        while True:
            while to_load and not window.poll():
                importlib.import_module(to_load.pop(0))
            if (request := window.recv()) is not CANCEL:
                window.send(_run(window, *request))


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
        return Reply.READY, None
    except UserError as error:
        return Reply.FAILED, error.message
    except MemoryError:
        return Reply.FAILED, msg("The computer ran out of memory. Nothing was lost.")
    except Exception as error:
        return Reply.BROKE, (unexpected(error), outline(error))


def unexpected(error: BaseException) -> Message:
    return msg("Something unexpected went wrong ({kind}). Nothing was lost.", kind=type(error).__name__)
