"""The one applicant who is selected, whichever list is in view."""

import numpy as np
from PySide6.QtCore import QObject, Signal

from eduamvm_core.dataset.dataset import Dataset


class Selection(QObject):
    """Holds an applicant by their number in the roster, so that it stays with them when rows move."""

    changed = Signal()

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self._applicant: int | None = None

    def row_in(self, dataset: Dataset | None) -> int | None:
        """Return the selected applicant's row, if they have one there."""
        rows = np.flatnonzero(dataset.applicants == self._applicant) if dataset and self._applicant is not None else ()
        return next(map(int, rows), None)

    def select(self, dataset: Dataset | None = None, row: int | None = None) -> None:
        """Select the applicant in a row, or nobody."""
        applicant = int(dataset.applicants[row]) if dataset and row is not None else None
        if applicant != self._applicant:
            self._applicant = applicant
            self.changed.emit()
