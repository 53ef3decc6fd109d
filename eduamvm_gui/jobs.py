"""Long work, in background processes. A timer polls them, so the window's process needs no threads."""

import multiprocessing
import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

from PySide6.QtCore import QObject, QTimer, Signal

from eduamvm_core.messages import Message, msg, spoken
from eduamvm_gui.worker import CANCEL, Reply, serve

_MOST_WORKERS = 3
_GRACE = 2.0  # seconds that a cancelled job has to tidy up before its process is killed


@dataclass(eq=False)
class Job:
    slot: str
    doing: Message
    request: tuple[Callable[..., Any], tuple[Any, ...]] | None  # None once sent
    done: Callable[[Any], object]
    failed: Callable[[Message], object]
    cancelled: Callable[[], object] | None
    quiet: bool  # not shown, and so not for the user to cancel
    fraction: float = 0.0


class _Worker:
    def __init__(self) -> None:
        context = multiprocessing.get_context("spawn")
        self.pipe, theirs = context.Pipe()
        self.process = context.Process(target=serve, args=(theirs,), daemon=True)
        self.process.start()
        theirs.close()
        self.ready = False
        self.job: Job | None = None
        self.deadline: float | None = None

    def stop(self) -> None:
        self.process.kill()
        self.process.join()
        self.pipe.close()


class Jobs(QObject):
    """One job runs in each named slot. Starting another there drops the first, whose result is never seen."""

    changed = Signal()  # a job started, moved on or ended
    failed = Signal(object)  # the Message of a job that has no handler of its own
    broke = Signal(str)  # the outline of an unexpected error in a worker

    def __init__(self, parent: QObject | None = None) -> None:
        super().__init__(parent)
        self._jobs: dict[str, Job] = {}
        self._workers: list[_Worker] = []
        self._timer = QTimer(self, interval=15)
        self._timer.timeout.connect(self._poll)

    def start(
        self,
        slot: str,
        doing: Message,
        function: Callable[..., Any],
        *arguments: Any,
        done: Callable[[Any], object],
        failed: Callable[[Message], object] | None = None,
        cancelled: Callable[[], object] | None = None,
        quiet: bool = False,
    ) -> None:
        """Calls `function(*arguments, progress=...)`. The function, its arguments and its result must pickle."""
        self._drop(slot)
        self._jobs[slot] = Job(slot, doing, (function, arguments), done, failed or self.failed.emit, cancelled, quiet)
        self._timer.start()
        self.changed.emit()

    def cancel(self, slot: str) -> None:
        if job := self._drop(slot):
            if job.cancelled:
                job.cancelled()
            self.changed.emit()

    def is_running(self, slot: str) -> bool:
        return slot in self._jobs

    def job(self, slot: str) -> Job | None:
        return self._jobs.get(slot)

    @property
    def latest(self) -> Job | None:
        return next((job for job in reversed(self._jobs.values()) if not job.quiet), None)

    def warm_up(self) -> None:
        if not self._workers:
            self._workers.append(_Worker())

    def shut_down(self) -> None:
        self._timer.stop()
        self._jobs.clear()
        while self._workers:
            self._workers.pop().stop()

    def _drop(self, slot: str) -> Job | None:
        job = self._jobs.pop(slot, None)
        for worker in self._workers:
            if job and worker.job is job:
                worker.job, worker.deadline = None, time.monotonic() + _GRACE
                with suppress(OSError):  # its death shows at the next poll
                    worker.pipe.send(CANCEL)
        return job

    def _poll(self) -> None:
        for worker in list(self._workers):
            try:
                reply = worker.pipe.recv() if worker.pipe.poll() else None
            except (EOFError, OSError):
                self._lose(worker)
                continue
            if reply:
                self._hear(worker, *reply)
            elif worker.deadline and time.monotonic() > worker.deadline:
                self._lose(worker)
        self._dispatch()
        if not self._jobs and not any(worker.deadline for worker in self._workers):
            self._timer.stop()

    def _hear(self, worker: _Worker, reply: Reply, value: Any) -> None:
        job = worker.job
        if reply is Reply.BROKE:
            value, outlined = value
            self.broke.emit(outlined)
        if reply is not Reply.PROGRESS:
            worker.ready, worker.job, worker.deadline = True, None, None
        if not job:
            return
        if reply is Reply.PROGRESS:
            job.fraction, job.doing = value
        else:
            del self._jobs[job.slot]
            (job.done if reply is Reply.DONE else job.failed)(value)
        self.changed.emit()

    def _lose(self, worker: _Worker) -> None:
        if worker in self._workers:
            self._workers.remove(worker)
            worker.stop()
            lost = msg("The background work stopped unexpectedly. Nothing was lost, so you can try again.")
            if worker.job:
                self.broke.emit(f"The process ended with code {worker.process.exitcode}")
            self._hear(worker, Reply.FAILED, lost)

    def _dispatch(self) -> None:
        waiting = [job for job in self._jobs.values() if job.request]
        for worker in [worker for worker in self._workers if worker.ready][: len(waiting)]:
            job = waiting.pop(0)
            request, job.request, worker.job, worker.ready = (spoken(), *(job.request or ())), None, job, False
            with suppress(OSError):
                worker.pipe.send(request)
        soon_free = sum(not worker.ready and not worker.job for worker in self._workers)
        if len(waiting) > soon_free and len(self._workers) < _MOST_WORKERS:
            self._workers.append(_Worker())
