"""How long work says where it is, and gives its caller the chance to stop it."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import TypeVar

from eduamvm_core.messages import Message

T = TypeVar("T")


class Cancelled(Exception):
    """Raised by a progress listener to stop the work that called it."""


@dataclass(frozen=True)
class Progress:
    """A stretch of a progress bar. The listener hears the fraction of the whole bar."""

    listener: Callable[[float, Message], None] | None = None
    start: float = 0.0
    span: float = 1.0

    def report(self, fraction: float, doing: Message) -> None:
        if self.listener:
            self.listener(self.start + fraction * self.span, doing)

    def part(self, start: float, stop: float) -> "Progress":
        return Progress(self.listener, self.start + start * self.span, (stop - start) * self.span)

    def as_one_task(self, doing: Message) -> "Progress":
        """The same stretch, whatever its parts say that they are doing."""
        listener = self.listener
        return Progress(listener and (lambda fraction, _: listener(fraction, doing)), self.start, self.span)

    def over(self, items: Sequence[T], doing: Message) -> Iterator[T]:
        for done, item in enumerate(items):
            self.report(done / len(items), doing)
            yield item


SILENT = Progress()
