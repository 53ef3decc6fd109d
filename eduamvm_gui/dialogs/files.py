"""Asking where to open from and save to, and remembering the answers."""

from collections.abc import Sequence
from pathlib import Path

from PySide6.QtCore import QSettings, QStandardPaths
from PySide6.QtWidgets import QFileDialog, QWidget

from eduamvm_core.base.messages import tr
from eduamvm_core.base.resources import RESOURCES

SPREADSHEETS = (".xlsx", ".xlsm", ".xls", ".ods", ".csv", ".tsv", ".txt")
_MOST_RECENT = 6


def recent_files() -> list[Path]:
    """Return the recently opened files that still exist, the latest first."""
    stored = QSettings().value("recent", [], list)
    return [path for path in map(Path, stored if isinstance(stored, list) else []) if path.is_file()]


def remember(path: Path) -> None:
    """Put a file at the top of the recent ones, unless it is the sample."""
    if not path.is_relative_to(RESOURCES) and path.is_file():
        paths = dict.fromkeys([path.resolve(), *recent_files()])
        QSettings().setValue("recent", [str(each) for each in paths][:_MOST_RECENT])


def choose_source(parent: QWidget, title: str, kind: str, suffixes: Sequence[str]) -> Path | None:
    """Ask for a file to open, and return None if the user cancels."""
    filters = f"{kind} (*{' *'.join(suffixes)});;{tr('All files')} (*)"
    name, _ = QFileDialog.getOpenFileName(parent, title, str(_folder()), filters)
    return Path(name) if name else None


def choose_destination(parent: QWidget, title: str, stem: str, suffixes: Sequence[str]) -> Path | None:
    """Ask for a name to save under, and return None if the user cancels.

    The dialog adds the ending itself, so that its question about overwriting concerns the real name.
    """
    filters = {f"{suffix[1:].upper()} (*{suffix})": suffix for suffix in suffixes}
    dialog = QFileDialog(parent, title, str(_folder()))
    dialog.setAcceptMode(QFileDialog.AcceptMode.AcceptSave)
    dialog.setNameFilters(list(filters))
    dialog.setDefaultSuffix(suffixes[0])
    dialog.filterSelected.connect(lambda chosen: dialog.setDefaultSuffix(filters[chosen]))
    dialog.selectFile(stem + suffixes[0])
    chosen = Path(dialog.selectedFiles()[0]) if dialog.exec() else None
    dialog.deleteLater()
    return chosen


def choose_folder(parent: QWidget, title: str) -> Path | None:
    """Ask for a folder to save into, and return None if the user cancels."""
    name = QFileDialog.getExistingDirectory(parent, title, str(_folder()))
    return Path(name) if name else None


def _folder() -> Path:
    documents = QStandardPaths.writableLocation(QStandardPaths.StandardLocation.DocumentsLocation)
    return next((path.parent for path in recent_files()), Path(documents))
