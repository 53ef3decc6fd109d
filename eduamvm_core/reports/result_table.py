"""A small table of results, already in words, that the window and the command line both show."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Any

from eduamvm_core.base.arrays import Ints


class Lines(Sequence[Sequence[str]]):
    """A table's rows, made on demand so that a long list costs only what is looked at."""

    def __init__(self, items: Sequence[Any] | Ints, line: Callable[[Any], list[str]]) -> None:
        self._count, self._line = len(items), lru_cache(256)(lambda place: line(items[place]))

    def __len__(self) -> int:
        return self._count

    def __getitem__(self, place: Any) -> Any:
        return self._line(place)


@dataclass(frozen=True)
class ResultTable:
    """A titled table whose cells are already in words."""

    title: str
    headings: Sequence[str]
    rows: Sequence[Sequence[str]]
    text_columns: int = 1  # the first so many are words, and the rest figures
    caption: str = ""
    explanations: Mapping[str, str] = field(default_factory=dict)  # of headings
    applicants: Sequence[int] | Ints = field(default=(), compare=False)  # the table's row that each line is about
    total: Sequence[str] = ()  # a last line, on paper

    def as_text(self) -> str:
        """Return the table in aligned columns, for a console."""
        lines = [[" ".join(cell.split()) for cell in line] for line in (self.headings, *self.rows)]
        widths = [max(map(len, column)) for column in zip(*lines, strict=True)]
        aligned = [f"{{:{'<' if i < self.text_columns else '>'}{width}}}" for i, width in enumerate(widths)]
        body = ["  ".join(aligned).format(*line).rstrip() for line in lines]
        return "\n".join(filter(None, [self.title, *body, self.caption]))
