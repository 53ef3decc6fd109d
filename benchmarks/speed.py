"""Time every feature through Python, the command line and the window, beside its peers in the same run.

    python benchmarks/speed.py [SECTION ...] [--tables FILE.csv ...]

Prints Markdown tables. Needs Linux, the `bench` and `study` extras, and most of an hour for all the sections.
Run it under a screen or xvfb-run, or the window is drawn off screen.
"""

import argparse
import tempfile
from collections.abc import Iterator
from pathlib import Path

from timing import by_command, in_python, in_window, joining, limits, rivals
from timing.stopwatch import Lap, Stopwatch, apart
from timing.tables import MadeUp, Real, write

Rows = Iterator[list[object]]  # the first is the headings

_FRONTS = {"Python": in_python, "Command": by_command, "Window": in_window}
_SMALL, _LARGE, _WIDE, _MILLION = (300, 15), (100_000, 15), (1000, 120), (1_000_000, 15)
_KNN_CELLS = 300_000  # past which KNNImputer takes many minutes and gigabytes


def targets(folder: Path, _: list[Path]) -> Rows:
    yield ["Work", "Ours", "Peer", "Times faster"]

    def race(work: str, ours: Lap, theirs: Lap) -> list[object]:
        return [work, _fully(ours), _fully(theirs), f"{theirs.seconds / ours.seconds:.1f}"]

    for size in (_SMALL, (2000, 15), _LARGE):
        table = MadeUp(*size, folder)
        fills = (apart(side.imputer, table)["fill"] for side in (in_python, rivals))
        yield race(f"Default fill, {table}; miceforest", *fills)
    table = MadeUp(*_MILLION, folder)
    yield [f"Default fill, {table}", _fully(apart(in_python.imputer, table)["fill"]), "", ""]
    table = MadeUp(20_000, 17, folder)  # of which 15 are numbers
    ours, theirs = apart(in_python.imputer, table, "knn", True), apart(rivals.imputer, table, "KNNImputer", True)
    yield race("KNN, 20,000 x 15; `KNNImputer`", ours["fill"], theirs["fill"])
    experiments = (apart(side.experiment, MadeUp(300, 6, folder))["experiment"] for side in (in_python, rivals))
    yield race("The paper's experiment, 300 x 5; a scikit-learn loop", *experiments)
    table = _written(MadeUp(*_LARGE, folder, ".xlsx"))
    ours, theirs = apart(in_python.open_and_fill, table), apart(rivals.open_and_save, table)
    yield race(f"Open and profile an xlsx, {table}; openpyxl, read only", ours["open"], theirs["open"])
    yield race("Save its fills, with the audit; openpyxl", apart(in_python.save, table)["save"], theirs["save"])
    window = apart(in_window.sample, folder)
    yield ["Launch to a usable window", _seconds(window["launch"]), "", ""]
    yield ["Fill the sample, from the click", _seconds(window["fill"]), "", ""]


def features(folder: Path, _: list[Path]) -> Rows:
    yield from _features([MadeUp(*size, folder) for size in (_SMALL, _LARGE, _WIDE)])


def million(folder: Path, _: list[Path]) -> Rows:
    table = _written(MadeUp(*_MILLION, folder))
    python, command, window = (apart(front.features, table) for front in _FRONTS.values())
    yield [table, *_FRONTS]
    for step in python:
        yield [step, *(_fully(watch.get(step)) for watch in (python, command, window))]


def methods(folder: Path, _: list[Path]) -> Rows:
    """The large table goes through Python alone: a front adds the same to every method."""
    from eduamvm_core.methods.registry import METHODS  # not at the top, or the launch would find numpy loaded

    small, large, wide = (_written(MadeUp(*size, folder)) for size in (_SMALL, _LARGE, _WIDE))
    yield ["Method", f"{small}: Python", "Command", "Window", large, wide, "Peer", small, large, wide]
    for method in METHODS:
        ours = [(in_python.imputer, small), (by_command.fill, small), (in_window.fill, small)]
        ours += [(in_python.imputer, large), (in_python.imputer, wide)]
        laps = [apart(case, table, method)["fill"] for case, table in ours]
        peer = rivals.OF_METHOD.get(method)
        theirs = [
            apart(rivals.imputer, table, peer)["fill"] if _can_race(peer, table) else None
            for table in (small, large, wide)
        ]
        yield [f"`{method}`", *map(_seconds, laps), peer or "", *map(_seconds, theirs)]


