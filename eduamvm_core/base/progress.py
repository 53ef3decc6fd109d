"""How long work says where it is, and gives its caller the chance to stop it."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import TypeVar

from eduamvm_core.base.messages import Message, msg

T = TypeVar("T")

READING = msg("Reading the file")
SAVING = msg("Saving")
BATCH = 50_000  # cells of plain Python between two reports of progress


class Cancelled(Exception):
    """Raised by a progress listener to stop the work that called it."""


@dataclass(frozen=True)
class Progress:
    """A stretch of a progress bar. The listener hears the fraction of the whole bar."""

    listener: Callable[[float, Message], None] | None = None
    start: float = 0.0
    span: float = 1.0

    def report(self, fraction: float, doing: Message) -> None:
        """Tell the listener how much of this stretch is done. It may raise `Cancelled`."""
        if self.listener:
            self.listener(self.start + fraction * self.span, doing)

    def part(self, start: float, stop: float) -> "Progress":
        """The stretch between two fractions of this one."""
        return Progress(self.listener, self.start + start * self.span, (stop - start) * self.span)

    def cancel_only(self, at: float = 1.0) -> "Progress":
        """A stretch of no length: work that reports to it leaves the bar where it is, and stops if cancelled."""
        return self.part(at, at)

    def forwards_only(self) -> "Progress":
        """The same stretch, on which steps that are repeated cannot move the bar back."""
        furthest = 0.0

        def listener(fraction: float, doing: Message) -> None:
            nonlocal furthest
            furthest = max(furthest, fraction)
            self.report(furthest, doing)

        return Progress(listener) if self.listener else self

    def as_one_task(self, doing: Message) -> "Progress":
        """The same stretch, whatever its parts say that they are doing."""
        listener = self.listener
        return Progress(listener and (lambda fraction, _: listener(fraction, doing)), self.start, self.span)

    def over(self, items: Sequence[T], doing: Message) -> Iterator[T]:
        """Yield the items, reporting before each."""
        for done, item in enumerate(items):
            self.report(done / len(items), doing)
            yield item


SILENT = Progress()


def chunks(
    rows: int, width: int, progress: Progress = SILENT, doing: Message = READING, *, cells: int = BATCH, fewest: int = 1
) -> Iterator[slice]:
    """Cut rows of `width` cells into runs of about `cells` cells, so that memory stays small and Cancel is heard."""
    step = max(cells // max(width, 1), fewest)
    return (slice(start, min(start + step, rows)) for start in progress.over(range(0, rows, step), doing))
