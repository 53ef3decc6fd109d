"""The installer. NSIS is told of every file, so that the uninstaller removes those and no others."""

from pathlib import Path, PureWindowsPath

from release import product
from release.host import Host
from release.tools import run, stage

ICON, SIDE_PICTURE = (product.work_folder("windows") / name for name in ("app.ico", "side.bmp"))  # from build.spec
NSIS_TARGET = "x86-unicode"  # NSIS for Windows comes with no other


def installer() -> Path:
    return product.download("windows", "x64", "-setup.exe")


def build(host: Host, target: str) -> Path:
    frozen = host.freeze("windows") / product.COMMAND
    with stage("Making the installer"):
        return make_installer(frozen, installer(), target)


def make_installer(folder: Path, destination: Path, target: str, version: str = product.VERSION) -> Path:
    """`target` is the installer's own kind of program, not that of what it installs."""
    listing = folder.parent / "contents.nsh"
    listing.write_text(macros(folder), "utf-8-sig")
    facts = {name: getattr(product, name) for name in ("NAME", "WINDOW", "COMMAND", "PROJECT")}
    facts |= {"VERSION": version, "TARGET": target, "ICON": ICON, "CONTENTS": listing, "OUTPUT": destination}
    facts |= {"FOLDER": folder, "SIDE_PICTURE": SIDE_PICTURE}
    defined = (f"-D{name}={value}" for name, value in facts.items())
    run("makensis", "-V2", "-WX", "-INPUTCHARSET", "UTF8", *defined, product.PACKAGING / "installer.nsi")
    return destination


def macros(folder: Path) -> str:
    inside = sorted(folder.rglob("*"), reverse=True)  # so that a folder comes after its contents
    names = {path: str(PureWindowsPath(path.relative_to(folder))).replace("$", "$$") for path in inside}
    removals = [f'{"RMDir" if path.is_dir() else "Delete"} "$INSTDIR\\{name}"' for path, name in names.items()]
    spreadsheets = [f"!insertmacro ${{action}} {suffix}" for suffix in product.SPREADSHEETS]
    lines = "!macro RemoveFiles", *removals, "!macroend", "!macro ForSpreadsheets action", *spreadsheets, "!macroend"
    return "\n".join(lines) + "\n"
