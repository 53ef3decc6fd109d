"""The scores so far, kept on disk so that an interrupted study goes on where it stopped.

The file holds models' scores and nothing else: no cell, heading or file name. Its name is a digest of the data and
the design, so that a changed table starts afresh. The number of seeds is left out, so that a study can be extended.
"""

import hashlib
import os
import sys
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

import msgspec

from eduamvm_core import __version__
from eduamvm_core.base.errors import UserError
from eduamvm_core.settings import Settings
from eduamvm_core.sheets.atomic import write_atomically
from eduamvm_core.study.data import StudyData
from eduamvm_core.study.design import StudyDesign

Scores = list[list[float]]  # (model, measure)


def usual_folder() -> Path:
    """Return the folder for checkpoints, among the user's caches."""
    own = {"win32": "AppData/Local", "darwin": "Library/Caches"}.get(sys.platform, ".cache")
    named = os.environ.get("LOCALAPPDATA" if sys.platform == "win32" else "XDG_CACHE_HOME")
    return Path(named or Path.home() / own) / "eduamvm" / "study"


class Checkpoint:
    """One table's scores so far, loaded from the folder if an earlier run left them there."""

    def __init__(self, folder: Path, data: StudyData, settings: Settings, design: StudyDesign) -> None:
        described = [(c.name, c.kind, c.category) for c in data.features.columns]
        relevant = settings.seed, settings.rules, settings.columns
        digest = hashlib.sha256(msgspec.json.encode([__version__, replace(design, seeds=0), relevant, described]))
        for values in (data.target, *(column.values for column in data.features.columns)):
            digest.update(values.tobytes())
        self._path = folder / f"{digest.hexdigest()[:32]}.json"
        self.scores: dict[str, Scores] = {}
        with suppress(OSError, msgspec.DecodeError):  # absent or damaged: start afresh
            self.scores = msgspec.json.decode(self._path.read_bytes(), type=dict[str, Scores])

    def save(self) -> None:
        """Write the scores to disk, if that can be done."""
        with suppress(OSError, UserError):  # a full disk costs the chance to resume, and not the study
            self._path.parent.mkdir(parents=True, exist_ok=True)
            with write_atomically(self._path) as file:
                file.write(msgspec.json.encode(self.scores))

    def discard(self) -> None:
        """Delete the file of scores."""
        with suppress(OSError):
            self._path.unlink()
