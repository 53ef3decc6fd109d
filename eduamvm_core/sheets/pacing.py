"""What the progress bar says while files are read and saved."""

from eduamvm_core.messages import Message, msg
from eduamvm_core.progress import Progress

READING = msg("Reading the file")
SAVING = msg("Saving")


def forwards_only(progress: Progress) -> Progress:
    """Steps that are repeated, or report only to offer a chance to cancel, must not move the bar back."""
    furthest = 0.0

    def listener(fraction: float, doing: Message) -> None:
        nonlocal furthest
        furthest = max(furthest, fraction)
        progress.report(furthest, doing)

    return Progress(listener) if progress.listener else progress
