"""The files that are timed, written once for each run."""

from dataclasses import dataclass
from pathlib import Path

from timing.stopwatch import Stopwatch

ID = "Student no"
LOWER, HIGHER = "Income 3", "Measure 0"  # the awards' criteria. The study predicts the second


@dataclass(frozen=True)
class MadeUp:
    """Applicants with an identifier, and `columns` more of which 15% are blank."""

    rows: int
    columns: int
    folder: Path
    suffix: str = ".csv"

    def __str__(self) -> str:
        return f"{self.rows:,} x {self.columns}"

    @property
    def path(self) -> Path:
        return self.folder / f"{self.rows}x{self.columns}{self.suffix}"

    @property
    def places(self) -> int:
        return self.rows // 10

    def frames(self) -> tuple[object, object]:
        """The truth, and the same with its gaps."""
        from made_up import applicants, with_gaps

        truth = applicants(self.rows, self.columns, seed=self.rows + 1)
        return truth, with_gaps(truth, seed=self.columns)


@dataclass(frozen=True)
class Real:
    """A public table, with 15% of its cells hidden if it has no gaps of its own."""

    original: Path
    folder: Path
    complete_rows_only: bool = False

    def __str__(self) -> str:
        return self.original.stem

    @property
    def path(self) -> Path:
        return self.folder / self.original.name

    def frames(self) -> tuple[object, object]:
        import pandas as pd
        from made_up import with_gaps

        table = pd.read_csv(self.original)
        if self.complete_rows_only:
            table = table.dropna(ignore_index=True)
        return (None, table) if table.isna().any(axis=None) else (table, with_gaps(table))


def write(watch: Stopwatch, table: MadeUp | Real) -> None:
    gappy = table.frames()[1]
    if isinstance(table, MadeUp):
        gappy.insert(0, ID, [f"S{number:07}" for number in range(table.rows)])
    if table.path.suffix == ".csv":
        gappy.to_csv(table.path, index=False, float_format="%.15g")
    else:
        gappy.to_excel(table.path, index=False, engine="xlsxwriter")
