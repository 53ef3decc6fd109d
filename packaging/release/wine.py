"""Windows on Linux: a wine prefix that can run Qt and numpy, and a Windows Python to build with."""

import os
import re
import shutil
import subprocess
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path, PureWindowsPath

from release.host import PINNED, Host
from release.product import REQUIREMENTS
from release.tools import cached, output, run

PYTHON, ICU = "3.12", "78"
NSIS_TARGET = "amd64-unicode"  # which needs no 32-bit wine
_OVERRIDES = (
    "mscoree,mshtml,winemenubuilder.exe,winedbg.exe,wbemprox=d",  # Python crashes in wine's WMI
    "ucrtbase=n,b",
    # A new Windows has none of these, so wine's own must not hide that the build left one out.
    "concrt140,msvcp140,msvcp140_1,msvcp140_2,vcomp140,vcruntime140,vcruntime140_1=n",
)


class Wine(Host):
    def __init__(self, prefix: Path) -> None:
        super().__init__()
        self.prefix = prefix
        self.variables |= {
            "WINEPREFIX": str(prefix),
            "WINEARCH": "win64",
            "WINEDEBUG": "-all",
            "WINEDLLOVERRIDES": ";".join(_OVERRIDES),
            "LC_ALL": "C.UTF-8",  # or wine cannot name a file with accents
        }

    def words(self, *words: object) -> list[str]:
        # Debian's `wine` is a script that complains at each start if the 32-bit half is absent.
        return ["/usr/lib/wine/wine64", *super().words(*words)]

    def name(self, path: Path) -> str:
        drive = self.prefix / "drive_c"
        on_drive = ("C:/", path.relative_to(drive)) if path.is_relative_to(drive) else ("Z:", path)
        return str(PureWindowsPath(*on_drive))

    def stop(self, process: "subprocess.Popen[bytes]") -> None:
        self.shut_down()
        process.wait()
        self.boot()

    def boot(self) -> None:
        """Or each command would start wine's services anew, and they would hold its output open."""
        run("wineserver", "--persistent", env=self.variables)
        self.start("wineboot").wait()

    def shut_down(self) -> None:
        """Ends the programs of this prefix, and of no other."""
        for option in ("--kill", "--wait"):
            run("wineserver", option, env=self.variables, check=False)

    def python(self) -> Path:
        folder = cached("windows-python", PYTHON + REQUIREMENTS.read_text(), _make_python)
        self.variables["WINEPATH"] = self.name(folder / "Library" / "bin")
        return folder / "python.exe"


@contextmanager
def started(prefix: Path) -> Iterator[Wine]:
    wine = Wine(prefix)
    try:
        wine.boot()
        yield wine
    finally:
        wine.shut_down()


def prefix_for_building() -> Path:
    return cached("wine", ICU, make_prefix)


def make_prefix(prefix: Path) -> None:
    system_libraries = cached("windows-libraries", ICU, _make_system_libraries)
    prefix.mkdir()
    with started(prefix) as wine:
        wine.run("winecfg", "-v", "win10")
        for font in ("Segoe UI", "Tahoma", "MS Shell Dlg 2"):  # or the screenshots would be in any font at all
            wine.run("reg", "add", r"HKCU\Software\Wine\Fonts\Replacements", "/v", font, "/d", "DejaVu Sans", "/f")
    for library in system_libraries.glob("*.dll"):
        shutil.copy(library, prefix / "drive_c" / "windows" / "system32")


def _from_conda(folder: Path, *packages: str, platform: str = "win-64") -> None:
    source = "--platform", platform, "--override-channels", "--channel", "conda-forge"
    variables = os.environ | {"CONDA_OVERRIDE_WIN": "10"}
    run("micromamba", "create", "--quiet", "--yes", "--prefix", folder, *source, *packages, env=variables)


def _make_python(folder: Path) -> None:
    _from_conda(folder, f"python={PYTHON}")
    for misplaced in ("lib", "bin"):  # pip in Linux's layout, which wine would confuse with Lib
        shutil.rmtree(folder / misplaced)
    uv = cached("uv", "", lambda place: _from_conda(place, "uv", platform="linux-64")) / "bin" / "uv"
    target = "--python-version", PYTHON, "--python-platform", "windows", "--target", folder / "Lib" / "site-packages"
    run(uv, "pip", "install", "--link-mode", "copy", *target, *PINNED)


def _make_system_libraries(folder: Path) -> None:
    """What Windows has and wine lacks: the real C runtime for numpy, and ICU under unnumbered names for Qt."""
    _from_conda(folder / "conda", "ucrt", f"icu={ICU}")
    for name in ("ucrtbase", f"icuuc{ICU}", f"icudt{ICU}"):
        shutil.copy(folder / "conda" / "Library" / "bin" / f"{name}.dll", folder)
    exports = output("x86_64-w64-mingw32-objdump", "-p", folder / f"icuuc{ICU}.dll")
    names = sorted(set(re.findall(rf"\b((?:ucnv|UCNV)_\w+)_{ICU}\b", exports)))
    forwards = "".join(f"{name} = icuuc{ICU}.{name}_{ICU}\n" for name in names)
    (folder / "icuuc.def").write_text(f"LIBRARY icuuc.dll\nEXPORTS\n{forwards}")
    run("x86_64-w64-mingw32-ld", "--shared", "-e", "0", "-o", "icuuc.dll", "icuuc.def", cwd=folder)
