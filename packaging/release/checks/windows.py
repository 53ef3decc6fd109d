"""The installer's whole life, on a Windows that does not have the program or in a new wine prefix."""

import getpass
import tempfile
from dataclasses import dataclass
from pathlib import Path

from release import windows, wine
from release.checks import screen
from release.checks.program import AWKWARD, check_command, check_contents
from release.host import Host
from release.product import COMMAND, LIBRARIES, NAME, PROJECT, SPREADSHEETS, VERSION, WINDOW
from release.tools import expect, files_in, stage, wait_for

_ENTRY, _CLASSES = rf"HKCU\Software\Microsoft\Windows\CurrentVersion\Uninstall\{NAME}", r"HKCU\Software\Classes"
_OURS = (_ENTRY, *(rf"{_CLASSES}\{name}" for name in (PROJECT, f"{NAME}.Project", f"{NAME}.Spreadsheet")))
_STILL_OPEN, _CANNOT_WRITE = 3, 4


@dataclass
class Computer:
    host: Host
    profile: Path
    scratch: Path

    @property
    def folder(self) -> Path:
        return self.scratch / f"Program {AWKWARD}"

    @property
    def uninstaller(self) -> Path:
        return self.folder / f"uninstall-{COMMAND}.exe"

    @property
    def link(self) -> Path:
        return self.profile / "AppData/Roaming/Microsoft/Windows/Start Menu/Programs" / f"{NAME}.lnk"

    def silently(self, program: Path, option: str = "", folder: Path | None = None) -> int:
        """NSIS wants the folder last and without quotes, so it goes as several words."""
        words = f"{option}{self.host.name(folder)}".split(" ") if folder else ()
        return self.host.run(program, "/S", *words, check=False).returncode

    def registry(self, key: str) -> str:
        """The key and all below it, or nothing if it is absent."""
        file = self.scratch / "exported.reg"
        absent = self.host.run("reg", "export", key, file, "/y", check=False).returncode
        return "" if absent else file.read_text("utf-16").replace("\\\\", "\\").replace('\\"', '"')


def check() -> None:
    with tempfile.TemporaryDirectory() as scratch:
        computer = Computer(Host(), Path.home(), Path(scratch).resolve())
        theirs = _install(computer, _earlier_version(computer.scratch, windows.NSIS_TARGET))
        check_command(computer.host, computer.folder / f"{COMMAND}.exe", computer.scratch)
        _refuse_while_open(computer)
        _uninstall(computer, theirs)


def check_under_wine() -> None:
    with tempfile.TemporaryDirectory() as scratch, screen.virtual_screen():
        prefix = Path(scratch) / "prefix"
        with stage("Making a clean prefix"):
            wine.make_prefix(prefix)
        with wine.started(prefix) as host:
            profile = prefix / "drive_c" / "users" / getpass.getuser()
            computer = Computer(host, profile, profile)
            earlier = _earlier_version(Path(scratch), wine.NSIS_TARGET)
            theirs = _install(computer, earlier)
            refused = computer.silently(earlier, "/D=", Path("/proc", NAME))  # where not even root can write
            expect(refused == _CANNOT_WRITE and computer.uninstaller.exists(), "a read-only folder to be refused")
            project = check_command(host, computer.folder / f"{COMMAND}.exe", profile)
            program = computer.folder / f"{WINDOW}.exe"  # by name, since wine ignores a user's own associations
            screen.show_project("windows", project, host.start(program, project))
            screen.time_first_window(host, program)
            _refuse_while_open(computer)
            _uninstall(computer, theirs)
            _turn_the_pages(computer, earlier)


def _earlier_version(scratch: Path, target: str) -> Path:
    """The same installer around a single file, which today's version does not have."""
    stale = scratch / "earlier" / "old library" / "stale.dll"
    stale.parent.mkdir(parents=True)
    stale.write_text("stale")
    return windows.make_installer(scratch / "earlier", scratch / "earlier.exe", target, "0.0.1")


