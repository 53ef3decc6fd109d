"""The archive, in a sandbox that has no network and holds nothing but the system files named here."""

import re
import tempfile
from pathlib import Path

from release import linux
from release.checks import screen
from release.checks.program import AWKWARD, check_command, check_contents
from release.host import Host
from release.product import COMMAND, WINDOW
from release.tools import expect, files_in, output, run, stage

# With those that they need themselves. docs/installing.md promises that these are enough.
_SYSTEM_LIBRARIES = (
    *("libc.so.6", "libdl.so.2", "libm.so.6", "libpthread.so.0", "librt.so.1", "libutil.so.1", "libstdc++.so.6"),
    *("libEGL.so.1", "libGL.so.1", "libX11-xcb.so.1", "libdbus-1.so.3", "libfontconfig.so.1", "libgthread-2.0.so.0"),
    "libzstd.so.1",
)
_SYSTEM_DATA = ("/etc/fonts", "/usr/lib/locale", *(f"/usr/share/{name}" for name in ("fontconfig", "fonts", "X11")))
_SCREEN = "/tmp/.X11-unix"


class Sandbox(Host):
    def __init__(self, home: Path) -> None:
        super().__init__()
        self.variables = {"HOME": str(home), "LANG": "C.UTF-8", "DISPLAY": self.variables["DISPLAY"]}
        shown = [word for path in (*_system_libraries(), *_SYSTEM_DATA, _SCREEN) for word in ("--ro-bind", path, path)]
        empty = "--unshare-all", "--die-with-parent", "--proc", "/proc", "--dev", "/dev", "--tmpfs", "/tmp"
        self._entry = "bwrap", *empty, *shown, "--bind", home, home

    def words(self, *words: object) -> list[str]:
        return super().words(*self._entry, *words)


def check() -> None:
    with tempfile.TemporaryDirectory() as scratch, screen.virtual_screen():
        home = Path(scratch)
        folder = home / f"Program {AWKWARD}" / COMMAND
        folder.parent.mkdir()
        with stage("Unpacking"):
            run("tar", "--extract", "--file", linux.archive(), "--directory", folder.parent)
        check_contents(linux.archive(), folder)
        print(f"It needs glibc {_newest_glibc(folder)}.")
        _check_menu_entry(folder, home)
        sandbox = Sandbox(home)
        project = check_command(sandbox, folder / COMMAND, home)
        screen.show_project("linux", project, sandbox.start(folder / WINDOW, project))
        screen.time_first_window(sandbox, folder / WINDOW)


def _system_libraries() -> set[str]:
    known = dict(re.findall(r"(\S+) \(libc6,.*=> (\S+)", output("/sbin/ldconfig", "--print-cache")))
    named = [known[name] for name in _SYSTEM_LIBRARIES]
    return {*named, *re.findall(r"(/\S+) \(0x", output("ldd", *named))}


def _newest_glibc(folder: Path) -> str:
    headers = output("objdump", "--private-headers", *(file for file in files_in(folder) if ".so" in file.suffixes))
    return f"2.{max(map(int, re.findall(r'GLIBC_2[.]([0-9]+)', headers)))}"


def _check_menu_entry(folder: Path, home: Path) -> None:
    output(folder / "add-to-menu", env={"HOME": str(home)})
    entry = home / ".local/share/applications/eduamvm.desktop"
    run("desktop-file-validate", entry)
    paths = re.findall(r'^(?:Exec="|Icon=)([^"\n]+)', entry.read_text("utf-8"), re.MULTILINE)
    expect([Path(path).is_file() for path in paths] == [True, True], "a menu entry with the program and its icon")
