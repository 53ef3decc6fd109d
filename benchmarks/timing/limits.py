"""Files past each limit, given to the command under a cap of 1.5 GB of address space and a minute."""

from pathlib import Path
from zipfile import ZIP_DEFLATED, ZipFile

from timing.stopwatch import Stopwatch

_CAP = ("prlimit", f"--as={1500 * 2**20}", "--cpu=60")


def refusals(watch: Stopwatch, folder: Path) -> None:
    from eduamvm_core.base.resources import SAMPLE

    def refuse(name: str) -> None:
        size = path.stat().st_size / 2**20
        watch.command(f"{name} ({size:,.1f} MB)", "profile", path, code=2, before=_CAP)

    path = folder / "table.csv"
    sizes = {"2,000,100 rows": (2_000_100, 3), "2,100 columns": (100, 2100), "45 million cells": (450_000, 100)}
    for name, (rows, columns) in sizes.items():
        path.write_text(",".join(f"Score {j}" for j in range(columns)) + ("\n" + ",".join("7" * columns)) * rows)
        refuse(f"CSV, {name}")
    with path.open("wb") as file:
        file.truncate(2**31)
    refuse("CSV, too large a file")

    path = folder / "bomb.xlsx"
    with ZipFile(SAMPLE) as sample, ZipFile(path, "w", ZIP_DEFLATED) as bomb:
        for name in sample.namelist():
            before, mark, after = sample.read(name).partition(b"</sheetData>")
            with bomb.open(name, "w", force_zip64=True) as part:
                part.writelines([before, *[b" " * 2**20] * (4096 if mark else 0), mark, after])
    refuse("xlsx that unpacks to 4 GB")
