"""The system that runs the build's Python and the built programs."""

import os
import subprocess
import sys
from pathlib import Path

from release.product import REQUIREMENTS, TOP, work_folder
from release.tools import cached, run, stage

PINNED = ("--quiet", "--no-deps", "--only-binary", ":all:", "--requirement", REQUIREMENTS)


class Host:
    """This machine. `Wine` is the other kind."""

    def __init__(self) -> None:
        # Without the caller's settings for Python, which could bring other libraries into the build.
        self.variables = {name: value for name, value in os.environ.items() if not name.startswith("PYTHON")}

    def words(self, *words: object) -> list[str]:
        return [self.name(word) if isinstance(word, Path) else str(word) for word in words]

    def name(self, path: Path) -> str:
        """As the programs there write it."""
        return str(path)

    def run(self, *words: object, check: bool = True) -> "subprocess.CompletedProcess[str]":
        """Always through pipes: Python cannot start under wine if its output is a Linux file."""
        streams = {"input": "", "capture_output": True, "encoding": "utf-8", "errors": "replace"}
        done = run(*self.words(*words), env=self.variables, check=False, **streams)
        if check and done.returncode:
            raise SystemExit(f"{done.stdout}{done.stderr}\nFailed with code {done.returncode}: {words}")
        return done

    def start(self, *words: object) -> "subprocess.Popen[bytes]":
        nothing = subprocess.DEVNULL
        return subprocess.Popen(self.words(*words), env=self.variables, stdin=nothing, stdout=nothing, stderr=nothing)

    def stop(self, process: "subprocess.Popen[bytes]") -> None:
        """A Windows program, with its workers."""
        self.run("taskkill", "/f", "/t", "/pid", process.pid)
        process.wait()

    def python(self) -> Path:
        """With the pinned libraries and nothing else."""
        program = "Scripts/python.exe" if sys.platform == "win32" else "bin/python"

        def make(folder: Path) -> None:
            self.run(sys.executable, "-m", "venv", folder)
            self.run(folder / program, "-m", "pip", "install", *PINNED)

        return cached("python", sys.version + REQUIREMENTS.read_text(), make) / program

    def freeze(self, system: str) -> Path:
        """Returns the folder that PyInstaller writes its results to."""
        python, work = self.python(), work_folder(system)
        with stage("Freezing"):
            places = "--workpath", work, "--distpath", work / "frozen"
            self.run(python, "-m", "PyInstaller", "--noconfirm", "--log-level", "WARN", *places, TOP / "build.spec")
        return work / "frozen"
