"""Write any of the round's files in the background, and ask first if that would lose someone's work."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

from PySide6.QtWidgets import QMessageBox, QWidget

from eduamvm_core.base.messages import Message, msg, tr
from eduamvm_core.base.progress import SAVING
from eduamvm_core.results.round import Round
from eduamvm_core.round.guard import Loss, unless_work_is_lost
from eduamvm_gui.dialogs.question import ask
from eduamvm_gui.document import Document

_Role = QMessageBox.ButtonRole


def save_output(
    parent: QWidget,
    document: Document,
    action: Callable[..., Any],
    path: Path,
    *arguments: object,
    rename: Callable[[], object],
    news: Message | None = None,
    done: Callable[[Round, Any], object] | None = None,
    doing: Message = SAVING,
    slot: str = "",
) -> None:
    """Call one of `round.outputs` on the open round. `rename` asks for another name and starts again.

    Afterwards `done` is given the round and the action's result; without it, `news` is shown. By default each file has
    a slot of its own, so that saving one does not cancel another.
    """
    now, slot = document.now, slot or f"save {path}"

    def start(*, overwrite: bool) -> None:
        work = partial(unless_work_is_lost, partial(action, overwrite=overwrite))
        document.jobs.start(slot, doing, work, now, path, *arguments, done=arrived)

    def arrived(result: object) -> None:
        if isinstance(result, Loss):
            answer = ask(parent, str(result.message), tr("Save under another name…"), tr("Overwrite it"), tr("Go back"))
            if answer is _Role.DestructiveRole:
                start(overwrite=True)
            elif answer is _Role.AcceptRole:
                rename()
        elif done:
            done(now, result)
        else:
            document.said.emit(news or msg("Saved {file}.", file=path.name))

    start(overwrite=False)
