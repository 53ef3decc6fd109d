"""What the progress bar says while files are read and saved, and how often."""

from collections.abc import Iterator

from eduamvm_core.messages import Message, msg
from eduamvm_core.progress import Progress

READING = msg("Reading the file")
SAVING = msg("Saving")
BATCH = 50_000  # cells between two reports of progress


def blocks(rows: int, width: int, progress: Progress, doing: Message) -> Iterator[slice]:
    """Runs of rows of about a batch of cells each."""
    step = max(1, BATCH // max(1, width))
    for start in progress.over(range(0, rows, step), doing):
        yield slice(start, start + step)


def forwards_only(progress: Progress) -> Progress:
    """Steps that are repeated, or report only to offer a chance to cancel, must not move the bar back."""
    furthest = 0.0

    def listener(fraction: float, doing: Message) -> None:
        nonlocal furthest
        furthest = max(furthest, fraction)
        progress.report(furthest, doing)

    return Progress(listener) if progress.listener else progress
