"""Run a case in a fresh process, so that its imports, caches and peak memory are its own."""

import re
import subprocess
import sys
import time
import warnings
from collections.abc import Callable, Iterator
from concurrent.futures import ProcessPoolExecutor
from contextlib import contextmanager
from dataclasses import dataclass
from multiprocessing import active_children, get_context
from pathlib import Path


@dataclass
class Lap:
    seconds: float = 0.0
    megabytes: float = 0.0  # the peak so far, with the peaks of any workers added
    stall: float = 0.0  # the longest time for which the window did not respond
    error: float | None = None


class Stopwatch(dict[str, Lap]):
    @contextmanager
    def lap(self, name: str) -> Iterator[Lap]:
        lap, start = Lap(), time.perf_counter()
        yield lap
        lap.seconds = lap.seconds or time.perf_counter() - start
        lap.megabytes = lap.megabytes or sum(map(_peak, ["self", *(child.pid for child in active_children())]))
        self[name] = lap

    def command(self, name: str, *arguments: object, code: int = 0, before: tuple[str, ...] = ()) -> None:
        """Times `eduamvm`, from its start to its exit."""
        line = [*before, Path(sys.executable).with_name("eduamvm"), *map(str, arguments)]
        with self.lap(name) as lap, subprocess.Popen(line, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as run:
            while run.poll() is None:
                lap.megabytes = _peak(run.pid) or lap.megabytes
                time.sleep(0.01)
        if run.returncode != code:
            raise subprocess.CalledProcessError(run.returncode, line)


def apart(case: Callable[..., None], *arguments: object) -> Stopwatch:
    with ProcessPoolExecutor(1, get_context("spawn")) as draws:
        return draws.submit(_run, case, arguments).result()


def _run(case: Callable[..., None], arguments: tuple[object, ...]) -> Stopwatch:
    warnings.simplefilter("ignore")
    case(watch := Stopwatch(), *arguments)
    return watch


def _peak(process: object) -> float:
    """From Linux's own count. `getrusage` would include the parent's peak."""
    found = re.search(r"VmHWM:\s*(\d+)", Path(f"/proc/{process}/status").read_text())
    return int(found[1]) / 1024 if found else 0.0
