"""A virtual X screen, on which the Linux program and the one under wine can be watched and worked."""

import os
import statistics
import subprocess
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from release.host import Host
from release.product import NAME, TOP
from release.tools import expect, output, run, stage, wait_for

_PICTURES = TOP / "build" / "screenshots"
_STARTS = 5


@contextmanager
def virtual_screen() -> Iterator[None]:
    words = "Xvfb", "-displayfd", "1", "-noreset", "-nolisten", "tcp", "-screen", "0", "1280x800x24"
    with subprocess.Popen(words, stdout=subprocess.PIPE, text=True) as server:
        assert server.stdout
        expect(number := server.stdout.readline().strip(), "Xvfb to start")
        os.environ["DISPLAY"] = f":{number}"
        try:
            yield
        finally:
            server.terminate()


def window_named(pattern: str) -> str:
    def search() -> str:
        return output("xdotool", "search", "--onlyvisible", "--name", pattern, check=False, stderr=subprocess.DEVNULL)

    return wait_for(search, f"a window named {pattern}").split()[-1]


def press(window: str, *keys: str) -> None:
    run("xdotool", "windowfocus", window, "sleep", 0.5, "key", *keys)


def photograph(name: str, seconds_to_paint: int = 2) -> None:
    time.sleep(seconds_to_paint)
    _PICTURES.mkdir(parents=True, exist_ok=True)
    run("scrot", "--overwrite", _PICTURES / f"{name}.png")


def show_project(name: str, project: Path, process: "subprocess.Popen[bytes]") -> None:
    """The title changes only once the windowed program's worker has read the file."""
    window = window_named(project.stem.split()[0])
    photograph(name, 8)
    _quit(window, process)


def time_first_window(host: Host, program: Path) -> None:
    with stage("Timing the first window"):
        seconds = []
        for _ in range(_STARTS):
            start, process = time.monotonic(), host.start(program)
            window = window_named(f"^{NAME}$")
            seconds.append(time.monotonic() - start)
            _quit(window, process)
        each, load = ", ".join(f"{taken:.2f}" for taken in seconds), os.getloadavg()[0]
        print(f"    median {statistics.median(seconds):.2f} s ({each}), with a load of {load:.1f}")


def _quit(window: str, process: "subprocess.Popen[bytes]") -> None:
    press(window, "ctrl+q")
    expect(process.wait(60) == 0, "the window to close without an error")
