"""Long work, in background processes. A timer polls them, so the window's process needs no threads."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

from PySide6.QtCore import QObject, QTimer, Signal

from eduamvm_core.base.messages import Message, msg, spoken
from eduamvm_gui.background.link import Phase, WorkerLink
from eduamvm_gui.background.worker import OUT_OF_MEMORY, Reply, unexpected
from eduamvm_gui.error_log import outline

_POLL_EVERY = 10  # milliseconds


@dataclass(eq=False)
class Job:
    """One piece of background work, with its progress and whom to tell when it ends."""

    slot: str
    doing: Message
    request: tuple[Callable[..., Any], tuple[Any, ...]] | None  # None once a worker has it
    done: Callable[[Any], object]
    failed: Callable[[Message], object]
    cancelled: Callable[[], object] | None
    quiet: bool  # not shown, and so not for the user to cancel
    fraction: float = 0.0


class Jobs(QObject):
    """Runs functions in worker processes, and hands their results to the window.

    One job runs in each named slot. Starting another there drops the first, whose result is never seen.
    """

    changed = Signal()  # a job started, moved on or ended
    failed = Signal(object)  # the Message of a job that has no handler of its own
    broke = Signal(str)  # the outline of an unexpected error in a worker

    def __init__(self, most_workers: int, libraries: Sequence[str], parent: QObject | None = None) -> None:
        """Workers load `libraries` ahead of need."""
        super().__init__(parent)
        self._most_workers, self._libraries = most_workers, libraries
        self._jobs: dict[str, Job] = {}
        self._workers: dict[WorkerLink, Job | None] = {}
        self._timer = QTimer(self)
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
        """Run `function(*arguments, progress=...)` in a worker. It, its arguments and its result must pickle."""
        self._drop(slot)
        self._jobs[slot] = Job(slot, doing, (function, arguments), done, failed or self.failed.emit, cancelled, quiet)
        self._timer.start(0)
        self.changed.emit()

    def cancel(self, slot: str) -> None:
        """Stop the job in a slot, if there is one, and call its `cancelled`."""
        if job := self._drop(slot):
            if job.cancelled:
                job.cancelled()
            self.changed.emit()

    def is_running(self, slot: str) -> bool:
        """Return whether a slot has a job, started or waiting."""
        return slot in self._jobs

    def job(self, slot: str) -> Job | None:
        """Return the job in a slot, or None."""
        return self._jobs.get(slot)

    @property
    def latest(self) -> Job | None:
        """The newest job that the user can see and cancel."""
        return next((job for job in reversed(self._jobs.values()) if not job.quiet), None)

    @property
    def idle(self) -> bool:
        """Whether there is no job, and no worker is still giving one up."""
        return not self._jobs and all(worker.phase is Phase.IDLE for worker in self._workers)

    def warm_up(self) -> None:
        """Start a first worker, so that its libraries are loaded before they are needed."""
        if not self._workers:
            self._workers[WorkerLink(self._libraries)] = None

    def shut_down(self) -> None:
        """Drop every job, kill the workers, and wait until they have ended."""
        self._timer.stop()
        self._jobs.clear()
        for worker in self._workers:
            worker.kill()
        while self._workers:  # so that none is still writing
            self._workers.popitem()[0].process.join()

    def _drop(self, slot: str) -> Job | None:
        job = self._jobs.pop(slot, None)
        for worker, its_job in self._workers.items():
            if job and its_job is job:
                self._workers[worker] = None
                worker.cancel()
        return job

    def _poll(self) -> None:
        self._dispatch()
        for worker in list(self._workers):
            if worker in self._workers:  # a handler may have shut everything down
                self._attend(worker)
        if self.idle:
            self._timer.stop()
        else:
            self._timer.setInterval(0 if any(worker.transferring for worker in self._workers) else _POLL_EVERY)

    def _attend(self, worker: WorkerLink) -> None:
        try:
            news = worker.advance()
        except (EOFError, OSError):
            lost = msg("The background work stopped unexpectedly. Nothing was lost, so you can try again.")
            self._lose(worker, Reply.BROKE, (lost, f"The process ended with code {worker.process.exitcode}"))
        except MemoryError:
            self._lose(worker, Reply.FAILED, OUT_OF_MEMORY)
        except Exception as error:  # the parcel is cut short, so its worker can never be understood again
            self._lose(worker, Reply.BROKE, (unexpected(error), outline(error)))
        else:
            if news:
                self._hear(worker, *news)
            elif worker.overdue:
                self._lose(worker, Reply.STOPPED, None)

    def _hear(self, worker: WorkerLink, reply: Reply, value: Any) -> None:
        job = self._workers[worker]
        if reply is not Reply.PROGRESS:
            self._workers[worker] = None
        self._tell(job, reply, value)

    def _lose(self, worker: WorkerLink, reply: Reply, value: Any) -> None:
        worker.kill()
        self._tell(self._workers.pop(worker), reply, value)

    def _tell(self, job: Job | None, reply: Reply, value: Any) -> None:
        if not job:
            return
        if reply is Reply.BROKE:
            value, outlined = value
            self.broke.emit(outlined)
        if reply is Reply.PROGRESS:
            job.fraction, job.doing = value
        else:
            del self._jobs[job.slot]
            (job.done if reply is Reply.DONE else job.failed)(value)
        self.changed.emit()

    def _dispatch(self) -> None:
        """A worker that is giving up a job is waited for, since a new one would have to load its libraries."""
        self._workers = {worker: job for worker, job in self._workers.items() if job or worker.process.is_alive()}
        waiting = [job for job in self._jobs.values() if job.request]
        if len(waiting) > [*self._workers.values()].count(None) and len(self._workers) < self._most_workers:
            self._workers[WorkerLink(self._libraries)] = None
        for worker, job in zip([each for each in self._workers if each.phase is Phase.IDLE], waiting, strict=False):
            worker.begin((spoken(), *(job.request or ())))
            job.request, self._workers[worker] = None, job
