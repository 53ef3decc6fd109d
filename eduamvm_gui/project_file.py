"""The project file that a document came from, or was last saved to."""

from pathlib import Path


class ProjectFile:
    def __init__(self, path: Path) -> None:
        self.path = path
        self._seen = self._stamp()

    @property
    def was_changed_elsewhere(self) -> bool:
        return self._stamp() not in (self._seen, None)

    def _stamp(self) -> tuple[int, int] | None:
        try:
            found = self.path.stat()
        except OSError:
            return None
        return found.st_mtime_ns, found.st_size
