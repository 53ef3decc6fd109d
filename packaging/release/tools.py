"""Running other programs, and keeping what is slow to make."""

import hashlib
import shutil
import subprocess
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, TypeVar

T = TypeVar("T")

CACHE = Path.home() / ".cache" / "eduamvm-build"
PATIENCE = 1800  # seconds. A windowed program that fails waits for a click which never comes.


def run(*words: object, check: bool = True, **options: Any) -> "subprocess.CompletedProcess[Any]":
    return subprocess.run([str(word) for word in words], check=check, timeout=PATIENCE, **options)


def output(*words: object, **options: Any) -> str:
    return str(run(*words, stdout=subprocess.PIPE, encoding="utf-8", errors="replace", **options).stdout)


@contextmanager
def stage(name: str) -> Iterator[None]:
    print(f"{name} ...", flush=True)
    start = time.monotonic()
    yield
    print(f"    done in {time.monotonic() - start:.0f} s", flush=True)


def expect(holds: object, what: str) -> None:
    if not holds:
        raise SystemExit(f"Failed: expected {what}.")


def wait_for(find: Callable[[], T], what: str) -> T:
    deadline = time.monotonic() + 120
    while not (found := find()):
        expect(time.monotonic() < deadline, what)
        time.sleep(0.02)
    return found


def emptied(folder: Path) -> Path:
    if folder.exists():
        shutil.rmtree(folder)
    folder.mkdir(parents=True)
    return folder


def cached(name: str, recipe: str, make: Callable[[Path], object]) -> Path:
    """A folder that `make` creates, once for each recipe."""
    folder = CACHE / f"{name}-{hashlib.sha256(recipe.encode()).hexdigest()[:8]}"
    if not (folder / "complete").exists():
        with stage(f"Preparing {folder}"):
            emptied(folder).rmdir()
            make(folder)
            (folder / "complete").touch()
    return folder


def files_in(folder: Path) -> list[Path]:
    return sorted(path for path in folder.rglob("*") if not path.is_dir())


def megabytes(*files: Path) -> str:
    return f"{sum(file.lstat().st_size for file in files) / 1e6:.0f} MB"