def real(folder: Path, files: list[Path]) -> Rows:
    yield ["Table", "Python", "Command", "Window", "miceforest", "Times faster"]
    for table in (_written(Real(file, folder)) for file in files):
        cases = in_python.imputer, by_command.fill, in_window.fill, rivals.imputer
        python, command, window, peer = (apart(case, table)["fill"] for case in cases)
        faster = f"{peer.seconds / python.seconds:.1f}"
        yield [table, _with_error(python), _seconds(command), _seconds(window), _with_error(peer), faster]


def sampling(folder: Path, files: list[Path]) -> Rows:
    yield ["Table", "Method", "Error", "Learning from everything", "Added"]
    long = [Real(file, folder, complete_rows_only=True) for file in files if file.read_bytes().count(b"\n") > 30_000]
    cases = [(table, method) for table in (MadeUp(*_LARGE, folder), *long) for method in (None, "knn")]
    for table, method in (*cases, (MadeUp(*_WIDE, folder), None)):
        ours, whole = (apart(case, table, method)["fill"] for case in (in_python.imputer, in_python.without_sampling))
        added = f"{ours.error / whole.error - 1:.1%}"
        yield [table, method or "Default", f"{ours.error:.3f}", f"{whole.error:.3f}", added]


def stalls(folder: Path, _: list[Path]) -> Rows:
    tables = [_written(MadeUp(*size, folder)) for size in (_SMALL, _WIDE, _MILLION)]
    watches = [apart(in_window.features, table) for table in tables]
    yield ["Longest stall, ms", *tables, "Time at a million"]
    for step, lap in watches[-1].items():
        if step not in ("launch", "wait"):
            yield [step, *(f"{1000 * watch[step].stall:.0f}" for watch in watches), _seconds(lap)]


def refusals(folder: Path, _: list[Path]) -> Rows:
    yield ["File", "Refused in"]
    yield from ([name, _fully(lap)] for name, lap in apart(limits.refusals, folder).items())


def join(folder: Path, _: list[Path]) -> Rows:
    table = MadeUp(*_LARGE, folder)
    apart(joining.write_files, table)
    yield [f"{table} joined to {table.rows:,} rows", "Processor time"]
    yield from ([step, f"{lap.seconds:.2f} s"] for step, lap in apart(joining.join, table).items())


def _features(tables: list[MadeUp]) -> Rows:
    watches: list[Stopwatch] = [
        apart(front.features, _written(table)) for table in tables for front in _FRONTS.values()
    ]
    yield ["Seconds", *(f"{table}: {front}" if front == "Python" else front for table in tables for front in _FRONTS)]
    for step in watches[0]:
        yield [step, *(_seconds(watch.get(step)).removesuffix(" s") for watch in watches)]


def _can_race(peer: str | None, table: MadeUp) -> bool:
    return bool(peer) and (peer != "KNNImputer" or table.rows * table.columns <= _KNN_CELLS)


def _written(table: MadeUp | Real) -> MadeUp | Real:
    if not table.path.exists():
        apart(write, table)
    return table


def _seconds(lap: Lap | None) -> str:
    return f"{lap.seconds:.{2 if lap.seconds < 1 else 1}f} s" if lap else ""


def _with_error(lap: Lap) -> str:
    return _seconds(lap) + (f", error {lap.error:.3f}" if lap.error else "")


def _fully(lap: Lap | None) -> str:
    return f"{_with_error(lap)}, {lap.megabytes:,.0f} MB" if lap else ""


def main() -> None:
    sections = {
        each.__name__: each for each in (targets, features, million, stalls, methods, real, sampling, refusals, join)
    }
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("sections", nargs="*", metavar="SECTION", help=f"of {', '.join(sections)}; default: all")
    parser.add_argument("--tables", nargs="+", type=Path, default=[], help="real tables, for `real` and `sampling`")
    arguments = parser.parse_args()
    if unknown := set(arguments.sections) - sections.keys():
        parser.error(f"no such section: {', '.join(unknown)}")
    for name in arguments.sections or sections:
        print(f"\n## {name}\n")
        with tempfile.TemporaryDirectory() as folder:
            for number, row in enumerate(sections[name](Path(folder), arguments.tables)):
                print("|", " | ".join(map(str, row)), "|" + ("" if number else "\n|" + "---|" * len(row)), flush=True)


if __name__ == "__main__":
    main()