def _install(computer: Computer, earlier: Path) -> list[Path]:
    """Returns the files of the user's own that lie among the program's."""
    folder, usual = computer.folder, computer.profile / "AppData/Local/Programs" / NAME
    expect(not computer.registry(_ENTRY), f"a computer without {NAME}, since this check would remove it")
    theirs = [folder / "applicants.xlsx", folder / LIBRARIES / "notes.txt"]
    for file in theirs:
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_text("mine")
    with stage("Installing an earlier version, and moving it into a folder that holds other files"):
        expect(computer.silently(earlier) == 0 and any(usual.rglob("stale.dll")), f"it to go to {usual}")
        expect(computer.silently(earlier, "/D=", folder) == 0 and any(folder.rglob("stale.dll")), "it to move")
        expect(not usual.exists(), "nothing to stay behind")
    with stage("Upgrading in place"):
        expect(computer.silently(windows.installer()) == 0, "the installer to succeed")
        expect(not (folder / "old library").exists(), "no stale file")
    check_contents(windows.installer(), folder)
    _check_registration(computer)
    return theirs


def _check_registration(computer: Computer) -> None:
    program = computer.host.name(computer.folder / f"{WINDOW}.exe")
    wanted = {
        _ENTRY: f'"DisplayVersion"="{VERSION}"',
        rf"{_CLASSES}\{PROJECT}": f'@="{NAME}.Project"',
        **{rf"{_CLASSES}\{NAME}.{kind}": f'"{program}" "%1"' for kind in ("Project", "Spreadsheet")},
        **{rf"{_CLASSES}\{suffix}\OpenWithProgids": f"{NAME}.Spreadsheet" for suffix in SPREADSHEETS},
    }
    for key, words in wanted.items():
        expect(words in computer.registry(key), f"{words} in {key}")
    expect(f"{WINDOW}.exe".encode() in computer.link.read_bytes(), "a Start-menu link to the window")


def _refuse_while_open(computer: Computer) -> None:
    with stage("Installing and uninstalling while the program is open"):
        before, process = files_in(computer.folder), computer.host.start(computer.folder / f"{WINDOW}.exe")
        try:
            if isinstance(computer.host, wine.Wine):  # which has yet to load the program when `start` returns
                screen.window_named(f"^{NAME}$")
            expect(computer.silently(windows.installer()) == _STILL_OPEN, "the installer to refuse")
            refused = computer.silently(computer.uninstaller, "_?=", computer.folder)
            expect(refused == _STILL_OPEN, "the uninstaller to refuse")
        finally:
            computer.host.stop(process)
        expect(files_in(computer.folder) == before, "every file to stay")


def _uninstall(computer: Computer, theirs: list[Path]) -> None:
    with stage("Uninstalling"):
        neighbour = rf"{_CLASSES}\.ods\OpenWithProgids", "/v", "Another.Program", "/f"
        computer.host.run("reg", "add", *neighbour)
        computer.silently(computer.uninstaller)  # which hands over to a copy of itself, and returns
        wait_for(lambda: not computer.registry(_ENTRY), "the uninstaller to finish")
        left = set(computer.folder.rglob("*"))
        expect(left == {*theirs, theirs[1].parent}, f"only the user's files to be left, not {left}")
        expect(all(file.read_text() == "mine" for file in theirs), "the user's files to be whole")
        expect(not computer.link.exists() and not any(map(computer.registry, _OURS)), "no link and no key of ours")
        offered = "".join(computer.registry(rf"{_CLASSES}\{suffix}") for suffix in SPREADSHEETS)
        expect(NAME not in offered and "Another.Program" in offered, "only our own “Open with” to go")
        computer.host.run("reg", "delete", *neighbour)


def _turn_the_pages(computer: Computer, installer: Path) -> None:
    with stage("Photographing the installer's pages"):
        for language, key in (("english", "End"), ("indonesian", "Home")):
            process = computer.host.start(installer)
            screen.press(screen.window_named(f"^{NAME}$"), key, "Return")
            for page, keys in (("welcome", ["Return"]), ("folder", ["Return"]), ("finish", ["space", "Return"])):
                window = screen.window_named(f"{NAME} | {NAME}")
                screen.photograph(f"installer-{language}-{page}")
                screen.press(window, *keys)
            expect(process.wait(60) == 0, "the installer to finish")
